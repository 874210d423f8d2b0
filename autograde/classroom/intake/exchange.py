"""nbgrader's exchange: putting work and feedback on it, and finding what was submitted."""

import logging
import os
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.utils import parse_utc

from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import downloads
from autograde.classroom.intake.lms import Attempt
from autograde.errors import Refusal
from autograde.grading.job import MAX_SUBMISSION_BYTES

QUIET = logging.Logger("exchange", logging.CRITICAL)


def publish(
    folder: ClassFolder, name: str, action: str, student: str = "*", **options: Any
) -> None:
    """Run one of nbgrader's exchange actions."""
    coursedir = CourseDirectory(config=folder.config, assignment_id=name, student_id=student)
    kind = getattr(ExchangeFactory(config=folder.config), action)
    try:
        kind(coursedir=coursedir, config=folder.config, log=QUIET, **options).start()
    except ExchangeError as error:
        raise Refusal(f"The exchange refused: {error}") from None


def has(folder: ClassFolder, name: str) -> bool:
    return folder.exchange is not None and (folder.exchange / "outbound" / name).exists()


def inbound(folder: ClassFolder, name: str) -> tuple[list[Attempt], list[str]]:
    """Every attempt, and what could not be taken.

    nbgrader's own collect deletes the earlier attempt, follows a student's links, and lets one
    student submit over another's work.
    """
    if not folder.exchange or not (folder.exchange / "inbound").is_dir():
        raise Refusal("This class has no exchange. Name the zip or folder to collect from.")
    attempts, unplaced = [], []
    for path in sorted((folder.exchange / "inbound").iterdir()):
        student, assignment, stamp, *_ = *path.name.split("+"), "", ""
        if assignment != name:
            continue
        try:
            if path.is_symlink() or student.strip(". ") != student or not student:
                raise ValueError("it is not a student's folder")
            if _is_forged(path, student):
                raise ValueError(f"it was submitted from another account than {student}'s")
            entries, problems = downloads.in_folder(path, MAX_SUBMISSION_BYTES)
            files = {str(entry.path): entry for entry in entries}
            attempts.append(Attempt(student, time=parse_utc(stamp), files=files))
        except (ValueError, OverflowError, Refusal) as error:
            problems = [str(error)]
        unplaced += [f"{path.name}: {problem}" for problem in problems]
    return attempts, unplaced


def _is_forged(path: Path, student: str) -> bool:
    import pwd  # Windows has none, and no exchange either

    try:
        return path.lstat().st_uid not in (pwd.getpwnam(student).pw_uid, os.getuid())
    except KeyError:  # a hub whose students share one account
        return False
