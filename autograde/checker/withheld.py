"""Checks in a test released without its declarations: is there an answer of the right form?

Students get an outline of each exercise: its names, its shapes and one set of inputs.
"""

import numbers
from pathlib import Path
from typing import Any

import numpy as np

from autograde.checker import plain
from autograde.checker.compare import arranged
from autograde.checker.diagnosis.results import misshapen
from autograde.checker.diagnosis.stops import stopped
from autograde.checker.exercise import SELF_CHECK_SEED, Exercise, working_in
from autograde.checker.forms import form
from autograde.checker.observe import Case, Observation, Request, observe, takes_arguments
from autograde.checker.stan import interface
from autograde.checker.stan.programs import StanProgram, invalid
from autograde.checker.values import Choice
from autograde.checker.verdict import Verdict
from course.stan.source import text_of

FLAG = "--withheld"
FILE = "sample_inputs.json"

Outline = dict[str, Any]


def outline(exercise: Exercise, grading_seed: int) -> Outline:
    if isinstance(exercise, Choice):
        return {"choice": True}
    with working_in(exercise.folder):
        if isinstance(exercise, StanProgram):
            sets = exercise.data_sets(SELF_CHECK_SEED)
            sample = _sample(sets, exercise.data_sets(grading_seed))
            data = None if sample is None else sets[sample]
            names = interface.of(text_of(exercise.reference), list(sets[0]), data)
            return {"stan": names | {"quantities": list(exercise.quantities)}}
        cases = exercise.request(SELF_CHECK_SEED).cases
        accepted = exercise.accepted(SELF_CHECK_SEED)
    sample = _sample(cases, exercise.request(grading_seed).cases) if cases else 0
    if sample is None:
        return {"arguments": list(cases[0])}
    return {"cases": cases[sample : sample + 1], "forms": list(map(form, accepted[sample]))}


def _sample(cases: list[Case], graded: list[Case]) -> int | None:
    """The first case that can be written to a file, and that grading does not use."""
    used = {plain.dumps(case) for case in graded if _storable(case)}
    for position, case in enumerate(cases):
        if _storable(case) and plain.dumps(case) not in used:
            return position
    return None


def _storable(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _storable(item) for key, item in value.items())
    if isinstance(value, list | tuple):
        return all(map(_storable, value))
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "iuf"
    return value is None or isinstance(value, str | numbers.Real | np.random.Generator)


def outlines(folder: Path) -> dict[str, Outline]:
    return dict(plain.loads((folder / FILE).read_bytes())) if (folder / FILE).exists() else {}


def check(name: str, answer: Any, wanted: Outline) -> Verdict:
    request = Request(wanted.get("cases", []))
    seen = observe(answer, request)
    if seen.stop:
        return stopped(name, seen, request)
    if "arguments" in wanted and not takes_arguments(answer, len(wanted["arguments"])):
        case = dict.fromkeys(wanted["arguments"])
        return stopped(name, Observation(stop="signature"), Request([case]))
    if verdict := _fault(name, seen.outputs[0], wanted):
        return verdict
    state = "is there and runs" if request.cases else "is there"
    return Verdict("recorded", f"Your answer {state}. Whether it is right is decided in grading.")


def _fault(name: str, got: Any, wanted: Outline) -> Verdict | None:
    if wanted.get("choice"):
        return Choice(name).fault([got], SELF_CHECK_SEED)
    if program := wanted.get("stan"):
        if verdict := invalid(name, got):
            return verdict
        if isinstance(program, dict):
            return interface.fault(got, **program)
    forms = wanted.get("forms")
    readings = (got, plain.unlabelled(got), arranged(got, {}))
    if forms and not any(form(reading) in forms for reading in readings):
        return misshapen(got, forms[0])
    return None
