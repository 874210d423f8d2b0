"""Summaries of one parameter from its draws. For a grid, see `course.summary`.

Draws are a flat array, an array with a row for each chain, or a data frame with a column for each.
R-hat, ESS, the Monte Carlo error of chains, the HDI and the density estimate come from
arviz-stats (Vehtari et al. 2021).
"""

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from course import grid, require
from course.require import Array

if TYPE_CHECKING:
    import pandas as pd

FEWEST_DRAWS = 8  # in a chain, for its diagnostics


def _arviz() -> Any:
    """Imported on first use: it is slow to load, and the early lessons do without."""
    return importlib.import_module("arviz_stats.base").array_stats


def _pooled(draws: ArrayLike) -> Array:
    return require.finite("draws", draws).ravel()


def _moving(chains: ArrayLike) -> Array:
    """Chains that can be diagnosed."""
    chains = require.chains("chains", chains)
    if chains.shape[1] < FEWEST_DRAWS:
        raise ValueError(f"Each chain needs {FEWEST_DRAWS} draws, but has {chains.shape[1]}.")
    if np.ptp(chains) == 0:
        raise ValueError(
            f"Every draw is {chains[0, 0]:g}, so there is nothing to diagnose. "
            "Either this is a constant, or the sampler never moved."
        )
    return chains


def mean(draws: ArrayLike) -> float:
    return float(np.mean(_pooled(draws)))


def median(draws: ArrayLike) -> float:
    return float(np.median(_pooled(draws)))


def variance(draws: ArrayLike) -> float:
    return float(np.var(_pooled(draws), ddof=1))


def density(draws: ArrayLike) -> tuple[Array, Array]:
    """A grid, and a smooth estimate of the density on it."""
    points, heights, _ = _arviz().kde(_pooled(draws))
    return points, heights


def mode(draws: ArrayLike) -> float:
    """The peak of the estimated density, or the commonest value if there are only a few.

    A long tail stretches the estimate until it blurs the peak. The mode is then the middle of
    the place where the draws lie closest together.
    """
    draws = _pooled(draws)
    values, times = np.unique(draws, return_counts=True)
    if len(values) ** 2 <= len(draws):
        return float(values[times.argmax()])
    points, heights, bandwidth = _arviz().kde(draws)
    blur = max(bandwidth, points[1] - points[0])
    low, high = hdi(draws, 0.25)
    if blur < high - low:
        return float(points[heights.argmax()])
    low, high = hdi(draws, min(0.5, 2 / np.sqrt(len(draws))))
    return median(draws[(low <= draws) & (draws <= high)])


def interval(draws: ArrayLike, mass: float) -> tuple[float, float]:
    """The equal-tailed interval: (1 − mass) / 2 of the draws lie beyond each end."""
    tail = (1 - float(require.probability("mass", mass))) / 2
    low, high = np.quantile(_pooled(draws), [tail, 1 - tail])
    return float(low), float(high)


def hdi(draws: ArrayLike, mass: float) -> tuple[float, float]:
    """The shortest interval that holds the share `mass` of the draws."""
    low, high = _arviz().hdi(_pooled(draws), float(require.probability("mass", mass)))
    return float(low), float(high)


def probability(draws: ArrayLike, low: float = -np.inf, high: float = np.inf) -> float:
    """Pr(low ≤ θ ≤ high): the share of the draws in that range, ends included."""
    require.ordered(low, high)
    draws = _pooled(draws)
    return float(np.mean((low <= draws) & (draws <= high)))


def overview(draws: ArrayLike, threshold: float) -> tuple[float, float, float, float, float]:
    """The mean, the variance, the two ends of the 90% interval, and Pr(θ > threshold)."""
    above = 1 - probability(draws, high=threshold)
    return mean(draws), variance(draws), *interval(draws, 0.9), above


def standard_error(draws: ArrayLike) -> float:
    """sd / √S: the Monte Carlo error of the mean of S independent draws. For chains, use `mcse`."""
    return float(np.sqrt(variance(draws) / np.size(draws)))


def from_grid(theta: ArrayLike, density: ArrayLike, size: int, rng: np.random.Generator) -> Array:
    """Independent draws from a density on the even grid `theta`."""
    theta, density = require.aligned(theta=theta, density=density)
    theta = require.even_grid("theta", theta)
    density = grid.normalize(density, theta[1] - theta[0])
    require.same_shape(theta=theta, density=density)
    return grid.Grid({"theta": theta}, density).draw(size, rng)["theta"]


def rhat(chains: ArrayLike) -> float:
    """Rank-normalised split R-hat. Above 1.01, the chains do not yet agree.

    A flat array is one chain, whose first half is compared with its second.
    """
    chains = _moving(chains)
    if len(chains) == 1:
        half = chains.size // 2
        chains = np.array([chains[0, :half], chains[0, -half:]])
    with np.errstate(divide="ignore", invalid="ignore"):  # chains stuck apart give infinity
        return float(_arviz().rhat(chains))


def ess(chains: ArrayLike) -> float:
    """Bulk effective sample size: how many independent draws these are worth."""
    return float(_arviz().ess(_moving(chains)))


def mcse(chains: ArrayLike) -> float:
    """Monte Carlo standard error of the mean, allowing for autocorrelation."""
    chains = _moving(chains)
    spread = chains.std()  # arviz-stats would take draws in tiny units for a constant
    return float(spread * _arviz().mcse(chains / spread))


def can_diagnose(chains: ArrayLike) -> bool:
    """Whether there are enough draws, and different ones, for `rhat`, `ess` and `mcse`."""
    chains = require.chains("chains", chains)
    return bool(chains.shape[1] >= FEWEST_DRAWS and np.ptp(chains) > 0)


def table(columns: Mapping[str, ArrayLike], mass: float = 0.95) -> "pd.DataFrame":
    """A row for each parameter: its interval and mean, and whether to trust them.

    A constant has no diagnostics, so those cells are NaN.
    """
    import pandas as pd

    rows = {}
    for name, chains in columns.items():
        low, high = interval(chains, mass)
        varies = can_diagnose(chains)
        rows[name] = {
            f"{50 - 50 * mass:g}%": low,
            "mean": mean(chains),
            f"{50 + 50 * mass:g}%": high,
            "sd": variance(chains) ** 0.5,
            "mcse": mcse(chains) if varies else np.nan,
            "ess": np.round(ess(chains)) if varies else np.nan,
            "rhat": rhat(chains) if varies else np.nan,
        }
    return pd.DataFrame.from_dict(rows, orient="index")
