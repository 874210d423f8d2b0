"""Whether a plain result is the expected one, in every part."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograde.checker.forms import form, show
from autograde.checker.observe import Case
from autograde.checker.plain import Frame, Opaque, Series, arrays, parts, plain, unlabelled
from course.require import Array

# Takes the student's array, the expected one (of the same shape) and the case.
Comparison = Callable[[Array, Array, Case], bool]


def close(rtol: float = 1e-6, atol: float | Callable[[Case], float] = 0) -> Comparison:
    """Equal within a tolerance. `atol` may depend on the case, as one grid step does."""

    def compare(got: Array, expected: Array, case: Case) -> bool:
        # A value that is tiny beside its neighbours, as in a density's tail, need only be tiny.
        scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        slack = (atol(case) if callable(atol) else atol) + (1e-9 * scale or 1e-12)
        return bool(np.allclose(got, expected, rtol, slack, equal_nan=True))

    return compare


def agree(got: Any, expected: Any, case: Case, compare: Comparison) -> bool:
    def same(a: Any, b: Any) -> bool:
        if isinstance(b, np.ndarray):
            return a.size == b.size and compare(a.reshape(b.shape), b, case)
        return same_text(a, b) if isinstance(b, str) else bool(a == b)

    got = arranged(got, expected)
    return form(got) == form(expected) and all(map(same, parts(got), parts(expected)))


def numbers(value: Any) -> Array:
    return np.concatenate([[], *map(np.ravel, arrays(value))])


def is_telling(results: list[Any]) -> bool:
    """Many mistakes end in nothing but NaN, infinity, 0 or 1, so those do not tell which it was."""
    found = numbers(results)
    is_extreme = ~np.isfinite(found) | (np.abs(found) < 1e-12) | (np.abs(found - 1) < 1e-3)
    return not (found.size and is_extreme.all())


def gaps(got: Any, expected: Any) -> Array:
    """For each number of two results of one form, their difference as a share of the larger."""
    a, b = numbers(arranged(got, expected)), numbers(expected)
    shares: Array = np.abs(a - b) / np.maximum(np.abs(a), np.abs(b))
    return np.nan_to_num(shares)


def folded(text: str) -> str:
    return text.strip().casefold()


def same_text(a: str, b: str) -> bool:
    return folded(a) == folded(b)


def arranged(got: Any, expected: Any) -> Any:
    """With its rows and columns in the expected order, or with no labels if none are expected."""
    match got, expected:
        case Series(values, rows), Series():
            if _labels(rows) != _labels(expected.rows):
                return Opaque(f"values with the labels {show(rows)}, which are not the right ones")
            return Series(_reordered(values, rows, expected.rows), expected.rows)
        case Frame(columns, rows), Frame() if columns.keys() == expected.columns.keys():
            if _labels(rows) != _labels(expected.rows):
                return Frame(columns, rows if expected.rows else [])
            ordered = {n: _reordered(columns[n], rows, expected.rows) for n in expected.columns}
            return Frame(ordered, expected.rows)
        case Series(np.ndarray() | list() as values, rows), dict():
            return {row: plain(value) for row, value in zip(rows, values, strict=True)}
        case _, np.ndarray():
            return unlabelled(got)
        case dict(), dict():
            return {key: arranged(item, expected.get(key)) for key, item in got.items()}
        case list(), list() if len(got) == len(expected):
            return list(map(arranged, got, expected))
    return got


def _labels(rows: list[str]) -> list[str]:
    return sorted(map(folded, rows))


def _reordered(values: Any, rows: list[str], wanted: list[str]) -> Any:
    if rows == wanted or isinstance(values, Opaque):
        return values
    fold = str if set(rows) == set(wanted) else folded
    place = {fold(row): position for position, row in enumerate(rows)}
    picked = [values[place[fold(row)]] for row in wanted]
    return picked if isinstance(values, list) else np.array(picked)


def incomparable(expected: Any) -> str | None:
    """Why a reference's result cannot tell right answers from wrong ones, if it cannot."""
    found = parts(expected)
    for part in found:
        if isinstance(part, Opaque):
            return f"gives {part.what}, which cannot be compared"
    if expected is None:
        return "returns nothing"
    if found and all(isinstance(p, np.ndarray) and p.size and np.isnan(p).all() for p in found):
        return "gives only NaN"
    return None
