"""Beta priors for a proportion, and how data update them (lesson 01)."""

import numpy as np

from course import binomial
from course.goals.beliefs import BELIEF, HIGH, LOW
from course.plots.style import COLORS, LINES
from course.require import Array
from course.widgets.base import Explorer, panels, slider

THETA = np.linspace(0, 1, 501)
XLABEL = "θ, the share of left-handers"


def _beta(a: float, b: float) -> Array:
    return np.exp(binomial.log_prior(THETA, a, b))


def updating() -> Explorer:
    """A Beta prior, the likelihood of two counts, and the posterior that they give."""
    figure, ax = panels()
    lines = [
        ax.plot(THETA, THETA, **LINES[role])[0] for role in ("prior", "likelihood", "posterior")
    ]
    ax.set(xlim=(0, 1), ylim=(0, 20), xlabel=XLABEL, ylabel="density")
    ax.legend(loc="upper right")

    def update(a: int, b: int, left: int, right: int) -> str:
        n = left + right
        new_a, new_b = binomial.update(a, b, left, n)
        scaled_likelihood = binomial.update(1, 1, left, n)
        for line, shape in zip(lines, [(a, b), scaled_likelihood, (new_a, new_b)], strict=True):
            line.set_ydata(_beta(*shape))
        sample = f"{left} of {n}, a share of {left / n:.3f}" if n else "none"
        return (
            f"Prior: Beta({a}, {b}), mean {a / (a + b):.3f}. Data: {sample}. "
            f"Posterior: Beta({new_a}, {new_b}), mean {new_a / (new_a + new_b):.3f}."
        )

    controls = {
        "a": slider("prior a", 1, 1, 50, 1),
        "b": slider("prior b", 10, 1, 50, 1),
        "left": slider("left-handers", 7, 0, 50, 1),
        "right": slider("right-handers", 43, 0, 200, 1),
    }
    return Explorer(figure, lines, update, controls)


def elicit() -> Explorer:
    """Challenge: the Beta prior that is 90% sure of a share between 0.05 and 0.2."""
    figure, ax = panels()
    ax.axvspan(LOW, HIGH, color=COLORS["data"], alpha=0.3, linewidth=0, label="should hold 90%")
    (prior,) = ax.plot(THETA, THETA, **LINES["prior"])
    ax.set(xlim=(0, 0.5), ylim=(0, 16), xlabel=XLABEL, ylabel="density")
    ax.legend(loc="upper right")

    def update(mean: float, weight: int) -> str:
        a, b = binomial.beta_with(mean, weight)
        prior.set_ydata(_beta(a, b))
        return f"This is Beta({a:.4g}, {b:.4g})"

    controls = {
        "mean": slider("mean", 0.25, 0.05, 0.3, 0.002),
        "weight": slider("weight, a + b", 10, 2, 120, 1),
    }
    return Explorer(figure, [prior], update, controls, goal=BELIEF)
