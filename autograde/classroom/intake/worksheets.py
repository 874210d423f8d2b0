"""Taking what a download does not say from a CSV: the times of hand-in, and who is in each team."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograde.classroom.folder import write
from autograde.classroom.intake import identity, origin
from autograde.classroom.intake.rosters import KINDS, Person, Roster
from autograde.classroom.marks import deadlines
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.standing import some
from autograde.errors import Refusal

TIMES = (
    "Last modified (submission)",
    "time",
    "timestamp",
    "submitted",
    "submitted at",
    "handed in",
)
HAS_YEAR, HAS_CLOCK = r"\d{4}|\d[./]\d+[./]\d\d", r"(?i)\d:\d\d|\d ?[ap]m"


def take(ledger: Ledger, file: Path) -> list[str]:
    folder, name = ledger.folder, ledger.name
    roster, students = Roster(file, KINDS), folder.students(name)
    matches = identity.match(roster, list(map(ledger.hand_in, students)))
    if not matches.owners:
        raise Refusal(f"No one in {file.name} has handed in {name}. Collect the download first.")
    column = roster.column(*TIMES, *(title.replace(" ", "_") for title in TIMES))
    if column is None and not matches.teams:
        raise Refusal(
            f"{file.name} has no column of times. Call it `time`, or download Moodle's worksheet "
            "in English."
        )
    times = {
        student: max(found)
        for student, people in matches.owners.items()
        if column is not None
        if (found := [t for person in people if (t := _time(ledger, person, column, file))])
    }
    # Everything has been read, so from here on nothing in the file can stop us halfway.
    for student, people in matches.owners.items():
        place = folder.path("submitted", name, student)
        if student in times:
            write(place / "timestamp.txt", deadlines.stamp(times[student]))
        if student in matches.teams:
            replace(origin.read(place), members={p.id: p.name for p in people}).save(place)
        ledger.save(student, *ledger.record(student))
    ledger.db.commit()
    lines = [f"Took the time of hand-in for {len(times)} from {file.name}.", *matches.notes]
    if teams := matches.teams & matches.owners.keys():
        lines.append(f"Took the members of {len(teams)} teams.")
    if timeless := [student for student in students if ledger.time(student) is None]:
        lines.append(f"Still with no time: {some(timeless)}")
    return lines


def _time(ledger: Ledger, person: Person, column: int, file: Path) -> datetime | None:
    text = person.row[column].strip()
    try:
        if text.strip("-") and not (re.search(HAS_YEAR, text) and re.search(HAS_CLOCK, text)):
            raise Refusal(f"{text!r} needs both a date and a time, as in 2027-02-01 16:30.")
        return deadlines.parse(text, ledger.folder.timezone) if text.strip("-") else None
    except Refusal as refusal:
        raise Refusal(f"{file.name}, in the row of {person.id}: {refusal}") from None
