"""Points for one cell, and why it may need a look."""

import math
import re
import statistics
from dataclasses import replace

from autograde.grading.result import Question
from autograde.grading.running import Outcome

ABSOLUTE_PATH = re.compile(
    r"""['"]((?:/|~/|[A-Za-z]:[\\/])[^'"]+)['"]|^(?:\w+: )?((?:/|[A-Za-z]:[\\/]).+) not found"""
)
NO_ANSWER = "No answer was found: its cell is blank, stops with an error, or sets another name."
NOT_THE_STUDENTS_LOGIC = (
    "ModuleNotFoundError",
    "ImportError",
    "FileNotFoundError",
    "PermissionError",
    "OSError",
    "URLError",
    "CellTimeout",
    "TooMuchOutput",
    "ToolchainError",
    "MemoryError",
)


def score_test(outcome: Outcome) -> Question:
    question = Question(outcome.cell.name, outcome.cell.points, 0)
    verdicts = outcome.verdicts.values()
    if any(verdict.state == "unjudged" for verdict in verdicts):
        message = "This could not be checked, and is left to a marker."
        return replace(question, score=None, message=message)
    if verdicts and all(verdict.state == "unattempted" for verdict in verdicts):
        return replace(question, message=NO_ANSWER, mistake="not_attempted")
    for name, verdict in ((n, v) for n, v in outcome.verdicts.items() if not v.passed):
        # Whatever else the cell tests has to hold before its checks earn anything.
        rest = score_test(replace(outcome, verdicts={})).score or 0
        score = round(rest * statistics.fmean(one.credit for one in verdicts), 2)
        if verdict.state == "unattempted":
            return replace(question, score=score, message=f"No answer was found for `{name}`.")
        return replace(question, score=score, message=verdict.message, mistake=verdict.mistake)
    credit = outcome.credit
    if outcome.lost:
        return replace(question, message=f"The test {outcome.lost}.", mistake="stopped")
    if outcome.error:
        return replace(question, message=f"The test failed with `{outcome.error[:300]}`.")
    if credit is False or (isinstance(credit, float) and math.isnan(credit)):
        return replace(question, message=f"The test ended in {credit}.")
    if not isinstance(credit, float) or credit == question.points or not question.points:
        return replace(question, score=question.points)
    if 0 <= credit < question.points:
        return replace(question, score=credit, message="The test gave partial credit.")
    return replace(question, score=None, message="This is left to a marker.")


def score_by_hand(outcome: Outcome, attempted: bool) -> Question:
    """Only a box that is plainly empty, or is worth nothing, gets a score without a marker."""
    question = Question(outcome.cell.name, outcome.cell.points)
    if outcome.cell.is_answer and not attempted:
        return replace(question, score=0, message="No answer was found.", mistake="not_attempted")
    return question if question.points else replace(question, score=0)


def obstacles(outcome: Outcome) -> list[str]:
    """What stopped code that may well have worked on the student's own machine."""
    found = [outcome.lost or _obstacle(outcome.error)]
    for verdict in outcome.verdicts.values():
        if verdict.mistake == "stopped":
            found.append(verdict.message.removeprefix("Your answer ").rstrip("."))
        found.append(_obstacle(verdict.details.get("Error", "")))
    label = outcome.cell.name or f"T{outcome.cell.label[1:]}"
    return [f"{label} {words}." for words in found if words]


def _obstacle(error: str) -> str:
    if not error.partition(":")[0].endswith(NOT_THE_STUDENTS_LOGIC):
        return ""
    if path := ABSOLUTE_PATH.search(error):
        return f"uses the absolute path {(path[1] or path[2])[:200]}, which is not there in grading"
    return f"stopped with {error[:200].rstrip('.')}"


def doubts(outcome: Outcome) -> list[str]:
    """Why a test was left to a marker. These are for the instructor alone."""
    cell = outcome.cell
    if not cell.is_test or score_test(outcome).score is not None:
        return []
    unjudged = [v.message for v in outcome.verdicts.values() if v.state == "unjudged"]
    whys = unjudged or [f"The test gave {outcome.credit:g} of {cell.points:g} points."]
    return [f"{cell.name}: {why}" for why in whys]


def cause(outcome: Outcome) -> str:
    """In full, why a test did not pass. Empty if it did."""
    failures = (verdict.in_full for verdict in outcome.verdicts.values() if not verdict.passed)
    return " ".join(failures) or score_test(outcome).message
