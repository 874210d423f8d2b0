"""Regression for counts: y[i] has mean exposure[i] × exp(alpha + X[i] · beta)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, ndtr

from course import binomial, require
from course.require import Array

SLOPES = np.linspace(-4, 4, 321)  # the changes in log rate that `slope_log_likelihood` sums over


def expected(alpha: float, beta: ArrayLike, X: ArrayLike, exposure: ArrayLike) -> Array:
    """mu[i] = exposure[i] × exp(alpha + X[i] · beta). X has a row for each count."""
    X, exposure = require.aligned(X=X, exposure=exposure)
    X, beta = require.finite("X", X), require.vector("beta", beta)
    exposure = require.non_negative("exposure", require.vector("exposure", exposure))
    if X.shape != (len(exposure), len(beta)):
        raise ValueError(
            "X needs a row for each exposure and a column for each beta, "
            f"which is shape {(len(exposure), len(beta))}, but has shape {X.shape}."
        )
    rate = np.exp(require.finite("alpha", alpha) + X @ beta)
    return np.asarray(exposure * rate)


def dispersion(y: ArrayLike, mu: ArrayLike) -> float:
    """The mean of (y − mu)² / mu, which is near 1 for Poisson counts with the means mu."""
    y, mu = require.aligned(y=y, mu=mu)
    y, mu = require.count("y", y), require.positive("mu", mu)
    require.same_shape(y=y, mu=mu)
    return float(np.mean((y - mu) ** 2 / mu))


def overdispersed_draws(mu: ArrayLike, phi: float, rng: np.random.Generator) -> Array:
    """A negative binomial count for each mean in mu, with variance mu + mu² / phi.

    It is Poisson(mu × m), where each count has its own multiplier m ~ Gamma(shape phi, rate phi).
    """
    mu, shape = require.non_negative("mu", mu), require.positive("phi", phi)
    multiplier = rng.gamma(shape, 1 / shape, size=mu.shape)
    return np.asarray(rng.poisson(mu * multiplier))


def new_group_counts(
    a_mean: ArrayLike,
    b_mean: ArrayLike,
    tau_a: ArrayLike,
    tau_b: ArrayLike,
    exposure: float,
    rng: np.random.Generator,
) -> Array:
    """For each posterior draw, the count of a new group where the slope's predictor is 1.

    a ~ Normal(a_mean, tau_a), b ~ Normal(b_mean, tau_b), and y ~ Poisson(exposure × exp(a + b)).
    """
    a_mean, b_mean, tau_a, tau_b = require.aligned(
        a_mean=a_mean, b_mean=b_mean, tau_a=tau_a, tau_b=tau_b
    )
    a_mean, b_mean = require.vector("a_mean", a_mean), require.vector("b_mean", b_mean)
    tau_a, tau_b = require.non_negative("tau_a", tau_a), require.non_negative("tau_b", tau_b)
    require.same_shape(a_mean=a_mean, b_mean=b_mean, tau_a=tau_a, tau_b=tau_b)
    a, b = rng.normal(a_mean, tau_a), rng.normal(b_mean, tau_b)
    return np.asarray(rng.poisson(require.non_negative("exposure", exposure) * np.exp(a + b)))


def slope_log_likelihood(
    before: ArrayLike, after: ArrayLike, mean: ArrayLike, tau: ArrayLike
) -> Array:
    """log p(after | before + after, mean, tau) at each pair of values, indexed [tau, mean].

    Each group has two Poisson counts with equal exposures, and its log rate changes between them
    by b ~ Normal(mean, tau). Given their total, the second is Binomial(total, 1 / (1 + exp(−b))),
    whatever the group's intercept. The integral over b is a sum over `SLOPES`, so it suits
    changes of less than fifty-fold and counts of up to a few thousand.
    """
    before, after = require.aligned(before=before, after=after)
    before = require.count("before", require.vector("before", before))
    after = require.count("after", after)
    require.same_shape(before=before, after=after)
    mean, tau = require.vector("mean", mean), require.positive("tau", require.vector("tau", tau))

    b = SLOPES[:, None]
    ways = binomial.log_choose(before + after, after)
    given_slope = np.exp(ways + after * log_expit(b) + before * log_expit(-b))  # [slope, group]
    edges = np.concatenate([[-np.inf], (SLOPES[:-1] + SLOPES[1:]) / 2, [np.inf]])
    rows = []
    for spread in tau:
        chance_of_slope = np.diff(ndtr((edges - mean[:, None]) / spread))  # [mean, slope]
        with np.errstate(divide="ignore"):  # far from the data, a likelihood rounds to 0
            rows.append(np.log(chance_of_slope @ given_slope).sum(axis=1))
    return np.array(rows)
