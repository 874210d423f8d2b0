"""Predictive distributions: what new data would look like, given what is known of theta."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course import binomial, grid, require
from course.require import Array


def draws(theta_draws: ArrayLike, n: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """For each draw of theta, one count from Binomial(n, theta)."""
    n = require.whole("n", n)
    return np.asarray(rng.binomial(n, require.probability("theta_draws", theta_draws)))


def beta_binomial(n: int, a: float, b: float) -> Array:
    """The exact probability of each count from 0 to n, when theta is Beta(a, b)."""
    n = require.whole("n", n)
    return np.array([binomial.evidence(a, b, x, n) for x in range(n + 1)])


def plug_in(n: int, theta: float) -> Array:
    """The probability of each count from 0 to n, as if theta were known exactly."""
    n = require.whole("n", n)
    require.probability("theta", theta)
    return np.array([np.exp(binomial.log_likelihood(theta, x, n)) for x in range(n + 1)])


def from_grid(theta: ArrayLike, density: ArrayLike, n: int) -> Array:
    """∫ Binomial(x | n, θ) p(θ) dθ for each count x from 0 to n, on the even grid `theta`."""
    n = require.whole("n", n)
    theta, density = require.aligned(theta=theta, density=density)
    theta = require.even_grid("theta", require.probability("theta", theta))
    density = grid.normalize(density, theta[1] - theta[0])
    require.same_shape(theta=theta, density=density)
    likelihoods = np.array([np.exp(binomial.log_likelihood(theta, x, n)) for x in range(n + 1)])
    return grid.integrate(likelihoods * density, theta)


def capacity(counts: ArrayLike, level: float) -> int:
    """The smallest k for which the share of `counts` at or below k reaches `level`."""
    counts, level = require.count("counts", counts), float(require.probability("level", level))
    return int(np.quantile(counts, level, method="inverted_cdf"))


def poisson_totals(
    counts: ArrayLike, a: float, b: float, plots: int, size: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Draws of the total in `plots` new plots, when Poisson `counts` have a Gamma(a, b) rate.

    The rate's posterior is Gamma(a + Σ counts, b + n), and a total is Poisson(plots × rate).
    """
    counts = require.count("counts", require.vector("counts", counts))
    shape, rate = require.positive("a", a) + counts.sum(), require.positive("b", b) + len(counts)
    rates = rng.gamma(shape, 1 / rate, require.whole("size", size))
    return np.asarray(rng.poisson(require.whole("plots", plots) * rates))
