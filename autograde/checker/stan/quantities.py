"""Whether a Stan program's generated quantities and transformed parameters are the reference's."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograde.checker.distributions import contrast, distance, spread
from autograde.checker.forms import describe, show
from autograde.checker.stan.errors import undefined
from autograde.checker.stan.probes import Behaviour
from autograde.checker.verdict import Verdict, failed
from course.require import Array


def difference(name: str, yours: Behaviour, right: Behaviour) -> Verdict | None:
    for mine, theirs in zip(yours.quantities, right.quantities, strict=True):
        if (name in mine) != (name in theirs):
            return undefined(name)
        if name in mine and (problem := _draws_difference(mine[name], theirs[name])):
            gist, particulars = problem
            words = f"`{name}` {gist}"
            return failed(f"{words}.", f"{words}{particulars}.", "wrong_quantity")
    if not all(name in draws and _is_fixed(draws[name]) for draws in right.quantities):
        return None
    for (point, mine), (_, theirs) in zip(yours.elsewhere, right.elsewhere, strict=True):
        if name in mine and name in theirs:
            a, b = mine[name][0], theirs[name][0]
            if not np.isclose(a, b, 1e-6, 1e-9)[np.isfinite(a) & np.isfinite(b)].all():
                words = f"`{name}` is right near the data, but not for all values of the parameters"
                example = f": with `{point}` it is `{show(a)}`, and should be `{show(b)}`"
                return failed(f"{words}.", f"{words}{example}.", "wrong_quantity")
    return None


def _is_fixed(draws: Array) -> bool:
    """A few draws show most random ones to be so."""
    return all(np.allclose(some, draws[0], 1e-7, 1e-9, True) for some in (draws[:9], draws))


def _draws_difference(mine: Any, theirs: Any) -> tuple[str, str] | None:
    """In words that give none of the data away, and then with the numbers."""
    if mine.shape[1:] != theirs.shape[1:]:
        got, wanted = (describe(np.asarray(draws[0])) for draws in (mine, theirs))
        return "has the wrong size", f": it holds {got}, and should hold {wanted}"
    if np.isnan(mine).any() and not np.isnan(theirs).any():
        return "has no value: part of it is never assigned, or an argument is out of range", ""
    if _is_fixed(mine) and not _is_fixed(theirs):
        return "is the same every time for given parameters. It should be drawn with an `_rng`", ""
    if _is_fixed(theirs) and not _is_fixed(mine):
        return "is random, but should be a fixed function of the parameters and the data", ""
    if _is_fixed(mine):
        if np.allclose(mine[0], theirs[0], 1e-6, 1e-9, True):
            return None
        got, wanted = (show(np.asarray(draws[0])) for draws in (mine, theirs))
        return "has the wrong value", f": `{got}` where it should be `{wanted}`"
    for (label, a), (_, b) in zip(_features(mine), _features(theirs), strict=True):
        if distance(a, b) > 1:
            how = contrast(a, b)
            return "has the wrong distribution", (
                f": {label} has {spread(a)} (expected {spread(b)})"
                + (f". {how.message[:-1]}" if how else "")
            )
    return None


def _features(draws: Array) -> Iterator[tuple[str, Array]]:
    draws = draws.reshape(len(draws), -1)
    yield "its first value" if draws.shape[1] > 1 else "it", draws[:, 0]
    if draws.shape[1] > 1:
        yield "its last value", draws[:, -1]
        yield "the average of its values", draws.mean(axis=1)
        yield "the spread of its values", draws.std(axis=1)
