"""Checking and comparing fitted models, from their posterior draws.

`y_rep` and `log_lik` have a row for each draw and a column for each observation. PSIS-LOO comes
from arviz-stats (Vehtari, Gelman and Gabry 2017).
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, logsumexp, softmax

from course import require
from course.require import Array

PARETO_K_LIMIT = 0.7
FEWEST_DRAWS = 100  # with fewer, there is no tail of weights to smooth


def _by_draw(name: str, values: ArrayLike) -> Array:
    array = require.finite(name, values)
    if array.ndim != 2:
        raise ValueError(
            f"{name} needs a row for each draw and a column for each observation, "
            f"but has shape {array.shape}."
        )
    return array


def p_value(y: ArrayLike, y_rep: ArrayLike, statistic: Callable[[Array], float]) -> float:
    """Pr(T(y_rep) ≥ T(y) | y): the share of replicates whose statistic reaches the data's."""
    y, y_rep = require.vector("y", y), _by_draw("y_rep", y_rep)
    require.same_shape(y=y, each_replicate=y_rep[0])
    replicated = require.finite("The replicates' statistic", [statistic(row) for row in y_rep])
    return float(np.mean(replicated >= require.finite("The data's statistic", statistic(y))))


def reweighted_mean(draws: ArrayLike, log_old: ArrayLike, log_new: ArrayLike) -> float:
    """The posterior mean under another prior: Σ w θ / Σ w, with w = new prior / old prior."""
    draws, log_old, log_new = require.aligned(draws=draws, log_old=log_old, log_new=log_new)
    draws = require.vector("draws", draws)
    log_old, log_new = require.finite("log_old", log_old), require.finite("log_new", log_new)
    require.same_shape(draws=draws, log_old=log_old, log_new=log_new)
    return float(softmax(log_new - log_old) @ draws)


def importance_loo(log_lik: ArrayLike) -> Array:
    """log p(y[i] | the others) ≈ −log mean(1 / p(y[i] | θ)), with no smoothing of the weights."""
    log_lik = _by_draw("log_lik", log_lik)
    return np.asarray(np.log(len(log_lik)) - logsumexp(-log_lik, axis=0))


def poisson_loo(counts: ArrayLike, a: float, b: float) -> Array:
    """The exact log p(y[i] | the others), for Poisson counts whose rate has a Gamma(a, b) prior.

    The others give the rate a Gamma(shape, rate) posterior, which predicts a negative binomial.
    """
    y = require.count("counts", require.vector("counts", counts))
    shape = require.positive("a", a) + y.sum() - y
    rate = require.positive("b", b) + len(y) - 1
    log_ways = gammaln(shape + y) - gammaln(shape) - gammaln(y + 1)
    return np.asarray(log_ways + shape * np.log(rate) - (shape + y) * np.log(rate + 1))


def two_rate_elpd(years: ArrayLike, counts: ArrayLike, change: int, a: float, b: float) -> float:
    """The exact elpd of Poisson counts with one rate before the year `change`, and one from it on.

    Each rate has a Gamma(a, b) prior, and each period needs at least one year.
    """
    years, counts = require.aligned(years=years, counts=counts)
    years, counts = require.vector("years", years), require.vector("counts", counts)
    require.same_shape(years=years, counts=counts)
    early = years < change
    if early.all() or not early.any():
        raise ValueError("change must come after the first of the years, and not after the last.")
    return float(poisson_loo(counts[early], a, b).sum() + poisson_loo(counts[~early], a, b).sum())


def total(pointwise: ArrayLike) -> tuple[float, float]:
    """The sum of n scores, and its standard error √n × sd."""
    pointwise = require.vector("pointwise", pointwise)
    return float(pointwise.sum()), float(np.sqrt(len(pointwise)) * pointwise.std())


def difference(first: ArrayLike, second: ArrayLike) -> tuple[float, float]:
    """By how much the first model's pointwise scores beat the second's, and the standard error."""
    first, second = require.aligned(first=first, second=second)
    first, second = require.vector("first", first), require.vector("second", second)
    require.same_shape(first=first, second=second)
    return total(first - second)


@dataclass(frozen=True, repr=False)
class Loo:
    pointwise: Array  # log p(y[i] | the other observations)
    pareto_k: Array  # above 0.7, that observation's score is unreliable
    p_loo: float  # the effective number of parameters

    @property
    def elpd(self) -> float:
        """The expected log predictive density: the total of the scores."""
        return float(self.pointwise.sum())

    def __repr__(self) -> str:
        elpd, error = total(self.pointwise)
        unreliable = np.sum(self.pareto_k > PARETO_K_LIMIT)
        return (
            f"elpd {elpd:.1f} ± {error:.1f}, p_loo {self.p_loo:.1f}, largest Pareto k "
            f"{self.pareto_k.max():.2f} ({unreliable} above {PARETO_K_LIMIT})"
        )


def loo(log_lik: ArrayLike) -> Loo:
    """Leave-one-out cross-validation by Pareto-smoothed importance sampling.

    The draws are treated as independent, so check the fit's R-hat and ESS first.
    """
    log_lik = _by_draw("log_lik", log_lik)
    if len(log_lik) < FEWEST_DRAWS:
        raise ValueError(
            f"log_lik needs at least {FEWEST_DRAWS} draws, one a row, but has {len(log_lik)}."
        )
    array_stats = importlib.import_module("arviz_stats.base").array_stats  # slow, so not at the top
    pointwise, pareto_k, p_loo = array_stats.loo(log_lik[None], chain_axis=0, draw_axis=1)
    return Loo(pointwise, pareto_k, float(p_loo.sum()))
