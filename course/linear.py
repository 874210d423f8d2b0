"""Linear regression: y ~ Normal(X beta, sigma).

The design matrix X has a row for each observation and a column for each coefficient.
"""

import numpy as np
from numpy.typing import ArrayLike

from course import require
from course.require import Array


def design(*predictors: ArrayLike) -> Array:
    """The matrix X: a column of ones for the intercept, then a column for each predictor."""
    if not predictors:
        raise ValueError("Give at least one predictor, as in design(age, height).")
    named = {f"predictor {number}": values for number, values in enumerate(predictors, 1)}
    columns = require.vectors(**named)
    return np.column_stack([np.ones_like(columns[0]), *columns])


def line_in_units(
    alpha: float, beta: float, x_mean: float, x_sd: float, y_mean: float, y_sd: float
) -> tuple[Array, Array]:
    """The intercept and slope, in the data's own units, of a line between standardised scales.

    Solve (y − y_mean) / y_sd = alpha + beta (x − x_mean) / x_sd for y. Arrays of draws work too.
    """
    alpha, beta = require.aligned(alpha=alpha, beta=beta)
    x_centre, y_centre = require.finite("x_mean", x_mean), require.finite("y_mean", y_mean)
    x_unit, y_unit = require.positive("x_sd", x_sd), require.positive("y_sd", y_sd)
    slope = require.finite("beta", beta) * y_unit / x_unit
    height_at_x_mean = y_centre + y_unit * require.finite("alpha", alpha)
    return height_at_x_mean - slope * x_centre, slope


def _rows(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    X, y = require.aligned(X=X, y=y)
    X, y = require.finite("X", X), require.vector("y", y)
    if X.ndim != 2 or len(X) != len(y):
        raise ValueError(
            f"X needs a row for each of the {len(y)} values of y and a column for each "
            f"coefficient, but has shape {X.shape}. Make it with course.linear.design."
        )
    return X, y


def least_squares(X: ArrayLike, y: ArrayLike) -> Array:
    """The beta that makes Σ (y − X beta)² smallest. It solves XᵀX beta = Xᵀy."""
    X, y = _rows(X, y)
    beta, _, rank, _ = np.linalg.lstsq(X, y, rcond=None)
    if rank < X.shape[1]:
        raise ValueError(
            "A column of X is a combination of the others, so many lines fit equally well. "
            "Leave that column out, or use priors."
        )
    return np.asarray(beta)


def covariance(X: ArrayLike, sigma: float, prior_sd: float) -> Array:
    """The posterior covariance of beta given sigma, under Normal(0, prior_sd) priors.

    It is the inverse of the precision, XᵀX / sigma² + I / prior_sd².
    """
    X = require.finite("X", X)
    if X.ndim != 2:
        raise ValueError(f"X must be a matrix, but has shape {X.shape}.")
    from_data = X.T @ X / require.positive("sigma", sigma) ** 2
    from_prior = np.eye(X.shape[1]) / require.positive("prior_sd", prior_sd) ** 2
    return np.asarray(np.linalg.inv(from_data + from_prior))


def posterior_mean(X: ArrayLike, y: ArrayLike, sigma: float, prior_sd: float) -> Array:
    """The posterior mean of beta given sigma: its covariance times Xᵀy / sigma².

    As prior_sd grows, this becomes the least-squares estimate.
    """
    X, y = _rows(X, y)
    return np.asarray(covariance(X, sigma, prior_sd) @ (X.T @ y) / float(sigma) ** 2)


def log_densities(X: ArrayLike, y: ArrayLike, beta: ArrayLike, sigma: ArrayLike) -> Array:
    """log Normal(y[i] | X[i] beta, sigma), with a row for each draw, for `checking.loo`."""
    X, y = _rows(X, y)
    beta, sigma = require.aligned(beta=beta, sigma=sigma)
    beta, sigma = require.finite("beta", beta), require.positive("sigma", sigma)
    if sigma.ndim != 1 or beta.shape != (len(sigma), X.shape[1]):
        raise ValueError(
            f"beta needs a row for each draw of sigma and a column for each of X's {X.shape[1]}, "
            f"but beta has shape {beta.shape} and sigma has shape {sigma.shape}."
        )
    z = (y - beta @ X.T) / sigma[:, None]
    return np.asarray(-(z**2) / 2 - np.log(np.sqrt(2 * np.pi) * sigma[:, None]))
