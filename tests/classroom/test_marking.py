"""What the marking page asks of its server, through an untidy term."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from nbformat.v4 import new_markdown_cell

from autograde.classroom import snapshots
from autograde.errors import Refusal
from tests.support import classes
from tests.support.classes import Work, written
from tests.support.marking import GUIDE, VALUES, Page, hand_in, write_quiz
from tests.support.term import exercise


def column(term, question):
    """From the export, which the gradebook's own rows must agree with."""
    scores = {student: row[question] for student, row in term.rows().items() if row[question]}
    with term.gradebook() as book:
        for student, score in scores.items():
            assert book.find_grade(question, "quiz", "quiz", student).score == float(score)
    return scores


def feedback(term, student):
    term.hand_back()
    return classes.feedback(term.root, student)


def test_ticks_give_the_score_and_reach_the_feedback(to_mark):
    page = Page(to_mark)
    why = page.question("why")
    assert "<math" in why["task"] and "its integrals are probabilities" in why["model"]
    assert "thinks nna" in page.shown("why", "ann")
    assert page.mark("why", "ann", 1, 3, comment="**Good**, as $a<b$ and c<d.\nNext") == 7
    assert column(to_mark, "why") == {"ann": "3"}
    said = feedback(to_mark, "ann")
    assert "Says that the area is one" in said and "Links area" not in said
    assert "<strong>Good</strong>, as <span><math" in said and "c&lt;d.<br>" in said


def test_an_items_points_rescore_everyone_who_has_it_but_for_a_typed_score(to_mark):
    page = Page(to_mark)
    for student, numbers in {"ann": (1, 2), "bo": (1,), "cy": (2,), "di": (1,)}.items():
        page.mark("why", student, *numbers)
    classes.mark(to_mark.root, "di", "why", 3.5)
    hand_in(to_mark, "bo", VALUES["bo"], "Another essay.")
    to_mark.grade()
    assert "1 rescored, and 1 kept a typed score" in page.item("why", 1, points=0.25, text="Area.")
    assert column(to_mark, "why") == {"ann": "1.25", "cy": "1", "di": "3.5"}
    hand_in(to_mark, "bo", VALUES["bo"])  # the first essay, whose mark was set aside
    to_mark.grade()
    assert column(to_mark, "why")["bo"] == "0.25"
    assert "<p>Area.</p>" in feedback(to_mark, "bo")
    with pytest.raises(Refusal, match="ticked for someone"):
        page.item("why", 1, text="")
    page.item("why", 3, text="")
    assert len(page.load().question("why")["items"]) == 2


def test_a_new_marking_guide_keeps_the_ticks_and_the_markers_own_changes(to_mark):
    page = Page(to_mark)
    page.mark("why", "ann", 1, 2)
    page.mark("why", "bo", 3)
    page.item("why", 2, points=0.5)
    guide = GUIDE.replace("area is one.", "area is 1. (3 points)").replace("Links", "Ties")
    write_quiz(to_mark, guide.replace("Gives an example (2 points)", "Is brief"), 5)
    to_mark.release()
    said = to_mark.grade()
    assert "went from 1 to 3: 1 rescored" in said and "has left the guide. It stays" in said
    assert column(to_mark, "why") == {"ann": "3.5", "bo": "2"}
    items = [(i["text"][:4], i["points"]) for i in page.load().question("why")["items"]]
    assert items == [("Says", 3), ("Ties", 0.5), ("Give", 2), ("Is b", 1)]


def test_a_change_made_on_a_stale_page_is_refused(to_mark):
    page, other = Page(to_mark), Page(to_mark)
    classes.mark(to_mark.root, "ann", "why", 2)
    with pytest.raises(Refusal, match="marked elsewhere, and keeps that mark: 2"):
        page.mark("why", "ann", 1)
    hand_in(to_mark, "bo", essay="Another essay.")
    to_mark.grade()
    with pytest.raises(Refusal, match="answer has changed"):
        page.mark("why", "bo", 1)
    with pytest.raises(Refusal, match="from 0 to 4, not 40"):
        page.mark("why", "cy", typed=40)
    with pytest.raises(Refusal, match="not a number"):
        page.mark("why", "cy", typed=float("nan"))
    page.item("why", 1, points=2)
    with pytest.raises(Refusal, match="changed elsewhere"):
        other.item("why", 1, points=3)
    assert page.mark("why", "di", 1) == other.mark("why", "di", 1)  # as when a reply was lost
    assert column(to_mark, "why") == {"ann": "2", "di": "2"}


def test_a_mark_that_formgrader_clears_loses_its_ticks(to_mark):
    Page(to_mark).mark("why", "ann", 1)
    classes.mark(to_mark.root, "ann", "why", None)
    assert Page(to_mark).unit("why", "ann")["entry"]["ticked"] == ()
    assert to_mark.rows()["ann"]["status"] == "unmarked"


def test_code_is_grouped_by_mistake_or_result(to_mark):
    assert Page(to_mark).groups("x") == [
        ("a", "Correct"),
        ("bc", "Doubled"),
        ("de", "Undiagnosed, with one result"),
        ("f", "Crashed"),
        ("g", "Not attempted"),
    ]


def test_a_groups_decision_reaches_late_work_and_spares_a_mark_of_its_own(to_mark):
    classes.mark(to_mark.root, "cy", "x", 3)
    page = Page(to_mark)
    page.mark("x", "bo", typed=1, comment="Halve it.")
    page.mark("x", "di", typed=0.5)
    hand_in(to_mark, "hal", "x = 8 / 2")
    to_mark.grade()
    rest = {"ann": "4", "di": "0.5", "ed": "0.5", "flo": "0", "gus": "0"}
    assert column(to_mark, "x") == rest | {"bo": "1", "cy": "3", "hal": "1"}
    assert "Halve it." in feedback(to_mark, "hal")
    with to_mark.gradebook() as book:
        assert book.find_comment("x_answer", "quiz", "quiz", "hal").comment == "Halve it."
    page.mark("x", "cy")  # cleared, so it is the group's again
    page.mark("x", "bo", typed=2)
    assert column(to_mark, "x") == rest | {"bo": "2", "cy": "2", "hal": "2"}
    page.mark("x", "bo")
    assert column(to_mark, "x") == rest | {"bo": "0", "cy": "0", "hal": "0"}


def test_a_groups_credit_goes_only_when_a_new_test_gives_as_much(to_mark):
    page = Page(to_mark)
    page.mark("x", "bo", typed=1, comment="Halve it.")
    page.mark("x", "di", typed=2)
    write_quiz(to_mark, declared='EXERCISES = [Value("x", reference=lambda: 2)]')
    to_mark.release()
    to_mark.grade()
    assert [column(to_mark, "x")[student] for student in ("bo", "di")] == ["1", "2"]
    file = to_mark.root / "solutions/quiz/quiz.ipynb"
    write_quiz(to_mark, declared='EXERCISES = [Value("x", reference=lambda: 4)]')
    file.write_text(file.read_text().replace("x = 2", "x = 4"))
    to_mark.release()
    assert "(x: 1 to 4)" in to_mark.grade()
    assert [column(to_mark, "x")[student] for student in ("ann", "bo", "di")] == ["0", "4", "2"]
    assert "Halve it." not in feedback(to_mark, "bo")


def test_no_one_can_write_between_reading_a_record_and_saving_it(to_mark):
    with (
        snapshots.opened(to_mark.folder, "quiz") as ledger,
        closing(sqlite3.connect(to_mark.root / "gradebook.db", timeout=0)) as other,
    ):
        ledger.record("ann")
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("update grade set manual_score = 1")


def test_marking_goes_on_during_a_regrade_and_nothing_is_lost(to_mark):
    page, rounds = Page(to_mark), 0
    with ThreadPoolExecutor(1) as pool:
        grading = pool.submit(to_mark.grade, force=True)
        while not (grading.done() and rounds):
            rounds += 1
            for student in VALUES:
                page.mark("why", student, rounds % 3 + 1, comment=f"Round {rounds}")
        assert grading.result().startswith("7 graded")
    wanted = page.unit("why", "ann")["entry"]
    for unit in page.load().question("why")["units"]:
        assert unit["entry"] == wanted | {"ticked": tuple(wanted["ticked"])}


def test_an_answer_comes_with_the_cells_and_figures_that_the_student_added_to_it(to_mark):
    work = to_mark.work().set("why", "See below.").insert(0, "My name is Ann.", "markdown")
    work.insert(99, "import matplotlib.pyplot as plt\nplt.plot([1, 2]);").submit("ann")
    to_mark.work().set("why", "").insert(0, "It has area one.", "markdown").submit("bo")
    to_mark.grade()
    page = Page(to_mark)
    shown = page.shown("why", "ann")
    assert "See below." in shown and "data:image/png" in shown and "My name" not in shown
    assert "It has area one." in page.shown("why", "bo")


def test_work_that_has_changed_since_grading_is_not_offered(to_mark):
    hand_in(to_mark, "ann", essay="New.")
    page = Page(to_mark)
    assert (len(page.data["students"]), page.data["leftOut"]) == (6, "1 ungraded")


def test_a_task_in_a_second_notebook_is_marked_by_its_mark_scheme(term):
    scheme = "=== BEGIN MARK SCHEME ===\n- Axes (2 points)\n- Curve\n=== END MARK SCHEME ==="
    task = written("draw", f"Draw the posterior.\n{scheme}", 3)
    task.metadata.nbgrader |= {"task": True, "grade": False, "solution": False, "locked": True}
    term.write([new_markdown_cell("Then do more.ipynb."), written("why", GUIDE, 4)])
    classes.author(term.root, "quiz", [task], notebook="more")
    term.release()
    term.work().set("why", "Area one.").submit("ann")
    Work(term.root, notebook="more").insert(1, "print('a ' + 'curve')").submit("ann")
    term.grade()
    page = Page(term)
    draw = page.question("more/draw")
    assert "Draw the" in draw["task"] and "Axes" not in draw["task"] and "Axes" in draw["model"]
    assert "a curve" in page.shown("more/draw", "ann")
    assert [page.mark(label, "ann", 1) for label in ("more/draw", "quiz/why")] == [2, 3]
    assert term.rows()["ann"]["status"] == "graded"


def test_a_general_diagnosis_makes_no_group_of_unlike_answers(to_mark):
    for student, value in {"bo": "2 * on", "cy": "nonsense", "di": "2 * on"}.items():
        hand_in(to_mark, student, f"def x(a):\n    return {value}")
    declared = (
        'EXERCISES = [Function("x", reference=lambda a: 2 * a, cases=lambda rng: [{"a": 1}])]'
    )
    to_mark.write(exercise("x", "def x(a):\n    return 2 * a"), declared)
    to_mark.release()
    to_mark.grade()
    page = Page(to_mark)
    assert {("bd", "Unknown name"), ("c", "Unknown name")} <= set(page.groups("x"))
    page.mark("x", "bo", typed=3)
    assert [column(to_mark, "x")[student] for student in ("bo", "cy", "di")] == ["3", "0", "3"]


def test_an_answer_with_one_of_two_parts_was_attempted(term):
    cells = exercise("x", "x = 2\ny = 3")
    cells[-1].source = "%check x\n%check y"
    values = 'Value("x", reference=lambda: 2), Value("y", reference=lambda: 3)'
    term.write(cells, f"EXERCISES = [{values}]")
    term.release()
    term.work().set("x_answer", "x = 2\ny = ...").submit("ann")
    term.work().set("x_answer", "x = ...\ny = ...").submit("bo")
    term.grade()
    assert column(term, "x") == {"ann": "2", "bo": "0"}
    assert Page(term).groups("x") == [("a", "Undiagnosed"), ("b", "Not attempted")]
    assert "No answer was found for <code>y</code>" in feedback(term, "ann")
