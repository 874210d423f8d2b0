"""What is wrong with the data that a cell gives to a fit, which is too slow to run again."""

import ast
import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograde.assignment.names import names
from autograde.assignment.slicing import needed, statement
from autograde.checker.verdict import Verdict
from autograde.selfcheck.apart import within
from autograde.selfcheck.pitfalls import at
from autograde.selfcheck.program import FAILURES, as_numbers
from autograde.selfcheck.source import Source
from autograde.selfcheck.start import Start

SECONDS = 0.05
Data = dict[str, Any]


def data_faults(start: Start, whole: Source) -> list[Verdict]:
    if start.donors.case:
        return []
    dicts = {n: v for n, v in start.program.namespace.items() if isinstance(v, dict)}
    return [*_idle(dicts, whole)] or [*_wrong(dicts, start, whole)]


def _idle(dicts: dict[str, Data], whole: Source) -> Iterator[Verdict]:
    """Data that the cell makes, while a fit is given their like from the notebook."""
    calls = (node for node in whole.values if isinstance(node, ast.Call))
    passed = {whole.of(n): n for call in calls for n in call.args if whole.of(n) in dicts}
    for own in sorted(whole.feeds.keys() & dicts.keys() - passed.keys()):
        for name in sorted(passed.keys() - whole.feeds.keys()):
            if dicts[name].keys() == dicts[own].keys():
                words = (
                    f"Your cell makes `{own}`, but line {passed[name].lineno} passes on `{name}`, "
                    "from elsewhere in the notebook."
                )
                yield at(passed[name], words, "notebook_variable")


def _wrong(dicts: dict[str, Data], start: Start, whole: Source) -> Iterator[Verdict]:
    for name in sorted(whole.feeds.keys() & dicts.keys()):
        alike = [right for right in _worked_data(start) if right.keys() == dicts[name].keys()]
        if len(alike) != 1:
            continue
        for key, right in alike[0].items():
            if words := _difference(as_numbers(dicts[name][key]), as_numbers(right)):
                where = f"In line {whole.feeds[name][0].lineno}, the `{key}` in `{name}`"
                yield at(whole.feeds[name][0], f"{where} {words}.", "wrong_data")
                return


def _worked_data(start: Start) -> Iterator[Data]:
    """The value of each dict that the worked answer writes out."""
    source = Source(start.trials.solution)
    program = [statement(node) for node in source.body]
    for position, outer in enumerate(source.body):
        for node in (node for node in ast.walk(outer) if isinstance(node, ast.Dict)):
            earlier = sorted(needed(names(source.of(node)).reads, program[:position]))
            variables = {"np": np, **start.program.namespace}
            with contextlib.suppress(*FAILURES), within(SECONDS):
                exec("\n".join(source.of(source.body[i]) for i in earlier), variables)
                yield eval(source.of(node), variables)


def _difference(yours: np.ndarray | None, right: np.ndarray | None) -> str:
    """Only what no other order of the rows would explain."""
    if yours is None or right is None or right.ndim > 1:  # a matrix may be coded another way
        return ""
    if yours.size != right.size:
        return f"has {yours.size} values, and should have {right.size}"
    yours, right = np.sort(yours, axis=None), np.sort(right, axis=None)
    if np.allclose(yours, right, rtol=0.02):
        return ""
    if right.size > 1 and right.any() and np.allclose(yours, yours.max() / right.max() * right):
        return f"is {yours.max() / right.max():.4g} times what it should be. Check its units"
    return "is not what the task gives the model"
