"""A prior under which two kinds of interval differ (lesson 03)."""

import numpy as np

from course import binomial, require, summary
from course.goal import Goal
from course.require import Array

THETA = np.linspace(0, 1, 1001)
X, N = 1, 6
MASS = 0.9
MAX_SHAPE = 1000
KINDS = {"equal-tailed": summary.interval, "highest-density": summary.hdi}


def both_intervals(density: Array) -> dict[str, tuple[float, float]]:
    return {kind: interval(THETA, density, MASS) for kind, interval in KINDS.items()}


def _differ(a: float, b: float) -> dict[str, bool]:
    if require.positive("Each of a and b", [a, b]).max() > MAX_SHAPE:
        raise ValueError(f"Keep a and b to {MAX_SHAPE:,} or less.")
    density = binomial.grid_posterior(THETA, X, N, a, b)
    equal_tailed, shortest = (high - low for low, high in both_intervals(density).values())
    saved, mean = round(max(0, 1 - shortest / equal_tailed), 3), round(a / (a + b), 3)
    return {
        f"The highest-density interval is at least 12% shorter (now {saved:.1%})": saved >= 0.12,
        f"The prior mean is at least 0.05 (now {mean:.3f})": mean >= 0.05,
    }


DIFFER = Goal("interval_splitting_prior", _differ)
