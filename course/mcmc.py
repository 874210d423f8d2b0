"""Markov chain Monte Carlo, written to be read. For real work, use `course.stan`.

A target is given by its log density, up to a constant, which is −inf outside its support.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course import require
from course.require import Array

LogDensity = Callable[[Any], float]
Gradient = Callable[[Array], Array]  # of the log density


def acceptance_probability(log_current: float, log_proposed: float) -> float:
    """min(1, p(proposed) / p(current)), from the two log densities."""
    log_ratio = float(log_proposed) - float(log_current)
    if math.isnan(log_ratio):
        raise ValueError(
            f"The log densities {log_current} and {log_proposed} have no ratio. "
            "Outside the support, the log density must be -np.inf, not NaN."
        )
    return math.exp(min(0, log_ratio))


def _begin(log_density: LogDensity, start: ArrayLike, steps: int) -> tuple[Any, float]:
    """The start, and its log density."""
    require.positive("steps", steps)
    position = require.finite("start", start)[()]  # [()] leaves a single number as a number
    height = log_density(position)
    if np.ndim(height):
        raise ValueError("log_density must return one number. Add up the observations' terms.")
    if not np.isfinite(height):
        raise ValueError(f"The log density at the start is {height}. Start inside the support.")
    return position, height


def metropolis(
    log_density: LogDensity, start: ArrayLike, scale: float, steps: int, rng: np.random.Generator
) -> Array:
    """The position after each step of a random walk whose jumps are Normal(0, scale).

    `start` is a number, or a vector for several parameters. It is not part of the result.
    """
    steps = require.whole("steps", steps)
    current, log_current = _begin(log_density, start, steps)
    jumps = rng.normal(0, require.positive("scale", scale), (steps, *np.shape(current)))
    chain = []
    for jump, uniform in zip(jumps, rng.random(steps), strict=True):
        proposed = current + jump
        log_proposed = log_density(proposed)
        if uniform < acceptance_probability(log_current, log_proposed):
            current, log_current = proposed, log_proposed
        chain.append(current)  # whether or not it moved
    return np.array(chain)


def leapfrog(
    gradient: Gradient, position: Array, momentum: Array, step_size: float, leaps: int
) -> tuple[Array, Array]:
    """The path of a puck that the gradient pushes, with its start, and its final momentum."""
    require.positive("step_size", step_size)
    path, push = [position], gradient(position)
    for _ in range(require.whole("leaps", leaps)):
        momentum = momentum + step_size / 2 * push
        path.append(path[-1] + step_size * momentum)
        push = gradient(path[-1])
        momentum = momentum + step_size / 2 * push
    return np.array(path), momentum


def hamiltonian(
    log_density: LogDensity,
    gradient: Gradient,
    start: ArrayLike,
    step_size: float,
    leaps: int,
    steps: int,
    rng: np.random.Generator,
) -> Array:
    """Hamiltonian Monte Carlo: each step proposes the end of a leapfrog path.

    Its momentum m starts as a fresh standard normal draw. The end is accepted by the Metropolis
    rule, applied to log density − |m|² / 2.
    """
    steps = require.whole("steps", steps)
    current, log_current = _begin(log_density, require.vector("start", start), steps)
    chain = []
    for kick in rng.normal(size=(steps, len(current))):
        path, momentum = leapfrog(gradient, current, kick, step_size, leaps)
        log_proposed = log_density(path[-1])
        before, after = log_current - kick @ kick / 2, log_proposed - momentum @ momentum / 2
        if rng.random() < acceptance_probability(float(before), float(after)):
            current, log_current = path[-1], log_proposed
        chain.append(current)
    return np.array(chain)


def _rows(chains: ArrayLike) -> Array:
    if np.ndim(chains) != 2 or np.size(chains) < 2:
        raise ValueError(f"chains needs a row of draws for each chain, but is {np.shape(chains)}.")
    return require.chains("chains", chains)


def acceptance_rate(chains: ArrayLike) -> float:
    """The share of steps that moved, for one parameter's chain or a row for each chain."""
    return float(np.mean(np.diff(_rows(require.chains("chains", chains))) != 0))


def mean_after_warmup(chains: ArrayLike, warmup: int) -> float:
    """The mean of all draws but the first `warmup` of each chain."""
    chains, warmup = _rows(chains), require.whole("warmup", warmup)
    if warmup >= chains.shape[1]:
        raise ValueError(f"A warm-up of {warmup} leaves none of the {chains.shape[1]} draws.")
    return float(chains[:, warmup:].mean())


def basic_rhat(chains: ArrayLike) -> float:
    """√(((n − 1) / n W + B) / W), after Gelman and Rubin (1992), for chains of n draws.

    W is the mean of the chains' variances, and B the variance of their means.
    `course.draws.rhat` is the modern version, which notices more.
    """
    chains = _rows(chains)
    count, n = chains.shape
    if count < 2 or not np.ptp(chains, axis=1).any():
        raise ValueError("R-hat needs at least two chains, and they must move.")
    within = chains.var(axis=1, ddof=1).mean()
    between = chains.mean(axis=1).var(ddof=1)
    return math.sqrt(((n - 1) / n * within + between) / within)
