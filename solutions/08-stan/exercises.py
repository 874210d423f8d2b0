"""Lesson 08: writing, running and repairing Stan programs."""

import functools
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

import course
from autograde.checker import Case, Choice, Mistake, StanProgram, Step, Value, close
from course import data, draws, gamma, grid, summary
from course.require import Array

LESSON = True

WAITS = [0.34, 0.2, 0.22, 0.77, 0.46, 0.73, 0.24, 0.66, 0.64]


def plots(rng: np.random.Generator) -> Iterator[Case]:
    for n in (4, 11):
        yield {"n": n, "counts": 1 + rng.poisson(2, n)}


def life_tests(rng: np.random.Generator) -> Iterator[Case]:
    for n, survivors in ((3, 5), (8, 2)):
        limit = round(rng.uniform(2, 5), 1)
        yield {"n": n, "y": rng.uniform(0.1, limit, n), "survivors": survivors, "limit": limit}


def classes(rng: np.random.Generator) -> Iterator[Case]:
    """The prior and the data disagree, so that neither alone predicts like the posterior."""
    for n, m in ((40, 15), (90, 200)):
        x = int(rng.integers(2, 7))
        yield {"n": n, "x": x, "a": rng.uniform(50, 60), "b": rng.uniform(8, 12), "m": m}


def readings(rng: np.random.Generator) -> Iterator[Case]:
    for n in (6, 13):
        yield {"n": n, "y": rng.normal(80, 4, n)}


def colonies(rng: np.random.Generator) -> Iterator[Case]:
    for n in (7, 12):
        sex = rng.permutation(1 + np.arange(n) % 2)
        yield {"n": n, "sex": sex, "mass": rng.normal(3.5 + sex, 0.3)}


@functools.cache
def gamma_cells() -> tuple[Array, Array, Array]:
    """The shape, rate and probability of each cell of a grid that holds the whole posterior."""
    alpha, beta = np.linspace(0.1, 24, 151), np.linspace(0.1, 55, 173)
    density = gamma.grid_posterior(WAITS, alpha, beta).density
    return alpha[:, None], beta, density / density.sum()


def mean_wait_above(limit: float) -> float:
    alpha, beta, mass = gamma_cells()
    return float(mass[alpha / beta > limit].sum())


def mean_wait_draws() -> Array:
    alpha, beta, mass = gamma_cells()
    return np.random.default_rng(1).choice((alpha / beta).ravel(), 4000, p=mass.ravel())


def next_wait_above(limit: float) -> float:
    alpha, beta, mass = gamma_cells()
    return float(np.sum(mass * stats.gamma.sf(limit, alpha, scale=1 / beta)))


GAP = np.linspace(0.3, 1.3, 501)


@functools.cache
def gap_density(widen: float = 1) -> Array:
    """Given sigma, each mean is normal and so is their difference. Then average over sigma."""
    birds = data.load("penguins").query("species == 'Gentoo'")
    sigma = np.linspace(0.2, 0.45, 51)[:, None]
    log_weight, centre, variance = -(sigma**2) / 2, 0.0, np.zeros_like(sigma)
    for sign, sex in ((-1, "female"), (1, "male")):
        y = birds.loc[birds["sex"] == sex, "body_mass_g"].to_numpy() / 1000
        precision = len(y) / sigma**2 + 1 / 2**2
        centre += sign * (y.sum() / sigma**2 + 4 / 2**2) / precision
        variance += 1 / precision
        log_weight -= (len(y) - 1) * np.log(sigma) + len(y) * y.var() / (2 * sigma**2)
        log_weight += stats.norm.logpdf(y.mean(), 4, np.sqrt(2**2 + sigma**2 / len(y)))
    weight = grid.normalize_log(log_weight.ravel(), 1)
    return np.asarray(weight @ stats.norm.pdf(GAP, centre, widen * np.sqrt(variance)))


def gentoo_gap(mass: float = 0.9, widen: float = 1) -> Array:
    return np.array(summary.interval(GAP, gap_density(widen), mass))


FIR_MISTAKES = [
    Mistake(
        "missing_bound",
        {"real<lower=0> rate": "real rate"},
        "Your `rate` may be negative. A Poisson rate cannot be, and without a bound the prior is a "
        "whole normal, not half of one.",
    ),
    Mistake(
        "missing_prior",
        {"rate ~ normal(0, 1);": ""},
        "`rate` has no prior. Stan does not complain: it silently uses a flat one.",
    ),
    Mistake(
        "prior_stated_twice",
        {"rate ~ normal(0, 1);": "rate ~ normal(0, 1); rate ~ normal(0, 1);"},
        "The prior is counted twice. Every statement adds its own term to the log density.",
    ),
    Mistake(
        "prior_inside_loop",
        {"rate ~ normal(0, 1);": "for (i in 1:n) rate ~ normal(0, 1);"},
        "The prior is counted once for each plot. Move it out of the loop.",
    ),
    Mistake(
        "missing_likelihood",
        {"counts ~ poisson(rate);": ""},
        "The model block never uses `counts`, so this program samples the prior.",
    ),
]

LIFE_TEST_MISTAKES = [
    Mistake(
        "survivors_ignored",
        {"target += survivors * (-rate * limit);": ""},
        "The survivors are left out. They are the longest lives, so without them the failure rate "
        "comes out too high.",
    ),
    Mistake(
        "survivors_taken_as_failures",
        {"(-rate * limit)": "exponential_lpdf(limit | rate)"},
        "This says that each survivor failed exactly at `limit`. You know only that it lasted "
        "*longer*, which is a probability and not a density.",
    ),
    Mistake(
        "probability_not_logged",
        {"(-rate * limit)": "exp(-rate * limit)"},
        "You added a probability to `target`, which is a sum of *logs*.",
    ),
    Mistake(
        "wrong_tail",
        {"(-rate * limit)": "log1m_exp(-rate * limit)"},
        "This is the probability of failing *before* `limit`.",
    ),
    Mistake(
        "failures_counted_twice",
        {
            "survivors * (-rate * limit)": (
                "binomial_lpmf(survivors | n + survivors, exp(-rate * limit))"
            )
        },
        "A binomial also has a term for each bulb that failed before `limit`. Their times in `y` "
        "already say so, so those bulbs are counted twice.",
    ),
    Mistake(
        "sign_lost",
        {"(-rate * limit)": "(rate * limit)"},
        "The survivors' term has the wrong sign. The log of a probability is never positive.",
    ),
    Mistake(
        "one_survivor",
        {"survivors * ": ""},
        "You counted one survivor. Each of them contributes the same term.",
    ),
    Mistake(
        "missing_prior",
        {"rate ~ gamma(2, 4);": ""},
        "`rate` has no prior, so Stan uses a flat one.",
    ),
]

NEXT_CLASS_MISTAKES = [
    Mistake(
        "no_sampling_noise",
        {"int x_new = binomial_rng(m, theta)": "real x_new = m * theta"},
        "This is the *expected* count. A real class varies around it, so draw the count at random.",
    ),
    Mistake(
        "old_class_size",
        {"binomial_rng(m,": "binomial_rng(n,"},
        "This predicts for a class of `n`. The new class has `m` students.",
    ),
    Mistake(
        "plug_in",
        {"(m, theta)": "(m, 1.0 * x / n)"},
        "This treats the observed share as the truth. Use the current draw of `theta`.",
    ),
    Mistake(
        "theta_not_used",
        {"binomial_rng(m, theta)": "beta_binomial_rng(m, a + x, b + n - x)"},
        "Over a whole fit this gives the right predictive, but only because the prior is "
        "conjugate. The task asks for the way that works in any model: use the current `theta`.",
    ),
    Mistake(
        "prior_for_posterior",
        {"(m, theta)": "(m, beta_rng(a, b))"},
        "This draws a new θ from the *prior*. `theta` already holds a draw from the posterior.",
    ),
]

UNBOUNDED_SIGMA = {"real<lower=0> sigma": "real sigma"}
NEGATIVE_SIGMA = "`sigma` is a standard deviation, but its declaration lets it be negative."
VARIANCE = (
    "The likelihood is given a variance. Stan's `normal` takes the standard deviation, as SciPy's "
    "does."
)
PLANTED = [
    Mistake("missing_bound", UNBOUNDED_SIGMA, NEGATIVE_SIGMA),
    Mistake("variance_for_sd", {"normal(mu, sigma)": "normal(mu, sigma^2)"}, VARIANCE),
    Mistake(
        "prior_stated_twice",
        {"sigma ~ exp": "target += exponential_lpdf(sigma | 0.1); sigma ~ exp"},
        "One prior is counted twice. Every statement adds a term, whichever way it is written.",
    ),
]
REMAINING = {
    1: "It is the last fault.",
    2: "There is one more fault besides.",
    3: "There are two more faults besides.",
}
GRAVITY_MISTAKES = [
    # Any of the planted faults may still be there. Name the first, and count the rest.
    *(
        Mistake(
            faults[0].name,
            {old: new for fault in faults for old, new in fault.wrong.items()},
            f"{faults[0].message} {remaining}",
        )
        for count, remaining in REMAINING.items()
        for faults in combinations(PLANTED, count)
    ),
    Mistake(
        "missing_prior",
        {"sigma ~ exponential(0.1);": ""},
        "Now `sigma` has no prior at all, so Stan uses a flat one. State it exactly once.",
    ),
    Mistake(
        "variance_for_sd",
        {"normal(100, 50)": "normal(100, 2500)"},
        "The prior on `mu` is given a variance. Stan's `normal` takes the standard deviation.",
    ),
]

GENTOO_MISTAKES = [
    Mistake("missing_bound", UNBOUNDED_SIGMA, NEGATIVE_SIGMA),
    Mistake(
        "needless_bound",
        {"vector[2] mu": "vector<lower=0>[2] mu"},
        "Masses are positive, but a bound on `mu` cuts off its prior, and the task's prior is a "
        "whole normal. The data will keep `mu` positive.",
    ),
    Mistake("variance_for_sd", {"mu[sex], sigma": "mu[sex], sigma^2"}, VARIANCE),
    Mistake(
        "missing_prior",
        {"sigma ~ normal(0, 1);": ""},
        "`sigma` has a bound but no prior, so Stan uses a flat one.",
    ),
    Mistake("missing_prior", {"mu ~ normal(4, 2);": ""}, "The two means have no prior."),
    Mistake(
        "prior_inside_loop",
        {"mu ~ normal(4, 2);": "for (i in 1:n) mu[sex[i]] ~ normal(4, 2);"},
        "Each mean's prior is counted once for every bird of that sex. State it once.",
    ),
    Mistake(
        "difference_reversed",
        {"mu[2] - mu[1]": "mu[1] - mu[2]"},
        "Your `gap` is the females' mean minus the males'. Females are group 1.",
    ),
]


# Right answers as students might write them.
fir_program__other = """
data { int n; array[n] int counts; }
parameters { real<lower=0> rate; }
model {
  for (i in 1:n) target += poisson_lpmf(counts[i] | rate);
  target += std_normal_lpdf(rate) + log(2);
}
"""

fir_program__truncated = """
data { int n; array[n] int counts; }
transformed data { int total = sum(counts); }
parameters { real<lower=0> rate; }
model { rate ~ normal(0, 1) T[0, ]; total ~ poisson(n * rate); }
"""

_LIFE_TEST = """
data { int n; vector[n] y; int survivors; real limit; }
parameters { real<lower=0> rate; }
"""

life_test_program__other = f"""{_LIFE_TEST}
model {{
  target += gamma_lpdf(rate | 2, 4) + exponential_lpdf(y | rate);
  for (i in 1:survivors) target += exponential_lccdf(limit | rate);
}}
"""

life_test_program__conjugate = f"""{_LIFE_TEST}
model {{ rate ~ gamma(2 + n, 4 + sum(y) + survivors * limit); }}
"""

next_class_program__other = """
data { int n; int x; real a; real b; int m; }
parameters { real<lower=0, upper=1> theta; }
model { theta ~ beta(a + x, b + n - x); }
generated quantities {
  int x_new = 0;
  for (student in 1:m) x_new += bernoulli_rng(theta);
}
"""

gravity_program__other = """
data { int n; array[n] real y; }
parameters { real<lower=0> sigma; real mu; }
transformed parameters { real v = square(sigma); }
model {
  target += normal_lpdf(mu | 100, 50) - sigma / 10;
  for (i in 1:n) y[i] ~ normal(mu, sqrt(v));
}
"""

gentoo_program__other = """
data { int n; array[n] real<lower=0> mass; array[n] int sex; }
parameters { array[2] real mu; real<lower=0> sigma; }
transformed parameters { real gap = -(mu[1] - mu[2]); }
model {
  for (k in 1:2) mu[k] ~ normal(4, 2);
  sigma ~ std_normal();
  for (i in 1:n) {
    if (sex[i] == 1) mass[i] ~ normal(mu[1], sigma);
    else mass[i] ~ normal(mu[2], sigma);
  }
}
"""


def long_mean_wait__other() -> Any:
    y = [0.34, 0.2, 0.22, 0.77, 0.46, 0.73, 0.24, 0.66, 0.64]
    fit = course.stan.quick_fit("gamma", {"n": 9, "y": y}, seed=5)
    return round(np.mean(fit["alpha"] > 0.55 * fit["beta"]), 2)


def gentoo_gap_interval__other() -> Any:
    birds = course.data.load("penguins").query("species == 'Gentoo'").dropna()
    sex, mass = 1 + (birds["sex"] == "male").to_numpy(), birds["body_mass_g"].to_numpy() / 1000
    fit = course.stan.quick_fit(
        gentoo_program__other, {"n": len(sex), "sex": sex, "mass": mass}, seed=5
    )
    return np.percentile(np.diff(fit["mu"]), [5, 95]).round(3).tolist()


EXERCISES = [
    StanProgram(
        "fir_program",
        cases=plots,
        other_answers=[fir_program__other, fir_program__truncated],
        hints=[
            "There is one parameter. Which values can a rate take?",
            "The model block needs two `~` statements, as in the handedness program. "
            "`counts ~ poisson(rate);` covers the whole array.",
            "A half-normal is a normal with mean 0, on a parameter that cannot be negative.",
        ],
        explanation="The bound cuts the normal prior in half. That doubles its density, but a "
        "constant factor does not change the posterior.",
        mistakes=FIR_MISTAKES,
    ),
    Choice(
        "tilde_or_target",
        hints=[
            "The two forms give log densities that differ by the same amount at every θ.",
            "The sampler uses differences and slopes of the log density. What does `lp__` report?",
        ],
        explanation="`target +=` keeps the constants that `~` drops. That shifts `lp__` and "
        "nothing else, so its level says nothing about how good a model is.",
        mistakes=[
            Mistake(
                "constants_overlooked",
                "a",
                "The posterior is the same, but the two forms do not add the same *number* to "
                "`target`. One of them drops terms.",
            ),
            Mistake(
                "constants_taken_to_matter",
                "c",
                "The terms that `~` drops do not depend on θ, so they cancel from every ratio of "
                "densities.",
            ),
            Mistake(
                "tilde_taken_for_a_draw",
                "d",
                "`~` draws nothing. It also just adds a term to `target`.",
            ),
        ],
    ),
    StanProgram(
        "life_test_program",
        cases=life_tests,
        other_answers=[life_test_program__other, life_test_program__conjugate],
        hints=[
            "The prior and the observed failures are ordinary `~` statements.",
            "All that you know of a survivor is that its life exceeds `limit`. The probability of "
            "that is its factor in the likelihood.",
            "The log of that probability is `-rate * limit`. Add it to `target` once for each "
            "survivor.",
        ],
        explanation="Such data are called *censored*. Any term that you can write as a log "
        "probability can go into `target`, whether or not it is a named distribution.",
        mistakes=LIFE_TEST_MISTAKES,
    ),
    Choice(
        "non_fatal_error",
        hints=[
            "What does a sampler do with a proposal whose density cannot be computed?",
            "Early in warm-up the step size is not yet tuned. Are those draws kept?",
        ],
        explanation="A few rejections while the sampler finds its feet are harmless. If they go "
        "on after warm-up, or the diagnostics are poor, look for a missing bound.",
        mistakes=[
            Mistake(
                "warning_taken_for_failure",
                "a",
                "A run that fails raises an exception and returns no fit. This one finished, and "
                "its diagnostics are good.",
            ),
            Mistake(
                "rejection_taken_for_a_draw",
                "b",
                "The infinite value was only *proposed*. A rejected proposal never enters the "
                "draws.",
            ),
            Mistake(
                "data_blamed",
                "d",
                "*Random variable* means whatever stands left of the `~`. On that line it is a "
                "parameter, and bad data would have stopped every step.",
            ),
        ],
    ),
    Value(
        "long_mean_wait",
        reference=lambda: mean_wait_above(0.55),
        compare=close(rtol=0, atol=0.03),  # five standard errors at an ESS of 3,400
        other_answers=[long_mean_wait__other],
        steps=[Step("the posterior sample of the mean wait", mean_wait_draws, up_to="chance")],
        hints=[
            "Which generated quantity is the mean of the distribution, and which is one new wait?",
            "`gamma_fit.stan_variable(name)` gives the draws. A probability is a share of them.",
        ],
        explanation="Stan computed `mean_y` for each draw, so its draws are its posterior. The "
        "mean is unlikely to be above 0.55, though a single wait often is.",
        mistakes=[
            Mistake(
                "prediction_for_mean",
                lambda: next_wait_above(0.55),
                "This is the chance that *one new wait* exceeds 0.55. Single waits vary much more "
                "than their mean is uncertain.",
            ),
            Mistake(
                "wrong_tail",
                lambda: 1 - mean_wait_above(0.55),
                "This is the probability that the mean is *below* 0.55.",
            ),
            Mistake(
                "function_of_means",
                lambda: 0,
                "The probability is not that small. Did you compare one posterior mean with 0.55? "
                "Compare every draw.",
            ),
        ],
    ),
    StanProgram(
        "next_class_program",
        cases=classes,
        quantities=["x_new"],
        other_answers=[next_class_program__other],
        hints=[
            "The block runs once for each draw, so `theta` is one draw from the posterior.",
            "Declare an `int`, and assign it the result of a function whose name ends in `_rng`.",
        ],
        explanation="One new count for each draw of θ carries both uncertainties: about θ, and "
        "about who happens to be in the class.",
        mistakes=NEXT_CLASS_MISTAKES,
    ),
    StanProgram(
        "gravity_program",
        cases=readings,
        other_answers=[gravity_program__other],
        hints=[
            "Go through the model in the task line by line. Does each piece appear in the program "
            "exactly once?",
            "Which values can `sigma` take? And what does Stan's `normal` take as its second "
            "argument?",
            "`~` and `target +=` both add a term. Using one does not replace the other.",
        ],
        explanation="None of the three faults is a syntax error. Stan samples the density that "
        "you wrote, and only you know which one you meant.",
        mistakes=GRAVITY_MISTAKES,
    ),
    StanProgram(
        "gentoo_program",
        cases=colonies,
        quantities=["gap"],
        other_answers=[gentoo_program__other],
        hints=[
            "You need four blocks. `sex` is used as an index, so it must be an `array[n] int`.",
            "Bird `i` has the mean `mu[sex[i]]`. Loop with `for (i in 1:n) { ... }`, or write "
            "`mu[sex]` for all the birds at once.",
            "`mu ~ normal(4, 2);` gives both elements their prior. Keep it outside any loop over "
            "the birds.",
        ],
        explanation="Indexing a vector of means by group works for any number of groups. "
        "Lesson 11 builds on it.",
        mistakes=GENTOO_MISTAKES,
    ),
    Value(
        "gentoo_gap_interval",
        reference=gentoo_gap,
        compare=close(rtol=0, atol=0.0135),  # five standard errors at an ESS of 2,000
        other_answers=[gentoo_gap_interval__other],
        steps=[
            Step(
                "the posterior sample of the gap",
                lambda: draws.from_grid(GAP, gap_density(), 4000, np.random.default_rng(1)),
                up_to="chance",
            )
        ],
        hints=[
            "The data are a dict with the keys `n`, `sex` and `mass`.",
            '`course.stan.quick_fit(gentoo_program, data)["gap"]` gives the draws. Take their 5% '
            "and 95% quantiles.",
        ],
        explanation="Male Gentoos are about 0.8 kg heavier on average, give or take 0.1. The "
        "interval for a difference comes from the draws of that difference.",
        mistakes=[
            Mistake(
                "ends_subtracted",
                lambda: gentoo_gap(widen=np.sqrt(2)),
                "This is too wide, as when the ends of two separate intervals are subtracted. "
                "Both means are seldom extreme at once. Use the draws of `gap`.",
            ),
            Mistake(
                "tails_for_95",
                lambda: gentoo_gap(0.95),
                "This is as wide as a 95% interval. A 90% interval leaves 5% on each side.",
            ),
            Mistake(
                "tails_for_80",
                lambda: gentoo_gap(0.8),
                "This is as narrow as an 80% interval. The 10% left out is shared by two tails.",
            ),
            Mistake(
                "difference_reversed",
                lambda: -gentoo_gap()[::-1],
                "This is the females' mean minus the males'.",
            ),
        ],
    ),
]
