"""How the prior on the slopes' spread bears on the effect of progabide (lesson 14)."""

import numpy as np

from course import counts, data, grid, summary
from course.goals.slopes import BELIEVABLE
from course.plots.style import COLORS, LINES
from course.require import Array
from course.widgets.base import Explorer, log_slider, panels, slider

LOG_TAU = np.linspace(np.log(0.005), np.log(5), 181)
TAU = np.exp(LOG_TAU)
CHANGE = np.linspace(-2, 2, 161)  # the grid of each arm's mean slope, and of their difference


def _joint_without_prior_on_tau() -> Array:
    """p(data, effect | tau) up to a factor, indexed [tau, effect].

    The placebo arm's mean slope is summed out. It and the effect have Normal(0, 1) priors.
    """
    rows = data.load("epilepsy")
    rows["period"] = np.where(rows["visit"] > 0, "trial", "baseline")
    totals = rows.pivot_table("seizures", ["arm", "patient"], "period", aggfunc="sum")
    placebo, drug = (
        counts.slope_log_likelihood(arm["baseline"], arm["trial"], CHANGE, TAU)
        for arm in (totals.loc["placebo"], totals.loc["progabide"])
    )
    prior = np.exp(-(CHANGE**2) / 2)
    placebo, drug = np.exp(placebo - placebo.max()) * prior, np.exp(drug - drug.max())
    # For each effect, the sum over m of placebo(m) × drug(m + effect).
    sums = [np.correlate(*arms, mode="same") for arms in zip(drug, placebo, strict=True)]
    return np.asarray(np.array(sums) * prior)


def spread_prior() -> Explorer:
    """Challenge: a log-normal prior on tau_b that states a belief, and the posterior it gives."""
    likelihood = _joint_without_prior_on_tau()

    figure, (left, right) = panels(2, height=3)
    (prior,) = left.plot(TAU, 0 * TAU, **LINES["prior"])
    (posterior,) = left.plot(TAU, 0 * TAU, **LINES["posterior"])
    left.set(xscale="log", xlim=(0.007, 5), ylim=(0, 4.4))
    left.set(xlabel=r"$\tau_b$, the slopes' spread", ylabel=r"density of log $\tau_b$")
    left.set_xticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    right.axvline(0, color=COLORS["data"], linewidth=1)
    (effect,) = right.plot(CHANGE, 0 * CHANGE, **LINES["posterior"])
    right.set(xlim=(-1.6, 0.9), ylim=(0, 6.5), xlabel="β₃, the drug's effect", ylabel="density")
    figure.legend(handles=[prior, posterior], loc="outside upper center", ncols=2)

    def update(median: float, log_sd: float) -> str:
        z = (LOG_TAU - np.log(median)) / log_sd
        prior_density = np.exp(-(z**2) / 2) / (log_sd * np.sqrt(2 * np.pi))
        joint = prior_density[:, None] * likelihood
        of_log_tau = grid.normalize(joint.sum(axis=1), LOG_TAU[1] - LOG_TAU[0])
        of_effect = grid.normalize(joint.sum(axis=0), CHANGE[1] - CHANGE[0])
        prior.set_ydata(prior_density)
        posterior.set_ydata(of_log_tau)
        effect.set_ydata(of_effect)
        return (
            f"Posterior median of the spread {np.exp(summary.median(LOG_TAU, of_log_tau)):.2f}. "
            f"β₃ = {summary.mean(CHANGE, of_effect):.2f} ± "
            f"{np.sqrt(summary.variance(CHANGE, of_effect)):.2f}."
        )

    controls = {
        "median": log_slider("median", 2, 0.01, 2),
        "log_sd": slider("sd of the log", 1.5, 0.1, 2.0, 0.05),
    }
    return Explorer(figure, [prior, posterior, effect], update, controls, goal=BELIEVABLE)
