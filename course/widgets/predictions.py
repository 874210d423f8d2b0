"""What a posterior, or a prior, predicts for a new group of people (lesson 06)."""

import numpy as np
from scipy import stats

from course import binomial
from course.goals.predictions import CLASS_SIZE, PLAUSIBLE, predicted
from course.plots.style import COLORS, LINES
from course.widgets.base import Explorer, log_slider, panels, slider


def against_plug_in() -> Explorer:
    """The posterior predictive and the plug-in, for any size of survey and of new group."""
    figure, ax = panels()
    look = {"drawstyle": "steps-mid"}
    (full,) = ax.plot([], [], color=COLORS["predictive"], label="posterior predictive", **look)
    (plugged,) = ax.plot([], [], "--", color=COLORS["exact"], linewidth=1, label="plug-in", **look)
    ax.set(xlim=(0, 0.45), ylim=(0, 28), ylabel="density")
    ax.set_xlabel("share of left-handers in the new group")
    ax.legend(loc="upper right", frameon=False)

    def update(surveyed: int, n: int) -> str:
        x = surveyed * 7 // 50
        a, b = binomial.update(1, 10, x, surveyed)
        counts, mean = np.arange(n + 1), a / (a + b)
        full.set_data(counts / n, n * predicted(n, a, b))
        plugged.set_data(counts / n, n * stats.binom.pmf(counts, n, mean))
        plug_in_sd = (n * mean * (1 - mean)) ** 0.5
        ratio = ((a + b + n) / (a + b + 1)) ** 0.5
        return (
            f"{x} left-handers among {surveyed} surveyed. The count in a new group of {n} has "
            f"sd {ratio * plug_in_sd:.1f}, which is {ratio:.2f} times the plug-in's."
        )

    controls = {
        "surveyed": slider("people surveyed", 50, 0, 2000, 50),
        "n": slider("new group", CLASS_SIZE, 10, 500, 10),
    }
    return Explorer(figure, [full, plugged], update, controls)


def plausible_prior() -> Explorer:
    """Challenge: a Beta prior whose predictions for a class of 50 are believable."""
    figure, (left, right) = panels(2)
    theta = np.linspace(0.001, 0.999, 500)
    (prior,) = left.plot(theta, theta, **LINES["prior"])
    left.set(xlim=(0, 1), ylim=(0, 16), xlabel="θ, the share of left-handers", ylabel="density")
    edges = np.arange(CLASS_SIZE + 2) - 0.5
    bars = right.stairs(np.zeros(CLASS_SIZE + 1), edges, fill=True, color=COLORS["predictive"])
    right.set(ylim=(0, 0.22), xlabel="left-handers in a class of 50", ylabel="probability")
    for ax, title in ((left, "prior"), (right, "prior predictive")):
        ax.set_title(title, loc="left", fontsize="medium")

    def update(a: float, b: float) -> str:
        prior.set_ydata(np.exp(binomial.log_prior(theta, a, b)))
        bars.set_data(predicted(CLASS_SIZE, a, b))
        return f"Beta({a:g}, {b:g}) has mean {a / (a + b):.3f} and weighs {a + b:.3g} people"

    controls = {"a": log_slider("a", 1, 0.1, 100), "b": log_slider("b", 10, 1, 1000)}
    return Explorer(figure, [prior, bars], update, controls, goal=PLAUSIBLE)
