"""Harmless edits never change the mark."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograde.assignment.cells import Cell
from autograde.classroom import snapshots
from autograde.classroom.demo.simulation import label
from autograde.classroom.folder import ClassFolder
from autograde.classroom.jobs import for_grading
from autograde.grading.job import Submission
from autograde.grading.repair.rebuild import repair
from autograde.grading.submission import grade_submission
from tests.support import classes
from tests.support.classes import Work

pytestmark = pytest.mark.xdist_group("repair")
SCRATCH = [
    "1 / 0",
    "print(width)",
    "x = 3",
    "square(3)",
    "# to do",
    "",
    "%check make_grid",
    "for",
    "!ls",
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = classes.new_class(tmp_path_factory.mktemp("repair"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        here = ClassFolder.here()
        return folder, for_grading(here, snapshots.stored(here, "quiz"), True)


def edited(work, data):
    """Cut pieces stay side by side, as they do in an editor, so cuts come last."""
    names = [label(cell) for cell in work.cells if label(cell)]
    for edit in data.draw(
        st.lists(st.sampled_from(["copy", "move", "scratch", "note", "delete"]), max_size=6)
    ):
        name, place = data.draw(st.sampled_from(names)), data.draw(st.integers(0, len(work.cells)))
        if edit == "copy":
            work.duplicate(name)
        elif edit == "move":
            work.move(name, place)
        elif edit == "delete" and name in ("make_grid", "square", "width"):
            work.delete(name)
            names.remove(name)
        elif edit == "note":
            work.insert(place, "A note to myself.", "markdown")
        else:
            work.insert(place, data.draw(st.sampled_from(SCRATCH)))
    for name in data.draw(st.lists(st.sampled_from(names), max_size=2)):
        if lines := work.cells[work.at(name)]["source"].count("\n"):
            work.split(name, data.draw(st.integers(1, lines)))
    if data.draw(st.booleans()):
        work.strip(ids=data.draw(st.booleans()))
    return work


@given(data=st.data())
def test_random_mixes_of_harmless_edits_keep_the_mark(course, data):
    folder, assignment = course
    work = edited(Work(folder).set("why", "Because the area must be one."), data)
    file = data.draw(st.sampled_from(["quiz.ipynb", "quiz (1).ipynb", "work/Final.IPYNB"]))
    graded = grade_submission(assignment, Submission("s", {file: work.text().encode()}))
    assert [question.score for question in graded.result.questions.values()] == [1, 2, 4, 8, None]
    assert b"Because the area must be one." in graded.notebooks["quiz"]


def sources(submitted, released):
    return [cell.source for cell in repair(submitted, released).cells]


TITLE = Cell("markdown", "# Quiz", "title")
ANSWER = Cell("code", "x = ...", "a", {"grade_id": "a", "solution": True})
TEST = Cell("code", "assert x == 1", "t", {"grade_id": "t", "grade": True, "points": 1})


def test_a_notebook_that_runs_in_order_is_not_rearranged():
    cells = [
        Cell("code", "x = max(1, 0)", "a"),
        TEST,
        Cell("code", "x = 2"),
        Cell("code", "max = 3"),
    ]
    assert sources(cells, [ANSWER, TEST]) == [cell.source for cell in cells]


def test_a_deleted_given_cell_returns_only_if_needed():
    released = [Cell("code", "one = 1", "g"), Cell("code", "print('hello')", "h"), ANSWER, TEST]
    assert sources([Cell("code", "x = one", "a"), TEST], released) == [
        "# Added in grading.\nif 'one' not in globals():\n    one = 1",
        "x = one",
        TEST.source,
    ]


def test_an_import_added_to_a_read_only_cell_is_kept():
    setup = Cell("code", "n = 5", "s", {"grade_id": "s", "locked": True})
    assert sources([Cell("code", "n = 6\nimport math", "s")], [setup]) == ["n = 5", "import math"]


def test_a_split_stan_program_is_one_program():
    stub = Cell("code", "%%stan p\n// YOUR CODE HERE", "a", ANSWER.nbgrader)
    pieces = ["%%stan p\nparameters {", "  real x;\n}", "model {\n}"]
    cells = [Cell("code", piece, "a" if piece[0] == "%" else "") for piece in pieces]
    assert sources([*cells, Cell("code", "y = {1: 2}")], [stub]) == [
        "\n".join(pieces),
        "y = {1: 2}",
    ]


def test_an_answer_typed_into_the_question_goes_to_a_marker():
    box = Cell(
        "markdown", "YOUR ANSWER HERE", "w", {"grade_id": "w", "solution": True, "grade": True}
    )
    work = repair(
        [TITLE, Cell("markdown", "Why? Since area must equal one.", "q"), box],
        [TITLE, Cell("markdown", "Why?", "q"), box],
    )
    assert "w" in work.answers and "may be elsewhere" in work.flags[0]
