"""Formgrader's pages, with deadlines in the class's time zone and totals after late penalties."""

import functools
import json
from typing import Any

from nbgrader.apps import NbGraderAPI
from nbgrader.server_extensions.formgrader import apihandlers, base
from nbgrader.utils import to_numeric_tz
from tornado import web

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import exchange
from autograde.classroom.marks import deadlines
from autograde.errors import Refusal

Row = dict[str, Any]
_nbgraders_put = apihandlers.AssignmentHandler.put


class API(NbGraderAPI):  # type: ignore[misc]
    """One is made for each request."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.folder = ClassFolder(self.config)
        self.timezone = self.folder.timezone.key
        self._penalties: dict[str, dict[str, dict[str, float]]] = {}  # by assignment

    def penalties(self, name: str) -> dict[str, dict[str, float]]:
        """By student and notebook, as of now: marks and deadlines change between gradings."""
        if name not in self._penalties:
            found = {}
            with self.folder.gradebook() as book:
                if ledger := snapshots.as_it_is(self.folder, book, name):
                    for student, (record, _) in ledger.records().items():
                        standing = ledger.standing(student, record, ledger.time(student))
                        found[student] = standing.penalties
            self._penalties[name] = found
        return self._penalties[name]

    def _after_penalty(self, row: Row, name: str, student: str, notebook: str = "") -> Row:
        lost = self.penalties(name).get(student, {})
        penalty = lost.get(notebook, 0) if notebook else sum(lost.values())
        return row | {"score": max(0, row["score"] - penalty)}

    def get_assignment(self, assignment_id: str, *arguments: Any, **options: Any) -> Row | None:
        row: Row | None = super().get_assignment(assignment_id, *arguments, **options)
        if row and row["average_score"] and (lost := self.penalties(assignment_id)):
            row["average_score"] -= sum(sum(parts.values()) for parts in lost.values()) / len(lost)
        return row

    def get_submission(self, assignment_id: str, student_id: str, **options: Any) -> Row | None:
        row = super().get_submission(assignment_id, student_id, **options)
        return self._after_penalty(row, assignment_id, student_id) if row else None

    def get_submissions(self, assignment_id: str) -> list[Row]:
        rows = super().get_submissions(assignment_id)
        return [self._after_penalty(row, assignment_id, row["student"]) for row in rows]

    def get_notebook_submissions(self, assignment_id: str, notebook_id: str) -> list[Row]:
        rows = super().get_notebook_submissions(assignment_id, notebook_id)
        return [
            self._after_penalty(row, assignment_id, row["student"], notebook_id) for row in rows
        ]

    def get_student_notebook_submissions(self, student_id: str, assignment_id: str) -> list[Row]:
        rows = super().get_student_notebook_submissions(student_id, assignment_id)
        return [self._after_penalty(row, assignment_id, student_id, row["name"]) for row in rows]

    def get_students(self) -> list[Row]:
        rows: list[Row] = super().get_students()
        for name in snapshots.names(self.folder):
            rows = [self._after_penalty(row, name, row["id"]) for row in rows]
        return rows


@functools.wraps(apihandlers.AssignmentHandler.get_json_body)
def _with_the_class_zone(handler: Any) -> Row:
    """The form fills in today's offset, which is wrong for a deadline after the clocks change."""
    body: Row = json.loads(handler.request.body)
    zone = handler.api.folder.timezone
    typed, offset = body.get("duedate_notimezone"), body.get("duedate_timezone")
    if typed and offset in (None, "", to_numeric_tz(zone.key)):
        try:
            due = deadlines.parse(typed, zone)
        except Refusal as refusal:
            raise web.HTTPError(400, "%s", refusal) from None
        return body | {"duedate_notimezone": due.isoformat(), "duedate_timezone": None}
    return body


@functools.wraps(_nbgraders_put)
def _put_and_tell_students(handler: Any, assignment_id: str) -> None:
    _nbgraders_put(handler, assignment_id)
    exchange.publish_schedule(handler.api.folder, handler.gradebook)


def install() -> None:
    """Formgrader has no setting for any of these."""
    base.NbGraderAPI = API
    apihandlers.AssignmentHandler.get_json_body = _with_the_class_zone
    apihandlers.AssignmentHandler.put = _put_and_tell_students
