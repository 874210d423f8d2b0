"""Which edits make an answer another answer, and how a student's cells find the released ones."""

import dataclasses

import pytest

from autograde.assignment.cells import Cell
from autograde.grading.answers import answer_digests
from autograde.grading.repair.matching import match
from autograde.grading.repair.rebuild import repair


def labelled(kind, name, source, **labels):
    return Cell(kind, source, name, {"grade_id": name} | labels)


RELEASED = [
    Cell("code", "import math", "setup"),
    labelled("code", "a", "def f(x):\n    raise NotImplementedError()", solution=True),
    labelled("code", "f", "%check f", grade=True),
    labelled("code", "b", "y = ...", solution=True),
    labelled("code", "t", "assert y", grade=True),
    labelled("markdown", "why", "YOUR ANSWER HERE", solution=True, grade=True),
    labelled("markdown", "task", "Plot it.", task=True),
]
WORK = {
    "setup": "import math\nk = 2",
    "a": "def f(x):\n    return k * x",
    "b": "y = 3",
    "why": "So.",
}


def worked(under_task="plot()", **edits):
    texts = WORK | edits
    cells = [dataclasses.replace(cell, source=texts.get(cell.id, cell.source)) for cell in RELEASED]
    return [*cells, Cell("code", under_task)]


def digests(cells, **files):
    return answer_digests("n", repair(cells, RELEASED), RELEASED, files)


def test_an_answer_that_is_not_in_its_box_counts_too():
    def essay(*texts):
        return digests(worked(why="YOUR ANSWER HERE") + [Cell("markdown", t) for t in texts])

    assert len({essay(*texts)["n/why"] for texts in ([], ["Area one."], ["No idea."])}) == 3


def test_an_answer_changes_with_the_files_that_it_uses():
    cells = worked(a="from helper import f", why="![](plot.png)")
    files = {"helper.py": b"def f(x): ...", "plot.png": b"1", "notes.txt": b""}
    before = digests(cells, **files)
    for file, changed in {"helper.py": ["a", "f"], "plot.png": ["why"], "notes.txt": []}.items():
        after = digests(cells, **files | {file: b"2"})
        assert [key.removeprefix("n/") for key in before if before[key] != after[key]] == changed


@pytest.mark.parametrize(
    ("edits", "changed"),
    [
        ({"why": " So.\n", "b": "\ny = 3  \n"}, []),
        ({"setup": "import math, os\nk = 2  # two\nz = 0"}, []),
        ({"t": "pass"}, []),
        ({"why": "Thus."}, ["why"]),
        ({"why": "YOUR ANSWER HERE"}, ["why"]),
        ({"b": "y = 4"}, ["b", "t"]),
        ({"a": RELEASED[1].source}, ["a", "f"]),
        ({"setup": "import math\nk = 3"}, ["a", "f"]),
        ({"under_task": "plot(1)"}, ["task"]),
    ],
)
def test_only_the_answer_that_was_edited_changes(edits, changed):
    before, after = digests(worked()), digests(worked(**edits))
    assert [key.removeprefix("n/") for key in before if before[key] != after[key]] == changed


def test_another_picture_is_another_answer():
    cells = worked()
    cells[5].attachments = {"a.png": {"image/png": "AA=="}}
    assert digests(cells)["n/why"] != digests(worked())["n/why"]


@pytest.mark.parametrize("lost", [{}, {"nbgrader": {}}, {"nbgrader": {}, "id": ""}])
def test_cells_are_matched_by_label_then_id_then_content(lost):
    cells = [dataclasses.replace(cell, **lost) for cell in worked(setup="import math")]
    assert match(cells, RELEASED) == [*range(7), None]
    assert digests(cells) == digests(worked(setup="import math"))


def test_a_loose_cell_that_defines_a_blank_answer_is_that_answer():
    assert match(worked("def f(x): return x", a=""), RELEASED)[-1] == 1
    assert match(worked("def f(x): return x"), RELEASED)[-1] is None
