"""Logistic regression: y[i] ~ Binomial(n[i], p[i]), where logit p[i] = alpha + beta x[i]."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from course import binomial, require
from course.require import Array


def log_odds(alpha: ArrayLike, beta: ArrayLike, x: ArrayLike) -> Array:
    """alpha + beta x. `alpha` and `beta` broadcast against each other, and x is the last axis."""
    alpha, beta = require.aligned(alpha=alpha, beta=beta)
    alpha, beta = require.finite("alpha", alpha), require.finite("beta", beta)
    return alpha[..., None] + beta[..., None] * require.vector("x", x)


def curve(alpha: ArrayLike, beta: ArrayLike, x: ArrayLike) -> Array:
    """p = 1 / (1 + exp(−(alpha + beta x))) at each x. Draws give a row for each draw."""
    return np.asarray(expit(log_odds(alpha, beta, x)))


def log_likelihood(
    alpha: ArrayLike, beta: ArrayLike, x: ArrayLike, n: ArrayLike, y: ArrayLike
) -> Array:
    """Σ log Binomial(y[i] | n[i], p[i]). It stays finite where p itself would round to 0 or 1."""
    x, n, y = require.aligned(x=x, n=n, y=y)
    x, n, y = require.vector("x", x), require.count("n", n), require.count("y", y)
    require.same_shape(x=x, n=n, y=y)
    if (y > n).any():
        raise ValueError(f"There cannot be more successes than trials, but y = {y} and n = {n}.")
    line = log_odds(alpha, beta, x)
    terms = binomial.log_choose(n, y) + y * log_expit(line) + (n - y) * log_expit(-line)
    return np.asarray(terms.sum(axis=-1))


def mean_curve(alpha_draws: ArrayLike, beta_draws: ArrayLike, x: ArrayLike) -> Array:
    """E[p] at each x: the average of the draws' curves, not the curve of their averages."""
    alpha_draws, beta_draws = require.aligned(alpha_draws=alpha_draws, beta_draws=beta_draws)
    alpha = require.vector("alpha_draws", alpha_draws)
    beta = require.vector("beta_draws", beta_draws)
    require.same_shape(alpha_draws=alpha, beta_draws=beta)
    return np.asarray(curve(alpha, beta, x).mean(axis=0))
