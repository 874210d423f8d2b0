"""New cases of a disease in herds: cases ~ Binomial(animals, p), logit p = a[herd] + beta t.

Each herd's level a is Normal(alpha, tau). The priors are alpha ~ Normal(0, 1.5),
beta ~ Normal(0, 1) and tau ~ half-Normal(0, 1).
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_softmax, logsumexp

from course import decision, grid, require
from course.require import Array

Z = np.linspace(-5, 5, 51)  # a herd's level, in standard deviations from alpha


def grid_posterior(
    herd: ArrayLike, t: ArrayLike, animals: ArrayLike, cases: ArrayLike, **axes: ArrayLike
) -> grid.Grid:
    """The posterior on the grids `alpha`, `beta` and `tau`, with each herd's level summed out.

    A herd's likelihood is Σ Pr(z) Π Binomial(cases | animals, expit(alpha + tau z + beta t)),
    where the sum is over `Z` and the product is over that herd's rows.
    """
    herd, t, animals, cases = require.aligned(herd=herd, t=t, animals=animals, cases=cases)
    herd, t = require.vector("herd", herd), require.vector("t", t)
    animals, cases = require.count("animals", animals), require.count("cases", cases)
    require.same_shape(herd=herd, t=t, animals=animals, cases=cases)
    if (cases > animals).any():
        raise ValueError("A row has more cases than animals. Are the two the wrong way round?")
    times = np.unique(t)
    at_time, in_herd = times[:, None] == t, herd[:, None] == np.unique(herd)
    tested, ill = (at_time * animals) @ in_herd, (at_time * cases) @ in_herd  # [time, herd]

    def log_prior(alpha: Array, beta: Array, tau: Array) -> Array:
        return np.where(tau >= 0, -((alpha / 1.5) ** 2 + beta**2 + tau**2) / 2, -np.inf)

    def log_likelihood(alpha: Array, beta: Array, tau: Array) -> Array:
        levels = alpha[..., None] + tau[..., None] * Z
        log_odds = levels[..., None] + beta[..., None, None] * times  # [..., z, time]
        given_z = log_odds @ ill - np.logaddexp(0, log_odds) @ tested  # [..., z, herd]
        by_herd = logsumexp(given_z + log_softmax(-(Z**2) / 2)[:, None], axis=-2)
        return np.asarray(by_herd.sum(axis=-1))

    return grid.posterior(log_prior, log_likelihood, **axes)


def new_herd_cases(
    alpha: ArrayLike, tau: ArrayLike, animals: int, rng: np.random.Generator
) -> Array:
    """Cases at t = 0 in a herd not yet seen: for each draw a new level, and then a count."""
    alpha, tau = require.aligned(alpha=alpha, tau=tau)
    alpha, tau = require.vector("alpha", alpha), require.non_negative("tau", tau)
    require.same_shape(alpha=alpha, tau=tau)
    risk = expit(alpha + tau * rng.standard_normal(len(alpha)))
    return np.asarray(rng.binomial(require.whole("animals", animals), risk))


def best_stock(cases: ArrayLike, spare: float, short: float) -> tuple[int, float]:
    """The number of treatments with the least expected loss over draws of `cases`, and that loss.

    Each treatment left over costs `spare`, and each case without one costs `short`.
    """
    cases = require.count("cases", require.vector("cases", cases))
    stocks = range(int(cases.max()) + 1)
    losses = [decision.expected_loss(stock, cases, over=spare, under=short) for stock in stocks]
    return int(np.argmin(losses)), min(losses)
