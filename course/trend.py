"""Yearly counts of events whose log rate is a straight line: y ~ Poisson(exp(a + b t))."""

import numpy as np
from numpy.typing import ArrayLike

from course import grid, require
from course.require import Array


def yearly_data(dates: ArrayLike, first: int, last: int) -> dict[str, ArrayLike]:
    """Stan's data for the calendar years `first` to `last`, from dates such as 1851.63.

    `n` is the number of years, `y` the count in each, and `t` each year in decades since 1900.
    """
    first, last = int(first), int(last)
    if first > last:
        raise ValueError(f"The first year, {first}, is after the last, {last}.")
    years = np.arange(first, last + 1)
    happened_in = np.floor(require.vector("dates", dates))
    counts = (happened_in == years[:, None]).sum(axis=1)
    return {"n": len(years), "y": counts, "t": (years - 1900) / 10}


def grid_posterior(y: ArrayLike, t: ArrayLike, a: ArrayLike, b: ArrayLike) -> grid.Grid:
    """The joint posterior, under the priors a ~ Normal(0, 1) and b ~ Normal(0, 0.5).

    Up to a constant, the log likelihood is a Σ y + b Σ y t − exp(a) Σ exp(b t).
    """
    y, t = require.aligned(y=y, t=t)
    counts, times = require.count("y", y), require.vector("t", t)
    require.same_shape(y=counts, t=times)

    def log_likelihood(a: Array, b: Array) -> Array:
        expected_total = np.exp(a) * np.exp(np.multiply.outer(times, b)).sum(axis=0)
        return np.asarray(a * counts.sum() + b * (counts @ times) - expected_total)

    return grid.posterior(lambda a, b: -(a**2 + (b / 0.5) ** 2) / 2, log_likelihood, a=a, b=b)
