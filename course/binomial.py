"""x successes in n trials, each with probability theta, and a Beta(a, b) prior on theta."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, xlog1py, xlogy

from course import grid, require
from course.require import Array


def log_choose(n: ArrayLike, x: ArrayLike) -> Array:
    """log of the binomial coefficient, n! / (x! (n − x)!)."""
    n, x = (np.asarray(counts, dtype=float) for counts in require.aligned(n=n, x=x))
    return np.asarray(-np.log(n + 1) - betaln(n - x + 1, x + 1))


def log_likelihood(theta: ArrayLike, x: int, n: int) -> Array:
    """log Binomial(x | n, theta), and −inf where theta is not a probability."""
    hits, trials = require.successes(x, n)
    theta = np.asarray(theta, dtype=float)
    value = log_choose(trials, hits) + xlogy(hits, theta) + xlog1py(trials - hits, -theta)
    return np.asarray(np.where((theta < 0) | (theta > 1), -np.inf, value))


def log_prior(theta: ArrayLike, a: float, b: float) -> Array:
    """log Beta(theta | a, b), and −inf where theta is not a probability."""
    a, b = require.positive("Each of a and b", [a, b])
    theta = np.asarray(theta, dtype=float)
    value = xlogy(a - 1, theta) + xlog1py(b - 1, -theta) - betaln(a, b)
    return np.asarray(np.where((theta < 0) | (theta > 1), -np.inf, value))


def update(a: float, b: float, x: int, n: int) -> tuple[float, float]:
    """The conjugate update: the posterior is Beta(a + x, b + n − x)."""
    require.positive("Each of a and b", [a, b])
    require.successes(x, n)
    # NumPy's small integers would overflow, so use Python's own.
    a, b, hits, trials = (v.item() if isinstance(v, np.generic) else v for v in (a, b, x, n))
    return a + hits, b + trials - hits


def evidence(a: float, b: float, x: int, n: int) -> float:
    """p(x) = C(n, x) B(a + x, b + n − x) / B(a, b)."""
    a, b = require.positive("Each of a and b", [a, b])
    return float(np.exp(log_choose(n, x) + betaln(*update(a, b, x, n)) - betaln(a, b)))


def grid_posterior(theta: ArrayLike, x: int, n: int, a: float, b: float) -> Array:
    """The posterior density at each point of the even grid `theta`."""
    return grid.posterior(
        lambda theta: log_prior(theta, a, b),
        lambda theta: log_likelihood(theta, x, n),
        theta=require.probability("theta", theta),
    ).density


def beta_with(mean: float, weight: float) -> tuple[float, float]:
    """The (a, b) of the Beta distribution with mean a / (a + b) and weight a + b."""
    require.positive("weight", weight)
    if not 0 < mean < 1:
        raise ValueError(f"mean must be above 0 and below 1, but got {mean:g}.")
    return mean * weight, (1 - mean) * weight
