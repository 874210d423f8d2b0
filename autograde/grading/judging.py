"""Verdicts on course exercises, reached outside the process that ran the student's code."""

from collections.abc import Callable
from typing import Any

from autograde.checker.observe import Observation
from autograde.checker.verdict import Verdict, failed
from autograde.grading.execution.sandbox.box import Box
from autograde.grading.execution.steps import Step, run
from autograde.grading.job import Assignment, Check


def verdicts(
    observed: dict[tuple[int, str], Step], assignment: Assignment, new_box: Callable[[], Box]
) -> dict[tuple[int, str], Verdict]:
    """A verdict for each observation, by cell and exercise. Stan is run in a fresh sandbox."""
    found, in_sandbox = {}, {}
    for key, step in observed.items():
        check = assignment.checks[key[1]]
        if step.lost:
            found[key] = _lost(step)
        elif check.exercise.runs_source:
            in_sandbox[key] = Step(_judge, (check, step.result), replayed=False)
        else:
            found[key] = Verdict(**_judge(check, step.result))
    run(list(in_sandbox.values()), new_box, assignment.limits.cell_seconds)
    return found | {
        key: _lost(s) if s.lost else Verdict(**s.result) for key, s in in_sandbox.items()
    }


def _lost(step: Step) -> Verdict:
    return failed(f"Your answer {step.lost}.", mistake="stopped")


def _judge(check: Check, seen: Any) -> dict[str, Any]:
    try:
        texts: dict[str, Any] = {
            key: str(seen[key]) for key in ("stop", "error", "line", "borrowed")
        }
        flaw = str(seen["flaw"]) if check.partial_credit else ""
        observation = Observation(list(seen["outputs"]), flaw=flaw, **texts)
        verdict = check.exercise.judge(observation, check.seed)
        return vars(verdict) | ({} if check.partial_credit else {"credit": float(verdict.passed)})
    except Exception as error:  # a forged observation, or a fault in the declaration
        return vars(Verdict("unjudged", f"The checker failed with {type(error).__name__}: {error}"))
