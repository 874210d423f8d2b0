"""A plain nbgrader course with pandas and two plots, against stock nbgrader and otter-grader.

Both plots depend on the student's answers, so each is drawn for every submission.
"""

import json
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from autograde.files import write
from benchmarks.common import full_marks, run, seconds
from benchmarks.floor import floor
from course.files import PACKAGES
from tests.support import classes

NAME, SIZE, BASELINE_SIZE = "ps1", 100, 30
DATA = PACKAGES / "course/data/penguins.csv"
SETUP = (
    "import matplotlib.pyplot as plt\nimport pandas as pd\n\nbirds = pd.read_csv('penguins.csv')"
)
# For each name: the right answer, a wrong one, its test, and a given cell that uses it.
QUESTIONS = {
    "means": (
        "birds.groupby('species')['body_mass_g'].mean()",
        "birds.groupby('species')['body_mass_g'].median()",
        "round(means['Gentoo']) > 5050",
        "means.plot.bar(ylabel='mass (g)')\nplt.show()",
    ),
    "heavy": (
        "birds[birds['body_mass_g'] > 4500]",
        "birds[birds['body_mass_g'] >= 4500]",
        "bool(heavy['body_mass_g'].min() > 4500)",
        "heavy.plot.scatter('flipper_length_mm', 'body_mass_g')\nplt.show()",
    ),
    "share": ("len(heavy) / len(birds)", "len(heavy) / 100", "0.3 < share < 0.4", "birds.head()"),
}


def _notebook(answers: dict[str, str], with_tests: bool = True) -> Any:
    cells = [new_code_cell(SETUP)]
    for name, (_, _, test, given) in QUESTIONS.items():
        cells.append(classes.answer(name, answers[name]))
        if with_tests:
            cells.append(classes.graded(name, f"assert {test}", 1))
        cells.append(new_code_cell(given))
    return new_notebook(cells=cells, metadata=classes.KERNEL)


def _course(folder: Path, work: dict[str, dict[str, str]]) -> None:
    solved = "### BEGIN SOLUTION\n{} = {}\n### END SOLUTION"
    source = _notebook({name: solved.format(name, parts[0]) for name, parts in QUESTIONS.items()})
    write(folder / "nbgrader_config.py", "")
    write(folder / "source" / NAME / f"{NAME}.ipynb", nbformat.writes(source))
    shutil.copy(DATA, folder / "source" / NAME)
    run(folder, "nbgrader", "generate_assignment", NAME)
    for student, answers in work.items():
        copy = classes.Work(folder, NAME, "source", "release")
        for name, code in answers.items():
            copy.set(f"{name}_answer", code)
        copy.submit(student)


def _otter(folder: Path, work: dict[str, dict[str, str]]) -> tuple[float, dict[str, list[str]]]:
    """`otter run`, two at a time, from an environment of its own. It makes no feedback page."""
    folder.mkdir()
    run(folder, "uv", "venv", "env", "--python", sys.executable)
    packages = ("otter-grader", "ipykernel", "matplotlib", "pandas")
    run(folder, "uv", "pip", "install", "--python", "env", "--compile-bytecode", *packages)
    otter = str(folder / "env/bin/otter")
    for name, (_, _, test, _) in QUESTIONS.items():
        suite = {"type": "doctest", "cases": [{"code": f">>> {test}\nTrue"}]}
        spec = {"name": name, "points": 1, "suites": [suite]}
        write(folder / f"tests/{name}.py", f"OK_FORMAT = True\ntest = {spec!r}")
    run(folder, otter, "generate", Path(shutil.copy(DATA, folder)).name)
    for student, answers in work.items():
        write(folder / student / "work.ipynb", nbformat.writes(_notebook(answers, False)))

    def grade(student: str) -> None:
        run(folder / student, otter, "run", "-a", "../autograder.zip", "work.ipynb")

    def passed(student: str) -> list[str]:
        tests = json.loads((folder / student / "results.json").read_bytes())["tests"]
        return sorted(test["name"] for test in tests if test.get("score"))

    with ThreadPoolExecutor(2) as pool:
        took = seconds(lambda: list(pool.map(grade, work)))
    return took, {student: passed(student) for student in work}


def measure() -> Iterator[str]:
    rng = random.Random(0)
    work = {
        f"{number:05}": {
            name: f"{name} = {parts[rng.random() < 0.25]}  # {number}"
            for name, parts in QUESTIONS.items()
        }
        for number in range(SIZE)
    }
    few = dict(list(work.items())[:BASELINE_SIZE])
    with tempfile.TemporaryDirectory() as name:
        ours, stock = Path(name, "ours"), Path(name, "stock")
        _course(ours, work)
        each = run(ours, "bayes-course", "grade", NAME) / SIZE
        yield f"grade, {SIZE} notebooks: {each:.3f} s each"
        yield floor(ours, NAME)
        _course(stock, few)
        took = sum(
            run(stock, "nbgrader", step, NAME) for step in ("autograde", "generate_feedback")
        )
        baselines = {
            "stock nbgrader": (took, full_marks(stock, NAME)),
            "otter run": _otter(Path(name, "otter"), few),
        }
        for label, (took, marks) in baselines.items():
            yield (
                f"{label}, over {len(few)}: {took / len(few):.2f} s each, "
                f"{took / len(few) / each:.1f} times as long; "
                f"marks agree: {marks.items() <= full_marks(ours, NAME).items()}"
            )
