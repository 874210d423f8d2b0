"""How the Monte Carlo error falls with the number of draws (lesson 05)."""

import numpy as np

from course.goals.sampling import EXACT, MARGIN, TWO_DIGITS
from course.plots.style import COLORS, LINES
from course.widgets.base import Explorer, log_slider, panels

RUNS = 200


def two_digits() -> Explorer:
    """Challenge: enough draws to know Pr(θ > 0.1) to two digits."""
    figure, ax = panels()
    runs = np.arange(1, RUNS + 1)
    ax.axhspan(EXACT - MARGIN, EXACT + MARGIN, color=COLORS["data"], label=f"within {MARGIN}")
    ax.axhline(EXACT, **LINES["exact"], linewidth=1)
    (dots,) = ax.plot(runs, runs, ".", color=COLORS["posterior"], markersize=4, label="one run")
    ax.set(xlabel="run", ylabel="estimate of Pr(θ > 0.1)", ylim=(EXACT - 0.05, EXACT + 0.05))
    figure.legend(loc="outside upper center", ncols=3, frameon=False)

    def update(draws: float) -> str:
        # The number of draws above 0.1 is binomial, so a run need not make the draws themselves.
        size = round(draws)
        estimates = np.random.default_rng(size).binomial(size, EXACT, RUNS) / size
        dots.set_ydata(estimates)
        inside = np.sum(np.abs(estimates - EXACT) <= MARGIN)
        return f"{inside} of these {RUNS} runs of {size:,} draws are in the band"

    controls = {"draws": log_slider("draws in a run", 1000, 100, 1_000_000)}
    return Explorer(figure, [dots], update, controls, goal=TWO_DIGITS)
