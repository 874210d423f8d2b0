"""Priors that predict believable remissions (lesson 16)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from course import require
from course.goal import Goal
from course.require import Array

# A Weibull time has log T = α + log(E) / shape, where E is standard exponential. These are evenly
# spaced quantiles of E and of the shape's prior, LogNormal(0, 0.5), in every combination.
_E = -np.log((np.arange(400) + 0.5) / 400)
_SHAPE = np.exp(0.5 * ndtri((np.arange(25) + 0.5) / 25))
_NOISE = np.divide.outer(np.log(_E), _SHAPE).ravel()


def share_below(weeks: ArrayLike, alpha_mean: float, alpha_sd: float) -> Array:
    """The prior predictive probability that a remission on placebo is shorter than `weeks`."""
    z = (np.subtract.outer(np.log(np.asarray(weeks)), _NOISE) - alpha_mean) / alpha_sd
    return np.asarray(ndtr(z).mean(axis=-1))


def _believable(alpha_mean: float, alpha_sd: float, beta_sd: float) -> dict[str, bool]:
    require.positive("Each sd", [alpha_sd, beta_sd])
    require.finite("alpha_mean", alpha_mean)
    month, year = share_below([4, 52], alpha_mean, alpha_sd)
    # Judged as they are shown, so that "5.0%" never fails a target of 5%.
    short, long = round(float(month), 3), round(float(1 - year), 3)
    dramatic = round(float(2 * ndtr(-np.log(2) / beta_sd)), 3)
    return {
        f"20% to 30% of remissions on placebo end within 4 weeks (now {short:.1%})": (
            0.2 <= short <= 0.3
        ),
        f"10% to 15% last over 52 weeks (now {long:.1%})": 0.1 <= long <= 0.15,
        f"The chance of a more than twofold change, up or down, is 5% to 10% "
        f"(now {dramatic:.1%})": 0.05 <= dramatic <= 0.1,
    }


SCEPTIC = Goal("sceptical_doctor_prior", _believable)
