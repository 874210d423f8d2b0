"""What goes wrong at the ends of a grid: infinite densities, and mass that is cut off."""

import inspect
import math
import warnings
from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.special import logsumexp

from course.require import Array

LogDensity = Callable[[dict[str, Array]], Array]
NOTABLE_MASS = 0.002


class GridWarning(UserWarning):
    """The grid is too narrow or too coarse for the posterior on it."""


def evaluate(log_density: LogDensity, axes: dict[str, Array]) -> Array:
    """The log density on the grid, with a finite stand-in where it is infinite at an end.

    A Beta(0.5, 0.5) prior is infinite at 0, yet the area near 0 is finite. Such an end point
    gets the average density over the half step that it stands for.
    """
    values = log_density(axes)
    if values.max() < np.inf:  # false for NaN too
        return values
    moved = {name: points.copy() for name, points in axes.items()}
    shifts = {name: np.zeros(len(points)) for name, points in axes.items()}
    for (dimension, name), end in product(enumerate(axes), (0, -1)):
        face: list[int | slice] = [slice(1, -1)] * len(axes)
        face[dimension] = end
        if not (values[tuple(face)] < np.inf).all():
            moved[name][end], shifts[name][end] = _stand_in(log_density, axes, name, end)
    values = log_density(moved) + sum(np.ix_(*shifts.values()))
    if not values.max() < np.inf:
        index = np.argwhere(~(values < np.inf))[0]
        place = ", ".join(
            f"{name} = {axes[name][i]:g}" for name, i in zip(axes, index, strict=True)
        )
        raise ValueError(
            f"The log prior or log likelihood is NaN or infinite at {place}. Check the data for "
            "NaN, and keep the grid to values that the parameters can take."
        )
    return values


def _stand_in(
    log_density: LogDensity, axes: dict[str, Array], name: str, end: int
) -> tuple[float, float]:
    """Where to evaluate instead of the end, and what to add to the log density found there.

    At a small distance t from the end the density goes as t**power. Its average over a half
    step follows from its value at that half step's centre of mass.
    """
    points = axes[name]
    half_step = (points[1] - points[0]) / (2 if end == 0 else -2)
    inner = {other: values[1:-1] for other, values in axes.items()}
    near, nearer = (
        logsumexp(log_density(inner | {name: points[[end]] + half_step * t})) for t in (1e-4, 1e-5)
    )
    with np.errstate(invalid="ignore"):
        power = (near - nearer) / math.log(10)
    if power <= -0.9999:
        raise ValueError(f"The posterior has infinite area near {name} = {points[end]:g}.")
    if power > 0.001 or near == -np.inf:  # the density tends to zero
        return points[end] + half_step, -np.inf
    centre = (power + 1) / (power + 2)
    return points[end] + half_step * centre, -power * np.log(centre) - np.log1p(power)


def warn_if_unfit(
    log_density: LogDensity, axes: dict[str, Array], name: str, marginal: Array
) -> None:
    """Warn if one axis is too coarse, or stops where the normalised density goes on."""
    points = axes[name]
    step, span = points[1] - points[0], points[-1] - points[0]
    per_axis = 400 ** (1 / max(len(axes) - 1, 1))  # a rough figure will do, from a few points
    sketch = {other: line[:: math.ceil(len(line) / per_axis)] for other, line in axes.items()}
    problems = []
    if marginal[1:-1].max(initial=0) * step > 0.6:
        problems.append("is too coarse: one point holds most of the posterior. Use a smaller step")
    for end, side, outwards in ((0, "below", -span), (-1, "above", span)):
        if marginal[end] * span > NOTABLE_MASS:
            beyond = points[end] + outwards * np.append(1e-6, np.geomspace(1e-3, 2, 30))
            lost = _mass(log_density, sketch | {name: np.sort(beyond)})
            if lost > NOTABLE_MASS:
                share = f"about {1 - 1 / (1 + lost):.1%} of the posterior"
                problems.append(f"cuts off {share} {side} {points[end]:g}. Widen it")
    for problem in problems:
        warnings.warn(f"The grid for {name} {problem}.", GridWarning, stacklevel=_callers_level())


def _callers_level() -> int:
    """How far up the stack the first line outside this package is."""
    level, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("course."):
        level, frame = level + 1, frame.f_back
    return level


def _mass(log_density: LogDensity, axes: dict[str, Array]) -> float:
    """The area under the density, which counts as zero wherever it is not defined."""
    try:
        with np.errstate(over="ignore"):
            values = np.nan_to_num(np.exp(log_density(axes)), posinf=1e200)
    except ValueError:  # a function that refuses these points is outside its support
        return 0
    for points in reversed(axes.values()):
        values = np.asarray(np.trapezoid(values, points))
    return float(values)
