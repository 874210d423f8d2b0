"""How the prior on sigma shapes a fitted mixture (lesson 09)."""

import numpy as np
from scipy import stats

from course import data, draws, mixture, stan
from course.goals.mixtures import BELIEVABLE, HIGH, LOW
from course.plots.style import COLORS, LINES
from course.widgets.base import Explorer, log_slider, panels

SIGMA = np.linspace(0.01, 1.2, 300)
EXPRESSION = np.linspace(4.4, 7.9, 120)
START = {"alpha": [0.6, 0.4], "mu": [5.5, 6.6], "sigma": 0.35}


def _program() -> str:
    """The fast mixture program, with the two numbers of its prior on sigma² made into data."""
    return (
        stan.program("gaussian_mixture_fast")
        .replace("vector[n] y;", "vector[n] y;\n  real<lower=0> a;\n  real<lower=0> b;")
        .replace("inv_gamma_lpdf(variance | 1, 1)", "inv_gamma_lpdf(variance | a, b)")
    )


def sigma_prior() -> Explorer:
    """Challenge: an InvGamma(a, b) prior on sigma², with the expression mixture refitted live."""
    y, program = data.load("expression").drop_duplicates()["Expression"].to_numpy(), _program()
    # The prior has its own panel, since beside the posterior it would lie along the floor.
    figure, (left, middle, right) = panels(3)
    (prior,) = left.plot(SIGMA, SIGMA, **LINES["prior"])
    (posterior,) = middle.plot(SIGMA, SIGMA, **LINES["posterior"])
    for ax, title, top in ((left, "Prior", 5), (middle, "Posterior", 25)):
        ax.set(xlim=(0, 1.2), ylim=(0, top), xticks=[0, 0.4, 0.8, 1.2], xlabel="σ", title=title)
        for end in (LOW, HIGH):
            ax.axvline(end, color=COLORS["data"], linewidth=1, zorder=0)
    left.set_ylabel("density")
    right.hist(y, 24, density=True, color=COLORS["data"], label="data")
    (fitted,) = right.plot(EXPRESSION, EXPRESSION, color=COLORS["predictive"], label="predictive")
    right.set(xlim=(4.4, 7.9), ylim=(0, 1.5), xlabel="expression")
    right.legend(loc="upper right")

    def update(a: float, b: float) -> str:
        given = {"n": len(y), "K": 2, "y": y, "a": a, "b": b}
        fit = stan.quick_fit(
            program, given, chains=2, warmup=200, draws=600, inits=START, warn=False
        )
        sigma = fit["sigma"]
        some = zip(fit["alpha"][::20], fit["mu"][::20], sigma[::20], strict=True)
        prior.set_ydata(stats.invgamma.pdf(SIGMA**2, a, scale=b) * 2 * SIGMA)
        posterior.set_ydata(stats.gaussian_kde(sigma, 0.35)(SIGMA))
        fitted.set_ydata(np.mean([mixture.density(EXPRESSION, *draw) for draw in some], axis=0))
        low, high = draws.interval(sigma, 0.95)
        means = np.median(fit["mu"], axis=0)
        rhat = max(map(draws.rhat, stan.columns(fit).values()))
        trouble = f"\nThis short run is rough: R-hat {rhat:.2f}, divergences {fit.divergences}."
        return (
            f"Prior median of σ {stats.invgamma.median(a, scale=b) ** 0.5:.2f}\n"
            f"Posterior median of σ {np.median(sigma):.3f}, 95% interval {low:.2f} to {high:.2f}; "
            f"of μ {means[0]:.2f} and {means[1]:.2f}"
        ) + (trouble if rhat > 1.03 or fit.divergences else "")

    controls = {"a": log_slider("shape, a", 1, 1, 100), "b": log_slider("scale, b", 1, 0.01, 3.98)}
    moving = [prior, posterior, fitted]
    return Explorer(figure, moving, update, controls, goal=BELIEVABLE, refits=True)
