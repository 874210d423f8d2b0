"""Comparing two groups of measurements through posterior draws."""

import math

import numpy as np
from numpy.typing import ArrayLike

from course import mcmc, require
from course.require import Array


def normal_draws(y: ArrayLike, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Independent posterior draws of a normal's (mu, sigma), with flat priors on mu and log sigma.

    sigma² = Σ (y − ȳ)² / χ²(n − 1), and then mu ~ Normal(ȳ, sigma / √n).
    """
    y = require.vector("y", y)
    size = require.whole("size", size)
    if np.ptp(y) == 0:
        raise ValueError("y needs at least two different values to say anything about sigma.")
    sigma = np.sqrt(np.sum((y - y.mean()) ** 2) / rng.chisquare(len(y) - 1, size))
    return rng.normal(y.mean(), sigma / np.sqrt(len(y))), sigma


def share_at_least(draws: ArrayLike, threshold: float) -> tuple[float, float]:
    """The share p of S independent draws that reach `threshold`, and its error √(p (1 − p) / S)."""
    reached = require.vector("draws", draws) >= threshold
    return float(reached.mean()), float(reached.std() / np.sqrt(len(reached)))


def chance_larger(
    mu_a: ArrayLike,
    sigma_a: ArrayLike,
    mu_b: ArrayLike,
    sigma_b: ArrayLike,
    rng: np.random.Generator,
) -> float:
    """The predictive probability that a new value of group a exceeds one of group b.

    Each draw simulates one value from Normal(mu_a, sigma_a) and one from Normal(mu_b, sigma_b).
    """
    mu_a, sigma_a, mu_b, sigma_b = require.aligned(
        mu_a=mu_a, sigma_a=sigma_a, mu_b=mu_b, sigma_b=sigma_b
    )
    mu_a, sigma_a = require.vector("mu_a", mu_a), require.positive("sigma_a", sigma_a)
    mu_b, sigma_b = require.vector("mu_b", mu_b), require.positive("sigma_b", sigma_b)
    require.same_shape(mu_a=mu_a, sigma_a=sigma_a, mu_b=mu_b, sigma_b=sigma_b)
    return float(np.mean(rng.normal(mu_a, sigma_a) > rng.normal(mu_b, sigma_b)))


def largest_of(mu: ArrayLike, sigma: ArrayLike, size: int, rng: np.random.Generator) -> Array:
    """For each draw of (mu, sigma), the largest of `size` new values from Normal(mu, sigma)."""
    mu, sigma = require.aligned(mu=mu, sigma=sigma)
    mu, sigma = require.vector("mu", mu), require.positive("sigma", sigma)
    require.same_shape(mu=mu, sigma=sigma)
    require.positive("size", size)
    size = require.whole("size", size)
    return np.asarray(rng.normal(mu, sigma, (size, len(mu))).max(axis=0))


def robust_log_posterior(theta: Array, first: Array, second: Array) -> float:
    """log prior + log likelihood at theta = (mu of first, mu of second, sigma), for masses in g.

    Each mu ~ Normal(4000, 1000), and sigma is exponential with mean 500. A mass is Student's t
    with 4 degrees of freedom, whose density is 3 / (8 sigma) × (1 + z² / 4)^(−5/2).
    """
    mu_first, mu_second, sigma = map(float, theta)
    if sigma <= 0:
        return -math.inf
    squares = ((mu_first - 4000) ** 2 + (mu_second - 4000) ** 2) / 1000**2
    log_prior = -squares / 2 - math.log(2 * math.pi * 1000**2) - sigma / 500 - math.log(500)
    first, second = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    z = np.concatenate([first - mu_first, second - mu_second]) / sigma
    return log_prior + len(z) * math.log(3 / (8 * sigma)) - 2.5 * float(np.log1p(z**2 / 4).sum())


def robust_chains(
    first: ArrayLike, second: ArrayLike, steps: int, rng: np.random.Generator
) -> Array:
    """Four Metropolis chains on that posterior, indexed [chain, step, parameter]."""
    groups = require.vector("first", first), require.vector("second", second)
    starts = [(5500, 3000, 200), (5000, 2500, 600), (3000, 3200, 400), (5200, 4800, 100)]

    def log_density(theta: Array) -> float:
        return robust_log_posterior(theta, *groups)

    return np.array([mcmc.metropolis(log_density, start, 50, steps, rng) for start in starts])
