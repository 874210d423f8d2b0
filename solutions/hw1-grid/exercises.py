"""Homework 1: Bayes' formula, grids, summaries and marginals, on air-conditioning failures."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import integrate, special, stats

from autograde.assignment import given
from autograde.checker import Case, Choice, Function, Mistake, Step, Value, close
from course import bayes, grid, lifetimes, summary
from course.require import Array

CANDIDATES, BELIEFS = np.array([45, 70, 100]), np.array([0.2, 0.3, 0.5])
HOURS, MU, SHAPE, SCALE = given("hours", "mu", "shape", "scale")
WEAR = 1.2  # halfway between two points of SHAPE, so that < and <= agree


def candidate_likelihoods() -> Array:
    return np.exp(lifetimes.log_likelihood(HOURS, 1, CANDIDATES))


def two_decimals(got: Array, expected: Array, case: Case) -> bool:
    """As shares of their total, so that zeros are not taken for tiny unnormalised values."""
    return bool(np.abs(got - expected).max() <= 0.0051 * expected.sum())


def times(size: int, mean: float, rng: np.random.Generator) -> Array:
    """Whole hours whose mean is close to `mean`, so that the grids below hold the posterior."""
    draws = rng.exponential(size=size)
    return np.asarray(np.ceil(draws * mean / draws.mean()))


def logbooks(rng: np.random.Generator) -> Iterator[Case]:
    """The last is long enough for a product of densities to underflow."""
    for mu, size, mean, median in (
        (np.linspace(2, 200, 100), 8, 20, 35),
        (np.linspace(10, 460, 301), 30, 130, 60),
        (np.linspace(40, 120, 201), 400, 70, 150),
    ):
        yield {
            "mu": mu,
            "hours": times(size, mean * rng.uniform(0.9, 1.1), rng),
            "median": median + int(rng.integers(-5, 6)),
            "spread": round(rng.uniform(0.3, 0.5), 2),
        }


def log_product(mu: Array, hours: Array, median: float, spread: float) -> Array:
    return lifetimes.log_prior(mu, median, spread) + lifetimes.log_likelihood(hours, 1, mu)


def from_logs(logs: Array, mu: Array) -> Array:
    return grid.normalize_log(logs, mu[1] - mu[0])


def underflowing(mu: Array, hours: Array, median: float, spread: float) -> Array:
    product = np.exp(log_product(mu, hours, median, spread))
    return np.asarray(product / (product.sum() * (mu[1] - mu[0])))


@functools.cache
def posterior() -> Array:
    return np.asarray(given("posterior"))


def as_short(got: Array, expected: Array, case: Case) -> bool:
    """On the grid, equally short intervals lie up to 1.25 hours to either side of the exact one."""
    return bool(np.abs(got - expected).max() <= 1.55 and abs(np.ptp(got) - np.ptp(expected)) <= 1)


def forecasts(rng: np.random.Generator) -> Iterator[Case]:
    for mu, centre in (
        (np.linspace(2, 160, 80), 30),
        (np.linspace(5, 605, 121), 110),
        (np.linspace(0.5, 60.5, 301), 10),
    ):
        density = stats.gamma.pdf(mu, 9, scale=centre * rng.uniform(0.9, 1.1) / 9)
        yield {"mu": mu, "density": density, "t": round(centre * rng.uniform(3, 4))}


def weibull_samples(rng: np.random.Generator) -> Iterator[Case]:
    for size, low, high in ((3, 1.5, 2.5), (25, 0.5, 0.8), (500, 1.1, 1.4)):
        yield {
            "hours": times(size, 50, rng),
            "shape": round(rng.uniform(low, high), 2),
            "scale": int(rng.integers(30, 90)),
        }


def weibull_densities(hours: Array, shape: float, scale: float) -> Array:
    return np.asarray(stats.weibull_min.pdf(hours, shape, scale=scale))


@functools.cache
def joint() -> grid.Grid:
    weibull: grid.Grid = given("weibull")
    return weibull


def wear(density: Array | None = None, above: float = WEAR) -> float:
    density = joint().marginal("shape") if density is None else density
    return summary.probability(SHAPE, density, low=above)


def wear_at_likeliest_scale(is_summed: bool) -> float:
    column = joint().density[:, joint().marginal("scale").argmax()]
    return float(column[SHAPE > WEAR].sum() / column.sum()) if is_summed else wear(column)


# Right answers as students might write them.


def three_mean_times__other() -> Any:
    weights = [
        prior * mean**-24.0 * math.exp(-HOURS.sum() / mean)
        for mean, prior in [(45, 0.2), (70, 0.3), (100, 0.5)]
    ]
    return [round(weight / sum(weights), 2) for weight in weights]


def mean_time_posterior__other(mu: Any, hours: Any, median: float, spread: float) -> Any:
    logs = (
        -(len(hours) + 1) * np.log(mu) - sum(hours) / mu - np.log(mu / median) ** 2 / 2 / spread**2
    )
    return special.softmax(logs) / (mu[1] - mu[0])


def mean_time_interval__other() -> Any:
    mu = MU
    density = mean_time_posterior__other(mu, HOURS, 100, 1)
    order = np.argsort(-density)
    inside = mu[order[np.cumsum(density[order]) * 0.25 <= 0.9]]
    return [inside.min(), inside.max()]


def mean_time_interval__whole_hours() -> Any:
    return np.round(mean_time_interval__other())


def mean_time_interval__first_of_the_shortest() -> Any:
    mu = MU
    cdf = np.cumsum(mean_time_posterior__other(mu, HOURS, 100, 1)) * 0.25
    low = mu[cdf < 0.1]
    high = mu[np.searchsorted(cdf, cdf[cdf < 0.1] + 0.9)]
    best = np.argmin(high - low)
    return low[best], high[best]


def chance_of_lasting__other(mu: Any, density: Any, t: float) -> Any:
    return np.average([stats.expon.sf(t, scale=mean) for mean in mu], weights=density)


def chance_of_lasting__simpson(mu: Any, density: Any, t: float) -> Any:
    return 1 - integrate.simpson(-np.expm1(-t / mu) * density, x=mu) / integrate.simpson(
        density, x=mu
    )


def wear_log_likelihood__other(hours: Any, k: Any, s: Any) -> Any:
    return sum(math.log(k / s) + (k - 1) * math.log(t / s) - (t / s) ** k for t in hours)


def marked_wear_probability__other() -> Any:
    shape, scale = np.meshgrid(SHAPE, SCALE)
    weights = stats.lognorm.pdf(shape, 0.5) * stats.lognorm.pdf(scale, 1, scale=100)
    for t in HOURS:
        weights *= stats.weibull_min.pdf(t, shape, scale=scale)
    return weights[shape >= 1.2].sum() / weights.sum()


def marked_wear_probability__two_decimals() -> Any:
    return round(marked_wear_probability__other(), 2)


EXERCISES = [
    Value(
        "three_mean_times",
        reference=lambda: bayes.update(BELIEFS, candidate_likelihoods()),
        compare=two_decimals,
        other_answers=[three_mean_times__other],
        steps=[
            Step("the likelihood of each candidate", candidate_likelihoods, up_to="factor"),
            Step(
                "the unnormalised posterior",
                lambda: BELIEFS * candidate_likelihoods(),
                up_to="factor",
            ),
        ],
        weights={0: 0, 1: 0, 2: 0},  # they share one total, so one alone is right only by luck
        hints=[
            "For one candidate, the likelihood is the product of the 24 exponential densities. "
            "SciPy calls the mean `scale`: `stats.expon.pdf(hours, scale=45)`.",
            "You now have three likelihoods and three prior probabilities. Multiply them in "
            "pairs, and make the results add up to 1.",
        ],
        explanation="The prior favoured 100 hours, but 24 failures are enough to move most of "
        "the probability to 70.",
        mistakes=[
            Mistake(
                "prior_left_out",
                lambda: bayes.update(np.ones(3), candidate_likelihoods()),
                "These are the normalised likelihoods. The candidates were not equally probable "
                "to begin with.",
                credit=0.5,
            ),
            Mistake(
                "not_normalised",
                lambda: BELIEFS * candidate_likelihoods(),
                "These do not add up to 1. Divide prior times likelihood by the evidence.",
                credit=0.5,
            ),
            Mistake(
                "likelihoods_added",
                lambda: bayes.update(
                    BELIEFS, stats.expon.pdf(HOURS[:, None], scale=CANDIDATES).sum(axis=0)
                ),
                "You added the densities of the 24 times. For independent data they multiply.",
                credit=0.25,
            ),
            Mistake(
                "average_as_one_observation",
                lambda: bayes.update(BELIEFS, stats.expon.pdf(HOURS.mean(), scale=CANDIDATES)),
                "You treated the average as one observation, which is far weaker evidence than "
                "24 of them. Use every recorded time.",
                credit=0.25,
            ),
        ],
    ),
    Function(
        "mean_time_posterior",
        reference=lifetimes.exponential_posterior,
        shortcuts=[grid.posterior],
        cases=logbooks,
        compare=close(rtol=0.002),
        plot_against="mu",
        other_answers=[mean_time_posterior__other],
        steps=[
            Step(
                "the log of the prior density",
                lambda mu, hours, *prior: lifetimes.log_prior(mu, *prior),
                up_to="constant",
            ),
            Step(
                "the log likelihood of all the times",
                lambda mu, hours, *prior: lifetimes.log_likelihood(hours, 1, mu),
                up_to="constant",
            ),
            Step("the log of the unnormalised posterior", log_product, up_to="constant"),
            Step("the unnormalised posterior", lifetimes.exponential_posterior, up_to="factor"),
        ],
        hints=[
            "The log likelihood of one time `t`, over the whole grid, is "
            "`stats.expon.logpdf(t, scale=mu)`. Add these up, and add the log prior once.",
            "Subtract the largest log before you exponentiate. Then divide by the area, taking "
            "the step from `mu`.",
        ],
        explanation="Working in logs lets the same few lines handle 8 failures or 400.",
        mistakes=[
            Mistake(
                "underflow",
                underflowing,
                "This works for a short record, but with hundreds of times the likelihood "
                "underflows to 0. Add logs, and shift them *before* you exponentiate.",
                credit=0.75,
            ),
            Mistake(
                "not_normalised",
                lambda *case: np.exp(log_product(*case) - log_product(*case).max()),
                "The shape is right, and the peak is 1. A density has *area* 1.",
                credit=0.5,
            ),
            Mistake(
                "step_left_out",
                lambda *case: grid.normalize_log(log_product(*case), 1),
                "Your values add up to 1, so they are probabilities of grid points. For a "
                "density, the width of each point's cell counts too.",
                credit=0.75,
            ),
            Mistake(
                "prior_left_out",
                lambda mu, hours, *_: from_logs(lifetimes.log_likelihood(hours, 1, mu), mu),
                "This is the normalised likelihood: `median` and `spread` have no effect on it.",
                credit=0.5,
            ),
            Mistake(
                "prior_for_each_time",
                lambda mu, hours, *prior: from_logs(
                    log_product(mu, hours, *prior)
                    + (len(hours) - 1) * lifetimes.log_prior(mu, *prior),
                    mu,
                ),
                "You counted the prior once for every recorded time. There is one μ, so one "
                "prior term.",
                credit=0.5,
            ),
            Mistake(
                "mean_as_rate",
                lambda mu, hours, *prior: from_logs(
                    lifetimes.log_prior(mu, *prior) + lifetimes.log_likelihood(hours, 1, 1 / mu), mu
                ),
                "Your likelihood treats μ as failures per hour. It is hours per failure, which "
                "is what SciPy calls `scale`.",
                credit=0.5,
            ),
        ],
    ),
    Value(
        "mean_time_interval",
        reference=lambda: summary.hdi(MU, posterior(), 0.9),
        compare=as_short,
        other_answers=[
            mean_time_interval__other,
            mean_time_interval__whole_hours,
            mean_time_interval__first_of_the_shortest,
        ],
        hints=[
            "Many intervals hold 90%. The shortest has the same density at both ends.",
            "`course.summary` has a function for each kind of interval. Or take grid points from "
            "the highest density down, until they hold 90%.",
        ],
        explanation="The posterior has a long right tail, so the shortest interval lies a little "
        "to the left of the equal-tailed one.",
        mistakes=[
            Mistake(
                "equal_tails",
                lambda: summary.interval(MU, posterior(), 0.9),
                "This leaves 5% in each tail. The posterior is skewed, so a shorter interval "
                "holds the same 90%.",
                credit=0.5,
            ),
            Mistake(
                "mass_95",
                lambda: summary.hdi(MU, posterior(), 0.95),
                "This is the right kind of interval, but it holds 95%.",
                credit=0.75,
            ),
            Mistake(
                "mass_80",
                lambda: summary.hdi(MU, posterior(), 0.8),
                "This is the right kind of interval, but it holds only 80%.",
                credit=0.75,
            ),
            Mistake(
                "normal_approximation",
                lambda: stats.norm.interval(
                    0.9, summary.mean(MU, posterior()), summary.variance(MU, posterior()) ** 0.5
                ),
                "This is the interval of a normal curve with the same mean and variance. The "
                "posterior is not symmetric, so use the density itself.",
                credit=0.25,
            ),
        ],
    ),
    Choice(
        "times_outside_interval",
        hints=[
            "Say in a full sentence what has probability 0.9 of lying in the interval.",
            "Imagine 24,000 recorded times. What would happen to the interval, and what to the "
            "histogram of the times?",
        ],
        explanation="The interval is about the mean. Single times would scatter widely around it "
        "even if it were known exactly.",
        mistakes=[
            Mistake(
                "blames_prior",
                "a",
                "This prior is much wider than the posterior, and a flat one would leave about "
                "as many times outside.",
            ),
            Mistake(
                "blames_model",
                "b",
                "Times simulated from an exponential would fall outside just as often.",
            ),
            Mistake(
                "expects_more_data_to_help",
                "c",
                "More data make the interval narrower, so it would hold even fewer of the times.",
            ),
        ],
    ),
    Function(
        "chance_of_lasting",
        reference=lifetimes.survival,
        cases=forecasts,
        compare=close(rtol=0.002),
        other_answers=[chance_of_lasting__other, chance_of_lasting__simpson],
        steps=[
            Step(
                "the chance of lasting for each value of μ", lambda mu, density, t: np.exp(-t / mu)
            ),
            Step(
                "the array of chances weighted by the posterior",
                lambda mu, density, t: np.exp(-t / mu) * density,
                up_to="factor",
            ),
        ],
        hints=[
            "If you knew μ, the answer would be `np.exp(-t / mu)`. Work that out at every grid "
            "point.",
            "Average those values as you would average μ itself for the posterior mean: weight "
            "each by its density times the step.",
        ],
        explanation="Each value of μ gives its own answer, and the posterior says how much each "
        "answer counts.",
        mistakes=[
            Mistake(
                "mean_plugged_in",
                lambda mu, density, t: np.exp(-t / summary.mean(mu, density)),
                "You put the posterior mean into the formula, as if μ were known. Apply the "
                "formula at every μ first, and average afterwards.",
                credit=0.25,
            ),
            Mistake(
                "mode_plugged_in",
                lambda mu, density, t: np.exp(-t / summary.mode(mu, density)),
                "You used only the most probable μ. The other values count too.",
                credit=0.25,
            ),
            Mistake(
                "rate_plugged_in",
                lambda mu, density, t: np.exp(-t * np.trapezoid(density / mu, mu)),
                "You put the posterior mean of the rate into the formula, as if it were known. "
                "Apply the formula at every μ first, and average afterwards.",
                credit=0.25,
            ),
            Mistake(
                "mean_time_for_one_time",
                lambda mu, density, t: density[mu > t].sum() / density.sum(),
                "This is the probability that the *mean* time μ is above `t`. A single time "
                "scatters widely around μ, by the exponential distribution.",
            ),
            Mistake(
                "step_left_out",
                lambda mu, density, t: np.sum(np.exp(-t / mu) * density),
                "The weights must be probabilities, and a density becomes a probability only "
                "when it is multiplied by the step.",
                credit=0.75,
            ),
            Mistake(
                "wrong_tail",
                lambda *case: 1 - lifetimes.survival(*case),
                "This is the probability of a failure *within* `t` hours.",
                credit=0.75,
            ),
            Mistake(
                "mean_over_the_grid",
                lambda mu, density, t: np.mean(np.exp(-t / mu) * density),
                "`mean` divides by the number of grid points. The densities are weights: add the "
                "terms up, and multiply by the step.",
                credit=0.5,
            ),
            Mistake(
                "density_for_probability",
                lambda mu, density, t: np.trapezoid(np.exp(-t / mu) / mu * density, mu),
                "You averaged the exponential's density at `t`. Average the probability of "
                "lasting *beyond* `t`.",
                credit=0.5,
            ),
        ],
    ),
    Function(
        "wear_log_likelihood",
        reference=lifetimes.log_likelihood,
        cases=weibull_samples,
        other_answers=[wear_log_likelihood__other],
        steps=[
            Step("the log density of each time", lambda *case: np.log(weibull_densities(*case)))
        ],
        hints=[
            "Take the log of the formula on paper. It is a sum of three terms for each time.",
            "Or use `stats.weibull_min.logpdf`, which takes the shape second and needs `scale=` "
            "by name. Either way, finish by adding over the times.",
        ],
        explanation="The times are independent, so their log densities add.",
        mistakes=[
            Mistake(
                "not_summed",
                lambda *case: np.log(weibull_densities(*case)),
                "These are the log densities of the single times. Combine them into one number.",
                credit=0.75,
            ),
            Mistake(
                "underflow",
                lambda *case: np.log(weibull_densities(*case).prod()),
                "The product of hundreds of densities underflows to 0 before you take its log. "
                "Take the logs first.",
                credit=0.75,
            ),
            Mistake(
                "likelihoods_added",
                lambda *case: np.log(weibull_densities(*case).sum()),
                "This is the log of a sum of densities. Independent densities multiply, so it is "
                "their logs that add.",
                credit=0.25,
            ),
            Mistake(
                "scale_as_loc",
                lambda hours, shape, scale: stats.weibull_min.logpdf(hours, shape, scale).sum(),
                "SciPy reads the argument after the shape as `loc`, a shift. Pass `scale=` by "
                "name.",
                credit=0.75,
            ),
            Mistake(
                "scale_as_rate",
                lambda hours, shape, scale: lifetimes.log_likelihood(hours, shape, 1 / scale),
                "You treated `scale` as a rate. It is in hours already, so do not invert it.",
                credit=0.5,
            ),
            Mistake(
                "front_factor_left_out",
                lambda hours, shape, scale: (
                    lifetimes.log_likelihood(hours, shape, scale)
                    - len(hours) * np.log(shape / scale)
                ),
                "The factor k / s is missing. It depends on the parameters, so it cannot be "
                "dropped as a constant.",
                credit=0.5,
            ),
        ],
    ),
    Value(
        "marked_wear_probability",
        reference=wear,
        compare=close(rtol=0, atol=0.006),  # two decimals, by the sum or the trapezoid rule
        other_answers=[marked_wear_probability__other, marked_wear_probability__two_decimals],
        steps=[
            Step(
                "the total over the scale for each shape",
                lambda: joint().density.sum(axis=1),
                up_to="factor",
            ),
            Step("the marginal density of the shape", lambda: joint().marginal("shape")),
            Step(
                "the part of the marginal that shows marked wear",
                lambda: joint().marginal("shape")[SHAPE > WEAR],
            ),
        ],
        hints=[
            "The scale is a nuisance parameter here. Integrate it out, which leaves one value "
            "for each point of `shape`.",
            "Then find the area under that curve to the right of 1.2. The two grids have "
            "different steps, and each is used once.",
        ],
        explanation="Integrating over the scale lets each of its values count as much as the "
        "posterior says it should.",
        mistakes=[
            Mistake(
                "wrong_tail",
                lambda: 1 - wear(),
                "This is the probability that the shape is *below* 1.2.",
                credit=0.75,
            ),
            Mistake(
                "slice_for_marginal",
                lambda: wear(joint().density[:, joint().density.max(axis=0).argmax()]),
                "This is about what holding the scale at its best value gives, as if it were "
                "known. Integrate over it.",
                credit=0.25,
            ),
            *(
                Mistake(
                    "slice_for_marginal",
                    functools.partial(wear_at_likeliest_scale, is_summed),
                    "This holds the scale at its most probable value, as if it were known, and is "
                    "near the answer only by luck. Integrate over the scale.",
                    credit=0.25,
                    within=1e-6,
                )
                for is_summed in (False, True)
            ),
            Mistake(
                "maximised_for_marginal",
                lambda: wear(joint().density.max(axis=1)),
                "This is about what one scale for each shape gives, such as the best one. The "
                "other scales count too, so add over them.",
                credit=0.25,
            ),
            Mistake(
                "any_wear",
                lambda: wear(above=1),
                "This is the probability that the shape is above 1. The question asks about 1.2.",
                credit=0.75,
            ),
            Mistake(
                "steps_left_out",
                lambda: joint().density[SHAPE > WEAR].sum(),
                "You added up densities. Each cell's probability is its density times *both* "
                "steps.",
                credit=0.5,
            ),
            Mistake(
                "scale_step_left_out",
                lambda: wear() / (SCALE[1] - SCALE[0]),
                "This is about half of the probability, as when the step of `scale` is missing. "
                "A cell of this grid has two sides.",
                credit=0.5,
            ),
            Mistake(
                "shape_step_left_out",
                lambda: joint().marginal("shape")[SHAPE > WEAR].sum(),
                "You added up the marginal's densities. Multiply by the step of `shape`.",
                credit=0.5,
            ),
        ],
    ),
]
