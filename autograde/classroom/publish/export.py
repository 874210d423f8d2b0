"""Grades as our own CSV, or filled into the sheet that Canvas or Moodle gave."""

import csv
import io
import re
from pathlib import Path

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, simplify, write
from autograde.classroom.marks.standing import Mark, Standing, outstanding
from autograde.classroom.publish.rosters import KINDS, Roster
from autograde.errors import Refusal
from course.data.tables import NUMBER, fold


def export(
    folder: ClassFolder,
    name: str,
    to: Path,
    kind: str = "csv",
    roster_file: Path | None = None,
    column: str = "",
) -> list[str]:
    if kind != "csv" and roster_file is None:
        raise Refusal(
            f"Give --roster: the file from {kind.title()} that the grades are to go into."
        )
    if not to.parent.is_dir() or to.is_dir():
        raise Refusal(f"{to} is not a file in an existing folder.")
    if to.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise Refusal(f"The grades are CSV, so give --to a name that ends in .csv, not {to.name}.")
    if kind == "csv" and roster_file and to.resolve() == roster_file.resolve():
        raise Refusal(f"That would replace {to.name}. To fill it in, give --format.")
    with snapshots.opened(folder, name, only_reading=True) as ledger:
        standings = ledger.everyone()
        if not standings:
            raise Refusal(f"No one has handed in {name}. Run `bayes-course collect {name}` first.")
        lines = []
        if roster_file:
            roster = Roster(roster_file, list(KINDS) if kind == "csv" else [kind])
            handed_in = [standing for standing in standings if standing.status != "missing"]
            strangers = roster.match(handed_in)
            absent = [person for person in roster.people if not person.standing]
            sides = {
                "In the roster, with no submission": [f"{p.id} {p.name}".strip() for p in absent],
                "Submitted, but not in the roster": [
                    f"{r.student} {r.name}".strip() for r in strangers
                ],
            }
            lines = [
                f"{side} ({len(names)}): {'; '.join(names)}"
                for side, names in sides.items()
                if names
            ]
            blank = [Mark(m.notebook, m.name, m.label, m.points) for m in standings[0].marks]
            standings = handed_in
            if kind == "csv":
                standings = handed_in + [Standing(p.id, p.name, "missing", blank) for p in absent]
        if kind == "csv":
            write(to, _own_csv(standings))
        else:
            lines = _fill(roster, name, column, standings) + lines
            write(to, roster.as_bytes())
    return [f"Wrote {to}", *lines, *outstanding(standings)]


def _number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):g}"


def _text(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


def _own_csv(standings: list[Standing]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    questions = [_text(mark.label) for mark in standings[0].marks]
    writer.writerow(
        ["student_id", "score", "max_score", "status", "name", "late_penalty", *questions]
    )
    for r in standings:
        penalty = None if r.score is None else r.penalty
        row = [_text(r.student), _number(r.score), _number(r.max_score), r.status, _text(r.name)]
        writer.writerow([*row, _number(penalty), *(_number(mark.score) for mark in r.marks)])
    return text.getvalue().encode(errors="replace")


def _fill(roster: Roster, name: str, title: str, standings: list[Standing]) -> list[str]:
    """Put each score in its person's row, as a share of what the LMS says the work is worth."""
    if not any(person.standing for person in roster.people):
        raise Refusal(
            f"No one in {roster.table.path.name} has handed in {name}. Is it the right file?"
        )
    if roster.kind == "canvas":
        column = _canvas_column(roster, name, title)
        totals = [
            row[column]
            for row in roster.rows
            if fold(roster.cell(row, "Student")) == "points possible"
        ]
    else:
        column = list(map(fold, roster.table.header)).index("grade")
        totals = [roster.cell(row, "Maximum Grade") for row in roster.rows]
    total, ours = next(iter(totals), "").strip(), standings[0].max_score
    theirs = (float(total.replace(",", ".")) if NUMBER.fullmatch(total) else 0) or ours
    scale = theirs / ours if ours else 1
    filled, excused = 0, []
    for person in roster.people:
        if fold(person.row[column]) in ("ex", "n/a"):
            excused += [person.id] * bool(person.standing)
        elif person.standing and person.standing.score is not None:
            person.row[column] = _number(person.standing.score * scale).replace(
                ".", "," if "," in total else "."
            )
            filled += 1
    return [
        f"Filled in {filled} scores under {roster.table.header[column].strip()}.",
        *[f"Scores out of {ours:g} were scaled to the file's {theirs:g}."] * (scale != 1),
        *[f"Left as excused or not assigned: {'; '.join(excused)}"] * bool(excused),
    ]


def _canvas_column(roster: Roster, name: str, title: str) -> int:
    """The assignment's column: "HW1 (12345)" will do for hw1-grid."""
    header = roster.table.header
    titles = {
        i: m[1] for i, text in enumerate(header) if (m := re.fullmatch(r"(.*)\(\d+\)\s*", text))
    }
    short = name.partition("-")[0]
    for wanted in [title] if title else [name, short, short.replace("hw", "homework")]:
        found = [
            i
            for i, text in titles.items()
            if simplify(wanted) in (simplify(text), simplify(header[i]))
        ]
        if len(found) == 1:
            return found[0]
    raise Refusal(
        f"Name the column for {name} with --column: {'; '.join(header[i] for i in titles)}."
    )
