"""Giving one student a later deadline."""

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, simplify
from autograde.classroom.intake import origin
from autograde.classroom.marks import deadlines
from autograde.classroom.marks.ledger import Ledger
from autograde.errors import Refusal


def extend(folder: ClassFolder, name: str, student: str, until: str) -> str:
    """Whether or not they have handed in. A member's extension is their whole team's."""
    moment, zone = deadlines.parse(until, folder.timezone), folder.timezone
    with snapshots.opened(folder, name) as ledger:
        if ledger.due is None:
            raise Refusal(f"{name} has no deadline. Set one with `release --due`.")
        if moment < ledger.due:
            raise Refusal(
                f"That is before the class's deadline, {deadlines.show(ledger.due, zone)}."
            )
        student, called = _whose(ledger, student)
        known = student in {*folder.students(name), *ledger.names}
        record, rows = ledger.record(student)
        record.until = moment
        ledger.save(student, record, rows)
        ledger.db.commit()
    check = "" if known else " That id is new to this class, so check its spelling."
    return f"{called} has until {deadlines.show(moment, zone)}.{check}"


def pass_to_teams(ledger: Ledger) -> list[str]:
    """Those that were given before the class knew who is in which team. Does not commit."""
    lines = []
    for typed, (record, rows) in ledger.records().items():
        if not (until := record.until):
            continue
        try:
            student, called = _whose(ledger, typed)
        except Refusal as doubt:
            lines.append(f"Team {typed} has the extension given to {typed}, but {doubt}")
            continue
        if student != typed:
            theirs, their_rows = ledger.record(student)
            theirs.until, record.until = max(until, theirs.until or until), None
            ledger.save(student, theirs, their_rows)
            ledger.save(typed, record, rows)
            lines.append(f"The extension of {typed} now belongs to {called}.")
    return lines


def _whose(ledger: Ledger, typed: str) -> tuple[str, str]:
    """The id that the work is kept under, and what to call it.

    Moodle numbers teams and participants separately, so one number may be both.
    """
    handles, labels = {}, {}
    for student in ledger.folder.students(ledger.name):
        members = origin.load(ledger.folder, ledger.name, student).members
        team = ledger.hand_in(student).name if members else ""
        handles[student] = [team, *members, student] if members else [student]
        labels[student] = f"{team} (team {student}, of {', '.join(members)})" if team else student

    found = [
        student
        for student, (first, *rest) in handles.items()
        if typed in (first, *rest) or (rest and simplify(typed) == simplify(first))
    ]
    if len(found) > 1:
        raise Refusal(
            f"{typed} could be {' or '.join(labels[student] for student in found)}. Give the "
            "team's name, or the id of another of its members."
        )
    return (found[0], labels[found[0]]) if found else (typed, typed)
