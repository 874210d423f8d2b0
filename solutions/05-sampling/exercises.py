"""Lesson 05: summaries from draws, functions of parameters, and Monte Carlo error."""

import functools
import math
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special, stats

from autograde.checker import (
    Case,
    Challenge,
    Choice,
    Function,
    Mistake,
    Sampler,
    Step,
    Value,
    close,
)
from course import binomial, data, draws, grid
from course.goals import sampling
from course.require import Array

LESSON = True


def proportions(rng: np.random.Generator) -> Iterator[Case]:
    """Tied ends, then evenly spread levels, so that every convention for quantiles agrees."""
    few = np.sort(rng.choice(np.arange(5, 40), 8, replace=False)) / 100
    yield {"draws": rng.permutation([few[0], *few, few[-1]]), "threshold": few[2] + 0.005}
    for size, a, b in ((1000, rng.uniform(5, 8), 50), (1500, 20, rng.uniform(3, 6))):
        values = special.betaincinv(a, b, (np.arange(size) + 0.5) / size)
        yield {"draws": rng.permutation(values), "threshold": round(values[size // 4], 3)}


def any_convention(got: Array, expected: Array, case: Case) -> bool:
    """Room for either divisor in the variance, and for quantiles interpolated or not."""
    tolerance = np.array([0.002, 1.2 / len(case["draws"]), 0.015, 0.015, 0.002])
    return bool(np.all(np.abs(got - expected) <= tolerance * np.abs(expected)))


def overview_with(part: int | slice, wrong: Callable[..., ArrayLike]) -> Callable[..., Array]:
    """The right five numbers, except for one part."""

    def answer(values: Array, threshold: float) -> Array:
        numbers = np.array(draws.overview(values, threshold))
        numbers[part] = wrong(values, threshold)
        return numbers

    return answer


def count_ranges(rng: np.random.Generator) -> Iterator[Case]:
    yield {"draws": rng.permutation([2, 3, 3, 4, 5, 5, 5, 7]), "low": 3, "high": 5}
    for size in (400, 1000):
        mean = int(rng.integers(8, 30))
        yield {"draws": rng.poisson(mean, size), "low": mean - 1, "high": mean + 4}


def mean_odds(a: float, b: float) -> float:
    """The mean of (1 − θ) / θ under Beta(a, b)."""
    return b / (a - 1)


def handedness() -> tuple[float, float]:
    return binomial.update(1, 10, 7, 50)


@functools.cache
def handedness_draws() -> Array:
    return np.random.default_rng(1).beta(*handedness(), 100_000)


def grid_densities(rng: np.random.Generator) -> Iterator[Case]:
    """Steps so small that spreading a draw over its cell, or not, makes no difference."""
    small = np.array([0, 0.5, 1, 0.5, 0])
    yield {"theta": np.linspace(1, 3, 5), "density": small, "size": 4, "rng": rng.spawn(1)[0]}
    t = np.linspace(0, 1, 1001)
    skewed = t * (1 - t) ** rng.uniform(4, 7)
    two_peaks = np.sin(2 * np.pi * t) ** 4 * (rng.uniform(0.3, 0.6) + t)
    for theta, heights, size in ((t, skewed, 4000), (2 + rng.integers(3, 9) * t, two_peaks, 5000)):
        density = grid.normalize(heights, theta[1] - theta[0])
        yield {"theta": theta, "density": density, "size": size, "rng": rng.spawn(1)[0]}


def values_and_order(values: Array, _: Case) -> dict[str, Array]:
    """The second feature tells independent draws from sorted ones."""
    return {"the draws": values, "the first half of the draws": values[: len(values) // 2]}


def independent_runs(rng: np.random.Generator) -> Iterator[Case]:
    yield {"draws": rng.choice(np.arange(5, 30), 9, replace=False) / 100}
    yield {"draws": rng.gamma(2, rng.uniform(3, 9), 400)}
    yield {"draws": rng.normal(-3, rng.uniform(0.1, 0.4), 2500)}


def either_divisor(got: Array, expected: Array, case: Case) -> bool:
    return close(rtol=1.2 / len(case["draws"]))(got, expected, case)


def explosion_rates() -> list[tuple[float, float]]:
    """The shape and rate of each period's gamma posterior."""
    dates = data.load("coal")["date"].to_numpy()
    periods = (dates < 1890, 1890 - 1851), (dates >= 1890, dates.max() - 1890)
    return [(1 + within.sum(), 0.5 + years) for within, years in periods]


@functools.cache
def rate_draws() -> list[Array]:
    rng = np.random.default_rng(1)
    return [rng.gamma(a, 1 / b, 100_000) for a, b in explosion_rates()]


def ratio_interval(mass: float = 0.9, years_power: int = 1) -> Array:
    """A ratio of two gamma variables is a scaled beta-prime variable."""
    (a1, b1), (a2, b2) = explosion_rates()
    return np.array(stats.betaprime.interval(mass, a1, a2, scale=(b2 / b1) ** years_power))


def ratio_interval_without_priors() -> Array:
    (a1, b1), (a2, b2) = np.subtract(explosion_rates(), [1, 0.5])
    return np.array(stats.betaprime.interval(0.9, a1, a2, scale=b2 / b1))


def rate_intervals() -> list[Array]:
    return [np.array(stats.gamma.interval(0.9, a, scale=1 / b)) for a, b in explosion_rates()]


ENDS_DIVIDED = (
    "You divided the ends of two separate intervals. Transform first and summarise last: divide "
    "the draws, then take quantiles. Do not sort them before dividing."
)


# Right answers as students might write them.
def most_grid_parameters__other() -> Any:
    return int(np.log(2e9) / np.log(50))


def summarize_draws__other(draws: Any, threshold: float) -> Any:
    draws.sort()
    size = len(draws)
    ends = draws[int(0.05 * size)], draws[int(0.95 * size)]
    return [sum(draws) / size, draws.var(ddof=1), *ends, len(draws[draws >= threshold]) / size]


def summarize_draws__percentiles(draws: Any, threshold: float) -> Any:
    low, high = np.percentile(draws, [5, 95], method="lower")
    return pd.Series([draws.mean(), draws.var(), low, high, 1 - (draws < threshold).mean()])


def share_in_range__other(draws: Any, low: float, high: float) -> Any:
    return sum(low <= value <= high for value in draws) / len(draws)


def share_in_range__by_difference(draws: Any, low: float, high: float) -> Any:
    return np.mean(draws <= high) - np.mean(draws < low)


def mean_handedness_odds__other() -> Any:
    return stats.beta(8, 53).expect(lambda theta: 1 / theta - 1)


def mean_handedness_odds__fewer_draws() -> Any:
    return (1 / stats.beta.rvs(8, 53, size=10_000, random_state=3)).mean() - 1


def draw_from_grid__other(theta: Any, density: Any, size: int, rng: np.random.Generator) -> Any:
    below = np.cumsum(density) / np.sum(density)
    return theta[np.searchsorted(below, rng.random(size))].tolist()


def draw_from_grid__rejection(theta: Any, density: Any, size: int, rng: np.random.Generator) -> Any:
    tries = rng.uniform(theta[0], theta[-1], 50 * size)
    return tries[rng.uniform(0, density.max(), 50 * size) < np.interp(tries, theta, density)][:size]


def monte_carlo_error__other(draws: Any) -> Any:
    return (statistics.pvariance(draws.tolist()) / len(draws)) ** 0.5


def monte_carlo_error__scipy(draws: Any) -> Any:
    return stats.sem(draws)


def explosion_ratio_interval__other() -> Any:
    return stats.f.interval(0.9, 2 * 124, 2 * 69, scale=(124 / 39.5) / (69 / 72.5))


def explosion_ratio_interval__typed() -> Any:
    return 2.59, 4.25


EXERCISES = [
    Value(
        "most_grid_parameters",
        reference=lambda: math.floor(math.log(16e9 / 8, 50)),
        other_answers=[most_grid_parameters__other],
        hints=[
            "How many values does the grid have with one parameter? With two? With `p`?",
            "Try `p = 1, 2, 3, ...` until the values, at 8 bytes each, no longer fit.",
        ],
        explanation="Five parameters take 2.5 GB and six take 125 GB. A computer fifty times as "
        "large buys one more parameter.",
        mistakes=[
            Mistake(
                "points_times_parameters",
                lambda: 16e9 / 8 / 50,
                "A new parameter does not *add* 50 points. Each of its values is combined with "
                "every point that the grid already has.",
            ),
            Mistake(
                "too_large",
                lambda: math.floor(math.log(16e9, 50)),
                "Work out the size of that grid in bytes, at 8 for each value. Does it fit?",
            ),
            Mistake(
                "too_small",
                lambda: math.floor(math.log(16e9 / 8, 50)) - 1,
                "That grid fits, but is it the largest that does? Try one more parameter.",
            ),
            Mistake(
                "not_whole",
                lambda: math.log(16e9 / 8, 50),
                "That solves the equation, but a model has a whole number of parameters.",
            ),
        ],
    ),
    Function(
        "summarize_draws",
        reference=draws.overview,
        cases=proportions,
        compare=any_convention,
        other_answers=[summarize_draws__other, summarize_draws__percentiles],
        hints=[
            "`np.mean`, `np.var` and `np.quantile` do the first four. How much does a 90% interval "
            "leave out on each side?",
            "`draws > threshold` is an array of booleans, and its mean is the share that are true.",
            "Return one flat tuple: `return mean, variance, low, high, probability`.",
        ],
        explanation="No densities and no steps: every draw has the same weight, so the ordinary "
        "summaries of a list are the posterior's.",
        mistakes=[
            Mistake(
                "sd_for_variance",
                overview_with(1, lambda values, _: values.std()),
                "Your second number is the standard deviation. The task asks for the variance.",
            ),
            Mistake(
                "tails_of_80",
                overview_with(slice(2, 4), lambda values, _: draws.interval(values, 0.8)),
                "Your interval leaves out 10% on *each* side, so it holds 80%.",
            ),
            Mistake(
                "tails_of_95",
                overview_with(slice(2, 4), lambda values, _: draws.interval(values, 0.95)),
                "Your interval holds 95% of the draws. The task asks for 90%.",
            ),
            Mistake(
                "percentile_for_quantile",
                overview_with(slice(2, 4), lambda values, _: np.percentile(values, [0.05, 0.95])),
                "`np.percentile` takes levels from 0 to 100, and `np.quantile` from 0 to 1.",
            ),
            Mistake(
                "wrong_tail",
                overview_with(4, lambda values, threshold: np.mean(values < threshold)),
                "Your last number is the probability *below* the threshold.",
            ),
            Mistake(
                "count_for_share",
                overview_with(4, lambda values, threshold: np.sum(values > threshold)),
                "Your last number counts the draws above the threshold. A probability is their "
                "share of all the draws.",
            ),
            Mistake(
                "threshold_assumed",
                overview_with(4, lambda values, _: np.mean(values > 0.1)),
                "Your last number always uses 0.1. Use the `threshold` that you are given.",
            ),
        ],
    ),
    Function(
        "share_in_range",
        reference=draws.probability,
        cases=count_ranges,
        other_answers=[share_in_range__other, share_in_range__by_difference],
        steps=[
            Step(
                "the test of each draw against the lower end", lambda x, low, high: 1.0 * (x >= low)
            ),
            Step(
                "the test of each draw against the upper end",
                lambda x, low, high: 1.0 * (x <= high),
            ),
            Step(
                "the test of each draw against both ends",
                lambda x, low, high: 1.0 * ((x >= low) & (x <= high)),
            ),
        ],
        hints=[
            "Make one array of booleans for each condition. Does a draw equal to `low` count?",
            "Join arrays of booleans with `&`, not `and`, and put each comparison in brackets.",
        ],
        explanation="For a continuous parameter `>` and `>=` give the same answer. For a count "
        "they do not, because a single value can hold much of the probability.",
        mistakes=[
            Mistake(
                "ends_left_out",
                lambda x, low, high: np.mean((x > low) & (x < high)),
                "You left out the draws that equal `low` or `high`. With whole numbers there are "
                "many, and *at least* and *at most* include them.",
            ),
            Mistake(
                "low_left_out",
                lambda x, low, high: np.mean((x > low) & (x <= high)),
                "You left out the draws that equal `low`. *At least* includes them.",
            ),
            Mistake(
                "high_left_out",
                lambda x, low, high: np.mean((x >= low) & (x < high)),
                "You left out the draws that equal `high`. *At most* includes them.",
            ),
            Mistake(
                "count_for_share",
                lambda x, low, high: np.sum((x >= low) & (x <= high)),
                "This is the number of draws in the range. A probability is their share.",
            ),
            Mistake(
                "shares_multiplied",
                lambda x, low, high: np.mean(x >= low) * np.mean(x <= high),
                "You multiplied two probabilities, but the two conditions are not independent. "
                "Test both on each draw.",
            ),
        ],
    ),
    Value(
        "mean_handedness_odds",
        reference=lambda: mean_odds(*handedness()),
        compare=close(rtol=0.017),  # the ratio at the mode of θ is only 1.9% too low
        other_answers=[mean_handedness_odds__other, mean_handedness_odds__fewer_draws],
        steps=[
            Step("the sample of θ from its posterior", handedness_draws, up_to="chance"),
            Step(
                "the ratio for each draw",
                lambda: (1 - handedness_draws()) / handedness_draws(),
                up_to="chance",
            ),
        ],
        hints=[
            "If a share θ are left-handed, what share are right-handed? Divide one by the other.",
            "Draw θ with `rng.beta(8, 53, size=100_000)`, find the ratio for every draw, and "
            "average last.",
        ],
        explanation="The exact mean is 53/7 = 7.57, while the ratio at the mean of θ is only 6.6. "
        "Small values of θ give very large ratios, and those pull the mean up.",
        mistakes=[
            Mistake(
                "function_of_mean",
                lambda: 1 / stats.beta.mean(*handedness()) - 1,
                "This is the ratio at the mean of θ, which is not the mean of the ratio. "
                "Transform every draw, then average.",
            ),
            Mistake(
                "upside_down",
                lambda: mean_odds(*reversed(handedness())),
                "This is left-handers for each right-hander. Turn the ratio over.",
            ),
            Mistake(
                "people_for_right_handers",
                lambda: mean_odds(*handedness()) + 1,
                "1 / θ is the number of *people* for each left-hander, the left-hander included.",
            ),
        ],
    ),
    Sampler(
        "draw_from_grid",
        reference=draws.from_grid,
        shortcuts=[grid.Grid.draw],
        cases=grid_densities,
        features=values_and_order,
        other_answers=[draw_from_grid__other, draw_from_grid__rejection],
        hints=[
            "`rng.choice(values, size=size, p=probabilities)` holds the lottery.",
            "Its probabilities must add up to 1. Densities do not, until you rescale them.",
        ],
        explanation="A point's probability is its density times the step. Dividing by the sum "
        "does the same, and makes the total exactly 1.",
        mistakes=[
            Mistake(
                "density_ignored",
                lambda theta, density, size, rng: rng.choice(theta, size),
                "Every grid point is equally likely in your draws. Tell `rng.choice` their "
                "probabilities, by name, with `p=`.",
            ),
            Mistake(
                "indices_for_values",
                lambda theta, p, size, rng: rng.choice(len(theta), size, p=p / p.sum()),
                "These are positions in the grid. Return the values of `theta` at them.",
            ),
            *(
                Mistake(
                    "heights_for_values",
                    wrong,
                    "You drew heights of the density. A draw is a value of the *parameter*; the "
                    "heights only say how often each should come up.",
                )
                for wrong in (
                    lambda theta, p, size, rng: rng.choice(p, size),
                    lambda theta, p, size, rng: rng.choice(p, size, p=p / p.sum()),
                )
            ),
            Mistake(
                "sorted",
                lambda *case: np.sort(draws.from_grid(*case)),
                "Your values have the right distribution but come in increasing order, so they "
                "are not independent draws.",
            ),
        ],
    ),
    Function(
        "monte_carlo_error",
        reference=draws.standard_error,
        shortcuts=[draws.mcse],
        cases=independent_runs,
        compare=either_divisor,
        other_answers=[monte_carlo_error__other, monte_carlo_error__scipy],
        steps=[
            Step("the standard deviation of the draws", lambda x: x.std(ddof=1)),
            Step("the factor by which averaging shrinks the error", lambda x: np.sqrt(len(x))),
        ],
        hints=[
            "Variances of independent values add. What is the variance of their sum, and then of "
            "their sum divided by their number S?",
            "The variance of the mean is the variance of one draw divided by S. You want an sd.",
        ],
        explanation="The error is sd / √S, so each further digit costs a hundred times the draws. "
        "Draws from MCMC are not independent, and lesson 7 corrects S for that.",
        mistakes=[
            Mistake(
                "posterior_sd",
                lambda x: x.std(),
                "This is the posterior sd: your uncertainty about the parameter. The error of "
                "the *mean* of the draws must shrink as you take more of them.",
            ),
            Mistake(
                "root_left_out",
                lambda x: x.std() / len(x),
                "You divide by the number of draws itself, so this falls a hundredfold for a "
                "hundred times the draws. The experiment above "
                "showed a slower fall.",
            ),
            Mistake(
                "variance_of_mean",
                lambda x: x.var() / len(x),
                "This is the variance of the mean. An error is in the parameter's own units.",
            ),
            Mistake(
                "variance_for_sd",
                lambda x: x.var() / len(x) ** 0.5,
                "You divide by the right thing, but start from the variance instead of the sd.",
            ),
        ],
    ),
    Choice(
        "interval_after_more_draws",
        hints=[
            "The interval estimates two quantiles of Beta(8, 53). Do those depend on the draws?",
            "Which column of the experiment above is like the interval's width?",
        ],
        explanation="The width is our uncertainty about θ, which comes from having only 50 "
        "students. More draws describe that uncertainty more exactly, and remove none of it.",
        mistakes=[
            Mistake(
                "error_for_posterior_sd",
                "a",
                "It is the Monte Carlo error that falls to a tenth. Would running the computer "
                "for longer teach you anything new about left-handers?",
            ),
            Mistake(
                "draws_for_data",
                "c",
                "Draws are not data: they all come from the same posterior. Nor does any error "
                "here fall as fast as 1 / S.",
            ),
            Mistake(
                "range_for_interval",
                "d",
                "The smallest and largest draws do move outwards. But the interval still leaves "
                "5% of the draws beyond each end.",
            ),
        ],
    ),
    Challenge(
        "draws_for_two_digits",
        goal=sampling.TWO_DIGITS,
        hints=[
            "95% of runs are within two Monte Carlo errors, so you need an error of 0.0025.",
            "With 1,000 draws the error was about 0.014. To divide an error by k takes k² times "
            "the draws.",
        ],
        explanation="It takes about 29,000 draws, and a third digit would take 2.9 million. Report "
        "only the digits that your Monte Carlo error supports.",
        mistakes=[
            Mistake(
                "too_few",
                {"draws": 5000},
                "Too many runs miss the band. To halve the scatter takes four times the draws.",
            ),
            Mistake(
                "too_many",
                {"draws": 200_000},
                "That is accurate enough, but fewer draws would do. About 1 run in 20 may miss.",
            ),
        ],
    ),
    Choice(
        "empty_tail",
        hints=[
            "If the probability were p, how often would all 1,000 draws miss the tail?",
            "Work out `(1 - p) ** 1000` for p = 0.001, 0.003 and 0.01.",
        ],
        explanation="A tail of 0.003 is missed by all 1,000 draws only 5% of the time, so larger "
        "values are unlikely. The truth here is 0.00024. To measure a small probability, you "
        "need enough draws for dozens to land in it.",
        mistakes=[
            Mistake(
                "unseen_for_impossible",
                "a",
                "The density is positive all the way to 1. The estimated error is zero only "
                "because it comes from the same draws that missed the tail.",
            ),
            Mistake(
                "bound_too_sure",
                "b",
                "A tail of exactly 1 in 1,000 would be missed by all the draws in 37% of runs.",
            ),
            Mistake(
                "no_information",
                "d",
                "If the probability were 0.1, you would expect 100 such draws. Seeing none does "
                "tell you something.",
            ),
        ],
    ),
    Value(
        "explosion_ratio_interval",
        reference=ratio_interval,
        compare=close(rtol=0.02),
        other_answers=[explosion_ratio_interval__other, explosion_ratio_interval__typed],
        steps=[
            Step(
                "the posterior sample of the earlier rate", lambda: rate_draws()[0], up_to="chance"
            ),
            Step("the posterior sample of the later rate", lambda: rate_draws()[1], up_to="chance"),
            Step(
                "the ratio for each pair of draws", lambda: np.divide(*rate_draws()), up_to="chance"
            ),
        ],
        hints=[
            "Find the two gamma posteriors, and draw from each. Like SciPy, `rng.gamma` takes a "
            "scale, not a rate.",
            "Divide the two arrays of draws, and only then take the quantiles.",
        ],
        explanation="Explosions were about 2.6 to 4.3 times as frequent before 1890. The two "
        "posteriors are independent, so here any pairing of the draws at random is right.",
        mistakes=[
            Mistake("ends_divided", lambda: np.divide(*rate_intervals()), ENDS_DIVIDED),
            Mistake("ends_divided", lambda: np.sort(np.divide(*rate_intervals())), ENDS_DIVIDED),
            Mistake(
                "ends_divided",
                lambda: rate_intervals()[0] / rate_intervals()[1][::-1],
                ENDS_DIVIDED,
            ),
            Mistake(
                "rate_as_scale",
                lambda: ratio_interval(years_power=-1),
                "You gave each posterior's rate to NumPy as its `scale`, which is the reciprocal.",
            ),
            Mistake(
                "priors_left_out",
                ratio_interval_without_priors,
                "This is what the counts and years give alone. Add each prior's two numbers to "
                "them. Here the data swamp the priors, but with a few events they would not.",
                within=0.0055,  # the right interval is 1.2% lower
            ),
            Mistake(
                "years_ignored",
                lambda: ratio_interval(years_power=0),
                "This compares the counts, but the periods differ in length. The years belong in "
                "each posterior's second number.",
            ),
            Mistake(
                "upside_down",
                lambda: 1 / ratio_interval()[::-1],
                "This is the later rate divided by the earlier one. Turn the ratio over.",
            ),
            Mistake(
                "tails_of_95",
                lambda: ratio_interval(0.95),
                "This interval holds 95%. The task asks for 90%.",
            ),
            Mistake(
                "tails_of_80",
                lambda: ratio_interval(0.8),
                "This interval leaves out 10% on *each* side, so it holds 80%.",
            ),
        ],
    ),
]
