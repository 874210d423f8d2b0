"""A well-tuned Metropolis proposal (lesson 07)."""

import functools
import math

import numpy as np

from course import binomial, draws, mcmc
from course.goal import Goal
from course.require import Array

A, B = binomial.update(1, 10, 7, 50)
STEPS = 2000
SMALLEST, LARGEST = 0.001, 10


def _log_posterior(theta: float) -> float:
    if not 0 < theta < 1:
        return -math.inf
    return (A - 1) * math.log(theta) + (B - 1) * math.log(1 - theta)


@functools.lru_cache(maxsize=16)
def chain_with(scale: float) -> tuple[Array, float, float]:
    """A handedness chain, its acceptance rate and its ESS. Every scale gets the same seed."""
    if not SMALLEST <= scale <= LARGEST:
        raise ValueError(f"The scale must be between {SMALLEST} and {LARGEST}.")
    chain = mcmc.metropolis(_log_posterior, A / (A + B), scale, STEPS, np.random.default_rng(7))
    return chain, mcmc.acceptance_rate(chain), draws.ess(chain)


def _is_tuned(scale: float) -> dict[str, bool]:
    _, rate, ess = chain_with(scale)
    rate = round(rate, 3)  # judged as it is shown
    return {
        f"The effective sample size is at least 250 (now {math.floor(ess)})": ess >= 250,
        f"Not too bold: at least 25% of proposals are accepted (now {rate:.1%})": rate >= 0.25,
        f"Not too timid: at least 35% are rejected (now {1 - rate:.1%})": rate <= 0.65,
    }


TUNED = Goal("tuned_proposal", _is_tuned)
