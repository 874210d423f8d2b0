"""Grades as our own CSV, or filled into the sheet that Canvas or Moodle gave."""

import csv
import io
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.intake import identity, origin
from autograde.classroom.intake.lms import canvas
from autograde.classroom.intake.rosters import KINDS, Roster
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.record import Record
from autograde.classroom.marks.standing import Standing, not_collected, number, outstanding
from autograde.classroom.marks.term import Term
from autograde.classroom.publish.filling import fill
from autograde.errors import Refusal


def export(
    folder: ClassFolder,
    name: str,
    to: Path,
    kind: str = "csv",
    roster_file: Path | None = None,
    column: str = "",
    so_far: bool = False,
) -> list[str]:
    if kind != "csv" and roster_file is None:
        raise Refusal(
            f"Give --roster: the file from {kind.title()} that the grades are to go into."
        )
    require_csv(to)
    if kind == "csv" and roster_file and to.resolve() == roster_file.resolve():
        raise Refusal(f"That would replace {to.name}. To fill it in, give --format.")
    with snapshots.opened(folder, name, only_reading=True) as ledger:
        standings = ledger.everyone()
        if not standings:
            raise not_collected(name)
        if not roster_file:
            write(to, _own_csv(standings))
            return [f"Wrote {to}", *outstanding(standings)]
        roster = Roster(roster_file, KINDS if kind == "csv" else [kind])
        standings = [standing for standing in standings if standing.status != "missing"]
        matches = identity.match(roster, [ledger.hand_in(one.student) for one in standings])
        identity.share(roster, matches, folder.configured(Term).groups.get(name, []))
        lines = matches.notes + _one_sided(roster, matches, standings)
        if kind == "csv":
            standings = _for_each_person(ledger, roster, matches, standings)
            write(to, _own_csv(standings))
        elif matches.owners:
            lines = fill(roster, matches, standings, name, column, so_far) + lines
            write(to, roster.as_bytes())
        else:
            raise Refusal(" ".join([_why_no_one(ledger, roster, standings), *matches.notes[:3]]))
    return [f"Wrote {to}", *lines, *outstanding(standings)]


def _one_sided(roster: Roster, matches: identity.Matches, standings: list[Standing]) -> list[str]:
    sides = {
        "In the roster, with no submission": [
            f"{person.id} {person.name}".strip() for person in matches.others(roster)
        ],
        "Submitted, but not in the roster": [
            f"{one.student} {one.name}".strip()
            for one in standings
            if one.student not in matches.owners
        ],
    }
    return [f"{side} ({len(names)}): {'; '.join(names)}" for side, names in sides.items() if names]


def _why_no_one(ledger: Ledger, roster: Roster, standings: list[Standing]) -> str:
    origins = (origin.load(ledger.folder, ledger.name, one.student) for one in standings)
    if any(one.source == canvas.NAME and canvas.is_anonymous(one.return_to) for one in origins):
        return (
            "These hand-ins are anonymous, and Canvas's gradebook has no anonymous ids to match "
            "them by. Leave out --format to get the scores by anonymous id, for SpeedGrader."
        )
    return f"No one in {roster.name} has handed in {ledger.name}. Is it the right file?"


def _for_each_person(
    ledger: Ledger, roster: Roster, matches: identity.Matches, standings: list[Standing]
) -> list[Standing]:
    """A team's row is repeated for each member, and those who handed in nothing get a row."""
    rows = []
    for standing in standings:
        members = matches.owners.get(standing.student) if standing.student in matches.teams else []
        rows += [replace(standing, student=p.id, name=p.name) for p in members or []] or [standing]
    blank = ledger.standing("", Record(), None)
    absent = matches.others(roster)
    return rows + [replace(blank, student=p.id, name=p.name, status="missing") for p in absent]


def require_csv(to: Path) -> None:
    if not to.parent.is_dir() or to.is_dir():
        raise Refusal(f"{to} is not a file in an existing folder.")
    if to.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise Refusal(f"This writes CSV, so give --to a name that ends in .csv, not {to.name}.")


def as_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""

    def cell(value: str | float | None) -> str:
        if not isinstance(value, str):
            return number(value)
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue().encode(errors="replace")


def _own_csv(standings: list[Standing]) -> bytes:
    header = ["student_id", "score", "max_score", "status", "name", "late_penalty"]
    rows: list[list[str | float | None]] = [[*header, *(mark.label for mark in standings[0].marks)]]
    for s in standings:
        penalty, scores = None if s.score is None else s.penalty, (mark.score for mark in s.marks)
        rows.append([s.student, s.score, s.max_score, s.status, s.name, penalty, *scores])
    return as_csv(rows)
