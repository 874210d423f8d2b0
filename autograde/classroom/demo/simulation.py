"""Simulated students' notebooks: right answers, declared mistakes, blanks and accidents."""

import ast
import copy
import functools
import inspect
import json
import random
import re
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
from nbformat.v4 import new_code_cell

from autograde.assignment import catalog
from autograde.assignment.declarations import MARKER
from autograde.assignment.names import names
from autograde.assignment.slicing import needed_for
from autograde.checker import Exercise, Mistake
from autograde.classroom.demo import writing
from course.files import shipped

Notebook = dict[str, Any]


def read(folder: str, assignment: str) -> Notebook:
    return dict(json.loads((shipped(folder) / assignment / f"{assignment}.ipynb").read_bytes()))


def label(cell: dict[str, Any]) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def _is_answer(cell: dict[str, Any]) -> bool:
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


def mistaken(assignment: str, exercise: Exercise, mistake: Mistake) -> str | None:
    """The source of an answer cell that makes this mistake, if it has a source of its own."""
    answer = exercise.answer(mistake.wrong)
    if exercise.runs_source:
        return f"%%stan {exercise.id}\n{answer}"
    if not callable(answer):
        literal = json.dumps(answer, default=lambda value: np.asarray(value).tolist())
        return f"{exercise.id} = " + re.sub("Infinity|NaN", r'float("\g<0>")', literal)
    if not inspect.isfunction(answer) or answer.__closure__ or answer.__module__ != "exercises":
        return None
    source, line = catalog.source(assignment), answer.__code__.co_firstlineno
    lambdas = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Lambda))
    function = next((ast.unparse(n) for n in lambdas if n.lineno == line), answer.__name__)
    if answer.__defaults__ and function != answer.__name__:
        return None  # its defaults come from a loop
    body = f"{needed_for(names(function).reads, [source])}return {function}"
    return (
        f"def simulated():  # the declared mistake {mistake.name}\n"
        f"{textwrap.indent(body, '    ')}\n\n\n{exercise.id} = simulated()"
    )


def worked(assignment: str, replacements: dict[str, str | None]) -> Notebook:
    """The student copy, solved. A replacement is another answer, or None to leave it blank."""
    notebook = read("lessons", assignment)
    solved = {
        label(cell): "".join(cell["source"]) for cell in read("solutions", assignment)["cells"]
    }
    for cell in filter(_is_answer, notebook["cells"]):
        right = MARKER.sub("", solved[label(cell)])
        if cell["cell_type"] == "markdown":
            right = "This is a simulated written answer."
        answer = replacements.get(label(cell).removesuffix("_answer"), right)
        if answer is not None:
            cell["source"] = answer
    return notebook


@functools.cache
def _wrong_answers(assignment: str) -> dict[str, list[str]]:
    return {
        name: list(filter(None, (mistaken(assignment, exercise, m) for m in exercise.mistakes)))
        for name, exercise in catalog.of(assignment).exercises.items()
    }


def student(assignment: str, rng: random.Random) -> Notebook:
    """Each has a skill of their own, and the first mistakes declared are the likeliest."""
    skill, answers = rng.uniform(0.45, 1), dict[str, str | None]()
    for name, wrong in _wrong_answers(assignment).items():
        if rng.random() > skill:
            choice = min(rng.choices(range(len(wrong)), k=2))
            answers[name] = None if rng.random() < 0.15 else wrong[choice]
    if assignment == writing.ASSIGNMENT:
        answers |= {question: writing.essay(question, rng) for question in writing.POINTS}
    return worked(assignment, answers)


def copied(original: Notebook, rng: random.Random, share: float = 0.15) -> Notebook:
    """With its code renamed, and this share of its written words changed."""
    notebook = copy.deepcopy(original)
    for cell in filter(_is_answer, notebook["cells"]):
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            cell["source"] = writing.renamed(source, label(cell).removesuffix("_answer"), rng)
        else:
            cell["source"] = writing.reworded(source, rng, share)
    return notebook


def _first_answer(notebook: Notebook) -> int:
    return next(i for i, cell in enumerate(notebook["cells"]) if label(cell).endswith("_answer"))


def _copy_a_cell(notebook: Notebook) -> None:
    notebook["cells"].insert(_first_answer(notebook), notebook["cells"][_first_answer(notebook)])


def _move_an_answer(notebook: Notebook) -> None:
    notebook["cells"].append(notebook["cells"].pop(_first_answer(notebook)))


def _strip_metadata(notebook: Notebook) -> None:
    for cell in notebook["cells"]:
        cell["metadata"] = {}


def _kill_the_kernel(notebook: Notebook) -> None:
    notebook["cells"].insert(2, new_code_cell("import os\nos._exit(0)", id="exit"))


def _open_a_missing_file(notebook: Notebook) -> None:
    notebook["cells"].append(new_code_cell('open("C:/Users/student/data.csv")', id="open"))


ACCIDENTS: list[Callable[[Notebook], None]] = [
    _copy_a_cell,
    _move_an_answer,
    _strip_metadata,
    _kill_the_kernel,
    _open_a_missing_file,
]
