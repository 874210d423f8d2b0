"""Lesson 10: predictive checks, prior sensitivity and leave-one-out cross-validation."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

import course
from autograde.checker import Case, Choice, Function, Mistake, StanProgram, Step, Value
from course import checking, data
from course.require import Array

LESSON = True


def largest(values: Array, axis: int | None = None) -> Any:
    """The largest value."""
    return np.max(values, axis=axis)


def zeros(values: Array, axis: int | None = None) -> Any:
    """The number of zeros."""
    return np.sum(np.asarray(values) == 0, axis=axis)


def spread(values: Array, axis: int | None = None) -> Any:
    """The standard deviation."""
    return np.std(values, axis=axis)


def replicates(rng: np.random.Generator) -> Iterator[Case]:
    """Counts, whose statistics can tie with the data's, then measurements."""
    y_rep = rng.integers(0, 3, (5, 3))
    y_rep[:, 1] = rng.permutation([3, 4, 5, 6, 7])
    yield {"y": np.array([2, 0, 6]), "y_rep": y_rep, "statistic": largest}
    y_rep = rng.poisson(1.2, (200, 20))
    yield {"y": y_rep[0, ::-1].copy(), "y_rep": y_rep, "statistic": zeros}
    y = stats.zscore(rng.normal(size=30)) * rng.uniform(0.85, 0.93)
    yield {"y": y, "y_rep": rng.normal(size=(150, 30)), "statistic": spread}


def count_samples(rng: np.random.Generator) -> Iterator[Case]:
    """Few, large counts, so that the prior pulls lambda well away from their mean."""
    for n, rate in ((4, 30), (7, 14)):
        yield {"n": n, "y": rate + 2 * rng.permutation(n) + rng.integers(0, 2, n)}


def wild_samples(rng: np.random.Generator) -> Iterator[Case]:
    """Measurements with outliers, so that nu is small and a normal replicate stands out."""
    for n in (14, 20):
        y = rng.normal(30, 2, n)
        y[1:5] += rng.uniform(0.8, 1.2, 4) * [-900, 300, -80, 2000]
        yield {"n": n, "y": y.round(1)}


def two_priors(rng: np.random.Generator) -> Iterator[Case]:
    for size in (4, 60, 400):
        draws = rng.gamma(6, 0.5, size).round(1)
        log_old = stats.gamma.logpdf(draws, 2, scale=rng.uniform(2, 4)).round(2)
        log_new = stats.gamma.logpdf(draws, rng.uniform(5, 8)).round(2)
        yield {"draws": draws, "log_old": log_old, "log_new": log_new}


def log_likelihoods(rng: np.random.Generator) -> Iterator[Case]:
    for shape in ((3, 2), (30, 30), (200, 12)):
        yield {"log_lik": -rng.gamma(3, 0.7, shape).round(2)}


def score_pairs(rng: np.random.Generator) -> Iterator[Case]:
    for n, lead in ((4, 0.6), (40, -0.3), (150, 0.2)):
        first = -rng.gamma(3, 1, n) - 2
        yield {"first": first.round(2), "second": (first - rng.normal(lead, 0.2, n)).round(2)}


def with_error(first: Array, second: Array, factor: float, ddof: int) -> tuple[float, float]:
    return (first - second).sum(), factor * (first - second).std(ddof=ddof)


def error_mistakes(ddof: int) -> list[Mistake]:
    return [
        Mistake(
            "errors_combined",
            lambda a, b: ((a - b).sum(), np.sqrt(len(a) * (a.var(ddof=ddof) + b.var(ddof=ddof)))),
            "You combined the two models' own errors as if they were independent. Both are scored "
            "on the same observations, so subtract point by point *first*.",
        ),
        Mistake(
            "error_of_the_mean",
            lambda a, b: with_error(a, b, len(a) ** -0.5, ddof),
            "Dividing by √n gives the standard error of a *mean*. This is a sum, n times as large.",
        ),
        Mistake(
            "sd_for_error",
            lambda a, b: with_error(a, b, 1, ddof),
            "This is the sd of one observation's difference. How does the sd of a sum of n "
            "independent terms grow with n?",
        ),
        Mistake(
            "sds_added",
            lambda a, b: with_error(a, b, len(a), ddof),
            "You multiplied the sd by n. For independent terms it is the *variances* that add.",
        ),
        Mistake(
            "variance_for_error",
            lambda a, b: ((a - b).sum(), len(a) * (a - b).var(ddof=ddof)),
            "This is the variance of the sum. The standard error is its square root.",
        ),
        Mistake(
            "mean_for_sum",
            lambda a, b: np.array(with_error(a, b, len(a) ** 0.5, ddof)) / len(a),
            "This is the difference per observation. The elpd is a total over all of them.",
        ),
        Mistake(
            "models_swapped",
            lambda a, b: with_error(b, a, len(a) ** 0.5, ddof),
            "The sign is reversed. The difference should be positive when `first` scores higher.",
        ),
    ]


@functools.cache
def disaster_scores(leave_out: bool = True) -> list[Array]:
    """Exact pointwise scores for all the years, the early ones and the late ones.

    The Gamma(2, 1) prior is conjugate, so each prediction is a negative binomial.
    """
    counts, _ = np.histogram(data.load("coal")["date"], np.arange(1851, 1964))
    return [
        stats.nbinom.logpmf(y, 2 + y.sum() - leave_out * y, 1 - 1 / (2 + len(y) - leave_out))
        for y in (counts, counts[:40], counts[40:])
    ]


def disaster_elpds(leave_out: bool = True) -> Array:
    whole, early, late = disaster_scores(leave_out)
    return np.array([whole.sum(), early.sum() + late.sum()])


def same_elpds(got: Array, expected: Array, case: Case) -> bool:
    """Allows for eight Monte Carlo errors of 4,000 draws, and for rounding to whole numbers."""
    return bool(np.all(np.abs(got - expected) <= np.where(got == got.round(), 0.7, 0.35)))


def changing_counts(rng: np.random.Generator) -> Iterator[Case]:
    """A sharp drop, so that a year in the wrong period shows."""
    for before, after in ((3, 4), (12, 7), (30, 50)):
        change = int(rng.integers(1880, 1900))
        counts = np.append(5 + rng.poisson(3, before), rng.poisson(1, after))
        prior = {"a": int(rng.integers(2, 5)), "b": round(rng.uniform(0.3, 0.9), 1)}
        years = np.arange(change - before, change + after)
        yield {"years": years, "counts": counts, "change": change, **prior}


def early_scores(years: Array, counts: Array, change: int, a: float, b: float) -> Array:
    return checking.poisson_loo(counts[years < change], a, b)


def late_scores(years: Array, counts: Array, change: int, a: float, b: float) -> Array:
    return checking.poisson_loo(counts[years >= change], a, b)


def moved(early_end: int, late_start: int) -> Callable[..., float]:
    """The elpd with the end of one period and the start of the other so many years late."""
    return lambda years, counts, change, *prior: float(
        early_scores(years, counts, change + early_end, *prior).sum()
        + late_scores(years, counts, change + late_start, *prior).sum()
    )


# Pieces of stan/yearly_counts.stan, and the two faults that the lesson puts in their place.
REPLICATE, SCORE = "poisson_rng(lambda);", "poisson_lpmf(y[i] | lambda)"
ONE_DRAW = {REPLICATE: "count;", "  for (i in": "  int count = poisson_rng(lambda);\n  for (i in"}
ALL_DATA = {SCORE: "poisson_lpmf(y | lambda)"}

COUNT_MISTAKES = [
    Mistake(
        "both_faults_left",
        ONE_DRAW | ALL_DATA,
        "Both faults are still there. For one value of `lambda`, ask what `y_rep[1]` and "
        "`y_rep[2]` hold, and then `log_lik[1]` and `log_lik[2]`. Should either pair be equal?",
    ),
    Mistake(
        "one_draw_for_all",
        ONE_DRAW,
        "`log_lik` is right now. But each replicate is one count repeated n times, so it has no "
        "spread at all. Every year needs a draw of its own.",
    ),
    Mistake(
        "total_for_pointwise",
        ALL_DATA,
        "`y_rep` is right now. But every element of `log_lik` holds the log likelihood of the "
        "*whole* data set: given an array, `poisson_lpmf` returns the sum.",
    ),
    Mistake(
        "replicate_scored",
        {SCORE: "poisson_lpmf(y_rep[i] | lambda)"},
        "`log_lik` scores the replicate, which the model is bound to predict well. It should "
        "score the real observation.",
    ),
    Mistake(
        "plug_in",
        {REPLICATE: "poisson_rng(sum(y) * 1.0 / n);"},
        "Your replicates use the mean of the data as their rate, which leaves out both the prior "
        "and the uncertainty. Use the current draw of `lambda`.",
    ),
    Mistake(
        "not_logged",
        {SCORE: f"exp({SCORE})"},
        "`log_lik` holds probabilities, and should hold their logs.",
    ),
]

# Pieces of stan/newcomb_student_t.stan.
T_MODEL = "y ~ student_t(nu, mu, sigma)"
NORMAL_REPLICATE = {"student_t_rng(nu, ": "normal_rng("}
NORMAL_SCORE = {"student_t_lpdf(y[i] | nu, ": "normal_lpdf(y[i] | "}

STUDENT_T_MISTAKES = [
    Mistake(
        "quantities_still_normal",
        NORMAL_REPLICATE | NORMAL_SCORE,
        "The model is right, but `generated quantities` still describes the normal one. Stan does "
        "not keep the two blocks in step: you would be checking a model that you never fitted.",
    ),
    Mistake(
        "replicates_still_normal",
        NORMAL_REPLICATE,
        "The model and `log_lik` are right, but `y_rep` still has normal errors, so it will never "
        "hold an outlier. Draw it from the likelihood that you fit.",
    ),
    Mistake(
        "scores_still_normal",
        NORMAL_SCORE,
        "The model and `y_rep` are right, but `log_lik` still uses the normal density. It must be "
        "the likelihood of the `model` block, one observation at a time.",
    ),
    Mistake(
        "likelihood_still_normal",
        {T_MODEL: "y ~ normal(mu, sigma)"},
        "The `model` block still gives `y` a normal likelihood, so the data say nothing about "
        "`nu`. Generated quantities have no effect on the fit.",
    ),
    Mistake(
        "likelihood_twice",
        {T_MODEL: f"y ~ normal(mu, sigma); {T_MODEL}"},
        "The normal likelihood is still there beside the new one. Each `~` adds to `target`, so "
        "the data are counted twice.",
    ),
    Mistake(
        "nu_prior_missing",
        {"nu ~ gamma(2, 0.1);": ""},
        "`nu` has no prior. All large values fit about equally well, so under a flat prior the "
        "posterior has infinite area.",
    ),
    Mistake(
        "scale_for_rate",
        {"gamma(2, 0.1)": "gamma(2, 10)"},
        "Stan's `gamma` takes a shape and a *rate*. It is SciPy that takes a scale.",
    ),
    *(
        Mistake(
            "nu_bound",
            {"real<lower=1> nu": declaration},
            "Your `nu` may go below 1. The limit belongs in its declaration.",
        )
        for declaration in ("real<lower=0> nu", "real nu")
    ),
    Mistake(
        "arguments_out_of_order",
        {"nu, mu, sigma": "mu, sigma, nu"},
        "The Student-t's arguments are out of order. The degrees of freedom come first, then the "
        "location, then the scale.",
    ),
    Mistake(
        "total_for_pointwise",
        {"lpdf(y[i] |": "lpdf(y |"},
        "Every element of `log_lik` holds the total over all the data. Each should score one "
        "observation.",
    ),
]


# Right answers as students might write them.
def statistic_p_value__other(y: Any, y_rep: Any, statistic: Any) -> Any:
    return 1 - sum(statistic(row) < statistic(y) for row in y_rep) / len(y_rep)


def statistic_p_value__along_axis(y: Any, y_rep: Any, statistic: Any) -> Any:
    return (np.apply_along_axis(statistic, 1, y_rep) >= statistic(y)).mean()


heavy_tailed_program__other = """
data { int n; array[n] real y; }
parameters { real<lower=1> nu; real mu; real<lower=0> sigma; }
transformed parameters {
  array[n] real log_lik;
  for (i in 1:n) log_lik[i] = student_t_lpdf((y[i] - mu) / sigma | nu, 0, 1) - log(sigma);
}
model {
  target += normal_lpdf(mu | 0, 100) + normal_lpdf(sigma | 0, 20) + gamma_lpdf(nu | 2, 0.1);
  target += sum(log_lik);
}
generated quantities {
  vector[n] y_rep;
  for (i in 1:n) y_rep[i] = mu + sigma * normal_rng(0, 1) / sqrt(chi_square_rng(nu) / nu);
}
"""


def mean_under_new_prior__other(draws: Any, log_old: Any, log_new: Any) -> Any:
    return np.average(draws, weights=np.exp(log_new) / np.exp(log_old))


def leave_one_out_scores__other(log_lik: Any) -> Any:
    return [np.log(stats.hmean(np.exp(column))) for column in log_lik.T]


def elpd_difference__other(first: Any, second: Any) -> Any:
    return [sum(first) - sum(second), len(first) * pd.Series(first - second).sem()]


repaired_count_program__other = """
data { int<lower=1> n; array[n] int<lower=0> y; }
parameters { real<lower=0> lambda; }
model { lambda ~ gamma(2 + sum(y), 1 + n); }
generated quantities {
  vector[n] log_lik;
  vector[n] y_rep;
  for (i in 1:n) log_lik[i] = y[i] * log(lambda) - lambda - lgamma(y[i] + 1);
  for (i in 1:n) y_rep[i] = poisson_rng(lambda);
}
"""


def disaster_rate_elpds__other() -> Any:
    """From independent draws of the conjugate posterior, with no smoothing."""
    years = course.data.load("coal")["date"].astype(int)
    counts = np.bincount(years - 1851)
    rng = np.random.default_rng(1)

    def elpd(y: Any) -> Any:
        rates = rng.gamma(2 + y.sum(), 1 / (1 + len(y)), (2000, 1))
        return course.checking.importance_loo(stats.poisson.logpmf(y, rates)).sum()

    return round(elpd(counts)), round(elpd(counts[:40]) + elpd(counts[40:]))


def two_rate_elpd__other(years: Any, counts: Any, change: int, a: float, b: float) -> Any:
    return sum(
        stats.nbinom.logpmf(y, a + y.sum() - y, 1 - 1 / (b + len(y))).sum()
        for y in np.split(counts, [change - years[0]])
    )


EXERCISES = [
    Function(
        "statistic_p_value",
        reference=checking.p_value,
        cases=replicates,
        other_answers=[statistic_p_value__other, statistic_p_value__along_axis],
        steps=[
            Step("the statistic of the data", lambda y, y_rep, t: t(y)),
            Step("the statistic of each replicate", lambda y, y_rep, t: t(y_rep, 1)),
        ],
        hints=[
            "Call `statistic` once on the data, and once on each row of `y_rep`.",
            "The mean of an array of `True` and `False` is the share that are true.",
        ],
        explanation="Each row is a data set that the model could have produced. The p-value says "
        "where the real one stands among them, and either extreme is a warning.",
        mistakes=[
            Mistake(
                "ties_left_out",
                lambda y, y_rep, t: np.mean(t(y_rep, 1) > t(y)),
                "You left out the replicates that tie with the data. With counts, ties are "
                "common, and *at least* includes them.",
            ),
            *(
                Mistake(
                    "wrong_tail",
                    lambda y, y_rep, t, below=below: np.mean(below(t(y_rep, 1), t(y))),
                    "This is the other tail. Count the replicates whose statistic is at least as "
                    "*large* as the data's.",
                )
                for below in (np.less, np.less_equal)
            ),
            Mistake(
                "wrong_axis",
                lambda y, y_rep, t: np.mean(t(y_rep, 0) >= t(y)),
                "You applied the statistic to the columns. A replicated data set is a *row*.",
            ),
            Mistake(
                "replicates_pooled",
                lambda y, y_rep, t: np.mean(t(y_rep) >= t(y)),
                "You applied the statistic to all the replicates at once, which gives one number. "
                "It needs a value for each row.",
            ),
            Mistake(
                "count_for_share",
                lambda y, y_rep, t: np.sum(t(y_rep, 1) >= t(y)),
                "This is the number of such replicates. A p-value is their share.",
            ),
        ],
    ),
    Choice(
        "mean_passes_the_check",
        hints=[
            "Where does the posterior of μ sit, whatever the shape of the data?",
            "Try to imagine a data set for which this model would get the mean wrong.",
        ],
        explanation="μ and σ are fitted to the mean and the sd, so those two pass for almost any "
        "data. A useful statistic measures something that no parameter was tuned to match.",
        mistakes=[
            Mistake(
                "p_value_as_probability_of_model",
                "a",
                "The p-value is a probability about replicated data, computed *assuming* the "
                "model. It is not the probability that the model is right.",
            ),
            Mistake(
                "checks_as_votes",
                "b",
                "Checks are not votes. One feature that the model cannot reproduce shows a misfit, "
                "however many others it can.",
            ),
            Mistake(
                "pass_as_accuracy",
                "c",
                "The check compares the model with these data, and knows nothing of the true "
                "value. Would it have come out differently if the outliers were twice as wild?",
            ),
        ],
    ),
    StanProgram(
        "heavy_tailed_program",
        cases=wild_samples,
        quantities=["y_rep", "log_lik"],
        other_answers=[heavy_tailed_program__other],
        hints=[
            "Start from the normal program. It needs one more parameter, with a bound and a prior.",
            "The normal likelihood appears in three places: with `~`, with `_rng` and with "
            "`_lpdf`. Change all three, and put `nu` before `mu` and `sigma`.",
        ],
        explanation="The likelihood is written three times: to fit, to replicate and to score. "
        "Nothing in Stan checks that they agree, so change them together.",
        mistakes=STUDENT_T_MISTAKES,
    ),
    Function(
        "mean_under_new_prior",
        reference=checking.reweighted_mean,
        cases=two_priors,
        other_answers=[mean_under_new_prior__other],
        steps=[
            Step(
                "the log weight of each draw", lambda draws, old, new: new - old, up_to="constant"
            ),
            Step(
                "the weight of each draw", lambda draws, old, new: np.exp(new - old), up_to="factor"
            ),
            Step(
                "the array of weighted draws",
                lambda draws, old, new: np.exp(new - old) * draws,
                up_to="factor",
            ),
        ],
        hints=[
            "A ratio of densities is the exponential of a difference of logs.",
            "A weighted mean is Σ w × draw divided by Σ w.",
        ],
        explanation="The weights divide the old prior out and multiply the new one in. The "
        "likelihood is the same in both posteriors, so it cancels.",
        mistakes=[
            Mistake(
                "old_prior_kept",
                lambda draws, old, new: special.softmax(new) @ draws,
                "You weighted by the new prior alone. The draws already carry the old one, so "
                "this applies both. Divide the old one out.",
            ),
            Mistake(
                "ratio_upside_down",
                lambda draws, old, new: special.softmax(old - new) @ draws,
                "The ratio is upside down. A draw that the new prior likes better should count "
                "for more.",
            ),
            Mistake(
                "weights_not_normalised",
                lambda draws, old, new: np.mean(np.exp(new - old) * draws),
                "You divided by the number of draws. The weights do not average 1, so divide by "
                "their total.",
            ),
            Mistake(
                "logs_as_weights",
                lambda draws, old, new: (new - old) @ draws / (new - old).sum(),
                "These are the *logs* of the weights. Exponentiate them first.",
            ),
            Mistake(
                "logs_divided",
                lambda draws, old, new: np.average(draws, weights=new / old),
                "You divided one log by the other. To divide densities, subtract their logs and "
                "exponentiate.",
            ),
        ],
    ),
    Function(
        "leave_one_out_scores",
        reference=checking.importance_loo,
        shortcuts=[checking.loo],
        cases=log_likelihoods,
        other_answers=[leave_one_out_scores__other],
        steps=[
            Step("the table of importance weights", lambda log_lik: np.exp(-log_lik)),
            Step(
                "the mean weight for each observation",
                lambda log_lik: np.exp(-log_lik).mean(axis=0),
            ),
        ],
        hints=[
            "One over the likelihood is `np.exp(-log_lik)`.",
            "Average that over the draws, which are the rows. Then take minus the log.",
        ],
        explanation="This is a harmonic mean, which its smallest terms dominate. Those are the "
        "draws that fit the observation worst, as a posterior that had never seen it would.",
        mistakes=[
            Mistake(
                "nothing_left_out",
                lambda log_lik: np.log(np.exp(log_lik).mean(axis=0)),
                "This is the plain average of the likelihood, over a posterior that has seen the "
                "observation, so it flatters the model. Average *one over* the likelihood.",
            ),
            Mistake(
                "mean_of_logs",
                lambda log_lik: log_lik.mean(axis=0),
                "You averaged the logs. The log comes last, after the average.",
            ),
            Mistake(
                "wrong_axis",
                lambda log_lik: checking.importance_loo(log_lik.T),
                "You averaged over the observations. Average over the draws, which are the rows.",
            ),
            Mistake(
                "sum_for_mean",
                lambda log_lik: -special.logsumexp(-log_lik, axis=0),
                "You summed over the draws, so the score depends on how many there are. Take "
                "their mean.",
            ),
            Mistake(
                "not_logged",
                lambda log_lik: np.exp(checking.importance_loo(log_lik)),
                "These are the predictive densities. A score is the log of one.",
            ),
            Mistake(
                "logs_as_likelihoods",
                lambda log_lik: 1 / np.mean(1 / log_lik, axis=0),
                "The formula needs the likelihood, and `log_lik` holds its log. Exponentiate "
                "before you take one over it.",
            ),
            Mistake(
                "scores_totalled",
                lambda log_lik: checking.importance_loo(log_lik).sum(),
                "This is the elpd, the total of the scores. Return one for each observation.",
            ),
            Mistake(
                "not_inverted",
                lambda log_lik: -checking.importance_loo(log_lik),
                "The average estimates *one over* the predictive density, so its log needs a "
                "minus sign.",
            ),
        ],
    ),
    Function(
        "elpd_difference",
        reference=checking.difference,
        also=[lambda first, second: with_error(first, second, len(first) ** 0.5, ddof=1)],
        shortcuts=[checking.total],
        cases=score_pairs,
        other_answers=[elpd_difference__other],
        steps=[
            Step("the difference for each observation", lambda a, b: a - b),
            Step("the total difference", lambda a, b: (a - b).sum()),
            Step("the standard deviation of the differences", lambda a, b: (a - b).std()),
        ],
        hints=[
            "Start from the n differences, one for each observation.",
            "The variance of a sum of n independent terms is n times the variance of one.",
        ],
        explanation="An observation that is hard for one model is usually hard for the other. "
        "Subtracting first cancels that shared noise, as in any paired comparison.",
        mistakes=[*error_mistakes(ddof=0), *error_mistakes(ddof=1)],
    ),
    Choice(
        "three_component_verdict",
        hints=[
            "What does Pareto k assume about the draws that it is given?",
            "Which of the two sets of diagnostics is about the sampler?",
        ],
        explanation="LOO is computed *from* the draws, so it cannot vouch for them. Check the "
        "sampler first. Here the trouble has a meaning: the data give a third component no job.",
        mistakes=[
            Mistake(
                "pareto_k_as_convergence",
                "a",
                "Pareto k asks whether a few draws dominate the weights. It takes for granted "
                "that the draws come from the posterior, which is the very thing in doubt.",
            ),
            Mistake(
                "noise_ranked",
                "c",
                "A difference of a few tenths is far too small to rank models, and it changes "
                "with the seed. Besides, one of these scores rests on doubtful draws.",
            ),
            Mistake(
                "failure_as_proof",
                "d",
                "A sampler's trouble proves nothing about biology. There are seven tissues here, "
                "and groups with similar means would look like one component.",
            ),
        ],
    ),
    StanProgram(
        "repaired_count_program",
        cases=count_samples,
        quantities=["y_rep", "log_lik"],
        other_answers=[repaired_count_program__other],
        hints=[
            "Follow the loop by hand for i = 1 and i = 2. What changes between the two passes?",
            "An `_rng` function draws once for each call. An `_lpmf` function returns one number, "
            "summed over whatever it is given.",
        ],
        explanation="Neither fault touches the posterior, so no sampler diagnostic could find "
        "them. Look at a row of `y_rep` and a row of `log_lik` before you rely on either.",
        mistakes=COUNT_MISTAKES,
    ),
    Value(
        "disaster_rate_elpds",
        reference=disaster_elpds,
        compare=same_elpds,
        other_answers=[disaster_rate_elpds__other],
        steps=[
            Step("the elpd of the one-rate model", lambda: disaster_elpds()[0]),
            Step("the elpd of the early years", lambda: disaster_scores()[1].sum()),
            Step("the elpd of the late years", lambda: disaster_scores()[2].sum()),
        ],
        hints=[
            "You need three fits: to all the years, to `disasters[:40]` and to `disasters[40:]`.",
            '`course.checking.loo(fit["log_lik"]).elpd` is the score of one fit. The '
            "two-rate model's elpd is the total over both of its fits.",
        ],
        explanation="Two rates win by about 34, with a standard error of 8. That is a little too "
        "kind, because we chose the year 1891 after looking at the data, and LOO does not know.",
        mistakes=[
            Mistake(
                "nothing_left_out",
                lambda: disaster_elpds(leave_out=False),
                "These scores come from posteriors that have seen the years they predict, so both "
                "are too high. Leave each year out, with `course.checking.loo`.",
            ),
            Mistake(
                "models_swapped",
                lambda: disaster_elpds()[::-1],
                "The one-rate model should come first.",
            ),
            *(
                Mistake(
                    "one_period_only",
                    lambda part=part: [disaster_scores()[i].sum() for i in (0, part)],
                    "Your second score covers only one period. Two models can be compared only "
                    "on the same observations: all 112 years.",
                )
                for part in (1, 2)
            ),
            Mistake(
                "periods_averaged",
                lambda: disaster_elpds() / [1, 2],
                "You averaged the two periods' scores. An elpd is a total over observations, and "
                "both models must be scored on all 112 years.",
            ),
            Mistake(
                "mean_for_sum",
                lambda: disaster_elpds() / 112,
                "These are averages per year. The elpd is the total.",
            ),
        ],
    ),
    Function(
        "two_rate_elpd",
        reference=checking.two_rate_elpd,
        cases=changing_counts,
        other_answers=[two_rate_elpd__other],
        steps=[
            Step("the score of each early year", early_scores),
            Step("the score of each late year", late_scores),
        ],
        hints=[
            "Split `counts` in two by comparing `years` with `change`. Which period is the year "
            "`change` itself in?",
            "Score each period by itself, and add up all the scores.",
        ],
        explanation="For the explosions this gives −170.8, as PSIS did. The periods share no "
        "parameter, so leaving out a year changes the posterior of its own rate only.",
        mistakes=[
            Mistake(
                "change_a_year_late",
                moved(1, 1),
                "The year `change` is in your early period. It is the first with the second rate.",
            ),
            Mistake(
                "change_a_year_early",
                moved(-1, -1),
                "Your second rate starts a year before `change`.",
            ),
            Mistake(
                "year_dropped",
                moved(0, 1),
                "The year `change` is in neither period. Two models can be compared only on the "
                "same observations, so score every year.",
            ),
            Mistake(
                "year_counted_twice",
                moved(1, 0),
                "The year `change` is in both periods. It belongs to the late one only.",
            ),
        ],
    ),
]
