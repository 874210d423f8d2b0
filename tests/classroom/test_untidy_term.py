"""Marks through the accidents of a term. The quiz's tests give 15 points, and its essay 16."""

import shutil
import subprocess

import pytest

from autograde.assignment import freezing
from autograde.checker import Value
from autograde.checker.verdict import failed
from autograde.errors import Refusal
from tests.support import classes
from tests.support.classes import Work, mark
from tests.support.term import Term, exercise

WRONG = "def square(x):\n    return 4"
IS_TWO = 'EXERCISES = [Value("x", reference=lambda: 2)]'


@pytest.fixture
def quiz(term):
    term.configure("c.DailyPenalty.percent_per_day = 10")
    term.write(classes.quiz(), setup=False)
    term.release(due="2027-02-01 17:00")
    term.work().set("why", "Area one.").submit("ann")
    term.grade()
    mark(term.root, "ann", "why", 4, "Say why.")
    return term


def everywhere(term, student="ann"):
    """The score and the maximum, which the export, gradebook and feedback must agree on."""
    row = term.rows()[student]
    with term.gradebook() as book:
        work = book.find_submission("quiz", student)
        assert float(row["score"]) == pytest.approx(work.score - work.late_submission_penalty)
        assert float(row["max_score"]) == work.max_score
    assert f"{row['score']} of {row['max_score']}" in classes.feedback(term.root, student)
    return f"{row['score']} of {row['max_score']}, {row['status']}"


def test_an_extension_under_a_mistyped_id_adds_no_student_and_waits_for_its_owner(quiz):
    assert "check its spelling" in quiz.extend("anne", "2027-02-09")
    assert list(quiz.rows()) == ["ann"]
    classes.hand_in(quiz.root, "anne", {"timestamp.txt": "2027-02-08 12:00:00.0 UTC"})
    quiz.work().submit("anne")
    quiz.grade()
    assert quiz.rows()["anne"]["late_penalty"] == "0"


def test_a_mark_above_the_points_does_not_grow_with_them(quiz):
    mark(quiz.root, "ann", "why", 40)
    quiz.grade()
    cells = classes.quiz()
    cells[-1].metadata.nbgrader.points = 20
    quiz.write(cells, setup=False)
    quiz.release()
    quiz.grade()
    assert everywhere(quiz) == "31 of 35, graded"


def test_a_marked_question_set_to_no_points_stops_counting_and_can_count_again(quiz):
    cells = classes.quiz()
    quiz.write(cells[:-1], setup=False)
    with pytest.raises(Refusal, match="with 0 points"):
        quiz.release()
    cells[-1].metadata.nbgrader.points = 0
    quiz.write(cells, setup=False)
    quiz.release()
    assert "from 19 to 15, because the assignment was released again (why: 4 to 0;" in quiz.grade()
    assert everywhere(quiz) == "15 of 15, graded"
    roster = quiz.root / "canvas.csv"
    roster.write_text("Student,ID,Quiz (1)\nPoints Possible,,100\nAnn,ann,\n")
    quiz.export("canvas", roster)
    assert (quiz.root / "out.csv").read_text().endswith("Ann,ann,100\n")
    quiz.write(classes.quiz(), setup=False)
    quiz.release()
    quiz.grade()
    assert everywhere(quiz) == "19 of 31, graded"


@pytest.mark.parametrize("between", ["nothing", "a truncated upload", "deleting", "a new release"])
def test_a_replaced_essay_loses_its_mark_until_it_comes_back(quiz, between):
    if between == "a truncated upload":
        classes.hand_in(quiz.root, "ann", {"quiz.ipynb": quiz.work().text()[:200]})
        assert "from 19 to unreadable" in quiz.grade()
    for generated in ("autograded", "feedback", "logs", "lessons") if between == "deleting" else ():
        shutil.rmtree(quiz.root / generated)
    if between in ("deleting", "a new release"):
        quiz.release()
    quiz.work().set("why", "Something else.").submit("ann")
    assert "That mark, 4, no longer counts" in quiz.grade()
    assert everywhere(quiz) == "15 of 31, unmarked"
    assert "Say why." not in classes.feedback(quiz.root, "ann")
    quiz.work().set("why", "Area one.").set("square_answer", WRONG).submit("ann")
    quiz.grade()
    assert everywhere(quiz) == "11 of 31, graded"
    assert "Say why." in classes.feedback(quiz.root, "ann")


def test_an_overruled_score_goes_with_its_answer_but_not_with_anothers(quiz):
    quiz.work().set("square_answer", WRONG).submit("bo")
    quiz.grade()
    mark(quiz.root, "bo", "square", 6)
    quiz.work().set("square_answer", WRONG).set("width_answer", "width = 0").submit("bo")
    said = quiz.grade()
    assert "bo: from 7 to 13, because it was marked by hand (square: 0 to 6)." in said
    assert "bo: from 13 to 9, because new work was handed in (width: 4 to 0)." in said
    classes.hand_in(quiz.root, "bo", {"quiz.ipynb": quiz.work().blank})
    quiz.grade()
    assert everywhere(quiz, "bo") == "0 of 31, graded"
    log = (quiz.root / "logs/quiz.log").read_text()
    assert "bo: from ungraded to 7" in log and "bo: from 9 to 0" in log
    assert "No earlier mark moved." in quiz.grade()


def test_the_instructor_hears_when_a_fixed_test_is_hidden_by_a_hand_mark(quiz):
    quiz.work().set("square_answer", WRONG).submit("bo")
    quiz.grade()
    mark(quiz.root, "bo", "square", 6)
    cells = classes.quiz()
    cells[13].source = "assert square(2) == 4"
    quiz.write(cells, setup=False)
    quiz.release()
    assert "bo: square stays 6 by hand; its test now gives 8." in quiz.grade()


@pytest.mark.parametrize("change", ["hand-in", "release"])
def test_a_restored_gradebook_is_graded_up_to_date(quiz, change):
    yesterday = (quiz.root / "gradebook.db").read_bytes()
    if change == "release":
        quiz.write(
            [*classes.quiz(), classes.graded("more", "assert square(3) == 9", 32)], setup=False
        )
        quiz.release()
    else:
        quiz.work().set("why", "Area one.").set("square_answer", WRONG).submit("ann")
    quiz.grade()
    today = everywhere(quiz)
    (quiz.root / "gradebook.db").write_bytes(yesterday)
    assert quiz.rows()["ann"]["status"] == "ungraded"
    assert quiz.grade().startswith("1 graded")
    assert (
        everywhere(quiz) == today == {"release": "51 of 63, graded"}.get(change, "11 of 31, graded")
    )


def test_a_gradebook_from_before_the_release_gets_its_questions_and_deadline_back(
    quiz, empty_class
):
    classes.hand_in(quiz.root, "ann", {"timestamp.txt": "2027-02-02 12:00"})
    shutil.copy(empty_class / "gradebook.db", quiz.root)
    quiz.grade()
    assert everywhere(quiz) == "13.5 of 31, unmarked"


@pytest.mark.parametrize("by", ["release", "formgrader"])
def test_an_extension_outlives_a_mistyped_deadline(quiz, by):
    classes.hand_in(quiz.root, "ann", {"timestamp.txt": "2027-02-03 12:00"})
    assert "from 15 to 15.2" in quiz.grade()  # the hand mark, less two days
    quiz.extend("ann", "2027-02-04 17:00")
    for due in ("2027-03-01 17:00", "2027-01-25 17:00", "2027-02-01 17:00"):
        if by == "release":
            quiz.release(due=due)
        else:
            with quiz.gradebook() as book:
                book.update_or_create_assignment("quiz", duedate=due)
        assert quiz.scores()["ann"] == "19"
    assert quiz.grade().startswith("0 graded")
    assert everywhere(quiz) == "19 of 31, graded"


def test_drafts_deletions_and_upgrades_move_no_mark(term, monkeypatch):
    term.write(exercise("x", "x = 2"), IS_TWO)
    term.release()
    work = term.work()
    work.submit("ann")
    term.grade()
    term.write(exercise("x", "x = 3"), IS_TWO.replace("2", "3"), {"notes.txt": "To do."})
    (term.root / "lessons/quiz/quiz.ipynb").write_text("{}")
    assert term.scores() == {"ann": "4"}
    work.submit("bo")
    assert term.grade().startswith("1 graded, 1 unchanged")
    for name in ("solutions", "lessons"):
        shutil.move(term.root / name, term.root / f"old {name}")
    term.grade(force=True)
    assert term.scores() == {"ann": "4", "bo": "4"}

    monkeypatch.setattr(Value, "fault", lambda *_: failed("The upgrade says no."))
    monkeypatch.setattr(freezing, "grader_digest", lambda: "upgraded")
    shutil.rmtree(term.root / "autograded")
    term.configure("c.Execute.timeout = 20")
    assert term.grade().startswith("0 graded, 2 unchanged")
    assert term.scores() == {"ann": "4", "bo": "4"}
    assert (term.root / "autograded/ann/quiz/quiz.ipynb").exists()
    assert "ann: from 4 to 0, because --force was given" in term.grade(force=True)


def test_a_removed_hand_in_takes_its_mark_with_it(quiz):
    quiz.work().submit("bo")
    shutil.move(quiz.root / "submitted/ann", quiz.root / "aside")
    assert "ann: from 19 to ungraded, because the hand-in was removed" in quiz.grade()
    assert quiz.rows()["ann"]["status"] == "missing"
    shutil.move(quiz.root / "aside", quiz.root / "submitted/ann")
    quiz.grade()
    assert everywhere(quiz) == "19 of 31, graded"


def test_reading_the_marks_writes_nothing(quiz):
    before = classes.snapshot(quiz.root)
    assert quiz.scores() == {"ann": "19"}
    (quiz.root / "out.csv").unlink()
    assert classes.snapshot(quiz.root) == before


def test_a_plain_course_gets_a_snapshot_and_keeps_nbgraders_hand_marks(tmp_path):
    def nbgrader(*arguments):
        subprocess.run(["nbgrader", *arguments, "quiz"], cwd=tmp_path, check=True)

    cells, term = classes.quiz(), Term(tmp_path)
    cells = [cells[1], *cells[11:]]
    classes.author(tmp_path, "quiz", cells, "source")
    (tmp_path / "nbgrader_config.py").touch()
    nbgrader("generate_assignment")
    work = Work(tmp_path, source="source", release="release")
    for student in ("ann", "bo"):
        work.set("why", "Area one.").submit(student)
    nbgrader("autograde")
    for student in ("ann", "bo"):
        mark(tmp_path, student, "why", 4)
    work.set("why", "Something else.").submit("bo")
    term.grade()
    assert term.scores() == {"ann": "12", "bo": "8"}

    cells[3].source = "assert square(3) == 0"
    classes.author(tmp_path, "quiz", cells, "source")
    shutil.rmtree(tmp_path / "release")
    term.grade(force=True)
    assert term.scores() == {"ann": "12", "bo": "8"}
    nbgrader("generate_assignment")
    assert "ann: from 12 to 4" in term.grade()
