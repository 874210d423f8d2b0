"""Points for one test cell."""

import builtins
import math
import re
from typing import Any

from autograde.checker.verdict import Verdict
from autograde.grading.execution.steps import Step
from autograde.grading.model import Cell, Question

ABSOLUTE_PATH = re.compile(
    r"""['"]((?:/|~/|[A-Za-z]:[\\/])[^'"]+)['"]|^(?:\w+: )?((?:/|[A-Za-z]:[\\/]).+) not found"""
)
NO_ANSWER = "No answer was found: its cell is blank, or stopped with an error."
NOT_THE_STUDENTS_LOGIC = (
    "ModuleNotFoundError",
    "FileNotFoundError",
    "PermissionError",
    "OSError",
    "URLError",
    "CellTimeout",
    "TooMuchOutput",
    "ToolchainError",
    "MemoryError",
)


def failure(step: Step) -> str:
    """The error that a cell ended in, as "Name: message", or nothing."""
    error = step.result.get("failure") if isinstance(step.result, dict) else {}
    return f"{error.get('ename')}: {error.get('evalue')}".strip() if isinstance(error, dict) else ""


def concern(error: str) -> str | None:
    """Why an error deserves a look: the code may well have worked on the student's machine."""
    if not error.partition(":")[0].endswith(NOT_THE_STUDENTS_LOGIC):
        return None
    if path := ABSOLUTE_PATH.search(error):
        return f"uses the absolute path {(path[1] or path[2])[:200]}, which is not there in grading"
    return f"stopped with {error[:200].rstrip('.')}"


def score(
    test: Cell, step: Step | None, verdicts: list[Verdict], secret: bool
) -> tuple[Question, str]:
    """The result, and why it needs a look if it does.

    With `secret`, the student's code has been near hidden tests, so none of its words are quoted.
    """
    points = float(test.nbgrader["points"])
    for verdict in verdicts:
        if verdict.state == "unjudged":
            return Question(
                None, "This could not be checked, and is left to a marker."
            ), verdict.message
        if not verdict.passed:
            message = "Not correct." if secret and not verdict.mistake else verdict.message
            if verdict.state == "unattempted":
                return Question(0, NO_ANSWER, "not_attempted"), ""
            return Question(0, message, verdict.mistake), ""
    if step is None:
        return Question(points), ""
    if step.lost:
        return Question(0, f"The test {step.lost}.", "stopped"), ""
    if error := failure(step):
        kind = error.partition(":")[0]
        quoted = (
            f" with `{error[:300]}`" if not secret else f" with `{kind}`" * hasattr(builtins, kind)
        )
        return Question(0, f"The test failed{quoted}."), ""
    return _partial(step.result.get("credit"), points)


def _partial(credit: Any, points: float) -> tuple[Question, str]:
    if credit is False or (isinstance(credit, float) and math.isnan(credit)):
        return Question(0, f"The test ended in {credit}."), ""
    if not isinstance(credit, float):
        return Question(points), ""
    if 0 <= credit <= points:
        return Question(credit, "" if credit == points else "The test gave partial credit."), ""
    return Question(
        None, "This is left to a marker."
    ), f"The test gave {credit:g} of {points:g} points."
