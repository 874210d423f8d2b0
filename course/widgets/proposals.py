"""How the size of its proposals decides what a Metropolis chain is worth (lesson 07)."""

import numpy as np

from course import binomial
from course.goals.proposals import LARGEST, SMALLEST, STEPS, TUNED, A, B, chain_with
from course.plots.style import COLORS, LINES
from course.widgets.base import Explorer, log_slider, panels

SHOWN = 300
EDGES = np.linspace(0, 0.35, 36)


def tune() -> Explorer:
    """Challenge: the proposal scale that gets the most out of a fixed number of steps."""
    figure, (left, right) = panels(2, sharey=True, width_ratios=(3, 1))
    (trace,) = left.plot(np.zeros(SHOWN), color=COLORS["posterior"], linewidth=1)
    left.set(xlim=(0, SHOWN), ylim=EDGES[[0, -1]], xlabel=f"step (the first {SHOWN})", ylabel="θ")
    theta = np.linspace(EDGES[0], EDGES[-1], 200)
    right.plot(np.exp(binomial.log_prior(theta, A, B)), theta, **LINES["exact"], linewidth=1.2)
    outline = np.repeat(EDGES, 2)[1:-1]
    (bars,) = right.plot(outline, outline, color=COLORS["posterior"], linewidth=1.5, label="draws")
    right.set(xlim=(0, 35), xlabel="density")
    right.legend(loc="upper right")

    def update(scale: float) -> str:
        chain, _, _ = chain_with(scale)
        trace.set_ydata(chain[:SHOWN])
        bars.set_xdata(np.repeat(np.histogram(chain, EDGES)[0] / (STEPS * EDGES[1]), 2))
        return f"Mean of the {STEPS:,} draws {chain.mean():.3f}, exact mean {A / (A + B):.3f}"

    controls = {"scale": log_slider("proposal scale", 0.01, SMALLEST, LARGEST)}
    return Explorer(figure, [trace, bars], update, controls, goal=TUNED)
