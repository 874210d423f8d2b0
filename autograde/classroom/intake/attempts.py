"""Which of a student's attempts counts. The others are kept in `attempts/`."""

import hashlib
import shutil
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Literal

from autograde.assignment.digests import digest
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import lms, origin
from autograde.classroom.intake.origin import Origin
from autograde.classroom.intake.submissions import BOOKKEEPING
from autograde.classroom.marks.deadlines import handed_in

Outcome = Literal["new", "updated", "over mended", "unchanged", "older", "seen"]
REPLACING: set[Outcome] = {"updated", "over mended"}


def compare(arriving: Origin, present: Origin, seen: bool, from_zip: bool) -> Outcome:
    """By the LMS's own order where both have one of a kind, and otherwise by their files' times."""
    if arriving.digest == present.digest:
        return "unchanged"
    if present.order and arriving.order and type(present.order) is type(arriving.order):
        if arriving.order != present.order:
            return "updated" if arriving.order > present.order else "older"
        if not present.digest:  # nbgrader collected this one, and it may have been mended since
            return "unchanged"
    if not seen:
        return "older" if arriving.saved < present.saved - 2 else "updated"  # a zip rounds by 2 s
    # A student may go back to earlier work. Only a zip shows that: unpacking renews files' times.
    if arriving.order or not 0 < present.saved < arriving.saved:
        return "older"
    return "updated" if from_zip else "seen"


def put_in_place(
    folder: ClassFolder, name: str, student: str, staged: Path, from_zip: bool
) -> Outcome:
    current, history = folder.path("submitted", name, student), folder.attempts(name, student)
    arriving = replace(origin.read(staged), contents=_digest_of_files(folder, staged))
    outcome: Outcome = "new"
    if current.exists():
        present = _present(folder, name, student)
        seen = any(origin.read(path).digest == arriving.digest for path in history.glob("*"))
        outcome = compare(arriving, present, seen, from_zip)
        if outcome in ("older", "seen"):
            if not seen:
                _shelve(staged, history)
            return outcome
        arriving = _in_place_of(present, arriving)
        if outcome == "unchanged":
            saved = max(arriving.saved, present.saved) if from_zip else present.saved
            replace(arriving, saved=saved).save(current)
            return outcome
        if present.contents and present.contents != _digest_of_files(folder, current):
            outcome = "over mended"
    arriving.save(staged)
    if outcome in REPLACING:
        _shelve(current, history)
    current.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(staged, current)
    return outcome


def _present(folder: ClassFolder, name: str, student: str) -> Origin:
    """Work that we did not collect is known by its times."""
    if (present := origin.load(folder, name, student)).digest:
        return present
    time, files = handed_in(folder, name, student), folder.files("submitted", name, student)
    return replace(
        present,
        order=time.replace(tzinfo=UTC).timestamp() if time else None,
        saved=max((file.stat().st_mtime for file in files.values()), default=0),
    )


def _in_place_of(present: Origin, arriving: Origin) -> Origin:
    """An emailed file changes the work, but not whose it is or where its feedback goes."""
    if arriving.source == lms.plain.NAME and present.source in lms.SYSTEMS:
        arriving = replace(arriving, source=present.source, return_to=present.return_to)
    return replace(arriving, members=present.members)


def _digest_of_files(folder: ClassFolder, place: Path) -> str:
    digests = {}
    for name, path in folder.files_in(place):
        if name not in BOOKKEEPING and path.is_file():
            with path.open("rb") as file:
                digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digest(digests)


def _shelve(attempt: Path, history: Path) -> None:
    history.mkdir(parents=True, exist_ok=True)
    numbers = [int(path.name) for path in history.iterdir() if path.name.isdigit()]
    shutil.move(attempt, history / str(1 + max(numbers, default=0)))
