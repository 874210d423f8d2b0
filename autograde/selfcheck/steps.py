"""Looking for an exercise's declared steps among the student's values."""

import ast
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograde.checker import Step
from autograde.checker.compare import gaps
from autograde.checker.credit import MOST_PARTS
from autograde.checker.distributions import distance
from autograde.checker.exercise import SELF_CHECK_SEED
from autograde.checker.values import NEARLY
from autograde.checker.verdict import Verdict, failed
from autograde.selfcheck.program import Trace, as_numbers
from autograde.selfcheck.source import Source, quoted
from autograde.selfcheck.start import Start
from autograde.selfcheck.trials import TRACE_SECONDS, Place


def _steps_at(
    start: Start, whole: Source, trace: Trace, place: Place
) -> dict[int, tuple[str, int]]:
    """For each step among the student's values on this case, what to call it and its line."""
    trials, program = start.trials, start.program
    assigned = program.source.assigned
    values = [(assigned[n], n.lineno, v) for n, v in trace.held.items() if n in assigned]
    if not start.donors.case:
        values += [(n, at[-1].lineno, program.namespace.get(n)) for n, at in whole.feeds.items()]
    values = [value for value in values if value[0] != program.name]
    values += [
        (program.source.of(n), n.lineno, v)
        for n, v in trace.held.items()
        if not isinstance(n, ast.Name)
    ]
    numeric = [(code, line, got) for code, line, v in values if (got := as_numbers(v)) is not None]
    # A step that is off by nearly as much as the result may well be the cause.
    off = gaps(start.trace.result, trials.expected[0]).max(initial=0)
    slack = min(NEARLY, off / 10)
    found = {}
    for position, step in enumerate(trials.steps):
        wanted = np.asarray(trials.step(position, place), dtype=float)
        for code, line, got in numeric:
            if position not in found and _is_step(got, wanted, step, slack):
                found[position] = code, line
    return found


def last_right_step(start: Start, whole: Source) -> Iterator[Verdict]:
    trials = start.trials
    found = _steps_at(start, whole, start.trace, trials.probe)
    for place in set(trials.places(SELF_CHECK_SEED)) - {trials.probe}:  # one case may hide a fault
        if found and not trials.is_random:
            trace = start.program.trace(trials.case(place), TRACE_SECONDS)
            found = {i: found[i] for i in found.keys() & _steps_at(start, whole, trace, place)}
    # Draws match loosely, so they count only if the steps before them do.
    for position, step in enumerate(trials.steps):
        if step.up_to == "chance" and not found.keys() >= set(range(position)):
            found.pop(position, None)
    absent = {i: step.name for i, step in enumerate(trials.steps) if i not in found}
    if not found:
        return  # they may have taken another route
    code, line = found[last := max(found)]
    if absent and min(absent) < last:
        return  # they have taken another route, which shares only this much with the steps
    words = (
        f"The last step that is right is {trials.steps[last].name}: {quoted(code)}, in line {line}."
    )
    if last + 1 in absent:
        words += f" After it, no value in your cell matches {absent[last + 1]}."
    else:
        words += " The fault is in the rest of the calculation."
    uses = (use.lineno for use in whole.variables if use.id == code and use.lineno > line)
    yield replace(failed(words), line=min(uses, default=line))


def _is_step(got: np.ndarray, wanted: np.ndarray, step: Step, slack: float) -> bool:
    if step.up_to == "chance":
        a, b = (draws.ravel()[:: 1 + draws.size // 20_000] for draws in (got, wanted))
        return got.size >= 200 and distance(a, b, false_rejection=0.001) <= 1
    if wanted.size == 1 and wanted % 1 and got.size <= MOST_PARTS:  # one of a few probabilities
        return bool(np.isclose(got, wanted, slack, 0).any())
    if got.size != wanted.size:
        return False
    for a in (got, got.T):
        a, b = a.ravel(), wanted.ravel()
        peak = np.argmax(b)
        if step.up_to == "constant":
            a, b = np.exp(a - a[peak]), np.exp(b - b[peak])
        elif step.up_to == "factor":
            a, b = a / a[peak], b / b[peak]
        if np.allclose(a, b, rtol=slack, atol=1e-6 * np.abs(b[np.isfinite(b)]).max(initial=0)):
            return True
    return False
