"""The page that a student gets back. It is one file, and opens offline."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograde.assignment.digests import digest
from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.marks.notebooks import Shown, as_run
from autograde.classroom.marks.standing import Mark, Standing
from autograde.grading.sanitizing import remark_html
from autograde.templates import render


def page(folder: ClassFolder, assignment: str, notebooks: list[str], standing: Standing) -> str:
    """One page, for one notebook or for several."""
    marks, cells = {mark.key: mark for mark in standing.marks if mark.notebook in notebooks}, []
    for notebook in notebooks:
        if content := as_run(folder, assignment, standing.student, notebook, standing.ran):
            cells += [_cell(notebook, cell, marks) for cell in json.loads(content)["cells"]]
    return render(
        "feedback.html",
        assignment=assignment,
        standing=standing,
        marks=marks,
        cells=cells,
        remark=remark_html,
    )


def _cell(notebook: str, cell: dict[str, Any], marks: dict[str, Mark]) -> dict[str, Any]:
    """A test's own outputs go if a marker has said the opposite."""
    from autograde.grading.notebook import students_view  # it imports all of grading

    label, (source, outputs) = cell["metadata"].get("nbgrader", {}), students_view(cell)
    key = f"{notebook}/{label['grade_id']}" if label.get("grade_id") else ""
    is_overruled = key in marks and marks[key].is_reversed and not label.get("solution")
    return {
        "key": key,
        "is_answer": label.get("solution", False),
        "left_out": outputs != cell.get("outputs", []),
        "shown": Shown(cell["cell_type"], source, [] if is_overruled else outputs),
    }


def save(folder: ClassFolder, assignment: str, notebooks: list[str], standing: Standing) -> None:
    target = folder.path("feedback", assignment, standing.student)
    for notebook in notebooks:
        content = page(folder, assignment, [notebook], standing) + _seal(standing)
        write(target / f"{notebook}.html", content)
    copy_stamps(folder.path("submitted", assignment, standing.student), target)


def refresh(folder: ClassFolder, assignment: str, notebooks: list[str], standing: Standing) -> None:
    """Save the pages, unless they were made from this very standing."""
    target, seal = folder.path("feedback", assignment, standing.student), _seal(standing).encode()
    pages = (target / f"{notebook}.html" for notebook in notebooks)
    if all(file.is_file() and file.read_bytes().endswith(seal) for file in pages):
        copy_stamps(folder.path("submitted", assignment, standing.student), target)
    else:
        save(folder, assignment, notebooks, standing)


def _seal(standing: Standing) -> str:
    """The flags are the instructor's, so the page gets not even a digest of them."""
    return f"\n<!-- {digest(replace(standing, flags=[]))} -->\n"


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
            content = (submitted / name).read_bytes()
            if not (target / name).is_file() or (target / name).read_bytes() != content:
                write(target / name, content)
        else:
            (target / name).unlink(missing_ok=True)
