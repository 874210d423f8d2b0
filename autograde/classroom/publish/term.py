"""The term's grades: a row for each person, and a column for each assignment."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.intake import doubts, origin
from autograde.classroom.intake.identity import HandIn, called
from autograde.classroom.intake.lms import canvas
from autograde.classroom.intake.people import People, who_is_who
from autograde.classroom.intake.rosters import Person
from autograde.classroom.marks.standing import Standing, some
from autograde.classroom.marks.term import Term, total
from autograde.classroom.publish.export import as_csv, require_csv
from autograde.errors import Refusal

NO_TOTAL = {
    "unmarked": "has answers still to mark",
    "ungraded": "is not graded as it now stands",
    "unreadable": "is unreadable",
    "extended": "is not in yet, under an extension",
    "two hand-ins": "was handed in under two ids; remove one from submitted/",
    "unmatched": "may be in under another id",
}


@dataclass(frozen=True)
class Column:
    due: datetime | None
    points: float
    standings: dict[str, Standing]  # of those who handed in
    hand_ins: list[HandIn]
    extended: set[str]  # whose extension is still running
    canvas_names: dict[str, str]  # as its download has them, by user id

    def cell(self, students: set[str], ids: set[str], in_doubt: bool) -> float | str:
        """For the person with these hand-ins, and these ids."""
        if len(students) > 1:
            return "two hand-ins"
        if not students:
            if ids & self.extended:
                return "extended"
            return "unmatched" if in_doubt else "missing"
        (student,) = students
        standing = self.standings[student]
        if standing.status != "graded":
            return standing.status
        return standing.score or 0


def term(folder: ClassFolder, to: Path) -> list[str]:
    require_csv(to)
    settings: Term = folder.configured(Term)
    columns, enrolled = _columns(folder, settings)
    people = who_is_who(folder, {name: c.hand_ins for name, c in columns.items()}, enrolled)
    _share_in_groups(people, settings)
    in_doubt, advice = _in_doubt(people, columns, settings)
    excused = _excused(people, settings)
    weights = {name: settings.weights.get(name, column.points) for name, column in columns.items()}
    rows: list[list[str | float | None]] = [["student_id", "name", *columns, "total"]]
    odd: dict[tuple[str, str], list[str]] = defaultdict(list)  # who has each kind of cell
    for person, work in sorted(people.work.items(), key=lambda pair: pair[0].id):
        cells: dict[str, str | float] = {}
        for name, column in columns.items():
            cell = column.cell(work[name], people.ids(person, name), (person, name) in in_doubt)
            if name in excused[person]:
                cell = "excused"
            if isinstance(cell, str):
                odd[name, cell].append(person.id)
            cells[name] = cell
        result = _total(cells, columns, weights, settings)
        rows.append([person.id, person.name, *cells.values(), result])
    write(to, as_csv(rows))
    return [
        f"Wrote {to}, with {len(rows) - 1} students.",
        *_how_it_is_weighted(weights, settings),
        *_who_has_no_score(odd, columns, advice),
        *people.notes,
    ]


def _total(
    cells: dict[str, str | float],
    columns: dict[str, Column],
    weights: dict[str, float],
    settings: Term,
) -> float | None:
    shares = {}
    for name, cell in cells.items():
        if cell in NO_TOTAL:
            return None
        if cell != "excused":
            shares[name] = 0 if isinstance(cell, str) else cell / columns[name].points
    return total(shares, weights, settings.drop_lowest, settings.never_drop) if shares else None


def _how_it_is_weighted(weights: dict[str, float], settings: Term) -> list[str]:
    whole = sum(weights.values())
    parts = (f"{name} {100 * weight / whole:.3g}%" for name, weight in weights.items())
    dropping = f", without each one's lowest {settings.drop_lowest}" if settings.drop_lowest else ""
    lines = [f"Totals are out of 100: {', '.join(parts)}{dropping}."]
    later = [name for name, weight in settings.weights.items() if weight and name not in weights]
    if later:
        lines.append(f"Not counted, as no one has handed it in: {', '.join(later)}.")
    return lines


def _who_has_no_score(
    odd: dict[tuple[str, str], list[str]], columns: dict[str, Column], advice: dict[str, str]
) -> list[str]:
    lines = []
    for (name, cell), who in sorted(odd.items()):
        if cell in NO_TOTAL:
            lines.append(f"{len(who)} with no total, as {name} {NO_TOTAL[cell]}: {some(who)}")
            if cell == "unmatched":
                lines.append(advice[name])
        elif cell == "missing":
            early = ", though its deadline is still to come" if _is_ahead(columns[name].due) else ""
            lines.append(f"{len(who)} missing {name}, which counts as 0{early}: {some(who)}")
    return lines


def _is_ahead(time: datetime | None) -> bool:
    return time is not None and time.replace(tzinfo=UTC) > datetime.now(UTC)


def _columns(folder: ClassFolder, settings: Term) -> tuple[dict[str, Column], dict[str, str]]:
    """Those that count, in order of deadline, and the names of the class's lasting ids."""
    with folder.gradebook() as book:
        released = [one.name for one in book.assignments if one.notebooks]
    excused = (name for names in settings.excused.values() for name in names)
    for name in (*settings.weights, *settings.never_drop, *settings.groups, *excused):
        if name not in (*released, *folder.assignments("source")):
            raise Refusal(f"In c.Term: {folder.no_such(name)}")
    columns, enrolled = {}, dict[str, str]()
    for name in released:
        if not folder.students(name) or settings.weights.get(name) == 0:
            continue
        if settings.weights and name not in settings.weights:
            raise Refusal(f"c.Term.weights leaves out {name}. Give it 0 if it should not count.")
        with snapshots.opened(folder, name, only_reading=True) as ledger:
            everyone = ledger.everyone()
            enrolled |= {one.student: one.name for one in everyone if one.status == "missing"}
            present = {one.student: one for one in everyone if one.status != "missing"}
            extended = {s for s, (record, _) in ledger.records().items() if _is_ahead(record.until)}
            origins = {student: origin.load(folder, name, student) for student in present}
            tags = {s: one.return_to for s, one in origins.items() if one.source == canvas.NAME}
            if points := sum(question.points for question in ledger.blank.values()):
                hand_ins = list(map(ledger.hand_in, present))
                names = {student: canvas.name_in(tag) for student, tag in tags.items()}
                columns[name] = Column(ledger.due, points, present, hand_ins, extended, names)
        if any(map(canvas.is_anonymous, tags.values())):
            raise Refusal(
                f"The hand-ins of {name} are anonymous, so they cannot be told to belong with "
                "any others. Give it the weight 0 in c.Term.weights, and add it in Canvas."
            )
    if not columns:
        raise Refusal("No assignment that counts has been handed in. Collect one first.")
    order = sorted(columns, key=lambda name: (columns[name].due or datetime.max, name))
    return {name: columns[name] for name in order}, enrolled


def _person(people: People, typed: str, setting: str) -> Person:
    if len(fits := called(people.work, typed)) != 1:
        who = " or ".join(person.id for person in fits) or "no one in the class"
        raise Refusal(f"In c.Term.{setting}, {typed!r} is {who}. Give a student_id of this table.")
    return fits[0]


def _excused(people: People, settings: Term) -> dict[Person, set[str]]:
    found: dict[Person, set[str]] = defaultdict(set)
    for typed, names in settings.excused.items():
        found[_person(people, str(typed), "excused")] |= set(names)
    return found


def _share_in_groups(people: People, settings: Term) -> None:
    """A Canvas user who never handed in for their group is known by this setting alone."""
    for name, groups in settings.groups.items():
        for typed in chain.from_iterable(groups):
            if typed.isdigit() and not called(people.work, typed):
                people.add(typed, "")
                people.notes.append(f"Known only from c.Term.groups: {typed}")
        teams = [[_person(people, typed, "groups") for typed in group] for group in groups]
        shared = [{s for person in team for s in people.work[person][name]} for team in teams]
        for team, students in zip(teams, shared, strict=True):
            for person in team:
                people.work[person][name] |= students


def _in_doubt(
    people: People, columns: dict[str, Column], settings: Term
) -> tuple[set[tuple[Person, str]], dict[str, str]]:
    """Who cannot be said to have missed an assignment, and how to settle that for each one."""
    possible = doubts.possibly_theirs(people, {name: c.hand_ins for name, c in columns.items()})
    by_groups = doubts.group_work({name: column.canvas_names for name, column in columns.items()})
    found, advice = set[tuple[Person, str]](), {}
    for name in columns.keys() - settings.groups.keys():
        if name in by_groups:
            found |= {(person, name) for person in people.work}
            how = (
                "It looks like group work, which Canvas keeps under one member. List the groups "
                f'as in c.Term.groups = {{"{name}": [[501, 502], [503, 504]]}}'
            )
        else:
            found |= {key for key in possible if key[1] == name}
            ids = sorted({s for key, theirs in possible.items() if key[1] == name for s in theirs})
            how = (
                f"These hand-ins could be theirs: {some(ids)}. Collect a worksheet that has them, "
                "or give their folders in submitted/ the ids that the other assignments use"
            )
        advice[name] = f'  {how}. If they are just missing, set c.Term.groups = {{"{name}": []}}.'
    return found, advice
