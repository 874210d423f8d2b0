"""The hierarchical normal model: y[j] ~ Normal(theta[j], sigma[j]), theta[j] ~ Normal(mu, tau).

Each group j has an estimate y[j] with a known standard error sigma[j]. The formulas are those of
Gelman et al., Bayesian Data Analysis (3rd edition), section 5.4, with a normal prior on mu.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course import grid, require
from course.require import Array


def _groups(y: ArrayLike, sigma: ArrayLike) -> tuple[Array, Array]:
    y, sigma = require.aligned(y=y, sigma=sigma)
    y, sigma = require.vector("y", y), require.positive("sigma", sigma)
    require.same_shape(y=y, sigma=sigma)
    return y, sigma


def _population(mu: ArrayLike, tau: ArrayLike) -> tuple[Array, Array]:
    """mu and tau, each with a last axis for the groups to lie along."""
    mu, tau = require.aligned(mu=mu, tau=tau)
    return require.finite("mu", mu)[..., None], require.non_negative("tau", tau)[..., None]


def _log_normal(x: ArrayLike, mean: ArrayLike, variance: Array | float) -> Array:
    return np.asarray(
        -((np.asarray(x) - np.asarray(mean)) ** 2 / variance + np.log(2 * np.pi * variance)) / 2
    )


def pooled(y: ArrayLike, sigma: ArrayLike) -> tuple[float, float]:
    """Mean and sd of one shared effect under a flat prior: Σ w y / Σ w and 1 / √Σ w, w = 1/σ²."""
    y, sigma = _groups(y, sigma)
    precision = 1 / sigma**2
    return float(np.average(y, weights=precision)), float(precision.sum() ** -0.5)


def shrink(y: ArrayLike, sigma: ArrayLike, mu: ArrayLike, tau: ArrayLike) -> Array:
    """E[theta | y, mu, tau] = mu + (y − mu) τ² / (τ² + σ²), with the groups on the last axis."""
    y, sigma = _groups(y, sigma)
    mu, tau = _population(mu, tau)
    return mu + (y - mu) * tau**2 / (tau**2 + sigma**2)


def log_likelihood(y: ArrayLike, sigma: ArrayLike, mu: ArrayLike, tau: ArrayLike) -> Array:
    """Σ log Normal(y[j] | mu, √(σ[j]² + τ²)), which has every theta integrated out.

    `mu` and `tau` may be arrays that broadcast against each other.
    """
    y, sigma = _groups(y, sigma)
    mu, tau = _population(mu, tau)
    return np.asarray(_log_normal(y, mu, sigma**2 + tau**2).sum(axis=-1))


@dataclass(frozen=True)
class Posterior:
    """The density of tau on its grid, and the means and sds of the other parameters."""

    tau_density: Array
    mu_mean: float
    mu_sd: float
    theta_mean: Array
    theta_sd: Array


def posterior(
    y: ArrayLike,
    sigma: ArrayLike,
    tau: ArrayLike,
    log_prior: Callable[[Array], ArrayLike],
    *,
    mu_prior: tuple[float, float],
) -> Posterior:
    """The posterior from a grid over `tau` alone: given tau, everything else is exactly normal.

    `log_prior` is that of tau. `mu_prior` is the mean and sd of a normal prior on mu.
    """
    y, sigma = _groups(y, sigma)
    tau = require.non_negative("tau", require.even_grid("tau", tau))
    prior_mean, prior_sd = require.finite("mu_prior", mu_prior)
    require.positive("The prior sd of mu", prior_sd)

    def mu_given(tau: Array) -> tuple[Array, Array]:
        """The mean and variance of mu. Its prior counts as one more estimate."""
        precision = 1 / (sigma**2 + tau[:, None] ** 2)
        variance = 1 / (precision.sum(axis=1) + 1 / prior_sd**2)
        return (precision @ y + prior_mean / prior_sd**2) * variance, variance

    def log_evidence(tau: Array) -> Array:
        """p(y | tau) = p(y | mu, tau) p(mu) / p(mu | y, tau) at any mu, so use its mean."""
        mu, variance = mu_given(tau)
        joint = log_likelihood(y, sigma, mu, tau) + _log_normal(mu, prior_mean, prior_sd**2)
        return joint - _log_normal(mu, mu, variance)

    density = grid.posterior(lambda tau: log_prior(tau), log_evidence, tau=tau).density
    mass = density * grid.cell_widths(tau)

    def over_tau(mean: Array, variance: Array) -> tuple[Array, Array]:
        """The overall mean and sd, by the law of total variance."""
        overall = mass @ mean
        return overall, np.sqrt(mass @ (variance + (mean - overall) ** 2))

    mu, mu_variance = mu_given(tau)
    pooling = sigma**2 / (sigma**2 + tau[:, None] ** 2)
    theta_variance = (1 - pooling) * sigma**2 + pooling**2 * mu_variance[:, None]
    mu_mean, mu_sd = over_tau(mu, mu_variance)
    theta_mean, theta_sd = over_tau(shrink(y, sigma, mu, tau), theta_variance)
    return Posterior(density, float(mu_mean), float(mu_sd), theta_mean, theta_sd)


def probability_best(theta_draws: ArrayLike) -> Array:
    """Pr(theta[j] is the largest) for each group, from draws indexed [draw, group]."""
    draws = require.finite("theta_draws", theta_draws)
    if draws.ndim != 2:
        raise ValueError(
            f"theta_draws needs a row for each draw and a column for each group, but has shape "
            f"{draws.shape}."
        )
    return np.bincount(draws.argmax(axis=1), minlength=draws.shape[1]) / len(draws)


def new_group_draws(mu_draws: ArrayLike, tau_draws: ArrayLike, rng: np.random.Generator) -> Array:
    """The effect in a group not yet seen: one Normal(mu, tau) value for each posterior draw."""
    mu_draws, tau_draws = require.aligned(mu_draws=mu_draws, tau_draws=tau_draws)
    mu, tau = require.vector("mu_draws", mu_draws), require.non_negative("tau_draws", tau_draws)
    require.same_shape(mu_draws=mu, tau_draws=tau)
    return rng.normal(mu, tau)
