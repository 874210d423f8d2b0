"""Writing to nbgrader's gradebook, without disturbing what markers have entered."""

import json
from datetime import datetime
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import SaveCells

from autograde.errors import Refusal
from autograde.grading.model import Question, Result


class SaveCellsInPlace(SaveCells):  # type: ignore[misc]
    """nbgrader refuses to add or remove a question once work is in. This one allows it."""

    def _create_notebook(self, nb: Any) -> None:
        book, where = self.gradebook, (self.notebook_id, self.assignment_id)
        notebook = book.update_or_create_notebook(*where)
        for kind in ("grade", "solution", "task", "source"):
            wanted = getattr(self, f"new_{kind}_cells")
            for cell in getattr(notebook, f"{kind}_cells"):
                if cell.name not in wanted:
                    _remove(book, cell)
        book.db.commit()
        for kind in ("grade", "solution", "task", "source"):
            for name, info in getattr(self, f"new_{kind}_cells").items():
                getattr(book, f"update_or_create_{kind}_cell")(name, *where, **info)
        book.update_or_create_notebook(
            *where, kernelspec=json.dumps(nb.metadata.get("kernelspec", {}))
        )


def _remove(book: api.Gradebook, cell: Any) -> None:
    grades, comments = getattr(cell, "grades", None) or [], getattr(cell, "comments", None) or []
    if any(g.manual_score is not None for g in grades) or any(c.manual_comment for c in comments):
        raise Refusal(
            f"The cell {cell.name} has a marker's marks or comments, which removing or renaming it "
            "would lose. Keep it, with 0 points if it should not count."
        )
    for row in (*grades, *comments, cell):
        book.db.delete(row)


def _differs(a: Question, b: Question) -> bool:
    return (a.answer, a.score) != (b.answer, b.score)


class Writer:
    """Records each student in one transaction."""

    def __init__(self, book: api.Gradebook, assignment: str) -> None:
        self.db = book.db()
        found = book.find_assignment(assignment)
        self.assignment = found.id
        self.notebooks = {
            notebook.name: (
                notebook.id,
                {cell.id: cell.name for cell in notebook.grade_cells + notebook.task_cells},
                {cell.id: cell.name for cell in notebook.solution_cells + notebook.task_cells},
            )
            for notebook in found.notebooks
        }

    def _row(self, table: Any, **key: str) -> Any:
        row = self.db.query(table).filter_by(**key).one_or_none()
        if row is None:
            self.db.add(row := table(**{"id": api.new_uuid()} | key))
        return row

    def _rows(self, table: Any, notebook_id: str, cells: dict[str, str]) -> dict[str, Any]:
        rows = {row.cell_id: row for row in self.db.query(table).filter_by(notebook_id=notebook_id)}
        for cell in cells.keys() - rows.keys():
            rows[cell] = table(notebook_id=notebook_id, cell_id=cell)
            self.db.add(rows[cell])
        return {name: rows[cell] for cell, name in cells.items()}

    def record(self, student: str, result: Result, before: Result, time: datetime | None) -> None:
        self._row(api.Student, id=student)
        submission = self._row(
            api.SubmittedAssignment, assignment_id=self.assignment, student_id=student
        )
        submission.timestamp = time
        for name, (notebook_id, scored, commented) in self.notebooks.items():
            notebook = self._row(
                api.SubmittedNotebook, assignment_id=submission.id, notebook_id=notebook_id
            )
            notebook.flagged = bool(notebook.flagged or result.flags)
            now, earlier = result.questions.get(name, {}), before.questions.get(name, {})
            for cell, grade in self._rows(api.Grade, notebook.id, scored).items():
                grade.auto_score = now[cell].score if cell in now else None
                if grade.manual_score is None:
                    grade.needs_manual_grade = grade.auto_score is None
                elif cell in now and cell in earlier and _differs(now[cell], earlier[cell]):
                    grade.needs_manual_grade = True  # the mark is for an earlier answer
            for cell, comment in self._rows(api.Comment, notebook.id, commented).items():
                comment.auto_comment = (
                    "No response." if cell in result.unanswered.get(name, []) else None
                )
        self.db.commit()
