"""Graded notebooks, read back for markers, for feedback and for finding copies."""

import json
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from markupsafe import Markup

from autograde.assignment.cells import Cell, Unreadable, read_cells
from autograde.assignment.digests import digest
from autograde.assignment.names import answers_to
from autograde.assignment.snapshot import Release
from autograde.classroom.folder import ClassFolder
from autograde.grading.pictures import Pictures
from autograde.grading.sanitizing import markdown_html, safe_markdown


def as_run(
    folder: ClassFolder, assignment: str, student: str, notebook: str, ran: dict[str, str]
) -> bytes | None:
    """The graded notebook, unless something else has rewritten it: that may show hidden tests."""
    file = folder.path("autograded", assignment, student) / f"{notebook}.ipynb"
    content = file.read_bytes() if file.exists() else b""
    return content if digest(content) == ran.get(notebook) else None


@dataclass(frozen=True)
class Shown:
    """A cell, ready for the `cell` macro."""

    kind: str
    source: str
    outputs: list[dict[str, Any]]

    @property
    def html(self) -> Markup:
        return Markup(markdown_html(self.source))

    @property
    def results(self) -> list[dict[str, Any]]:
        return list(map(_result, self.outputs))


def _result(output: dict[str, Any]) -> dict[str, Any]:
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


def shown(content: bytes) -> list[Shown]:
    """As a marker sees a graded notebook."""
    cells = json.loads(content)["cells"]
    return [Shown(c["cell_type"], "".join(c["source"]), c.get("outputs", [])) for c in cells]


def model_cells(folder: ClassFolder, release: Release, notebook: str) -> list[Cell]:
    """With answers and guides. A release that nbgrader made has them only in its draft."""
    draft = folder.path("source", release.name) / f"{notebook}.ipynb"
    try:
        return read_cells(release.solutions.get(draft.name) or draft.read_bytes())
    except (OSError, Unreadable):
        return []


class Layout:
    """Which cells of a student's copy of one notebook are their work on each question."""

    def __init__(self, release: Release, notebook: str) -> None:
        cells, pictures = release.notebooks[notebook], Pictures(release.files)
        self.prefix = f"{notebook}/" if len(release.notebooks) > 1 else ""
        self.given = {cell.source for cell in cells}
        self.given |= {safe_markdown(cell, pictures) for cell in cells if cell.kind != "code"}
        self.answers = {
            cell.name: [a.name for a in answers_to(cell, cells)] if cell.is_test else [cell.name]
            for cell in cells
            if cell.is_scored
        }

    def label(self, question: str) -> str:
        return self.prefix + question

    def is_own(self, cell: Cell) -> bool:
        return cell.is_answer or not (cell.name or cell.source in self.given)

    def positions(self, question: str, cells: list[Cell]) -> list[int]:
        """Its answer, its test, and the cells that the student added next to them."""
        found = set()
        for at, cell in enumerate(cells):
            if cell.name == question and not (cell.is_answer or cell.is_test):  # a task
                under = takewhile(lambda i: not cells[i].is_scored, range(at + 1, len(cells)))
                found |= {i for i in under if self.is_own(cells[i])}
            elif cell.name in (question, *self.answers[question]):
                found.add(at)
                for side in (range(at - 1, -1, -1), range(at + 1, len(cells))):
                    found |= {
                        *takewhile(lambda i: not cells[i].name and self.is_own(cells[i]), side)
                    }
        return sorted(found)

    def for_marker(self, question: str, cells: list[Cell]) -> list[int]:
        """If the box is empty, the answer may be in any cell that the student added."""
        found = self.positions(question, cells)
        if any(cells[at].is_test or cells[at].source not in self.given for at in found):
            return found
        return [at for at, c in enumerate(cells) if at in found or (self.is_own(c) and not c.name)]


def layouts_of(release: Release) -> dict[str, Layout]:
    return {notebook: Layout(release, notebook) for notebook in release.notebooks}
