"""A kernel whose curves match a belief about the climate (lesson 15)."""

import math

from scipy.special import ndtri

from course import require
from course.goal import Goal, now

DECADE = 10
Z_90 = float(ndtri(0.95))  # 90% of a normal distribution is within this many sds of its mean


def change_sd(amplitude: float, length_scale: float) -> float:
    """The prior sd of f(x + 10) − f(x), which is α √(2 (1 − ρ)) for two values correlated by ρ."""
    correlation = math.exp(-((DECADE / length_scale) ** 2) / 2)
    return amplitude * math.sqrt(2 * (1 - correlation))


def _belief(amplitude: float, length_scale: float) -> dict[str, bool]:
    require.positive("Each of amplitude and length_scale", [amplitude, length_scale])
    if amplitude > 1e6 or length_scale < 1e-6:
        raise ValueError("These numbers are too extreme for a climate. Stay within the sliders.")
    level, change = Z_90 * amplitude, Z_90 * change_sd(amplitude, length_scale)
    level_now, change_now = now(level, 2, 0.9, 1.1), now(change, 2, 0.27, 0.33)
    return {
        f"The 90% limit on a year's distance from zero is 0.9 to 1.1 °C {level_now}": (
            0.9 <= level <= 1.1
        ),
        f"The 90% limit on a decade's change is 0.27 to 0.33 °C {change_now}": (
            0.27 <= change <= 0.33
        ),
    }


BELIEF = Goal("climate_belief_kernel", _belief)
