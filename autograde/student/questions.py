"""A notebook's exercises, and how each of them stands."""

import functools
import math
import re
from dataclasses import dataclass
from pathlib import Path

from autograde.assignment.cells import Cell, Unreadable, read_cells
from autograde.assignment.names import answers_to, names
from autograde.student.progress import Checked, Progress, answer_digest

DONE = ("passed", "recorded", "written")
HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)


@dataclass(frozen=True)
class Question:
    """One `%check`, or one answer that has none."""

    name: str
    cell: int  # the position of its answer
    state: str  # passed, failed or recorded, as checked; or else blank, unchecked or written
    time: float = 0  # of its last check

    @property
    def is_done(self) -> bool:
        return self.state in DONE


def title(cells: list[Cell]) -> str:
    headings = (HEADING.search(cell.source) for cell in cells if cell.kind == "markdown")
    return next((heading[1].strip() for heading in headings if heading), "")


def tests_of(cells: list[Cell]) -> dict[int, list[int]]:
    """The position of each answer, with those of the tests that are for it."""
    positions = {id(cell): position for position, cell in enumerate(cells)}
    found: dict[int, list[int]] = {i: [] for i, cell in enumerate(cells) if cell.is_answer}
    for position, test in enumerate(cells):
        if test.is_test:
            for answer in answers_to(test, cells):
                found[positions[id(answer)]].append(position)
    return found


def in_notebook(cells: list[Cell], folder: Path, saved: float = math.inf) -> list[Question]:
    """`saved` is when the cells were last as the student has them."""
    progress, found = Progress(folder), dict[str, Question]()
    anywhere = {answer_digest(cell.source) for cell in cells if cell.kind == "code"}
    for position, tests in tests_of(cells).items():
        answer = cells[position]
        checks = [name for test in tests for name in cells[test].checks]
        for name in checks:
            last = progress.last(name) or Checked("")
            state = "blank" if answer.is_blank else "unchecked"
            is_here = not answer.is_blank and name in names(answer.source).defines
            present = {answer_digest(answer.source)} if is_here else anywhere
            if last.state and (last.answer in {"", *present} or last.time > saved):
                state = last.state
            found.setdefault(name, Question(name, position, state, last.time))
        if not checks:
            name = answer.name.removesuffix("_answer")
            state = "blank" if answer.is_blank else "written"
            found.setdefault(name, Question(name, position, state))
    return list(found.values())


def as_saved(notebook: Path) -> tuple[list[Cell], float]:
    """Its cells and its time. One that is missing or damaged has no cells."""
    try:
        facts = notebook.stat()
        return _cells(notebook, facts.st_mtime_ns, facts.st_size), facts.st_mtime
    except (OSError, Unreadable):
        return [], 0


@functools.lru_cache(maxsize=128)
def _cells(notebook: Path, *version: int) -> list[Cell]:
    return read_cells(notebook.read_bytes())
