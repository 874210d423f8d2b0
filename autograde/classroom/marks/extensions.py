"""Giving one student a later deadline."""

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.marks import deadlines
from autograde.errors import Refusal


def extend(folder: ClassFolder, name: str, student: str, until: str) -> str:
    """Whether or not they have handed in."""
    moment, zone = deadlines.parse(until, folder.timezone), folder.timezone
    with snapshots.opened(folder, name) as ledger:
        if ledger.due is None:
            raise Refusal(f"{name} has no deadline. Set one with `release --due`.")
        if moment < ledger.due:
            raise Refusal(
                f"That is before the class's deadline, {deadlines.show(ledger.due, zone)}."
            )
        known = student in {*folder.students(name), *ledger.names}
        record, rows = ledger.record(student)
        record.until = moment
        ledger.sheet.enrol(student)
        ledger.save(student, record, rows)
        ledger.db.commit()
    check = "" if known else " That id is new to this class, so check its spelling."
    return f"{student} has until {deadlines.show(moment, zone)}.{check}"
