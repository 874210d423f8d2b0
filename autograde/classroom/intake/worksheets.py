"""Taking what a download does not say from a CSV: the times of hand-in, and who is who."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.intake import identity, origin
from autograde.classroom.intake.rosters import KINDS, Person, Roster
from autograde.classroom.marks import deadlines, extensions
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
        advice = " ".join(matches.notes[:3]) or "Collect the download first."
        raise Refusal(f"No one in {file.name} could be matched to a hand-in of {name}. {advice}")
    column = _column_of_times(roster)
    if column is None and not matches.teams and roster.kind != "moodle":
        raise Refusal(f"{file.name} has no column of times, or several. Call the right one `time`.")
    times = {} if column is None else _times(ledger, matches, column, file)
    changes = [
        f"Changed the time of {student} from {deadlines.show(before, folder.timezone)} to "
        f"{deadlines.show(time, folder.timezone)}."
        for student, time in times.items()
        if (before := ledger.time(student)) and before != time
    ]
    # Everything has been read, so from here on nothing in the file can stop us halfway.
    if roster.kind == "moodle":
        _keep(folder, name, file.read_bytes())
    teams = matches.teams & matches.owners.keys()
    has_new_teams = not all(origin.load(folder, name, team).members for team in teams)
    for student, people in matches.owners.items():
        place = folder.path("submitted", name, student)
        if student in times:
            write(place / "timestamp.txt", deadlines.stamp(times[student]))
        if student in matches.teams:
            replace(origin.read(place), members={p.id: p.name for p in people}).save(place)
        ledger.save(student, *ledger.record(student))
    changes += extensions.pass_to_teams(ledger) if has_new_teams else []
    ledger.db.commit()
    if column is None:
        lines = [f"Took who is who from {file.name}. For times, collect the worksheet in English."]
    else:
        title = roster.table.header[column].strip()
        lines = [f"Took the time of hand-in for {len(times)} from {file.name}, column {title}."]
    lines += changes + matches.notes
    if teams:
        lines.append(f"Took the members of {len(teams)} teams.")
    if timeless := [student for student in students if ledger.time(student) is None]:
        lines.append(f"Still with no time: {some(timeless)}")
    return lines


def files(folder: ClassFolder, name: str) -> list[Path]:
    return sorted((folder.root / "worksheets" / name).glob("[0-9][0-9][0-9][0-9].csv"))


def _keep(folder: ClassFolder, name: str, content: bytes) -> None:
    """Beside the earlier ones, since Moodle may give a worksheet for each group."""
    earlier = files(folder, name)
    if not earlier or earlier[-1].read_bytes() != content:
        number = int(earlier[-1].stem) + 1 if earlier else 1
        write(folder.root / "worksheets" / name / f"{number:04}.csv", content)


def kept(folder: ClassFolder, name: str) -> list[Roster]:
    """The Moodle worksheets that were collected for an assignment, the oldest first."""
    return [Roster(file, ["moodle"]) for file in files(folder, name)]


def _column_of_times(roster: Roster) -> int | None:
    """By its title, or as the only one with times. Moodle's other times are not of hand-in."""
    column = roster.column(*TIMES, *(title.replace(" ", "_") for title in TIMES))
    if column is not None or roster.kind == "moodle":
        return column
    columns = range(len(roster.table.header))
    found = [i for i in columns if any(_is_time(row[i]) for row in roster.rows)]
    return found[0] if len(found) == 1 else None


def _is_time(text: str) -> bool:
    return bool(re.search(HAS_YEAR, text) and re.search(HAS_CLOCK, text))


def _times(
    ledger: Ledger, matches: identity.Matches, column: int, file: Path
) -> dict[str, datetime]:
    """By student. A team has the latest of its members' times."""
    times = {}
    for student, people in matches.owners.items():
        listed = [person for person in people if person.row[column].strip().strip("-")]
        if listed:
            times[student] = max(_time(ledger, person, column, file) for person in listed)
    return times


def _time(ledger: Ledger, person: Person, column: int, file: Path) -> datetime:
    text = person.row[column].strip()
    try:
        if not _is_time(text):
            raise Refusal(f"{text!r} needs both a date and a time, as in 2027-02-01 16:30.")
        return deadlines.parse(text, ledger.folder.timezone)
    except Refusal as refusal:
        raise Refusal(f"{file.name}, in the row of {person.id}: {refusal}") from None
