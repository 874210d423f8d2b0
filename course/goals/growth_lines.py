"""Priors whose lines of lung function against age are believable (lesson 13)."""

import math

from scipy.special import ndtr, ndtri

from course import require
from course.goal import Goal

# What the lesson's standardised scales stand for, in years and litres.
AGE_MEAN, AGE_SD = 11.46, 2.25
FEV_MEAN, FEV_SD = 3.02, 0.77

OLDEST, HUGE_FEV = 19, 6
MIDDLE_90 = 2 * float(ndtri(0.95))  # its width, in sds


def _plausible(alpha_sd: float, beta_mean: float, beta_sd: float) -> dict[str, bool]:
    require.positive("Each sd", [alpha_sd, beta_sd])
    if max(alpha_sd, abs(beta_mean), beta_sd) > 1e6:
        raise ValueError("These are far too large for standardised data. Stay within the sliders.")
    oldest, huge = (OLDEST - AGE_MEAN) / AGE_SD, (HUGE_FEV - FEV_MEAN) / FEV_SD
    sd_at_oldest = math.hypot(alpha_sd, beta_sd * oldest)
    # Judged as they are shown, so that "5.0%" never fails a target of 5%.
    heights = round(MIDDLE_90 * alpha_sd * FEV_SD, 2)
    falling = round(float(ndtr(-beta_mean / beta_sd)), 3)
    too_high = round(float(ndtr((beta_mean * oldest - huge) / sd_at_oldest)), 3)
    slopes = round(MIDDLE_90 * beta_sd * FEV_SD / AGE_SD, 2)
    return {
        f"At the average age, the middle 90% of lines span 0.5 to 2 litres (now {heights:.2f})": (
            0.5 <= heights <= 2
        ),
        f"At most 5% of lines fall with age (now {falling:.1%})": falling <= 0.05,
        f"At most 5% of lines are above {HUGE_FEV} litres at age {OLDEST} (now {too_high:.1%})": (
            too_high <= 0.05
        ),
        f"The middle 90% of slopes span at least 0.2 litres a year (now {slopes:.2f})": (
            slopes >= 0.2
        ),
    }


PLAUSIBLE = Goal("growth_line_prior", _plausible)
