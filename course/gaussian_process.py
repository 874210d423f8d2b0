"""Gaussian process regression: y[i] ~ Normal(f(x[i]), sigma), where the curve f has a normal prior.

That prior has mean 0, and a kernel gives its covariances. Each kernel here returns a matrix with a
row for each of `x1` and a column for each of `x2`. The formulas are those of Rasmussen and
Williams, Gaussian Processes for Machine Learning (2006).
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from course import grid, require
from course.require import Array

Kernel = Callable[[Array, Array, float, float], Array]  # of x1, x2, amplitude and length_scale
JITTER = 1e-9  # as a share of the largest variance


def _positive(name: str, value: float) -> float:
    return float(require.positive(name, value))


def _distances(x1: ArrayLike, x2: ArrayLike) -> Array:
    return np.abs(require.vector("x1", x1)[:, None] - require.vector("x2", x2))


def _matrix(name: str, values: ArrayLike, rows: int, columns: int) -> Array:
    matrix = require.finite(name, values)
    if matrix.shape != (rows, columns):
        raise ValueError(
            f"{name} must have shape {rows, columns}, but has shape {matrix.shape}. "
            "Check which points the kernel was given, and in which order."
        )
    return matrix


def _cholesky(K: Array) -> Array:
    """The lower triangular L for which L Lᵀ = K."""
    if np.abs(K - K.T).max() > 1e-6 * np.abs(K).max():
        raise ValueError("A covariance matrix must be symmetric. Give the kernel one x twice.")
    try:
        return np.asarray(np.linalg.cholesky(K), dtype=float)
    except np.linalg.LinAlgError:
        raise ValueError(
            "The covariance matrix is not positive definite, so it has no Cholesky factor. "
            "If rounding is the cause, add a tiny number to its diagonal."
        ) from None


def _with_noise(K: ArrayLike, size: int, sigma: float) -> Array:
    """K + σ² I, the covariance of the observations."""
    variance = float(require.non_negative("sigma", sigma)) ** 2
    return _matrix("K", K, size, size) + variance * np.eye(size)


def squared_exponential(
    x1: ArrayLike, x2: ArrayLike, amplitude: float, length_scale: float
) -> Array:
    """α² exp(−d² / 2ℓ²) for points d apart. Its curves are smooth."""
    scaled = _distances(x1, x2) / _positive("length_scale", length_scale)
    return _positive("amplitude", amplitude) ** 2 * np.exp(-(scaled**2) / 2)


def exponential(x1: ArrayLike, x2: ArrayLike, amplitude: float, length_scale: float) -> Array:
    """α² exp(−d / ℓ) for points d apart. Its curves are jagged."""
    scaled = _distances(x1, x2) / _positive("length_scale", length_scale)
    return _positive("amplitude", amplitude) ** 2 * np.exp(-scaled)


def periodic(
    x1: ArrayLike, x2: ArrayLike, amplitude: float, length_scale: float, period: float
) -> Array:
    """α² exp(−2 sin²(π d / period) / ℓ²). Its curves repeat, and here ℓ has no units."""
    angle = np.pi * _distances(x1, x2) / _positive("period", period)
    scaled = np.sin(angle) / _positive("length_scale", length_scale)
    return _positive("amplitude", amplitude) ** 2 * np.exp(-2 * scaled**2)


def line(x1: ArrayLike, x2: ArrayLike, level_sd: float, slope_sd: float) -> Array:
    """level_sd² + slope_sd² x1 x2. Its curves are a + b x, with normal priors on a and b."""
    products = np.outer(require.vector("x1", x1), require.vector("x2", x2))
    return _positive("level_sd", level_sd) ** 2 + _positive("slope_sd", slope_sd) ** 2 * products


def correlate(z: ArrayLike, K: ArrayLike) -> Array:
    """L z for each row z, where L Lᵀ = K. Standard normal rows come out with covariance K."""
    z = np.atleast_1d(require.finite("z", z))
    points = z.shape[-1]
    return np.asarray(z @ _cholesky(_matrix("K", K, points, points)).T)


def draws(K: ArrayLike, size: int, rng: np.random.Generator) -> Array:
    """`size` rows from MultiNormal(0, K), with jitter on the diagonal against rounding."""
    K = np.atleast_2d(require.finite("K", K))
    jittered = _with_noise(K, len(K), np.sqrt(JITTER * np.abs(K).max()))
    return correlate(rng.standard_normal((require.whole("size", size), len(K))), jittered)


def posterior(
    K: ArrayLike, K_cross: ArrayLike, K_new: ArrayLike, y: ArrayLike, sigma: float
) -> tuple[Array, Array]:
    """The curve's mean W y and covariance K_new − W K_crossᵀ, where W = K_cross (K + σ² I)⁻¹.

    `K` is the kernel among the observed points, and `K_new` among the new ones. `K_cross` has a
    row for each new point and a column for each observed one.
    """
    y, new = require.vector("y", y), len(np.atleast_2d(K_new))
    K_cross, K_new = _matrix("K_cross", K_cross, new, len(y)), _matrix("K_new", K_new, new, new)
    L = _cholesky(_with_noise(K, len(y), sigma))
    half = np.linalg.solve(L, K_cross.T).T  # W = half L⁻¹, which rounds less than an inverse
    return half @ np.linalg.solve(L, y), K_new - half @ half.T


def log_likelihood(K: ArrayLike, y: ArrayLike, sigma: float) -> float:
    """log MultiNormal(y | 0, K + σ² I), which has the curve integrated out.

    With L Lᵀ = K + σ² I, the values z = L⁻¹ y are standard normal. The Jacobian is 1 / Π L[i, i].
    """
    y = require.vector("y", y)
    L = _cholesky(_with_noise(K, len(y), sigma))
    z = np.linalg.solve(L, y)
    return float(np.sum(-(z**2 + np.log(2 * np.pi)) / 2 - np.log(np.diag(L))))


def grid_posterior(
    kernel: Kernel,
    x: ArrayLike,
    y: ArrayLike,
    log_prior: Callable[..., ArrayLike],
    *,
    amplitude: ArrayLike,
    length_scale: ArrayLike,
    sigma: ArrayLike,
) -> grid.Grid:
    """The posterior of the hyperparameters on their three grids. `log_prior` gets them by name."""
    x, y = require.vectors(x=x, y=y)

    def at_one_point(amplitude: float, length_scale: float, sigma: float) -> float:
        if min(amplitude, length_scale, sigma) <= 0:
            return -np.inf
        return log_likelihood(kernel(x, x, amplitude, length_scale), y, sigma)

    axes = {"amplitude": amplitude, "length_scale": length_scale, "sigma": sigma}
    return grid.posterior(log_prior, np.vectorize(at_one_point), **axes)


def curve_draws(
    kernel: Kernel,
    x: ArrayLike,
    y: ArrayLike,
    x_new: ArrayLike,
    *,
    amplitude: ArrayLike,
    length_scale: ArrayLike,
    sigma: ArrayLike,
    rng: np.random.Generator,
) -> Array:
    """One posterior curve for each draw of the hyperparameters, indexed [draw, new point]."""
    x, y = require.vectors(x=x, y=y)
    x_new = require.vector("x_new", x_new)
    columns = require.vectors(amplitude=amplitude, length_scale=length_scale, sigma=sigma)

    curves = []
    for alpha, ell, noise in zip(*columns, strict=True):
        K, K_new = kernel(x, x, alpha, ell), kernel(x_new, x_new, alpha, ell)
        mean, covariance = posterior(K, kernel(x_new, x, alpha, ell), K_new, y, noise)
        # Its rounding errors are on the scale of the prior, however little variance is left.
        covariance += JITTER * K_new.max() * np.eye(len(x_new))
        curves.append(mean + draws(covariance, 1, rng)[0])
    return np.array(curves)


def rate_interval(curves: ArrayLike, x: ArrayLike, start: float, end: float) -> tuple[float, float]:
    """The equal-tailed 90% interval of (f(end) − f(start)) / (end − start).

    `curves` has a row for each draw and a column for each of `x`, which includes both ends.
    """
    x, curves = require.vector("x", x), np.atleast_2d(require.finite("curves", curves))
    if curves.shape[1:] != x.shape:
        raise ValueError(f"curves needs a column for each x, but has shape {curves.shape}.")
    at_start, at_end = np.flatnonzero(x == start), np.flatnonzero(x == end)
    if start == end or not (at_start.size and at_end.size):
        raise ValueError(f"start and end must be two of the points x, but are {start} and {end}.")
    rates = (curves[:, at_end[0]] - curves[:, at_start[0]]) / (float(end) - float(start))
    low, high = np.quantile(rates, [0.05, 0.95])
    return float(low), float(high)
