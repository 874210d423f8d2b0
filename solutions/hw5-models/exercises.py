"""Homework 5: regression on a house's gas use, and a hierarchical model of disease in herds."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import special, stats

import course
from autograde.assignment import given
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
from course import checking, decision, heating, herds, linear
from course.require import Array

GAS, TEMPERATURE = given("gas", "temperature")


def standardised(celsius: float) -> float:
    return float((celsius - TEMPERATURE.mean()) / TEMPERATURE.std())


MILD, FREEZING = standardised(12), standardised(0)


def prior_claim(sd: float) -> tuple[float, float]:
    """From the sd of the line's height on the standardised scale."""
    return GAS.std() * sd, stats.norm.cdf(0, GAS.mean(), GAS.std() * sd)


def mild_week_prior__other() -> Any:
    intercept, slope = np.random.default_rng(3).normal(size=(2, 100_000))
    heights = GAS.mean() + GAS.std() * (intercept + slope * MILD)
    return [heights.std(), np.mean(heights < 0)]


def weeks(rng: np.random.Generator) -> Iterator[Case]:
    for n in (9, 20, 45):
        insulated = rng.permutation(np.arange(n) < 0.4 * n).astype(int)
        x = rng.normal(-0.5 * insulated, 1)
        y = rng.normal(0.7 - 1.3 * insulated - (0.9 - 0.5 * insulated) * x, 0.3)
        yield {"y": y.round(2), "x": x.round(2), "insulated": insulated}


def gap_in(measure: Callable[[Array, Array], Any]) -> Callable[[Array, Array, Array], Any]:
    return lambda y, x, group: (
        measure(x[group == 1], y[group == 1]) - measure(x[group == 0], y[group == 0])
    )


def slope_of(group: int) -> Callable[[Array, Array, Array], Any]:
    return lambda y, x, insulated: np.polyfit(x[insulated == group], y[insulated == group], 1)[0]


def winter_slope_gap__other(y: Any, x: Any, insulated: Any) -> Any:
    return linear.least_squares(linear.design(x, insulated, x * insulated), y)[3]


def by_position(others: Callable[[Any], Any]) -> Callable[[Array, Array, Array], Any]:
    """The gap if `insulated` itself picks the insulated weeks, and `others` of it the rest."""

    def gap(y: Array, x: Array, insulated: Any) -> Any:
        after, before = (np.polyfit(x[i], y[i], 1)[0] for i in (insulated, others(insulated)))
        return after - before

    return gap


@functools.cache
def gas_draws(columns: int) -> tuple[Array, Array]:
    """Independent draws of beta and log_lik: sigma from a grid, and then beta, which is normal."""
    y, x, insulated = given("z_gas", "z_temperature", "insulated")
    X = linear.design(x, insulated, x * insulated)[:, :columns]
    spread, directions = np.linalg.eigh(X @ X.T)  # y is Normal(0, X X' + sigma² I)
    sigmas, rng = np.linspace(0.15, 0.55, 201), np.random.default_rng(1)
    log_evidence = stats.norm.logpdf(y @ directions, 0, np.sqrt(spread + sigmas[:, None] ** 2))
    sigma = rng.choice(sigmas, 10_000, p=special.softmax(log_evidence.sum(axis=1) - sigmas))
    beta = np.empty((len(sigma), columns))
    for value, count in zip(*np.unique(sigma, return_counts=True), strict=True):
        mean, covariance = linear.posterior_mean(X, y, value, 1), linear.covariance(X, value, 1)
        beta[sigma == value] = rng.multivariate_normal(mean, covariance, count, method="cholesky")
    return beta, linear.log_densities(X, y, beta, sigma)


@functools.cache
def scores(columns: int) -> Array:
    return checking.loo(gas_draws(columns)[1]).pointwise


def comparison(tilted: Array, parallel: Array) -> Array:
    return np.array([tilted.sum(), *checking.difference(tilted, parallel)])


def loo_with_error(error: float) -> Array:
    return np.array([*comparison(scores(4), scores(3))[:2], error])


def loo_with_error_of(columns: int) -> Array:
    return loo_with_error(checking.total(scores(columns))[1])


def gain_and_error_swapped() -> Array:
    """From the notebook's own draws, since the two are within chance of each other."""
    tilted, parallel = map(checking.loo, given("tilted_log_lik", "parallel_log_lik"))
    return comparison(tilted.pointwise, parallel.pointwise)[[0, 2, 1]]


def within_chance(got: Array, expected: Array, case: Case) -> bool:
    """Five Monte Carlo errors, which are far smaller for the standard error than for the rest."""
    is_error = np.isclose(expected, comparison(scores(4), scores(3))[2])
    return bool(np.all(np.abs(got - expected) <= np.where(is_error, 0.3, 0.7)))


def scores_in_sample(columns: int) -> Array:
    return np.asarray(np.log(np.exp(gas_draws(columns)[1]).mean(axis=0)))


def interaction_loo__other() -> Any:
    tilted, parallel = (checking.loo(gas_draws(k)[1][:4000]).pointwise for k in (4, 3))
    gains = tilted - parallel
    return np.round([tilted.sum(), gains.sum(), np.sqrt(len(gains) * gains.var(ddof=1))], 1)


def savings(x: float = FREEZING) -> Array:
    return np.asarray(-GAS.std() * gas_draws(4)[0][:, 2:] @ [1, x])


def summarised(draws: Array, mass: float = 0.9) -> Array:
    return np.array([draws.mean(), *course.draws.interval(draws, mass)])


def freezing_week_saving__other() -> Any:
    beta = gas_draws(4)[0][:4000]
    lines = [beta @ [1, FREEZING, insulated, FREEZING * insulated] for insulated in (0, 1)]
    before, after = GAS.mean() + GAS.std() * np.array(lines)
    return np.round([np.mean(before - after), *np.percentile(before - after, [5, 95])], 2)


def winters(rng: np.random.Generator) -> Iterator[Case]:
    for n in (12, 21):
        after, x = rng.permutation(np.arange(n) < 0.45 * n), rng.normal(size=n)
        y = rng.normal(0.7 - 1.3 * after - (0.9 - 0.5 * after) * x, 0.3 + 0.4 * after)
        yield {"n": n, "x": x, "y": y, "winter": 1 + after}


two_winters_program__other = """
data { int n; vector[n] x; vector[n] y; array[n] int winter; }
parameters { vector[2] a; vector[2] b; vector<lower=0>[2] sigma; }
transformed parameters {
  vector[n] mu;
  for (i in 1:n) mu[i] = a[winter[i]] + b[winter[i]] * x[i];
}
model {
  for (k in 1:2) { a[k] ~ std_normal(); b[k] ~ std_normal(); sigma[k] ~ exponential(1); }
  for (i in 1:n) target += normal_lpdf(y[i] | mu[i], sigma[winter[i]]);
}
generated quantities {
  vector[n] log_lik;
  for (i in 1:n) log_lik[i] = normal_lpdf(y[i] | mu[i], sigma[winter[i]]);
}
"""


def surveys(rng: np.random.Generator) -> Iterator[Case]:
    for count, quarters in ((3, 3), (5, 4)):
        herd, t = np.divmod(rng.permutation(count * quarters)[1:], quarters)
        animals = rng.integers(12, 30, len(t))
        risk = special.expit(np.linspace(-1.8, 0.3, count)[herd] - 0.4 * t)
        rows = {"t": t.astype(float), "herd": herd + 1, "animals": animals}
        yield {"n": len(t), "J": count, **rows, "cases": rng.binomial(animals, risk)}


herd_program__other = """
data { int n; int J; vector[n] t; array[n] int herd; array[n] int animals; array[n] int cases; }
parameters { vector[J] z; real<lower=0> tau; real alpha; real beta; }
model {
  z ~ std_normal();
  tau ~ normal(0, 1) T[0, ];
  alpha ~ normal(0, 1.5);
  beta ~ std_normal();
  for (i in 1:n)
    cases[i] ~ binomial(animals[i], inv_logit(alpha + z[herd[i]] * tau + beta * t[i]));
}
"""


def populations(rng: np.random.Generator) -> Iterator[Case]:
    """Wide posteriors, so that leaving out any one source of uncertainty shows.

    In the last herd the risk is high, where a Poisson count is far from a binomial one.
    """
    for animals, level, taus in ((12, -1.1, (0.1, 0.7)), (60, -1.1, (0.1, 2.5)), (5, 1, (0.1, 1))):
        alpha = rng.normal(level + rng.uniform(-0.3, 0.3), 0.8, 20_000)
        tau = rng.choice(taus, 20_000) * rng.uniform(0.9, 1.1, 20_000)
        yield {"alpha": alpha, "tau": tau, "animals": animals, "rng": rng.spawn(1)[0]}


def count_features(counts: Array, case: Case) -> dict[str, Array]:
    surprise = counts - case["animals"] * special.expit(case["alpha"])
    return {
        "the counts": counts,
        "count − animals × expit(alpha)": surprise,
        "that difference over tau": surprise / case["tau"],
    }


def new_herd_cases__other(alpha: Any, tau: Any, animals: int, rng: np.random.Generator) -> Any:
    risk = 1 / (1 + np.exp(-alpha - tau * rng.standard_normal(len(alpha))))
    return (rng.random((animals, len(alpha))) < risk).sum(axis=0).tolist()


@functools.cache
def population() -> tuple[Array, Array]:
    alpha, tau = given("alpha", "tau")
    return alpha, tau


def herd_risks(spread: float = 1) -> Array:
    """Three new herds for each draw."""
    alpha, tau = population()
    z = np.random.default_rng(1).normal(size=(3, len(alpha)))
    return np.asarray(special.expit(alpha + spread * tau * z).ravel())


def updated(risks: Array, animals: int = 10) -> tuple[float, float]:
    return risks.mean(), np.average(risks, weights=(1 - risks) ** animals)


def updated_from_means() -> tuple[float, float]:
    alpha, tau = population()
    z = stats.norm.ppf(np.linspace(0, 1, 10_001)[1:-1])
    return updated(special.expit(alpha.mean() + tau.mean() * z))


def weighted_by_typical_herd() -> tuple[float, float]:
    risks = herd_risks()
    return risks.mean(), np.average(risks, weights=(1 - herd_risks(spread=0)) ** 10)


def quiet_herd_risk__other() -> Any:
    rng = np.random.default_rng(4)
    risks = special.expit(rng.normal(*population()))
    return [round(risks.mean(), 3), round(risks[rng.binomial(10, risks) == 0].mean(), 3)]


def forecasts(rng: np.random.Generator) -> Iterator[Case]:
    """No two stocks tie, since spare + short is a prime that does not divide the draws' number."""
    for size, spare, short in ((40, 2, 9), (300, 1, 12), (500, 5, 2)):
        cases = rng.binomial(40, special.expit(rng.normal(-1.2, 0.9, size)))
        yield {"cases": cases, "spare": spare, "short": short}
    # A few draws far apart, for which the best stock is the largest, and then none at all.
    for spare, short in ((2, 9), (9, 2)):
        cases = rng.integers(12, 20, 5).cumsum()
        yield {"cases": rng.permutation(cases - cases[0]), "spare": spare, "short": short}


def stocked(stock: float, cases: Array, spare: float, short: float) -> tuple[float, float]:
    return stock, decision.expected_loss(stock, cases, spare, short)


def best_below_largest(cases: Array, spare: float, short: float) -> tuple[float, float]:
    return stocked(
        min(herds.best_stock(cases, spare, short)[0], cases.max() - 1), cases, spare, short
    )


def interpolated(whole: Callable[[float], int]) -> Callable[[Array, float, float], Any]:
    return lambda cases, spare, short: stocked(
        whole(float(np.quantile(cases, short / (spare + short)))), cases, spare, short
    )


def treatments_to_stock__other(cases: Any, spare: float, short: float) -> Any:
    stock = np.quantile(cases, short / (spare + short), method="inverted_cdf")
    return [stock, np.mean([max(spare * (stock - c), short * (c - stock)) for c in cases])]


EXERCISES = [
    Choice(
        "insulation_predictors",
        hints=[
            "Draw the five variables, with an arrow from each cause to its effect.",
            "Which lies on the way from insulation to gas? At which do arrows from both meet?",
        ],
        explanation="The weather differed between the winters and drives gas use, so adjust for "
        "it. The other two are effects of the insulation: a mediator and a collider.",
        mistakes=[
            Mistake(
                "mediator_included",
                "a",
                "Insulation saves gas *by* shortening the boiler's hours. Comparing weeks with "
                "the same hours removes the effect that you want.",
            ),
            Mistake(
                "collider_included",
                "b",
                "Insulation and gas use both cause `noted`, so it is a collider. Holding it fixed "
                "adds an association between them that is no effect of one on the other.",
            ),
            Mistake(
                "best_predictor",
                "d",
                "LOO would welcome `boiler_hours`, which predicts gas use almost exactly and "
                "leaves the insulation nothing to explain. It scores predictions, not causes.",
            ),
        ],
    ),
    Value(
        "mild_week_prior",
        reference=lambda: prior_claim(np.hypot(1, MILD)),
        compare=close(rtol=0.012, atol=0.005),  # five Monte Carlo errors, or two decimals
        other_answers=[mild_week_prior__other, lambda: np.round(prior_claim(np.hypot(1, MILD)), 2)],
        steps=[
            Step("12 °C on the standardised scale", lambda: MILD),
            Step("the prior sd of the height, in gas", lambda: GAS.std() * np.hypot(1, MILD)),
        ],
        hints=[
            "Standardise 12 °C to get x. The height is β0 + β1 x, since `insulated` is 0. That is "
            "a sum of two independent normals.",
            "A standardised height h is `gas.mean() + gas.std() * h` in thousands of cubic feet.",
        ],
        explanation="The priors give some weight to the impossible, and more the further you "
        "go from the average temperature. They are wide, and 56 weeks will outweigh them.",
        mistakes=[
            Mistake(
                "temperature_not_standardised",
                lambda: prior_claim(np.hypot(1, 12)),
                "You put 12 into the line. The model's x is the *standardised* temperature.",
                credit=0.5,
            ),
            Mistake(
                "sds_added",
                lambda: prior_claim(1 + MILD),
                "You added the two terms' standard deviations. Their *variances* add.",
                credit=0.5,
            ),
            Mistake(
                "intercept_left_out",
                lambda: prior_claim(MILD),
                "This is the uncertainty from the slope alone. The intercept has a prior too.",
                credit=0.5,
            ),
            Mistake(
                "below_average",
                lambda: (prior_claim(np.hypot(1, MILD))[0], 0.5),
                "The sd is right, but 0.5 is the chance of a height below the *average* gas use. "
                "In thousands of cubic feet, the prior is centred on `gas.mean()`, not on 0.",
                credit=0.5,
            ),
            Mistake(
                "left_standardised",
                lambda: (np.hypot(1, MILD), 0.5),
                "These are on the standardised scale, where 0 is the average gas use. Convert "
                "the height to thousands of cubic feet first.",
                credit=0.25,
            ),
        ],
    ),
    Function(
        "winter_slope_gap",
        reference=heating.slope_gap,
        cases=weeks,
        other_answers=[winter_slope_gap__other, gap_in(lambda x, y: stats.linregress(x, y).slope)],
        steps=[
            Step("the slope of the insulated weeks", slope_of(1)),
            Step("the slope of the other weeks", slope_of(0)),
        ],
        hints=[
            "`insulated == 1` picks out the insulated weeks. `x[insulated]` does not: integers "
            "are taken as positions.",
            "`least_squares(design(x), y)` returns the intercept and then the slope.",
        ],
        explanation="A useful statistic measures something that the model was not free to fit. "
        "Parallel lines can match each winter's mean, but not a gap between the slopes.",
        mistakes=[
            Mistake(
                "wrong_way_round",
                lambda y, x, insulated: -heating.slope_gap(y, x, insulated),
                "The sign is reversed. Subtract the slope before insulation from the slope after.",
                credit=0.75,
            ),
            *(
                Mistake(
                    "integers_as_mask",
                    by_position(others),
                    "`insulated` holds integers, so `x[insulated]` takes them as positions and "
                    "repeats the first two weeks. Pick weeks with `insulated == 1` and `== 0`.",
                    credit=0.5,
                )
                for others in (np.invert, np.logical_not)
            ),
            Mistake(
                "x_on_y",
                gap_in(lambda x, y: np.polyfit(y, x, 1)[0]),
                "These are slopes of `x` on `y`. The predictor is `x`, and the outcome is `y`.",
                credit=0.5,
            ),
            Mistake(
                "intercepts",
                gap_in(lambda x, y: np.polyfit(x, y, 1)[1]),
                "This is the gap between the intercepts. `least_squares` gives the slope second, "
                "and `np.polyfit` gives it first.",
                credit=0.5,
            ),
            Mistake(
                "correlations",
                gap_in(lambda x, y: np.corrcoef(x, y)[0, 1]),
                "These are correlations. One equals the slope only if `x` and `y` have the same "
                "spread within that winter.",
                credit=0.25,
            ),
        ],
    ),
    Value(
        "interaction_loo",
        reference=lambda: comparison(scores(4), scores(3)),
        compare=within_chance,
        other_answers=[interaction_loo__other],
        hints=[
            "`course.checking.loo` takes a table of log likelihoods. Its result has `.elpd`, and "
            "each week's score in `.pointwise`.",
            "Both models scored the same weeks, so the error comes from the weekly *differences*.",
        ],
        explanation="The gain is about one standard error. LOO asks about single weeks, and is "
        "a blunter test of the slopes than a statistic made for them.",
        mistakes=[
            Mistake(
                "errors_not_paired",
                lambda: loo_with_error(math.hypot(*(checking.total(scores(k))[1] for k in (4, 3)))),
                "You combined the two models' errors as if they were independent. A week that is "
                "hard for one is hard for the other, so take the differences first.",
            ),
            *(
                Mistake(
                    "error_of_one_model",
                    functools.partial(loo_with_error_of, columns),
                    "This is the standard error of one model's elpd. That of the gain comes from "
                    "the weekly differences between the two.",
                )
                for columns in (3, 4)
            ),
            Mistake(
                "error_of_the_mean",
                lambda: loo_with_error(stats.sem(scores(4) - scores(3))),
                "The error is far too small. The gain is a sum of n differences, so its error is "
                "√n times their standard deviation.",
            ),
            Mistake(
                "wrong_way_round",
                lambda: comparison(scores(4), scores(3)) * [1, -1, 1],
                "The gain has the wrong sign. A higher elpd is better: tilted minus parallel.",
            ),
            Mistake(
                "gain_and_error_swapped",
                gain_and_error_swapped,
                "The gain and its standard error have changed places.",
                credit=0.75,
                within=1e-3,
            ),
            Mistake(
                "nothing_left_out",
                lambda: comparison(scores_in_sample(4), scores_in_sample(3)),
                "These score each week by a fit that has seen it, which flatters both models.",
                credit=0.25,
            ),
        ],
    ),
    Value(
        "freezing_week_saving",
        reference=lambda: summarised(savings()),
        compare=close(rtol=0, atol=0.04),  # five Monte Carlo errors at the ends
        other_answers=[freezing_week_saving__other],
        steps=[
            Step("0 °C on the standardised scale", lambda: FREEZING),
            Step("the saving for each draw", savings, up_to="chance"),
        ],
        hints=[
            "Write the line with `insulated` at 0 and at 1, and subtract. Two coefficients remain.",
            "0 °C is not x = 0. Work out the saving for each draw, and only then summarise.",
            "To turn a *difference* in y into gas, multiply by `gas.std()`. The mean cancels.",
        ],
        explanation="With an interaction, no one coefficient is the effect. Insulation slows the "
        "loss of heat, so it saves most when it is coldest outside.",
        mistakes=[
            Mistake(
                "at_the_average_temperature",
                lambda: summarised(savings(0)),
                "This is the saving at x = 0, the *average* temperature. Standardise 0 °C, and "
                "include the interaction.",
                credit=0.5,
            ),
            Mistake(
                "left_standardised",
                lambda: summarised(savings() / GAS.std()),
                "This is in standard deviations of gas use. Convert it to thousands of cubic feet.",
                credit=0.75,
            ),
            Mistake(
                "mean_added_back",
                lambda: summarised(savings() + GAS.mean()),
                "You added the mean gas use. It cancels in a difference between two lines.",
                credit=0.75,
            ),
            Mistake(
                "change_for_saving",
                lambda: summarised(-savings()),
                "This is the change in gas use. The saving is before minus after.",
                credit=0.75,
            ),
            Mistake(
                "mass_95",
                lambda: summarised(savings(), 0.95),
                "This interval holds 95%. For 90%, leave 5% in each tail.",
                credit=0.75,
            ),
        ],
    ),
    StanProgram(
        "two_winters_program",
        cases=winters,
        quantities=["log_lik"],
        other_answers=[two_winters_program__other],
        weights={"likelihood": 2},
        hints=[
            "Week `i` has the intercept `a[winter[i]]`, and likewise its slope and its sd.",
            "A loop over the weeks is simplest. Without one, multiply two vectors with `.*`.",
            "`log_lik[i]` is `normal_lpdf` of week `i` alone, with the likelihood's mean and sd.",
        ],
        explanation="An index gives each category its own parameters under the same prior. Two "
        "slopes are an interaction, written another way.",
        mistakes=[
            Mistake(
                "one_slope",
                {"b[winter] .* x": "b[1] * x", "b[w] *": "b[1] *"},
                "Both winters use the first slope, so your lines are parallel.",
                credit=0.5,
            ),
            Mistake(
                "one_sigma",
                {"sigma[winter]": "sigma[1]", "sigma[w]": "sigma[1]"},
                "Both winters use the first standard deviation. Index `sigma` by the winter too.",
                credit=0.5,
            ),
            Mistake(
                "bound_missing",
                {"vector<lower=0>[2] sigma": "vector[2] sigma"},
                "A standard deviation cannot be negative, and `sigma` is not declared so.",
            ),
            Mistake(
                "slope_prior_missing",
                {"b ~ normal(0, 1);": ""},
                "The slopes have no prior, so Stan uses a flat one.",
            ),
            Mistake(
                "one_sigma_in_log_lik",
                {"sigma[w]": "sigma[1]"},
                "`log_lik` uses the first winter's standard deviation for the second's weeks too.",
            ),
            Mistake(
                "all_weeks_in_each_entry",
                {"normal_lpdf(y[i] |": "normal_lpdf(y |"},
                "Each entry of `log_lik` sums over all of `y`. It should be for `y[i]` alone.",
            ),
        ],
    ),
    StanProgram(
        "herd_program",
        cases=surveys,
        other_answers=[herd_program__other],
        weights={"likelihood": 2},
        hints=[
            "Non-centred means that `z` has a standard normal prior, and that each intercept is "
            "*computed* from `alpha`, `tau` and `z`.",
            "Row `i` belongs to herd `herd[i]`. `binomial_logit` takes the number of animals and "
            "the log odds.",
        ],
        explanation="The model is the same, but the prior of `z` does not narrow with `tau`, so "
        "small herds make no funnel.",
        mistakes=[
            Mistake(
                "scaled_twice",
                {"z ~ normal(0, 1)": "z ~ normal(0, tau)"},
                "`tau` is in the prior of `z` and also multiplies it, so the herds' sd is tau².",
                credit=0.5,
            ),
            Mistake(
                "still_centred",
                {"z ~ normal(0, 1)": "z ~ normal(0, tau)", "tau * z": "z"},
                "This is the right model, but `z` is still centred: its prior depends on `tau`.",
                credit=0.5,
            ),
            Mistake(
                "half_converted",
                {"z ~ normal(0, 1)": "a ~ normal(alpha, tau)"},
                "The prior is still on the intercepts, which are now computed. Put it on the "
                "parameter `z`: a standard normal.",
                credit=0.5,
            ),
            Mistake(
                "no_pooling",
                {"z ~ normal(0, 1);": ""},
                "`z` has no prior, so nothing ties the herds to their population.",
                credit=0.5,
            ),
            Mistake(
                "tau_unused",
                {"tau * z": "z"},
                "`tau` never reaches the intercepts, so the herds' sd is fixed at 1.",
                credit=0.5,
            ),
            Mistake(
                "bound_missing",
                {"real<lower=0> tau": "real tau"},
                "The lower bound on `tau` is what makes its normal prior a half-normal.",
            ),
            Mistake(
                "logistic_twice",
                {"a[herd] + beta * t": "inv_logit(a[herd] + beta * t)"},
                "`binomial_logit` takes log odds, and you gave it a probability.",
                credit=0.5,
            ),
        ],
    ),
    Sampler(
        "new_herd_cases",
        reference=herds.new_herd_cases,
        cases=populations,
        features=count_features,
        other_answers=[new_herd_cases__other],
        hints=[
            "Follow the model downwards: the herd's intercept, then its risk, then its cases.",
            "`rng.normal` and `rng.binomial` both accept arrays. In the first quarter, t is 0.",
        ],
        explanation="The forecast carries three uncertainties: about the population, about this "
        "herd's place in it, and about which animals fall ill.",
        mistakes=[
            Mistake(
                "typical_herd",
                lambda alpha, tau, n, rng: rng.binomial(n, special.expit(alpha)),
                "Every herd here has the intercept `alpha`. A new herd gets its own, from the "
                "population.",
                credit=0.25,
            ),
            Mistake(
                "no_sampling_noise",
                lambda alpha, tau, n, rng: n * special.expit(rng.normal(alpha, tau)),
                "These are expected numbers of cases. Draw a count from each risk.",
                credit=0.5,
            ),
            Mistake(
                "plug_in",
                lambda alpha, tau, n, rng: rng.binomial(
                    n, special.expit(rng.normal(alpha.mean(), tau.mean(), len(alpha)))
                ),
                "You used one `alpha` and one `tau`, as if they were known. Give each new herd "
                "its own draw of both.",
                credit=0.5,
            ),
            Mistake(
                "poisson_count",
                lambda alpha, tau, n, rng: rng.poisson(n * special.expit(rng.normal(alpha, tau))),
                "A Poisson count can exceed the number of animals. The model's count is binomial.",
                credit=0.5,
            ),
            Mistake(
                "variance_for_sd",
                lambda alpha, tau, n, rng: rng.binomial(
                    n, special.expit(rng.normal(alpha, tau**2))
                ),
                "`rng.normal` takes the standard deviation `tau`, and not its square.",
                credit=0.75,
            ),
        ],
    ),
    Value(
        "quiet_herd_risk",
        reference=lambda: updated(herd_risks()),
        compare=close(rtol=0, atol=0.0028),  # five Monte Carlo errors, and three decimals
        other_answers=[quiet_herd_risk__other],
        steps=[Step("a new herd's risk for each draw", herd_risks, up_to="chance")],
        weights={1: 2},
        hints=[
            "For each draw, simulate a new herd's intercept and turn it into a risk. These risks "
            "are the prior for this herd.",
            "Weight each risk by the likelihood of no case among 10 animals, and take the "
            "weighted mean.",
        ],
        explanation="This is partial pooling: the other herds supply the prior, and ten healthy "
        "animals move the estimate only part of the way to 0.",
        mistakes=[
            Mistake(
                "typical_herd",
                lambda: updated(herd_risks(spread=0)),
                "These are the risks of a herd whose intercept is exactly `alpha`. Draw the new "
                "herd's own intercept, with `tau`.",
                credit=0.5,
            ),
            Mistake(
                "plug_in",
                updated_from_means,
                "This is what the means of `alpha` and `tau` give, as if both were known. Give "
                "each new herd its own draw of both, and keep three decimals.",
                credit=0.5,
            ),
            Mistake(
                "weights_of_typical_herd",
                weighted_by_typical_herd,
                "Your weights use the risk at `alpha`. Weight each simulated risk by the "
                "likelihood at that same risk.",
                credit=0.5,
            ),
            Mistake(
                "one_animal",
                lambda: updated(herd_risks(), animals=1),
                "Your weights are the chance that *one* animal stays healthy. All 10 did.",
                credit=0.5,
            ),
            Mistake(
                "weights_not_normalised",
                lambda: (herd_risks().mean(), np.mean(herd_risks() * (1 - herd_risks()) ** 10)),
                "The second number is far too small. Divide the weighted sum by the sum of the "
                "weights, not by the number of draws.",
                credit=0.5,
            ),
        ],
    ),
    Function(
        "treatments_to_stock",
        reference=herds.best_stock,
        cases=forecasts,
        other_answers=[treatments_to_stock__other],
        hints=[
            "For one stock, work out the loss under each draw, and average.",
            "Try every whole number from 0 to the largest draw, and keep the best.",
        ],
        explanation="The best stock is the smallest that is enough in at least the share "
        "short / (spare + short) of the draws, so it depends on more than their mean.",
        mistakes=[
            Mistake(
                "costs_swapped",
                lambda cases, spare, short: herds.best_stock(cases, short, spare),
                "The costs are swapped. `spare` applies when the stock is above the cases.",
                credit=0.5,
            ),
            Mistake(
                "mean_for_decision",
                lambda cases, *costs: stocked(round(cases.mean()), cases, *costs),
                "You stock the expected number of cases, whatever the two errors cost.",
                credit=0.25,
            ),
            Mistake(
                "largest_not_tried",
                best_below_largest,
                "You never try a stock equal to the largest draw. A range stops before its end.",
                credit=0.75,
            ),
            *(
                Mistake(
                    "quantile_interpolated",
                    interpolated(whole),
                    "A quantile is the right idea, but `np.quantile` interpolates between draws, "
                    "and rounding that can miss the best stock. Compare the stocks' losses.",
                    credit=0.75,
                )
                for whole in (round, math.floor, math.ceil)
            ),
            Mistake(
                "total_for_mean",
                lambda cases, *costs: np.multiply(herds.best_stock(cases, *costs), [1, len(cases)]),
                "The stock is right, but the loss is a sum over the draws. Take their average.",
                credit=0.75,
            ),
        ],
    ),
]
