"""Calling a log prior or log likelihood on a grid, and making sure that it can be."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike

from course.require import Array

LogFunction = Callable[..., ArrayLike]
BLOCK_POINTS = 4000


def call(function: LogFunction, axes: dict[str, Array]) -> Array:
    """The function's values on the grid that the axes span."""
    mesh = dict(zip(axes, np.ix_(*axes.values()), strict=True))
    # A single parameter goes unnamed, so that `stats.halfnorm.logpdf` will do as a prior.
    values = function(*mesh.values()) if len(mesh) == 1 else function(**mesh)
    return np.asarray(values, dtype=float)


def log_joint(log_prior: LogFunction, log_likelihood: LogFunction, axes: dict[str, Array]) -> Array:
    """log prior + log likelihood, a few rows of the grid at a time and on every core.

    A likelihood often makes arrays of the grid's size times the data's. In blocks they stay small.
    """
    (first, rows), *others = axes.items()
    out = np.empty([len(points) for points in axes.values()])
    height = max(1, BLOCK_POINTS // out[0].size) if others else len(rows)

    def fill(start: int) -> None:
        block = slice(start, start + height)
        part = axes | {first: rows[block]}
        with np.errstate(all="ignore"):
            out[block] = sum(call(f, part) for f in (log_prior, log_likelihood))

    began = time.perf_counter()
    fill(0)
    rest = range(height, len(rows), height)
    worth_threads = time.perf_counter() - began > 0.001
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as threads:
        run = threads.map if worth_threads else map
        list(run(fill, rest))
    return out


def require_pointwise(name: str, function: LogFunction, axes: dict[str, Array]) -> None:
    """Three points must get the same values together as they do alone, up to a constant.

    `.sum()` with no axis fails this, because it adds over the grid as well as over the data.
    """
    few = {axis: points[len(points) * np.arange(1, 4) // 4] for axis, points in axes.items()}
    with np.errstate(all="ignore"):
        try:
            alone = np.array(
                [call(function, {axis: few[axis][[i]] for axis in few}).sum() for i in range(3)]
            )
        except (IndexError, ValueError):  # it needs more of the grid, perhaps for the step
            return
        usable = np.isfinite(alone)
        if len(set(alone[usable])) < 2:  # flat, or normalised over whatever points it is given
            return
        try:
            together = np.broadcast_to(call(function, few), [3] * len(few))
        except ValueError as error:  # the data and the grid share an axis
            raise ValueError(_advice(name)) from error
        diagonal = np.array([together[(i,) * len(few)] for i in range(3)])
        gaps = (diagonal - alone)[usable]
        if not np.ptp(gaps) <= 1e-5 * np.abs(alone[usable]).max():
            raise ValueError(_advice(name))


def _advice(name: str) -> str:
    return (
        f"{name} must give each grid point its own value, but it mixes the points. Sum over the "
        "data alone: `.sum()` with no axis adds over the grid too. For example, write "
        "`stats.norm.logpdf(y, mu[..., None]).sum(axis=-1)`."
    )
