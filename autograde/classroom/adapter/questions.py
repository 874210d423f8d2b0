"""The gradebook's own rows for an assignment's notebooks and cells."""

import json
from typing import Any

from nbgrader import api
from nbgrader.utils import compute_checksum

from autograde.assignment.cells import Cell
from autograde.assignment.snapshot import Release
from autograde.errors import Refusal


def find(book: api.Gradebook, name: str) -> Any:
    return book.db.query(api.Assignment).filter_by(name=name).one_or_none()


def sources(assignment: Any) -> dict[str, dict[str, str]]:
    """Each notebook's labelled cells, with the hidden tests that only the gradebook has."""
    return {
        notebook.name: {cell.name: cell.source for cell in notebook.source_cells}
        for notebook in assignment.notebooks
    }


def register(book: api.Gradebook, release: Release) -> Any:
    """Make the rows describe the release, without committing.

    nbgrader's own step refuses to add or remove a question once work is in.
    """
    db = book.db
    if (assignment := find(book, release.name)) is None:
        assignment = api.Assignment(release.name, course_id=book.course_id)
        db.add(assignment)
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    for name, cells in release.notebooks.items():
        if (notebook := notebooks.pop(name, None)) is None:
            notebook = api.Notebook(name=name, assignment=assignment)
            db.add(notebook)
        metadata = json.loads(release.handout[f"{name}.ipynb"])["metadata"]
        notebook.kernelspec = json.dumps(metadata.get("kernelspec", {}))
        _set_cells(db, notebook, cells, release.sources[name])
    for notebook in notebooks.values():
        _set_cells(db, notebook, [], {})
        for row in (*notebook.submissions, notebook):
            db.delete(row)
    db.flush()
    db.expire_all()
    return assignment


def _set_cells(db: Any, notebook: Any, cells: list[Cell], full_sources: dict[str, str]) -> None:
    graded = {cell.name: _score(cell) for cell in cells if cell.nbgrader.get("grade")}
    tasks = {cell.name: _score(cell) for cell in cells if cell.nbgrader.get("task")}
    answers: dict[str, dict[str, Any]] = {cell.name: {} for cell in cells if cell.is_answer}
    labelled = {c.name: _source(c, full_sources[c.name]) for c in cells if c.name in full_sources}
    for kind, present, wanted in (
        (api.GradeCell, notebook.grade_cells, graded),
        (api.TaskCell, notebook.task_cells, tasks),
        (api.SolutionCell, notebook.solution_cells, answers),
        (api.SourceCell, list(notebook.source_cells), labelled),
    ):
        rows = {row.name: row for row in present}
        for name, columns in wanted.items():
            if (row := rows.pop(name, None)) is None:
                row = kind(name=name, notebook=notebook)
                db.add(row)
            for column, value in columns.items():
                setattr(row, column, value)
        for row in rows.values():
            _remove(db, row)


def _score(cell: Cell) -> dict[str, Any]:
    return {"max_score": cell.points, "cell_type": cell.kind}


def _source(cell: Cell, source: str) -> dict[str, Any]:
    from nbformat import from_dict  # slow to import, and only a release needs it

    columns = {"cell_type": cell.kind, "source": source}
    checksum = compute_checksum(from_dict(columns | {"metadata": {"nbgrader": cell.nbgrader}}))
    return columns | {"locked": cell.is_locked, "checksum": checksum}


def _remove(db: Any, cell: Any) -> None:
    grades, comments = getattr(cell, "grades", None) or [], getattr(cell, "comments", None) or []
    marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    if marked or any(comment.manual_comment for comment in comments):
        raise Refusal(
            f"The cell {cell.name} has a marker's marks or comments, which removing or renaming it "
            "would lose. Keep it, with 0 points if it should not count."
        )
    for row in (*grades, *comments, cell):
        db.delete(row)
