"""Times to an event, some of them right-censored (lesson 16).

Each patient has a time in `weeks` and a flag in `relapsed`. A 1 means that the relapse came at
that time. A 0 means that it had not come yet, so that the true time is longer.
The Weibull survival function is S(t) = Pr(T > t) = exp(−(t / scale)^shape).
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course import lifetimes, require
from course.require import Array


def _records(weeks: ArrayLike, relapsed: ArrayLike) -> tuple[Array, NDArray[np.bool_]]:
    weeks, relapsed = require.aligned(weeks=weeks, relapsed=relapsed)
    weeks = require.positive("weeks", require.vector("weeks", weeks))
    relapsed = require.vector("relapsed", relapsed)
    require.same_shape(weeks=weeks, relapsed=relapsed)
    if not np.isin(relapsed, [0, 1]).all():
        raise ValueError("relapsed must be 1 where the event was seen, and 0 where it is censored.")
    return weeks, relapsed == 1


def rate_posterior(
    weeks: ArrayLike, relapsed: ArrayLike, a: float, b: float
) -> tuple[float, float]:
    """Gamma(a, b) on a constant rate becomes Gamma(a + relapses, b + all the time at risk)."""
    weeks, seen = _records(weeks, relapsed)
    a, b = require.positive("Each of a and b", [a, b])
    return float(a + seen.sum()), float(b + weeks.sum())


def median(shape: ArrayLike, scale: ArrayLike) -> Array:
    """The time at which S(t) is a half: scale × (log 2)^(1 / shape)."""
    shape, scale = require.aligned(shape=shape, scale=scale)
    shape, scale = require.positive("shape", shape), require.positive("scale", scale)
    return np.asarray(scale * np.log(2) ** (1 / shape))


def log_likelihood(weeks: ArrayLike, relapsed: ArrayLike, shape: float, scale: float) -> float:
    """Σ log Weibull(t | shape, scale) over the relapses, plus Σ log S(t) over the censored."""
    weeks, seen = _records(weeks, relapsed)
    shape, scale = require.positive("Each of shape and scale", [shape, scale])
    relapses = lifetimes.log_likelihood(weeks[seen], shape, scale) if seen.any() else 0
    censored = -np.sum((weeks[~seen] / scale) ** shape)  # S itself could underflow to 0
    return float(relapses + censored)


def simulate(
    shape: float, scale: ArrayLike, follow_up: ArrayLike, rng: np.random.Generator
) -> tuple[Array, NDArray[np.int64]]:
    """`(weeks, relapsed)` for patients with Weibull times, each watched for `follow_up` weeks.

    `scale` is one number, or one for each patient.
    """
    scale, follow_up = require.aligned(scale=scale, follow_up=follow_up)
    scale = require.positive("scale", scale)
    follow_up = require.positive("follow_up", require.vector("follow_up", follow_up))
    if scale.ndim:
        require.same_shape(scale=scale, follow_up=follow_up)
    true_time = scale * rng.weibull(float(require.positive("shape", shape)), len(follow_up))
    return np.minimum(true_time, follow_up), (true_time <= follow_up).astype(np.int64)


def median_gain(alpha: ArrayLike, beta: ArrayLike, shape: ArrayLike) -> Array:
    """The median time at the scale exp(α + β), less that at exp(α): one value for each draw."""
    alpha, beta, shape = require.aligned(alpha=alpha, beta=beta, shape=shape)
    alpha, beta = require.finite("alpha", alpha), require.finite("beta", beta)
    shape = require.positive("shape", shape)
    require.same_shape(alpha=alpha, beta=beta, shape=shape)
    return median(shape, np.exp(alpha + beta)) - median(shape, np.exp(alpha))


def kaplan_meier(weeks: ArrayLike, relapsed: ArrayLike) -> tuple[Array, Array]:
    """Times from 0, and the estimate of S from each on: Π (1 − relapses / number at risk).

    A patient who is censored at the time of a relapse counts as at risk of it.
    """
    weeks, seen = _records(weeks, relapsed)
    times = np.unique(weeks)
    at_risk = np.sum(weeks >= times[:, None], axis=1)
    relapses = np.sum(weeks[seen] == times[:, None], axis=1)
    return np.append(0, times), np.append(1, np.cumprod(1 - relapses / at_risk))
