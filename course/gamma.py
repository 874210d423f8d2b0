"""Positive data from a gamma distribution with unknown shape (alpha) and rate (beta)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from course import grid, require
from course.require import Array

# The nine illustrative waiting times, in hours, of lessons 4 to 6.
WAITS = (0.34, 0.2, 0.22, 0.77, 0.46, 0.73, 0.24, 0.66, 0.64)


def log_likelihood(data: ArrayLike, shape: ArrayLike, rate: ArrayLike) -> Array:
    """Σ log Gamma(x | shape, rate) = n (α log β − log Γ(α)) + (α − 1) Σ log x − β Σ x.

    The data enter only through three sums, so a grid costs the same for any amount of data.
    `shape` and `rate` broadcast, and the result is −inf where either is not positive.
    """
    x = require.positive("data", data)
    shape, rate = require.aligned(shape=shape, rate=rate)
    alpha, beta = np.asarray(shape, dtype=float), np.asarray(rate, dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        shape_terms = (alpha - 1) * np.log(x).sum() - x.size * gammaln(alpha)
        value = x.size * alpha * np.log(beta) + shape_terms - beta * x.sum()
    return np.asarray(np.where((alpha > 0) & (beta > 0), value, -np.inf))


def log_density(x: ArrayLike, shape: float, rate: float) -> Array:
    """log Gamma(x | shape, rate) at each x, and −inf where x is negative."""
    shape, rate = require.positive("Each of shape and rate", [shape, rate])
    x = np.asarray(x, dtype=float)
    value = shape * np.log(rate) - gammaln(shape) + xlogy(shape - 1, x) - rate * x
    return np.asarray(np.where(x >= 0, value, -np.inf))


def grid_posterior(
    data: ArrayLike,
    alpha: ArrayLike,
    beta: ArrayLike,
    alpha_prior: tuple[float, float] = (2, 0.1),
    beta_prior: tuple[float, float] = (2, 0.1),
) -> grid.Grid:
    """The joint posterior, under independent gamma priors given as (shape, rate)."""
    return grid.posterior(
        lambda alpha, beta: log_density(alpha, *alpha_prior) + log_density(beta, *beta_prior),
        lambda alpha, beta: log_likelihood(data, alpha, beta),
        alpha=alpha,
        beta=beta,
    )


def shape_marginal(
    data: ArrayLike,
    alpha: ArrayLike,
    alpha_prior: tuple[float, float] = (2, 0.1),
    beta_prior: tuple[float, float] = (2, 0.1),
) -> Array:
    """The marginal posterior density on the even grid `alpha`, with beta integrated out exactly.

    Under a Gamma(a, b) prior on beta, ∫ β^(k − 1) e^(−cβ) dβ = Γ(k) / c^k with k = a + nα and
    c = b + Σ x. So p(α | x) ∝ p(α) (Π x)^(α − 1) Γ(k) / (Γ(α)^n c^k).
    """
    x = require.positive("data", data)
    alpha = require.even_grid("alpha", require.non_negative("alpha", alpha))
    a, b = require.positive("beta_prior", beta_prior)
    k, c = a + x.size * alpha, b + x.sum()
    without_beta = (alpha - 1) * np.log(x).sum() - x.size * gammaln(alpha)
    with np.errstate(invalid="ignore"):
        logs = log_density(alpha, *alpha_prior) + without_beta + gammaln(k) - k * np.log(c)
    return grid.normalize_log(np.where(alpha > 0, logs, -np.inf), alpha[1] - alpha[0])


def predictive_draws(
    alpha_draws: ArrayLike, beta_draws: ArrayLike, rng: np.random.Generator
) -> Array:
    """For each draw of the pair (alpha, beta), one new value from Gamma(alpha, beta)."""
    alpha_draws, beta_draws = require.aligned(alpha_draws=alpha_draws, beta_draws=beta_draws)
    alpha = require.positive("alpha_draws", alpha_draws)
    beta = require.positive("beta_draws", beta_draws)
    require.same_shape(alpha_draws=alpha, beta_draws=beta)
    return np.asarray(rng.gamma(shape=alpha, scale=1 / beta))
