"""What goes to a grading worker."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from autograde.assignment.cells import Cell
from autograde.assignment.declarations import Declarations

if TYPE_CHECKING:
    from autograde.checker import Exercise

MAX_SUBMISSION_BYTES = 250_000_000


@dataclass(frozen=True)
class Limits:
    cell_seconds: float
    memory_mb: int
    confined: bool


@dataclass(frozen=True)
class Check:
    name: str
    declarations: Declarations
    seed: int
    partial_credit: bool = True

    @property
    def exercise(self) -> "Exercise":
        return self.declarations.load().exercises[self.name]


@dataclass(frozen=True)
class Assignment:
    notebooks: dict[str, list[Cell]]  # as released, by name
    checks: dict[str, Check]
    files: dict[str, bytes]  # the instructor's data and modules
    hidden_files: dict[str, bytes]  # those that only hidden tests read
    student_files: frozenset[str]  # those of which the student's own version is used
    limits: Limits
    by_its_author: bool = False  # the work to grade is the solution or the blank copy
    figures: dict[str, dict[str, str]] = field(default_factory=dict)  # the handout's, by notebook

    def is_authors(self, program: str) -> bool:
        """Whether the Stan program is one that the assignment's author wrote."""
        cells = (cell for cells in self.notebooks.values() for cell in cells)
        given = (cell.source.partition("\n")[2].strip() for cell in cells if cell.kind == "code")
        return self.by_its_author or program.strip() in given


@dataclass(frozen=True)
class Submission:
    student: str
    files: dict[str, bytes]
    refused: dict[str, str] = field(default_factory=dict)  # files that were not read, and why


def has_hand_marked_code(cells: list[Cell]) -> bool:
    """A code answer that carries its own points, or a task, which may be answered in code."""
    by_hand = (cell for cell in cells if cell.is_scored and not cell.is_test)
    return any(cell.kind == "code" or not cell.is_answer for cell in by_hand)


def is_project(cells: list[Cell]) -> bool:
    """Whether there is code to mark, and a person marks all of it."""
    return has_hand_marked_code(cells) and not any(cell.is_test for cell in cells)
