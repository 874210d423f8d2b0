"""Patterns in a result that is not the expected one: its form, then finiteness, then values."""

import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from autograde.checker.compare import arranged, numbers, same_text
from autograde.checker.credit import MOST_PARTS, Part
from autograde.checker.forms import Form, form, in_words, listed
from autograde.checker.plain import Distribution, arrays, parts, unlabelled
from autograde.checker.verdict import Verdict, fact, failed
from course.require import Array

WRONG_VALUE = failed("The result has the right form but not the right value.")
ROUNDED = failed("This is rounded too far. Give more digits.", mistake="rounded")
TRANSPOSED = failed("Its rows and columns are the wrong way round.")
PROBABILITY = "probab|chance|share|p_value|risk|membership|_given_"  # in an exercise's id
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def misshapen(got: Any, expected: Form) -> Verdict:
    if got is None:
        return failed(
            "Your answer is `None`. A function needs a `return`: printing is not returning.",
            mistake="no_return",
        )
    return failed(
        "The result does not have the form that the task asks for.",
        f"Expected {in_words(expected)}, but got {in_words(form(got))}.",
    )


def malformed(got: Any, expected: Any) -> Verdict | None:
    """What is wrong with a result before its values are looked at, if anything."""
    got = arranged(got, expected)
    if form(got) != form(expected):
        verdict = misshapen(got, form(expected))
        are_arrays = isinstance(got, np.ndarray) and isinstance(expected, np.ndarray)
        if are_arrays and got.T.shape == expected.shape:
            return replace(verdict.then(TRANSPOSED), mistake="transposed")
        return verdict
    for a, b in zip(arrays(got), arrays(expected), strict=True):
        if (~np.isfinite(a.ravel()) & np.isfinite(b.ravel())).any():
            return failed(
                f"The result contains {'NaN' if np.isnan(a).any() else 'infinity'}. Look for a "
                "division by zero, the log of zero or of a negative number, or a product so "
                "small that it became zero."
            )
    return None


def discrepancy(got: Any, expected: Any) -> Verdict:
    """For a result of the right form."""
    got = arranged(got, expected)
    if isinstance(expected, Distribution):
        return failed("This is not the right distribution. Check its family and its parameters.")
    pairs = zip(parts(got), parts(expected), strict=True)
    if any(isinstance(b, str) and not same_text(a, b) for a, b in pairs):
        return failed("A name or a piece of text in the result is not the right one.")
    a, b = numbers(got), numbers(expected)
    if b.size and np.allclose(a, -b, rtol=1e-4, atol=0):
        return failed("The size is right but the sign is wrong.")
    if b.size and np.allclose(a, 100 * b, rtol=0.02, atol=0):
        return failed(
            "This is 100 times too large. Give a probability, not a percentage.",
            mistake="percentage",
        )
    if b.size > 1 and np.allclose(a[::-1], b, rtol=1e-4, atol=0):
        return failed("These are the right numbers in reverse order.", mistake="reversed")
    if b.size > 2 and np.allclose(np.sort(a), np.sort(b), rtol=1e-4, atol=0):
        return failed("These are the right numbers in another order.", mistake="reordered")
    if b.size > 2 and np.ptp(b) > 0:
        factor, every = a @ b / (b @ b), "The shape is right, but every value is"
        if factor and np.allclose(a, factor * b, rtol=1e-4, atol=1e-9 * np.abs(a).max()):
            return failed(
                f"{every} off by the same factor.", f"{every} {factor:.4g} times what it should be."
            )
        if np.allclose(a - b, (a - b)[0]):
            return failed(f"{every} off by the same amount.", f"{every} off by {(a - b)[0]:.4g}.")
    if b.size and (a % 1).any() and np.any([a == b.round(n) for n in range(1, 7)], axis=0).all():
        return ROUNDED
    if b.size and np.allclose(a, b, rtol=0.02, atol=0):
        return failed("This is close, but not close enough.")
    return WRONG_VALUE


def impossible(name: str, got: Any, expected: Any, given: Mapping[str, Any]) -> Verdict | None:
    """What no answer of this kind could be. `given` are the inputs, which may hold its grid."""
    got, expected = unlabelled(got), unlabelled(expected)
    if not isinstance(expected, np.ndarray) or form(got) != form(expected) or (expected < 0).any():
        return None
    for step in _cell_sizes(expected, given):
        ends = abs(got.flat[0] + got.flat[-1]) * step / 2  # which the trapezoid rule leaves out
        if np.isclose(expected.sum() * step, 1, 0.02) and abs(got.sum() * step - 1) > 0.03 + ends:
            words = "A density has an area of 1, and the area under yours is {}."
            return fact(words.format("not"), words.format(f"{got.sum() * step:.3g}"))
    adds_up = expected.size > 1 and np.isclose(expected.sum(), 1)
    if (adds_up or re.search(PROBABILITY, name)) and expected.max(initial=0) <= 1:
        outside = got[(got < 0) | (got > 1)]
        if outside.size:
            words = "A probability lies between 0 and 1, and yours {}."
            return fact(words.format("does not"), words.format(f"is {outside[0]:.3g}"))
    if adds_up and not np.isclose(got.sum(), 1, 0.005):
        words = "These probabilities should add up to 1, and yours {}."
        return fact(words.format("do not"), words.format(f"add up to {got.sum():.3g}"))
    return None


def _cell_sizes(density: Array, given: Mapping[str, Any]) -> list[float]:
    """The sizes that a cell of the density's grid may have."""
    grids = [v for v in given.values() if isinstance(v, np.ndarray) and v.dtype.kind == "f"]
    along = [
        [g[1] - g[0] for g in grids if g.shape == (length,) and np.ptp(np.diff(g)) < 1e-9]
        for length in density.shape
        if length > MOST_PARTS
    ]
    named = [given[key] for key in ("delta", "step") if isinstance(given.get(key), float)]
    return [*map(math.prod, itertools.product(*along)), *named] if along else []


def partly_right(right: Mapping[Part, bool]) -> Verdict | None:
    if not any(right.values()) or all(right.values()):
        return None

    def named(state: bool) -> str:
        found = [part for part in right if right[part] == state]
        words = listed(f"the {ORDINALS[p]}" if isinstance(p, int) else f"`{p}`" for p in found)
        return f"{words} {'is' if len(found) == 1 else 'are'}"

    words = f"Of its {len(right)} parts, {named(True)} right, and {named(False)} not."
    is_labelled = any(isinstance(part, str) for part in right)  # and a label may be an input
    return failed("Some of its parts are right, and some are not." if is_labelled else words, words)
