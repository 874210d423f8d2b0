"""The normal approximation to a posterior, also called Laplace's (lesson 16).

Near its peak a log density is close to a parabola, and the log of a normal density is one.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize

from course import require
from course.require import Array


def from_grid(theta: ArrayLike, log_density: ArrayLike) -> tuple[float, float]:
    """The mode, and the sd 1 / √(−second derivative there), from values on an even grid."""
    theta, log_density = require.aligned(theta=theta, log_density=log_density)
    theta, log_density = require.even_grid("theta", theta), np.asarray(log_density, dtype=float)
    require.same_shape(theta=theta, log_density=log_density)
    peak = int(log_density.argmax())
    if peak in (0, len(theta) - 1):
        raise ValueError("The peak is at an end of the grid. Widen it, or use another scale.")
    left, top, right = require.finite("log_density near its peak", log_density[peak - 1 : peak + 2])
    second_derivative = (left - 2 * top + right) / (theta[1] - theta[0]) ** 2
    return float(theta[peak]), float(1 / np.sqrt(-second_derivative))


def normal(
    log_density: Callable[..., float], start: ArrayLike, step: float = 1e-3
) -> tuple[Array, Array]:
    """The mode, and the covariance: the inverse of minus the second derivatives there.

    `log_density` takes one number for each entry of `start`, where the search begins. Give it
    parameters with no bounds, whose posterior sds are well above `step`.
    """
    start = require.vector("start", start)
    require.finite("log_density at start", log_density(*start))
    step = float(require.positive("step", step))
    search = optimize.minimize(
        lambda point: -log_density(*point), start, method="Nelder-Mead", tol=1e-8
    )
    if not search.success:
        raise ValueError("No peak was found. Start nearer to it, and check that there is one.")
    mode = np.asarray(search.x)

    def second_derivative(one: Array, other: Array) -> float:
        along = log_density(*mode + one + other) + log_density(*mode - one - other)
        across = log_density(*mode + one - other) + log_density(*mode - one + other)
        return (along - across) / (2 * step) ** 2

    steps = step * np.eye(len(mode))
    precision = -np.array([[second_derivative(one, other) for other in steps] for one in steps])
    if not np.isfinite(precision).all() or np.linalg.eigvalsh(precision).min() <= 0:
        raise ValueError(
            "The log density does not curve down in every direction from its peak. "
            "Give each parameter a prior, and take the log of any that must be positive."
        )
    return mode, np.linalg.inv(precision)
