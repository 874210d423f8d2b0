"""What priors on standardised scales say about lung function in litres and years (lesson 13)."""

import numpy as np
from matplotlib.collections import LineCollection

from course.goals.growth_lines import AGE_MEAN, AGE_SD, FEV_MEAN, FEV_SD, OLDEST, PLAUSIBLE
from course.plots.style import COLORS
from course.widgets.base import Explorer, log_slider, panels, slider

AGES = np.array([9, OLDEST])
LINES = 40


def prior_lines() -> Explorer:
    """Challenge: normal priors on an intercept and a slope whose lines a doctor would believe."""
    figure, ax = panels(height=3.2)
    ax.axhspan(-3, 0, color=COLORS["data"], alpha=0.4, linewidth=0, label="impossible")
    ax.axvline(AGE_MEAN, color=COLORS["exact"], linestyle=":", linewidth=1, label="average age")
    lines = ax.add_collection(
        LineCollection([], color=COLORS["prior"], linewidth=1, alpha=0.8), autolim=False
    )
    ax.set(xlim=AGES, ylim=(-3, 9), xlabel="age (years)", ylabel="mean FEV (litres)")
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    # The same draws every time, so that the lines turn as a slider moves and do not jump.
    z_alpha, z_beta = np.random.default_rng(13).standard_normal((2, LINES, 1))

    def update(alpha_sd: float, beta_mean: float, beta_sd: float) -> str:
        alpha, beta = alpha_sd * z_alpha, beta_mean + beta_sd * z_beta
        litres = FEV_MEAN + FEV_SD * (alpha + beta * (AGES - AGE_MEAN) / AGE_SD)
        lines.set_segments([np.column_stack([AGES, ends]) for ends in litres])
        return (
            f"{LINES} lines from α ~ Normal(0, {alpha_sd:g}) and "
            f"β ~ Normal({beta_mean:g}, {beta_sd:g}). Below 0 litres at some age: "
            f"{np.sum(litres.min(axis=1) < 0)} of them."
        )

    controls = {
        "alpha_sd": log_slider("sd of α", 10, 0.01, 10),
        "beta_mean": slider("mean of β", 0.0, -1.0, 2.0, 0.05),
        "beta_sd": log_slider("sd of β", 10, 0.01, 10),
    }
    return Explorer(figure, [lines], update, controls, goal=PLAUSIBLE)
