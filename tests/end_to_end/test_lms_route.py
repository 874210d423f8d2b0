"""A term through an LMS: collect a download, grade, extend, return, report and export."""

import csv
import io
import itertools
import os
import subprocess
import zipfile
from datetime import datetime, timedelta

import pytest

from tests.support import classes
from tests.support.classes import Work, command, exported, snapshot

pytestmark = pytest.mark.xdist_group("lms")

CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (1)", "Quiz (12345)"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "10.00", "62.00"],
    ["Núñez, Ana", "007", "a1", "ana", "=A", "9.50", ""],
    ["Late, Bo", "8", "b1", "bo", "A", "EX", ""],
    ["Cut, Cy", "9", "c1", "cy", "A", "N/A", ""],
    ["Blank, Di", "10", "d1", "di", "A", "", ""],
    ["Absent, Ed", "11", "e1", "ed", "A", "", ""],
    ["Excused, Flo", "12", "f1", "flo", "A", "", "EX"],
]
MINUTES = itertools.count()


def zipped(entries):
    """Each download is made a minute after the last. A zip's own clock ticks only every 2 s."""
    made = datetime(2027, 2, 2) + timedelta(minutes=next(MINUTES))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name, made.timetuple()[:6]), data)
    return content.getvalue()


def as_text(rows, delimiter=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=ending).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = classes.new_class(
        tmp_path_factory.mktemp("lms"),
        settings="c.DailyPenalty.percent_per_day = 10",
        release=["--due", "2027-02-01 17:00"],
    )
    right = Work(folder).text()
    wrong = (
        Work(folder)
        .set("normalize_density_answer", "normalize_density = lambda v, d: v / v.max()")
        .set("why", "<script>alert(1)</script>Area.")
    )

    def entry(student, time, file="quiz.ipynb"):
        return f"{student}-900 - Student <{student}> - Feb {time} - {file}"

    download = {
        entry("007", "1, 2027 900 AM"): Work(folder).blank,
        entry("007", "1, 2027 510 PM", "work.zip"): zipped(
            {"work/quiz.ipynb": right, "work/timestamp.txt": "2020"}
        ),
        entry("8", "2, 2027 600 PM"): right,
        entry("9", "1, 2027 900 AM"): right[:99],
        entry("10", "1, 2027 900 AM"): Work(folder).blank,
        entry("12", "1, 2027 900 AM"): right,
        entry("99", "1, 2027 900 AM"): wrong.text(),
        entry("99", "1, 2027 900 AM", "bad.zip"): zipped({"../../escape": "x"}),
        "__MACOSX/._x": "",
        "index.html": "",
        "stray.pdf": "",
    }
    (folder / "download.zip").write_bytes(zipped(download))
    said = command(folder, "collect", "quiz", "download.zip")
    assert (
        "6 from Brightspace: 6 new" in said
        and "Not placed: stray.pdf" in said
        and "leaves its folder" in said
    )
    command(folder, "grade", "quiz")
    return folder


def test_the_csv_tells_every_state_apart(term):
    (term / "roster.csv").write_text(as_text(CANVAS))
    said = command(term, "export", "quiz", "--to", "all.csv", "--roster", "roster.csv")
    rows = {
        row["student_id"]: (row["score"], row["status"])
        for row in csv.DictReader(io.StringIO((term / "all.csv").read_text()))
    }
    assert rows == {
        "007": ("15", "graded"),
        "8": ("12", "graded"),
        "9": ("", "unreadable"),
        "10": ("0", "graded"),
        "11": ("", "missing"),
        "12": ("15", "graded"),
        "99": ("13", "unmarked"),
    }
    assert (
        "no submission (1): 11" in said
        and "not in the roster (1): 99" in said
        and "Still unmarked: why" in said
    )


def commas(rows):
    return [[cell.replace(".", ",") for cell in row] for row in rows]


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: as_text(rows).encode(),
        lambda rows: as_text(rows, ending="\r\n").encode("utf-8-sig"),
        lambda rows: as_text(commas(rows), ";").encode("cp1252"),
        lambda rows: as_text(
            [["Grades, spring"], [], [c.upper() for c in rows[0]], *rows[1:4], [], *rows[4:]]
        ).encode(),
        lambda rows: as_text(rows).replace("007", "7").encode(),
    ],
)
def test_canvas_gets_its_own_file_back_with_only_the_scores_changed(term, save):
    (term / "canvas.csv").write_bytes(save(CANVAS))
    said = command(
        term, "export", "quiz", "--to", "out.csv", "--format", "canvas", "--roster", "canvas.csv"
    )
    scores = {"007": "30", "8": "24", "10": "0"}
    assert (term / "out.csv").read_bytes() == save(
        [[*row[:-1], scores.get(row[1], row[-1])] for row in CANVAS]
    )
    assert "scaled to the file's 62" in said


def test_moodle(term):
    header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments\n"
    sheet = (
        header
        + "Participant 8,Bo,b@x,Submitted,{},31.00,ok\nParticipant 9,Cy,c@x,Submitted,,31.00,\n"
    )
    (term / "moodle.csv").write_text(sheet.format(""))
    command(
        term, "export", "quiz", "--to", "out.csv", "--format", "moodle", "--roster", "moodle.csv"
    )
    assert (term / "out.csv").read_text() == sheet.format("12")


def test_the_report_and_the_returned_feedback(term):
    command(term, "report", "quiz")
    page = (term / "reports/quiz.html").read_text()
    assert "Divided by maximum" in page and "Student &lt;99&gt;" in page and "is cut short" in page
    assert "1 with answers still to mark" in command(term, "return", "quiz")
    with zipfile.ZipFile(term / "returned/quiz.zip") as returned:
        assert len(returned.namelist()) == 6
        assert b"late penalty of 3" in returned.read(
            "8-900 - Student <8> - Feb 2, 2027 600 PM - quiz.html"
        )
        assert returned.namelist()[-1].startswith("99-900")
        assert b"<script" not in returned.read(returned.namelist()[-1])


def test_an_extension_lifts_the_penalty_without_grading_again(term):
    assert "Tue 02 Feb 2027 23:59 (Europe/Helsinki)" in command(
        term, "extend", "quiz", "8", "2027-02-02"
    )
    assert exported(term)["8"]["score"] == "15"
    command(term, "extend", "quiz", "8", "2027-02-01 17:00")
    assert exported(term)["8"]["score"] == "12"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["grade", "quis"], "Did you mean quiz?"),
        (["grade", "hw1-grid"], "not released yet"),
        (["release", "../quiz"], "no assignment called"),
        (["release", "quiz", "--due", "01/02/2027"], "could be"),
        (["collect", "quiz", "nowhere.zip"], "does not exist"),
        (["collect", "quiz", "lessons/quiz/quiz.ipynb"], "is one notebook"),
        (["collect", "quiz", "../cut.zip"], "damaged"),
        (["collect", "quiz", "../flipped.zip"], "damaged"),
        (["collect", "quiz", "../escape.zip"], "leaves its folder"),
        (["collect", "quiz", "../huge.zip"], "limit of 5 GB"),
        (["export", "quiz", "--to", "no/such/folder.csv"], "existing folder"),
        (
            [
                "export",
                "quiz",
                "--to",
                "x.csv",
                "--format",
                "canvas",
                "--roster",
                "nbgrader_config.py",
            ],
            "no header row",
        ),
        (["export", "quiz", "--to", "gradebook.db"], "ends in .csv"),
        (
            ["export", "quiz", "--to", "x.csv", "--format", "canvas", "--roster", "../exam.csv"],
            "--column",
        ),
        (["init", "."], "already in use"),
        (["init", "new [A]"], "has a [ in it"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(term, arguments, words):
    two = zipped({"a.ipynb": "first", "b.ipynb": "second"})
    (term.parent / "cut.zip").write_bytes(two[:60])
    (term.parent / "flipped.zip").write_bytes(two.replace(b"second", b"SECOND"))
    (term.parent / "escape.zip").write_bytes(zipped({"a.ipynb": "", "../b.ipynb": ""}))
    with zipfile.ZipFile(term.parent / "huge.zip", "w") as archive:
        archive.writestr("a.ipynb", "")
        archive.filelist[0].file_size = 6 * 10**9
    (term.parent / "exam.csv").write_text(as_text(CANVAS).replace("Quiz", "Exam"))
    before = snapshot(term)
    said = command(term, *arguments, ok=False)
    assert words in said and len(said.splitlines()) == 1
    assert snapshot(term) == before


def test_an_unwritable_class_folder(term):
    # Root may write anywhere, except from a user namespace in which it has no powers.
    as_user = ["unshare", "--map-user=1000"] if os.geteuid() == 0 else []
    term.chmod(0o500)
    done = subprocess.run(
        [*as_user, classes.COMMAND, "grade", "quiz"], cwd=term, capture_output=True, text=True
    )
    term.chmod(0o700)
    assert done.stderr == f"Error: The class folder {term} is not writable.\n"


def test_collecting_again_never_loses_an_attempt(tmp_path):
    folder = classes.new_class(
        tmp_path, settings="c.DailyPenalty.percent_per_day = 10", release=["--due", "2020-01-01"]
    )
    versions = {number: Work(folder).insert(0, f"# {number}").text() for number in (20, 30, 10)}
    for number, text in [*versions.items(), (20, versions[20])]:
        (folder / "canvas.zip").write_bytes(zipped({f"ann_LATE_7_{number}_quiz.ipynb": text}))
        command(folder, "collect", "quiz", "canvas.zip")
    assert (folder / "submitted/7/quiz/quiz.ipynb").read_text() == versions[30]
    assert sorted(
        path.read_text() for path in folder.glob("attempts/7/quiz/*/quiz.ipynb")
    ) == sorted([versions[10], versions[20]])
    assert "calls it late but gives no time" in command(folder, "grade", "quiz")
    assert exported(folder)["7"]["score"] == "15"


def test_moodle_uploads_can_be_undone_and_another_assignments_download_is_refused(tmp_path):
    folder = classes.new_class(
        tmp_path,
        settings="c.DailyPenalty.percent_per_day = 10",
        release=["--due", "2027-02-01 17:00"],
    )
    command(folder, "release", "hw1-grid")

    def collect(assignment, text, ids, ok=True):
        files = {f"Ana Núñez_{i}_assignsubmission_file_/work.ipynb": text for i in ids}
        (folder / "moodle.zip").write_bytes(zipped(files))
        return command(folder, "collect", assignment, "moodle.zip", ok=ok)

    homework = (folder / "lessons/hw1-grid/hw1-grid.ipynb").read_text()
    collect("hw1-grid", homework, [301])
    for text in (Work(folder).text(), Work(folder).blank, Work(folder).text()):
        collect("quiz", text, [201])
    assert "are hw1-grid, not quiz" in collect("quiz", homework, [201, 202], ok=False)
    (folder / "submitted/201/quiz/timestamp.txt").write_text("2027-02-01 16:30")
    command(folder, "grade", "quiz")
    assert {student: row["score"] for student, row in exported(folder).items()} == {"201": "15"}

    (folder / "roster.csv").write_text(as_text(CANVAS))
    assert "Filled in 1" in command(
        folder, "export", "quiz", "--to", "o.csv", "--format", "canvas", "--roster", "roster.csv"
    )
    with (folder / "jupyter_config.py").open("a") as config:
        config.write("c.DailyPenalty.percent_per_dy = 5")
    assert "percent_per_dy" in command(folder, "report", "quiz", ok=False)
