"""Equal-tailed against highest-density intervals (lesson 03)."""

import numpy as np

from course import binomial
from course.goals.intervals import (
    DIFFER,
    KINDS,
    THETA,
    N,
    X,
    both_intervals,
)
from course.plots.style import COLORS, LINES
from course.widgets.base import Explorer, log_slider, panels


def differ() -> Explorer:
    """Challenge: a prior under which the two 90% intervals clearly differ, after 1 in 6."""
    figure, ax = panels(height=3)
    (prior,) = ax.plot(THETA, THETA, **LINES["prior"])
    (posterior,) = ax.plot(THETA, THETA, **LINES["posterior"])
    under = {"transform": ax.get_xaxis_transform()}  # wherever the y axis ends
    bars = [
        ax.plot([0, 1], [row, row], color=COLORS[role], marker=marker, label=kind, **under)[0]
        for kind, row, role, marker in zip(
            KINDS, (0.12, 0.055), ("exact", "observed"), "os", strict=True
        )
    ]
    ax.axhline(0, color=COLORS["data"], linewidth=0.8)
    ax.set(xlim=(-0.01, 1), ylim=(-2, 9))
    ax.yaxis.set_major_formatter(lambda y, _: f"{y:g}" if y >= 0 else "")
    ax.set(xlabel="θ, the share of left-handers", ylabel="density")
    ax.legend(loc="upper right")

    def update(a: float, b: float) -> str:
        density = binomial.grid_posterior(THETA, X, N, a, b)
        prior.set_ydata(np.exp(binomial.log_prior(THETA, a, b)))
        posterior.set_ydata(density)
        intervals = both_intervals(density)
        for bar, ends in zip(bars, intervals.values(), strict=True):
            bar.set_xdata(ends)
        return "90% intervals: " + ", ".join(
            f"{kind} {low:.3f} to {high:.3f}" for kind, (low, high) in intervals.items()
        )

    controls = {"a": log_slider("a", 10, 0.1, 30), "b": log_slider("b", 10, 0.1, 30)}
    return Explorer(figure, [prior, posterior, *bars], update, controls, goal=DIFFER)
