"""The records of one assignment in a class: reading them, and keeping the gradebook in step."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import Session

from autograde.assignment.digests import digest
from autograde.assignment.snapshot import Release
from autograde.classroom.adapter.gradebook import Rows, Sheet
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import origin
from autograde.classroom.intake.identity import HandIn
from autograde.classroom.intake.lms import moodle
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.marks import late, tables
from autograde.classroom.marks.deadlines import handed_in
from autograde.classroom.marks.record import Record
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
                entered = theirs.entered(key)
                # A slip such as 40 for 4 must not start to count when the question is worth more.
                worth = [q[key].points for q in (record.result.questions, self.blank) if key in q]
                if entered.score and worth:
                    entered = replace(entered, score=min(entered.score, max(worth)))
                record.take_in(key, entered)
            if not record.until and self.due and theirs.work and theirs.work.extension:
                record.until = self.due + theirs.work.extension
        return found

    def record(self, student: str) -> tuple[Record, Rows]:
        return self.records(student).get(student) or (Record(), Rows())

    def time(self, student: str) -> datetime | None:
        return handed_in(self.folder, self.name, student)

    def hand_in(self, student: str) -> HandIn:
        """Moodle uses its ids again, so there a name is the download's and not the class list's."""
        came = origin.load(self.folder, self.name, student)
        from_moodle = came.source == moodle.NAME
        name = moodle.name_in(came.return_to) if from_moodle else self.names.get(student, "")
        return HandIn(student, name, came.source)

    def standing(self, student: str, record: Record, time: datetime | None) -> Standing:
        seconds = late.seconds_late(time, self.due, record.until)

        def penalty(score: float) -> float:
            lost = self.policy.late_submission_penalty(student, score, seconds) if seconds else 0
            return float(lost or 0)

        found = standing(student, self.hand_in(student).name, record, self.blank, penalty)
        earlier = self.folder.attempts(self.name, student)
        if found.status == "unreadable" and earlier.exists():
            found.flags.append(f"An earlier attempt is in {earlier.relative_to(self.folder.root)}.")
        if found.score is not None:
            found.seconds_late = seconds
        called_late = seconds is None and origin.load(self.folder, self.name, student).late
        if called_late and not record.until:
            found.flags.append("The LMS calls it late but gives no time, so there is no penalty.")
        return found

    def everyone(self) -> list[Standing]:
        """Also those whom the class knows but who handed in nothing."""
        present, records = set(self.folder.students(self.name)), self.records()
        absent = {s for s in self.names.keys() - present if not origin.is_moodle_id(self.folder, s)}
        standings = []
        for student in sorted(present | absent):
            record = records[student][0] if student in present and student in records else Record()
            if record.result.status != "ungraded":
                now = digest(load_submission(self.folder, self.name, student)), self.release.digest
                if (record.submission, record.release) != now:
                    record = Record(
                        Result("ungraded", flags=["It has changed since it was graded."])
                    )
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
        records = self.records()  # first, so that an extension keeps the instant that it has now
        self.assignment.duedate = self.due = due
        for student, (record, rows) in records.items():
            self.save(student, record, rows)
