"""Simulated data in which the true effect is known, to test what a regression recovers."""

import numpy as np

from course import require
from course.require import Array


def simulate_cough(n: int, effect: float, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Smoking, FEV and cough for n people. Cough is a collider: both of the others cause it.

    smoking ~ Normal(0, 1), fev ~ Normal(effect × smoking, 1), cough ~ Normal(smoking − fev, 0.5)
    """
    smoking = rng.normal(0, 1, require.whole("n", n))
    fev = rng.normal(require.finite("effect", effect) * smoking, 1)
    cough = rng.normal(smoking - fev, 0.5)
    return smoking, fev, cough
