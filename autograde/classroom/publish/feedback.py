"""The page that a student gets back. It is one file, and opens offline."""

import json
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.assignment.digests import digest
from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.marks.standing import Standing
from autograde.grading.notebook import students_view
from autograde.grading.sanitizing import markdown_html
from autograde.templates import render


def as_run(
    folder: ClassFolder, assignment: str, student: str, notebook: str, ran: dict[str, str]
) -> bytes | None:
    """The graded notebook, unless something else has rewritten it: that may show hidden tests."""
    file = folder.path("autograded", assignment, student) / f"{notebook}.ipynb"
    content = file.read_bytes() if file.exists() else b""
    return content if digest(content) == ran.get(notebook) else None


def page(folder: ClassFolder, assignment: str, notebooks: list[str], standing: Standing) -> str:
    """One page, for one notebook or for several."""
    cells = []
    for notebook in notebooks:
        content = as_run(folder, assignment, standing.student, notebook, standing.ran)
        cells += (
            [_shown(notebook, cell) for cell in json.loads(content)["cells"]] if content else []
        )
    marks = {f"{m.notebook}/{m.name}": m for m in standing.marks if m.notebook in notebooks}
    return render(
        "feedback.html", assignment=assignment, standing=standing, marks=marks, cells=cells
    )


def _shown(notebook: str, cell: dict[str, Any]) -> dict[str, Any]:
    metadata, (source, outputs) = cell["metadata"], students_view(cell)
    name = metadata.get("nbgrader", {}).get("grade_id")
    return {
        "key": f"{notebook}/{name}" if name else "",
        "is_answer": metadata.get("nbgrader", {}).get("solution", False),
        "html": Markup(markdown_html(source)) if cell["cell_type"] == "markdown" else None,
        "source": source,
        "left_out": outputs != cell.get("outputs", []),
        "outputs": list(map(_output, outputs)),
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


def save(folder: ClassFolder, assignment: str, notebooks: list[str], standing: Standing) -> None:
    target = folder.path("feedback", assignment, standing.student)
    for notebook in notebooks:
        write(target / f"{notebook}.html", page(folder, assignment, [notebook], standing))
    copy_stamps(folder.path("submitted", assignment, standing.student), target)


def write_pages(folder: ClassFolder, name: str, students: list[str]) -> list[str]:
    with snapshots.opened(folder, name) as ledger:
        chosen = [standing for standing in ledger.everyone() if standing.student in students]
        for standing in chosen:
            save(folder, name, list(ledger.release.notebooks), standing)
    return [f"Wrote feedback for {len(chosen)}."]


def copy_stamps(submitted: Path, target: Path) -> None:
    """nbgrader tells attempts apart by these two files."""
    for name in ("timestamp.txt", "submission_secret.txt"):
        if (submitted / name).is_file() and not (submitted / name).is_symlink():
            write(target / name, (submitted / name).read_bytes())
        else:
            (target / name).unlink(missing_ok=True)
