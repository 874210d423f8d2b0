"""A prior that overrules the data, and data that reconcile two priors (lesson 02)."""

import numpy as np

from course import binomial, require, summary
from course.goal import Goal, now

THETA = np.linspace(0, 1, 501)
X, N = 7, 50


def _overrules(a: float, b: float) -> dict[str, bool]:
    require.positive("Each of a and b", [a, b])
    prior_mean = a / (a + b)
    above = summary.probability(THETA, binomial.grid_posterior(THETA, X, N, a, b), low=0.25)
    return {
        f"The prior mean is at most 0.5 {now(prior_mean, 3, 0.5)}": prior_mean <= 0.5,
        f"Posterior Pr(θ > 0.25) is at least 0.9 (now {above:.3f})": round(above, 3) >= 0.9,
        f"The prior's weight a + b is at most 50 {now(a + b, 0, 50)}": a + b <= 50,
    }


OVERRULE = Goal("overruling_prior", _overrules)
RIVALS = {"Beta(1, 10)": (1, 10), "Beta(20, 20)": (20, 20)}


def rival_posteriors(n: float) -> list[tuple[float, float]]:
    """Each rival's posterior after n people, of whom 14% are left-handed."""
    require.count("n", n)
    return [(a + n * X / N, b + n * (1 - X / N)) for a, b in RIVALS.values()]


def _reconciles(n: float) -> dict[str, bool]:
    def gap(people: float) -> float:
        first, second = (a / (a + b) for a, b in rival_posteriors(people))
        return abs(first - second)

    return {
        f"The posterior means differ by less than 0.01 {now(gap(n), 5, 0.01)}": gap(n) < 0.01,
        "A survey 10% smaller would not do": gap(round(0.9 * n)) >= 0.01,
    }


RECONCILE = Goal("reconciling_sample", _reconciles)
