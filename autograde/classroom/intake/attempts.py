"""Which of a student's attempts counts. The others are kept in `attempts/`."""

import shutil
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import Literal

from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import origin
from autograde.classroom.intake.origin import Origin
from autograde.classroom.marks.deadlines import handed_in

Outcome = Literal["new", "updated", "unchanged", "older"]


def compare(arriving: Origin, present: Origin, seen_before: bool) -> Outcome:
    """By the LMS's own order where both have one of a kind, and otherwise by their files' times."""
    if arriving.digest == present.digest:
        return "unchanged"
    if arriving.order and present.order and type(arriving.order) is type(present.order):
        if arriving.order != present.order:
            return "updated" if arriving.order > present.order else "older"
        if not present.digest:  # nbgrader collected this one, and it may have been mended since
            return "unchanged"
    if seen_before and not 0 < present.saved < arriving.saved:
        return "older"
    return "older" if arriving.saved < present.saved - 2 else "updated"  # a zip rounds by 2 s


def put_in_place(folder: ClassFolder, name: str, student: str, staged: Path) -> Outcome:
    current, history = folder.path("submitted", name, student), folder.attempts(name, student)
    arriving, earlier = origin.read(staged), list(history.glob("*"))
    seen_before = arriving.digest in {origin.read(path).digest for path in earlier}
    outcome: Outcome = "new"
    if current.exists():
        present = origin.read(current)
        if not present.digest:
            time, files = handed_in(folder, name, student), folder.files("submitted", name, student)
            saved = max((file.stat().st_mtime for file in files.values()), default=0)
            order = time.replace(tzinfo=UTC).timestamp() if time else None
            present = Origin(order=order, saved=saved)
        outcome = compare(arriving, present, seen_before)
        if outcome == "unchanged":
            saved = max(arriving.saved, present.saved)
            replace(arriving, saved=saved, members=present.members).save(current)
        elif outcome == "updated" or not seen_before:
            numbers = [int(path.name) for path in earlier if path.name.isdigit()]
            history.mkdir(parents=True, exist_ok=True)
            shelf = history / str(1 + max(numbers, default=0))
            shutil.move(current if outcome == "updated" else staged, shelf)
        if outcome == "updated":
            replace(arriving, members=present.members).save(staged)
    if outcome in ("new", "updated"):
        current.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(staged, current)
    return outcome
