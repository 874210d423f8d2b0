"""Simulation-based calibration (Talts and others, 2018; lesson 16).

Draw parameters from the prior, simulate data from them, and fit. If the fit is right, the truth
is one more draw from that posterior, so its rank among the others is uniform.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from course import require

Counts = NDArray[np.int64]
Truth = Mapping[str, float]


def ranks(truths: ArrayLike, draws: ArrayLike) -> Counts:
    """For each run i, how many of the draws in row i lie below `truths[i]`."""
    truths, draws = require.aligned(truths=truths, draws=draws)
    truths, draws = require.vector("truths", truths), require.finite("draws", draws)
    if draws.ndim != 2 or len(draws) != len(truths):
        raise ValueError(
            f"draws needs a row for each of the {len(truths)} truths, but has shape {draws.shape}."
        )
    return np.asarray(np.sum(draws < truths[:, None], axis=1))


def run(
    draw_prior: Callable[[np.random.Generator], Truth],
    simulate: Callable[[Truth, np.random.Generator], Any],
    fit: Callable[[Any, int], Any],
    runs: int,
    rng: np.random.Generator,
) -> dict[str, Counts]:
    """Each parameter's rank in each of `runs` simulated studies.

    `draw_prior(rng)` gives a number for each name, `simulate(truth, rng)` gives data, and
    `fit(data, seed)` gives nearly independent draws under the same names, equally many each time.
    """
    require.positive("runs", runs)
    truths, fits = [], []
    for _ in range(require.whole("runs", runs)):
        truth = draw_prior(rng)
        truths.append(truth)
        fits.append(fit(simulate(truth, rng), int(rng.integers(1, 2**31))))
    return {
        name: ranks([truth[name] for truth in truths], [draws[name] for draws in fits])
        for name in truths[0]
    }


def histogram(ranks: ArrayLike, draws: int, bins: int) -> Counts:
    """How many ranks fall in each of `bins` equal parts of the ranks 0 to `draws`."""
    ranks = require.count("ranks", require.vector("ranks", ranks))
    possible, bins = require.whole("draws", draws) + 1, require.whole("bins", bins)
    if bins == 0 or possible % bins:
        raise ValueError(f"{possible} possible ranks do not split evenly into {bins} bins.")
    if ranks.max() > draws:
        raise ValueError(f"A rank of {ranks.max():g} is impossible among {draws} draws.")
    return np.bincount(ranks.astype(int) // (possible // bins), minlength=bins)


def band(runs: int, bins: int, mass: float = 0.99) -> tuple[float, float]:
    """The range of one bin's count if the ranks are uniform: it is Binomial(runs, 1 / bins)."""
    runs, bins = require.count("Each of runs and bins", [runs, bins])
    share = 1 / require.positive("bins", bins)
    low, high = stats.binom.interval(require.probability("mass", mass), runs, share)
    return float(low), float(high)
