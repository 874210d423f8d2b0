"""What priors on an intercept and a slope say about a dose-response curve (lesson 12)."""

import numpy as np
from matplotlib.collections import LineCollection
from scipy.special import logit, ndtr

from course import logistic
from course.goals.dose_response import PLAUSIBLE
from course.plots.style import COLORS
from course.widgets.base import Explorer, log_slider, panels, slider

LOG_DOSE = np.linspace(-1, 1, 81)
CURVES = 25


def prior_curves() -> Explorer:
    """Challenge: normal priors on alpha and beta whose curves a toxicologist would believe."""
    figure, (left, right) = panels(2, width_ratios=[3, 2])
    curves = left.add_collection(
        LineCollection([], color=COLORS["prior"], linewidth=1, alpha=0.8), autolim=False
    )
    left.set(xlim=(-1, 1), ylim=(-0.02, 1.02), xlabel="log dose", ylabel="risk of death")
    edges = np.linspace(0, 1, 21)
    bars = right.stairs(np.zeros(20), edges, fill=True, color=COLORS["prior"])
    right.set(xlim=(0, 1), ylim=(0, 0.5), xlabel="risk at 1 g/ml", ylabel="prior probability")
    # The same draws every time, so that the curves bend as a slider moves and do not jump.
    z_alpha, z_beta = np.random.default_rng(12).standard_normal((2, CURVES))

    def update(alpha_sd: float, beta_mean: float, beta_sd: float) -> str:
        risks = logistic.curve(alpha_sd * z_alpha, beta_mean + beta_sd * z_beta, LOG_DOSE)
        curves.set_segments([np.column_stack([LOG_DOSE, risk]) for risk in risks])
        bars.set_data(np.diff(ndtr(logit(edges) / alpha_sd)))
        return (
            f"{CURVES} curves from α ~ Normal(0, {alpha_sd:g}) and "
            f"β ~ Normal({beta_mean:g}, {beta_sd:g})"
        )

    controls = {
        "alpha_sd": log_slider("sd of α", 20, 0.1, 100),
        "beta_mean": slider("mean of β", 0, -10, 30, 1),
        "beta_sd": log_slider("sd of β", 100, 0.1, 100),
    }
    return Explorer(figure, [curves, bars], update, controls, goal=PLAUSIBLE)
