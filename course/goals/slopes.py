"""A prior for how much patients differ in their change of seizure rate (lesson 14)."""

import numpy as np
from scipy.special import ndtr, ndtri

from course import require
from course.goal import Goal, now

ALIKE = 0.2  # a spread at which two patients in three change within about 20% of the typical one
NORMAL_QUANTILES = ndtri((np.arange(4000) + 0.5) / 4000)


def share_beyond(factor: float, median: float, log_sd: float) -> float:
    """Pr(|b − its mean| > log factor), for b normal with sd tau, averaged over tau's prior.

    That prior is log tau ~ Normal(log median, log_sd).
    """
    tau = median * np.exp(log_sd * NORMAL_QUANTILES)
    return float(np.mean(2 * ndtr(-np.log(factor) / tau)))


def _believable(median: float, log_sd: float) -> dict[str, bool]:
    require.positive("Each number", [median, log_sd])
    if not 1e-6 < median < 1e6 or log_sd > 100:
        raise ValueError("These numbers are far out for a log rate. Stay within the sliders.")
    twofold, tenfold = share_beyond(2, median, log_sd), share_beyond(10, median, log_sd)
    alike = float(ndtr(np.log(ALIKE / median) / log_sd))
    return {
        "A patient's change is more than twofold from the typical one with probability 0.1 to "
        f"0.25 {now(twofold, 3, 0.1, 0.25)}": 0.1 <= twofold <= 0.25,
        f"It is more than tenfold from it with probability at most 0.01 {now(tenfold, 3, 0.01)}": (
            tenfold <= 0.01
        ),
        f"The spread is below {ALIKE} with probability at least 0.1 {now(alike, 3, 0.1)}": (
            alike >= 0.1
        ),
    }


BELIEVABLE = Goal("slope_spread_prior", _believable)
