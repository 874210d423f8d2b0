"""Lesson 02: grids, normalising, log space, and what a prior does."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import integrate, special, stats

import course
from autograde.checker import Case, Challenge, Choice, Function, Mistake, Step, Value, close
from course import binomial, data, grid
from course.goals import priors
from course.require import Array

LESSON = True


def ranges(rng: np.random.Generator) -> Iterator[Case]:
    """A plain range, then one for each way that rounding can add or lose a point."""

    def one() -> tuple[float, float, float, int]:
        low, steps = int(rng.integers(-9, 10)) / 10, int(rng.integers(3, 11))
        delta = float(rng.choice([0.1, 0.05, 0.2, 0.02]))
        return low, round(low + steps * delta, 6), delta, steps

    yield {"low": 0.0, "high": float(rng.integers(1, 3)), "delta": 0.25}
    traps: list[Callable[..., bool]] = [
        lambda low, high, delta, steps: len(np.arange(low, high + delta, delta)) > steps + 1,
        lambda low, high, delta, steps: int((high - low) / delta) < steps,
    ]
    for trips in traps:
        low, high, delta, _ = next(case for case in iter(one, None) if trips(*case))
        yield {"low": low, "high": high, "delta": delta}


def bump(size: int, rng: np.random.Generator) -> Array:
    """A lopsided curve that is zero at both ends, where the sum and the trapezoid rule agree."""
    t = np.linspace(0, 1, size)
    return t ** rng.uniform(2, 3) * (1 - t) ** rng.uniform(3, 5)


def curves(rng: np.random.Generator) -> Iterator[Case]:
    for size, delta in ((11, 0.5), (41, rng.uniform(0.01, 0.1)), (200, rng.uniform(2, 5))):
        yield {"values": bump(size, rng) * rng.uniform(300, 900), "delta": delta}


def log_curves(rng: np.random.Generator) -> Iterator[Case]:
    """Logs near zero, far below it, and far above it with too wide a range for any other shift."""
    for size, level, reach in (
        (41, -5, 1),
        (61, -rng.uniform(2000, 9000), 1),
        (400, rng.uniform(900, 2000), 12),
    ):
        z = reach * np.linspace(-rng.uniform(6, 7), rng.uniform(8, 9), size)
        yield {"log_values": level - z**2 / 2, "delta": round(rng.uniform(0.02, 0.4), 2)}


def surveys(rng: np.random.Generator) -> Iterator[Case]:
    for theta, n, share in (
        (np.linspace(0, 1, 51), int(rng.integers(15, 30)), 0.25),
        (np.linspace(0, 1, 201), int(rng.integers(40, 80)), 0.7),
        (np.linspace(0.1, 0.75, 131), int(rng.integers(250, 350)), 0.4),
    ):
        a, b = round(rng.uniform(2, 4), 1), round(rng.uniform(6, 12), 1)
        yield {"theta": theta, "x": round(share * n), "n": n, "a": a, "b": b}


def shifted_by(centre: Callable[[Array], float]) -> Callable[[Array, float], Array]:
    def density(logs: Array, delta: float) -> Array:
        heights = np.exp(logs - centre(logs))
        return np.asarray(heights / (heights.sum() * delta))

    return density


def scaled(values: Array, theta: Array) -> Array:
    return grid.normalize(values, theta[1] - theta[0])


def product(theta: Array, x: int, n: int, a: float, b: float) -> Array:
    return np.asarray(stats.beta.pdf(theta, a, b) * stats.binom.pmf(x, n, theta))


RATE = np.linspace(0, 5, 501)


@functools.cache
def seedling_logs(prior_sd: float = 1) -> Array:
    counts = data.load("fir")["count"].to_numpy()[:, None]
    log_likelihood = stats.poisson.logpmf(counts, RATE).sum(axis=0)
    return np.asarray(log_likelihood - (RATE / prior_sd) ** 2 / 2)


def seedlings(prior_sd: float = 1) -> Array:
    return grid.normalize_log(seedling_logs(prior_sd), RATE[1])


def seedling_likelihoods_added() -> Array:
    likelihoods = stats.poisson.pmf(data.load("fir")["count"].to_numpy()[:, None], RATE)
    return scaled(likelihoods.sum(axis=0) * stats.halfnorm.pdf(RATE), RATE)


STEP_LEFT_OUT = (
    "Your values add up to 1, so they are the probabilities of the grid points. A density has "
    "*area* 1, and area is height times width: divide by the sum times the step."
)
WRONG_SHIFT = (
    "After your shift the largest log can still be in the thousands, and `np.exp` of that is "
    "infinite. Tiny values may safely become 0, so choose the shift that protects the *peak*."
)


# Right answers as students might write them.
def make_grid__other(low: float, high: float, delta: float) -> Any:
    return [low + i * delta for i in range(round((high - low) / delta) + 1)]


def make_grid__half_step(low: float, high: float, delta: float) -> Any:
    return np.arange(low, high + delta / 2, delta)


def normalize_density__other(values: Any, delta: float) -> Any:
    values /= np.trapezoid(values, dx=delta)
    return pd.Series(values)


def normalize_density__simpson(values: Any, delta: float) -> Any:
    return tuple(values / integrate.simpson(values, dx=delta))


def grid_posterior__other(theta: Any, x: int, n: int, a: float, b: float) -> Any:
    logs = (x + a - 1) * np.log(theta) + (n - x + b - 1) * np.log1p(-theta)
    heights = np.exp(logs - logs.max())
    return heights / np.trapezoid(heights, theta)


def grid_posterior__loop(grid: Any, k: int, trials: int, a: float, b: float) -> Any:
    heights = [
        math.comb(trials, k) * t ** (k + a - 1) * (1 - t) ** (trials - k + b - 1) for t in grid
    ]
    return [height / sum(heights) / (grid[2] - grid[1]) for height in heights]


def density_from_logs__other(log_values: Any, delta: float) -> Any:
    return special.softmax(log_values) / delta


def seedling_posterior__other() -> Any:
    counts, rate = course.data.load("fir")["count"], np.linspace(0, 5, 501)
    heights = rate ** counts.sum() * np.exp(-len(counts) * rate - rate**2 / 2)
    return heights / heights.sum() / 0.01


EXERCISES = [
    Function(
        "make_grid",
        reference=grid.even,
        cases=ranges,
        other_answers=[make_grid__other, make_grid__half_step],
        steps=[
            Step("the number of steps", lambda low, high, delta: round((high - low) / delta)),
            Step("the number of points", lambda low, high, delta: len(grid.even(low, high, delta))),
        ],
        hints=[
            "`np.linspace(low, high, points)` includes both ends. How many points do you need?",
            "A fence of 4 panels has 5 posts. The number of steps is `(high - low) / delta`.",
            "That division can give 2.9999999999999996, so use `round`, not `int`.",
        ],
        explanation="Counting the points once and letting `linspace` place them keeps both ends, "
        "whatever rounding does to the step.",
        mistakes=[
            Mistake(
                "end_dropped",
                lambda low, high, delta: np.arange(low, high, delta),
                "`np.arange` stops before its end, so the grid has no point at `high`.",
            ),
            Mistake(
                "end_overshot",
                lambda low, high, delta: np.arange(low, high + delta, delta),
                "Extending `np.arange` by a step usually works, but here rounding lets in a point "
                "beyond `high`. Count the points and use `np.linspace`.",
            ),
            Mistake(
                "steps_for_points",
                lambda low, high, delta: np.linspace(low, high, round((high - low) / delta)),
                "You asked for as many points as there are steps. There is one point more.",
            ),
            Mistake(
                "steps_for_points",
                lambda low, high, delta: np.linspace(low, high, int((high - low) / delta)),
                "You asked for as many points as there are steps. There is one point more. Also "
                "use `round`, since `int` turns 2.9999999999999996 into 2.",
            ),
            Mistake(
                "count_truncated",
                lambda low, high, delta: np.linspace(low, high, int((high - low) / delta) + 1),
                "Here `(high - low) / delta` falls a hair below a whole number, and `int` cuts it "
                "down, which loses a point. Use `round`.",
            ),
        ],
    ),
    Function(
        "normalize_density",
        reference=grid.normalize,
        cases=curves,
        compare=close(rtol=0.005),
        plot_against="grid point",
        other_answers=[normalize_density__other, normalize_density__simpson],
        steps=[
            Step("the total of the heights", lambda values, delta: values.sum()),
            Step("the area under the curve", lambda values, delta: values.sum() * delta),
        ],
        hints=[
            "Picture a bar at each grid point, as high as the value and as wide as the step.",
            "The bars' total area is `np.sum(values) * delta`. What makes that area 1?",
        ],
        explanation="Dividing by the area changes the height of the curve and keeps its shape.",
        mistakes=[
            Mistake("step_left_out", lambda values, delta: values / values.sum(), STEP_LEFT_OUT),
            Mistake(
                "step_on_top",
                lambda values, delta: values / values.sum() * delta,
                "You multiplied by the step where you should divide. `a / b * c` means "
                "`(a / b) * c`, so put the whole area in brackets.",
            ),
            Mistake(
                "step_twice",
                lambda values, delta: values / (values.sum() * delta**2),
                "The step is used twice. With one parameter, each bar is one step wide.",
            ),
            Mistake(
                "divided_by_maximum",
                lambda values, delta: values / values.max(),
                "Dividing by the largest value makes the *peak* 1. A density has *area* 1, and "
                "its peak can be any height.",
            ),
        ],
    ),
    Choice(
        "halved_step",
        hints=[
            "The curve is the same curve on either grid. Which of the two numbers is its height?",
            "A grid point's probability is its density times the step.",
        ],
        explanation="The density belongs to the curve, so the grid does not change it. A point's "
        "probability is the area of its bar, and the bar is now half as wide.",
        mistakes=[
            Mistake(
                "density_as_probability",
                "a",
                "The probability does halve, but the density is probability *per unit of θ*, "
                "and the bar's width has halved too.",
            ),
            Mistake(
                "probability_as_density",
                "b",
                "If each point kept its probability, twice as many points would add up to 2.",
            ),
            Mistake(
                "density_doubles",
                "d",
                "That would be so if each bar had to keep its area. But its area is now shared "
                "with the new points beside it.",
            ),
        ],
    ),
    Function(
        "grid_posterior",
        reference=binomial.grid_posterior,
        shortcuts=[grid.posterior],
        cases=surveys,
        compare=close(rtol=0.002),
        plot_against="theta",
        other_answers=[grid_posterior__other, grid_posterior__loop],
        steps=[
            Step(
                "the prior density",
                lambda theta, x, n, a, b: stats.beta.pdf(theta, a, b),
                up_to="factor",
            ),
            Step(
                "the likelihood",
                lambda theta, x, n, a, b: stats.binom.pmf(x, n, theta),
                up_to="factor",
            ),
            Step("the unnormalised posterior", product, up_to="factor"),
        ],
        hints=[
            "The grid is given, so steps 2, 3 and 4 remain. Its step is `theta[1] - theta[0]`.",
            "`stats.beta.pdf(theta, a, b)` is the prior and `stats.binom.pmf(x, n, theta)` the "
            "likelihood. Multiply them, then normalise.",
        ],
        explanation="Prior times likelihood has the posterior's shape; the area fixes its height.",
        mistakes=[
            Mistake(
                "not_normalised",
                product,
                "This is prior times likelihood, which has the right shape but not area 1. "
                "The fourth step, normalising, is missing.",
            ),
            Mistake(
                "step_left_out",
                lambda *survey: product(*survey) / product(*survey).sum(),
                STEP_LEFT_OUT,
            ),
            Mistake(
                "step_assumed",
                lambda *survey: grid.normalize(product(*survey), 0.01),
                "This is normalised for a step of 0.01, the `delta` of the lesson. Take the step "
                "from the grid you are given: `theta[1] - theta[0]`.",
            ),
            Mistake(
                "prior_left_out",
                lambda theta, x, n, a, b: scaled(product(theta, x, n, 1, 1), theta),
                "This is the normalised likelihood: `a` and `b` have no effect on it. Multiply by "
                "the prior.",
            ),
            Mistake(
                "prior_added",
                lambda theta, x, n, a, b: scaled(
                    stats.beta.pdf(theta, a, b) + stats.binom.pmf(x, n, theta), theta
                ),
                "You added the prior and the likelihood. Bayes' formula multiplies them; only "
                "their logs are added.",
            ),
            Mistake(
                "a_and_b_swapped",
                lambda theta, x, n, a, b: scaled(product(theta, x, n, b, a), theta),
                "Your prior is Beta(b, a). `a` goes with the successes and comes first.",
            ),
            Mistake(
                "successes_and_failures_swapped",
                lambda theta, x, n, a, b: scaled(product(theta, n - x, n, a, b), theta),
                "Your likelihood treats `x` as the failures. θ is the probability of each of the "
                "`x` successes, and 1 − θ that of each of the `n - x` failures.",
            ),
            Mistake(
                "step_assumed",
                lambda theta, *rest: grid.normalize(product(theta, *rest), 1 / len(theta)),
                "Your step is 1 over the number of points. There is one step fewer than there "
                "are points, and the grid need not run from 0 to 1: use `theta[1] - theta[0]`.",
            ),
            Mistake(
                "step_assumed",
                lambda theta, *rest: grid.normalize(
                    product(theta, *rest), np.ptp(theta) / len(theta)
                ),
                "You divided the range by the number of points. There is one step fewer.",
            ),
        ],
    ),
    Function(
        "density_from_logs",
        reference=grid.normalize_log,
        cases=log_curves,
        compare=close(rtol=0.002),
        plot_against="grid point",
        other_answers=[density_from_logs__other],
        steps=[
            Step("the array of shifted logs", lambda logs, delta: logs - logs.max()),
            Step(
                "the unnormalised density",
                lambda logs, delta: np.exp(logs - logs.max()),
                up_to="factor",
            ),
        ],
        hints=[
            "Adding a constant to every log multiplies every value by a constant, and "
            "normalising undoes that. Which constant would make `np.exp` safe?",
            "Subtract `np.max(log_values)`, exponentiate, then normalise as before.",
        ],
        explanation="After the shift the largest value is exactly 1. Whatever still underflows is "
        "over 300 orders of magnitude smaller, and does not matter.",
        mistakes=[
            Mistake(
                "underflow",
                lambda logs, delta: np.exp(logs) / (np.exp(logs).sum() * delta),
                "`np.exp` of a very negative number is 0, so you divided 0 by 0. Shift the logs "
                "*before* you exponentiate.",
            ),
            Mistake(
                "not_normalised",
                lambda logs, delta: np.exp(logs - logs.max()),
                "The shift is right, but it only makes the peak 1. Now divide by the area.",
            ),
            Mistake(
                "step_left_out",
                lambda logs, delta: grid.normalize_log(logs, 1),
                STEP_LEFT_OUT,
            ),
            Mistake(
                "logs_normalised",
                lambda logs, delta: logs / (logs.sum() * delta),
                "You normalised the logs themselves. The density is proportional to their "
                "exponentials.",
            ),
            Mistake(
                "logs_normalised",
                lambda logs, delta: (logs - logs.max()) / ((logs - logs.max()).sum() * delta),
                "The shift is right, but these are still logs. Exponentiate before you normalise.",
            ),
            Mistake("underflow", shifted_by(np.min), WRONG_SHIFT),
            Mistake("underflow", shifted_by(np.mean), WRONG_SHIFT),
        ],
    ),
    Choice(
        "rising_at_the_edge",
        hints=[
            "What would the curve do just to the right of the last grid point?",
            "Can a rate be above 2? Compare that with a proportion above 1.",
        ],
        explanation="A density that is still high where the grid stops goes on beyond it, unless "
        "the parameter itself stops there, as a proportion does at 0 and 1.",
        mistakes=[
            Mistake(
                "edge_taken_for_mode",
                "a",
                "2 is only the highest point *that you looked at*. The curve is still rising.",
            ),
            Mistake(
                "finer_for_wider",
                "c",
                "A smaller step adds points between 0 and 2, but the missing mass is above 2.",
            ),
            Mistake(
                "area_taken_for_proof",
                "d",
                "Normalising makes the area 1 on any grid, however bad, so it proves nothing.",
            ),
        ],
    ),
    Challenge(
        "overruling_prior",
        goal=priors.OVERRULE,
        hints=[
            "A prior pulls hardest when its mean is far from the data's 0.14. How far may it be?",
            "Keep `a` equal to `b`, and raise both until the second condition is met.",
        ],
        explanation="It takes a prior worth 46 imaginary people, half of them left-handed, "
        "to drag 50 real ones above 0.25. A prior's weight is measured in the same unit as data.",
        mistakes=[
            Mistake(
                "too_weak",
                {"a": 5, "b": 5},
                "The data still win. Move the prior mean `a / (a + b)` up to 0.5, and add weight.",
            ),
            Mistake(
                "too_strong",
                {"a": 40, "b": 40},
                "This overrules the data with weight to spare. Lower `a` and `b` together.",
            ),
            Mistake(
                "mean_too_high",
                {"a": 30, "b": 10},
                "This prior expects most people to be left-handed. Keep `a` no larger than `b`.",
            ),
        ],
    ),
    Challenge(
        "reconciling_sample",
        goal=priors.RECONCILE,
        hints=[
            "Watch the gap as you double `n`. By what factor does it shrink?",
            "The gap falls roughly as 1 / n, so the answer is well over a thousand.",
        ],
        explanation="A prior's pull fades as 1 / n. Data always win in the end against priors like "
        "these, but the end can be a long way off.",
        mistakes=[
            Mistake("too_few", {"n": 200}, "The two priors still show. It takes more people."),
            Mistake("too_many", {"n": 3000}, "They agree, but a smaller survey would have done."),
        ],
    ),
    Value(
        "seedling_posterior",
        reference=seedlings,
        compare=close(rtol=0.005, atol=1e-4),
        other_answers=[seedling_posterior__other],
        steps=[
            Step(
                "the log of the prior density",
                lambda: stats.halfnorm.logpdf(RATE),
                up_to="constant",
            ),
            Step(
                "the log likelihood of all the plots",
                lambda: seedling_logs(np.inf),
                up_to="constant",
            ),
            Step("the log of the unnormalised posterior", seedling_logs, up_to="constant"),
        ],
        hints=[
            "The plots are independent, so their log likelihoods add. For one plot it is "
            "`stats.poisson.logpmf(count, rate)`, an array over the grid. Loop over `counts`.",
            "Add `stats.halfnorm.logpdf(rate)` once, then turn the logs into a density.",
        ],
        explanation="The same four steps fit a model that has no textbook formula. The posterior "
        "peaks at 2.06, a little below the sample mean of 2.14, as the prior favours low rates.",
        mistakes=[
            Mistake(
                "prior_left_out",
                lambda: seedlings(prior_sd=np.inf),
                "This is the normalised likelihood. The prior is missing.",
            ),
            Mistake(
                "prior_for_each_plot",
                lambda: seedlings(prior_sd=50**-0.5),
                "You counted the prior once for every plot. There is one rate, so one prior term.",
            ),
            Mistake(
                "likelihoods_added",
                seedling_likelihoods_added,
                "You added the plots' likelihoods. Independent likelihoods multiply, which means "
                "that their *logs* add.",
            ),
            Mistake("step_left_out", lambda: seedlings() * RATE[1], STEP_LEFT_OUT),
        ],
    ),
]
