"""Verdicts on course exercises, reached outside the process that ran the student's code."""

import threading
from collections.abc import Callable
from typing import Any

from autograde import exercises
from autograde.checker.observe import Observation
from autograde.checker.verdict import Verdict
from autograde.grading.execution.sandbox.box import Box
from autograde.grading.execution.steps import Step, run
from autograde.grading.model import Assignment

_one_at_a_time = threading.Lock()  # judging redirects sys.stdout, and Dask workers have threads


def verdicts(
    observed: dict[tuple[int, str], Step], assignment: Assignment, new_box: Callable[[], Box]
) -> dict[tuple[int, str], Verdict]:
    """A verdict for each observation, by cell and exercise. Stan is run in a fresh sandbox."""
    found, in_sandbox = {}, {}
    for key, step in observed.items():
        name = key[1]
        arguments = (name, assignment.declarations, step.result, assignment.seeds[name])
        if step.lost:
            found[key] = _lost(step)
        elif exercises.locate(name, assignment.declarations)[1].runs_source:
            in_sandbox[key] = Step(_judge, arguments, replayed=False)
        else:
            with _one_at_a_time:
                found[key] = Verdict(**_judge(*arguments))
    run(list(in_sandbox.values()), new_box, assignment.cell_seconds)
    return found | {
        key: _lost(s) if s.lost else Verdict(**s.result) for key, s in in_sandbox.items()
    }


def _lost(step: Step) -> Verdict:
    return Verdict("failed", f"Your answer {step.lost}.", "stopped")


def _judge(name: str, declarations: str, seen: Any, seed: int) -> dict[str, Any]:
    exercise = exercises.locate(name, declarations)[1]
    try:
        texts = {key: str(seen[key]) for key in ("stop", "error", "line", "borrowed")}
        return vars(exercise.judge(Observation(list(seen["outputs"]), **texts), seed))
    except Exception as error:  # a forged observation, or a fault in the declaration
        return vars(Verdict("unjudged", f"The checker failed with {type(error).__name__}: {error}"))
