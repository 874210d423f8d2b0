"""How the prior shapes the posterior of a proportion (lesson 02)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course import binomial, grid, summary
from course.goals.priors import (
    OVERRULE,
    RECONCILE,
    RIVALS,
    THETA,
    N,
    X,
    rival_posteriors,
)
from course.plots.style import LINES
from course.require import Array
from course.widgets.base import Explorer, choice, log_slider, panels, slider


def _three_curves() -> tuple[Any, Any, Any]:
    """A figure of the handedness likelihood, and its prior and posterior lines."""
    figure, ax = panels()
    (prior,) = ax.plot(THETA, THETA, **LINES["prior"])
    ax.plot(THETA, binomial.grid_posterior(THETA, X, N, 1, 1), **LINES["likelihood"])
    (posterior,) = ax.plot(THETA, THETA, **LINES["posterior"])
    ax.set(xlim=(0, 1), ylim=(0, 14), xlabel="θ, the share of left-handers", ylabel="density")
    ax.legend(loc="upper right")
    return figure, prior, posterior


def _describe(density: Array) -> str:
    low, high = summary.interval(THETA, density, 0.9)
    return (
        f"Posterior mean {summary.mean(THETA, density):.3f}, 90% interval {low:.3f} to {high:.3f}"
    )


def families() -> Explorer:
    """The handedness posterior under a Beta, normal or uniform prior."""
    figure, prior, posterior = _three_curves()
    sliders = {"Beta": ["a", "b"], "normal": ["mean", "sd"], "uniform": ["low", "high"]}

    def update(
        family: str, a: float, b: float, mean: float, sd: float, low: float, high: float
    ) -> str:
        def log_prior(theta: Array) -> ArrayLike:
            if family == "Beta":
                return binomial.log_prior(theta, a, b)
            if family == "normal":
                return np.where(
                    (theta >= 0) & (theta <= 1), -0.5 * ((theta - mean) / sd) ** 2, -np.inf
                )
            if low >= high:
                raise ValueError("A uniform prior needs its low end below its high end.")
            return np.where((low <= theta) & (theta <= high), 0, -np.inf)

        fit = grid.posterior(
            log_prior, lambda theta: binomial.log_likelihood(theta, X, N), theta=THETA
        )
        prior.set_ydata(grid.posterior(log_prior, lambda theta: 0, theta=THETA).density)
        posterior.set_ydata(fit.density)
        return _describe(fit.density)

    controls = {
        "family": choice("prior", *sliders),
        "a": log_slider("a", 1, 0.1, 100),
        "b": log_slider("b", 10, 0.1, 100),
        "mean": slider("mean", 0.3, 0, 1, 0.01),
        "sd": log_slider("sd", 0.1, 0.01, 1),
        "low": slider("low end", 0.2, 0, 1, 0.01),
        "high": slider("high end", 0.6, 0, 1, 0.01),
    }
    return Explorer(
        figure,
        [prior, posterior],
        update,
        controls,
        visible=lambda family, **_: ["family", *sliders[family]],
    )


def overrule() -> Explorer:
    """Challenge: the weakest prior that overrules 7 left-handers in 50."""
    figure, prior, posterior = _three_curves()
    figure.axes[0].axvline(0.25, color="grey", linewidth=1)

    def update(a: float, b: float) -> str:
        density = binomial.grid_posterior(THETA, X, N, a, b)
        prior.set_ydata(binomial.grid_posterior(THETA, 0, 0, a, b))
        posterior.set_ydata(density)
        return _describe(density)

    controls = {"a": slider("a", 1, 1, 60, 1), "b": slider("b", 10, 1, 60, 1)}
    return Explorer(figure, [prior, posterior], update, controls, goal=OVERRULE)


def reconcile() -> Explorer:
    """Challenge: how much data brings two rival priors to agree."""
    figure, ax = panels()
    lines = [
        ax.plot(THETA, THETA, **LINES["posterior"] | {"linestyle": dashes, "label": label})[0]
        for dashes, label in zip(("-", "--"), RIVALS, strict=True)
    ]
    ax.set(xlim=(0, 0.7), ylim=(0, 65), xlabel="θ, the share of left-handers", ylabel="density")
    ax.legend(loc="upper right", title="posterior from the prior")

    def update(n: int) -> str:
        for line, (a, b) in zip(lines, rival_posteriors(n), strict=True):
            line.set_ydata(np.exp(binomial.log_prior(THETA, a, b)))
        return f"{n * X // N} left-handers among {n} people"

    return Explorer(
        figure, lines, update, {"n": slider("people, n", 50, 0, 3000, 50)}, goal=RECONCILE
    )
