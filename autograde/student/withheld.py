"""Checks in a test released without its declarations: is there an answer, and does it run?"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from autograde.checker import Exercise, plain
from autograde.checker.exercise import SELF_CHECK_SEED, stopped
from autograde.checker.observe import Request, observe
from autograde.checker.stan.programs import invalid
from autograde.checker.verdict import Verdict

FLAG = "--withheld"
FILE = "sample_inputs.json"


def sample_inputs(withheld: Iterable[Exercise]) -> bytes:
    """One set of arguments for each exercise, with nothing about what it should return."""
    samples = {}
    for exercise in withheld:
        cases = exercise.request(SELF_CHECK_SEED).cases[:1]
        storable = not any(callable(value) for case in cases for value in case.values())
        samples[exercise.id] = {"cases": cases if storable else [], "stan": exercise.runs_source}
    return plain.dumps(samples)


def _samples(folder: Path) -> dict[str, Any]:
    return dict(plain.loads((folder / FILE).read_bytes())) if (folder / FILE).exists() else {}


def covers(name: str, folder: Path) -> bool:
    return name in _samples(folder)


def check(name: str, answer: Any, folder: Path) -> Verdict:
    sample = _samples(folder).get(name, {"cases": [], "stan": False})
    request = Request(sample["cases"])
    seen = observe(answer, request)
    if seen.stop:
        return stopped(name, seen, request)
    if sample["stan"] and (verdict := invalid(name, seen.outputs[0])):
        return verdict
    state = "is there and runs" if request.cases else "is there"
    return Verdict("recorded", f"Your answer {state}. Whether it is right is decided in grading.")
