"""Two parameters on a grid, where `joint[i, j]` is the density at `alpha[i]`, `beta[j]`."""

import numpy as np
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


def marginal_modes(joint: ArrayLike, alpha: ArrayLike, beta: ArrayLike) -> tuple[float, float]:
    """The grid points at which the marginal of alpha and the marginal of beta are highest."""
    alpha, beta = require.even_grid("alpha", alpha), require.even_grid("beta", beta)
    over_alpha = grid.marginal_alpha(joint, alpha, beta)
    over_beta = grid.marginal_alpha(np.transpose(joint), beta, alpha)
    return float(alpha[over_alpha.argmax()]), float(beta[over_beta.argmax()])


def mass_beyond(
    joint: ArrayLike, alpha: ArrayLike, beta: ArrayLike, alpha_limit: float, beta_limit: float
) -> float:
    """Pr(alpha > alpha_limit or beta > beta_limit), counting each cell whole or not at all."""
    alpha, beta = require.even_grid("alpha", alpha), require.even_grid("beta", beta)
    density = normalize(joint, alpha, beta)
    beyond_alpha = alpha[:, None] > require.finite("alpha_limit", alpha_limit)
    beyond_beta = beta > require.finite("beta_limit", beta_limit)
    outside = density * (beyond_alpha | beyond_beta)
    return float(grid.integrate(grid.marginal_alpha(outside, alpha, beta), alpha))
