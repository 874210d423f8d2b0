"""Grid approximation in any number of dimensions.

Integrals here use the trapezoid rule. It is the sum of the values times the step, except that
the two end points count half, which matters when a density is high at the end of its range.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from course import grid_edges, grid_functions, require
from course.grid_functions import LogFunction
from course.require import Array

MAX_POINTS = 50_000_000


@dataclass(frozen=True)
class Grid:
    """A density on a grid: `density[i, j]` is its value at the i-th and j-th points of `axes`."""

    axes: dict[str, Array]
    density: Array

    def marginal(self, name: str) -> Array:
        """The density of one parameter, with all others integrated out."""
        if name not in self.axes:
            raise ValueError(f"This grid has no parameter {name!r}, only {', '.join(self.axes)}.")
        others = [points for other, points in self.axes.items() if other != name]
        return integrate(np.moveaxis(self.density, list(self.axes).index(name), 0), *others)

    def mode(self) -> dict[str, float]:
        """The grid point at which the joint density is highest."""
        peak = np.unravel_index(self.density.argmax(), self.density.shape)
        return {name: float(self.axes[name][i]) for name, i in zip(self.axes, peak, strict=True)}

    def draw(self, size: int, rng: np.random.Generator) -> dict[str, Array]:
        """Draws of each parameter: pick a cell by its mass, then a point within that cell."""
        size = require.whole("size", size)
        mass = self.density * math.prod(np.ix_(*map(cell_widths, self.axes.values())))
        picked = rng.choice(mass.size, size, p=mass.ravel() / mass.sum())
        draws = {}
        for name, cells in zip(self.axes, np.unravel_index(picked, mass.shape), strict=True):
            bounds = self.axes[name][0] + np.cumsum([0, *cell_widths(self.axes[name])])
            draws[name] = rng.uniform(bounds[cells], bounds[cells + 1])
        return draws


def even(low: float, high: float, delta: float) -> Array:
    """The points from `low` to `high`, both included, `delta` apart."""
    low, high = require.finite("Each of low and high", [low, high])
    steps = (high - low) / float(require.positive("delta", delta))
    if not 1 <= round(steps) < MAX_POINTS or abs(steps - round(steps)) > 1e-6:
        raise ValueError(
            f"From {low:g} to {high:g} is {steps:g} steps of {delta:g}. "
            f"It must be a whole number, from 1 to {MAX_POINTS:,}."
        )
    return np.linspace(low, high, round(steps) + 1)


def cell_widths(points: Array) -> Array:
    """How much of the axis each point stands for: one step, or half a step at the two ends."""
    widths = np.full(len(points), (points[-1] - points[0]) / (len(points) - 1))
    widths[[0, -1]] /= 2
    return widths


def integrate(values: Array, *axes: Array) -> Array:
    """Integrate `values` over its last dimensions, whose grids are `axes`."""
    for points in reversed(axes):
        values = values @ cell_widths(points)
    return values


def normalize(values: ArrayLike, delta: float) -> Array:
    """values / ∫ values, on a grid of step `delta`."""
    values = require.non_negative("values", require.vector("values", values))
    area = np.trapezoid(values, dx=float(require.positive("delta", delta)))
    if area == 0:
        raise ValueError("The values enclose no area. If they underflowed, work with their logs.")
    return np.asarray(values / area)


def normalize_log(log_values: ArrayLike, delta: float) -> Array:
    """Like `normalize`, from logs. Subtracting the largest first keeps exp from underflowing."""
    log_values = np.asarray(log_values, dtype=float)
    return normalize(np.exp(log_values - log_values.max()), delta)


def posterior(log_prior: LogFunction, log_likelihood: LogFunction, **axes: ArrayLike) -> Grid:
    """The posterior on the grid spanned by `axes`, one keyword for each parameter.

    Both functions get the parameters as arrays that broadcast, by name if there are several.
    They must compute a value for each point of those arrays, which may be a part of the grid.
    Warns if the grid cuts off part of the posterior or is too coarse to resolve it.
    """
    grids = {name: require.even_grid(name, points) for name, points in axes.items()}
    size = math.prod(len(points) for points in grids.values())
    if size > MAX_POINTS:
        raise ValueError(
            f"This grid has {size:,} points and would need {8 * size / 1e9:,.1f} GB for each "
            f"array. The limit is {MAX_POINTS:,} points: use fewer, or draw samples instead."
        )

    grid_functions.require_pointwise("log_prior", log_prior, grids)
    grid_functions.require_pointwise("log_likelihood", log_likelihood, grids)
    log_joint = partial(grid_functions.log_joint, log_prior, log_likelihood)
    values = grid_edges.evaluate(log_joint, grids)
    peak = values.max()
    if peak == -np.inf:
        raise ValueError(
            "The prior is zero wherever the likelihood is not, so there is no posterior on this "
            "grid. Use a prior, and a grid, that include values which can explain the data."
        )
    values -= peak
    np.exp(values, out=values)
    area = integrate(values, *grids.values())
    values /= area
    result = Grid(grids, values)
    for name in grids:
        grid_edges.warn_if_unfit(
            lambda at: log_joint(at) - peak - np.log(area), grids, name, result.marginal(name)
        )
    return result


def marginal_alpha(joint: ArrayLike, alpha: ArrayLike, beta: ArrayLike) -> Array:
    """p(alpha) = ∫ p(alpha, beta) d beta, where `joint[i, j]` is at `alpha[i]`, `beta[j]`."""
    joint = require.non_negative("joint", joint)
    alpha, beta = require.even_grid("alpha", alpha), require.even_grid("beta", beta)
    if joint.shape != (len(alpha), len(beta)):
        raise ValueError(
            f"joint needs a row for each alpha and a column for each beta, so shape "
            f"{len(alpha), len(beta)}, but has shape {joint.shape}."
        )
    return integrate(joint, beta)
