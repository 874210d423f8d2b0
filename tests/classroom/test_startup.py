"""Commands start without most of nbgrader, and yet read its settings as it does."""

import contextlib

import pytest
from nbgrader import preprocessors
from nbgrader.apps.baseapp import NbGrader

from autograde.classroom.adapter import settings
from tests.support import classes

USE_WHAT_WAS_PUT_OFF = """
import os, sys, zipfile
from autograde.classroom.adapter import startup
startup.import_nbgrader()
assert sys.modules.keys().isdisjoint(startup.PUT_OFF)
with zipfile.ZipFile("work.zip", "w") as archive:
    archive.writestr("inside.txt", "")
from nbgrader import apps, utils
os.mkdir("out")
utils.unzip("work.zip", "out")
assert os.listdir("out") == ["inside.txt"]
"""


@pytest.mark.parametrize("command", ["export quiz --to out.csv", "report quiz", "grade quiz"])
def test_a_command_that_runs_no_notebook_imports_nothing_slow(to_mark, command):
    assert classes.slow_imports(to_mark.root, *command.split()) == set()


def test_what_is_put_off_still_works_when_nbgrader_calls_it(tmp_path):
    classes.python(tmp_path, USE_WHAT_WAS_PUT_OFF)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "c.Execute.timeout = 5",
        "c.NotebookClient.timeout = 6\nc.ExecutePreprocessor.timeout = None",
        "c.ExecutePreprocessor.timeout = 7\nc.Execute.timeout = 8",
        "c.NotebookClient.timeout = 9",
        "c.AssignLatePenalties.plugin_class = 'autograde.classroom.adapter.penalty.DailyPenalty'",
        "c.NbGrader.source_directory = 'master'\nc.TransferApp.exchange_directory = '/x'",
        "c.Exchange.course_id = 'old'",
    ],
)
def test_settings_are_those_that_nbgrader_reads(tmp_path, monkeypatch, text):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "user"))
    (tmp_path / "user").mkdir()
    (tmp_path / "user/jupyter_config.py").write_text("c.CourseDirectory.ignore = ['a']")
    (tmp_path / "user/nbgrader_config.py").write_text("c.CourseDirectory.max_file_size = 1")
    (tmp_path / "nbgrader_config.py").write_text(f"c.CourseDirectory.max_dir_size = 2\n{text}")
    with contextlib.chdir(tmp_path):
        ours, theirs = settings.load(), NbGrader()
        theirs.load_config_file()
    for section in ("CourseDirectory", "Exchange"):
        assert ours[section] == theirs.config[section]
    for name, setting in {"Execute": "timeout", "AssignLatePenalties": "plugin_class"}.items():
        real = getattr(preprocessors, name)(config=theirs.config)
        assert getattr(getattr(settings, name)(config=ours), setting) == getattr(real, setting)


def test_grading_again_rewrites_only_the_feedback_that_is_out_of_date(to_mark):
    first, second, third, *rest = pages = sorted(to_mark.root.glob("feedback/*/quiz/quiz.html"))
    whole = second.read_bytes()
    second.write_bytes(whole[:100])
    third.unlink()
    student = first.parent.parent.name
    with to_mark.gradebook() as book:
        comment = book.find_submission("quiz", student).notebooks[0].comments[0]
        comment.manual_comment = "A comment alone."
        book.db.commit()
    before = [page.stat().st_ino for page in rest]
    assert to_mark.grade().startswith(f"0 graded, {len(pages)} unchanged")
    assert "A comment alone." in classes.feedback(to_mark.root, student)
    assert second.read_bytes() == whole and third.exists()
    assert [page.stat().st_ino for page in rest] == before
