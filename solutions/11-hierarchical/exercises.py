"""Lesson 11: pooling, shrinkage, the funnel, and priors on the spread between groups."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import course
from autograde.checker import (
    Case,
    Choice,
    Function,
    Mistake,
    Sampler,
    StanProgram,
    Step,
    Value,
    close,
)
from course import data, hierarchical
from course.require import Array

LESSON = True


def groups(rng: np.random.Generator) -> Iterator[Case]:
    for size in (3, 8, 13):
        sigma = rng.choice(np.arange(2.0, 19), size, replace=False)
        yield {"y": rng.choice(np.arange(-9.0, 30), size, replace=False), "sigma": sigma}


def groups_and_population(rng: np.random.Generator) -> Iterator[Case]:
    for case in groups(rng):
        yield case | {"mu": int(rng.integers(2, 9)) + 0.5, "tau": int(rng.integers(2, 12)) + 0.5}


def effect_draws(rng: np.random.Generator) -> Iterator[Case]:
    """Whole numbers with no ties, then realistic draws, then a last group that never wins."""
    yield {"theta_draws": rng.permutation(15).reshape(5, 3).astype(float)}
    yield {"theta_draws": rng.normal(rng.normal(5, 2, 6), rng.uniform(2, 6, 6), (400, 6))}
    yield {"theta_draws": rng.normal([4, 6, 5, -50], 3, (90, 4))}


def population_draws(rng: np.random.Generator) -> Iterator[Case]:
    """In the first, most of the spread comes from tau. In the second, from mu."""
    for size, mu_sd, tau_mean in ((6000, 1, 5), (4000, 6, 2)):
        yield {
            "mu_draws": rng.normal(rng.uniform(3, 9), mu_sd, size),
            "tau_draws": rng.exponential(tau_mean, size),
            "rng": rng.spawn(1)[0],
        }


Z_PRIOR, THETA_PRIOR = "z ~ std_normal();", "theta ~ normal(mu, tau);"
LOG_TAU_PRIOR = "log(tau) ~ normal(1, 0.75);"
JACOBIAN = "target += -log(tau);"
TOTAL_SD = "sqrt(square(sigma) + square(tau))"


def hospitals(rng: np.random.Generator) -> Iterator[Case]:
    for size in (3, 6):
        n = rng.integers(10, 60, size)
        yield {"J": size, "n": n, "y": rng.binomial(n, rng.uniform(0.05, 0.4, size))}


def schools(rng: np.random.Generator) -> Iterator[Case]:
    return ({"J": len(case["y"])} | case for case in groups(rng))


@functools.cache
def gravity_series() -> tuple[Array, Array, Array]:
    """The mean, sample sd and size of each series."""
    g, series = data.load_columns(data.FOLDER / "gravity.csv", "g", "series").values()
    runs = [g[series == number] for number in np.unique(series)]
    mean, sd, size = np.array([(run.mean(), run.std(ddof=1), len(run)) for run in runs]).T
    return mean, sd, size


def gravity(
    error: Callable[[Array, Array], Array] = lambda sd, size: sd / np.sqrt(size),
    mu_prior: tuple[float, float] = (100, 50),
) -> tuple[float, float]:
    mean, sd, size = gravity_series()
    fit = hierarchical.posterior(
        mean,
        error(sd, size),
        np.linspace(0, 300, 3001),
        stats.halfcauchy(scale=5).logpdf,
        mu_prior=mu_prior,
    )
    return fit.mu_mean, fit.mu_sd


def gravity_pooled() -> tuple[float, float]:
    mean, sd, size = gravity_series()
    return hierarchical.pooled(mean, sd / np.sqrt(size))


# Right answers as students might write them.
def pooled_effect__other(y: Any, sigma: Any) -> Any:
    mean, variance = y[0], sigma[0] ** 2
    for estimate, error in zip(y[1:], sigma[1:], strict=True):
        gain = variance / (variance + error**2)
        mean, variance = mean + gain * (estimate - mean), (1 - gain) * variance
    return [mean, math.sqrt(variance)]


def shrunken_effects__other(y: Any, sigma: Any, mu: Any, tau: Any) -> Any:
    return [np.average([a, mu], weights=[tau**2, s**2]) for a, s in zip(y, sigma, strict=True)]


def population_log_likelihood__other(y: Any, sigma: Any, mu: Any, tau: Any) -> Any:
    return stats.multivariate_normal(np.full(len(y), mu), np.diag(sigma**2 + tau**2)).logpdf(y)


hospitals_noncentred__other = """
data { int J; array[J] int n; array[J] int y; }
parameters { vector[J] z; real<lower=0> tau; real mu; }
transformed parameters {
  vector[J] theta;
  for (j in 1:J) theta[j] = z[j] * tau + mu;
}
model {
  target += normal_lpdf(mu | -2, 1.5) - square(tau) / 2 - dot_self(z) / 2;
  for (j in 1:J) y[j] ~ binomial(n[j], inv_logit(theta[j]));
}
"""

hospitals_noncentred__prior_on_theta_with_its_jacobian = """
data { int J; array[J] int n; array[J] int y; }
parameters { real mu; real<lower=0> tau; vector[J] z; }
transformed parameters { vector[J] theta = mu + tau * z; }
model {
  mu ~ normal(-2, 1.5);
  tau ~ std_normal();
  theta ~ normal(mu, tau);
  target += J * log(tau);
  y ~ binomial_logit(n, theta);
}
"""

log_tau_program__other = """
data { int J; vector[J] y; vector[J] sigma; }
parameters { real mu; real<lower=0> tau; }
model {
  mu ~ normal(0, 5);
  tau ~ lognormal(1, 0.75);
  for (j in 1:J) y[j] ~ normal(mu, hypot(sigma[j], tau));
}
"""


def probability_best__other(theta_draws: Any) -> Any:
    winners = pd.DataFrame(theta_draws).idxmax(axis=1)
    return winners.value_counts(normalize=True).reindex(range(theta_draws.shape[1]), fill_value=0)


def new_school_draws__other(mu_draws: Any, tau_draws: Any, rng: np.random.Generator) -> Any:
    return [mu + tau * rng.standard_normal() for mu, tau in zip(mu_draws, tau_draws, strict=True)]


def gravity_estimate__other() -> Any:
    series = course.data.load("gravity").groupby("series")["g"]
    mu = np.linspace(55, 105, 251)
    density = course.grid.posterior(
        lambda mu, tau: stats.norm.logpdf(mu, 100, 50) + stats.cauchy.logpdf(tau, 0, 5),
        lambda mu, tau: course.hierarchical.log_likelihood(series.mean(), series.sem(), mu, tau),
        mu=mu,
        tau=np.linspace(0, 40, 201),
    ).marginal("mu")
    return course.summary.mean(mu, density), course.summary.variance(mu, density) ** 0.5


def gravity_estimate__typed() -> Any:
    return 78.7, 1.6


hospitals_noncentred__z_reversed = hospitals_noncentred__other.replace(
    "z[j] * tau + mu", "mu - z[j] * tau"
)


EXERCISES = [
    Function(
        "pooled_effect",
        reference=hierarchical.pooled,
        cases=groups,
        other_answers=[pooled_effect__other],
        steps=[
            Step("the precision of each estimate", lambda y, sigma: 1 / sigma**2),
            Step("the total precision", lambda y, sigma: np.sum(1 / sigma**2)),
            Step("the pooled mean", lambda y, sigma: hierarchical.pooled(y, sigma)[0]),
        ],
        hints=[
            "Start with the precisions, `1 / sigma**2`. Both results are built from them.",
            "The mean is the sum of precision times estimate, over the sum of the precisions. "
            "That sum is also the precision of the result: turn it back into an sd.",
        ],
        explanation="Precisions add, so the pooled estimate is sharper than any one group's. A "
        "group with half the standard error gets four times the say.",
        mistakes=[
            Mistake(
                "unweighted",
                lambda y, sigma: (y.mean(), hierarchical.pooled(y, sigma)[1]),
                "Your mean gives every group the same say. A precise estimate should count for "
                "more than a noisy one.",
            ),
            Mistake(
                "weighted_by_sd",
                lambda y, sigma: hierarchical.pooled(y, np.sqrt(sigma)),
                "Your weights are 1 / σ. A precision is one over the *variance*.",
            ),
            Mistake(
                "precision_for_sd",
                lambda y, sigma: np.power(hierarchical.pooled(y, sigma), [1, -2]),
                "The mean is right, but the second number is the precision, which is one over the "
                "variance. Return the sd.",
            ),
            Mistake(
                "noisy_groups_favoured",
                lambda y, sigma: hierarchical.pooled(y, 1 / sigma),
                "Your weights are the variances, so the noisiest group counts most.",
            ),
            Mistake(
                "variance_for_sd",
                lambda y, sigma: np.power(hierarchical.pooled(y, sigma), [1, 2]),
                "The mean is right, but the second number is the variance. Return the sd.",
            ),
        ],
    ),
    Function(
        "shrunken_effects",
        reference=hierarchical.shrink,
        cases=groups_and_population,
        other_answers=[shrunken_effects__other],
        steps=[
            Step("the precision of each estimate", lambda y, sigma, mu, tau: 1 / sigma**2),
            Step("the precision of the population", lambda y, sigma, mu, tau: 1 / tau**2),
            Step(
                "each group's total precision", lambda y, sigma, mu, tau: 1 / sigma**2 + 1 / tau**2
            ),
            Step("each group's weighted sum", lambda y, sigma, mu, tau: y / sigma**2 + mu / tau**2),
        ],
        hints=[
            "Each group pools two numbers: its own `y`, with sd `sigma`, and `mu`, with sd `tau`.",
            "Weight `y` by `1 / sigma**2` and `mu` by `1 / tau**2`, and divide by the sum of the "
            "two weights. NumPy does all the groups at once.",
        ],
        explanation="A group keeps the share τ² / (τ² + σ²) of its distance from μ. That is none "
        "of it when τ = 0, and nearly all when τ is far above σ.",
        mistakes=[
            Mistake(
                "weights_swapped",
                lambda y, sigma, mu, tau: y + mu - hierarchical.shrink(y, sigma, mu, tau),
                "The two weights have changed places: your noisiest groups keep most of their "
                "own estimate. A large σ should hand the say to μ.",
            ),
            Mistake(
                "weighted_by_sd",
                lambda y, sigma, mu, tau: hierarchical.shrink(y, sigma**0.5, mu, tau**0.5),
                "You weighted by 1 / σ and 1 / τ. A precision is one over the *variance*.",
            ),
            Mistake(
                "weights_from_the_example",
                lambda y, sigma, mu, tau: 0.1 * y + 0.9 * mu,
                "The weights 0.1 and 0.9 belong to school A, with τ = 5. Work out each group's "
                "own from `sigma` and `tau`.",
            ),
            Mistake(
                "shrunk_to_zero",
                lambda y, sigma, mu, tau: hierarchical.shrink(y, sigma, 0, tau),
                "Your estimates shrink towards 0. They should shrink towards the population's "
                "mean, `mu`.",
            ),
            Mistake(
                "weights_not_normalised",
                lambda y, sigma, mu, tau: y / sigma**2 + mu / tau**2,
                "This is a weighted sum. To make it an average, divide by the sum of the weights.",
            ),
        ],
    ),
    Function(
        "population_log_likelihood",
        reference=hierarchical.log_likelihood,
        cases=groups_and_population,
        other_answers=[population_log_likelihood__other],
        steps=[
            Step(
                "the total variance of each estimate", lambda y, sigma, mu, tau: sigma**2 + tau**2
            ),
            Step(
                "the total standard deviation of each estimate",
                lambda y, sigma, mu, tau: np.hypot(sigma, tau),
            ),
            Step(
                "the log density of each estimate",
                lambda y, sigma, mu, tau: stats.norm.logpdf(y, mu, np.hypot(sigma, tau)),
            ),
        ],
        hints=[
            "An estimate is `mu` plus two independent normal errors. What adds when independent "
            "errors add: their sds or their variances?",
            "Give `stats.norm.logpdf` the sd of the two errors together, and sum over the groups.",
        ],
        explanation="Variances add, so each estimate is normal around μ with sd √(σ² + τ²). The "
        "data can speak about τ only through scatter that σ does not already explain.",
        mistakes=[
            Mistake(
                "sds_added",
                lambda y, sigma, mu, tau: hierarchical.log_likelihood(y, sigma + tau, mu, 0),
                "You added the two sds. Independent errors partly cancel: it is their "
                "*variances* that add.",
            ),
            Mistake(
                "variance_for_sd",
                lambda y, sigma, mu, tau: hierarchical.log_likelihood(y, sigma**2 + tau**2, mu, 0),
                "The variance is right, but SciPy's `scale` is a standard deviation.",
            ),
            Mistake(
                "noise_left_out",
                lambda y, sigma, mu, tau: stats.norm.logpdf(y, mu, tau).sum(),
                "This treats the estimates as the true effects. Each also has its own error.",
            ),
            Mistake(
                "spread_left_out",
                lambda y, sigma, mu, tau: hierarchical.log_likelihood(y, sigma, mu, 0),
                "`tau` has no effect on your result, so this is complete pooling.",
            ),
            Mistake(
                "not_summed",
                lambda y, sigma, mu, tau: stats.norm.logpdf(y, mu, np.hypot(sigma, tau)),
                "These are the right terms, one for each group. Combine them into one number.",
            ),
        ],
    ),
    Choice(
        "response_to_divergences",
        hints=[
            "Are the divergences spread over the whole posterior, or do they mark one region?",
            "Look at the histogram. Which options would put draws where there are none now?",
        ],
        explanation="Divergences that gather in one place mark a region that the sampler cannot "
        "enter. The posterior is fine; the cure is coordinates in which it has no narrow neck.",
        mistakes=[
            Mistake(
                "divergent_draws_dropped",
                "a",
                "The harm is in the draws that were never made, deep in the neck. Dropping those "
                "nearest to it leaves even less of that region.",
            ),
            Mistake(
                "longer_run",
                "b",
                "More draws shrink random error, but this error is systematic: a step that is too "
                "long for the neck stays too long.",
            ),
            Mistake(
                "region_ruled_out",
                "c",
                "That may quiet the warning, but by changing the model: it forbids values of τ "
                "that hold a fifth of the posterior.",
            ),
        ],
    ),
    StanProgram(
        "hospitals_noncentred",
        cases=hospitals,
        quantities=["theta"],
        also=[{"mu + tau * z": "mu - tau * z"}],
        other_answers=[
            hospitals_noncentred__other,
            hospitals_noncentred__prior_on_theta_with_its_jacobian,
            hospitals_noncentred__z_reversed,
        ],
        hints=[
            "Three things change: what is declared in `parameters`, where `theta` comes from, "
            "and which variable has the population's distribution.",
            "Declare `vector[J] z` in place of `theta`. In a `transformed parameters` block before "
            "`model`, build `theta` by stretching `z` and shifting it.",
            "`z` is standard normal, and `theta` gets no `~` statement. The likelihood and the "
            "priors on `mu` and `tau` stay as they are.",
        ],
        explanation="The posterior of μ, τ and θ is the same as before, but the sampler moves z, "
        "whose prior has one width at every τ. Each prior is on a parameter, so no Jacobian.",
        mistakes=[
            Mistake(
                "still_centred",
                {
                    "z;\n}\ntransformed parameters {\n  vector[J] theta = mu + tau * z;": "theta;",
                    Z_PRIOR: THETA_PRIOR,
                },
                "`theta` is still in `parameters`, as in the centred program. The task is to "
                "let the sampler move `z` instead, and to compute `theta` from it.",
            ),
            Mistake(
                "population_left_on_theta",
                {Z_PRIOR: THETA_PRIOR},
                "`theta ~ normal(mu, tau)` is still there, but `theta` is no longer a parameter, "
                "so the line lacks a Jacobian and drags τ towards 0. Give `z` the prior instead.",
            ),
            Mistake(
                "population_stated_twice",
                {Z_PRIOR: Z_PRIOR + THETA_PRIOR},
                "The population is stated twice. The prior on `z` already makes `theta` "
                "Normal(μ, τ), so a `~` statement for `theta` counts it again.",
            ),
            Mistake(
                "z_without_prior",
                {Z_PRIOR: ""},
                "`z` has no prior, so nothing ties the hospitals together and there is no "
                "pooling. Which distribution of `z` makes `theta` Normal(μ, τ)?",
            ),
            *(
                Mistake(
                    "z_not_standard",
                    {Z_PRIOR: f"z ~ normal({mean}, tau);"},
                    "The prior on `z` depends on `tau`, so the funnel is back and the stretch is "
                    "applied twice. The prior on `z` should involve no other parameter.",
                )
                for mean in ("mu", "0")
            ),
            Mistake(
                "likelihood_on_z",
                {"(n, theta)": "(n, z)"},
                "The likelihood uses `z`, so the data never reach μ or τ. A hospital's log odds "
                "are still `theta`.",
            ),
            *(
                Mistake(
                    "theta_built_wrongly",
                    {"mu + tau * z": wrong},
                    f"Your `theta` is Normal({gives}), and should be Normal(μ, τ). Stretch `z` to "
                    "the right sd first, then shift it to the right mean.",
                )
                for wrong, gives in {
                    "tau * z": "0, τ",
                    "mu + z": "μ, 1",
                    "mu + square(tau) * z": "μ, τ²",
                    "(mu + z) * tau": "μτ, τ",
                }.items()
            ),
            Mistake(
                "theta_not_saved",
                {"transformed parameters {": "model {", "}\nmodel {\n  mu ~": "mu ~"},
                "The density is right, but the draws will not include `theta`. Declare it in a "
                "`transformed parameters` block: variables inside `model` are not saved.",
            ),
            Mistake(
                "needless_jacobian",
                {Z_PRIOR: Z_PRIOR + "target += J * log(tau);"},
                "You added a Jacobian for the change from `z` to `theta`. One is needed only when "
                "the transformed variable is given the prior, and here `z` has it.",
            ),
            Mistake(
                "bound_left_out",
                {"real<lower=0> tau": "real tau"},
                "`tau` has lost its lower bound. The program runs, but (τ, z) and (−τ, −z) now "
                "give the same `theta`, and τ is no longer a standard deviation.",
            ),
            Mistake(
                "priors_from_the_schools",
                {"normal(-2, 1.5)": "normal(0, 5)", "normal(0, 1)": "cauchy(0, 5)"},
                "The non-centring is right, but the priors on `mu` and `tau` are the schools'. "
                "Keep those of the hospitals' program.",
            ),
        ],
    ),
    StanProgram(
        "log_tau_program",
        cases=schools,
        other_answers=[log_tau_program__other],
        hints=[
            "The parameter is `tau`, but the prior is a density for `log(tau)`. What must a "
            "density be multiplied by when its variable changes?",
            "p(τ) = p(log τ) × |d log τ / dτ|. Work out the derivative, and add its *log* to "
            "`target`.",
            "Each estimate is normal around `mu`. The school's departure and the experiment's "
            "noise are independent, so their *variances* add, and `normal` takes an sd.",
        ],
        explanation="d log τ / dτ = 1 / τ, so the log Jacobian is −log τ. `tau ~ lognormal(1, "
        "0.75)` says the same in one line: its density has that 1 / τ built in.",
        mistakes=[
            Mistake(
                "jacobian_missing",
                {JACOBIAN: ""},
                "The Jacobian is missing, so your density is τ times too large and favours "
                "big τ. Stan corrects for the bound on `tau`, but not for a function of it on the "
                "left of `~`.",
            ),
            Mistake(
                "jacobian_upside_down",
                {JACOBIAN: "target += log(tau);"},
                "Your Jacobian is upside down, which doubles the error. Differentiate the "
                "quantity that has the prior, log τ, with respect to the parameter, τ.",
            ),
            Mistake(
                "jacobian_not_logged",
                {JACOBIAN: "target += 1 / tau;"},
                "The derivative is right, but `target` is a *log* density, so add its log.",
            ),
            Mistake(
                "jacobian_twice",
                {LOG_TAU_PRIOR: "tau ~ lognormal(1, 0.75);"},
                "The Jacobian is counted twice. If you used `lognormal`, it is a density for τ "
                "itself and has the Jacobian inside it.",
            ),
            Mistake(
                "prior_moved_to_tau",
                {LOG_TAU_PRIOR: "tau ~ normal(1, 0.75);", JACOBIAN: ""},
                "This needs no Jacobian, but it is another prior: it makes τ normal, and the "
                "belief was about log τ.",
            ),
            Mistake(
                "lognormal_of_the_log",
                {"log(tau) ~ normal": "log(tau) ~ lognormal", JACOBIAN: ""},
                "That takes the log twice. A variable is log-normal when *its log* is normal.",
            ),
            Mistake(
                "prior_stated_twice",
                {JACOBIAN: "tau ~ lognormal(1, 0.75);"},
                "The prior is stated twice, once for log τ and once for τ. Each `~` adds to "
                "`target`; it does not replace an earlier one.",
            ),
            Mistake(
                "prior_on_mu_left_out",
                {"mu ~ normal(0, 5);": ""},
                "The prior on `tau` is right, but `mu` has none.",
            ),
            Mistake(
                "sds_added",
                {TOTAL_SD: "sigma + tau"},
                "The priors are right, but the likelihood adds two standard deviations. For "
                "independent errors it is the variances that add.",
            ),
            Mistake(
                "variance_passed",
                {TOTAL_SD: "square(sigma) + square(tau)"},
                "The priors are right, but you gave `normal` the total variance. It takes the "
                "standard deviation.",
            ),
            Mistake(
                "spread_left_out",
                {TOTAL_SD: "sigma"},
                "`tau` plays no part in your likelihood, which is that of complete pooling. An "
                "estimate differs from μ by its school's departure as well as by noise.",
            ),
        ],
    ),
    Function(
        "probability_best",
        reference=hierarchical.probability_best,
        cases=effect_draws,
        other_answers=[probability_best__other],
        steps=[
            Step("the winner of each draw", lambda draws: draws.argmax(axis=1)),
            Step(
                "each group's number of wins",
                lambda draws: hierarchical.probability_best(draws) * len(draws),
            ),
        ],
        hints=[
            "Each row is one possible truth about all the groups, and in it one group is on top.",
            "`theta_draws.argmax(axis=1)` names each row's winner. Find the share of the rows that "
            "each group wins, and remember that a group may win none.",
        ],
        explanation="Ask the question of each draw, then average. Comparing within a row keeps "
        "the correlation between the effects, which all rise and fall with μ.",
        mistakes=[
            Mistake(
                "best_mean_wins",
                lambda draws: np.eye(draws.shape[1])[draws.mean(axis=0).argmax()],
                "You averaged first and then picked a winner, which hides all the uncertainty. "
                "Pick a winner in each draw.",
            ),
            Mistake(
                "counts_for_shares",
                lambda draws: hierarchical.probability_best(draws) * len(draws),
                "These are counts of wins. A probability is a share of the draws.",
            ),
            Mistake(
                "smallest_wins",
                lambda draws: hierarchical.probability_best(-draws),
                "This is the probability that each effect is the *smallest*.",
            ),
            Mistake(
                "wrong_axis",
                lambda draws: hierarchical.probability_best(draws.T),
                "You found each group's best draw. Compare along a row, to find each draw's best "
                "group.",
            ),
            Mistake(
                "group_without_wins_dropped",
                lambda draws: np.trim_zeros(hierarchical.probability_best(draws), "b"),
                "A group that never wins has dropped out of your result. It needs a 0: see the "
                "`minlength` argument of `np.bincount`.",
            ),
        ],
    ),
    Sampler(
        "new_school_draws",
        reference=hierarchical.new_group_draws,
        cases=population_draws,
        features=lambda draws, case: {
            "the draws": draws,
            "(draw − mu) / tau": (draws - case["mu_draws"]) / case["tau_draws"],
        },
        other_answers=[new_school_draws__other],
        hints=[
            "If you knew μ and τ, where would the model say that a new school's effect comes from?",
            "`rng.normal` accepts arrays of means and sds, and draws once for each pair.",
        ],
        explanation="A new school is uncertain twice over: we do not know the population, and the "
        "school is one random member of it. Only a model with a population can make this forecast.",
        mistakes=[
            Mistake(
                "mean_for_member",
                lambda mu, tau, rng: mu,
                "These are draws of the *average* effect. One school differs from the average, by "
                "an amount that τ describes.",
            ),
            Mistake(
                "plug_in",
                lambda mu, tau, rng: rng.normal(mu.mean(), tau.mean(), len(mu)),
                "You used one μ and one τ for all the draws, as if they were known. Give each new "
                "effect its own posterior draw of both.",
            ),
            Mistake(
                "tau_plugged_in",
                lambda mu, tau, rng: rng.normal(mu, tau.mean()),
                "You used one τ for all the draws, but τ is uncertain too.",
            ),
            Mistake(
                "variance_for_sd",
                lambda mu, tau, rng: rng.normal(mu, tau**2),
                "`rng.normal` takes a standard deviation, and τ already is one.",
            ),
        ],
    ),
    Value(
        "gravity_estimate",
        reference=gravity,
        also=[lambda: gravity(lambda sd, size: sd * np.sqrt(size - 1) / size)],  # ddof=0
        compare=close(rtol=0, atol=0.06),
        other_answers=[gravity_estimate__other, gravity_estimate__typed],
        steps=[
            Step(
                "the standard error of each series' mean",
                lambda: gravity_series()[1] / np.sqrt(gravity_series()[2]),
            ),
        ],
        hints=[
            "A series' estimate is its mean. How uncertain is the mean of `count` measurements "
            "whose sd is `std`?",
            "Call `course.hierarchical.posterior` as for the schools, with the new `mu_prior`. "
            "The result has `mu_mean` and `mu_sd`.",
        ],
        explanation="g = 980.0787 ± 0.0016 cm/s². Complete pooling gives nearly the same value but "
        "claims ± 0.0006, because it assumes that no series has an error of its own.",
        mistakes=[
            Mistake(
                "sd_for_standard_error",
                lambda: gravity(lambda sd, size: sd),
                "Your σ is the sd of single measurements. The model needs the standard error of "
                "each series' *mean*, which is smaller.",
            ),
            Mistake(
                "divided_by_count",
                lambda: gravity(lambda sd, size: sd / size),
                "Your standard errors are too small. The error of a mean falls as the *square "
                "root* of the number of measurements.",
            ),
            Mistake(
                "variance_for_standard_error",
                lambda: gravity(lambda sd, size: sd**2 / size),
                "Your σ is the variance of each mean. It should be a standard deviation.",
            ),
            Mistake(
                "prior_from_the_schools",
                lambda: gravity(mu_prior=(0, 5)),
                "Every series is near 80, yet your μ is near 3. You kept the schools' prior on μ, "
                "and the model obeyed it by making τ huge. A prior belongs to its problem's units.",
            ),
            Mistake(
                "complete_pooling",
                gravity_pooled,
                "This is complete pooling, which takes τ to be 0. Let the series differ.",
            ),
        ],
    ),
]
