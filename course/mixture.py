"""A mixture of normal densities with weights alpha, means mu and one shared sigma.

`fit` estimates them from your own data.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax

from course import require
from course.mixture_fit import fit as fit
from course.require import Array


def log_sum_exp(terms: ArrayLike) -> float:
    """log Σ exp(terms) = m + log Σ exp(terms − m), where m is the largest term."""
    terms = require.vector("terms", terms)
    largest = terms.max()
    return float(largest + np.log(np.exp(terms - largest).sum()))


def weighted_log_normal(y: ArrayLike, alpha: ArrayLike, mu: ArrayLike, sigma: ArrayLike) -> Array:
    """log alpha + log Normal(y | mu, sigma). The arguments broadcast, with components last."""
    alpha, mu, sigma = require.aligned(alpha=alpha, mu=mu, sigma=sigma)
    alpha, mu = require.probability("alpha", alpha), require.finite("mu", mu)
    require.same_shape(alpha=alpha, mu=mu)
    sigma = require.positive("sigma", sigma)
    totals = np.ravel(alpha.sum(axis=-1))
    worst = totals[np.abs(totals - 1).argmax()]
    if abs(worst - 1) > 1e-5:
        raise ValueError(f"The weights alpha must sum to 1, but sum to {worst:g}.")
    z = (require.finite("y", y) - mu) / sigma
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(alpha) - z**2 / 2 - np.log(sigma * np.sqrt(2 * np.pi)))


def log_terms(y: ArrayLike, alpha: ArrayLike, mu: ArrayLike, sigma: float) -> Array:
    """log alpha[k] + log Normal(y[i] | mu[k], sigma), with a row for each i."""
    alpha, mu, sigma = require.aligned(alpha=alpha, mu=mu, sigma=sigma)
    y, mu = require.vector("y", y), require.vector("mu", mu)
    return weighted_log_normal(y[:, None], alpha, mu, sigma)


def log_density(y: ArrayLike, alpha: ArrayLike, mu: ArrayLike, sigma: float) -> Array:
    """log Σₖ alpha[k] Normal(y | mu[k], sigma), at each y."""
    return np.asarray(logsumexp(log_terms(y, alpha, mu, sigma), axis=1))


def density(y: ArrayLike, alpha: ArrayLike, mu: ArrayLike, sigma: float) -> Array:
    """Σₖ alpha[k] Normal(y | mu[k], sigma), at each y."""
    return np.exp(log_density(y, alpha, mu, sigma))


def log_likelihood(y: ArrayLike, alpha: ArrayLike, mu: ArrayLike, sigma: float) -> float:
    """The sum of the log density over the observations."""
    return float(log_density(y, alpha, mu, sigma).sum())


def membership(y: ArrayLike, alpha: ArrayLike, mu: ArrayLike, sigma: float) -> Array:
    """Pr(y[i] came from component k), by Bayes' rule, with a row for each i."""
    return np.asarray(softmax(log_terms(y, alpha, mu, sigma), axis=1))


def separation(mu: ArrayLike, sigma: ArrayLike) -> Array:
    """(mu₂ − mu₁) / sigma for each posterior draw. `mu` has a row for each draw."""
    mu, sigma = require.aligned(mu=mu, sigma=sigma)
    mu, sigma = require.finite("mu", mu), require.positive("sigma", require.vector("sigma", sigma))
    if mu.shape != (len(sigma), 2):
        raise ValueError(
            f"mu needs two means for each of the {len(sigma)} draws, but has shape {mu.shape}."
        )
    return np.asarray((mu[:, 1] - mu[:, 0]) / sigma)


def prior_draw(components: int, rng: np.random.Generator) -> dict[str, Array | float]:
    """One draw from the prior of `gaussian_mixture.stan`, to start a chain from."""
    require.positive("components", components)
    components = require.whole("components", components)
    return {
        "alpha": rng.dirichlet(np.ones(components)),
        "mu": np.sort(rng.normal(10, 10, components)),
        "sigma": rng.gamma(1, 1) ** -0.5,
    }
