"""Sorting measurements into the components of a normal mixture. See also `course.mixture`."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax

from course import require
from course.mixture import weighted_log_normal
from course.require import Array


def log_likelihood(y: ArrayLike, alpha: ArrayLike, mu: ArrayLike, sigma: ArrayLike) -> float:
    """Σᵢ log Σₖ alpha[k] Normal(y[i] | mu[k], sigma[k]): each component has its own sigma."""
    terms = weighted_log_normal(require.vector("y", y)[:, None], alpha, mu, sigma)
    return float(logsumexp(terms, axis=1).sum())


def average_membership(y: float, alpha: ArrayLike, mu: ArrayLike, sigma: ArrayLike) -> Array:
    """Pr(the one value y came from component k), averaged over posterior draws.

    `alpha` and `mu` have a row for each draw, and `sigma` one shared value for each draw.
    """
    alpha, mu, sigma = require.aligned(alpha=alpha, mu=mu, sigma=sigma)
    terms = weighted_log_normal(y, alpha, mu, require.vector("sigma", sigma)[:, None])
    return np.asarray(softmax(terms, axis=1).mean(axis=0))


def first_membership(y: float, alpha: ArrayLike, mu: ArrayLike, sigma: ArrayLike) -> float:
    """Pr(the one value y came from the first component), averaged over posterior draws."""
    return float(average_membership(y, alpha, mu, sigma)[0])


def boundary(alpha: ArrayLike, mu: ArrayLike, sigma: ArrayLike) -> Array:
    """For each draw, the y at which two components with one sigma are equally probable:

    (mu₁ + mu₂) / 2 + sigma² log(alpha₁ / alpha₂) / (mu₂ − mu₁).
    """
    alpha, mu, sigma = require.aligned(alpha=alpha, mu=mu, sigma=sigma)
    alpha, mu = require.positive("alpha", alpha), require.finite("mu", mu)
    require.same_shape(alpha=alpha, mu=mu)
    if mu.shape[-1:] != (2,):
        raise ValueError(f"A boundary needs two components, but mu has shape {mu.shape}.")
    log_odds = np.log(alpha[..., 0] / alpha[..., 1])
    shift = require.positive("sigma", sigma) ** 2 * log_odds / (mu[..., 1] - mu[..., 0])
    return np.asarray(mu.mean(axis=-1) + shift)
