"""nbgrader's own rows for each student: Formgrader shows them, and markers type into them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import Table, select
from sqlalchemy.orm import Session

from autograde.classroom.marks.record import HandMark, Record

STUDENT = api.Student.__table__
WORK = api.SubmittedAssignment.__table__
NOTEBOOK = api.SubmittedNotebook.__table__
GRADE = api.Grade.__table__
COMMENT = api.Comment.__table__


@dataclass
class Rows:
    work: Any = None
    notebooks: dict[str, Any] = field(default_factory=dict)  # by name
    grades: dict[str, Any] = field(default_factory=dict)  # by the cell's key
    comments: dict[str, Any] = field(default_factory=dict)

    def entered(self, key: str, known: HandMark) -> HandMark:
        """A test has no row for a comment, so it keeps the one that is `known`."""
        comment = self.comments[key].manual_comment if key in self.comments else known.comment
        if (grade := self.grades.get(key)) is None:
            return HandMark(comment=comment)
        in_doubt = grade.needs_manual_grade and grade.manual_score is not None
        return HandMark(grade.manual_score, grade.extra_credit, comment, in_doubt)


class Sheet:
    """Those of one assignment."""

    def __init__(self, db: Session, assignment: Any) -> None:
        self.db, self.id = db, assignment.id
        self.notebooks = {notebook.id: notebook.name for notebook in assignment.notebooks}
        # Each cell's key, by its id.
        self.scored: dict[str, str] = {}
        self.commented: dict[str, str] = {}
        for notebook in assignment.notebooks:
            for cell in notebook.grade_cells + notebook.task_cells:
                self.scored[cell.id] = f"{notebook.name}/{cell.name}"
            for cell in notebook.solution_cells + notebook.task_cells:
                self.commented[cell.id] = f"{notebook.name}/{cell.name}"

    def names(self) -> dict[str, str]:
        """Of everyone whom the class knows."""
        rows = self.db.execute(STUDENT.select())
        return {row.id: " ".join(filter(None, (row.first_name, row.last_name))) for row in rows}

    def enrol(self, student: str, name: str = "") -> None:
        """A name that the class already has stays."""
        first, _, last = name.rpartition(" ")
        names = {"first_name": first, "last_name": last} if name else {}
        row = self.db.execute(STUDENT.select().filter_by(id=student)).first()
        if row is None:
            self.db.execute(STUDENT.insert(), {"id": student} | names)
        elif not (row.first_name or row.last_name):
            self._put(STUDENT, row, **names)

    def rows(self, student: str | None = None) -> dict[str, Rows]:
        found: dict[str, Rows] = defaultdict(Rows)
        chosen = [WORK.c.assignment_id == self.id]
        if student is not None:
            chosen.append(WORK.c.student_id == student)
        for row in self.db.execute(WORK.select().where(*chosen)):
            found[row.student_id].work = row
        if not found:
            return found
        chosen.append(NOTEBOOK.c.assignment_id == WORK.c.id)
        for row in self.db.execute(select(NOTEBOOK, WORK.c.student_id).where(*chosen)):
            found[row.student_id].notebooks[self.notebooks[row.notebook_id]] = row

        def of_cells(table: Table, keys: dict[str, str]) -> Any:
            # By each cell's id too, since the gradebook's one index on these tables starts with it.
            within = (table.c.notebook_id == NOTEBOOK.c.id, table.c.cell_id.in_(keys))
            return self.db.execute(select(table, WORK.c.student_id).where(*chosen, *within))

        for row in of_cells(GRADE, self.scored):
            found[row.student_id].grades[self.scored[row.cell_id]] = row
        for row in of_cells(COMMENT, self.commented):
            found[row.student_id].comments[self.commented[row.cell_id]] = row
        return found

    def show_extension(self, rows: Rows, extension: timedelta | None) -> None:
        if rows.work:
            self._put(WORK, rows.work, extension=extension)

    def show(
        self,
        student: str,
        rows: Rows,
        record: Record,
        time: datetime | None,
        extension: timedelta | None,
        penalties: dict[str, float],
        flag: bool,
    ) -> None:
        """Make the rows agree with the record."""
        if not rows.work:
            self.enrol(student)
        owner = {"assignment_id": self.id, "student_id": student}
        work = self._put(WORK, rows.work, **owner, timestamp=time, extension=extension)
        notebook_ids = {}
        for notebook_id, name in self.notebooks.items():
            row = rows.notebooks.get(name)
            notebook_ids[name] = self._put(
                NOTEBOOK,
                row,
                assignment_id=work,
                notebook_id=notebook_id,
                late_submission_penalty=penalties.get(name) or None,
                flagged=flag or bool(row and row.flagged),
            )
        for cell, key in self.scored.items():
            question, hand = record.result.questions.get(key), record.hand_mark(key)
            auto = question.score if question else None
            self._put(
                GRADE,
                rows.grades.get(key),
                notebook_id=notebook_ids[key.partition("/")[0]],
                cell_id=cell,
                auto_score=auto,
                manual_score=hand.score,
                extra_credit=hand.extra,
                needs_manual_grade=hand.in_doubt or (auto is None and hand.score is None),
            )
        for cell, key in self.commented.items():
            self._put(
                COMMENT,
                rows.comments.get(key),
                notebook_id=notebook_ids[key.partition("/")[0]],
                cell_id=cell,
                auto_comment=self._auto_comment(record, key),
                manual_comment=record.hand_mark(key).comment,
            )

    def _auto_comment(self, record: Record, key: str) -> str | None:
        """A test has no row for a comment, so a comment on it shows on its answer."""
        test = key.removesuffix("_answer")
        if test not in self.commented.values() and (comment := record.hand_mark(test).comment):
            return comment
        return "No response." if key in record.result.unanswered else None

    def _put(self, table: Table, row: Any, **values: Any) -> str:
        """Only what differs is written, so a marker who is typing meanwhile loses nothing."""
        if row is None:
            new_id = str(api.new_uuid())
            self.db.execute(table.insert(), values | {"id": new_id})
            return new_id
        if changes := {name: v for name, v in values.items() if getattr(row, name) != v}:
            self.db.execute(table.update().filter_by(id=row.id), changes)
        return str(row.id)
