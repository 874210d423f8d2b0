"""Two parameters on a grid, where `joint[i, j]` is the density at `alpha[i]`, `beta[j]`."""

from numpy.typing import ArrayLike

from course import grid, require
from course.require import Array


def normalize(values: ArrayLike, alpha: ArrayLike, beta: ArrayLike) -> Array:
    """values / ∬ values d alpha d beta: the density with the same shape, and volume 1."""
    alpha = require.even_grid("alpha", alpha)
    volume = grid.integrate(grid.marginal_alpha(values, alpha, beta), alpha)
    if volume == 0:
        raise ValueError("The values enclose no volume. If they underflowed, work with their logs.")
    return require.finite("values", values) / volume
