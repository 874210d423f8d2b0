"""A notebook's cells, read from a file that may be damaged."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

MAX_NOTEBOOK_BYTES = 50_000_000
MAX_CELLS = 5000
CHECK_LINE = re.compile(r"^%check[ \t]+(\w+).*$", re.MULTILINE)
STAN_LINE = re.compile(r"\A(?:[ \t]*(?:(?:#|//).*)?\n)*[ \t]*(?=%%stan\b)")


def stan_line_first(source: str) -> str:
    """A cell magic has to come first, so comments above `%%stan` are dropped."""
    return STAN_LINE.sub("", source)


def is_notebook(file: str) -> bool:
    return bool(re.search(r"\.ipynb(\.txt|\.json)?$", file, re.IGNORECASE))


@dataclass
class Cell:
    kind: str  # code, markdown or raw
    source: str
    id: str = ""
    nbgrader: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    full_source: str = ""  # of a released test: its source with the hidden part put back
    may_raise: bool = False  # it has Jupyter's tag for a cell that fails on purpose

    @property
    def name(self) -> str:
        return str(self.nbgrader.get("grade_id", ""))

    @property
    def label(self) -> str:
        """What to call it in a message."""
        first_line = self.source.strip().partition("\n")[0]
        return self.name or f"the cell that starts “{first_line[:40]}”"

    @property
    def points(self) -> float:
        return float(self.nbgrader.get("points", 0))

    @property
    def is_answer(self) -> bool:
        return bool(self.nbgrader.get("solution"))

    @property
    def is_test(self) -> bool:
        return bool(self.nbgrader.get("grade")) and not self.is_answer and self.kind == "code"

    @property
    def is_scored(self) -> bool:
        return bool(self.nbgrader.get("grade") or self.nbgrader.get("task"))

    @property
    def is_locked(self) -> bool:
        return not self.is_answer and (self.is_scored or bool(self.nbgrader.get("locked")))

    @property
    def is_blank(self) -> bool:
        """Of an answer: it is empty, or still has the checksum that nbgrader gave its stub."""
        is_graded = bool(self.nbgrader.get("grade"))
        facts = [self.source, self.kind, is_graded, self.is_answer, self.is_locked, self.name]
        text = "".join(map(str, [*facts, self.points] if is_graded else facts))
        checksum = hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
        return checksum == self.nbgrader.get("checksum") or not self.source.strip()

    @property
    def hides_tests(self) -> bool:
        return "HIDDEN TESTS" in self.full_source or len(self.full_source) > len(self.source)

    @property
    def checks(self) -> list[str]:
        """The course exercises that this test cell checks."""
        return CHECK_LINE.findall(self.full_source or self.source) if self.is_test else []


class Unreadable(Exception):
    """The message completes a sentence that starts with the file's name."""


def read_cells(content: bytes) -> list[Cell]:
    """Only the cells' text and labels are taken, so faults in anything else do not matter."""
    try:
        notebook = json.loads(content)  # from bytes, json itself copes with a BOM
    except (ValueError, RecursionError):
        raise Unreadable(_cause(content)) from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unreadable("is JSON, but not a notebook")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than the limit of {MAX_CELLS:,} cells")
    return cells_from(cells)


def cells_from(cells: list[Any]) -> list[Cell]:
    return [_cell(cell) for cell in cells if isinstance(cell, dict)]


def _cause(content: bytes) -> str:
    text = content.removeprefix(b"\xef\xbb\xbf").strip()
    if not text:
        return "is empty"
    if b"\n<<<<<<< " in b"\n" + text:
        return "has merge conflict markers in it"
    return "is cut short or damaged" if text.startswith(b"{") else "is not a notebook"


def _part(parent: Any, key: str) -> dict[str, Any]:
    return parent[key] if isinstance(parent.get(key), dict) else {}


def _cell(cell: dict[str, Any]) -> Cell:
    source = cell.get("source") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    kind = cell.get("cell_type")
    return Cell(
        kind if kind in ("code", "markdown") else "raw",
        text.encode(errors="replace").decode().replace("\r\n", "\n"),
        str(cell.get("id", "")),
        _part(_part(cell, "metadata"), "nbgrader"),
        _part(cell, "attachments"),
        may_raise="raises-exception" in str(_part(cell, "metadata").get("tags")),
    )
