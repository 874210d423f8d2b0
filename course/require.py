"""Checks on arguments. Each raises a ValueError that says what is wrong."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def finite(name: str, values: ArrayLike) -> Array:
    """The values as a float array, with no NaN or infinity. Integers could overflow."""
    array = np.asarray(values)
    if array.dtype.kind in "cmM":  # NumPy would turn these into numbers of its own choosing
        raise ValueError(f"{name} must be real numbers, not {array.dtype}. Convert it first.")
    array = np.asarray(array, dtype=float)
    if isinstance(values, np.ma.MaskedArray):
        array = np.where(values.mask, np.nan, array)
    if array.size == 0:
        raise ValueError(f"{name} is empty.")
    if not np.isfinite(array).all():
        first = int(np.argmin(np.isfinite(array)))
        raise ValueError(
            f"{name} has {array.flat[first]} at position {first}. "
            "Remove or replace missing and infinite values."
        )
    return array


def vector(name: str, values: ArrayLike) -> Array:
    """The values as a finite, one-dimensional array."""
    array = finite(name, values)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but has shape {array.shape}.")
    return array


def non_negative(name: str, values: ArrayLike) -> Array:
    array = finite(name, values)
    if array.min() < 0:
        raise ValueError(f"{name} cannot be negative, but got {array.min():g}.")
    return array


def positive(name: str, values: ArrayLike) -> Array:
    array = finite(name, values)
    if array.min() <= 0:
        raise ValueError(f"{name} must be positive, but got {array.min():g}.")
    return array


def probability(name: str, values: ArrayLike) -> Array:
    array = non_negative(name, values)
    if array.max() > 1:
        raise ValueError(f"{name} must be between 0 and 1, but got {array.max():g}.")
    return array


def count(name: str, values: ArrayLike) -> Array:
    array = non_negative(name, values)
    if (array % 1).any():
        raise ValueError(f"{name} is a count, so it must be a whole number.")
    return array


def whole(name: str, value: float) -> int:
    """One count, as a Python integer."""
    return int(count(name, value))


def successes(x: ArrayLike, n: ArrayLike) -> tuple[Array, Array]:
    """x successes in n trials."""
    x, n = aligned(x=x, n=n)
    x, n = count("x", x), count("n", n)
    if (x > n).any():
        raise ValueError(f"There cannot be more successes than trials, but x = {x} and n = {n}.")
    return x, n


def chains(name: str, values: ArrayLike) -> Array:
    """One parameter's draws, indexed [chain, draw]. A data frame may have a column for each."""
    array = np.atleast_2d(finite(name, values))
    rows, columns = array.shape[:2]
    chains_are_columns = columns == 1 or hasattr(values, "columns")
    if array.ndim == 2 and rows > columns and chains_are_columns:
        return array.T
    if array.ndim > 2 or rows > max(columns, 10):
        raise ValueError(
            f"{name} needs a row of draws for each chain, but has shape {array.shape}. "
            "Give one parameter at a time, and transpose it if the chains are its columns."
        )
    return array


def aligned(**arguments: Any) -> list[Any]:
    """The arguments, with pandas rows that share their labels put in the order of the first.

    Anything else pairs up by position: arrays, unrelated labels, and plain row numbers.
    """
    labelled = [name for name, values in arguments.items() if hasattr(values, "reindex")]
    for name in labelled[1:]:
        wanted, found = arguments[labelled[0]].index, arguments[name].index
        if wanted.equals(found) or not wanted.isin(found).any():
            continue
        if found.is_unique and wanted.is_unique and set(found) == set(wanted):
            arguments[name] = arguments[name].reindex(wanted)
        elif not any(hasattr(labels, "step") for labels in (wanted, found)):  # a RangeIndex
            raise ValueError(
                f"The labels of {labelled[0]} and {name} do not match one to one. "
                "Give them the same labels, or use .to_numpy() to pair them by position."
            )
    return list(arguments.values())


def vectors(**arguments: ArrayLike) -> list[Array]:
    """The arguments as aligned vectors of one length."""
    pairs = zip(arguments, aligned(**arguments), strict=True)
    arrays = {name: vector(name, values) for name, values in pairs}
    same_shape(**arrays)
    return list(arrays.values())


def same_shape(**arrays: Array) -> None:
    if len({array.shape for array in arrays.values()}) > 1:
        shapes = " and ".join(f"{name} has shape {a.shape}" for name, a in arrays.items())
        raise ValueError(f"The shapes must agree, but {shapes}.")


def even_grid(name: str, values: ArrayLike) -> Array:
    """The values as an increasing grid with one step throughout."""
    grid = vector(name, values)
    steps = np.diff(grid)
    if len(grid) < 2 or steps.min() <= 0:
        raise ValueError(f"The grid {name} needs at least two points, in increasing order.")
    if np.ptp(steps) > 1e-4 * steps.max():
        raise ValueError(
            f"The grid {name} is uneven: its steps run from {steps.min():g} to {steps.max():g}. "
            "Make it with np.linspace."
        )
    return grid


def ordered(low: float, high: float) -> None:
    if not low <= high:
        raise ValueError(f"low must not be above high, but low = {low} and high = {high}.")


def one_of(name: str, value: object, choices: list[object]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, but got {value!r}.")
