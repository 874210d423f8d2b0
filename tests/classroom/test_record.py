"""Marks and lateness, with no gradebook and no grading."""

from datetime import datetime, timedelta

import pytest

from autograde.classroom.marks import late, moves
from autograde.classroom.marks.record import HandMark, Record
from autograde.classroom.marks.standing import standing
from autograde.grading.result import Question, Result

DUE, DAY = datetime(2027, 2, 1), timedelta(days=1)


def hand_in(record, essay, points=4, code=2, code_answer="f"):
    questions = {"n/code": Question("code", 2, code), "n/why": Question("why", points)}
    result = Result("graded", questions, {"n/code": code_answer, "n/why": essay})
    record.regrade(result, essay + code_answer, "release", "limits")
    return record


def stands(record, share_lost=0):
    return standing("ann", "", record, {}, lambda score: share_lost * score)


def marked(score=4, **more):
    record = hand_in(Record(), "first")
    record.take_in("n/why", HandMark(score, **more))
    return record


def test_a_hand_mark_counts_while_its_answer_stands_and_only_then():
    record = marked(comment="Good.")
    assert (stands(record).score, stands(record).status) == (6, "graded")
    assert stands(hand_in(record, "first", code_answer="g")).score == 6
    record.regrade(Result("unreadable"), "cut short", "release", "limits")
    assert stands(record).score is None
    replaced = stands(hand_in(record, "second"))
    assert (replaced.score, replaced.status, replaced.comments) == (2, "unmarked", {})
    assert "That mark, 4, no longer counts" in replaced.flags[0]
    back = stands(hand_in(record, "first"))
    assert (back.score, back.comments, back.flags) == (6, {"n/why": "Good."}, [])


def test_the_same_files_are_the_same_answers_whatever_their_digests_become():
    record = marked()
    result = Result("graded", record.result.questions, {"n/code": "x", "n/why": "y"})
    record.regrade(result, record.submission, "another release", "limits")
    assert stands(record).score == 6


def test_a_hand_mark_is_capped_at_the_questions_points_and_not_lost():
    record = marked()
    assert stands(hand_in(record, "first", points=0)).score == 2
    record.take_in("n/why", HandMark(0, comment="Dropped."))  # as the gradebook now shows it
    assert stands(hand_in(record, "first", points=8)).score == 6


def test_extra_credit_goes_beyond_the_points_and_with_its_answer():
    record = marked(extra=1)
    assert stands(record).score == 7
    assert stands(hand_in(record, "second")).score == 2


def test_a_cleared_mark_stays_cleared():
    record = marked()
    record.take_in("n/why", HandMark())
    assert (stands(record).status, stands(record).flags) == ("unmarked", [])


@pytest.mark.parametrize(
    ("changes", "hit_a_limit", "reasons"),
    [
        ({}, True, []),
        ({"submission": "new"}, False, ["new work was handed in"]),
        ({"release": "new"}, False, ["the assignment was released again"]),
        ({"limits": "new"}, False, []),
        ({"limits": "new"}, True, ["the limits changed"]),
    ],
)
def test_why_work_is_graded_again(changes, hit_a_limit, reasons):
    record = marked()
    record.result.hit_a_limit = hit_a_limit
    same = {"submission": record.submission, "release": "release", "limits": "limits"}
    assert record.why_grade(**same | changes) == reasons


def test_a_move_says_from_what_to_what_and_why():
    record = marked()
    before = stands(record).tally
    assert moves.move(before, before, ["x"]) is None
    assert moves.between_gradings(before, stands(record, 0.5).tally) == (
        "from 6 to 3, because the deadline, the time of hand-in or the late policy changed "
        "(late penalty: 0 to 3)."
    )
    assert moves.move(before, stands(hand_in(record, "second", code=0)).tally, ["of x"]) == (
        "from 6 to 0, because of x (code: 2 to 0; why: 4 to unmarked)."
    )


@pytest.mark.parametrize(
    ("time", "due", "until", "days"),
    [
        (DUE + DAY, DUE, None, 1),
        (DUE - DAY, DUE, None, 0),
        (DUE + 3 * DAY, DUE, DUE + DAY, 2),
        (DUE + DAY, DUE + DAY, DUE, 0),  # the class's deadline has overtaken the extension
        (DUE, None, None, 0),
        (None, DUE, None, None),
    ],
)
def test_lateness(time, due, until, days):
    assert late.seconds_late(time, due, until) == (days and days * 86_400)


@pytest.mark.parametrize(
    ("hours", "share"), [(0.25, 0), (0.26, 0.1), (24, 0.1), (24.1, 0.2), (500, 1)]
)
def test_the_share_that_lateness_costs(hours, share):
    assert late.share_lost(hours * 3600, 10, 15) == share
