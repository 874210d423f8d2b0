"""Bayes' rule for a list of hypotheses."""

import numpy as np
from numpy.typing import ArrayLike

from course import require
from course.require import Array


def _checked(prior: ArrayLike, likelihood: ArrayLike) -> tuple[Array, Array]:
    prior, likelihood = require.aligned(prior=prior, likelihood=likelihood)
    prior = require.non_negative("prior", prior)
    likelihood = require.non_negative("likelihood", likelihood)
    require.same_shape(prior=prior, likelihood=likelihood)
    return prior, likelihood


def evidence(prior: ArrayLike, likelihood: ArrayLike) -> float:
    """p(data) = Σ p(hypothesis) p(data | hypothesis)."""
    prior, likelihood = _checked(prior, likelihood)
    return float(np.sum(prior * likelihood))


def update(prior: ArrayLike, likelihood: ArrayLike) -> Array:
    """p(hypothesis | data) = p(hypothesis) p(data | hypothesis) / p(data), in the prior's order."""
    prior, likelihood = _checked(prior, likelihood)
    total = evidence(prior, likelihood)
    if total == 0:
        raise ValueError(
            "The prior is zero wherever the likelihood is not, so there is no posterior. "
            "Give some prior probability to a hypothesis that can explain the data."
        )
    return np.asarray(prior * likelihood / total)


def normalize(weights: ArrayLike) -> Array:
    """weights / Σ weights: probabilities in the same proportions as the weights."""
    weights = require.non_negative("weights", weights)
    return weights / require.positive("The sum of the weights", weights.sum())


def ill_given_positive(prevalence: float, sensitivity: float, specificity: float) -> float:
    """Pr(ill | positive test), from Pr(ill), Pr(positive | ill) and Pr(negative | healthy)."""
    require.probability(
        "Each of prevalence, sensitivity and specificity", [prevalence, sensitivity, specificity]
    )
    ill, _ = update([prevalence, 1 - prevalence], [sensitivity, 1 - specificity])
    return float(ill)
