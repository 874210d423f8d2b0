import getpass
import os

from traitlets.config import Config

from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import exchange

ME = getpass.getuser()


def test_links_and_work_in_another_accounts_name_are_listed_and_not_taken(tmp_path, monkeypatch):
    config = Config({"Exchange": {"root": str(tmp_path)}, "CourseDirectory": {"course_id": "c"}})
    for student in (ME, "daemon"):
        place = tmp_path / f"c/inbound/{student}+quiz+2027-02-01 10:00:00.000000 UTC+x"
        place.mkdir(parents=True)
        (place / "quiz.ipynb").touch()
        (place / "link.ipynb").symlink_to(tmp_path)
    monkeypatch.setattr(os, "getuid", lambda: -1)  # the instructor is someone else
    reading = exchange.inbound(ClassFolder(config), "quiz")
    (attempt,), unplaced = reading.attempts, reading.unplaced
    assert (attempt.student, list(attempt.files)) == (ME, ["quiz.ipynb"])
    assert sum("another account" in line for line in unplaced) == 1
    assert sum("link.ipynb: a link" in line for line in unplaced) == 1
