"""Lesson 03: point estimates, spread, and three kinds of interval from a grid."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import integrate, stats
from scipy.special import ndtri

from autograde.checker import Case, Challenge, Choice, Function, Mistake, Step, Value, close
from course import data, grid, summary
from course.goals import intervals
from course.require import Array

LESSON = True

Pair = tuple[float, float]


def step(theta: Array) -> float:
    return float(theta[1] - theta[0])


def grid_steps(count: float) -> Callable[[Case], float]:
    """A tolerance of so many steps of the case's grid."""
    return lambda case: count * step(case["theta"])


def skewed(rng: np.random.Generator, *sizes: int) -> Iterator[Case]:
    """Three densities that are zero at both ends, each on its own range, one skewed to the left."""
    low = float(rng.integers(-6, -2))
    ranges: list[Pair] = [
        (0, 1),
        (low, low + int(rng.integers(7, 12))),
        (20, int(rng.integers(60, 90))),
    ]
    for size, ends, direction in zip(sizes, ranges, (1, -1, 1), strict=True):
        theta, t = np.linspace(*ends, size), np.linspace(0, 1, size)[::direction]
        heights = t ** rng.uniform(2, 2.4) * (1 - t) ** rng.uniform(7, 9)
        yield {"theta": theta, "density": grid.normalize(heights, step(theta))}


def densities(rng: np.random.Generator) -> Iterator[Case]:
    return skewed(rng, 11, 81, 301)


def densities_and_masses(rng: np.random.Generator) -> Iterator[Case]:
    masses = 0.9, int(rng.integers(50, 66)) / 100, int(rng.integers(94, 98)) / 100
    for case, mass in zip(skewed(rng, 101, 801, 1501), masses, strict=True):
        yield case | {"mass": mass}


def densities_and_boundaries(rng: np.random.Generator) -> Iterator[Case]:
    for case, level in zip(skewed(rng, 21, 41, 61), (0.3, 0.25, 0.7), strict=True):
        near = summary.quantile(case["theta"], case["density"], level + rng.uniform(0, 0.1))
        yield case | {"boundary": float(case["theta"][np.abs(case["theta"] - near).argmin()])}
    # On a steep flank, the bars on either side of the boundary's are far from its height.
    steep = next(skewed(rng, 21, 41, 61))
    yield steep | {"boundary": float(steep["theta"][2])}


def spread(theta: Array, weights: Array, centre: float) -> float:
    return float(np.sum((theta - centre) ** 2 * weights))


def spread_about(centre: Callable[[Array, Array], float]) -> Callable[[Array, Array], float]:
    return lambda theta, density: spread(theta, density * step(theta), centre(theta, density))


def between(theta: Array, density: Array, low: float, high: float) -> Pair:
    return summary.quantile(theta, density, low), summary.quantile(theta, density, high)


def normal_interval(theta: Array, density: Array, mass: float) -> Pair:
    reach = ndtri((1 + mass) / 2) * np.sqrt(summary.variance(theta, density))
    return summary.mean(theta, density) - reach, summary.mean(theta, density) + reach


def span(points: Array) -> Pair:
    return points[0], points[-1]


def by_height(theta: Array, density: Array, mass: float, direction: int) -> Array:
    """The points that hold `mass`, in order of height: tallest first if `direction` is -1."""
    order = np.argsort(direction * density)
    return np.asarray(theta[order[density[order].cumsum() <= mass * density.sum()]])


def water_line(theta: Array, density: Array, mass: float) -> float:
    """The height of the bar with which the tallest ones come to hold `mass`."""
    return float(np.sort(density)[::-1][len(by_height(theta, density, mass, -1))])


def first_reaching(running_total: Array, mass: float) -> NDArray[np.intp]:
    """The positions at which a running total reaches the two equal-tailed levels."""
    return np.asarray(np.searchsorted(running_total, [(1 - mass) / 2, (1 + mass) / 2]))


RATE = np.linspace(0.00005, 0.03, 600)
TARGET_HOURS = 150


@functools.cache
def waits() -> Array:
    failures = data.load("air_conditioning")
    return np.asarray(failures["hours"][failures["aircraft"] == 9])


def rate_logs(prior_rate: float = 50) -> Array:
    hours = waits()
    return np.asarray(len(hours) * np.log(RATE) - (hours.sum() + prior_rate) * RATE)


def rate_posterior(prior_rate: float = 50) -> Array:
    return grid.normalize_log(rate_logs(prior_rate), step(RATE))


def meets_target(prior_rate: float = 50) -> float:
    return summary.probability_below(RATE, rate_posterior(prior_rate), 1 / TARGET_HOURS)


STEP_ASSUMED = (
    "This uses the lesson's `delta` of 0.01. Take the step from the grid you are given: "
    "`theta[1] - theta[0]`."
)
PRIOR_LEFT_OUT = (
    "The prior has had no effect. Either it is missing, or it is nearly flat because its mean and "
    "its rate are mixed up: SciPy's `scale` is the mean, 0.02."
)

# Right answers as students might write them.
EXACT = stats.gamma(13, scale=1 / 1347)


def grid_mode__other(theta: Any, density: Any) -> Any:
    return max(zip(density, theta, strict=True))[1]


def grid_mode__mask(theta: Any, density: Any) -> Any:
    return theta[density == density.max()]


def grid_variance__other(theta: Any, density: Any) -> Any:
    return np.trapezoid(theta**2 * density, theta) - np.trapezoid(theta * density, theta) ** 2


def grid_variance__weights(theta: Any, density: Any) -> Any:
    return np.cov(theta, aweights=density, ddof=0)


def grid_interval__other(theta: Any, density: Any, mass: float) -> Any:
    return np.interp([0.5 - mass / 2, 0.5 + mass / 2], density.cumsum() / density.sum(), theta)


def grid_interval__last_point_below(theta: Any, density: Any, mass: float) -> Any:
    below = density.cumsum() / density.sum()
    return [theta[below <= level][-1] for level in ((1 - mass) / 2, (1 + mass) / 2)]


def grid_interval__weighted_quantiles(theta: Any, density: Any, mass: float) -> Any:
    levels = [(1 - mass) / 2, (1 + mass) / 2]
    return np.quantile(theta, levels, weights=density, method="inverted_cdf")


def probability_below__other(theta: Any, density: Any, boundary: float) -> Any:
    return np.trapezoid(density[theta <= boundary], theta[theta <= boundary])


def probability_below__average(theta: Any, density: Any, boundary: float) -> Any:
    return (density[theta < boundary].sum() + density[theta <= boundary].sum()) / 2 / density.sum()


def probability_below__simpson(theta: Any, density: Any, boundary: float) -> Any:
    return integrate.simpson(density[theta <= boundary], x=theta[theta <= boundary])


def grid_hdi__other(theta: Any, density: Any, mass: float) -> Any:
    low = high = int(density.argmax())
    while density[low : high + 1].sum() < mass * density.sum():
        if density[low - 1] > density[high + 1]:
            low -= 1
        else:
            high += 1
    return theta[low], theta[high]


def grid_hdi__just_under(theta: Any, density: Any, mass: float) -> Any:
    order = np.argsort(-density)
    inside = theta[order[density[order].cumsum() <= mass * density.sum()]]
    return [inside.min(), inside.max()]


def grid_hdi__shortest(theta: Any, density: Any, mass: float) -> Any:
    """Many pairs of grid points tie for shortest, and this takes the first."""
    below = density.cumsum() / density.sum()
    ends = np.searchsorted(below, below + mass)
    pairs = [(start, end) for start, end in enumerate(ends) if end < len(theta)]
    start, end = min(pairs, key=lambda pair: pair[1] - pair[0])
    return theta[start], theta[end]


def aircraft_nine_interval__other() -> Any:
    return EXACT.interval(0.9)


def aircraft_nine_interval__typed() -> Any:
    return [0.0057, 0.0144]


def aircraft_nine_meets_target__other() -> Any:
    return stats.invgamma.sf(150, 13, scale=1347)


def aircraft_nine_meets_target__plain_sum() -> Any:
    return EXACT.pdf(RATE)[1 / RATE > 150].sum() * 0.00005


EXERCISES = [
    Function(
        "grid_mode",
        reference=summary.mode,
        cases=densities,
        compare=close(atol=grid_steps(0.51)),
        other_answers=[grid_mode__other, grid_mode__mask],
        steps=[Step("the position of the peak", lambda theta, density: density.argmax())],
        hints=[
            "The mode is a value of θ, so it comes from `theta`. `density` says which one.",
            "`np.argmax(density)` is the position of the highest value.",
        ],
        explanation="`argmax` finds the peak's position, and the grid turns that into a value of "
        "θ. The result is only as precise as the step.",
        mistakes=[
            Mistake(
                "index_for_mode",
                lambda theta, density: density.argmax(),
                "This is the peak's *position* in the array. Which value of θ is at that position?",
            ),
            Mistake(
                "height_for_mode",
                lambda theta, density: density.max(),
                "This is how *high* the peak is. The mode is *where* it is.",
            ),
            Mistake(
                "grid_assumed_to_start_at_zero",
                lambda theta, density: density.argmax() * step(theta),
                "Position times step works only for a grid that starts at 0. Look the point up in "
                "`theta`.",
            ),
            Mistake(
                "mean_for_mode",
                summary.mean,
                "This is the mean. In a skewed density it lies away from the peak.",
            ),
        ],
    ),
    Function(
        "grid_variance",
        reference=summary.variance,
        cases=densities,
        compare=close(rtol=0.002),
        other_answers=[grid_variance__other, grid_variance__weights],
        steps=[
            Step(
                "the probability of each grid point", lambda theta, density: density * step(theta)
            ),
            Step("the posterior mean", summary.mean),
            Step(
                "each point's squared distance from the mean",
                lambda theta, density: (theta - summary.mean(theta, density)) ** 2,
            ),
        ],
        hints=[
            "You need two sums: first the mean, then the average squared distance from it.",
            "In both, weight each point by its probability: `density * (theta[1] - theta[0])`.",
        ],
        explanation="The average of anything under the posterior is its value at each point, times "
        "that point's probability, added up. The mean of θ² minus the squared mean is the same.",
        mistakes=[
            Mistake(
                "sd_for_variance",
                lambda theta, density: np.sqrt(summary.variance(theta, density)),
                "This is the standard deviation. The variance has no square root.",
            ),
            Mistake(
                "mean_not_subtracted",
                spread_about(lambda theta, density: 0),
                "This is the average of θ², which measures distance from 0. The variance measures "
                "distance from the mean.",
            ),
            Mistake(
                "mean_not_squared",
                lambda theta, density: (
                    spread(theta, density * step(theta), 0) - summary.mean(theta, density)
                ),
                "You subtracted the mean from the average of θ². The units do not match: one is "
                "squared and the other is not.",
            ),
            Mistake(
                "step_left_out",
                lambda theta, density: spread(theta, density, summary.mean(theta, density)),
                "Your squared distances are weighted by densities. A point's probability is its "
                "density *times the step*.",
            ),
            Mistake(
                "step_left_out",
                lambda theta, density: spread(theta, density, theta @ density),
                "Both of your sums are weighted by densities. A point's probability is its "
                "density *times the step*.",
            ),
            Mistake(
                "step_left_out",
                spread_about(lambda theta, density: float(theta @ density)),
                "The sum for the mean needs the step too.",
            ),
            Mistake(
                "step_assumed",
                lambda theta, density: spread(theta, density * 0.01, theta @ density * 0.01),
                STEP_ASSUMED,
            ),
            Mistake(
                "centred_on_the_grid",
                spread_about(lambda theta, density: float(theta.mean())),
                "`theta.mean()` is only the middle of the grid. The posterior mean weights each "
                "point by its probability.",
            ),
            Mistake(
                "variance_of_heights",
                lambda theta, density: density.var(),
                "This is the variance of the curve's *heights*. You want that of θ, with the "
                "heights as weights.",
            ),
            Mistake(
                "step_assumed",
                lambda theta, density: spread(theta, density * 0.01, summary.mean(theta, density)),
                STEP_ASSUMED,
            ),
            Mistake(
                "lesson_mean_used",
                spread_about(lambda theta, density: 8 / 61),
                "This uses the lesson's `mean` of 0.131. Compute the mean of the density that you "
                "are given.",
            ),
        ],
    ),
    Function(
        "grid_interval",
        reference=summary.interval,
        shortcuts=[summary.quantile],
        cases=densities_and_masses,
        compare=close(atol=grid_steps(1.6)),
        other_answers=[
            grid_interval__other,
            grid_interval__last_point_below,
            grid_interval__weighted_quantiles,
        ],
        steps=[
            Step(
                "the running total of probability",
                lambda theta, density, mass: density.cumsum() * step(theta),
            ),
            Step("the level of the lower end", lambda theta, density, mass: (1 - mass) / 2),
            Step("the level of the upper end", lambda theta, density, mass: (1 + mass) / 2),
        ],
        hints=[
            "The interval leaves out `1 - mass` in all. How much is that on each side?",
            "Make the running total with this grid's own step. For each end, find the first "
            "point at which it reaches the level that you need.",
            "If `below` is your running total, `theta[below >= level][0]` is that point.",
        ],
        explanation="The two ends are quantiles. For a mass of 0.9 the missing 10% is split in "
        "two, so their levels are 5% and 95%.",
        mistakes=[
            Mistake(
                "tails_not_halved",
                lambda theta, density, mass: between(theta, density, 1 - mass, mass),
                "You left out `1 - mass` on *each* side, so asking for 90% gives 80%. The two "
                "tails share that amount.",
            ),
            Mistake(
                "tails_halved_twice",
                lambda theta, density, mass: summary.interval(theta, density, (1 + mass) / 2),
                "Your tails are half as large as they should be, so asking for 90% gives 95%.",
            ),
            Mistake(
                "mass_ignored",
                lambda theta, density, mass: summary.interval(theta, density, 0.9),
                "This is always the 90% interval. Work out the two levels from `mass`.",
            ),
            Mistake(
                "mass_ignored",
                lambda theta, density, mass: summary.interval(theta, density, 0.95),
                "This is always the 95% interval. Work out the two levels from `mass`.",
            ),
            Mistake(
                "wrong_tail",
                lambda theta, density, mass: between(theta, density, (1 - mass) / 2, mass),
                "The lower end is right. The upper end has `mass` below it, but it needs the "
                "lower tail below it as well.",
            ),
            Mistake(
                "density_ignored",
                lambda theta, density, mass: summary.interval(theta, np.ones_like(theta), mass),
                "These are quantiles of the grid points, as if all were equally probable. Use the "
                "running total of the density.",
            ),
            Mistake(
                "normal_assumed",
                normal_interval,
                "The mean plus or minus so many sd has equal tails only for a normal curve. This "
                "one is skewed, so use its quantiles.",
            ),
            Mistake(
                "indices_for_ends",
                lambda theta, density, mass: first_reaching(density.cumsum() * step(theta), mass),
                "These are *positions* in the array. Which values of θ are at those positions?",
            ),
            Mistake(
                "quantiles_of_heights",
                lambda theta, density, mass: np.quantile(density, [(1 - mass) / 2, (1 + mass) / 2]),
                "These are quantiles of the curve's *heights*. The ends are values of θ: find "
                "them from the running total.",
            ),
            Mistake(
                "step_assumed",
                lambda theta, density, mass: theta.take(
                    first_reaching(density.cumsum() * 0.01, mass), mode="clip"
                ),
                STEP_ASSUMED,
            ),
        ],
    ),
    Choice(
        "credible_interval_meaning",
        hints=[
            "The interval holds 90% of the posterior. What is the posterior a distribution *of*?",
            "θ is the share in the population, not the share in any one class.",
        ],
        explanation="A credible interval is a direct statement about the parameter, given these "
        "data, this model and this prior.",
        mistakes=[
            Mistake(
                "parameter_for_data",
                "a",
                "That is a prediction about new classes. They vary by chance around θ, so they "
                "need a wider interval, which lesson 6 finds.",
            ),
            Mistake(
                "interval_taken_as_flat",
                "b",
                "Look at the curve: it is several times as high at 0.12 as at 0.21.",
            ),
            Mistake(
                "repeated_surveys",
                "d",
                "The posterior is about θ given the one class that we saw, not about repeated "
                "surveys. And 0.131 is only our estimate, which other classes need not agree with.",
            ),
        ],
    ),
    Function(
        "probability_below",
        reference=summary.probability_below,
        shortcuts=[summary.probability, summary.cdf],
        cases=densities_and_boundaries,
        # A sixth of the error that the exercise is about, which leaves room for Simpson's rule.
        compare=close(atol=lambda case: case["density"].max() * step(case["theta"]) / 12),
        other_answers=[
            probability_below__other,
            probability_below__average,
            probability_below__simpson,
        ],
        steps=[
            Step(
                "the total height of the bars wholly below the boundary",
                lambda theta, density, at: density[theta < at].sum(),
            ),
            Step(
                "the share of the boundary's bar that counts",
                lambda theta, density, at: density[theta == at].sum() / 2,
            ),
        ],
        hints=[
            "Look at the bar that the dashed line runs through. How much of it is on the left?",
            "Add the bars below the boundary in full, and the right part of the one on it. "
            "`np.argmin(np.abs(theta - boundary))` is that one's position.",
        ],
        explanation="The boundary cuts its own bar in two, so half of that bar counts. This is the "
        "trapezoid rule, and it turns 0.2066 into 0.2493 with no more grid points.",
        mistakes=[
            Mistake(
                "boundary_cell_dropped",
                lambda theta, density, at: density[theta < at].sum() * step(theta),
                "This is the sum that fell short: it stops half a step before the boundary.",
            ),
            Mistake(
                "boundary_cell_counted_whole",
                lambda theta, density, at: density[theta <= at].sum() * step(theta),
                "You counted all of the boundary's bar, but part of it lies above the boundary.",
            ),
            Mistake(
                "trapezoids_stop_early",
                lambda theta, density, at: np.trapezoid(density[theta < at], theta[theta < at]),
                "The trapezoid rule is a good idea, but it stops at the last point you give it. "
                "Include the boundary point.",
            ),
            Mistake(
                "wrong_tail",
                lambda theta, density, at: summary.probability(theta, density, low=at),
                "This is the probability *above* the boundary.",
            ),
            Mistake(
                "step_left_out",
                lambda theta, density, at: (
                    summary.probability_below(theta, density, at) / step(theta)
                ),
                "You added the right heights, but a probability is an area. Bring in the step.",
            ),
            Mistake(
                "step_assumed",
                lambda theta, density, at: (
                    summary.probability_below(theta, density, at) / step(theta) * 0.01
                ),
                STEP_ASSUMED,
            ),
        ],
    ),
    Function(
        "grid_hdi",
        reference=summary.hdi,
        cases=densities_and_masses,
        # Near the shortest interval the length hardly changes, so many pairs of points tie.
        compare=close(atol=lambda case: np.sqrt(len(case["theta"])) / 2 * step(case["theta"])),
        other_answers=[grid_hdi__other, grid_hdi__just_under, grid_hdi__shortest],
        steps=[
            Step(
                "the list of heights from the tallest down",
                lambda theta, density, mass: np.sort(density)[::-1],
            ),
            Step(
                "the running total of probability from the tallest bar down",
                lambda theta, density, mass: np.sort(density)[::-1].cumsum() * step(theta),
            ),
            Step("the height at which the line stops", water_line),
        ],
        hints=[
            "Lowering the line takes in the grid points from the tallest to the shortest.",
            "Sort the densities downwards, and keep a running total of their probabilities. The "
            "line stops at the density where that total reaches `mass`.",
            "The interval runs from the first to the last of `theta[density >= line]`.",
        ],
        explanation="The tallest bars gather probability fastest, so they need the least width. "
        "Trying every interval that holds `mass` and keeping the shortest gives the same result.",
        mistakes=[
            Mistake(
                "equal_tails",
                summary.interval,
                "This is the equal-tailed interval. The HDI has equal *heights* at its ends, and "
                "its tails can differ.",
            ),
            Mistake(
                "height_for_mass",
                lambda theta, density, mass: span(theta[density >= (1 - mass) * density.max()]),
                "You set the line at a fraction of the peak's height. It belongs wherever the "
                "points above it hold `mass` of the *probability*.",
            ),
            Mistake(
                "points_counted",
                lambda theta, density, mass: span(theta[density >= np.quantile(density, 1 - mass)]),
                "You kept `mass` of the grid *points*. Tall points hold more probability than "
                "short ones, so add up their probabilities.",
            ),
            Mistake(
                "mass_ignored",
                lambda theta, density, mass: summary.hdi(theta, density, 0.9),
                "This is always the 90% interval. Use `mass`.",
            ),
            Mistake(
                "ends_in_order_of_height",
                lambda theta, density, mass: span(by_height(theta, density, mass, -1)),
                "One of your ends is the peak. Your points are still in order of height, so the "
                "first and the last are not the leftmost and the rightmost.",
                credit=0,  # the other end is right only by luck
            ),
            Mistake(
                "shortest_bars_first",
                lambda theta, density, mass: span(np.sort(by_height(theta, density, mass, 1))),
                "This is the whole grid. Sorting goes *upwards* by default, which takes in the "
                "tails first. Start from the tallest bar.",
            ),
        ],
    ),
    Challenge(
        "interval_splitting_prior",
        goal=intervals.DIFFER,
        hints=[
            "The intervals agree for a symmetric posterior. Where must the peak be for the curve "
            "to be as lopsided as possible?",
            "Push the peak against 0 by taking `a` well below 1. Then choose `b` for the mean.",
        ],
        explanation="The two kinds part when the posterior is strongly skewed, as it is when few "
        "counts leave it pressed against an edge. That is when it matters which one you report.",
        mistakes=[
            Mistake(
                "too_symmetric",
                {"a": 5, "b": 5},
                "The posterior is still too symmetric. Give the prior fewer imaginary "
                "left-handers, so that the peak moves towards the edge.",
            ),
            Mistake(
                "mean_too_low",
                {"a": 0.2, "b": 20},
                "The intervals differ, but this prior expects hardly any left-handers. Lower `b`.",
            ),
        ],
    ),
    Value(
        "aircraft_nine_interval",
        reference=lambda: summary.interval(RATE, rate_posterior(), 0.9),
        compare=close(rtol=0.005, atol=1.6 * step(RATE)),
        other_answers=[aircraft_nine_interval__other, aircraft_nine_interval__typed],
        steps=[
            Step("the log of the prior density", lambda: -50 * RATE, up_to="constant"),
            Step("the log likelihood of all the waits", lambda: rate_logs(0), up_to="constant"),
            Step("the log of the unnormalised posterior", rate_logs, up_to="constant"),
            Step("the posterior density", rate_posterior),
        ],
        hints=[
            "One wait adds `np.log(rate) - rate * wait` to the log likelihood. The log prior is "
            "`-50 * rate`, plus a constant that you can drop.",
            "`course.grid.normalize_log(logs, step)` gives the density, and "
            "`course.summary.interval(rate, density, 0.9)` the interval.",
        ],
        explanation="Twelve failures leave the rate uncertain by a factor of 2.5: from 5.7 to 14.4 "
        "failures in 1,000 hours. This prior is conjugate, so you can confirm it with the exact "
        "posterior, `stats.gamma(13, scale=1 / 1347)`.",
        mistakes=[
            Mistake(
                "prior_left_out",
                lambda: summary.interval(RATE, rate_posterior(0), 0.9),
                PRIOR_LEFT_OUT,
            ),
            Mistake(
                "prior_for_each_wait",
                lambda: summary.interval(RATE, rate_posterior(12 * 50), 0.9),
                "You counted the prior once for every wait. There is one rate, so one prior term.",
            ),
            Mistake(
                "rate_for_scale",
                lambda: span(RATE[-2:]),
                "Your posterior is piled against the end of the grid. One cause is giving SciPy's "
                "`expon` the rate itself: it takes `scale=1 / rate`, by keyword.",
            ),
            Mistake(
                "tails_not_halved",
                lambda: summary.interval(RATE, rate_posterior(), 0.8),
                "This leaves 10% on each side, so it holds 80%.",
            ),
            Mistake(
                "tails_halved_twice",
                lambda: summary.interval(RATE, rate_posterior(), 0.95),
                "This leaves 2.5% on each side, so it holds 95%.",
            ),
            Mistake(
                "highest_density",
                lambda: summary.hdi(RATE, rate_posterior(), 0.9),
                "This is the highest-density interval. The task asks for equal tails.",
            ),
            Mistake(
                "prior_mean_for_loc",
                lambda: summary.interval(RATE, rate_posterior(1) * (RATE >= 0.02), 0.9),
                "Your prior rules out every rate below 0.02. The second argument of SciPy's "
                "`expon` is `loc`, which shifts it: pass `scale` by keyword.",
            ),
        ],
    ),
    Value(
        "aircraft_nine_meets_target",
        reference=meets_target,
        compare=close(rtol=0.03),  # on so fine a grid, a plain sum will do
        other_answers=[aircraft_nine_meets_target__other, aircraft_nine_meets_target__plain_sum],
        steps=[
            Step("the posterior density of the rate", rate_posterior),
            Step("the rate that just meets the target", lambda: 1 / TARGET_HOURS),
        ],
        hints=[
            "You need no new posterior. For which values of λ is 1 / λ over 150?",
            "Long waits mean a *low* rate. This is a defined-boundary interval for λ.",
        ],
        explanation="A statement about 1 / λ is a statement about λ, with the inequality turned "
        "round. There is about one chance in eight that this aircraft meets the target.",
        mistakes=[
            Mistake(
                "wrong_tail",
                lambda: 1 - meets_target(),
                "This is the probability that it *misses* the target. The longer the waits, the "
                "lower the rate.",
            ),
            Mistake("prior_left_out", lambda: meets_target(0), PRIOR_LEFT_OUT),
            Mistake(
                "next_wait_for_mean_wait",
                lambda: grid.integrate(np.exp(-TARGET_HOURS * RATE) * rate_posterior(), RATE),
                "This is the chance that *one* wait lasts over 150 hours. The target is about the "
                "*mean* wait, 1 / λ.",
            ),
            Mistake(
                "share_of_waits",
                lambda: np.mean(waits() > TARGET_HOURS),
                "This is the share of the recorded waits that were over 150 hours. The target is "
                "about their long-run *mean*, 1 / λ, so use the posterior.",
            ),
            Mistake(
                "boundary_not_inverted",
                lambda: summary.probability(RATE, rate_posterior(), high=TARGET_HOURS),
                "The probability is not that close to 1. Check the units of your boundary: 150 is "
                "in hours, and the grid is in failures per hour.",
            ),
        ],
    ),
    Choice(
        "summary_that_inverts",
        hints=[
            "Turning values upside down reverses their order, and stretches some distances more "
            "than others. Which summary depends on order alone?",
            "Try it on the three numbers 1, 2 and 10.",
        ],
        explanation="Half of the probability is on each side of the median, on either scale: 106 "
        "hours here. The same goes for every quantile, so the equal-tailed interval inverts too, "
        "to 69 to 175 hours. The HDI does not.",
        mistakes=[
            Mistake(
                "function_of_mean",
                "a",
                "Low rates become very long times, which pull the mean up. Here the mean of "
                "1 / λ is 112 hours, but 1 over the mean of λ is 104.",
            ),
            Mistake(
                "function_of_mode",
                "c",
                "A density is probability per unit, and inverting stretches the units unevenly, "
                "so the peak moves. It is at 96 hours, but 1 over the mode of λ is 112.",
            ),
            Mistake(
                "all_summaries_invert",
                "d",
                "All three would follow a change of units, such as hours to days. But 1 / λ is a "
                "curve: the mean of 1 and 4 is 2.5, and the mean of 1 and 1/4 is not 1/2.5.",
            ),
        ],
    ),
]
