import io
from datetime import datetime
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

import pytest

from autograde.classroom.intake import lms
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Context
from autograde.classroom.marks import deadlines
from autograde.errors import Refusal

HELSINKI = ZoneInfo("Europe/Helsinki")
RECEIPT = b"Name: Jo Doe (j_doe)\nAssignment: HW_1\n"


def reading_of(*names, known=()):
    entries = [Entry(PurePosixPath(name), 1, lambda: io.BytesIO(RECEIPT)) for name in names]
    return lms.read(entries, Context(["hw1"], HELSINKI, known))


def read(*names, known=()):
    reading = reading_of(*names, known=known)
    return reading.source, reading.attempts, [line.partition(": ")[0] for line in reading.unplaced]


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
        ("7", "hw1.ipynb", "hw1-1.ipynb"),
        ("a1B2c", "hw1.ipynb"),
    ]
    assert [(a.late, a.order) for a in attempts] == [
        (True, 51),
        (False, 60),
        (True, 70),
    ]


@pytest.mark.parametrize(
    ("names", "known", "found"),
    [
        (["cy_foxexampleedu_503_9003_a.ipynb"], [], {"503": "a.ipynb"}),
        (
            ["team1_501_9001_a.ipynb", "team_2_502_9002_a.ipynb", "3_503_9003_a.ipynb"],
            [],
            {"501": "a.ipynb", "502": "a.ipynb", "503": "a.ipynb"},
        ),
        (["canon_501_9001_a.ipynb"], [], {"501": "a.ipynb"}),
        (["ann_501_9001_2027_hw.ipynb"], [], {"501": "2027_hw.ipynb"}),
        (["ann_501_9001_hw_1_2.ipynb"], [], {"501": "hw_1_2.ipynb"}),
        (["lab_1_2_team_501_9001_a.ipynb"], [], {"501": "a.ipynb"}),
        (["stat_101_1_501_9001_a.ipynb"], ["501"], {"501": "a.ipynb"}),
        (
            ["ann_501_9001_bo_502_9002_b.ipynb", "bo_502_9002_b.ipynb"],
            ["502"],
            {"501": "bo_502_9002_b.ipynb", "502": "b.ipynb"},
        ),
        (["team_1_LATE_501_9001_a.ipynb"], [], {"501": "a.ipynb"}),
        (["lee_LATE_501_9001_77_a.ipynb"], [], {"501": "77_a.ipynb"}),
        (
            ["team_1_501_9001_a.ipynb", "bo_502_9002_b.ipynb"],
            [],
            {"501": "a.ipynb", "502": "b.ipynb"},
        ),
        (
            ["lee_501_9001_123456_a.ipynb", "bo_502_9002_b.ipynb"],
            [],
            {"501": "123456_a.ipynb", "502": "b.ipynb"},
        ),
        (
            [f"{n}_50{i}_900{i}_7{i}_a.ipynb" for i, n in enumerate("abc")],
            [],
            {f"50{i}": f"7{i}_a.ipynb" for i in range(3)},
        ),
        (
            ["team_1_501_9001_a.ipynb", "team_2_502_9002_b.ipynb"],
            [],
            {"501": "a.ipynb", "502": "b.ipynb"},
        ),
        (["1_501_9001_a.ipynb", "2_502_9002_b.ipynb"], [], {"501": "a.ipynb", "502": "b.ipynb"}),
        (["team_1_501_9001_a.ipynb"], ["501"], {"501": "a.ipynb"}),
        (["team_1_501_9001_a.ipynb"], [], {}),  # it could as well be user 1's
    ],
)
def test_canvas_names_with_underscores_and_numbers(names, known, found):
    kind, attempts, rest = read(*names, known=known)
    assert (kind, dict(files(attempts)), rest) == ("Canvas", found, [] if found else names)


@pytest.mark.parametrize(
    "groups",
    [
        ("red_1", "blue_2", "green_3"),
        ("stat_101_1", "math_101_2"),
    ],
)
def test_a_canvas_groups_number_is_never_taken_for_a_user(groups):
    reading = reading_of(*(f"{name}_50{i}_900{i}_hw1.ipynb" for i, name in enumerate(groups, 1)))
    assert reading.attempts == [] and len(reading.unplaced) == len(groups)
    assert "could be user 1's or user 501's" in reading.unplaced[0]


def test_canvas_evidence_that_disagrees_decides_nothing():
    _, attempts, rest = read("red_1_501_9001_a.ipynb", "bo_502_9002_b.ipynb", known=["1"])
    assert (files(attempts), rest) == ([("502", "b.ipynb")], ["red_1_501_9001_a.ipynb"])


def test_a_file_that_canvas_renamed_also_has_its_own_name():
    names = ["hw1-1.ipynb", "helper-1.py", "data.csv", "data-1.csv"]
    (attempt,) = read(*(f"lee_501_900{i}_{name}" for i, name in enumerate(names)))[1]
    assert list(attempt.files) == [*names, "helper.py"]
    assert attempt.files["helper.py"] == attempt.files["helper-1.py"]


def test_canvas_files_are_parts_of_one_attempt_unless_they_have_one_name():
    parts = read("lee_501_9001_part-1.ipynb", "lee_501_9002_part-2.ipynb")[1]
    assert files(parts) == [("501", "part-1.ipynb", "part-2.ipynb")]
    assert [a.order for a in read("lee_501_1_a.ipynb", "lee_501_2_a.ipynb")[1]] == [1, 2]


@pytest.mark.parametrize(
    ("entry", "feedback"),
    [
        ("leeann_LATE_501_9001_my.ipynb", "leeann_LATE_501_9001_hw1.html"),
        ("team_1_LATE_501_9001_my.ipynb", "team1_LATE_501_9001_hw1.html"),
        ("stat_101_1_LATE_501_9001_my.ipynb", "stat1011_LATE_501_9001_hw1.html"),
        ("1_a_501_9001_my.ipynb", "1a_501_9001_hw1.html"),
        ("anon_aB3xQ_9001_my.ipynb", "anon_aB3xQ_9001_hw1.html"),
        ("Ann Lee_12_assignsubmission_file_my.ipynb", "Ann Lee_12_assignsubmission_file_/hw1.html"),
        ("1-7 - Bo - Feb 1, 2027 926 AM - my.ipynb", "1-7 - Bo - Feb 1, 2027 926 AM - hw1.html"),
        ("1-7 - Bo - Feb 1, 2027 926 AM/my.ipynb", "1-7 - Bo - Feb 1, 2027 926 AM/hw1.html"),
    ],
)
def test_feedback_is_named_as_each_upload_needs(entry, feedback):
    kind, (attempt,), _ = read(entry)
    assert lms.feedback_name(kind, attempt.return_to, "hw1") == feedback


def test_a_moodle_file_named_like_anothers_is_still_its_owners():
    theirs = "Bo Ek_13_assignsubmission_file_hw1.ipynb"
    attempts = read(f"Ann Lee_12_assignsubmission_file_{theirs}", theirs)[1]
    assert files(attempts) == [("12", theirs), ("13", "hw1.ipynb")]


def test_brightspace_with_the_day_first_or_in_another_language():
    stems = ("1 February, 2027 926 AM", "3 February, 2027 1105 PM", "4 Feb 2027 2305")
    attempts = read(*(f"5001-77 - Ann Lee - {stem}/hw1.ipynb" for stem in stems))[1]
    assert [(a.student, str(a.time)) for a in attempts] == [
        ("5001", f"2027-02-0{time}:00") for time in ("1 07:26", "3 21:05", "4 21:05")
    ]
    with pytest.raises(Refusal, match="Set Brightspace to English"):
        read("5001-77 - Ann Lee - 1 février 2027 0926/hw1.ipynb")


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
        (
            ["lee_hw1.ipynb", "lee_hw1_v2.ipynb", "lee_hw1_mended.ipynb", "Lee final.ipynb"],
            ["lee"],
            [],
        ),
        (["hw1_lee_v2.ipynb", "bo-Copy1.ipynb", "bo_new.ipynb"], ["lee", "bo", "bo_new"], []),
        (["s101_hw1_ann.ipynb", "s101_hw1_bo.ipynb"], ["s101__ann", "s101__bo"], []),
        (["hw1_V00123456.ipynb", "hw1_V00999999.ipynb"], ["V00123456", "V00999999"], []),
        (["smith_V001.ipynb", "smith_V002.ipynb"], ["smith_V001", "smith_V002"], []),
        (["team-1.ipynb", "team-2.ipynb"], ["team-1", "team-2"], []),
        (["ann/hw1.ipynb", "ann/my_hw1.ipynb", "ann/hw1_old.ipynb", "bo.ipynb"], ["ann", "bo"], []),
        (["Ann/hw1.ipynb", "ann/hw1.ipynb"], ["ann"], []),
        (["ann.ipynb", f"{'x' * 246}.ipynb"], ["ann"], [f"{'x' * 246}.ipynb"]),
        (
            ["ann_2027_01_15_hw1.ipynb", "bo_2027_01_16_hw1.ipynb"],
            ["ann_2027_01_15", "bo_2027_01_16"],
            [],
        ),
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
    with pytest.raises(Refusal, match="late holds notebooks named for cy, di"):
        read("ann_hw1.ipynb", "late/cy_hw1.ipynb", "late/di_hw1.ipynb")
    with pytest.raises(Refusal, match="late holds notebooks named for cy, di"):
        read("ann.ipynb", "late/cy.ipynb", "late/di.ipynb", known=["cy", "di"])


def test_each_ending_that_is_dropped_is_listed():
    copies = ["zoe 2.ipynb", "zoe-1.ipynb", "zoe_v2.ipynb"]
    reading = reading_of("zoe.ipynb", *copies)
    assert files(reading.attempts) == [("zoe", "zoe.ipynb", *copies)]
    assert reading.notes == [f"{name} was taken as zoe's." for name in copies]
    assert len(read("zoe.ipynb", "zoe-1.ipynb", known=["zoe-1"])[1]) == 2


@pytest.mark.parametrize(
    ("known", "students"), [([], {"ann"}), (["Ann"], {"Ann"}), (["Ann", "ann"], {"Ann", "ann"})]
)
def test_letter_case_neither_makes_a_student_nor_moves_one(known, students):
    names = (f"hw1_{who}_attempt_2027-02-01-10-00-00_hw1.ipynb" for who in ("Ann", "ann"))
    assert {attempt.student for attempt in read(*names, known=known)[1]} == students


def test_anonymous_ids_keep_their_case():
    attempts = read("anon_aB3xQ_9001_hw1.ipynb", "anon_ab3xq_9002_hw1.ipynb")[1]
    assert [attempt.student for attempt in attempts] == ["aB3xQ", "ab3xq"]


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
