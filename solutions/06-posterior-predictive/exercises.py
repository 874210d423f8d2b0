"""Lesson 06: posterior and prior predictive distributions, and what plugging in loses."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import stats

import course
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
from course import binomial, data, gamma, grid, predictive
from course.goals import predictions
from course.require import Array

LESSON = True


def posteriors(rng: np.random.Generator) -> Iterator[Case]:
    """Densities that vanish at both ends, where the sum and the trapezoid rule agree."""
    yield {"theta": np.linspace(0, 1, 5), "density": np.array([0, 2.5, 1, 0.5, 0]), "n": 2}
    for low, high, points, n in ((0, 1, 201, rng.integers(5, 15)), (0.3, 0.9, 81, 30)):
        theta, t = np.linspace(low, high, points), np.linspace(0, 1, points)
        heights = t ** rng.uniform(2, 3) * (1 - t) ** rng.uniform(5, 8)
        yield {"theta": theta, "density": grid.normalize(heights, theta[1] - low), "n": int(n)}


def theta_samples(rng: np.random.Generator) -> Iterator[Case]:
    """After a short case, one value of theta shows the noise and two values show the pairing.

    With only two values, an answer that picks one draw at random can still be recognised.
    """
    single = np.full(3000, round(rng.uniform(0.55, 0.7), 2))
    two = rng.uniform([0.1, 0.55], [0.25, 0.8]).round(2)
    for theta_draws, n in (
        (rng.uniform(0.05, 0.9, 4).round(2), 20),
        (single, int(rng.integers(3, 6))),
        (rng.permutation(np.repeat(two, [2200, 1800])), int(rng.integers(80, 150))),
    ):
        yield {"theta_draws": theta_draws, "n": n, "rng": rng.spawn(1)[0]}


def counts_by_theta(counts: Array, case: Case) -> dict[str, Array]:
    theta = case["theta_draws"]
    return {f"the counts for θ = {value:g}": counts[theta == value] for value in np.unique(theta)}


def dozen_or_more(distribution: Any) -> float:
    return float(distribution.sf(11))


def handedness() -> tuple[float, float]:
    return binomial.update(1, 10, 7, 50)


def shift_parts(hours: float = 8, mean: float = 3, sd: float = 0.5) -> tuple[float, float]:
    """E[hours × rate] and Var(hours × rate), as a Poisson count's variance is its mean."""
    return hours * mean, (hours * sd) ** 2


def demands(rng: np.random.Generator) -> Iterator[Case]:
    """No level is met exactly, so that rounding cannot decide the answer."""
    for level in (0.8, 0.7):  # an interpolated quantile falls below the answer, then above it
        few = np.array([2, 3, 3, 5, 6, 9, 14]) + rng.integers(0, 5)
        yield {"counts": rng.permutation(few), "level": level}
    yield {"counts": rng.poisson(rng.uniform(20, 40), 999), "level": 0.95}
    yield {"counts": rng.negative_binomial(3, 0.02, 2001), "level": float(rng.choice([0.6, 0.9]))}


def gamma_pairs(rng: np.random.Generator) -> Iterator[Case]:
    """Draws along a ridge, as in the gamma model's posterior."""
    for size, mean_wait in ((3, 0.5), (4000, rng.uniform(0.2, 0.4)), (3000, rng.uniform(4, 9))):
        alpha = 0.5 + rng.gamma(2, 3, size)
        beta = alpha / mean_wait * rng.lognormal(0, 0.5, size)
        yield {"alpha_draws": alpha.round(2), "beta_draws": beta.round(3), "rng": rng.spawn(1)[0]}


def waits_and_pairing(waits: Array, case: Case) -> dict[str, Array]:
    means = case["alpha_draws"] / case["beta_draws"]
    return {"the waits": waits, "each wait divided by its own α / β": waits / means}


@functools.cache
def seedling_rate() -> tuple[float, float]:
    """The shape and rate of the gamma posterior."""
    counts = data.load("fir")["count"]
    return 2 + counts.sum(), 1 + len(counts)


@functools.cache
def seedling_draws() -> tuple[Array, Array]:
    """Rates from the posterior, and a total over the 100 plots for each."""
    rng, (shape, rate) = np.random.default_rng(1), seedling_rate()
    rates = rng.gamma(shape, 1 / rate, 100_000)
    return rates, np.asarray(rng.poisson(100 * rates))


def seedling_total(shape: float, rate: float, plots: int = 100, mass: float = 0.9) -> Array:
    """A Poisson count whose mean has a gamma distribution is negative binomial."""
    return np.array(stats.nbinom.interval(mass, shape, rate / (rate + plots)))


def small_surveys(rng: np.random.Generator) -> Iterator[Case]:
    """The prior and the counts disagree. Luck shows in the first total, and doubt in the second."""
    for surveyed, plots in ((3, 2), (4, int(rng.integers(30, 60)))):
        counts = rng.permutation(surveyed) + rng.integers(5, 8)
        prior = {"a": int(rng.integers(5, 8)), "b": int(rng.integers(3, 6))}
        yield {"counts": counts, **prior, "plots": plots, "size": 10_000, "rng": rng.spawn(1)[0]}


def totals_by(draw: Callable[[Array, int, np.random.Generator], Any]) -> Callable[..., Any]:
    """The right draws of the rate, which `draw` turns into totals."""
    return lambda y, a, b, plots, size, rng: draw(
        rng.gamma(a + y.sum(), 1 / (b + len(y)), size), plots, rng
    )


PLUG_IN = (
    "You plugged in the posterior mean as if it were the truth, which makes the prediction too "
    "narrow. Every plausible value of the parameter should have its say."
)
ONE_THETA = (
    "All your counts come from one value of θ, so they leave out the uncertainty about it. Each "
    "count needs its own draw."
)
NO_NOISE = (
    "You used the *expected* count for each draw of the parameter. Real counts scatter around "
    "that, so draw them from the likelihood."
)


# Right answers as students might write them.
def predictive_on_grid__other(theta: Any, density: Any, n: int) -> Any:
    return [
        math.comb(n, x) * np.trapezoid(theta**x * (1 - theta) ** (n - x) * density, theta)
        for x in range(n + 1)
    ]


def predictive_on_grid__matrix(theta: Any, density: Any, n: int) -> Any:
    totals = stats.binom.pmf(np.arange(n + 1)[:, None], n, theta) @ density
    return totals / totals.sum()


def predictive_draws__other(theta_draws: Any, n: int, rng: np.random.Generator) -> Any:
    return [int(np.sum(rng.random(n) < theta)) for theta in theta_draws]


def dozen_left_handers__other() -> Any:
    return course.predictive.beta_binomial(50, 8, 53)[12:].sum()


def dozen_left_handers__typed() -> Any:
    return 0.07


def shift_variance_parts__other() -> Any:
    """A gamma posterior with that mean and sd makes the count negative binomial."""
    calls = stats.nbinom(36, 12 / (12 + 8))
    return [calls.mean(), calls.var() - calls.mean()]


def shift_variance_parts__simulated() -> Any:
    means = 8 * np.random.default_rng(1).gamma(36, 1 / 12, 100_000)
    return means.mean(), means.var()


def desks_needed__other(counts: Any, level: float) -> Any:
    return sorted(counts)[math.ceil(level * len(counts)) - 1]


def desks_needed__cumulative(counts: Any, level: float) -> Any:
    return np.argmax(np.bincount(counts).cumsum() / len(counts) >= level)


def predictive_waits__other(alpha_draws: Any, beta_draws: Any, rng: np.random.Generator) -> Any:
    return [rng.standard_gamma(a) / b for a, b in zip(alpha_draws, beta_draws, strict=True)]


def predictive_waits__inverse_cdf(alpha: Any, beta: Any, rng: np.random.Generator) -> Any:
    return stats.gamma.ppf(rng.random(len(alpha)), alpha, scale=1 / beta)


def seedling_total_interval__other() -> Any:
    rng = np.random.default_rng(4)
    rates = rng.gamma(109, 1 / 51, (20_000, 1))
    return np.percentile(rng.poisson(rates, (20_000, 100)).sum(axis=1), [5, 95])


def seedling_total_draws__other(
    counts: Any, a: Any, b: Any, plots: int, size: int, rng: np.random.Generator
) -> Any:
    seen = b + len(counts)
    return rng.negative_binomial(a + sum(counts), seen / (seen + plots), size)


EXERCISES = [
    Function(
        "predictive_on_grid",
        reference=predictive.from_grid,
        cases=posteriors,
        compare=close(rtol=0.002),
        plot_against="count",
        other_answers=[predictive_on_grid__other, predictive_on_grid__matrix],
        steps=[
            Step(
                "the probability of each grid point", lambda theta, p, n: p * (theta[1] - theta[0])
            )
        ],
        hints=[
            "Each grid point is a candidate, whose probability is its density times the step.",
            "For one count `x`, `stats.binom.pmf(x, n, theta)` is its chance under every "
            "candidate. Take the weighted sum, and repeat for `x` from 0 to `n`.",
        ],
        explanation="This is lesson 4 again: we form the joint distribution of θ and the new "
        "count, and integrate θ out as a nuisance.",
        mistakes=[
            Mistake(
                "plug_in",
                lambda theta, p, n: predictive.plug_in(n, theta @ p / p.sum()),
                PLUG_IN,
            ),
            Mistake(
                "step_left_out",
                lambda theta, p, n: predictive.from_grid(theta, p, n) / (theta[1] - theta[0]),
                "Your probabilities do not add up to 1. The weight of a grid point is its density "
                "*times the step*.",
            ),
            Mistake(
                "last_count_dropped",
                lambda *case: predictive.from_grid(*case)[:-1],
                "One count is missing. `range(n)` stops before `n`, yet all `n` people could be "
                "left-handed.",
            ),
            Mistake(
                "posterior_ignored",
                lambda theta, p, n: stats.binom.pmf(np.arange(n + 1)[:, None], n, theta).mean(1),
                "You gave every grid point the same weight. Weight each by its posterior "
                "probability.",
            ),
        ],
    ),
    Sampler(
        "predictive_draws",
        reference=predictive.draws,
        cases=theta_samples,
        features=counts_by_theta,
        other_answers=[predictive_draws__other],
        hints=[
            "Given θ, what is the distribution of the number of left-handers among `n` people?",
            "`rng.binomial(n, p)` accepts an array for `p`, and draws once for each entry.",
        ],
        explanation="The draws of θ carry what we do not know about the population, and the "
        "binomial adds the luck of who turns up. Together they do the integral.",
        mistakes=[
            Mistake("plug_in", lambda t, n, rng: rng.binomial(n, t.mean(), len(t)), PLUG_IN),
            Mistake("one_theta", lambda t, n, rng: rng.binomial(n, t.min(), len(t)), ONE_THETA),
            Mistake("one_theta", lambda t, n, rng: rng.binomial(n, t.max(), len(t)), ONE_THETA),
            Mistake("no_sampling_noise", lambda t, n, rng: n * t, NO_NOISE),
            Mistake("no_sampling_noise", lambda t, n, rng: np.round(n * t), NO_NOISE),
            Mistake("no_sampling_noise", lambda t, n, rng: np.floor(n * t), NO_NOISE),
            Mistake(
                "not_paired",
                lambda t, n, rng: rng.binomial(n, rng.permutation(t)),
                "Your counts are right as a whole, but they do not line up with `theta_draws`. "
                "Count `i` must come from draw `i`, so do not resample, shuffle or sort.",
            ),
            Mistake(
                "prior_for_posterior",
                lambda t, n, rng: rng.binomial(n, rng.beta(1, 10, len(t))),
                "You drew θ from the prior, which ignores the data. Use the draws you are given.",
            ),
            Mistake(
                "draws_ignored",
                lambda t, n, rng: rng.binomial(n, rng.beta(*handedness(), len(t))),
                "You drew new values of θ from the lesson's posterior. That step is already "
                "done: use `theta_draws`.",
            ),
            Mistake(
                "class_size_assumed",
                lambda t, n, rng: rng.binomial(50, t),
                "Your counts are for 50 people. Use the `n` that you are given.",
            ),
        ],
    ),
    Value(
        "dozen_left_handers",
        reference=lambda: dozen_or_more(stats.betabinom(50, *handedness())),
        compare=close(atol=0.0045),
        other_answers=[dozen_left_handers__other, dozen_left_handers__typed],
        hints=[
            "`counts` holds draws of the very quantity in question.",
            "Find the share of them that qualify. Does a class with exactly 12?",
        ],
        explanation="About one class in 14. Classes with exactly 12 make up over a third of that, "
        "so `>` in place of `>=` would be a large error.",
        mistakes=[
            Mistake(
                "boundary_left_out",
                lambda: stats.betabinom.sf(12, 50, *handedness()),
                "This is the probability of *more than* 12. *At least* 12 includes 12 itself.",
            ),
            Mistake(
                "plug_in",
                lambda: dozen_or_more(stats.binom(50, stats.beta.mean(*handedness()))),
                PLUG_IN,
            ),
            Mistake("no_sampling_noise", lambda: stats.beta.sf(12 / 50, *handedness()), NO_NOISE),
            Mistake(
                "prior_for_posterior",
                lambda: dozen_or_more(stats.betabinom(50, 1, 10)),
                "This is what the prior predicts. Use the posterior, which has seen the data.",
            ),
            Mistake(
                "wrong_tail",
                lambda: stats.betabinom.cdf(11, 50, *handedness()),
                "This is the probability of fewer than 12.",
            ),
            Mistake(
                "exactly_twelve",
                lambda: stats.betabinom.pmf(12, 50, *handedness()),
                "This is about the probability of *exactly* 12. Larger counts qualify too.",
            ),
            Mistake(
                "mode_plugged_in",
                lambda: dozen_or_more(stats.binom(50, 7 / 59)),
                "This is about what the posterior mode predicts, if it is taken for the truth. "
                "Every plausible value of θ should have its say.",
            ),
            Mistake(
                "plug_in_without_boundary",
                lambda: stats.binom.sf(12, 50, stats.beta.mean(*handedness())),
                "This is about the chance of *more than* 12, with the posterior mean taken for the "
                "truth. Include 12 itself, and let every plausible value of θ have its say.",
            ),
        ],
    ),
    Value(
        "shift_variance_parts",
        reference=shift_parts,
        compare=close(rtol=0.03),  # room for an answer from draws
        other_answers=[shift_variance_parts__other, shift_variance_parts__simulated],
        steps=[Step("the posterior sd of the shift's mean count", lambda: 8 * 0.5)],
        hints=[
            "Write one row of the table: for a given rate, what are the mean and the variance of "
            "the count? Chance is the posterior mean of that variance.",
            "Ignorance is the posterior variance of 8 × rate. What is the sd of 8 × rate?",
        ],
        explanation="The predictive variance is 24 + 16 = 40, of which a plug-in would keep 24. "
        "Chance grows with the length of the shift and ignorance with its square, because one "
        "error in the rate applies to every hour.",
        mistakes=[
            Mistake(
                "hours_independent",
                lambda: (8 * 3, 8 * 0.5**2),
                "Your ignorance is 8 times the rate's variance, as if each hour had a rate of its "
                "own. They share one, and multiplying it by 8 multiplies its *sd* by 8.",
            ),
            Mistake(
                "sd_for_variance",
                lambda: (8 * 3, 8 * 0.5),
                "Your ignorance is the sd of the mean count. It is variances that add.",
            ),
            Mistake(
                "sd_not_squared",
                lambda: (8 * 3, 8**2 * 0.5),
                "You used 0.5 as the variance of the rate. It is the sd.",
            ),
            Mistake(
                "variance_of_the_rate",
                lambda: (8 * 3, 0.5**2),
                "Your ignorance is the variance of the rate. It should be the variance of the "
                "mean *count* in a shift.",
            ),
            Mistake(
                "one_hour",
                lambda: shift_parts(hours=1),
                "These are the parts for one hour. The shift has 8.",
            ),
            Mistake(
                "parts_swapped",
                lambda: shift_parts()[::-1],
                "The parts are in the wrong order. Chance is what would remain if you knew the "
                "rate.",
            ),
        ],
    ),
    Choice(
        "endless_survey",
        hints=[
            "The predictive variance has two parts. What does a huge survey do to each?",
            "In the explorer, keep the new group at 50 and raise the survey as far as it goes.",
        ],
        explanation="The posterior shrinks to a point, so ignorance goes and chance remains. In "
        "that limit the plug-in is right.",
        mistakes=[
            Mistake(
                "chance_forgotten",
                "a",
                "θ would be known. But you know that a coin is fair, and still cannot say how "
                "many heads 50 tosses will give.",
            ),
            Mistake(
                "ignorance_forgotten",
                "b",
                "Nearly half of the present variance comes from not knowing θ. What would the "
                "survey do to that part?",
            ),
            Mistake(
                "no_sampling_noise",
                "c",
                "50 θ is the *expected* count. The count in a real class scatters around it.",
            ),
        ],
    ),
    Function(
        "desks_needed",
        reference=predictive.capacity,
        cases=demands,
        other_answers=[desks_needed__other, desks_needed__cumulative],
        hints=[
            "`k` desks are enough for a class whose count is `k` or less. In what share of the "
            "draws is that so?",
            "Start at 0 and add desks until that share reaches `level`.",
        ],
        explanation="This is a quantile of the predictive, taken without interpolating: "
        '`np.quantile(counts, level, method="inverted_cdf")` gives the same.',
        mistakes=[
            Mistake(
                "interpolated",
                np.quantile,
                "`np.quantile` interpolates between draws by default, and so can order part of a "
                "desk. Find the smallest whole number that is enough.",
            ),
            *(
                Mistake(
                    "quantile_rounded",
                    lambda counts, level, whole=whole: whole(np.quantile(counts, level)),
                    "Rounding an interpolated quantile is close, but can miss by a desk or more. "
                    "Test whole numbers directly: in what share of the draws is each enough?",
                )
                for whole in (np.floor, np.round, np.ceil)
            ),
            Mistake(
                "one_to_spare",
                lambda counts, level: predictive.capacity(counts, level) + 1,
                "This is one desk too many. A class with exactly as many left-handers as desks "
                "has enough.",
            ),
            Mistake(
                "two_tails",
                lambda counts, level: predictive.capacity(counts, (1 + level) / 2),
                "This is the top of an equal-tailed interval. Having too many desks is no "
                "failure, so all the risk belongs in one tail.",
            ),
            Mistake(
                "wrong_tail",
                lambda counts, level: predictive.capacity(counts, 1 - level),
                "That many desks are *too few* in about the share `level` of the draws.",
            ),
        ],
    ),
    Sampler(
        "predictive_waits",
        reference=gamma.predictive_draws,
        cases=gamma_pairs,
        features=waits_and_pairing,
        other_answers=[predictive_waits__other, predictive_waits__inverse_cdf],
        hints=[
            "The likelihood is now a gamma distribution, so draw from that with `rng.gamma`.",
            "It takes arrays for both arguments, and its second is a scale, not a rate.",
        ],
        explanation="Only the likelihood has changed. Passing both arrays keeps each shape with "
        "its own rate.",
        mistakes=[
            Mistake(
                "rate_as_scale",
                lambda a, b, rng: rng.gamma(a, b),
                "You gave the rate as NumPy's `scale`. The scale is the reciprocal of the rate.",
            ),
            Mistake(
                "rate_as_loc",
                lambda a, b, rng: rng.gamma(a) + 1 / b,
                "After the shape, SciPy's next positional argument is `loc`, which shifts the "
                "draws sideways. Pass the scale by name, as `scale=...`.",
            ),
            Mistake(
                "plug_in", lambda a, b, rng: rng.gamma(a.mean(), 1 / b.mean(), len(a)), PLUG_IN
            ),
            Mistake(
                "no_sampling_noise",
                lambda a, b, rng: a / b,
                "α / β is the *mean* wait for each draw. A single wait scatters around it, so "
                "draw one from the likelihood.",
            ),
            Mistake(
                "pairs_broken",
                lambda a, b, rng: rng.gamma(rng.permutation(a), 1 / rng.permutation(b)),
                "Your shapes and rates are picked separately, which breaks the pairs. Wait `i` "
                "must use shape `i` and rate `i`.",
            ),
        ],
    ),
    Choice(
        "flat_prior_prediction",
        hints=[
            "Think of the two steps. How often does step 1 give a θ above 0.9? Near 0.5?",
            "Simulate it: `course.predictive.draws(rng.beta(1, 1, 100_000), 50, rng)`.",
        ],
        explanation="Each count has probability 1/51, so a class of 50 left-handers is as likely "
        "as a class with 5. A flat prior is not an absence of opinion; here it is a strange one.",
        mistakes=[
            Mistake(
                "plug_in",
                "b",
                "That plugs in the prior mean, θ = 0.5. The flat prior finds θ = 0.02 and "
                "θ = 0.98 just as plausible.",
            ),
            Mistake(
                "posterior_for_prior",
                "c",
                "The 7 comes from the data, which the prior predictive has not seen.",
            ),
            Mistake(
                "needs_data",
                "d",
                "A prior gives draws of θ, and the likelihood turns each into a count. Neither "
                "step needs data.",
            ),
        ],
    ),
    Challenge(
        "plausible_class_prior",
        goal=predictions.PLAUSIBLE,
        hints=[
            "The mean count is `50 * a / (a + b)`, so `b` should be about eight times `a`.",
            "Keep that ratio and change the weight. A light prior predicts too many empty "
            "classes, and a heavy one too few with ten or more.",
        ],
        explanation="The teacher never mentioned θ, yet those statements pin down both the prior's "
        "mean and, roughly, its weight. Asking about data is how priors are found in practice.",
        mistakes=[
            Mistake(
                "flat",
                {"a": 1, "b": 1},
                "This prior expects far too many left-handers. Raise `b` to bring the mean down.",
            ),
            *(
                Mistake(
                    "too_vague",
                    prior,
                    "The mean is right, but extreme classes are too common. Raise `a` and `b` "
                    "together.",
                )
                for prior in ({"a": 1, "b": 10}, {"a": 2, "b": 18})
            ),
            *(
                Mistake(
                    "mean_missed",
                    {"a": a, "b": b},
                    "Get the mean count right first. It is `50 * a / (a + b)`, so it depends only "
                    "on the ratio of `a` to `b`.",
                )
                for a, b in ((8, 53), (30, 400), (1, 30), (1, 12), (0.5, 2))
            ),
            Mistake(
                "mean_at_low_end",
                {"a": 3, "b": 34},
                "Empty classes are too common, and ten or more too rare. Moving the mean up, "
                "within its range, helps with both.",
            ),
            Mistake(
                "too_sure",
                {"a": 40, "b": 360},
                "Ten or more is too rare under this prior. Make it lighter, or move its mean up.",
            ),
        ],
    ),
    Value(
        "seedling_total_interval",
        reference=lambda: seedling_total(*seedling_rate()),
        compare=close(atol=2.5),
        other_answers=[seedling_total_interval__other],
        steps=[
            Step("the shape of the rate's posterior", lambda: seedling_rate()[0]),
            Step("the posterior sample of the rate", lambda: seedling_draws()[0], up_to="chance"),
            Step(
                "the simulated total for each draw of the rate",
                lambda: seedling_draws()[1],
                up_to="chance",
            ),
        ],
        hints=[
            "Step 1: draw rates from the gamma posterior. Remember that NumPy takes a scale.",
            "Step 2: for each rate, simulate all 100 plots with that rate and add them up. Or use "
            "the fact that their total is Poisson, with 100 times the mean.",
        ],
        explanation="The nursery can expect about 174 to 256 seedlings. Two thirds of the variance "
        "is doubt about the rate, because we predict 100 plots from only 50.",
        mistakes=[
            Mistake(
                "plug_in",
                lambda: stats.poisson.interval(0.9, 100 * np.divide(*seedling_rate())),
                "This is as narrow as if the rate were known. Either you plugged in one rate, or "
                "you drew a new rate for every plot. Each simulated total needs one draw of the "
                "rate, shared by all its plots.",
            ),
            Mistake(
                "no_sampling_noise",
                lambda: stats.gamma.interval(0.9, seedling_rate()[0], 0, 100 / seedling_rate()[1]),
                "This is as narrow as the interval for the *expected* total. Real counts scatter "
                "around that, so draw them from the likelihood.",
            ),
            Mistake(
                "one_plot",
                lambda: seedling_total(*seedling_rate(), plots=1),
                "This interval is for one plot. The task asks for the total in 100.",
            ),
            Mistake(
                "one_plot_multiplied",
                lambda: 100 * seedling_total(*seedling_rate(), plots=1),
                "You multiplied one plot's count by 100, as if all the plots held the same "
                "number. They share a rate, but each has its own luck.",
            ),
            Mistake(
                "prior_for_posterior",
                lambda: seedling_total(2, 1),
                "This is what the prior predicts. Update it with the 50 counted plots first.",
            ),
            Mistake(
                "tails_of_95",
                lambda: seedling_total(*seedling_rate(), mass=0.95),
                "This is as wide as a 95% interval. The task asks for 90%.",
            ),
            Mistake(
                "tails_of_80",
                lambda: seedling_total(*seedling_rate(), mass=0.8),
                "This is as narrow as an 80% interval. A 90% interval leaves 5% on each side.",
            ),
        ],
    ),
    Sampler(
        "seedling_total_draws",
        reference=predictive.poisson_totals,
        cases=small_surveys,
        other_answers=[seedling_total_draws__other],
        hints=[
            "The seedlings are added to the prior's shape, and the surveyed plots to its rate.",
            "Draw `size` rates from that posterior, and then one total for each rate.",
        ],
        explanation="The prior acts as `a` seedlings in `b` plots. Beside three or four real "
        "plots that is a large part of the evidence, and the forecast moves with it.",
        mistakes=[
            Mistake(
                "prior_left_out",
                lambda y, a, b, plots, size, rng: rng.poisson(
                    plots * rng.gamma(y.sum(), 1 / len(y), size)
                ),
                "Your totals follow the counts alone. The prior adds to the shape and the rate.",
            ),
            Mistake(
                "plug_in",
                totals_by(lambda rates, plots, rng: rng.poisson(plots * rates.mean(), len(rates))),
                "Your totals are as narrow as if the rate were known. Each needs one draw of the "
                "rate, shared by all its plots.",
            ),
            Mistake(
                "no_sampling_noise", totals_by(lambda rates, plots, rng: plots * rates), NO_NOISE
            ),
            Mistake(
                "one_plot_multiplied",
                totals_by(lambda rates, plots, rng: plots * rng.poisson(rates)),
                "You multiplied one plot's count, as if all the plots held the same number. They "
                "share a rate, but each has its own luck.",
            ),
        ],
    ),
]
