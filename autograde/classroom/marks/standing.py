"""Each student's standing: the gradebook's marks, what grading found, and the late penalty."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties

from autograde.classroom import results
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import origin
from autograde.classroom.loading import load_assignment, load_submission
from autograde.classroom.marks.deadlines import handed_in
from autograde.grading.model import Assignment, Question, Result


@dataclass(frozen=True)
class Mark:
    notebook: str
    name: str
    label: str  # the name, with the notebook's too if there are several
    points: float
    score: float | None = None
    waiting: bool = False  # for a marker
    message: str = ""
    mistake: str | None = None


@dataclass
class Record:
    student: str
    name: str
    status: str  # graded, unmarked, unreadable, ungraded or missing
    marks: list[Mark]
    comments: dict[tuple[str, str], str] = field(default_factory=dict)  # by notebook and cell
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    seconds_late: float | None = 0  # None: there is a deadline, but no known time
    penalty: float = 0
    has_hidden_tests: bool = False
    ran: dict[str, str] = field(default_factory=dict)  # digests of the notebooks as run

    @property
    def score(self) -> float | None:
        if self.status not in ("graded", "unmarked"):
            return None
        return sum(mark.score or 0 for mark in self.marks) - self.penalty

    @property
    def max_score(self) -> float:
        return sum(mark.points for mark in self.marks)


class Marks:
    def __init__(
        self, folder: ClassFolder, book: api.Gradebook, name: str, assignment: Assignment
    ) -> None:
        self.folder, self.db, self.name = folder, book.db(), name
        found = book.find_assignment(name)
        self.id, self.due = found.id, found.duedate
        self.notebook_names = {notebook.id: notebook.name for notebook in found.notebooks}
        self.cell_names = {
            c.id: c.name for notebook in found.notebooks for c in notebook._base_cells
        }
        self.digest = results.digest(assignment.content)
        self.policy = folder.configured(AssignLatePenalties(config=folder.config).plugin_class)
        several = len(assignment.notebooks) > 1
        self.blank = [
            Mark(
                notebook,
                c.name,
                f"{notebook}/{c.name}" if several else c.name,
                float(c.nbgrader["points"]),
            )
            for notebook, cells in assignment.notebooks.items()
            for c in cells
            if c.is_scored
        ]

    def everyone(self) -> list[Record]:
        """Also those whom the gradebook knows but who handed in nothing."""
        present = set(self.folder.students(self.name))
        people = {student.id: student for student in self.db.query(api.Student)}
        absent = {s for s in people.keys() - present if not origin.is_moodle_id(self.folder, s)}
        rows = self._rows()
        records = []
        for student in sorted(present | absent):
            stored = results.load(self.folder, self.name, student)
            result = stored.result
            if student in present and result.status != "ungraded":
                now = results.digest(load_submission(self.folder, self.name, student))
                if (stored.submission, stored.assignment) != (now, self.digest):
                    result = Result("ungraded", flags=["It has changed since it was graded."])
            record = self._record(student, people.get(student), result, rows[student])
            records.append(
                record
                if student in present
                else Record(student, record.name, "missing", self.blank)
            )
        self.db.commit()
        return records

    def one(self, student: str, result: Result) -> Record:
        return self._record(
            student, self.db.get(api.Student, student), result, self._rows(student)[student]
        )

    def _rows(self, student: str | None = None) -> dict[str, dict[Any, Any]]:
        """For each student: grades and comments by (table, notebook, cell), and their own rows."""
        work, notebook = api.SubmittedAssignment, api.SubmittedNotebook
        chosen = [work.assignment_id == self.id, notebook.assignment_id == work.id]
        chosen += [work.student_id == student] * (student is not None)
        rows: dict[str, dict[Any, Any]] = defaultdict(dict)
        for row, extension, who in self.db.query(notebook, work.extension, work.student_id).filter(
            *chosen
        ):
            rows[who] |= {self.notebook_names[row.notebook_id]: row, None: extension}
        grade, comment = api.Grade, api.Comment
        for table, columns in (
            (grade, (grade.auto_score, grade.manual_score, grade.score, grade.needs_manual_grade)),
            (comment, (comment.manual_comment,)),
        ):
            query = self.db.query(work.student_id, notebook.notebook_id, table.cell_id, *columns)
            for who, notebook_id, cell, *values in query.filter(
                *chosen, table.notebook_id == notebook.id
            ):
                rows[who][table, self.notebook_names[notebook_id], self.cell_names[cell]] = values
        return rows

    def _record(self, student: str, person: Any, result: Result, rows: dict[Any, Any]) -> Record:
        name = " ".join(filter(None, (person.first_name, person.last_name))) if person else ""
        record = Record(
            student, name, result.status, self.blank, {}, result.repairs, list(result.flags)
        )
        record.has_hidden_tests = result.has_hidden_tests
        if (
            result.status == "unreadable"
            and (earlier := self.folder.attempts(self.name, student)).exists()
        ):
            record.flags.append(
                f"An earlier attempt is in {earlier.relative_to(self.folder.root)}."
            )
        if result.status == "graded" and not rows:
            record.status = "ungraded"
        if record.status != "graded":
            return record
        record.ran = result.ran
        record.marks = [self._mark(mark, result, rows) for mark in self.blank]
        record.status = "unmarked" if any(mark.waiting for mark in record.marks) else "graded"
        record.comments = {
            key[1:]: values[0]
            for key, values in rows.items()
            if isinstance(key, tuple) and key[0] is api.Comment and values[0]
        }
        record.flags += [
            f"{mark.label} was marked by hand, and its answer or test has changed since."
            for mark in record.marks
            if mark.waiting and mark.score is not None
        ]
        if self.due is not None:
            self._apply_late_policy(record, rows)
        return record

    def _mark(self, blank: Mark, result: Result, rows: dict[Any, Any]) -> Mark:
        auto, manual, score, waiting = rows.get(
            (api.Grade, blank.notebook, blank.name), (None, None, 0, True)
        )
        found = result.questions.get(blank.notebook, {}).get(blank.name, Question(None))
        score = None if auto is None and manual is None else score
        told = (found.message, found.mistake) if manual is None or manual == auto else ("", None)
        return Mark(blank.notebook, blank.name, blank.label, blank.points, score, waiting, *told)

    def _apply_late_policy(self, record: Record, rows: dict[Any, Any]) -> None:
        """Worked out afresh each time, since marks and extensions change after grading."""
        time = handed_in(self.folder, self.name, record.student)
        if time is None:
            record.seconds_late = None
            if origin.load(self.folder, self.name, record.student).late and not rows[None]:
                record.flags.append(
                    "The LMS calls it late but gives no time, so there is no penalty."
                )
        else:
            due = self.due + rows[None] if rows[None] else self.due
            record.seconds_late = max(0, (time - due).total_seconds())
        for notebook in self.notebook_names.values():
            score, penalty = sum(m.score or 0 for m in record.marks if m.notebook == notebook), 0.0
            if record.seconds_late:
                penalty = self.policy.late_submission_penalty(
                    record.student, score, record.seconds_late
                )
            penalty = min(max(penalty or 0, 0), score)
            rows[notebook].late_submission_penalty = penalty or None
            record.penalty += penalty


def outstanding(records: list[Record]) -> list[str]:
    """What an instructor should know before marks go out, a line for each kind."""
    notes = {
        "unmarked": "with answers still to mark, scored so far without them",
        "ungraded": "not graded yet, with no score (run `bayes-course grade`)",
        "unreadable": "unreadable, with no score",
        "missing": "with nothing handed in, and no score",
    }
    groups = {note: [r for r in records if r.status == status] for status, note in notes.items()}
    groups["with a late penalty"] = [r for r in records if r.penalty]
    groups["with no known time of hand-in, so not penalised"] = [
        r for r in records if r.seconds_late is None
    ]
    lines = [
        f"{len(group)} {note}: {some([r.student for r in group])}"
        for note, group in groups.items()
        if group
    ]
    if waiting := dict.fromkeys(mark.label for r in records for mark in r.marks if mark.waiting):
        lines.insert(
            1, f"Still unmarked: {', '.join(waiting)}. Mark in formgrader: `bayes-course lab .`"
        )
    return lines


def some(names: list[str], most: int = 12) -> str:
    return "; ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


@contextlib.contextmanager
def read(folder: ClassFolder, name: str) -> Iterator[list[Record]]:
    """Everyone's record, with the class locked while they are in use."""
    folder.require("release", name)
    with folder.locked():
        assignment = load_assignment(folder, name, confined=False)
        with folder.gradebook() as book:
            records = Marks(folder, book, name, assignment).everyone()
        yield records
