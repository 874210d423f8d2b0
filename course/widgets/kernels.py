"""What an amplitude and a length scale say about a curve (lesson 15)."""

import numpy as np
from matplotlib.collections import LineCollection
from scipy.special import ndtr

from course import gaussian_process
from course.goals.kernels import BELIEF, change_sd
from course.plots.style import COLORS
from course.widgets.base import Explorer, log_slider, panels, slider

YEARS = np.linspace(1950, 2050, 151)
CURVES = 8


def prior_curves() -> Explorer:
    """Challenge: a squared exponential kernel whose curves match a belief about the climate."""
    figure, (left, right) = panels(2, width_ratios=[2, 1])
    for limit in (-1, 1):
        left.axhline(limit, color=COLORS["exact"], linewidth=0.8, linestyle=":")
        right.axvline(0.3 * limit, color=COLORS["exact"], linewidth=0.8, linestyle=":")
    curves = left.add_collection(
        LineCollection([], color=COLORS["prior"], linewidth=1.2), autolim=False
    )
    left.set(xlim=(1950, 2050), ylim=(-3, 3), xlabel="year", ylabel="anomaly (°C)")
    edges = np.linspace(-1.5, 1.5, 31)
    bars = right.stairs(np.zeros(30), edges, fill=True, color=COLORS["prior"], alpha=0.7)
    right.set(xlim=(-1.5, 1.5), ylim=(0, 0.3))
    right.set(xlabel="change in a decade (°C)", ylabel="prior probability")

    def update(amplitude: float, length_scale: float) -> str:
        K = gaussian_process.squared_exponential(YEARS, YEARS, amplitude, length_scale)
        # The same seed every time, so that the curves bend as a slider moves and do not jump.
        drawn = gaussian_process.draws(K, CURVES, np.random.default_rng(3))
        curves.set_segments([np.column_stack([YEARS, curve]) for curve in drawn])
        bars.set_data(np.diff(ndtr(edges / change_sd(amplitude, length_scale))))
        return f"{CURVES} curves from the prior with α = {amplitude:g} and ℓ = {length_scale:g}"

    controls = {
        "amplitude": slider("amplitude α", 0.3, 0.05, 1.0, 0.01),
        "length_scale": log_slider("length scale ℓ", 5, 2, 200),
    }
    return Explorer(figure, [curves, bars], update, controls, goal=BELIEF)
