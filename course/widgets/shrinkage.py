"""How the priors on tau and mu move the effects in the eight schools (lesson 11)."""

from collections.abc import Callable

import numpy as np

from course import data, grid, hierarchical, summary
from course.plots.style import COLORS, LINES
from course.require import Array
from course.widgets.base import Explorer, choice, log_slider, panels

TAU = np.linspace(0, 100, 1001)
# Log densities up to a constant. The last is log-normal: within a factor of 1.5 of the scale.
LOG_PRIORS: dict[str, Callable[[Array, float], Array]] = {
    "half-Cauchy": lambda tau, scale: -np.log1p((tau / scale) ** 2),
    "half-normal": lambda tau, scale: -((tau / scale) ** 2) / 2,
    "close to the scale": lambda tau, scale: -((np.log(tau / scale) / 0.2) ** 2) / 2 - np.log(tau),
}


def schools() -> Explorer:
    """The posterior of tau and of each school's effect, under priors of your choice."""
    y, sigma = data.load_columns(data.FOLDER / "eight_schools.csv", "y", "sigma").values()
    place = np.arange(len(y))

    figure, (left, right) = panels(2, height=3)
    (prior,) = left.plot(TAU, TAU, **LINES["prior"])
    (posterior,) = left.plot(TAU, TAU, **LINES["posterior"])
    left.set(xlim=(0, 40), ylim=(0, 0.42), xlabel="τ (points)", ylabel="density")
    left.legend(loc="upper right")
    right.plot(place, y, "x", color=COLORS["observed"], label="own estimate")
    (means,) = right.plot(place, y, "o", color=COLORS["posterior"], label="posterior mean ± sd")
    bars = right.vlines(place, y, y, color=COLORS["posterior"], linewidth=1.2)
    right.set_xticks(place, list("ABCDEFGH"))
    right.set(ylim=(-16, 44), xlabel="school", ylabel="effect (points)")
    right.legend(loc="upper right")

    def update(family: str, scale: float, mu_sd: float) -> str:
        def log_prior(tau: Array) -> Array:
            return LOG_PRIORS[family](tau, scale)

        fit = hierarchical.posterior(y, sigma, TAU, log_prior, mu_prior=(0, mu_sd))
        prior.set_ydata(grid.posterior(log_prior, lambda tau: 0, tau=TAU).density)
        posterior.set_ydata(fit.tau_density)
        means.set_ydata(fit.theta_mean)
        ends = zip(place, fit.theta_mean, fit.theta_sd, strict=True)
        bars.set_segments([[(j, mean - sd), (j, mean + sd)] for j, mean, sd in ends])
        return (
            f"Posterior mean of τ {summary.mean(TAU, fit.tau_density):.1f}, and of μ "
            f"{fit.mu_mean:.1f}. School A: "
            f"{fit.theta_mean[0]:.1f} ± {fit.theta_sd[0]:.1f}. School C: "
            f"{fit.theta_mean[2]:.1f} ± {fit.theta_sd[2]:.1f}."
        )

    controls = {
        "family": choice("prior on τ", *LOG_PRIORS),
        "scale": log_slider("scale", 5, 0.5, 30),
        "mu_sd": log_slider("prior sd of μ", 5, 1, 100),
    }
    return Explorer(figure, [prior, posterior, bars, means], update, controls)
