"""Gas use against the temperature outside, before and after a house was insulated."""

import numpy as np
from numpy.typing import ArrayLike

from course import linear, require


def slope_gap(y: ArrayLike, x: ArrayLike, insulated: ArrayLike) -> float:
    """The least-squares slope of y on x where `insulated` is 1, minus that where it is 0."""
    y, x, insulated = require.aligned(y=y, x=x, insulated=insulated)
    y, x = require.vector("y", y), require.vector("x", x)
    insulated = require.vector("insulated", insulated)
    require.same_shape(y=y, x=x, insulated=insulated)
    if set(insulated) != {0, 1}:
        raise ValueError("insulated must be 0 or 1 for each week, with some weeks of each kind.")

    def slope(group: int) -> float:
        weeks = insulated == group
        if np.ptp(x[weeks]) == 0:
            raise ValueError(f"A slope needs two different values of x where insulated is {group}.")
        return float(linear.least_squares(linear.design(x[weeks]), y[weeks])[1])

    return slope(1) - slope(0)
