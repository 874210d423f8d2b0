"""Simulated students' notebooks: right answers, declared mistakes, blanks and accidents."""

import json
import random
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from autograde import exercises
from autograde.checker import Exercise, Mistake
from course.files import shipped

Notebook = dict[str, Any]


def read(folder: str, assignment: str) -> Notebook:
    return dict(json.loads((shipped(folder) / assignment / f"{assignment}.ipynb").read_bytes()))


def label(cell: dict[str, Any]) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def mistaken(exercise: Exercise, mistake: Mistake) -> str:
    """The source of an answer cell that makes this mistake."""
    answer = exercise.answer_for(mistake)
    if exercise.runs_source:
        return f"%%stan {exercise.id}\n{answer}"
    if callable(answer):
        return (
            f"# Simulated: the declared mistake {mistake.name}.\nimport autograde.exercises\n\n"
            f'{exercise.id} = autograde.exercises.find("{exercise.id}")'
            f".mistakes[{[m is mistake for m in exercise.mistakes].index(True)}].wrong"
        )
    literal = json.dumps(answer, default=lambda value: np.asarray(value).tolist())
    return f"{exercise.id} = " + re.sub("Infinity|NaN", r'float("\g<0>")', literal)


def worked(assignment: str, replacements: dict[str, str | None]) -> Notebook:
    """The student copy, solved. A replacement is another answer, or None to leave it blank."""
    notebook = read("lessons", assignment)
    solved = {
        label(cell): "".join(cell["source"]) for cell in read("solutions", assignment)["cells"]
    }
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            right = re.sub(r".*(BEGIN|END) SOLUTION\n?", "", solved[label(cell)])
            if cell["cell_type"] == "markdown":
                right = "This is a simulated written answer."
            answer = replacements.get(label(cell).removesuffix("_answer"), right)
            cell["source"] = cell["source"] if answer is None else answer
    return notebook


def student(assignment: str, rng: random.Random) -> Notebook:
    """Each has a skill of their own, and the first mistakes declared are the likeliest."""
    skill, answers = rng.uniform(0.45, 1), dict[str, str | None]()
    for name, exercise in exercises.of(assignment).items():
        if rng.random() > skill:
            mistake = min(rng.choices(exercise.mistakes, k=2), key=exercise.mistakes.index)
            answers[name] = None if rng.random() < 0.15 else mistaken(exercise, mistake)
    return worked(assignment, answers)


def _first_answer(notebook: Notebook) -> int:
    return next(i for i, cell in enumerate(notebook["cells"]) if label(cell).endswith("_answer"))


def code_cell(source: str) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }


def _copy_a_cell(notebook: Notebook) -> None:
    notebook["cells"].insert(_first_answer(notebook), notebook["cells"][_first_answer(notebook)])


def _move_an_answer(notebook: Notebook) -> None:
    notebook["cells"].append(notebook["cells"].pop(_first_answer(notebook)))


def _strip_metadata(notebook: Notebook) -> None:
    for cell in notebook["cells"]:
        cell["metadata"] = {}


ACCIDENTS: list[Callable[[Notebook], None]] = [
    _copy_a_cell,
    _move_an_answer,
    _strip_metadata,
    lambda notebook: notebook["cells"].insert(2, code_cell("import os\nos._exit(0)")),
    lambda notebook: notebook["cells"].append(code_cell('open("C:/Users/student/data.csv")')),
]
