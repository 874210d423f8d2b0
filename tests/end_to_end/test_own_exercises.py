"""The guide to writing exercises, carried out as written."""

import re
import shlex
from importlib.metadata import version
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from course.files import shipped
from tests.support import classes, notebooks
from tests.support.classes import Work, answer, command, graded

pytestmark = pytest.mark.xdist_group("own")
GUIDE, LATER = (
    (Path(__file__).parents[2] / "docs/writing-exercises.md").read_text().split("## Kinds")
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return classes.new_class(tmp_path_factory.mktemp("own"))


def cards(work, folder):
    ran = notebooks.execute(nbformat.from_dict(work.notebook), folder / "lessons/odds")
    return [out.data["text/plain"] for cell in ran.cells for out in cell.outputs]


def test_the_guide(folder):
    declarations, setup, *cells = re.findall(r"```python\n(.*?)\n```", GUIDE, re.S)
    _, release, withhold = (
        shlex.split(line) for line in re.findall(r"\$ bayes-course (.*)", GUIDE)
    )
    names = [check.split()[1] for check in cells[1::2]]
    pairs = zip(names, cells[::2], cells[1::2], strict=True)
    authored = [
        cell for name, code, check in pairs for cell in (answer(name, code), graded(name, check, 1))
    ]
    classes.author(folder, "odds", [new_code_cell(setup), *authored])
    (folder / "solutions/odds/exercises.py").write_text(declarations)

    def mistaken():
        return Work(folder, "odds").set(
            "posterior_odds_answer", "posterior_odds = lambda p, r: p * r"
        )

    command(folder, *release)
    assert "needs the prior *odds*" in cards(mistaken(), folder)[0]

    command(folder, *withhold)
    assert "without self-checks" in command(folder, *release)
    for place in ("lessons", "exchange"):
        assert list((folder / place).rglob("exercises.py")) == []
    assert "is there and runs" in cards(mistaken(), folder)[0]
    assert (
        "ZeroDivisionError"
        in cards(
            mistaken().set("posterior_odds_answer", "posterior_odds = lambda p, r: 1 / 0"), folder
        )[0]
    )

    mistaken().submit("ann")
    Work(folder, "odds").set(
        "posterior_odds_answer", "from exercises import posterior_odds"
    ).submit("bo")
    Work(folder, "odds").submit("cy")
    command(folder, "grade", "odds")
    assert [row["score"] for row in classes.exported(folder, "odds").values()] == ["1", "1", "2"]
    assert "needs the prior <em>odds</em>" in classes.feedback(folder, "ann", "odds")


def test_the_guides_later_examples_are_the_starters():
    cells = nbformat.read(shipped("starter") / "starter.ipynb", 4).cells
    starter = (shipped("starter") / "exercises.py").read_text() + "".join(c.source for c in cells)
    examples = re.findall(r"```python\n(.*?)\n```", LATER, re.S)
    assert examples and [code for code in examples if code not in starter] == []


def test_a_new_assignment_is_released_as_it_is_and_a_refusal_is_one_line(folder):
    command(folder, *shlex.split(re.findall(r"\$ bayes-course (.*)", GUIDE)[0]))
    assert "calls.csv" in command(folder, "release", "calls")
    (folder / "solutions/calls/calls.csv").write_text("calls\n1\n")
    said = command(folder, "release", "calls", ok=False)
    assert "no header row with calls and hours" in said and len(said.splitlines()) == 1
    assert "cannot name an assignment" in command(folder, "new", "../calls", ok=False)
    assert command(folder, "--version") == f"bayes-course {version('bayes-course')}\n"
