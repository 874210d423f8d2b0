"""A prior on a mixture's sigma that says what a biologist believes (lesson 09)."""

from scipy.special import gammainc, gammaincc

from course import require
from course.goal import Goal, now

LOW, HIGH = 0.2, 0.8  # the usual range of sigma
MOST, LEAST = 0.1, 0.02  # the probability beyond each end of it


def _believable(a: float, b: float) -> dict[str, bool]:
    """If sigma² is InvGamma(a, b), then b / sigma² is Gamma(a, 1), so the tails are exact."""
    require.positive("Each of a and b", [a, b])
    below, above = float(gammaincc(a, b / LOW**2)), float(gammainc(a, b / HIGH**2))
    smaller = min(below, above)
    return {
        f"The prior Pr(σ < {LOW}) is at most {MOST} {now(below, 3, MOST)}": below <= MOST,
        f"The prior Pr(σ > {HIGH}) is at most {MOST} {now(above, 3, MOST)}": above <= MOST,
        f"The smaller of the two is at least {LEAST} {now(smaller, 3, LEAST)}": smaller >= LEAST,
    }


BELIEVABLE = Goal("within_group_prior", _believable)
