"""Plots of densities on grids."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course import require
from course.grid import Grid
from course.plots.style import COLORS, LINES, axes


def curves(
    theta: ArrayLike,
    *,
    xlabel: str = "θ",
    points: bool = False,
    ax: Axes | None = None,
    **densities: ArrayLike,
) -> Axes:
    """A line for each keyword. prior, likelihood, posterior and exact keep their usual look."""
    ax = axes(ax)
    for name, density in densities.items():
        look = LINES.get(name, {"label": name.replace("_", " ")})
        ax.plot(
            *require.aligned(theta=theta, density=density), marker="." if points else "", **look
        )
    ax.set(xlabel=xlabel, ylabel="density")
    ax.set_ylim(bottom=0, auto=None)
    ax.legend()
    return ax


def shade(
    theta: ArrayLike,
    density: ArrayLike,
    low: float,
    high: float,
    *,
    xlabel: str = "θ",
    ax: Axes | None = None,
) -> Axes:
    """The posterior density, shaded from `low` to `high`."""
    ax = axes(ax)
    theta, density = require.aligned(theta=theta, density=density)
    theta, density = np.asarray(theta, dtype=float), np.asarray(density, dtype=float)
    inside = np.linspace(max(low, theta[0]), min(high, theta[-1]), 200)
    ax.plot(theta, density, color=COLORS["posterior"])
    ax.fill_between(inside, np.interp(inside, theta, density), color=COLORS["posterior"], alpha=0.3)
    ax.set(xlabel=xlabel, ylabel="density")
    ax.set_ylim(bottom=0, auto=None)
    return ax


def joint(grid: Grid, ax: Axes | None = None) -> Axes:
    """A two-parameter density as a heat map with contours, the first parameter across."""
    if len(grid.axes) != 2:
        raise ValueError(f"A heat map needs two parameters, but this grid has {len(grid.axes)}.")
    ax = axes(ax)
    (xlabel, x), (ylabel, y) = grid.axes.items()
    heat = ax.pcolormesh(x, y, grid.density.T, cmap="Blues")
    ax.contour(x, y, grid.density.T, levels=5, colors="white", linewidths=0.6)
    ax.figure.colorbar(heat, ax=ax, label="density")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    return ax
