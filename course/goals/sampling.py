"""Enough draws for two digits (lesson 05)."""

import math

from scipy import special

from course.goal import Goal

EXACT = float(special.betaincc(8, 53, 0.1))  # Pr(θ > 0.1) under Beta(8, 53)
MARGIN = 0.005
MAX_DRAWS = 10**9


def _share_within_margin(draws: float) -> float:
    """How often an estimate lands within the margin, by the normal approximation."""
    error = math.sqrt(EXACT * (1 - EXACT) / draws)
    return math.erf(MARGIN / error / math.sqrt(2))


def _gives_two_digits(draws: float) -> dict[str, bool]:
    if not 1 <= draws <= MAX_DRAWS:
        raise ValueError(f"draws must be from 1 to {MAX_DRAWS:,}.")
    share = round(_share_within_margin(draws), 3)  # judged as it is shown
    return {
        f"In the long run, 95% of runs are within {MARGIN} (now {share:.1%})": share >= 0.95,
        "A quarter fewer draws would not do": _share_within_margin(0.75 * draws) < 0.95,
    }


TWO_DIGITS = Goal("draws_for_two_digits", _gives_two_digits)
