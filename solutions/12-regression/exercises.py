"""Lesson 12: logistic regression, derived quantities, and a decision under a loss."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import expit

import course
from autograde.checker import (
    Case,
    Challenge,
    Choice,
    Function,
    Mistake,
    StanProgram,
    Step,
    Value,
    close,
)
from course import binomial, data, decision, grid, logistic
from course.goals import dose_response
from course.require import Array

LESSON = True


def experiments(rng: np.random.Generator) -> Iterator[Case]:
    for size in (2, 4, 7):
        n = rng.integers(4, 12, size)
        yield {
            "alpha": int(rng.integers(2, 10)) / 10,
            "beta": int(rng.integers(11, 30)) / 10,
            "x": np.sort(rng.choice(np.arange(-12, 13), size, replace=False)) / 10,
            "n": n,
            "y": rng.integers(1, n),
        }


def coefficient_draws(rng: np.random.Generator) -> Iterator[Case]:
    for draws, doses in ((3, 2), (200, 5), (60, 9)):
        yield {
            "alpha_draws": rng.normal(1, 1, draws).round(1),
            "beta_draws": rng.normal(5, 2, draws).round(1),
            "x": np.linspace(-rng.integers(3, 9), rng.integers(3, 9), doses) / 10,
        }


def reports(rng: np.random.Generator) -> Iterator[Case]:
    for size in (4, 300, 51):
        draws = rng.choice(np.arange(400, 1400), size, replace=False) / 1000
        over, under = rng.choice(np.arange(2, 12), 2, replace=False).tolist()
        report = round(float(np.quantile(draws, 0.4)), 3)
        yield {"report": report, "draws": draws, "over": over, "under": under}


LD10 = "exp((logit(0.1) - alpha) / beta)"
NEW_RISK = "inv_logit(alpha + beta * log(dose_new))"
UNLOGGED_DOSE = {"log(dose_new)": "dose_new"}
WRONG_LD10 = {
    "probability_for_log_odds": (
        ["exp((0.1 - alpha) / beta)", "(0.1 - alpha) / beta"],
        "`ld10` sets the line α + βx equal to 0.1. But the line gives *log odds*, and 0.1 is a "
        "probability: convert it first.",
    ),
    "log_dose_for_dose": (
        ["(logit(0.1) - alpha) / beta"],
        "Your `ld10` solves for x, which is the *log* of the dose. The task asks for g/ml.",
    ),
    "survivors_for_deaths": (
        ["exp((logit(0.9) - alpha) / beta)"],
        "Your `ld10` is the dose that 10% *survive*. The curve gives the risk of death.",
    ),
    "link_inverted": (
        ["exp((inv_logit(0.1) - alpha) / beta)"],
        "`inv_logit` turns log odds into a probability. For `ld10` you need the other direction.",
    ),
    "log_for_logit": (
        ["exp((log(0.1) - alpha) / beta)"],
        "`ld10` uses the log of the probability. The line gives the log of the *odds*.",
    ),
    "integer_division": (
        ["exp((log(0.0) - alpha) / beta)"],
        "Your `ld10` takes the log of 0. In Stan, dividing two integers drops the remainder, so "
        "`1 / 9` is 0. Write `1.0 / 9`.",
    ),
}


def forecasts(rng: np.random.Generator) -> Iterator[Case]:
    """Large experiments, so that the risk at the new dose is far from both 0 and 1."""
    for size, dose in ((3, 0.5), (5, 0.8)):
        x, n = np.linspace(-1.5, 1, size), rng.integers(80, 120, size)
        experiment = {"N": size, "x": x, "n": n, "y": rng.binomial(n, expit(0.5 + 3 * x))}
        yield experiment | {"dose_new": dose, "n_new": int(rng.integers(20, 60))}


LINE = "alpha + beta * (x - 1)"


def patients(rng: np.random.Generator) -> Iterator[Case]:
    for size in (9, 20):
        x = rng.uniform(0.3, 2, size).round(1)
        yield {"N": size, "x": x, "y": rng.binomial(1, expit(3 * (x - 1.2)))}


@functools.cache
def remission_cells(x_new: float = 1.8) -> tuple[Array, Array]:
    """The new patient's log odds in each cell of a grid, and the cell's posterior probability."""
    x, y = data.load_columns(data.FOLDER / "remission.csv", "labelling_index", "remission").values()
    alpha, beta = np.linspace(-5, 4, 61), np.linspace(-5, 11, 61)
    fit = grid.posterior(
        lambda alpha, beta: stats.norm.logpdf(alpha, 0, 1.5) + stats.norm.logpdf(beta, 0, 3),
        lambda alpha, beta: logistic.log_likelihood(alpha, beta, x - 1, np.ones_like(y), y),
        alpha=alpha,
        beta=beta,
    )
    log_odds = alpha[:, None] + beta * (x_new - 1)
    return log_odds.ravel(), fit.density.ravel() / fit.density.sum()


def remission_mean(function: Callable[[Array], Array], x_new: float = 1.8) -> float:
    """The posterior mean of a function of those log odds."""
    log_odds, mass = remission_cells(x_new)
    return float(function(log_odds) @ mass)


@functools.cache
def log_odds_draws() -> Array:
    log_odds, mass = remission_cells()
    return np.random.default_rng(1).choice(log_odds, 4000, p=mass)


# Right answers as students might write them.
def dose_log_likelihood__other(alpha: Any, beta: Any, x: Any, n: Any, y: Any) -> Any:
    line = alpha + beta * x
    return y @ line - n @ np.logaddexp(0, line)


def dose_log_likelihood__loop(alpha: Any, beta: Any, x: Any, n: Any, y: Any) -> Any:
    total = 0.0
    for dose, animals, deaths in zip(x, n, y, strict=True):
        p = 1 / (1 + math.exp(-alpha - beta * dose))
        total += math.log(math.comb(animals, deaths) * p**deaths * (1 - p) ** (animals - deaths))
    return total


def mean_risk_curve__other(alpha_draws: Any, beta_draws: Any, x: Any) -> Any:
    return [stats.logistic.cdf(alpha_draws + beta_draws * dose).mean() for dose in x]


dose_forecast_program__other = """
data { int N; vector[N] x; array[N] int n; array[N] int y; real dose_new; int n_new; }
parameters { real alpha; real beta; }
model {
  target += normal_lpdf(alpha | 0, 2.5) + normal_lpdf(beta | 0, 10);
  target += binomial_lpmf(y | n, inv_logit(alpha + beta * x));
}
generated quantities {
  real ld10 = pow(exp(-alpha) / 9, 1 / beta);
  real odds = exp(alpha) * pow(dose_new, beta);
  int deaths_new = n_new - binomial_rng(n_new, 1 / (1 + odds));
}
"""


def expected_report_loss__other(report: float, draws: Any, over: float, under: float) -> Any:
    return sum(max(over * (report - true), under * (true - report)) for true in draws) / len(draws)


remission_program__other = """
data { int N; vector[N] x; array[N] int y; }
parameters { real beta; real alpha; }
model {
  for (i in 1:N) y[i] ~ binomial(1, inv_logit(alpha - beta + beta * x[i]));
  target += -square(alpha / 1.5) / 2 + normal_lpdf(beta | 0, 3);
}
"""


def remission_chance__other() -> Any:
    x, y = course.data.load("remission").to_numpy().T
    fit = course.stan.quick_fit(remission_program__other, {"N": len(x), "x": x, "y": y.astype(int)})
    odds = np.exp(fit["alpha"] + 0.8 * fit["beta"])
    return np.mean(odds / (1 + odds))


def remission_chance__typed() -> Any:
    return 0.77


EXERCISES = [
    Choice(
        "meaning_of_slope",
        hints=[
            "The line α + βx is not the risk. What is it?",
            "Adding 0.1 to x adds 0.1 β to a logarithm. What does that do to the thing itself?",
        ],
        explanation="The log odds rise by 0.7, so the odds are multiplied by exp(0.7) ≈ 2. That "
        "takes a risk of 1% to 2%, but 50% to 67% and 98% to 99%.",
        mistakes=[
            Mistake(
                "linear_in_risk",
                "a",
                "Then a risk of 0.5 would become 1.2. The line is straight on another scale.",
            ),
            Mistake(
                "risk_for_odds",
                "c",
                "That is nearly true while the risk is small, but a risk of 0.8 cannot double.",
            ),
            Mistake(
                "odds_for_log_odds",
                "d",
                "0.7 is added to the *log* of the odds, not to the odds.",
            ),
        ],
    ),
    Function(
        "dose_log_likelihood",
        reference=logistic.log_likelihood,
        also=[
            lambda alpha, beta, x, n, y: (
                logistic.log_likelihood(alpha, beta, x, n, y) - binomial.log_choose(n, y).sum()
            )
        ],
        cases=experiments,
        other_answers=[dose_log_likelihood__other, dose_log_likelihood__loop],
        steps=[
            Step("the log odds at each dose", lambda a, b, x, n, y: a + b * x),
            Step("the risk at each dose", lambda a, b, x, n, y: expit(a + b * x)),
            Step(
                "the log probability of each group's deaths",
                lambda a, b, x, n, y: stats.binom.logpmf(y, n, expit(a + b * x)),
            ),
        ],
        hints=[
            "First find each group's risk: the line, passed through `special.expit`.",
            "`stats.binom.logpmf(y, n, risk)` gives a term for each group. The groups are "
            "independent.",
        ],
        explanation="This is the binomial likelihood of lesson 1, once for each group. Regression "
        "adds one thing: the groups' risks are tied together by two shared parameters.",
        mistakes=[
            Mistake(
                "link_left_out",
                lambda a, b, x, n, y: stats.binom.logpmf(y, n, a + b * x).sum(),
                "You used α + βx as a probability, but it can be negative or above 1. It is the "
                "log odds: pass it through the logistic function.",
            ),
            Mistake(
                "survival_for_death",
                lambda a, b, x, n, y: logistic.log_likelihood(-a, -b, x, n, y),
                "Your curve is the chance of *surviving*. Check the minus sign in the logistic "
                "function, and that `y` counts the deaths.",
            ),
            Mistake(
                "intercept_and_slope_swapped",
                lambda a, b, x, n, y: logistic.log_likelihood(b, a, x, n, y),
                "`alpha` and `beta` have changed places. `beta` is the one that multiplies `x`.",
            ),
            Mistake(
                "not_summed",
                lambda a, b, x, n, y: stats.binom.logpmf(y, n, expit(a + b * x)),
                "These are the right terms, one for each group. Combine them into one number.",
            ),
            Mistake(
                "not_logged",
                lambda *case: np.exp(logistic.log_likelihood(*case)),
                "This is the likelihood itself. Return its log, as a sum of the groups' logs.",
            ),
            Mistake(
                "likelihoods_added",
                lambda a, b, x, n, y: np.log(stats.binom.pmf(y, n, expit(a + b * x)).sum()),
                "You added the groups' probabilities and then took the log. Independent "
                "probabilities multiply, so it is their logs that add.",
            ),
            Mistake(
                "one_animal_in_each_group",
                lambda a, b, x, n, y: np.sum(y * (a + b * x) - np.logaddexp(0, a + b * x)),
                "`n` has no effect on your result. `1 - y` counts the survivors only when a group "
                "has one animal.",
            ),
            Mistake(
                "survivors_ignored",
                lambda a, b, x, n, y: np.sum(y * np.log(expit(a + b * x))),
                "Only the deaths count in your sum. Each of the `n - y` survivors is evidence too.",
            ),
        ],
    ),
    Challenge(
        "toxicologist_prior",
        goal=dose_response.PLAUSIBLE,
        hints=[
            "At 1 g/ml, x is 0, so only α matters to the first condition. Settle that one first.",
            "Most slopes should lie between 0 and 20. Put the mean of β in the middle of that "
            "range, and shrink its sd until little spills out at either end.",
        ],
        explanation="A wide prior on log odds is a strong claim about risks: that they are all "
        "near 0 or 1. Judge a prior by the curves that it draws, not by the size of its sd.",
        mistakes=[
            Mistake(
                "intercept_too_wide_or_narrow",
                {"alpha_sd": 20, "beta_mean": 10, "beta_sd": 5},
                "The slope is fine. Now move the sd of α and watch the right-hand panel: too wide "
                "piles the risk up at 0 and 1, and too narrow claims that it is near a half.",
            ),
            Mistake(
                "direction_ignored",
                {"alpha_sd": 2, "beta_mean": 0, "beta_sd": 10},
                "Too many of these curves say that more poison is safer. Move the prior on β "
                "away from negative values.",
            ),
            Mistake(
                "wrong_share_of_cliffs",
                {"alpha_sd": 2, "beta_mean": 5, "beta_sd": 1},
                "The curves rise, but cliffs should be rare without being ruled out. Adjust how "
                "far the upper tail of β reaches.",
            ),
        ],
    ),
    Function(
        "mean_risk_curve",
        reference=logistic.mean_curve,
        cases=coefficient_draws,
        plot_against="x",
        other_answers=[mean_risk_curve__other],
        steps=[
            Step("the log odds for each draw and dose", logistic.log_odds),
            Step("the risk for each draw and dose", logistic.curve),
        ],
        hints=[
            "Each pair of draws is one whole curve. Compute the curves first, and average last.",
            "For one dose it is the mean of `special.expit(alpha_draws + beta_draws * dose)`. Loop "
            "over `x`, or use `alpha_draws[:, None]` to get a row for each draw.",
        ],
        explanation="The mean of the curves is flatter than the curve of the means. At a low dose "
        "most draws say *safe*, and the few that do not supply nearly all of the risk.",
        mistakes=[
            Mistake(
                "curve_of_means",
                lambda alpha, beta, x: logistic.curve(alpha.mean(), beta.mean(), x),
                "You averaged before applying the logistic function. It is not a straight line, "
                "so the order matters: this curve is too sure of itself at both ends.",
            ),
            Mistake(
                "link_left_out",
                lambda alpha, beta, x: logistic.log_odds(alpha, beta, x).mean(axis=0),
                "These are mean log odds. Turn each draw's line into a risk before you average.",
            ),
            Mistake(
                "wrong_axis",
                lambda alpha, beta, x: logistic.curve(alpha, beta, x).mean(axis=1),
                "You averaged over the doses, leaving a number for each draw. Average over the "
                "draws, to leave one for each dose.",
            ),
            Mistake(
                "not_averaged",
                logistic.curve,
                "These are all the curves, a row for each draw. Now average them.",
            ),
        ],
    ),
    StanProgram(
        "dose_forecast_program",
        cases=forecasts,
        quantities=["ld10", "deaths_new"],
        also=[{"logit(0.1)": f"{np.log(1 / 9):.{digits}f}"} for digits in (1, 3, 4)],
        other_answers=[dose_forecast_program__other],
        hints=[
            "There are four scales here: dose, log dose, log odds and probability. Say which one "
            "each number in the two lines is on.",
            "For `ld10`, solve α + βx = logit(0.1) for x, then turn x into a dose. For "
            "`deaths_new`, compare the units of `dose_new` with those of `x`.",
        ],
        explanation="Generated quantities never feed back into the fit, so no divergence or R-hat "
        "warns of a mistake in them. Check their units, and try them on values that you know.",
        mistakes=[
            Mistake(
                "neither_repaired",
                {LD10: "exp((0.1 - alpha) / beta)"} | UNLOGGED_DOSE,
                "Both lines still have their fault, and each puts a number on the wrong scale. "
                "The line α + βx takes a *log* dose, and gives *log odds*.",
            ),
            Mistake(
                "dose_not_logged",
                UNLOGGED_DOSE,
                "`ld10` is right. But `deaths_new` puts a dose in g/ml into a line that was fitted "
                "to *log* doses.",
            ),
            *(
                Mistake(name, {LD10: wrong} | second_fault, message)
                for name, (wrongs, message) in WRONG_LD10.items()
                for wrong in wrongs
                for second_fault in ({}, UNLOGGED_DOSE)
                if (wrong, second_fault) != ("exp((0.1 - alpha) / beta)", UNLOGGED_DOSE)
            ),
            Mistake(
                "wrong_base",
                {"log(dose_new)": "log10(dose_new)"},
                "`deaths_new` takes a log to base 10, but `x` is the *natural* log of the dose.",
            ),
            Mistake(
                "expected_for_drawn",
                {"int deaths_new = binomial_rng(n_new, ": "real deaths_new = n_new * ("},
                "`deaths_new` is the *expected* number of deaths, which leaves out the animals' "
                "luck. A forecast of a count draws it with an `_rng` function.",
            ),
            Mistake(
                "old_group_size",
                {"binomial_rng(n_new": "binomial_rng(n[1]"},
                "`deaths_new` is drawn for a group of the old experiment's size. Use `n_new`.",
            ),
        ],
    ),
    Function(
        "expected_report_loss",
        reference=decision.expected_loss,
        cases=reports,
        other_answers=[expected_report_loss__other],
        steps=[
            Step(
                "the report's error for each draw",
                lambda report, draws, over, under: report - draws,
            ),
            Step(
                "the loss for each draw",
                lambda report, draws, over, under: np.maximum(
                    over * (report - draws), under * (draws - report)
                ),
            ),
        ],
        hints=[
            "Pretend that one draw is the truth. Is the report above it or below it, and by how "
            "much? That gives one loss for each draw.",
            "With `error = report - draws`, `np.where(error > 0, ..., ...)` chooses the cost. A "
            "loss is never negative. Then average.",
        ],
        explanation="The posterior says what may be true, and the loss says what each error costs. "
        "Averaging the loss over the draws joins the two into one score for an action.",
        mistakes=[
            Mistake(
                "costs_swapped",
                lambda report, draws, over, under: decision.expected_loss(
                    report, draws, under, over
                ),
                "The costs are swapped. `over` is for a *report* above the truth.",
            ),
            Mistake(
                "loss_at_the_mean",
                lambda report, draws, *costs: decision.expected_loss(report, draws.mean(), *costs),
                "This is the loss if the truth were exactly the posterior mean. Work out the loss "
                "for each draw, and average afterwards.",
            ),
            Mistake(
                "negative_loss",
                lambda report, draws, over, under: np.mean(
                    np.where(report > draws, over, under) * (report - draws)
                ),
                "A report that is too low earns a negative loss in your sum, as if it were a "
                "gain. Both kinds of error cost something.",
            ),
            Mistake(
                "size_ignored",
                lambda report, draws, over, under: np.mean(np.where(report > draws, over, under)),
                "You charge the same for a near miss as for a wide one. The costs are *per unit* "
                "of error.",
            ),
            Mistake(
                "sides_averaged_apart",
                lambda report, draws, over, under: (
                    over * np.mean(report - draws[draws < report])
                    + under * np.mean(draws[draws > report] - report)
                ),
                "You averaged each kind of error over its own draws, which forgets how likely "
                "each kind is. Take one average over all the draws.",
            ),
            Mistake(
                "summed",
                lambda report, draws, *costs: (
                    decision.expected_loss(report, draws, *costs) * len(draws)
                ),
                "This is the total over the draws, which grows with their number. Take the mean.",
            ),
        ],
    ),
    Choice(
        "more_animals_report",
        hints=[
            "The best report is a quantile of the posterior. Does its level depend on the data?",
            "Sketch a wide and a narrow density with one median, and mark each 10% point.",
        ],
        explanation="The loss fixes the quantile, and the data fix how far it is from the median. "
        "The safety margin is the price of uncertainty, and more data lowers it.",
        mistakes=[
            Mistake(
                "loss_alone_decides",
                "b",
                "The loss still picks the 10% point, but it is the 10% point of a new posterior.",
            ),
            Mistake(
                "margin_grows",
                "c",
                "The margin is there because the LD50 may be lower than we think. A narrower "
                "posterior makes a much lower value less likely.",
            ),
            Mistake(
                "loss_forgotten",
                "d",
                "Some uncertainty remains, and too high still costs nine times as much as too "
                "low. The median is best only when the two costs are equal.",
            ),
        ],
    ),
    StanProgram(
        "remission_program",
        cases=patients,
        other_answers=[remission_program__other],
        hints=[
            "Start from the bioassay's `parameters` and `model`. What changes when each row "
            "is one patient?",
            "`bernoulli_logit` takes log odds. `x - 1` subtracts 1 from every element of a vector.",
        ],
        explanation="Subtracting 1 makes α the log odds for a typical patient, about whom we can "
        "have a prior. Without it, α would describe an index of 0, far outside the data.",
        mistakes=[
            Mistake(
                "not_centred",
                {LINE: "alpha + beta * x"},
                "Your α is the log odds at an index of 0, but its prior is meant for an index of "
                "1. Check the line against the task.",
            ),
            Mistake(
                "brackets_left_out",
                {LINE: "alpha + beta * x - 1"},
                "You subtract 1 from the log odds. Subtract it from `x`, before multiplying by β.",
            ),
            Mistake(
                "link_twice",
                {LINE: f"inv_logit({LINE})"},
                "The logistic function is applied twice, so every chance lies between 0.5 and "
                "0.73. A distribution whose name ends in `_logit` applies it for you.",
            ),
            Mistake(
                "link_left_out",
                {"bernoulli_logit": "bernoulli"},
                "A distribution is given an argument out of range. Most often that is log odds "
                "passed to `bernoulli`, which wants a probability: use the form that takes log "
                "odds. Otherwise, check that each sd is positive.",
            ),
            Mistake(
                "variance_for_sd",
                {"(0, 1.5)": "(0, 2.25)", "(0, 3)": "(0, 9)"},
                "You gave `normal` variances. Its second argument is the standard deviation.",
            ),
            Mistake(
                "priors_left_out",
                {"alpha ~ normal(0, 1.5);": "", "beta ~ normal(0, 3);": ""},
                "The likelihood is right, but there are no priors, so Stan uses flat ones.",
            ),
            Mistake(
                "priors_from_the_bioassay",
                {"(0, 1.5)": "(0, 2.5)", "(0, 3)": "(0, 10)"},
                "These are the bioassay's priors. A slope is per unit of x, so a new x needs new "
                "priors: use those in the task.",
            ),
            Mistake(
                "likelihood_left_out",
                {f"y ~ bernoulli_logit({LINE});": ""},
                "The data never enter your model, so it would sample the prior.",
            ),
            Mistake(
                "slope_bounded",
                {"real beta": "real<lower=0> beta"},
                "The bound on `beta` decides in advance that a higher index helps, which is the "
                "very thing that we are asking the data.",
            ),
        ],
    ),
    Value(
        "remission_chance",
        reference=lambda: remission_mean(expit),
        compare=close(rtol=0, atol=0.016),  # nearly 6 Monte Carlo errors of 4,000 draws
        other_answers=[remission_chance__other, remission_chance__typed],
        steps=[
            Step("the new patient's log odds in each draw", log_odds_draws, up_to="chance"),
            Step(
                "the chance of remission in each draw",
                lambda: expit(log_odds_draws()),
                up_to="chance",
            ),
        ],
        hints=[
            "Fit with `course.stan.quick_fit(remission_program, patients)`, and take the draws "
            "of `alpha` and `beta` from the result.",
            "Each draw gives a chance of remission at this index. Remember what the program "
            "subtracts from `x`. Average the chances.",
        ],
        explanation="For one yes-or-no outcome, the predictive probability is the posterior mean "
        "of the chance. The chance itself is far from settled: print its 90% interval and see.",
        mistakes=[
            Mistake(
                "not_centred",
                lambda: remission_mean(expit, x_new=2.8),
                "You put the index straight into α + βx, but the model was fitted with x − 1.",
            ),
            Mistake(
                "link_left_out",
                lambda: remission_mean(np.asarray),
                "This is the mean of the log odds. Turn each draw into a probability first.",
            ),
            Mistake(
                "curve_of_means",
                lambda: expit(remission_mean(np.asarray)),
                "This is about the chance at the mean α and β, which ignores their uncertainty. "
                "Compute a chance for each draw, and average last.",
            ),
            Mistake(
                "median_for_mean",
                lambda: np.median(expit(log_odds_draws())),
                "This is about the *median* of the chances. The probability of one outcome is "
                "their mean.",
            ),
        ],
    ),
]
