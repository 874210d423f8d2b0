"""Formgrader's buttons and nbgrader's commands do what ours do. A right quiz earns 15 of 31."""

import csv
import getpass
import os
import subprocess

import pytest
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default
from traitlets.config import Config

from tests.support import classes
from tests.support.classes import COMMAND
from tests.support.lab import Lab

ME = getpass.getuser()


@pytest.fixture
def quiz(term):
    term.configure("c.DailyPenalty.percent_per_day = 10")
    term.write(classes.quiz(), setup=False)
    term.release(due="2099-01-01")
    return term


class Student:
    """Uses nbgrader's own exchange, as the Assignment List does."""

    def __init__(self, term, home):
        folder, self.place = term.folder, home / "quiz"
        exchange = {"root": str(folder.exchange.parent), "cache": str(home / "cache")}
        course = {"course_id": folder.exchange.name, "assignment_id": "quiz"}
        self.config = Config(
            Exchange=Config(exchange, assignment_dir=str(home)), CourseDirectory=Config(course)
        )
        home.mkdir()
        self.do("FetchAssignment")

    def do(self, action, **options):
        kind = getattr(default, f"Exchange{action}")
        return kind(
            CourseDirectory(config=self.config),
            Authenticator(config=self.config),
            config=self.config,
            **options,
        ).start()

    def feedback(self):
        """What the Assignment List links to."""
        self.do("FetchFeedback")
        latest = self.do("List", cached=True)[0]["submissions"][-1]
        assert latest["has_local_feedback"]
        return {file.stem: file.read_text() for file in self.place.glob("feedback/*/*.html")}


@pytest.mark.parametrize("names", [["quiz"], ["mine"], ["quiz", "Untitled"]])
def test_feedback_reaches_a_student_whatever_their_notebooks_are_called(quiz, tmp_path, names):
    student = Student(quiz, tmp_path / "home")
    (student.place / "quiz.ipynb").unlink()
    for name, text in zip(
        names, [quiz.work().set("why", "So.").text(), '{"cells": []}'], strict=False
    ):
        (student.place / f"{name}.ipynb").write_text(text)
    student.do("Submit")
    quiz.work().submit("emailed")
    umask = os.umask(0o027)
    try:
        api = quiz.formgrader()
        for press in (
            api.collect("quiz"),
            api.autograde("quiz", ME),
            api.autograde("quiz", "emailed"),
        ):
            assert press["success"], press
        assert api.generate_feedback("quiz")["success"]
        classes.mark(quiz.root, ME, "why", 12)
        assert "Feedback for 1 is on the exchange" in api.release_feedback("quiz")["log"]
    finally:
        os.umask(umask)
    assert {name: "27 of 31" in page for name, page in student.feedback().items()} == dict.fromkeys(
        names, True
    )
    place = quiz.folder.exchange / "feedback"
    assert {file.stat().st_mode & 0o777 for file in (place, *place.iterdir())} == {0o711, 0o644}
    assert (quiz.root / "returned/quiz.zip").exists()


@pytest.mark.parametrize("stock", [False, True])
def test_collect_after_formgraders_collect_keeps_mended_work(quiz, tmp_path, stock):
    student = Student(quiz, tmp_path / "home")
    student.do("Submit")
    if stock:
        config = quiz.folder.config
        default.ExchangeCollect(
            CourseDirectory(config=config, assignment_id="quiz"), config=config
        ).start()
    else:
        assert quiz.formgrader().collect("quiz")["success"]
    quiz.work().submit(ME)
    assert "1 unchanged" in quiz.collect()
    quiz.grade()
    assert quiz.scores() == {ME: "15"}


def test_the_release_button_hands_out_the_snapshot_and_not_a_copy_that_was_tried_out(quiz):
    released, api = quiz.handed_out(), quiz.formgrader()
    (quiz.root / "lessons/quiz/quiz.ipynb").write_text(quiz.work().text())
    assert api.unrelease("quiz")["success"] and api.release_assignment("quiz")["success"]
    assert (quiz.folder.exchange / "outbound/quiz/quiz.ipynb").read_text() * 2 == released[
        "quiz.ipynb"
    ]


def test_formgraders_pages_and_nbgraders_export_agree_with_ours(quiz, chromium):
    quiz.work().set("why", "So.").submit("King, Jr.")
    classes.hand_in(quiz.root, "King, Jr.", {"timestamp.txt": "2027-07-01 14:30:00.000000 UTC"})
    classes.hand_in(quiz.root, "cut", {"quiz.ipynb": "{"})
    quiz.grade()
    classes.mark(quiz.root, "King, Jr.", "why", 5)
    with Lab(quiz.root, chromium) as lab:

        def call(path, **body):
            url = f"{lab.url}/formgrader/api/{path}?token={lab.token}"
            return (
                lab.page.request.put(url, data=body) if body else lab.page.request.get(url)
            ).json()

        offset = call("assignment/quiz")["duedate_timezone"]  # today's, which the form fills in
        for typed, zone, utc in (
            ("2027-01-05T17:00", offset, "2027-01-05T15:00:00"),
            ("2027-07-01T17:00", "-0500", "2027-07-01T22:00:00"),
            ("2027-07-01T17:00", offset, "2027-07-01T14:00:00"),
        ):
            assert (
                call("assignment/quiz", duedate_notimezone=typed, duedate_timezone=zone)["duedate"]
                == utc
            )
        assert call("assignment/quiz")["duedate_notimezone"] == "2027-07-01T17:00:00"
        for path in (
            "submissions/quiz",
            "submitted_notebooks/quiz/quiz",
            "students",
            "student_submissions/King, Jr.",
            "student_notebook_submissions/King, Jr./quiz",
        ):
            assert max(row["score"] for row in call(path)) == 18, path
    subprocess.run(["nbgrader", "export"], cwd=quiz.root, check=True)
    with (quiz.root / "grades.csv").open(newline="") as file:
        theirs = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert theirs == quiz.scores() == {"King, Jr.": "18", "cut": ""}


def test_a_killed_commands_leftovers_go_with_the_next_command(quiz):
    (quiz.root / ".staging-killed/0").mkdir(parents=True)
    quiz.extend("ann", "2099-02-01")
    assert list(quiz.root.glob(".staging-*")) == []


def in_a_namespace(script, folder):
    """Where a test may mount a small or read-only file system of its own."""
    command = ["unshare", "--map-root-user", "--mount", "sh", "-ec", script, "sh", COMMAND]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_full_disk_is_one_line(quiz, tmp_path):
    (tmp_path / "disk").mkdir()
    done = in_a_namespace(
        "mount -t tmpfs -o size=8m none ../disk; cp -r . ../disk/c; cd ../disk/c; "
        'cat /dev/zero > ../full 2>&- || true; "$1" extend quiz ann 2099-02-01',
        quiz.root,
    )
    assert done.stderr == "Error: The gradebook could not be used: database or disk is full.\n"


def test_a_read_only_class_can_be_exported(quiz, tmp_path):
    quiz.work().submit("ann")
    quiz.grade()
    done = in_a_namespace(
        'mount --bind -o ro . "$PWD"; cd "$PWD"; test ! -w .; "$1" export quiz --to ../out.csv',
        quiz.root,
    )
    assert done.returncode == 0 and "ann,15,31" in (tmp_path / "out.csv").read_text(), done.stderr
