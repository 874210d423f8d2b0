"""The page that a student gets back. It is one file, and opens offline."""

import json
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.classroom import results
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.marks.standing import Record
from autograde.grading.sanitizing import markdown_html
from autograde.templates import render


def as_run(folder: ClassFolder, assignment: str, notebook: str, record: Record) -> bytes | None:
    """The graded notebook, unless something else has rewritten it: that may show hidden tests."""
    file = folder.path("autograded", assignment, record.student) / f"{notebook}.ipynb"
    content = file.read_bytes() if file.exists() else b""
    return content if results.digest(content) == record.ran.get(notebook) else None


def page(folder: ClassFolder, assignment: str, notebook: str, record: Record) -> str:
    content = as_run(folder, assignment, notebook, record)
    cells = [_shown(cell) for cell in json.loads(content)["cells"]] if content else []
    return render(
        "feedback.html",
        assignment=assignment,
        record=record,
        marks={mark.name: mark for mark in record.marks if mark.notebook == notebook},
        comments={
            name: text for (where, name), text in record.comments.items() if where == notebook
        },
        cells=cells,
    )


def _shown(cell: dict[str, Any]) -> dict[str, Any]:
    metadata, source = cell["metadata"], "".join(cell["source"])
    secret = "shown_to_student" in metadata
    return {
        "name": metadata.get("nbgrader", {}).get("grade_id", ""),
        "is_answer": metadata.get("nbgrader", {}).get("solution", False),
        "html": Markup(markdown_html(source)) if cell["cell_type"] == "markdown" else None,
        "source": metadata.get("shown_to_student", source),
        "secret": secret,
        "outputs": [] if secret else [_output(output) for output in cell.get("outputs", [])],
    }


def _output(output: dict[str, Any]) -> dict[str, Any]:
    data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
    if "text/html" in data:
        return {"html": Markup(data["text/html"])}  # the grader sanitised it
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return {"image": f"data:{kind};base64,{data[kind]}"}
    return {
        "text": data.get("text/plain")
        or "".join(output.get("text", ""))
        or "\n".join(output.get("traceback", []))
    }


def save(folder: ClassFolder, assignment: str, notebooks: list[str], record: Record) -> None:
    target = folder.path("feedback", assignment, record.student)
    for notebook in notebooks:
        write(target / f"{notebook}.html", page(folder, assignment, notebook, record))
    copy_stamps(folder.path("submitted", assignment, record.student), target)


def copy_stamps(submitted: Path, target: Path) -> None:
    """nbgrader tells attempts apart by these two files."""
    for name in ("timestamp.txt", "submission_secret.txt"):
        if (submitted / name).is_file() and not (submitted / name).is_symlink():
            write(target / name, (submitted / name).read_bytes())
        else:
            (target / name).unlink(missing_ok=True)
