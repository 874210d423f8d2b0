"""The records of one assignment in a class: reading them, and keeping the gradebook in step."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.orm import Session

from autograde.assignment.digests import digest
from autograde.assignment.snapshot import Release
from autograde.classroom.adapter.gradebook import Rows, Sheet
from autograde.classroom.adapter.settings import AssignLatePenalties
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import origin
from autograde.classroom.intake.identity import HandIn
from autograde.classroom.intake.lms import moodle
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.marks import late, tables
from autograde.classroom.marks.deadlines import handed_in
from autograde.classroom.marks.record import Record
from autograde.classroom.marks.rubric import Rubric
from autograde.classroom.marks.standing import Standing, standing
from autograde.grading.result import Question, Result


class Ledger:
    """Nothing here commits: the caller decides what one transaction covers."""

    def __init__(self, folder: ClassFolder, db: Session, assignment: Any, release: Release) -> None:
        self.folder, self.db, self.release, self.name = folder, db, release, release.name
        self.assignment, self.due = assignment, assignment.duedate
        self.sheet = Sheet(db, assignment)
        self.names = self.sheet.names()
        self.policy = folder.configured(AssignLatePenalties(config=folder.config).plugin_class)
        self.blank = {
            f"{notebook}/{cell.name}": Question(cell.name, cell.points)
            for notebook, cells in release.notebooks.items()
            for cell in cells
            if cell.is_scored
        }

    def records(self, student: str | None = None) -> dict[str, tuple[Record, Rows]]:
        """With whatever has been entered in the gradebook since they were saved."""
        saved, rows = tables.load(self.db, self.sheet.id, student), self.sheet.rows(student)
        found = {}
        for who in sorted(saved.keys() | rows.keys()):
            record, theirs = found[who] = saved.get(who) or Record(), rows[who]
            for key in theirs.grades | theirs.comments:
                entered = theirs.entered(key, record.hand_mark(key))
                # A slip such as 40 for 4 must not start to count when the question is worth more.
                worth = [q[key].points for q in (record.result.questions, self.blank) if key in q]
                if entered.score and worth:
                    entered = replace(entered, score=min(entered.score, max(worth)))
                record.take_in(key, entered)
            if not record.until and self.due and theirs.work and theirs.work.extension:
                record.until = self.due + theirs.work.extension
        return found

    def hold(self) -> None:
        """Call this before reading what is to be changed, since markers write at any time."""
        tables.hold(self.db, self.sheet.id, self.release.digest)

    def record(self, student: str) -> tuple[Record, Rows]:
        """For changing: other writers wait from now until the commit."""
        self.hold()
        return self.records(student).get(student) or (Record(), Rows())

    def time(self, student: str) -> datetime | None:
        return handed_in(self.folder, self.name, student)

    def rubrics(self) -> dict[str, Rubric]:
        return tables.load_rubrics(self.db, self.sheet.id)

    def save_rubric(self, key: str, rubric: Rubric) -> None:
        tables.save_rubric(self.db, self.sheet.id, key, rubric)

    def hand_in(self, student: str) -> HandIn:
        return self._hand_in(student, origin.load(self.folder, self.name, student))

    def _hand_in(self, student: str, came: origin.Origin) -> HandIn:
        """Moodle uses its ids again, so there a name is the download's and not the class list's."""
        from_moodle = came.source == moodle.NAME
        name = moodle.name_in(came.return_to) if from_moodle else self.names.get(student, "")
        return HandIn(student, name, came.source)

    def standing(self, student: str, record: Record, time: datetime | None) -> Standing:
        seconds = late.seconds_late(time, self.due, record.until)

        def penalty(score: float) -> float:
            lost = self.policy.late_submission_penalty(student, score, seconds) if seconds else 0
            return float(lost or 0)

        came = origin.load(self.folder, self.name, student)
        found = standing(student, self._hand_in(student, came).name, record, self.blank, penalty)
        earlier = self.folder.attempts(self.name, student)
        if found.status == "unreadable" and earlier.exists():
            found.flags.append(f"An earlier attempt is in {earlier.relative_to(self.folder.root)}.")
        if found.score is not None:
            found.seconds_late = seconds
        if seconds is None and came.late and not record.until:
            found.flags.append("The LMS calls it late but gives no time, so there is no penalty.")
        return found

    def current(self) -> dict[str, Record]:
        """For each hand-in. One that has changed since it was graded has no result."""
        records, found = self.records(), {}
        for student in self.folder.students(self.name):
            record = records[student][0] if student in records else Record()
            if record.result.status != "ungraded":
                now = digest(load_submission(self.folder, self.name, student)), self.release.digest
                if (record.submission, record.release) != now:
                    record = Record(
                        Result("ungraded", flags=["It has changed since it was graded."])
                    )
            found[student] = record
        return found

    def everyone(self, present: dict[str, Record] | None = None) -> list[Standing]:
        """Also those whom the class knows but who handed in nothing."""
        present = present or self.current()
        absent = {s for s in self.names.keys() - present if not origin.is_moodle_id(self.folder, s)}
        standings = []
        for student in sorted({*present, *absent}):
            record = present.get(student) or Record()
            standings.append(self.standing(student, record, self.time(student)))
            if student in absent:
                standings[-1].status = "missing"
        return standings

    def save(self, student: str, record: Record, rows: Rows, flag: bool = False) -> Standing:
        """`flag` raises Formgrader's flag, if there is anything to look at."""
        time = self.time(student)
        found = self.standing(student, record, time)
        tables.save(self.db, self.sheet.id, student, record)
        extension = record.until - self.due if record.until and self.due else timedelta()
        shown = extension if extension > timedelta() else None
        if record.release:
            flag = flag and bool(found.flags)
            self.sheet.show(student, rows, record, time, shown, found.penalties, flag)
        else:  # any scores in the gradebook are nbgrader's own
            self.sheet.show_extension(rows, shown)
        return found

    def set_deadline(self, due: datetime | None) -> None:
        self.hold()
        records = self.records()  # first, so that an extension keeps the instant that it has now
        self.assignment.duedate = self.due = due
        for student, (record, rows) in records.items():
            self.save(student, record, rows)
