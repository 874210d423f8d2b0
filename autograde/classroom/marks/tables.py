"""Our tables in nbgrader's gradebook: one transaction covers a mark, and one file restores it."""

import json
from collections import defaultdict
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Integer, MetaData, String, Table, Text, inspect
from sqlalchemy.orm import Session

from autograde.classroom.folder import Busy
from autograde.classroom.marks.record import HandMark, Item, Record, Tally
from autograde.classroom.marks.rubric import Entry, Rubric
from autograde.errors import Refusal
from autograde.grading.result import Question, Result

FORMAT = 3

_tables = MetaData()
RELEASES = Table(  # which release nbgrader's own rows for the assignment describe
    "bayes_course_release",
    _tables,
    Column("assignment_id", String(32), primary_key=True),
    Column("digest", String(64), nullable=False),
    Column("format", Integer, nullable=False),
)
RECORDS = Table(
    "bayes_course_record",
    _tables,
    Column("assignment_id", String(32), primary_key=True),
    Column("student_id", String(255), primary_key=True),
    Column("record", Text, nullable=False),
)
RUBRICS = Table(
    "bayes_course_rubric",
    _tables,
    Column("assignment_id", String(32), primary_key=True),
    Column("question", String(255), primary_key=True),
    Column("rubric", Text, nullable=False),
)


def registered(db: Session, assignment_id: str) -> str | None:
    if not inspect(db.connection()).has_table(RELEASES.name):
        return None
    row = db.execute(RELEASES.select().filter_by(assignment_id=assignment_id)).first()
    if row and row.format > FORMAT:
        raise Refusal("This class was graded with a newer bayes-course. Upgrade to go on.")
    return str(row.digest) if row else None


def register(db: Session, assignment_id: str, digest: str) -> None:
    _tables.create_all(db.connection())
    _put(db, RELEASES, {"assignment_id": assignment_id}, digest=digest, format=FORMAT)


def hold(db: Session, assignment_id: str, digest: str) -> None:
    """Keep every other writer waiting until this transaction ends, as any update does."""
    release = RELEASES.update().filter_by(assignment_id=assignment_id, digest=digest)
    if not db.connection().execute(release, {"format": FORMAT}).rowcount:
        raise Busy("The assignment has just been released again. Try once more.")


def load(db: Session, assignment_id: str, student: str | None = None) -> dict[str, Record]:
    query = RECORDS.select().filter_by(assignment_id=assignment_id)
    rows = db.execute(query if student is None else query.filter_by(student_id=student))
    return {row.student_id: _decode(json.loads(row.record)) for row in rows}


def save(db: Session, assignment_id: str, student: str, record: Record) -> None:
    key = {"assignment_id": assignment_id, "student_id": student}
    _put(db, RECORDS, key, record=_encode(record))


def load_rubrics(db: Session, assignment_id: str) -> defaultdict[str, Rubric]:
    """By the question's key."""
    if not inspect(db.connection()).has_table(RUBRICS.name):
        return defaultdict(Rubric)
    rows = db.execute(RUBRICS.select().filter_by(assignment_id=assignment_id))
    return defaultdict(Rubric, {row.question: _rubric(**json.loads(row.rubric)) for row in rows})


def save_rubric(db: Session, assignment_id: str, question: str, rubric: Rubric) -> None:
    RUBRICS.create(db.connection(), checkfirst=True)
    key = {"assignment_id": assignment_id, "question": question}
    _put(db, RUBRICS, key, rubric=_encode(rubric))


def _encode(value: Record | Rubric) -> str:
    return json.dumps(value, default=lambda v: str(v) if isinstance(v, datetime) else vars(v))


def _put(db: Session, table: Table, key: dict[str, str], **values: Any) -> None:
    row = db.execute(table.select().filter_by(**key)).first()
    if row is None:
        db.execute(table.insert(), key | values)
    elif any(getattr(row, name) != value for name, value in values.items()):
        db.execute(table.update().filter_by(**key), values)


def _decode(fields: dict[str, Any]) -> Record:
    result, until, reported = fields["result"], fields["until"], fields["reported"]
    questions = {key: Question(**question) for key, question in result["questions"].items()}
    decoded: dict[str, Any] = {
        "result": Result(**result | {"questions": questions}),
        "by_hand": {
            key: {answer: _hand_mark(**mark) for answer, mark in marks.items()}
            for key, marks in fields["by_hand"].items()
        },
        "until": until and datetime.fromisoformat(until),
        "reported": reported and Tally(**reported),
    }
    return Record(**fields | decoded)


def _hand_mark(ticked: Any = (), **fields: Any) -> HandMark:
    return HandMark(**fields, ticked=tuple(Item(**item) for item in ticked))


def _rubric(items: Any, guide: Any, decisions: Any, imported: Any) -> Rubric:
    return Rubric(
        [Item(**item) for item in items],
        [Item(**item) for item in guide],
        {group: Entry.read(entry) for group, entry in decisions.items()},
        {
            target: {browser: (n, Entry.read(entry)) for browser, (n, entry) in taken.items()}
            for target, taken in imported.items()
        },
    )
