"""A prior whose predictions for a class are believable (lesson 06)."""

import numpy as np
from scipy import stats

from course import require
from course.goal import Goal, now
from course.require import Array

CLASS_SIZE = 50
MAX_WEIGHT = 10**6


def predicted(n: int, a: float, b: float) -> Array:
    """`course.predictive.beta_binomial`, fast enough for a slider when n is large."""
    return np.asarray(stats.betabinom.pmf(np.arange(n + 1), n, a, b))


def _is_plausible(a: float, b: float) -> dict[str, bool]:
    require.positive("Each of a and b", [a, b])
    if a + b > MAX_WEIGHT:
        raise ValueError(f"a + b must be at most {MAX_WEIGHT:,}.")
    chances = predicted(CLASS_SIZE, a, b)
    none, ten, twenty = chances[0], chances[10:].sum(), chances[20:].sum()
    mean = CLASS_SIZE * a / (a + b)
    return {
        f"The mean count is between 4 and 6 {now(mean, 2, 4, 6)}": 4 <= mean <= 6,
        f"Pr(none) is at most 0.05 {now(none, 3, 0.05)}": none <= 0.05,
        f"Pr(20 or more) is at most 0.01 {now(twenty, 3, 0.01)}": twenty <= 0.01,
        f"Pr(10 or more) is at least 0.08 {now(ten, 3, 0.08)}": ten >= 0.08,
    }


PLAUSIBLE = Goal("plausible_class_prior", _is_plausible)
