"""Homework 3: writing Stan programs and using their draws, on explosions in coal mines."""

import functools
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

import course
from autograde.assignment import given
from autograde.checker import Case, Choice, Function, Mistake, StanProgram, Step, Value, close
from course import draws, summary, trend
from course.require import Array

INTERCEPT, SLOPE = np.linspace(-1.5, 2.5, 161), np.linspace(-0.55, 0.45, 251)


def records(rng: np.random.Generator) -> Iterator[Case]:
    """Each has an empty year, dates outside the range, and dates late in their year."""
    for span, size in ((4, 3), (12, 20), (60, 90)):
        first = int(rng.integers(1860, 1895))
        last = first + span - 1
        years = [first - 1, first, last, last + 1, *rng.integers(first + 2, last + 1, size)]
        dates = np.sort(years + rng.uniform(0.55, 0.95, len(years)).round(2))
        yield {"dates": dates, "first": first, "last": last}


def empty_years_dropped(dates: Array, first: int, last: int) -> Case:
    right: Case = trend.yearly_data(dates, first, last)
    kept = right["y"] > 0
    return {"n": kept.sum(), "y": right["y"][kept], "t": right["t"][kept]}


def empty_counts_dropped(dates: Array, first: int, last: int) -> Case:
    return trend.yearly_data(dates, first, last) | {
        "y": empty_years_dropped(dates, first, last)["y"]
    }


def counts(rng: np.random.Generator) -> Iterator[Case]:
    for n in (5, 14):
        yield {"n": n, "y": 1 + rng.poisson(2, n)}


def falling_counts(rng: np.random.Generator) -> Iterator[Case]:
    for n in (12, 25):
        t = np.linspace(-3, 3, n)
        y = rng.poisson(np.exp(2 - 0.3 * t))
        yield {"n": n, "y": y, "t": t, "t_new": round(rng.uniform(3.2, 4), 1)}


def stepped_counts(rng: np.random.Generator) -> Iterator[Case]:
    for n, m in ((7, 3), (16, 10)):
        yield {"n": n, "y": rng.poisson(np.where(np.arange(n) < m, 6, 2)), "m": m}


@functools.cache
def yearly(first: int, last: int) -> Case:
    return trend.yearly_data(given("dates"), first, last)


@functools.cache
def slope_density(first: int, last: int) -> Array:
    years = yearly(first, last)
    return trend.grid_posterior(years["y"], years["t"], INTERCEPT, SLOPE).marginal("b")


def slope_draws(first: int) -> Array:
    return draws.from_grid(SLOPE, slope_density(first, 1961), 4000, np.random.default_rng(1))


def slope_interval(mass: float = 0.9) -> Array:
    return np.array(summary.interval(SLOPE, slope_density(1852, 1961), mass))


def halving_times(mass: float = 0.9) -> Array:
    """The halving time rises with b, so its quantiles are those of b, transformed."""
    return np.asarray(-10 * np.log(2) / slope_interval(mass))


@functools.cache
def shortest_halving_times() -> tuple[float, float]:
    years = np.linspace(15, 90, 1501)
    at_slope = np.interp(-10 * np.log(2) / years, SLOPE, slope_density(1852, 1961))
    return summary.hdi(years, at_slope / years**2, 0.9)


def slope_summary(first: int = 1892, last: int = 1961, power: float = 0.5) -> Array:
    density = slope_density(first, last)
    mean, variance = summary.mean(SLOPE, density), summary.variance(SLOPE, density)
    return np.array([last - first + 1, mean, variance**power])


SCALE_FOR_RATE = (
    "Your prior has rate 2, which is scale 0.5. Stan's `gamma` takes the shape and the *rate*, "
    "so the numbers go in as the task gives them."
)

# Right answers as students might write them.
_TREND = """
data { int n; array[n] int y; vector[n] t; }
parameters { real a; real b; }
model { a ~ std_normal(); b ~ normal(0, 0.5); y ~ poisson_log(a + b * t); }
"""


def explosion_data__other(dates: Any, first: int, last: int) -> Any:
    seen = Counter(int(date) for date in dates)
    years = range(first, last + 1)
    return {"t": [y / 10 - 190 for y in years], "y": [seen[y] for y in years], "n": len(years)}


def explosion_data__histogram(dates: Any, first: int, last: int) -> Any:
    y, edges = np.histogram(dates, np.arange(first, last + 2))
    return {"n": y.size, "y": y, "t": 0.1 * (edges[:-1] - 1900)}


steady_rate_program__other = """
data { int n; array[n] int y; }
parameters { real<lower=0> rate; }
model {
  target += gamma_lpdf(rate | 2, 1.0 / 2);
  for (i in 1:n) target += poisson_lpmf(y[i] | rate);
}
"""
steady_rate_program__total = """
data { int n; array[n] int y; }
parameters { real<lower=0> rate; }
model { rate ~ gamma(2, 0.5); sum(y) ~ poisson(n * rate); }
"""


def _slopes(first: Any, seed: Any, centre: Any = 0) -> Any:
    data = explosion_data__histogram(course.data.load("coal")["date"], first, 1961)
    return course.stan.quick_fit(_TREND, data | {"t": data["t"] - centre}, seed=seed)["b"]


def halving_time_interval__other() -> Any:
    return np.percentile(np.log(0.5) / (_slopes(1852, seed=7) / 10), [5, 95])


def halving_time_interval__whole_years() -> Any:
    return np.round(halving_time_interval__other())


explosion_forecast_program__other = (
    _TREND.replace("vector[n] t;", "vector[n] t; real t_new;")
    + """
generated quantities {
  int<lower=0> y_new;
  real<lower=0> rate_new;
  y_new = poisson_log_rng(a + t_new * b);
  rate_new = exp(a) * exp(b) ^ t_new;
}
"""
)


def later_years_slope__other() -> Any:
    b = _slopes(1892, seed=8)
    return [70, round(b.mean(), 2), round(b.std(ddof=1), 2)]


def later_years_slope__recentred() -> Any:
    b = _slopes(1892, seed=9, centre=2.65)
    return 70, b.mean(), b.std()


two_rates_program__other = """
data { int n; array[n] int y; int m; }
parameters { real<lower=0> late, early; }
transformed parameters { real ratio = exp(log(late) - log(early)); }
model {
  target += gamma_lpdf([early, late] | 2, 0.5);
  for (i in 1:n) y[i] ~ poisson(i <= m ? early : late);
}
"""
two_rates_program__head_and_tail = """
data { int n; array[n] int y; int m; }
parameters { real<lower=0> early; real<lower=0> late; }
model {
  early ~ gamma(2, 0.5);
  late ~ gamma(2, 0.5);
  head(y, m) ~ poisson(early);
  tail(y, n - m) ~ poisson(late);
}
generated quantities { real ratio = late / early; }
"""


EXERCISES = [
    Function(
        "explosion_data",
        reference=trend.yearly_data,
        cases=records,
        other_answers=[explosion_data__other, explosion_data__histogram],
        steps=[
            Step("the list of years", lambda dates, first, last: np.arange(first, last + 1)),
            Step("the count for each year", lambda *case: trend.yearly_data(*case)["y"]),
            Step("each year's time in decades", lambda *case: trend.yearly_data(*case)["t"]),
        ],
        weights={"n": 0, "y": 3, "t": 1},
        integers=["n", "y"],
        hints=[
            "Start from the list of years, `np.arange(first, last + 1)`, and not from the dates. "
            "Then a year with no explosion still gets its place.",
            "`np.floor(dates)` is the year of each date. Count how often each year occurs in it.",
        ],
        explanation="A year with no explosion is an observation too: it is evidence of a low rate.",
        mistakes=[
            *(
                Mistake(
                    "empty_years_dropped",
                    wrong,
                    "Years with no explosion are missing from `y`. Each needs a count of 0, or "
                    "the rate will come out too high.",
                    credit=0.5,
                )
                for wrong in (empty_years_dropped, empty_counts_dropped)
            ),
            Mistake(
                "last_year_dropped",
                lambda dates, first, last: trend.yearly_data(dates, first, last - 1),
                "The year `last` is missing. A range stops before its end.",
                credit=0.75,
            ),
            Mistake(
                "dates_rounded",
                lambda dates, first, last: trend.yearly_data(np.round(dates), first, last),
                "Rounding moves the second half of each year into the next. 1851.63 is in 1851.",
                credit=0.5,
            ),
            Mistake(
                "years_for_decades",
                lambda dates, first, last: (
                    trend.yearly_data(dates, first, last) | {"t": np.arange(first, last + 1) - 1900}
                ),
                "Your `t` counts years since 1900. The model measures time in decades.",
            ),
        ],
    ),
    StanProgram(
        "steady_rate_program",
        cases=counts,
        other_answers=[steady_rate_program__other, steady_rate_program__total],
        hints=[
            "You need three blocks: `data`, `parameters` and `model`. Counts are whole numbers, "
            "so `y` is an `array[n] int`, and not a vector.",
            "The model block has two statements, one with `gamma` and one with `poisson`. Which "
            "values can a rate take?",
        ],
        explanation="One statement for the prior, and one vectorised statement for all the years.",
        mistakes=[
            Mistake(
                "bound_missing",
                {"real<lower=0> rate": "real rate"},
                "A rate cannot be negative, and the declaration of `rate` does not say so.",
                credit=0.75,
            ),
            Mistake(
                "prior_missing",
                {"rate ~ gamma(2, 0.5);": ""},
                "There is no prior on `rate`, so Stan uses a flat one.",
            ),
            Mistake(
                "scale_for_rate", {"gamma(2, 0.5)": "gamma(2, 2)"}, SCALE_FOR_RATE, credit=0.75
            ),
            Mistake(
                "prior_for_each_year",
                {"rate ~ gamma": "for (i in 1:n) rate ~ gamma"},
                "The prior is counted once for every year. Move it out of the loop.",
            ),
            Mistake(
                "likelihood_missing",
                {"y ~ poisson(rate);": ""},
                "Your model never uses `y`, so its posterior is just the prior.",
                credit=0.25,
            ),
        ],
    ),
    Value(
        "halving_time_interval",
        reference=halving_times,
        compare=close(rtol=0.035),  # five Monte Carlo errors at the upper end
        other_answers=[halving_time_interval__other, halving_time_interval__whole_years],
        steps=[
            Step(
                "the halving time in decades for each draw",
                lambda: np.log(0.5) / slope_draws(1852),
                up_to="chance",
            ),
            Step(
                "the halving time in years for each draw",
                lambda: 10 * np.log(0.5) / slope_draws(1852),
                up_to="chance",
            ),
        ],
        hints=[
            "After d decades the rate has been multiplied by exp(b d). Set that equal to ½ and "
            "solve for d.",
            'Work out the halving time for every draw in `fit["b"]`, convert it to years, and '
            "take two quantiles.",
        ],
        explanation="Any function of the parameters has a posterior: apply it to each draw.",
        mistakes=[
            Mistake(
                "decades_for_years",
                lambda: halving_times() / 10,
                "This is in decades, the unit of `t`. The question asks for years.",
                credit=0.75,
            ),
            Mistake(
                "sign_lost",
                lambda: -halving_times()[::-1],
                "These times are negative, because `b` is. Halving multiplies by ½, and the log "
                "of ½ is negative too.",
                credit=0.75,
            ),
            Mistake(
                "log_two_left_out",
                lambda: halving_times() / np.log(2),
                "This is how long the rate takes to fall by a factor of e, not of 2.",
                credit=0.5,
            ),
            Mistake(
                "mass_95",
                lambda: halving_times(0.95),
                "This interval holds 95%. For 90%, leave 5% in each tail.",
                credit=0.75,
            ),
            Mistake(
                "mass_80",
                lambda: halving_times(0.8),
                "This interval leaves 10% in *each* tail, so it holds only 80%.",
                credit=0.75,
            ),
            Mistake(
                "shortest_interval",
                shortest_halving_times,
                "This is about the shortest 90% interval, the HDI. The halving time is skewed, so "
                "that is not the equal-tailed one, which leaves 5% on each side.",
                credit=0.75,
                within=0.017,  # about halfway to the right interval
            ),
        ],
    ),
    StanProgram(
        "explosion_forecast_program",
        cases=falling_counts,
        quantities=["rate_new", "y_new"],
        other_answers=[explosion_forecast_program__other],
        hints=[
            "This block runs once for each posterior draw, and sees that draw's `a` and `b`. "
            "Declare and assign in one line: `real x = ...;`.",
            "`~` is not allowed here. To draw a random count, call `poisson_rng` with a rate, and "
            "keep the result in an `int`.",
        ],
        explanation="`rate_new` carries the uncertainty about the line, and `y_new` adds the luck "
        "of a single year.",
        mistakes=[
            Mistake(
                "log_rate_for_rate",
                {
                    "exp(a + b * t_new)": "a + b * t_new",
                    "poisson_rng(rate_new)": "poisson_rng(exp(rate_new))",
                },
                "Your `rate_new` is the *log* of the rate. The straight line is on the log scale.",
                credit=0.75,
            ),
            Mistake(
                "no_sampling_noise",
                {"int y_new = poisson_rng(rate_new)": "real y_new = rate_new"},
                "Your `y_new` is the expected count. A real year's count is a random whole number "
                "with that mean.",
            ),
            Mistake(
                "last_year_for_new",
                {"b * t_new": "b * t[n]"},
                "This is the rate in the last year of the data. Forecast at `t_new`.",
                credit=0.5,
            ),
            Mistake(
                "rate_exponentiated_twice",
                {"poisson_rng(rate_new)": "poisson_log_rng(rate_new)"},
                "`poisson_log_rng` expects the log of a rate, and you gave it the rate itself.",
                credit=0.75,
            ),
        ],
    ),
    Value(
        "later_years_slope",
        reference=slope_summary,
        compare=close(rtol=0, atol=0.011),  # five Monte Carlo errors of the mean
        other_answers=[later_years_slope__other, later_years_slope__recentred],
        steps=[
            Step("the list of the later years' counts", lambda: yearly(1892, 1961)["y"]),
            Step(
                "the posterior sample of the later years' slope",
                lambda: slope_draws(1892),
                up_to="chance",
            ),
        ],
        weights={0: 0},  # the task all but states the number of years
        hints=[
            "The program stays the same and the data change. `years >= 1892` picks out the "
            "entries of `y` and `t` to keep, and `n` must be their number.",
            'Call `course.stan.quick_fit` as above, then summarise the new fit\'s `"b"`. Keep the '
            "default number of draws, or more.",
        ],
        explanation="Within these 70 years the slope is only one standard deviation below zero.",
        mistakes=[
            Mistake(
                "all_years",
                lambda: slope_summary(first=1852),
                "This is the slope over all 110 years. Fit again with the later years only, and "
                "summarise that new fit.",
                credit=0,
            ),
            *(
                Mistake(
                    "a_year_out",
                    functools.partial(slope_summary, first=first),
                    "Your fit has one year too many or too few. It runs from 1892 to 1961, both "
                    "included.",
                    credit=0.75,
                )
                for first in (1891, 1893)
            ),
            Mistake(
                "earlier_years",
                lambda: slope_summary(1852, 1891),
                "This looks like the slope of the years *before* 1892.",
                credit=0.5,
            ),
            Mistake(
                "variance_for_sd",
                lambda: slope_summary(power=1),
                "The mean is right, but the last number is far too small. Give the standard "
                "deviation of the draws, not their variance or the Monte Carlo error.",
                credit=0.75,
            ),
        ],
    ),
    Choice(
        "slope_bounded_above",
        hints=[
            "What is the prior density of `b` at 0.1 in the changed program?",
            "Think of lesson 2's uniform prior, and what data could do outside its range.",
        ],
        explanation="A bound on a parameter is part of the prior. Values that it rules out have "
        "no posterior probability, whatever the data say.",
        mistakes=[
            Mistake(
                "bound_as_check",
                "a",
                "Bounds on *data* are checks. For a parameter, Stan samples on a transformed "
                "scale that never leaves the bounds.",
            ),
            Mistake(
                "bound_as_speed_up",
                "c",
                "The posterior had real mass above zero, and the bound removes it.",
            ),
            Mistake(
                "bound_as_clipping",
                "d",
                "Nothing is clipped. The density is cut off at zero and the rest is scaled up.",
            ),
        ],
    ),
    StanProgram(
        "two_rates_program",
        cases=stepped_counts,
        quantities=["ratio"],
        other_answers=[two_rates_program__other, two_rates_program__head_and_tail],
        weights={"likelihood": 2},
        hints=[
            "Stan counts from 1, and a slice includes both of its ends: `y[2:4]` has three "
            "entries. A loop with an `if` works too.",
            "The model block needs two priors and two likelihood statements. Check that every "
            "year is in exactly one of them.",
        ],
        explanation="Each rate learns from its own years, and the ratio is worked out draw by "
        "draw, so it comes with its uncertainty.",
        mistakes=[
            Mistake(
                "year_counted_twice",
                {"(m + 1):n": "m:n"},
                "Year `m` is in both periods. Unlike Python's, Stan's slices include their end.",
                credit=0.75,
            ),
            Mistake(
                "step_a_year_early",
                {"1:m": "1:(m - 1)", "(m + 1):n": "m:n"},
                "Your early period has only `m - 1` years. Year `m` belongs to it.",
                credit=0.75,
            ),
            Mistake(
                "periods_swapped",
                {
                    "y[1:m] ~ poisson(early)": "y[1:m] ~ poisson(late)",
                    "n] ~ poisson(late)": "n] ~ poisson(early)",
                },
                "The rates are swapped: `early` goes with the first `m` years.",
                credit=0.75,
            ),
            Mistake(
                "bounds_missing",
                {"real<lower=0>": "real"},
                "Rates cannot be negative, and their declarations do not say so.",
            ),
            Mistake(
                "fall_assumed",
                {"real<lower=0> late": "real<lower=0, upper=early> late"},
                "Your bound on `late` assumes that the rate fell. Leave that for the data to say.",
            ),
            Mistake(
                "priors_missing",
                {"early ~ gamma(2, 0.5);": "", "late ~ gamma(2, 0.5);": ""},
                "The rates have no priors, so Stan uses flat ones.",
            ),
            Mistake("scale_for_rate", {"gamma(2, 0.5)": "gamma(2, 2)"}, SCALE_FOR_RATE),
            Mistake(
                "ratio_upside_down",
                {"late / early": "early / late"},
                "The model is right, but `ratio` is upside down. It is below 1 if the rate fell.",
            ),
        ],
    ),
]
