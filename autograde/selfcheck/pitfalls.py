"""Numerical traps that show in a Python answer's own values, whatever the task."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral

import numpy as np

from autograde.checker.verdict import Verdict, failed
from autograde.selfcheck.program import as_numbers
from autograde.selfcheck.source import Source, callee, quoted, subject, symbol
from autograde.selfcheck.start import Start


def pitfalls(start: Start, whole: Source) -> list[Verdict]:
    totals = *_early_totals(whole), *_moving_totals(whole)
    return [*_lost_numbers(start), *totals, *_positions(start), *_floors(whole)]


def at(node: ast.expr | ast.stmt, words: str, mistake: str | None = None) -> Verdict:
    return replace(failed(words, mistake=mistake), line=node.lineno)


def _lost_numbers(start: Start) -> Iterator[Verdict]:
    """Where a result that is not finite first went wrong."""
    result, source = as_numbers(start.trace.result), start.program.source
    if result is None or np.isfinite(result).all():
        return
    for node, value in start.trace.held.items():
        numbers, code = as_numbers(value), quoted(source.of(node))
        if numbers is None or not isinstance(node, ast.Call | ast.BinOp) or not numbers.size:
            continue
        if callee(node) in ("exp", "prod") and not numbers.any():
            words = "is so small that the computer holds it as 0. Stay on the log scale for longer."
            yield at(node, f"In line {node.lineno}, {code} {words}", "underflow")
            return
        if np.isnan(numbers).any() or (numbers == np.inf).any() or np.isinf(numbers).all():
            kind = "NaN" if np.isnan(numbers).any() else "infinite"
            words = f"It first happens in line {node.lineno}, where {code} is {kind}."
            yield at(node, words, "overflow" if callee(node) == "exp" else None)
            return


def _early_totals(whole: Source) -> Iterator[Verdict]:
    for loop in (node for node in whole.nodes if isinstance(node, ast.For | ast.While)):
        totals = {
            whole.of(s.target)
            for s in loop.body
            if isinstance(s, ast.AugAssign) and symbol(s) == "+"
        }
        for node in ast.walk(loop):
            match node:
                case ast.BinOp(_, ast.Div(), divisor) if whole.of(divisor) in totals:
                    words = (
                        f"you divide by `{whole.of(divisor)}` while the loop is still adding it up"
                    )
                    yield at(node, f"In line {node.lineno}, {words}.", "total_unfinished")


def _moving_totals(whole: Source) -> Iterator[Verdict]:
    """A loop that divides each element by a total of the array that it is overwriting."""
    for loop in (node for node in whole.nodes if isinstance(node, ast.For | ast.While)):
        inside = list(ast.walk(loop))
        for node in inside:
            match node:
                case ast.AugAssign(ast.Subscript(array, ast.Name()), ast.Div(), divisor):
                    pass
                case ast.Assign(
                    [ast.Subscript(array, ast.Name())], ast.BinOp(_, ast.Div(), divisor)
                ):
                    pass
                case _:
                    continue
            feeds = (value for value in whole.feeds.get(whole.of(divisor), ()) if value in inside)
            parts = (part for value in (divisor, *feeds) for part in ast.walk(value))
            for call in (part for part in parts if isinstance(part, ast.Call)):
                summed = subject(call) if callee(call) in ("sum", "trapezoid") else None
                if summed and whole.of(summed) == whole.of(array):
                    words = (
                        f"{quoted(whole.of(call))} is worked out again in each pass, while the "
                        f"loop overwrites `{whole.of(array)}`. Each element gets another divisor."
                    )
                    yield at(call, f"In line {call.lineno}, {words}", "total_changes")
                    return


def _positions(start: Start) -> Iterator[Verdict]:
    """One that is far past the end. NumPy cuts such a slice short without a word."""
    held, source = start.trace.held, start.program.source
    for node in (node for node in source.values if isinstance(node, ast.Subscript)):
        shape = held[node.value].shape if isinstance(held.get(node.value), np.ndarray) else ()
        for axis, length in zip(getattr(node.slice, "elts", [node.slice]), shape, strict=False):
            limit = (axis.upper or axis.lower or axis) if isinstance(axis, ast.Slice) else axis
            if isinstance(held.get(limit), Integral) and held[limit] > 2 * length:
                words = (
                    f"{quoted(source.of(limit))} is used as a position, but it is far past the end "
                    f"of {quoted(source.of(node.value))}. An index takes positions, and not the "
                    "values that stand at them."
                )
                yield at(node, f"In line {node.lineno}, {words}", "value_for_position")
                return


def _floors(whole: Source) -> Iterator[Verdict]:
    inside_logs = (n for log in whole.values if callee(log) == "log" for n in ast.walk(log))
    for node in inside_logs:
        match node:
            case ast.Constant(float() as tiny) if 0 < tiny < 1e-10:
                words = (
                    f"the tiny `{whole.of(node)}` keeps the log finite, but it stands in for any "
                    "value that is smaller, or has underflowed. Stay on the log scale instead."
                )
                yield at(node, f"In line {node.lineno}, {words}", "underflow")
                return
