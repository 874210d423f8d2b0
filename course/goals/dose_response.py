"""Priors whose dose-response curves are believable (lesson 12)."""

from scipy.special import logit, ndtr

from course import require
from course.goal import Goal

CLIFF = 20  # a slope at which 25% more dose takes the risk from 10% to 90%


def _plausible(alpha_sd: float, beta_mean: float, beta_sd: float) -> dict[str, bool]:
    require.positive("Each sd", [alpha_sd, beta_sd])
    if max(alpha_sd, abs(beta_mean), beta_sd) > 1e6:
        raise ValueError("These numbers are far too large for log odds. Stay within the sliders.")
    # Judged as they are shown, so that "5.0%" never fails a target of 5%.
    extreme = round(float(2 * ndtr(logit(0.05) / alpha_sd)), 3)
    falling = round(float(ndtr(-beta_mean / beta_sd)), 3)
    cliff = round(float(ndtr((beta_mean - CLIFF) / beta_sd)), 3)
    return {
        f"5% to 25% of curves put the risk at 1 g/ml below 0.05 or above 0.95 "
        f"(now {extreme:.1%})": 0.05 <= extreme <= 0.25,
        f"At most 5% of curves fall as the dose rises (now {falling:.1%})": falling <= 0.05,
        f"1% to 10% of curves are cliffs, with β above {CLIFF} (now {cliff:.1%})": (
            0.01 <= cliff <= 0.1
        ),
    }


PLAUSIBLE = Goal("toxicologist_prior", _plausible)
