"""Choosing one number to act on, when errors in the two directions cost different amounts."""

import numpy as np
from numpy.typing import ArrayLike

from course import require


def expected_loss(report: float, draws: ArrayLike, over: float, under: float) -> float:
    """The mean loss over draws of the true value, if `report` is acted on.

    Each unit by which the report is too high costs `over`, and each unit too low costs `under`.
    The best report is the quantile of the draws at under / (over + under).
    """
    over, under = require.non_negative("Each of over and under", [over, under])
    error = require.finite("report", report) - require.finite("draws", draws)
    return float(np.mean(np.where(error > 0, over * error, -under * error)))
