"""A prior that says what someone believes (lesson 01)."""

from scipy.special import betainc

from course import binomial
from course.goal import Goal

LOW, HIGH = 0.05, 0.2
MAX_WEIGHT = 10_000


def _fits_belief(mean: float, weight: float) -> dict[str, bool]:
    if mean >= 1:
        raise ValueError(
            "The first number is the prior's mean, which is below 1. If you have a and b, give "
            "the mean a / (a + b) and the weight a + b."
        )
    a, b = binomial.beta_with(mean, weight)
    if weight > MAX_WEIGHT:
        raise ValueError(f"Keep the weight to {MAX_WEIGHT:,} or less.")
    tails = {f"θ < {LOW}": betainc(a, b, LOW), f"θ > {HIGH}": 1 - betainc(a, b, HIGH)}
    return {
        f"Pr({tail}) is between 4% and 6% (now {mass:.1%})": 0.04 <= round(float(mass), 3) <= 0.06
        for tail, mass in tails.items()
    }


BELIEF = Goal("stated_belief_prior", _fits_belief)
