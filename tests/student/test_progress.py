import os
import time

import nbformat
import pytest
from nbgrader.utils import compute_checksum

from autograde.assignment import catalog
from autograde.assignment.cells import read_cells
from autograde.checker.verdict import Verdict
from autograde.student import overview, workspace
from autograde.student.panel import Panel
from autograde.student.progress import Progress
from course.files import shipped
from tests.support.notebooks import fill_in

HOMEWORK, LESSON = "hw4-mixture", "02-grid-approximation"


@pytest.fixture
def home(tmp_path):
    workspace.prepare(tmp_path)
    return tmp_path


def row(home, name):
    return next(row for row in overview.rows(home) if row.handout.name == name)


def states(home, name):
    return {question.name: question.state for question in row(home, name).questions}


def check(home, assignment, name, state, source="x = 1"):
    Progress(home / assignment).record(name, Verdict(state, ""), source)
    fill_in(home / assignment, **{name: source})


def test_homework_is_done_only_when_each_check_last_passed_and_each_box_is_written(home):
    names = catalog.assignments()[HOMEWORK]
    for name in names:
        check(home, HOMEWORK, name, "passed")
    check(home, HOMEWORK, names[0], "failed")
    failing, *boxes = row(home, HOMEWORK).left
    assert (row(home, HOMEWORK).done, failing.state) == (6, "failed")
    assert [box.state for box in boxes] == ["blank", "blank"]
    check(home, HOMEWORK, names[0], "recorded")
    fill_in(home / HOMEWORK, **{box.name: "Because." for box in boxes})
    assert (row(home, HOMEWORK).done, row(home, HOMEWORK).left) == (9, [])


def test_a_verdict_holds_for_its_own_answer_alone(home):
    check(home, LESSON, "halved_step", "passed", 'halved_step = "c"')
    fill_in(home / LESSON, halved_step='halved_step = "a"')
    assert states(home, LESSON)["halved_step"] == "unchecked"
    fill_in(home / LESSON, halved_step='halved_step = "c"\n')
    assert states(home, LESSON)["halved_step"] == "passed"


@pytest.mark.parametrize("state", ["unattempted", "unjudged"])
def test_a_check_that_judges_nothing_takes_nothing_away(home, state):
    for one in ("passed", state):
        check(home, LESSON, "make_grid", one)
    assert states(home, LESSON)["make_grid"] == "passed"


@pytest.mark.parametrize(("later", "state"), [(-60, "passed"), (0.5, "passed"), (60, "failed")])
def test_in_format_1_the_later_of_a_pass_and_a_try_counts(home, later, state):
    for fact, moment in (("done", time.time()), ("tried", time.time() + later)):
        (home / f".progress/make_grid.{fact}").touch()
        os.utime(home / f".progress/make_grid.{fact}", (moment, moment))
    assert states(home, LESSON)["make_grid"] == state


def test_a_shipped_exercise_counts_from_any_folder_and_an_instructors_only_in_its_own(home):
    for name in ("downloads", "quiz-1", "quiz-2"):
        (home / name).mkdir()
        if "quiz" in name:
            (home / name / "exercises.py").touch()
    Progress(home / "downloads").record("make_grid", Verdict("passed", ""), "")
    Progress(home / "quiz-1").record("make_grid", Verdict("failed", ""), "")
    assert states(home, LESSON)["make_grid"] == "passed"
    assert Progress(home / "quiz-2").last("make_grid") is None


def test_damaged_files_cost_only_their_own_progress(home):
    check(home, LESSON, "make_grid", "passed")
    (home / ".progress/make_grid.json").write_text("{")
    (home / f"{HOMEWORK}/{HOMEWORK}.ipynb").write_text("{")
    (home / ".bayes-course/list.json").write_text("[1]")
    assert states(home, LESSON)["make_grid"] == "unchecked"
    assert len(row(home, HOMEWORK).left) == 9


def test_the_order_is_that_of_the_start_page(home):
    order = [row.handout.name[:3] for row in overview.rows(home)]
    assert order[:7] == ["00-", "01-", "02-", "03-", "04-", "hw1", "05-"]
    assert len(order) == len(catalog.notebooks()) and order[-1] == "pro"
    assert all(order.index(name) < order.index("hw5") for name in order if name <= "13-")


def test_the_project_has_no_checks_and_counts_the_stages_that_are_written(home):
    assert set(states(home, "project").values()) == {"blank"}
    fill_in(home / "project", project_question="Why?", project_data="y = [1, 2]")
    assert row(home, "project").done == 2
    assert row(home, "project").left[0].name == "project_model"


def test_continue_goes_on_from_the_last_check_and_then_back_to_what_was_skipped(home):
    def up_next():
        row, question = overview.next_up(overview.rows(home))
        return row.handout.name[:2], question.name

    assert up_next() == ("00", "six_in_four_rolls")
    first, second, *rest = catalog.assignments()[LESSON]
    check(home, LESSON, second, "passed")
    assert up_next() == ("02", rest[0])
    for name in rest:
        check(home, LESSON, name, "passed")
    assert up_next() == ("02", first)
    check(home, LESSON, first, "passed")
    assert up_next() == ("03", catalog.assignments()["03-summaries"][0])


def test_a_stub_is_known_by_nbgraders_checksum():
    file = shipped("lessons") / HOMEWORK / f"{HOMEWORK}.ipynb"
    pairs = zip(read_cells(file.read_bytes()), nbformat.read(file, 4).cells, strict=True)
    answers = [(ours, theirs) for ours, theirs in pairs if ours.is_answer]
    assert {ours.kind for ours, _ in answers} == {"code", "markdown"}
    for ours, theirs in answers:
        assert ours.is_blank and ours.nbgrader["checksum"] == compute_checksum(theirs)
        ours.source += " # half written"
        assert not ours.is_blank


def in_panel(home, name):
    (found,) = (row for row in Panel(home, home).rows() if row.handout.name == name)
    return {question.name: question.state for question in found.questions}


def test_a_pass_in_a_notebook_that_was_closed_unsaved_is_not_in_the_panel(home):
    os.utime(home / LESSON / f"{LESSON}.ipynb", (0, 0))
    Progress(home / LESSON).record("halved_step", Verdict("passed", ""), 'halved_step = "c"')
    assert in_panel(home, LESSON)["halved_step"] == "blank"


def test_a_spare_copy_of_a_passing_answer_does_not_vouch_for_a_changed_one(home):
    check(home, LESSON, "halved_step", "passed", 'halved_step = "c"')
    fill_in(home / LESSON, halved_step='halved_step = "a"')
    file = home / LESSON / f"{LESSON}.ipynb"
    notebook = nbformat.read(file, 4)
    notebook.cells.append(nbformat.v4.new_code_cell('halved_step = "c"'))
    nbformat.write(notebook, file)
    assert in_panel(home, LESSON)["halved_step"] == "unchecked"


def test_a_pass_lapses_when_the_instructor_changes_the_checks(home):
    (home / LESSON / "exercises.py").write_text("tolerance = 0.1")
    check(home, LESSON, "make_grid", "passed")
    assert in_panel(home, LESSON)["make_grid"] == "passed"
    (home / LESSON / "exercises.py").write_text("tolerance = 0.001")
    assert in_panel(home, LESSON)["make_grid"] == "unchecked"
