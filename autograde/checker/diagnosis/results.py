"""Patterns in a result that is not the expected one: its form, then finiteness, then values."""

from typing import Any

import numpy as np

from autograde.checker.compare import arranged, same_text
from autograde.checker.forms import Form, form, in_words
from autograde.checker.plain import Distribution, arrays, parts
from autograde.checker.verdict import Verdict, failed


def misshapen(got: Any, expected: Form) -> Verdict:
    if got is None:
        return failed(
            "Your answer is `None`. A function needs a `return`: printing is not returning."
        )
    return failed(
        "The result does not have the form that the task asks for.",
        f"Expected {in_words(expected)}, but got {in_words(form(got))}.",
    )


def malformed(got: Any, expected: Any) -> Verdict | None:
    """What is wrong with a result before its values are looked at, if anything."""
    got = arranged(got, expected)
    if form(got) != form(expected):
        return misshapen(got, form(expected))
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
    a, b = (np.concatenate([[], *map(np.ravel, arrays(value))]) for value in (got, expected))
    if b.size and np.allclose(a, -b, rtol=1e-4, atol=0):
        return failed("The size is right but the sign is wrong.")
    if b.size and np.allclose(a, 100 * b, rtol=0.02, atol=0):
        return failed("This is 100 times too large. Give a probability, not a percentage.")
    if b.size > 1 and np.allclose(a[::-1], b, rtol=1e-4, atol=0):
        return failed("These are the right numbers in reverse order.")
    if b.size > 2 and np.ptp(b) > 0:
        factor, every = a @ b / (b @ b), "The shape is right, but every value is"
        if factor and np.allclose(a, factor * b, rtol=1e-4, atol=1e-9 * np.abs(a).max()):
            return failed(
                f"{every} off by the same factor.", f"{every} {factor:.4g} times what it should be."
            )
        if np.allclose(a - b, (a - b)[0]):
            return failed(f"{every} off by the same amount.", f"{every} off by {(a - b)[0]:.4g}.")
    if b.size and np.allclose(a, b, rtol=0.02, atol=0):
        return failed(
            "This is close, but not close enough. Do not round, and check the small terms."
        )
    return failed("The result has the right form but not the right value.")
