"""What comes back from a grading worker. A cell's key is "notebook/id"."""

from dataclasses import dataclass, field
from typing import Literal

from autograde.assignment.cells import Cell


@dataclass(frozen=True)
class Question:
    name: str
    points: float
    score: float | None = None  # None waits for a marker
    message: str = ""  # for the student
    mistake: str | None = None
    crashed: bool = False
    result: str = ""  # a digest of what a wrong answer gave
    vague: bool = False  # the mistake's name may cover unlike answers


@dataclass
class Result:
    """The part that the record of marks keeps."""

    # ungraded: the grader could not do its job, and the next run tries again.
    status: Literal["graded", "unreadable", "ungraded"]
    questions: dict[str, Question] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # a digest for each cell that takes marks
    unanswered: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # why it needs a look
    notices: list[str] = field(default_factory=list)  # the flags, as the student may read them
    hit_a_limit: bool = False  # of time, memory or the sandbox


@dataclass
class Graded:
    result: Result
    notebooks: dict[str, bytes] = field(default_factory=dict)  # as run, for autograded/
    errors: list[tuple[Cell, str]] = field(default_factory=list)  # of cells other than tests
    causes: dict[str, str] = field(default_factory=dict)  # for each test, why it failed if it did
