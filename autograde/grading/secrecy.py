"""What a student may see of their graded notebook. This is decided here and nowhere else."""

import dataclasses

from autograde.checker.diagnosis.stops import kind_of
from autograde.checker.verdict import Verdict
from autograde.grading.running import Outcome


def for_student(outcome: Outcome) -> Outcome:
    """With none of grading's inputs, and no text chosen by code that may have seen one."""
    secret = set(outcome.verdicts) if outcome.near_hidden_tests else outcome.given_inputs
    verdicts = {
        name: _gist(verdict) if name in secret else verdict
        for name, verdict in outcome.verdicts.items()
    }
    if not outcome.near_hidden_tests:
        return dataclasses.replace(outcome, verdicts=verdicts)
    return dataclasses.replace(
        outcome,
        source=outcome.cell.source,
        outputs=[],
        error=kind_of(outcome.error) or ("Exception" if outcome.error else ""),
        verdicts=verdicts,
    )


def _gist(verdict: Verdict) -> Verdict:
    fallback = "" if verdict.passed else "This is not right on the inputs that grading uses."
    return Verdict(verdict.state, verdict.gist or fallback, verdict.mistake, credit=verdict.credit)
