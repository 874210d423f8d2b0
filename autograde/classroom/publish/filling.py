"""Putting scores into the sheet that Canvas or Moodle gave, and changing nothing else in it."""

import re

from autograde.classroom.folder import simplify
from autograde.classroom.intake.identity import Matches
from autograde.classroom.intake.rosters import Roster
from autograde.classroom.marks.standing import Standing, number, some
from autograde.errors import Refusal
from course.data.tables import NUMBER, fold


def fill(
    roster: Roster, matches: Matches, standings: list[Standing], name: str, title: str, so_far: bool
) -> list[str]:
    """Each score goes in as a share of what the LMS says the work is worth.

    An LMS shows any score as the mark, so partly marked work is left out, unless `so_far` is set.
    """
    if roster.kind == "canvas":
        column = _canvas_column(roster, name, title)
        totals = [row[column] for row in roster.rows if fold(row[0]) == "points possible"]
    else:
        column, maximum = roster.grade_column(), roster.maximum_column()
        totals = [row[maximum] for row in roster.rows if maximum is not None]
    total, ours = next(iter(totals), "").strip(), standings[0].max_score
    if roster.kind == "moodle" and total and not NUMBER.fullmatch(total):
        raise Refusal(
            f"This Moodle assignment is graded on a scale ({', '.join(total.splitlines())}), which "
            "takes no points. Set its grade type to Point and download the worksheet again, or "
            "leave out --format to get the points as CSV."
        )
    stated = float(total.replace(",", ".")) if NUMBER.fullmatch(total) else 0
    theirs = stated or ours
    scale = theirs / ours if ours else 1
    filled, excused, unmarked = 0, [], []
    for standing in standings:
        for person in matches.owners.get(standing.student, []):
            if fold(person.row[column]) in ("ex", "n/a"):
                excused.append(person.id)
            elif standing.status == "unmarked" and not so_far:
                unmarked.append(person.id)
            elif standing.score is not None:
                score = number(standing.score * scale)
                person.row[column] = score.replace(".", ",") if "," in total else score
                filled += 1
    lines = [f"Filled in {filled} scores under {roster.table.header[column].strip()}."]
    if scale != 1:
        lines.append(f"Scores out of {ours:g} were scaled to the file's {theirs:g}.")
    if excused:
        lines.append(f"Left as excused or not assigned: {'; '.join(excused)}")
    if unmarked:
        lines.append(f"Left as they were until marked, or you give --so-far: {some(unmarked)}")
    return lines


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
