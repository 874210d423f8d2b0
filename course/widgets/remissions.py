"""What priors on the log scale predict about remissions (lesson 16)."""

import numpy as np
from scipy.special import ndtr

from course.goals.remissions import SCEPTIC, share_below
from course.plots.style import COLORS
from course.widgets.base import Explorer, log_slider, panels, slider

WEEKS = [1, 4, 13, 26, 52, 104]
FACTORS = {"1/4": 1 / 4, "1/2": 1 / 2, "1": 1, "2": 2, "4": 4}


def prior_predictions() -> Explorer:
    """Challenge: normal priors on alpha and beta that say what a sceptical doctor believes."""
    figure, (left, right) = panels(2, width_ratios=[7, 6])
    bars = []
    for ax, labels in ((left, list(map(str, WEEKS))), (right, list(FACTORS))):
        edges = np.arange(len(labels) + 2)
        bars.append(ax.stairs(0 * edges[1:], edges, fill=True, color=COLORS["prior"]))
        ax.set_xticks(edges, ["0", *labels, "∞"])
        ax.set(xlim=(0, edges[-1]), ylim=(0, 0.6))
    left.set(xlabel="one remission on placebo (weeks)", ylabel="prior probability")
    right.set(xlabel="factor by which the drug stretches it")

    def update(alpha_mean: float, alpha_sd: float, beta_sd: float) -> str:
        times = share_below(WEEKS, alpha_mean, alpha_sd)
        factors = ndtr(np.log(list(FACTORS.values())) / beta_sd)
        for steps, below in zip(bars, (times, factors), strict=True):
            steps.set_data(np.diff(below, prepend=0, append=1))
        return (
            f"α ~ Normal({alpha_mean:g}, {alpha_sd:g}), β ~ Normal(0, {beta_sd:g}) "
            "and k ~ LogNormal(0, 0.5)"
        )

    controls = {
        "alpha_mean": slider("mean of α", 0, -1, 5, 0.1),
        "alpha_sd": log_slider("sd of α", 10, 0.1, 10),
        "beta_sd": log_slider("sd of β", 10, 0.1, 10),
    }
    return Explorer(figure, bars, update, controls, goal=SCEPTIC)
