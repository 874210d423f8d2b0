"""Whose attempt each file of a download is. Each LMS has a module that also names its feedback."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from autograde.assignment.cells import is_notebook
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms import blackboard, brightspace, canvas, moodle, plain
from autograde.classroom.intake.lms.claims import Claim, Context, taken_as

SYSTEMS: dict[str, Any] = {lms.NAME: lms for lms in (moodle, blackboard, brightspace, canvas)}
LONGEST_ID = 128  # bytes; it is a folder's name, and a column of that width in the gradebook
NO_STUDENT = "its name gives no student"


@dataclass
class Attempt:
    student: str
    name: str = ""
    time: datetime | None = None  # in UTC
    number: int | None = None  # where there is no time: larger for a later attempt
    late: bool = False
    return_to: str = ""
    files: dict[str, Entry] = field(default_factory=dict)

    @property
    def order(self) -> float | None:
        return self.time.replace(tzinfo=UTC).timestamp() if self.time else self.number


@dataclass
class Delivery:
    """What a download or the exchange holds."""

    source: str
    attempts: list[Attempt]
    unplaced: list[str]
    notes: list[str] = field(default_factory=list)


def unfit_id(student: str) -> str:
    """Why this cannot be a student's id, if it cannot."""
    if len(student.encode(errors="replace")) > LONGEST_ID:
        return f"its student id is over the limit of {LONGEST_ID} characters"
    if not student or student != student.strip(". "):
        return NO_STUDENT
    return ""


def read(entries: list[Entry], context: Context) -> Delivery:
    """By whichever LMS accounts for the most files, if it accounts for half of the notebooks."""
    found = {name: lms.read(entries, context) for name, lms in SYSTEMS.items()}
    source = max(found, key=lambda name: len(found[name]))
    claims: list[Claim] = found[source]
    notebooks = sum(is_notebook(entry.path.name) for entry in entries)
    if not claims or 2 * sum(is_notebook(claim.entry.path.name) for claim in claims) < notebooks:
        source, claims = plain.NAME, plain.read(entries, context)

    if source != canvas.NAME:  # whose anonymous ids differ by case alone
        _spell_alike(claims, context.known)
    return _gather(source, claims, entries)


def _gather(source: str, claims: list[Claim], entries: list[Entry]) -> Delivery:
    """Put the claimed files together into attempts, and say why each other file is left."""
    index = "index.html" if source == brightspace.NAME else ""
    left = {entry.path: NO_STUDENT for entry in entries if entry.path.name != index}
    attempts: dict[tuple[object, ...], Attempt] = {}
    for claim in claims:
        if problem := claim.doubt or unfit_id(claim.student):
            left[claim.entry.path] = problem
            continue
        left.pop(claim.entry.path, None)
        key = (claim.student, claim.time, claim.attempt)
        attempt = attempts.setdefault(key, Attempt(claim.student, claim.name, claim.time))
        taken = claim.file.casefold() in map(str.casefold, attempt.files)
        attempt.files[f"also/{claim.entry.path}" if taken else claim.file] = claim.entry
        attempt.late |= claim.late
        if not attempt.return_to or is_notebook(claim.file):
            attempt.return_to = claim.return_to
        if claim.number is not None:
            attempt.number = max(attempt.number or 0, claim.number)
    unplaced = [f"{path}: {problem}" for path, problem in left.items()]
    return Delivery(source, list(attempts.values()), unplaced, [c.note for c in claims if c.note])


def _spell_alike(claims: list[Claim], known: Collection[str]) -> None:
    """Letter case makes no new student. An id that the class already has keeps its spelling."""
    spellings: dict[str, str] = {}
    for ids in (known, {claim.student for claim in claims}):
        for student in sorted(ids, key=str.swapcase):  # lower case first
            spellings.setdefault(student.casefold(), student)
    for claim in claims:
        student = spellings[claim.student.casefold()]
        if claim.student != student and claim.student not in known:
            claim.student, claim.note = student, taken_as(claim.entry, student)


def feedback_name(source: str, return_to: str, notebook: str) -> str:
    return str(SYSTEMS.get(source, plain).feedback_name(return_to, notebook))
