"""Times between failures, from a Weibull distribution. At shape 1 it is the exponential."""

import numpy as np
from numpy.typing import ArrayLike

from course import grid, require
from course.require import Array


def log_likelihood(hours: ArrayLike, shape: ArrayLike, scale: ArrayLike) -> Array:
    """Σ log Weibull(t | k, s) = n log k − n k log s + (k − 1) Σ log t − Σ tᵏ / sᵏ.

    `shape` and `scale` broadcast, and the result is −inf where either is not positive.
    """
    t = require.positive("hours", require.vector("hours", hours))
    shape, scale = require.aligned(shape=shape, scale=scale)
    k, s = np.asarray(shape, dtype=float), np.asarray(scale, dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        longest = t.max()  # as the unit of time, it keeps tᵏ from overflowing
        powers = np.power.outer(t / longest, k).sum(axis=0) * (longest / s) ** k
        value = t.size * (np.log(k) - k * np.log(s)) + (k - 1) * np.log(t).sum() - powers
    return np.asarray(np.where((k > 0) & (s > 0), value, -np.inf))


def log_prior(x: ArrayLike, median: float, spread: float) -> Array:
    """The log of a log-normal density: log x is Normal(log median, spread)."""
    median, spread = require.positive("Each of median and spread", [median, spread])
    x = np.asarray(x, dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        z = np.log(x / median) / spread
        value = -(z**2) / 2 - np.log(x * spread * np.sqrt(2 * np.pi))
    return np.asarray(np.where(x > 0, value, -np.inf))


def exponential_posterior(mu: ArrayLike, hours: ArrayLike, median: float, spread: float) -> Array:
    """The density of the mean time on the even grid `mu`, under a log-normal prior."""
    return grid.posterior(
        lambda mu: log_prior(mu, median, spread), lambda mu: log_likelihood(hours, 1, mu), mu=mu
    ).density


def survival(mu: ArrayLike, density: ArrayLike, t: float) -> float:
    """Pr(the next exponential time is above t) = ∫ exp(−t / μ) p(μ) dμ."""
    t = float(require.non_negative("t", t))
    mu, density = require.aligned(mu=mu, density=density)
    mu, density = require.positive("mu", mu), require.non_negative("density", density)
    require.same_shape(mu=mu, density=density)
    return float(np.trapezoid(np.exp(-t / mu) * density, mu) / np.trapezoid(density, mu))


def weibull_posterior(
    hours: ArrayLike,
    shape: ArrayLike,
    scale: ArrayLike,
    shape_prior: tuple[float, float] = (1, 0.5),
    scale_prior: tuple[float, float] = (100, 1),
) -> grid.Grid:
    """The joint posterior, under independent log-normal priors given as (median, spread)."""
    return grid.posterior(
        lambda shape, scale: log_prior(shape, *shape_prior) + log_prior(scale, *scale_prior),
        lambda shape, scale: log_likelihood(hours, shape, scale),
        shape=shape,
        scale=scale,
    )
