"""Homework 2: summaries from draws, prediction and Metropolis, on the masses of penguins."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import special, stats

import course
from autograde.assignment import given
from autograde.checker import Case, Choice, Function, Mistake, Sampler, Step, Value, close
from course import comparisons, draws
from course.require import Array

WARM_UP = 300


@functools.cache
def normal_draws() -> tuple[Array, Array]:
    """mu and sigma, each with a row for the Adélies and a row for the Chinstraps."""
    mu_a, mu_c, sigma_a, sigma_c = given("mu_a", "mu_c", "sigma_a", "sigma_c")
    return np.array([mu_a, mu_c]), np.array([sigma_a, sigma_c])


def gap_interval(mass: float = 0.9) -> Array:
    mu, _ = normal_draws()
    return np.array(draws.interval(mu[0] - mu[1], mass))


def own_interval(species: int) -> Array:
    return np.array(draws.interval(normal_draws()[0][species], 0.9))


def thresholds(rng: np.random.Generator) -> Iterator[Case]:
    """The first has draws that equal the threshold."""
    level = int(rng.integers(3, 7))
    few = rng.permutation(level + np.array([-3, -2, -2, -1, -1, -1, -1, 0, 0, 2]))
    yield {"draws": few, "threshold": level}
    for size, centre in ((400, 100), (5000, -30)):
        yield {"draws": rng.normal(centre, 70, size), "threshold": int(rng.integers(0, 30))}


def share_with(error_factor: float, values: Array, threshold: float) -> tuple[float, float]:
    share, error = comparisons.share_at_least(values, threshold)
    return share, error * error_factor


def pairs_of_posteriors(rng: np.random.Generator) -> Iterator[Case]:
    """Plugging in an estimate shows for the means in the first, and the sigmas in the second."""
    size = 20_000
    for gap, mu_sd, sigmas, sigma_spread in (
        (550, 500, (200, 250), 0.1),
        (700, 20, (200, 200), 1.4),
        (-450, 50, (150, 600), 0.1),
        (450, 50, (600, 150), 0.1),
    ):
        yield {
            "mu_a": rng.normal(4000 + gap * rng.uniform(0.9, 1.1), mu_sd, size),
            "sigma_a": rng.lognormal(np.log(sigmas[0]), sigma_spread, size),
            "mu_c": rng.normal(4000, mu_sd, size),
            "sigma_c": rng.lognormal(np.log(sigmas[1]), sigma_spread, size),
            "rng": rng.spawn(1)[0],
        }


def heavier(gap: Array, sigma_a: Array | float, sigma_c: Array | float) -> float:
    """Given mu and sigma the difference of two birds is normal, so no bird need be simulated."""
    return float(special.ndtr(gap / np.hypot(sigma_a, sigma_c)).mean())


def vague_posteriors(rng: np.random.Generator) -> Iterator[Case]:
    """Wide enough that ignoring the uncertainty shows."""
    for centre, scale, birds in ((4000, 300, rng.integers(3, 6)), (50, 4, rng.integers(20, 30))):
        yield {
            "mu": rng.normal(centre, 1.5 * scale, 3000),
            "sigma": rng.lognormal(np.log(scale), 0.3, 3000),
            "birds": int(birds),
            "rng": rng.spawn(1)[0],
        }


def heaviest_features(heaviest: Array, case: Case) -> dict[str, Array]:
    return {
        "the heaviest mass": heaviest,
        "(heaviest − mu) / sigma": (heaviest - case["mu"]) / case["sigma"],
    }


def parameters_for_each_bird(
    mu: Array, sigma: Array, birds: int, rng: np.random.Generator
) -> Array:
    picked = rng.integers(len(mu), size=(birds, len(mu)))
    return np.asarray(rng.normal(mu[picked], sigma[picked]).max(axis=0))


def colonies(rng: np.random.Generator) -> Iterator[Case]:
    """Two have an impossible sigma, and the last enough birds for a product to underflow."""
    for sizes, sign in (((3, 2), 1), ((20, 35), 1), ((4, 5), -1), ((3, 4), 0), ((150, 90), 1)):
        yield {
            "theta": rng.uniform([4100, 3400, 200], [4400, 3700, 400]).round() * [1, 1, sign],
            "adelie": rng.normal(4200, 350, sizes[0]).round(),
            "chinstrap": rng.normal(3600, 350, sizes[1]).round(),
        }


def log_posterior(
    theta: Array,
    adelie: Array,
    chinstrap: Array,
    *,
    df: float = 4,
    prior_mean: float | None = 500,
    prior_shift: float = 0,
    outside: float = -np.inf,
    scaled: bool = True,
) -> float:
    """The reference, with a switch for each way of going wrong."""
    if theta[2] <= 0:
        return outside
    z = np.append(adelie - theta[0], chinstrap - theta[1]) / theta[2]
    total = stats.t.logpdf(z, df).sum() - scaled * len(z) * np.log(theta[2])
    if prior_mean is not None:
        total += stats.norm.logpdf(theta[:2], 4000, 1000).sum()
        total += stats.expon.logpdf(theta[2], prior_shift, prior_mean)
    return float(total)


@functools.cache
def robust_gaps() -> Array:
    """The notebook's own chains, since their Monte Carlo error is what is asked for."""
    chains: Array = given("chains")
    return chains[:, :, 0] - chains[:, :, 1]


def kept_gaps() -> Array:
    return robust_gaps()[:, WARM_UP:]


def same_chains(got: Array, expected: Array, case: Case) -> bool:
    """Allows for whole grams. Otherwise only the way of estimating the gap's ESS may differ.

    Adding up the chains' own ESS lowers the error by 0.2, and other ways move it by under 0.05.
    """
    miss = got - expected
    is_close = (miss >= [-0.1, -0.3]) & (miss <= [0.1, 0.12])
    return bool(np.where(got == got.round(), np.abs(miss) <= 0.6, is_close).all())


# Right answers as students might write them.
def mass_gap_interval__other() -> Any:
    rng = np.random.default_rng(11)
    a, c = (
        y.mean() + stats.sem(y) * rng.standard_t(len(y) - 1, 20_000)
        for y in given("adelie", "chinstrap")
    )
    return np.sort(a - c)[[1000, 19_000]].round()


def share_and_error__other(draws: Any, threshold: float) -> Any:
    p = sum(1 for draw in draws if not draw < threshold) / len(draws)
    return [p, math.sqrt(p * (1 - p) / len(draws))]


def share_and_error__sem(draws: Any, threshold: float) -> Any:
    return np.mean(draws >= threshold), stats.sem(draws >= threshold)


def heavier_bird_probability__other(
    mu_a: Any, sigma_a: Any, mu_c: Any, sigma_c: Any, rng: np.random.Generator
) -> Any:
    return stats.norm.sf(0, mu_a - mu_c, np.sqrt(sigma_a**2 + sigma_c**2)).mean()


def heavier_bird_probability__resampled(
    mu_a: Any, sigma_a: Any, mu_c: Any, sigma_c: Any, rng: np.random.Generator
) -> Any:
    i, j = rng.integers(len(mu_a), size=(2, len(mu_a)))
    return np.mean(rng.normal(mu_c[j], sigma_c[j]) < rng.normal(mu_a[i], sigma_a[i]))


def heaviest_bird_draws__other(mu: Any, sigma: Any, birds: int, rng: np.random.Generator) -> Any:
    return [max(rng.normal(m, s, birds)) for m, s in zip(mu, sigma, strict=True)]


def heaviest_bird_draws__inverse_cdf(
    mu: Any, sigma: Any, birds: int, rng: np.random.Generator
) -> Any:
    return stats.norm.ppf(rng.random(len(mu)) ** (1 / birds), mu, sigma)


def heavy_tailed_log_posterior__other(theta: Any, adelie: Any, chinstrap: Any) -> Any:
    if theta[2] <= 0:
        return float("-inf")
    total = math.log(math.exp(-theta[2] / 500) / 500)
    for centre, birds in zip(theta, (adelie, chinstrap), strict=False):
        total += math.log(stats.norm.pdf(centre, 4000, 1000))
        total += sum(np.log(stats.t.pdf((birds - centre) / theta[2], 4) / theta[2]))
    return total


def _gaps() -> Any:
    chains = given("chains")
    return chains[:, -1200:] @ [1, -1, 0]


def heavy_tailed_gap__other() -> Any:
    gaps = _gaps()
    return [round(gaps.mean()), round(gaps.std() / math.sqrt(course.draws.ess(gaps)), 1)]


def heavy_tailed_gap__chains_joined() -> Any:
    gaps = _gaps().ravel()
    return gaps.mean(), course.draws.mcse(gaps)


def heavy_tailed_gap__chain_by_chain() -> Any:
    gaps = _gaps()
    return gaps.mean(), gaps.std() / math.sqrt(sum(map(course.draws.ess, gaps)))


EXERCISES = [
    Value(
        "mass_gap_interval",
        reference=gap_interval,
        compare=close(rtol=0, atol=8),  # five Monte Carlo errors, should the draws be made afresh
        other_answers=[mass_gap_interval__other],
        steps=[
            Step("the gap in each draw", lambda: np.subtract(*normal_draws()[0]), up_to="chance")
        ],
        hints=[
            "You need draws of the gap, and you have draws of its two parts.",
            "Subtract the two arrays, draw by draw. Take quantiles last.",
        ],
        explanation="Subtracting draw by draw gives draws of the gap, with both means' "
        "uncertainty in them.",
        mistakes=[
            Mistake(
                "ends_subtracted",
                lambda: own_interval(0) - own_interval(1),
                "The two uncertainties cancel where they should add, as when you subtract the ends "
                "of two intervals, or sort the draws first. Subtract the draws as they come, and "
                "then summarise.",
                credit=0,
            ),
            Mistake(
                "extremes_combined",
                lambda: own_interval(0) - own_interval(1)[::-1],
                "This pairs each mean's extreme with the other's opposite extreme. Both at once "
                "is rare, so it holds far more than 90%.",
                credit=0.25,
            ),
            Mistake(
                "order_reversed",
                lambda: -gap_interval()[::-1],
                "This is Chinstrap minus Adélie. The gap is defined the other way round.",
                credit=0.75,
            ),
            Mistake(
                "percent_for_share",
                lambda: np.percentile(np.subtract(*normal_draws()[0]), [0.05, 0.95]),
                "`np.percentile` counts from 0 to 100. It is `np.quantile` that counts from 0 to "
                "1.",
                credit=0.75,
            ),
            Mistake(
                "mass_95",
                lambda: gap_interval(0.95),
                "This interval holds 95%, not 90%.",
                credit=0.75,
            ),
            Mistake(
                "mass_80",
                lambda: gap_interval(0.8),
                "This interval leaves 10% in *each* tail, so it holds only 80%.",
                credit=0.75,
            ),
        ],
    ),
    Function(
        "share_and_error",
        reference=comparisons.share_at_least,
        also=[lambda values, at: share_with((1 - 1 / len(values)) ** -0.5, values, at)],
        cases=thresholds,
        other_answers=[share_and_error__other, share_and_error__sem],
        steps=[
            Step(
                "the test of each draw against the threshold",
                lambda values, at: 1.0 * (values >= at),
            ),
            Step("the share that reach the threshold", lambda values, at: np.mean(values >= at)),
            Step(
                "the standard deviation of the ones and zeros",
                lambda values, at: np.std(values >= at),
            ),
        ],
        hints=[
            "A comparison turns the draws into ones and zeros. The share is their mean.",
            "So its error is that of any mean of independent values: their standard deviation "
            "over the square root of their number.",
        ],
        explanation="A probability is the mean of ones and zeros, so it has a mean's error.",
        mistakes=[
            Mistake(
                "ties_left_out",
                lambda values, at: comparisons.share_at_least(values, at + 1e-9),
                "Draws that equal the threshold are left out. *At least* includes them.",
                credit=0.75,
            ),
            Mistake(
                "wrong_tail",
                lambda values, at: comparisons.share_at_least(-values, -at),
                "This is the share that is *at most* the threshold.",
                credit=0.75,
            ),
            Mistake(
                "sd_for_error",
                lambda values, at: share_with(len(values) ** 0.5, values, at),
                "This is the standard deviation of one draw's 1 or 0. The error of their average "
                "also depends on how many there are.",
            ),
            Mistake(
                "root_left_out",
                lambda values, at: share_with(len(values) ** -0.5, values, at),
                "You divided by the number of draws. The error falls only as its square root.",
            ),
            *(
                Mistake(
                    "error_of_the_mean",
                    lambda values, at, ddof=ddof: (
                        np.mean(values >= at),
                        stats.sem(values, ddof=ddof),
                    ),
                    "This is the error of the draws' *mean*. The share is the mean of other "
                    "values: 1 for a draw that reaches the threshold, and 0 for the rest.",
                )
                for ddof in (0, 1)
            ),
        ],
    ),
    Choice(
        "hundredfold_draws",
        hints=[
            "Which distribution do the extra draws come from?",
            "There are two kinds of uncertainty here. Which is due to having few penguins, and "
            "which to having few draws?",
        ],
        explanation="More draws describe the same posterior more exactly. Only more penguins "
        "would make it narrower.",
        mistakes=[
            Mistake(
                "draws_taken_for_data",
                "b",
                "It is the Monte Carlo error that falls tenfold. The width is set by the data.",
            ),
            Mistake(
                "draws_taken_for_data",
                "c",
                "Draws are not data, and even their Monte Carlo error falls only as a square root.",
            ),
            Mistake(
                "range_for_quantiles",
                "d",
                "The most extreme draws move outwards, but the 5% and 95% quantiles do not.",
            ),
        ],
    ),
    Function(
        "heavier_bird_probability",
        reference=comparisons.chance_larger,
        cases=pairs_of_posteriors,
        compare=close(rtol=0, atol=0.022),  # five Monte Carlo errors of two runs' difference
        other_answers=[heavier_bird_probability__other, heavier_bird_probability__resampled],
        steps=[
            Step(
                "the mass of a new Adélie for each draw",
                lambda mu_a, sigma_a, mu_c, sigma_c, rng: rng.normal(mu_a, sigma_a),
                up_to="chance",
            ),
            Step(
                "the mass of a new Chinstrap for each draw",
                lambda mu_a, sigma_a, mu_c, sigma_c, rng: rng.normal(mu_c, sigma_c),
                up_to="chance",
            ),
        ],
        hints=[
            "For each posterior draw, simulate one Adélie and one Chinstrap. `rng.normal` takes "
            "whole arrays of means and standard deviations.",
            "In what share of those pairs is the Adélie the heavier?",
        ],
        explanation="Each pair carries both the uncertainty about the species and the variation "
        "between birds.",
        mistakes=[
            Mistake(
                "means_for_birds",
                lambda mu_a, sigma_a, mu_c, *_: np.mean(mu_a > mu_c),
                "This is the probability that the Adélies' *mean* is larger. A single bird also "
                "varies around its species' mean.",
                credit=0,
            ),
            Mistake(
                "order_reversed",
                lambda mu_a, sigma_a, mu_c, sigma_c, _: heavier(mu_c - mu_a, sigma_a, sigma_c),
                "This is the probability that the Chinstrap is the heavier.",
                credit=0.75,
            ),
            *(
                Mistake(
                    "one_bird_against_a_mean",
                    wrong,
                    "You compared one bird with the other species' mean. Both birds vary.",
                    credit=0.5,
                )
                for wrong in (
                    lambda mu_a, sigma_a, mu_c, *_: heavier(mu_a - mu_c, sigma_a, 0),
                    lambda mu_a, sigma_a, mu_c, sigma_c, _: heavier(mu_a - mu_c, 0, sigma_c),
                )
            ),
            Mistake(
                "plug_in",
                lambda mu_a, sigma_a, mu_c, sigma_c, _: heavier(
                    (mu_a - mu_c).mean(), sigma_a.mean(), sigma_c.mean()
                ),
                "Every pair uses the posterior means, as if they were known exactly. Give each "
                "pair its own draw of the four parameters.",
                credit=0.25,
            ),
            Mistake(
                "sigma_plugged_in",
                lambda mu_a, sigma_a, mu_c, sigma_c, _: heavier(
                    mu_a - mu_c, sigma_a.mean(), sigma_c.mean()
                ),
                "You averaged the draws of each `sigma`. They are uncertain too, so give each pair "
                "its own.",
                credit=0.5,
            ),
        ],
    ),
    Sampler(
        "heaviest_bird_draws",
        reference=comparisons.largest_of,
        cases=vague_posteriors,
        features=heaviest_features,
        other_answers=[heaviest_bird_draws__other, heaviest_bird_draws__inverse_cdf],
        hints=[
            "Take one posterior draw, simulate a whole catch from it, and keep the largest mass. "
            "Then do that for every draw.",
            "Without a loop: `rng.normal(mu, sigma, size=(birds, len(mu)))` has a column for "
            "each draw.",
        ],
        explanation="The birds of one catch come from one population, so they share one draw of "
        "its parameters.",
        mistakes=[
            Mistake(
                "plug_in",
                lambda mu, sigma, birds, rng: rng.normal(
                    mu.mean(), sigma.mean(), (birds, len(mu))
                ).max(axis=0),
                "Every catch uses the posterior means, as if they were known exactly. Give each "
                "catch its own draw of `mu` and `sigma`.",
                credit=0.5,
            ),
            Mistake(
                "one_bird",
                lambda mu, sigma, birds, rng: rng.normal(mu, sigma),
                "These are masses of typical birds, not of the heaviest in a catch of `birds`.",
                credit=0,
            ),
            Mistake(
                "parameters_for_each_bird",
                parameters_for_each_bird,
                "Each of your birds has its own `mu` and `sigma`. The birds of one catch share "
                "them, since there is one true population.",
                credit=0.5,
            ),
            Mistake(
                "variance_for_sd",
                lambda mu, sigma, birds, rng: comparisons.largest_of(mu, sigma**2, birds, rng),
                "`rng.normal` takes the standard deviation, not the variance.",
                credit=0.75,
            ),
        ],
    ),
    Function(
        "heavy_tailed_log_posterior",
        reference=comparisons.robust_log_posterior,
        cases=colonies,
        other_answers=[heavy_tailed_log_posterior__other],
        steps=[
            Step(
                "the log prior of `sigma`",
                lambda theta, adelie, chinstrap: stats.expon.logpdf(theta[2], scale=500),
            ),
            Step(
                "the log likelihood of the Adélies",
                lambda theta, adelie, chinstrap: stats.t.logpdf(
                    adelie, 4, theta[0], theta[2]
                ).sum(),
            ),
            Step(
                "the log likelihood of the Chinstraps",
                lambda theta, adelie, chinstrap: stats.t.logpdf(
                    chinstrap, 4, theta[1], theta[2]
                ).sum(),
            ),
        ],
        hints=[
            "Unpack `theta`, and deal with an impossible `sigma` before anything else.",
            "Then add five terms: a log prior for each of the three parameters, and a summed log "
            "likelihood for each species.",
        ],
        explanation="This one function is all that Metropolis needs to know about the model.",
        mistakes=[
            Mistake(
                "support_unchecked",
                functools.partial(log_posterior, outside=np.nan),
                "For a negative `sigma` this gives NaN, which the sampler cannot compare. Return "
                "`-np.inf` there, so that the proposal is rejected.",
                credit=0.75,
            ),
            Mistake(
                "zero_allowed",
                lambda theta, *birds: np.nan if theta[2] == 0 else log_posterior(theta, *birds),
                "A `sigma` of exactly 0 is impossible too, and for it your function gives NaN.",
                credit=0.75,
            ),
            Mistake(
                "zero_for_log_zero",
                functools.partial(log_posterior, outside=0),
                "An impossible `sigma` has density 0, but you are returning the *log* density.",
                credit=0.75,
            ),
            Mistake(
                "prior_left_out",
                functools.partial(log_posterior, prior_mean=None),
                "This is the log likelihood alone. Add the three log priors.",
                credit=0.5,
            ),
            Mistake(
                "sigma_prior_left_out",
                lambda theta, *birds: (
                    log_posterior(theta, *birds) - stats.expon.logpdf(abs(theta[2]), scale=500)
                ),
                "The prior on `sigma` is missing. Each of the three parameters has one.",
                credit=0.5,
            ),
            Mistake(
                "scale_as_loc",
                functools.partial(log_posterior, prior_shift=500, prior_mean=1),
                "SciPy reads the exponential's second argument as `loc`, a shift. Pass `scale=` "
                "by name.",
                credit=0.75,
            ),
            Mistake(
                "rate_for_scale",
                functools.partial(log_posterior, prior_mean=1 / 500),
                "SciPy's `scale` for the exponential is its mean, not its rate.",
                credit=0.75,
            ),
            Mistake(
                "normal_for_t",
                functools.partial(log_posterior, df=np.inf),
                "Your likelihood is normal. This model uses Student's t.",
                credit=0.5,
            ),
            Mistake(
                "scale_factor_left_out",
                functools.partial(log_posterior, scaled=False),
                "Standardising a mass divides its density by `sigma`, and that factor is missing. "
                "Pass `loc` and `scale` to SciPy, which includes it.",
                credit=0.5,
            ),
        ],
    ),
    Value(
        "heavy_tailed_gap",
        reference=lambda: (draws.mean(kept_gaps()), draws.mcse(kept_gaps())),
        compare=same_chains,
        other_answers=[
            heavy_tailed_gap__other,
            heavy_tailed_gap__chains_joined,
            heavy_tailed_gap__chain_by_chain,
        ],
        steps=[Step("the gap at each step after the warm-up", kept_gaps)],
        hints=[
            "`chains[:, 300:, 0]` is what to keep of the first parameter. Form the gap with a "
            "row for each chain.",
            "Neighbouring steps are alike, so they are worth fewer independent draws. "
            "`course.draws` has `ess` and `mcse`, which take a row for each chain.",
        ],
        explanation="These 4,800 steps are worth only a few hundred independent draws, and the "
        "error has to allow for that.",
        mistakes=[
            *(
                Mistake(
                    "warm_up_kept",
                    wrong,
                    "The first steps are still in. They reflect where the chains started, and not "
                    "the posterior.",
                    credit=0.5,
                )
                for wrong in (
                    lambda: (draws.mean(robust_gaps()), draws.mcse(robust_gaps())),
                    lambda: (
                        draws.mean(robust_gaps()),
                        robust_gaps().std() / draws.ess(robust_gaps()) ** 0.5,
                    ),
                )
            ),
            Mistake(
                "one_chain",
                lambda: (draws.mean(kept_gaps()[0]), draws.mcse(kept_gaps()[0])),
                "This uses only the first chain. Use all four.",
                credit=0.5,
            ),
            Mistake(
                "steps_taken_as_independent",
                lambda: (draws.mean(kept_gaps()), stats.sem(kept_gaps(), axis=None)),
                "The mean is right, but the error treats the steps as independent. Use their "
                "effective number.",
            ),
            Mistake(
                "sd_for_error",
                lambda: (draws.mean(kept_gaps()), kept_gaps().std()),
                "The mean is right, but the second number is the posterior standard deviation. "
                "The question is how far the *computed mean* may be off.",
            ),
            Mistake(
                "order_reversed",
                lambda: (-draws.mean(kept_gaps()), draws.mcse(kept_gaps())),
                "This is Chinstrap minus Adélie. The gap is defined the other way round.",
                credit=0.75,
            ),
        ],
    ),
]
