"""Plots of draws."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from course import draws, require
from course.plots.style import COLORS, axes


def histogram(
    values: ArrayLike,
    *,
    xlabel: str = "θ",
    role: str = "posterior",
    bins: int = 40,
    ax: Axes | None = None,
) -> Axes:
    """A histogram with area 1, so that a density can be drawn over it."""
    ax = axes(ax)
    values = require.finite("values", values).ravel()
    label = "data" if role == "data" else f"{role} draws"
    alpha = 1 if role == "data" else 0.45
    ax.hist(values, bins, density=True, color=COLORS[role], alpha=alpha, label=label)
    ax.set(xlabel=xlabel, ylabel="density")
    return ax


def counts(
    values: ArrayLike,
    *,
    observed: float | None = None,
    xlabel: str = "count",
    role: str = "predictive",
    ax: Axes | None = None,
) -> Axes:
    """The share of draws at each whole number, with a line at the `observed` value."""
    ax = axes(ax)
    numbers, times = np.unique(require.count("values", values), return_counts=True)
    ax.bar(numbers, times / times.sum(), color=COLORS[role], alpha=0.7, label=role)
    if observed is not None:
        ax.axvline(observed, color=COLORS["observed"], label="observed")
    ax.set(xlabel=xlabel, ylabel="probability")
    ax.legend()
    return ax


def areas(columns: Mapping[str, ArrayLike], mass: float = 0.95, ax: Axes | None = None) -> Axes:
    """Each parameter's density on a row, with its interval shaded and its median marked."""
    ax = axes(ax)
    color = COLORS["posterior"]
    for row, values in enumerate(columns.values()):
        points, density = draws.density(values)
        top = 0.85 * density / density.max() - row
        low, high = draws.interval(values, mass)
        inside = ((low <= points) & (points <= high)).tolist()
        median = draws.median(values)
        ax.plot(points, top, color=color, linewidth=1.2)
        ax.fill_between(points, -row, top, where=inside, color=color, alpha=0.3, linewidth=0)
        ax.vlines(median, -row, np.interp(median, points, top), color=color)
        ax.axhline(-row, color=COLORS["data"], linewidth=0.6)
    ax.set_yticks(-np.arange(len(columns)), list(columns))
    ax.set_xlabel(f"value (median and {mass:.0%} interval)")
    return ax


def trace(columns: Mapping[str, ArrayLike]) -> list[Axes]:
    """A new figure with a panel for each parameter and a line for each chain."""
    import matplotlib.pyplot as plt

    size = (6.8, 0.8 + 1.2 * len(columns))
    figure, panels = plt.subplots(len(columns), sharex=True, squeeze=False, figsize=size)
    for ax, (name, chains) in zip(panels[:, 0], columns.items(), strict=True):
        lines = ax.plot(require.chains(name, chains).T, linewidth=0.6, alpha=0.85)
        ax.set_ylabel(name)
    panels[-1, 0].set_xlabel("draw")
    if len(lines) > 1:
        labels = [f"chain {number + 1}" for number in range(len(lines))]
        figure.legend(lines, labels, loc="outside upper center", ncols=len(lines))
    return list(panels[:, 0])
