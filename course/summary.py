"""Summaries of a density on a one-dimensional grid. For samples, see `course.draws`."""

import numpy as np
from numpy.typing import ArrayLike

from course import grid, require
from course.require import Array


def _checked(theta: ArrayLike, density: ArrayLike) -> tuple[Array, Array]:
    theta, density = require.aligned(theta=theta, density=density)
    theta, density = require.even_grid("theta", theta), require.vector("density", density)
    require.same_shape(theta=theta, density=density)
    return theta, grid.normalize(density, np.ptp(theta) / (len(theta) - 1))


def mode(theta: ArrayLike, density: ArrayLike) -> float:
    """The grid point at which the density is highest."""
    theta, density = _checked(theta, density)
    return float(theta[density.argmax()])


def mean(theta: ArrayLike, density: ArrayLike) -> float:
    """∫ θ p(θ) dθ."""
    theta, density = _checked(theta, density)
    return float(np.trapezoid(theta * density, theta))


def variance(theta: ArrayLike, density: ArrayLike) -> float:
    """∫ (θ − mean)² p(θ) dθ."""
    theta, density = _checked(theta, density)
    return float(np.trapezoid((theta - mean(theta, density)) ** 2 * density, theta))


def cdf(theta: ArrayLike, density: ArrayLike) -> Array:
    """The probability below each grid point. Half of a point's own cell lies below it."""
    theta, density = _checked(theta, density)
    below = np.zeros(len(theta))
    below[1:] = np.cumsum((density[:-1] + density[1:]) / 2 * np.diff(theta))
    return below


def _quantiles(theta: ArrayLike, density: ArrayLike, levels: ArrayLike) -> Array:
    below = cdf(theta, density)
    rising = np.diff(below) > 0
    held = np.append(rising, False) | np.append(False, rising)  # drop stretches with no mass
    points = np.asarray(theta, dtype=float)[held]
    return np.asarray(np.interp(np.asarray(levels, dtype=float), below[held], points))


def quantile(theta: ArrayLike, density: ArrayLike, level: float) -> float:
    """The value with probability `level` below it, interpolated between grid points."""
    return float(_quantiles(theta, density, require.probability("level", level)))


def median(theta: ArrayLike, density: ArrayLike) -> float:
    return quantile(theta, density, 0.5)


def interval(theta: ArrayLike, density: ArrayLike, mass: float) -> tuple[float, float]:
    """The equal-tailed interval: (1 − mass) / 2 is left out on each side."""
    tail = (1 - float(require.probability("mass", mass))) / 2
    return quantile(theta, density, tail), quantile(theta, density, 1 - tail)


def hdi(theta: ArrayLike, density: ArrayLike, mass: float) -> tuple[float, float]:
    """The shortest interval that holds `mass`: for one peak, the highest-density interval."""
    lower_tails = np.linspace(0, 1 - require.probability("mass", mass), 1001)
    low, high = _quantiles(theta, density, [lower_tails, lower_tails + mass])
    shortest = np.argmin(high - low)
    return float(low[shortest]), float(high[shortest])


def probability(
    theta: ArrayLike, density: ArrayLike, low: float = -np.inf, high: float = np.inf
) -> float:
    """Pr(low < θ < high): the mass of an interval with defined boundaries."""
    require.ordered(low, high)
    below = np.interp([low, high], np.asarray(theta, dtype=float), cdf(theta, density))
    return float(below[1] - below[0])


def probability_below(theta: ArrayLike, density: ArrayLike, boundary: float) -> float:
    """Pr(θ < boundary). A grid point on the boundary has half of its cell counted."""
    return probability(theta, density, high=boundary)
