"""Telling blank answers from those that crashed, and wrong results from one another."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from autograde.assignment.digests import digest
from autograde.assignment.names import answers_to
from autograde.checker.diagnosis.stops import kind_of
from autograde.checker.verdict import failed
from autograde.grading.job import Check
from autograde.grading.repair.rebuild import Repaired
from autograde.grading.result import Question
from autograde.grading.running import Outcome

NO_CRASH = ("", "AssertionError", "NotImplementedError")


def with_crashes(outcomes: list[Outcome], work: Repaired) -> list[Outcome]:
    """A check finds nothing under an answer that never ran, yet that answer was attempted."""
    return [_explained(one, outcomes, work) if one.cell.is_test else one for one in outcomes]


def _explained(test: Outcome, outcomes: list[Outcome], work: Repaired) -> Outcome:
    answers = {cell.name for cell in answers_to(test.cell, work.cells)}
    tried = [one for one in outcomes if one.cell.name in answers & work.answers.keys()]
    broken = next((one for one in tried if one.lost or _is_crash(one.error)), None)
    verdicts = dict(test.verdicts)
    for name in (name for name in verdicts if verdicts[name].state == "unattempted"):
        if broken:
            kind = kind_of(broken.error)
            words = f"with `{kind}`" if kind else "before its end"
            verdicts[name] = failed(f"Your answer's cell stopped {words}.")
        elif tried and test.seen[name].get("stop") == "missing":
            verdicts[name] = failed(f"Your answer does not set `{name}`. Check its spelling.")
    raised = any(seen.get("stop") == "error" for seen in test.seen.values())
    crashed = bool(broken or raised or test.lost or _is_crash(test.error))
    return replace(test, verdicts=verdicts, crashed=crashed, blank=bool(answers) and not tried)


def _is_crash(error: str) -> bool:
    return re.sub(r"(?s):.*", "", error) not in NO_CRASH


def described(question: Question, test: Outcome, checks: Mapping[str, Check]) -> Question:
    """With what the report counts and the marking page groups by."""
    passed = not test.error and all(verdict.passed for verdict in test.verdicts.values())
    if (passed and question.score == question.points) or question.mistake == "not_attempted":
        return question
    if test.blank and not test.verdicts and question.score == 0 and test.error:
        return replace(question, mistake="not_attempted")
    question = replace(question, vague=not _is_declared(test, checks))
    if test.crashed or question.mistake == "stopped":
        return replace(question, crashed=True)
    if not test.seen or any(seen.get("stop") != "" for seen in test.seen.values()):
        return question
    results = json.dumps([seen.get("outputs") for seen in test.seen.values()], default=_rounded)
    return replace(question, result=digest(results)[:16])


def _is_declared(test: Outcome, checks: Mapping[str, Check]) -> bool:
    """Whether all that is wrong is one mistake that the exercise's author wrote out."""
    failures = [(name, verdict) for name, verdict in test.verdicts.items() if not verdict.passed]
    return len(failures) == 1 and any(
        mistake.name == verdict.mistake and mistake.message in verdict.message
        for name, verdict in failures
        for mistake in checks[name].exercise.mistakes
    )


def _rounded(value: Any) -> Any:
    """To six figures, so that the order of a sum makes no other result."""
    if not isinstance(value, np.ndarray):
        return vars(value)
    fraction, exponent = np.frexp(
        value.astype(float) * 1.1
    )  # off the powers of two, where it jumps
    return [value.shape, digest([(fraction.round(6) + 0.0).tobytes(), exponent.tobytes()])]
