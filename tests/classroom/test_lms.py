import io
from datetime import datetime
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

import pytest

from autograde.classroom.intake import lms
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.marks import deadlines
from autograde.errors import Refusal

HELSINKI = ZoneInfo("Europe/Helsinki")
RECEIPT = b"Name: Jo Doe (j_doe)\nAssignment: HW_1\n"


def read(*names):
    entries = [Entry(PurePosixPath(name), 1, lambda: io.BytesIO(RECEIPT)) for name in names]
    kind, attempts, rest = lms.attempts(entries, ["hw1"], HELSINKI)
    return kind, attempts, [str(entry.path) for entry in rest]


def files(attempts):
    return [(attempt.student, *attempt.files) for attempt in attempts]


def test_canvas():
    kind, attempts, rest = read(
        "doejane_LATE_0123_50_hw1.ipynb",
        "doejane_LATE_0123_51_my_data.csv",
        "roe_7_10_hw1.ipynb",
        "roe_7_60_hw1-1.ipynb",
        "LATE_anon_a1B2c_70_hw1.ipynb",
        "notes.txt",
    )
    assert (kind, rest) == ("Canvas", ["notes.txt"])
    assert files(attempts) == [
        ("0123", "hw1.ipynb", "my_data.csv"),
        ("7", "hw1.ipynb"),
        ("7", "hw1-1.ipynb"),
        ("a1B2c", "hw1.ipynb"),
    ]
    assert [(a.late, a.order) for a in attempts] == [
        (True, 51),
        (False, 10),
        (False, 60),
        (True, 70),
    ]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(joint):
    kind, (attempt,), _ = read(f"course/Zoë O_Neil_42_assignsubmission_file{joint}hw_1.ipynb")
    assert (kind, attempt.name, files([attempt])) == (
        "Moodle",
        "Zoë O_Neil",
        [("42", "hw_1.ipynb")],
    )


def test_blackboard_with_underscores_in_both_names():
    stem = "HW_1_j_doe_attempt_2027-02-01-23-10-05"
    _, attempts, rest = read(
        f"{stem}.txt", f"{stem}_hw1.ipynb", "HW_1_bo_attempt_2027-02-02-01-00-00_hw1.ipynb"
    )
    assert (
        files(attempts) == [("j_doe", "receipt.txt", "hw1.ipynb"), ("bo", "hw1.ipynb")] and not rest
    )
    assert (attempts[0].name, attempts[0].time) == ("Jo Doe", datetime(2027, 2, 1, 21, 10, 5))


@pytest.mark.parametrize("joint", [" - ", "/"])
@pytest.mark.parametrize(("clock", "utc"), [("237 PM", (7, 11, 37)), ("1205 AM", (6, 21, 5))])
def test_brightspace(joint, clock, utc):
    _, (attempt,), rest = read(
        f"11-900 - Ann Lee-Ng - Sep 7, 2027 {clock}{joint}hw1 - final.ipynb", "index.html"
    )
    assert (files([attempt]), attempt.time, rest) == (
        [("11", "hw1 - final.ipynb")],
        datetime(2027, 9, *utc),
        [],
    )


@pytest.mark.parametrize(
    ("names", "students", "rest"),
    [
        (
            ["ann.ipynb", "HW1 - bo.ipynb", "cy_hw1 (1).ipynb", "ann.pdf", "x.pdf", "hw1.ipynb"],
            ["ann", "bo", "cy"],
            ["x.pdf", "hw1.ipynb"],
        ),
        (["all/ann/hw1.ipynb", "all/bo/work/hw1.ipynb"], ["ann", "bo"], []),
        (["ann/hw1.ipynb"], ["ann"], []),
        (["hal_20270201_1700_hw1.ipynb"], ["hal_20270201_1700"], []),
        (["ann_2027_01_x.ipynb", "bo_2027_01_x.ipynb"], ["ann_2027_01_x", "bo_2027_01_x"], []),
    ],
)
def test_a_plain_folder(names, students, rest):
    _, attempts, unplaced = read(*names)
    assert ([attempt.student for attempt in attempts], unplaced) == (students, rest)


def test_folders_of_sections_are_not_taken_for_students():
    with pytest.raises(Refusal, match="may be groups"):
        read("A/kim.ipynb", "A/lou.ipynb", "B/max.ipynb", "B/ned.ipynb")


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("2027-02-01 17:00", "2027-02-01 15:00:00"),
        ("2027-07-01T17:00", "2027-07-01 14:00:00"),
        ("1 Feb 2027 5pm", "2027-02-01 15:00:00"),
        ("25/02/2027 17:00", "2027-02-25 15:00:00"),
        ("2027-02-01", "2027-02-01 21:59:59"),
        ("2027-02-01 17:00 UTC", "2027-02-01 17:00:00"),
        ("2027-02-01 17:00 UTC+3", "2027-02-01 14:00:00"),
    ],
)
def test_deadlines_are_in_the_class_time_zone(typed, utc):
    assert str(deadlines.parse(typed, HELSINKI)) == utc


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("01/02/2027", "could be"),
        ("soon", "not a date"),
        ("2027-02-01 17:00 XYZ", "not a date"),
        ("2027-03-28 03:30", "clocks change"),
    ],
)
def test_an_unclear_deadline_is_refused(typed, words):
    with pytest.raises(Refusal, match=words):
        deadlines.parse(typed, HELSINKI)
