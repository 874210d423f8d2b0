"""What commit 4f540bd stored must open whole.

`version-1.zip` was made by that commit's own commands. `class/` has three graded assignments of
made-up students, with each one's export beside them, and `student/` is a student's folder.
"""

import csv
import zipfile
from pathlib import Path

import nbformat
import pytest

from autograde.student import overview, workspace
from tests.support import classes, notebooks
from tests.support.classes import HIDDEN
from tests.support.marking import Page
from tests.support.term import Term

STORED = Path(__file__).with_name("version-1.zip")
GRADED = ["quiz", "odds", "hw1-grid"]


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(STORED) as archive:
        archive.extractall(tmp_path)
    return Term(tmp_path / "class")


def as_exported_then(old, name):
    with (old.root / f"{name}.csv").open(newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("name", GRADED)
def test_a_class_opens_with_the_same_marks_and_regrades_to_them(old, name):
    then = as_exported_then(old, name)
    assert old.rows(name) == then
    said = old.grade(name)
    assert said.startswith("0 graded") and "No earlier mark moved." in said
    assert "No earlier mark moved." in old.grade(name, force=True)
    old.release(name)
    assert "No earlier mark moved." in old.grade(name)
    assert old.rows(name) == then


def test_hand_marks_stay_with_their_answers(old):
    old.hand_back()
    assert "Say why it must." in classes.feedback(old.root, "ann")
    assert HIDDEN not in classes.feedback(old.root, "cy")
    old.work().set("why", "The area must be one.").insert(0, "# again").submit("ann")
    old.work().submit("cy")
    old.grade()
    assert (old.scores()["ann"], old.scores()["cy"]) == ("25", "13.5")
    old.work().set("why", "Something else.").submit("ann")
    old.grade()
    assert old.scores()["ann"] == "15"


def test_hand_marks_are_tied_to_what_the_marker_saw_when_results_is_gone(old):
    for file in old.root.glob("results/quiz/*"):
        file.unlink()
    old.work().set("why", "Something else.").submit("ann")
    old.grade()
    assert (old.scores()["ann"], old.scores()["cy"]) == ("15", "10.8")


def test_extensions_keep_their_instants(old):
    for due in ("2027-03-01 17:00", "2027-02-01 17:00"):
        old.release(due=due)
    old.work().submit("ed")
    classes.hand_in(old.root, "ed", {"timestamp.txt": "2027-02-05 16:00"})
    old.grade()
    assert (old.scores()["bo"], old.scores()["ed"]) == ("15", "15")


def test_a_withheld_test_stays_withheld_and_is_frozen_at_the_first_command(old):
    old.rows("quiz")
    declarations = old.root / "solutions/odds/exercises.py"
    text = declarations.read_text()
    declarations.write_text(text.replace('right="b"', 'right="c"'))
    old.grade("odds", force=True)
    assert old.rows("odds") == as_exported_then(old, "odds")
    assert "Called with" not in classes.feedback(old.root, "bo", "odds")
    declarations.write_text(text)
    assert old.formgrader().generate_assignment("odds")["success"]
    assert "without self-checks" in old.release("odds")
    assert "exercises.py" not in old.handed_out("odds")


def test_old_feedback_is_written_again_without_grading_inputs(old):
    assert "Called with" in (old.root / "autograded/bo/odds/odds.ipynb").read_text()
    old.hand_back("odds")
    page = classes.feedback(old.root, "bo", "odds")
    assert "needs the prior <em>odds</em>" in page and "Called with" not in page


def test_the_old_gradebook_can_be_restored_after_the_upgrade(old):
    stored = (old.root / "gradebook.db").read_bytes()
    old.grade(force=True)
    (old.root / "gradebook.db").write_bytes(stored)
    old.grade()
    assert old.rows() == as_exported_then(old, "quiz")


def test_a_students_folder_keeps_its_notebooks_progress_and_withheld_checks(old):
    home = old.root.parent / "student"
    before = classes.snapshot(home)
    workspace.prepare(home)
    assert set(before.values()) <= set(classes.snapshot(home).values())
    assert {row.handout.name: row.done for row in overview.rows(home) if row.done} == {
        "00-start-here": 1,
        "02-grid-approximation": 1,
    }
    cards = old.cards(old.work("odds"), home / "class/odds")
    assert all("Answer recorded" in card for card in cards.values()) and len(cards) == 2


def old_notebooks():
    """One that is still shipped as it was is run by the tests of the shipped notebooks."""
    with zipfile.ZipFile(STORED) as archive:
        for entry in archive.namelist():
            name = Path(entry).stem
            if entry == f"class/solutions/{name}/{name}.ipynb" and name not in ("quiz", "odds"):
                notebook = nbformat.reads(archive.read(entry).decode(), 4)
                if name == "hw1-grid" or notebook != notebooks.read("solutions", name):
                    yield pytest.param(name, notebook, id=name)


@pytest.mark.parametrize(("name", "notebook"), list(old_notebooks()))
def test_old_notebooks_still_pass_their_checks_for_the_same_points(name, notebook, tmp_path):
    def points(notebook):
        labels = (cell.metadata.get("nbgrader", {}) for cell in notebook.cells)
        return {label["grade_id"]: label["points"] for label in labels if "points" in label}

    if name.startswith("hw"):
        assert points(notebook) == points(notebooks.read("solutions", name))
    ran = notebooks.execute(notebook, tmp_path, NBGRADER_EXECUTION="autograde")
    assert notebooks.errors(ran) == []
    assert set(notebooks.card_states(ran).values()) == {"passed"}


def test_its_written_answers_can_be_marked_by_question(old):
    page, then = Page(old), as_exported_then(old, "quiz")["ann"]
    assert page.unit("why", "ann")["entry"]["typed"] == float(then["why"])
    assert "area must be one" in page.question("why")["model"] and page.shown("why", "ann")
    page.mark("why", "ann", typed=1)
    assert old.rows()["ann"]["why"] == "1"
