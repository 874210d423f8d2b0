"""Lesson 09: a mixture's likelihood, its Stan program, and what its draws say."""

import functools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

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
from course import clusters, data, mixture, stan
from course.goals.mixtures import BELIEVABLE
from course.require import Array

LESSON = True


def log_values(rng: np.random.Generator) -> Iterator[Case]:
    for size, level in ((2, -2), (3, -rng.uniform(1500, 4000))):
        yield {"terms": (level + rng.permutation(size) * rng.uniform(0.5, 1.5)).round(2)}
    # Terms so far apart that shifting by the smallest, the mean or the median overflows.
    terms = rng.permutation([-9000, -5000, -2000, -900, -901])
    yield {"terms": terms + round(rng.uniform(0, 50), 1)}


def mixtures(rng: np.random.Generator, sizes: tuple[int, ...] = (3, 25, 1500)) -> Iterator[Case]:
    """Overlapping components of unequal weight. The largest sample's likelihood underflows."""
    for n, weights in zip(sizes, ([0.7, 0.3], [0.2, 0.5, 0.3], [0.15, 0.85]), strict=False):
        alpha, sigma = rng.permutation(weights), round(rng.uniform(1.3, 1.9), 1)
        mu = (rng.uniform(1, 3) + np.cumsum(rng.uniform(3, 4, len(alpha)))).round(1)
        y = rng.normal(rng.choice(mu, n, p=alpha), sigma).round(1)
        yield {"y": y, "alpha": alpha, "mu": mu, "sigma": sigma}


def samples(rng: np.random.Generator) -> Iterator[Case]:
    for case in mixtures(rng, sizes=(8, 13)):
        yield {"n": len(case["y"]), "K": len(case["mu"]), "y": case["y"]}
    # Three clear groups, since a fit to overlapping ones may leave the last component unused.
    yield {"n": 12, "K": 3, "y": rng.normal(np.repeat([4, 14, 24], 4), 1.5).round(1)}


def single_groups(rng: np.random.Generator) -> Iterator[Case]:
    """Few values, so that the priors matter, with a spread far from 1 on either side."""
    for n, sd in ((4, 0.4), (9, 3)):
        yield {"n": n, "y": rng.normal(rng.uniform(2, 6), sd, n).round(2)}


def known_components(rng: np.random.Generator) -> Iterator[Case]:
    for case in mixtures(rng, sizes=(8, 13)):
        given = {name: case[name] for name in ("y", "mu", "sigma")}
        yield {"n": len(case["y"]), "K": len(case["mu"]), **given}


def posterior_draws(rng: np.random.Generator) -> Iterator[Case]:
    for size in (3, 40, 500):
        mu = np.cumsum(rng.uniform(1, 4, (size, 2)), axis=1).round(2)
        yield {"mu": mu, "sigma": rng.uniform(0.3, 0.8, size).round(2)}


def vague_draws(rng: np.random.Generator) -> Iterator[Case]:
    """Scattered as after a dozen eruptions, so that averaging at the wrong moment shows."""
    for size in (3, 40, 200):
        yield {
            "length": round(rng.uniform(2.6, 2.9), 1),
            "alpha": rng.dirichlet([5, 9], size),
            "mu": (np.array([2, 4.3]) + rng.uniform(-0.5, 0.5, (size, 2))).round(2),
            "sigma": rng.uniform(0.4, 0.9, size).round(2),
        }


def joint_by_draw(length: float, alpha: Array, mu: Array, sigma: Array) -> Array:
    return np.asarray(alpha * stats.norm.pdf(length, mu, sigma[:, None]))


def heights(y: Array, mu: Array, sigma: float) -> Array:
    """Each component's density at each observation, without its weight."""
    return np.asarray(stats.norm.pdf(y[:, None], mu, sigma))


def shares(values: Array, axis: int | None = 1) -> Array:
    return np.asarray(values / values.sum(axis=axis, keepdims=True))


@functools.cache
def eruption_draws() -> tuple[Array, Array, Array]:
    y = data.load("faithful")["eruptions"].to_numpy()
    fit = stan.quick_fit(
        "gaussian_mixture_fast",
        {"n": len(y), "K": 2, "y": y},
        chains=1,
        warmup=150,
        draws=500,
        inits={"alpha": [0.5, 0.5], "mu": [2, 4], "sigma": 0.5},
        warn=False,
    )
    return fit["alpha"], fit["mu"], fit["sigma"]


def short_chances(weight_power: int = 1) -> Array:
    """For each draw, the probability that an eruption of 3 minutes is of the short kind."""
    alpha, mu, sigma = eruption_draws()
    return shares(joint_by_draw(3, alpha**weight_power, mu, sigma))[:, 0]


def short_eruption(weight_power: int = 1) -> float:
    return float(short_chances(weight_power).mean())


def short_weight() -> float:
    return float(eruption_draws()[0][:, 0].mean())


WEIGHTS_NOT_LOGGED = (
    "You add the weights themselves to the log densities. A weight *multiplies* its density, so "
    "on the log scale it is the weight's log that is added."
)
WEIGHTS_LEFT_OUT = (
    "The weights `alpha` play no part in your likelihood. Each component's density counts in "
    "proportion to its weight."
)
SUM_OF_LOGS = (
    "You add up the components' logs, which multiplies their densities, as if each observation "
    "came from all of them at once. It came from one *or* another: you need the log of a sum."
)
MIXED_OUTSIDE = (
    "You total each component's log density over all the data, and mix afterwards. That says the "
    "*whole data set* came from one component. Each observation has its own, so mix inside the "
    "loop over observations."
)
VARIANCE_PASSED = "The normal density takes the standard deviation, and you gave it the variance."

# Pieces of stan/gaussian_mixture.stan, for the mistakes to replace.
JACOBIAN = " + log(2 * sigma);"
MU_PRIOR = "mu ~ normal(10, 10);"
TERMS = "vector[K] terms = log(alpha);"
MIX = "target += log_sum_exp(terms);"

PROGRAM_MISTAKES = [
    Mistake(
        "jacobian_missing",
        {JACOBIAN: ";"},
        "The Jacobian is missing. The prior is a density for σ², but the parameter is σ. Add the "
        "log of the derivative of σ² with respect to σ to `target`.",
    ),
    Mistake("weights_not_logged", {TERMS: "vector[K] terms = alpha;"}, WEIGHTS_NOT_LOGGED),
    Mistake("sum_of_logs", {MIX: "target += sum(terms);"}, SUM_OF_LOGS),
    Mistake(
        "mixed_outside_the_loop",
        {
            f"  for (i in 1:n) {{\n    {TERMS}": f"  {TERMS}\n  for (i in 1:n) {{",
            f"    {MIX}\n  }}": f"  }}\n  {MIX}",
        },
        MIXED_OUTSIDE,
    ),
    Mistake(
        "means_not_ordered",
        {"ordered[K] mu": "vector[K] mu"},
        "Your `mu` may come in any order, so the components can trade labels. Stan has a type for "
        "a vector whose values increase.",
    ),
    Mistake(
        "prior_on_sigma",
        {"square(sigma) | 1, 1)" + JACOBIAN: "sigma | 1, 1);"},
        "Your inverse-gamma prior is on σ. The model puts it on the variance, σ².",
    ),
    Mistake(
        "prior_on_sigma",
        {"square(sigma) | 1, 1)": "sigma | 1, 1)"},
        "The Jacobian is right, but the inverse-gamma density is evaluated at σ. It belongs to σ².",
    ),
    Mistake("variance_passed", {"mu[k], sigma)": "mu[k], square(sigma))"}, VARIANCE_PASSED),
    Mistake(
        "terms_not_reset",
        {f"  for (i in 1:n) {{\n    {TERMS}": f"  {TERMS}\n  for (i in 1:n) {{"},
        "Your K terms carry over from one observation to the next, and so keep growing. Start "
        "them afresh from the log weights for each observation.",
    ),
    Mistake("weights_left_out", {TERMS: "vector[K] terms = rep_vector(0, K);"}, WEIGHTS_LEFT_OUT),
    Mistake(
        "jacobian_upside_down",
        {JACOBIAN: " - log(2 * sigma);"},
        "Your Jacobian is upside down. Differentiate the quantity that has the prior (σ²) with "
        "respect to the parameter (σ), and *add* the log of that.",
    ),
    Mistake(
        "jacobian_not_logged",
        {JACOBIAN: " + 2 * sigma;"},
        "The derivative is right, but `target` is a log density, so add the derivative's log.",
    ),
    Mistake(
        "jacobian_of_the_square",
        {JACOBIAN: " + 2 * log(sigma);"},
        "You added log σ², the log of the variance itself. The Jacobian is its *derivative*.",
    ),
    Mistake(
        "bound_missing",
        {"real<lower=0> sigma": "real sigma"},
        "Your `sigma` may be negative. The limit belongs in its declaration.",
    ),
    Mistake(
        "mu_prior_missing",
        {MU_PRIOR: ""},
        "`mu` has no prior, so Stan takes a flat one. The mean of a component with no data would "
        "then be free to drift off to infinity.",
    ),
    Mistake(
        "prior_repeated",
        {MU_PRIOR: f"for (k in 1:K) {MU_PRIOR}"},
        "The prior on `mu` is counted K times. One statement covers the whole vector, so take it "
        "out of the loop.",
    ),
    Mistake(
        "two_components_only",
        {MIX: "target += log_sum_exp(terms[1], terms[2]);"},
        "This is right for K = 2, but it ignores any further components. K is data.",
    ),
    Mistake(
        "two_components_only",
        {MIX: "target += log_mix(alpha[1], terms[1] - log(alpha[1]), terms[2] - log(alpha[2]));"},
        "This mixes the first two components only, so it is right just for K = 2. K is data.",
    ),
]


def program_mistakes(*names: str) -> list[Mistake]:
    """Those of the whole program that an earlier stage can make too."""
    return [mistake for mistake in PROGRAM_MISTAKES if mistake.name in names]


# Right answers as students might write them.
def stable_log_sum_exp__other(terms: Any) -> Any:
    return functools.reduce(np.logaddexp, terms)


def stable_log_sum_exp__sorted(terms: Any) -> Any:
    *rest, top = sorted(terms)
    return top + math.log1p(sum(math.exp(term - top) for term in rest))


def mixture_log_likelihood__other(y: Any, alpha: Any, mu: Any, sigma: float) -> Any:
    return np.log(
        sum(a * stats.norm(m, sigma).pdf(y) for a, m in zip(alpha, mu, strict=True))
    ).sum()


def mixture_log_likelihood__weighted(y: Any, alpha: Any, mu: Any, sigma: float) -> Any:
    return special.logsumexp(stats.norm.logpdf(y[:, None], mu, sigma), b=alpha, axis=1).sum()


one_component_program__other = """
data { int<lower=1> n; array[n] real y; }
parameters { real<lower=0> sigma; real mu; }
model {
  sigma^2 ~ inv_gamma(1, 1);
  target += log(sigma) + normal_lpdf(mu | 10, 10);
  for (i in 1:n) y[i] ~ normal(mu, sigma);
}
"""

# With the flat Dirichlet left implicit, and off the log scale.
mixture_weights_program__other = """
data { int<lower=1> n; int<lower=1> K; vector[n] y; vector[K] mu; real<lower=0> sigma; }
parameters { simplex[K] alpha; }
model {
  for (i in 1:n) {
    real density = 0;
    for (k in 1:K) density += alpha[k] * exp(normal_lpdf(y[i] | mu[k], sigma));
    target += log(density);
  }
}
"""

DECLARATIONS = """
data { int<lower=1> n; int<lower=2> K; array[n] real y; }
parameters { real<lower=0> sigma; ordered[K] mu; simplex[K] alpha; }
"""

# By way of the precision, and with the flat Dirichlet left implicit.
mixture_program__other = (
    DECLARATIONS
    + """
model {
  target += gamma_lpdf(inv_square(sigma) | 1, 1) - 3 * log(sigma);
  for (k in 1:K) target += normal_lpdf(mu[k] | 10, 10);
  for (i in 1:n) {
    real density = 0;
    for (k in 1:K) density += alpha[k] * exp(normal_lpdf(y[i] | mu[k], sigma));
    target += log(density);
  }
}
"""
)

# stanli cannot run the next two, so the checker compiles them.
mixture_program__jacobian = (
    DECLARATIONS
    + """
transformed parameters {
  real variance = square(sigma);
  jacobian += log(2 * sigma);
}
model {
  variance ~ inv_gamma(1, 1);
  mu ~ normal(10, 10);
  for (i in 1:n) {
    array[K] real terms;
    for (k in 1:K) terms[k] = log(alpha[k]) + normal_lpdf(y[i] | mu[k], sigma);
    target += log_sum_exp(terms);
  }
}
"""
)

mixture_program__log_mix = (
    DECLARATIONS
    + """
model {
  sigma^2 ~ inv_gamma(1, 1);
  target += log(sigma);
  mu ~ normal(10, 10);
  alpha ~ dirichlet(ones_vector(K));
  for (i in 1:n) {
    vector[K] components;
    for (k in 1:K) components[k] = normal_lpdf(y[i] | mu[k], sigma);
    target += log_mix(alpha, components);
  }
}
"""
)

mixture_program__fast = "// vectorised\n" + course.stan.program("gaussian_mixture_fast")


def component_separation__other(mu: Any, sigma: Any) -> Any:
    return [abs(low - high) / sd for (low, high), sd in zip(mu, sigma, strict=True)]


def component_membership__other(y: Any, alpha: Any, mu: Any, sigma: float) -> Any:
    table = pd.DataFrame({k: alpha[k] * stats.norm.pdf(y, mu[k], sigma) for k in range(len(mu))})
    return table.div(table.sum(axis=1), axis=0)


def component_membership__loop(y: Any, alpha: Any, mu: Any, sigma: float) -> Any:
    return [special.softmax(np.log(alpha) - (value - mu) ** 2 / (2 * sigma**2)) for value in y]


def short_eruption_chance__other() -> Any:
    y = course.data.load("faithful")["eruptions"].to_numpy()
    fit = course.stan.quick_fit("gaussian_mixture_fast", {"n": len(y), "K": 2, "y": y}, seed=7)
    terms = fit["alpha"] * stats.norm.pdf(3, fit["mu"], fit["sigma"][:, None])
    return round(np.mean(terms[:, 0] / terms.sum(axis=1)), 2)


def short_chance_from_draws__other(length: float, alpha: Any, mu: Any, sigma: Any) -> Any:
    draws = zip(alpha, mu, sigma, strict=True)
    return np.mean([course.mixture.membership([length], *draw)[0, 0] for draw in draws])


EXERCISES = [
    Choice(
        "mixture_or_average",
        hints=[
            "Suppose that the two draws are 5.5 and 6.6. What does the recipe give?",
            "A sum of independent normal variables has a distribution that you know.",
        ],
        explanation="A weighted sum of normal *variables* is one normal, here with mean 5.94 and "
        "sd 0.25. A mixture weights the *densities*: each value comes whole from one component.",
        mistakes=[
            Mistake(
                "variables_for_densities",
                "a",
                "In a mixture each value comes from one component. Here every value is a blend "
                "of both, so how would any of them land near 6.6?",
            ),
            Mistake(
                "means_scaled",
                "c",
                "Those are the centres of the two parts, but the parts are then added together "
                "to make one number.",
            ),
            Mistake(
                "spread_of_the_mixture",
                "d",
                "Much of the mixture's spread comes from not knowing which component a value is "
                "from. This recipe has no such choice in it, and averaging reduces spread.",
            ),
        ],
    ),
    Function(
        "stable_log_sum_exp",
        reference=mixture.log_sum_exp,
        shortcuts=[special.logsumexp],
        cases=log_values,
        other_answers=[stable_log_sum_exp__other, stable_log_sum_exp__sorted],
        steps=[
            Step("the largest term", lambda terms: terms.max()),
            Step("the array of shifted terms", lambda terms: terms - terms.max()),
            Step(
                "the total of the shifted exponentials",
                lambda terms: np.exp(terms - terms.max()).sum(),
            ),
        ],
        hints=[
            "Take a common factor out of the sum: exp(a) + exp(b) = exp(m) × (exp(a − m) + "
            "exp(b − m)). What is the log of the right-hand side?",
            "With m the largest term, the largest exponential is 1, so the sum cannot be 0.",
        ],
        explanation="After the shift the sum lies between 1 and the number of terms, where its log "
        "is safe. Adding the shift back undoes it exactly.",
        mistakes=[
            Mistake(
                "underflow",
                lambda terms: np.log(np.exp(terms).sum()),
                "The formula is right, but `np.exp` of a very negative number is 0, and its log "
                "is −∞. Shift the terms *before* you exponentiate.",
            ),
            Mistake(
                "shift_not_restored",
                lambda terms: special.logsumexp(terms - terms.max()),
                "You subtracted the largest term and never added it back. On a grid, normalising "
                "cancelled the shift. Here nothing does.",
            ),
            Mistake(
                "sum_of_logs",
                lambda terms: terms.sum(),
                "Adding the logs gives the log of a *product*. The log of a sum has no shortcut.",
            ),
            Mistake(
                "shift_subtracted_twice",
                lambda terms: special.logsumexp(terms) - 2 * terms.max(),
                "You subtracted the largest term before the sum and again after it. The second "
                "step should undo the first.",
            ),
            Mistake(
                "largest_alone",
                lambda terms: terms.max(),
                "This is the largest term alone. The others add to the sum too.",
            ),
            Mistake(
                "wrong_shift",
                lambda terms: terms.min() + np.log(np.exp(terms - terms.min()).sum()),
                "When the terms are far apart, your shift leaves some so large that `np.exp` "
                "overflows. Choose the shift that leaves none above 0.",
            ),
        ],
    ),
    Function(
        "mixture_log_likelihood",
        reference=mixture.log_likelihood,
        shortcuts=[mixture.log_density, mixture.density],
        cases=mixtures,
        other_answers=[mixture_log_likelihood__other, mixture_log_likelihood__weighted],
        steps=[
            Step(
                "each component's log density at each observation",
                lambda y, alpha, mu, s: np.log(heights(y, mu, s)),
            ),
            Step("the table of weighted log densities", mixture.log_terms),
            Step("the mixture's log density at each observation", mixture.log_density),
        ],
        hints=[
            "There are two sums. The inner one, over components, adds densities. The outer one, "
            "over observations, adds logs.",
            "For one value, the K terms are `np.log(alpha) + stats.norm.logpdf(value, mu, sigma)`.",
            "Combine each value's terms with `special.logsumexp`, and add up the results.",
        ],
        explanation="An observation comes from one component *or* another, so those probabilities "
        "add. The data are this observation *and* that one, so those multiply and their logs add. "
        "Mixing the densities themselves passes too, but gives −∞ for a value far from every "
        "mean, where `logsumexp` does not.",
        mistakes=[
            Mistake(
                "weights_not_logged",
                lambda y, alpha, mu, s: np.log(heights(y, mu, s) @ np.exp(alpha)).sum(),
                WEIGHTS_NOT_LOGGED,
            ),
            Mistake("sum_of_logs", lambda *case: mixture.log_terms(*case).sum(), SUM_OF_LOGS),
            Mistake(
                "sum_of_logs",
                lambda y, alpha, mu, s: (np.log(heights(y, mu, s)) @ alpha).sum(),
                "You take a weighted sum of the logs. The mixture is a weighted sum of the "
                "*densities*, and the log comes after that.",
            ),
            Mistake(
                "mixed_outside_the_loop",
                lambda y, alpha, mu, s: special.logsumexp(
                    np.log(alpha) + np.log(heights(y, mu, s)).sum(axis=0)
                ),
                MIXED_OUTSIDE,
            ),
            Mistake(
                "weights_left_out",
                lambda y, alpha, mu, s: np.log(heights(y, mu, s).sum(axis=1)).sum(),
                WEIGHTS_LEFT_OUT,
            ),
            Mistake(
                "observations_added",
                lambda *case: special.logsumexp(mixture.log_terms(*case)),
                "One log-sum-exp over everything adds the observations' densities. Those should "
                "multiply: take a log-sum-exp for each observation, then an ordinary sum.",
            ),
            Mistake(
                "wrong_axis",
                lambda *case: special.logsumexp(mixture.log_terms(*case), axis=0).sum(),
                "Your log-sum-exp runs over the observations and your sum over the components. "
                "It should be the other way round: check `axis`.",
            ),
            Mistake(
                "variance_passed",
                lambda y, alpha, mu, s: mixture.log_likelihood(y, alpha, mu, s**2),
                VARIANCE_PASSED,
            ),
            Mistake(
                "underflow",
                lambda *case: np.log(mixture.density(*case).prod()),
                "A product of many densities underflows to 0. Take each one's log, then add.",
            ),
            Mistake(
                "not_summed",
                mixture.log_density,
                "These are the observations' log densities. The log likelihood is their total.",
            ),
        ],
    ),
    Choice(
        "precision_jacobian",
        hints=[
            "Differentiate τ = σ⁻² with respect to σ, and drop the sign.",
            "`target` is on the log scale, and constant factors such as 2 may be left out.",
        ],
        explanation="|dτ/dσ| = 2 / σ³, whose log is −3 log σ plus a constant. A Gamma(1, 1) prior "
        "on 1/σ² is the same as InvGamma(1, 1) on σ², and with their Jacobians the two agree.",
        mistakes=[
            Mistake(
                "left_to_stan",
                "a",
                "Stan adjusts for the transformations that *it* makes to respect a declared "
                "bound. It does not adjust for one that you write.",
            ),
            Mistake(
                "jacobian_reused",
                "b",
                "That is the Jacobian for σ². Each transformation has its own derivative.",
            ),
            Mistake(
                "transformation_for_derivative",
                "c",
                "That is the log of τ itself. The Jacobian is how fast τ *changes* with σ.",
            ),
        ],
    ),
    StanProgram(
        "one_component_program",
        cases=single_groups,
        other_answers=[one_component_program__other],
        hints=[
            "Only `sigma` needs a bound. The prior on `mu` and the likelihood are ordinary `~` "
            "statements, as in lesson 8.",
            "The prior density of σ has two factors: the inverse-gamma density at σ², and the "
            "Jacobian. Add the log of each to `target`.",
        ],
        explanation="Stan samples σ, so `target` must hold a density for σ. The inverse gamma is "
        "one for σ², and the Jacobian converts it. These priors go into the mixture unchanged.",
        mistakes=[
            *program_mistakes(
                "jacobian_missing",
                "prior_on_sigma",
                "jacobian_upside_down",
                "jacobian_not_logged",
                "jacobian_of_the_square",
                "bound_missing",
            ),
            Mistake("variance_passed", {"(mu, sigma)": "(mu, square(sigma))"}, VARIANCE_PASSED),
            Mistake(
                "mu_prior_missing",
                {MU_PRIOR: ""},
                "`mu` has no prior, so Stan takes a flat one. The model gives it a normal prior.",
            ),
        ],
    ),
    StanProgram(
        "mixture_weights_program",
        cases=known_components,
        other_answers=[mixture_weights_program__other],
        hints=[
            "You need two loops: an outer one over the observations, and an inner one over the "
            "components. `target` grows once for each observation.",
            "Term k is the log of weight k, plus the log density of `y[i]` under component k. "
            "Keep the terms in a `vector[K]` that is declared inside the outer loop.",
            "After the inner loop, add the `log_sum_exp` of that vector to `target`.",
        ],
        explanation="No label appears, because the likelihood sums over the K values that it could "
        "take. Any form of that sum passes here, but keep to `log_sum_exp`: once the means are "
        "parameters, warm-up can take them far enough away for plain densities to underflow.",
        mistakes=[
            *program_mistakes(
                "weights_not_logged",
                "sum_of_logs",
                "mixed_outside_the_loop",
                "variance_passed",
                "terms_not_reset",
                "weights_left_out",
                "two_components_only",
            ),
            Mistake(
                "weights_not_a_simplex",
                {
                    "simplex[K] alpha": "vector<lower=0, upper=1>[K] alpha",
                    "alpha ~ dirichlet(rep_vector(1, K));": "",
                },
                "Nothing makes your weights sum to 1. Bounds cannot say that, but one of Stan's "
                "types does.",
            ),
        ],
    ),
    StanProgram(
        "mixture_program",
        reference="gaussian_mixture",
        cases=samples,
        other_answers=[
            mixture_program__other,
            mixture_program__jacobian,
            mixture_program__log_mix,
            mixture_program__fast,
        ],
        hints=[
            "Start from stage 2, and move `mu` and `sigma` from the data to the parameters. The "
            "three are then a `simplex[K]`, an `ordered[K]` and a `real` with a lower bound.",
            "For σ, add `inv_gamma_lpdf(square(sigma) | 1, 1)` to `target`, and the log of the "
            "Jacobian.",
            "Inside a loop over observations, start a `vector[K]` at `log(alpha)`, add each "
            "component's `normal_lpdf` to its element, and add the `log_sum_exp` to `target`.",
        ],
        explanation="The types state the constraints, and the loop is `mixture_log_likelihood` in "
        "Stan. The mixture needs `normal_lpdf`, because `~` adds to `target` at once and leaves "
        "no term to combine with the others.",
        mistakes=PROGRAM_MISTAKES,
    ),
    Function(
        "component_separation",
        reference=mixture.separation,
        cases=posterior_draws,
        other_answers=[component_separation__other],
        steps=[
            Step("the gap between the means in each draw", lambda mu, sigma: mu[:, 1] - mu[:, 0])
        ],
        hints=[
            "A row of `mu` is one draw. Stan's `mu[1]` is the first *column*.",
            "`mu[:, 0]` holds every draw of the lower mean, and lines up with `sigma`.",
        ],
        explanation="A function of the parameters, applied to each draw, gives draws from that "
        "function's posterior. Working row by row keeps the correlations between parameters.",
        mistakes=[
            Mistake(
                "function_of_means",
                lambda mu, sigma: np.diff(mu.mean(axis=0))[0] / sigma.mean(),
                "You averaged the draws first, which leaves one number and no uncertainty. "
                "Compute the separation within each draw.",
            ),
            Mistake(
                "sigma_averaged",
                lambda mu, sigma: (mu[:, 1] - mu[:, 0]) / sigma.mean(),
                "σ is uncertain too. Divide each draw's gap by that same draw's σ.",
            ),
            Mistake(
                "variance_for_sd",
                lambda mu, sigma: mixture.separation(mu, sigma**2),
                "You divided by the variance. The gap is measured in standard deviations.",
            ),
            Mistake(
                "draws_averaged",
                lambda mu, sigma: mixture.separation(mu, sigma).mean(),
                "This is the posterior mean of the separation. Return all the draws.",
            ),
            Mistake(
                "draws_crossed",
                lambda mu, sigma: np.diff(mu) / sigma,
                "A column divided by a flat array pairs every gap with every σ. Make the gaps a "
                "flat array first.",
            ),
        ],
    ),
    Choice(
        "switched_labels",
        hints=[
            "Swap the two weights and the two means in one draw. Which quantity stays the same?",
            "A quantity is safe if you can define it without saying which component is the first.",
        ],
        explanation="The density is a sum over the components, and a sum does not care about "
        "order. Label switching spoils only what depends on the labels, so predictions survive it.",
        mistakes=[
            Mistake(
                "weight_has_a_label",
                "a",
                "The weights swap along with the means: `alpha[1]` is about 0.6 in some chains "
                "and 0.4 in the others.",
            ),
            Mistake(
                "difference_has_a_sign",
                "b",
                "A swap changes this difference's sign, so the chains cancel one another out.",
            ),
            Mistake(
                "nothing_survives",
                "d",
                "A high R-hat is a reason to stop and look. Here we have looked: the chains "
                "agree on everything but the names. What does not depend on the names?",
            ),
        ],
    ),
    Function(
        "component_membership",
        reference=mixture.membership,
        cases=lambda rng: mixtures(rng, sizes=(3, 25, 60)),
        other_answers=[component_membership__other, component_membership__loop],
        steps=[
            Step(
                "each component's density at each observation",
                lambda y, alpha, mu, s: heights(y, mu, s),
            ),
            Step(
                "the table of weighted densities", lambda y, alpha, mu, s: alpha * heights(y, mu, s)
            ),
            Step("the evidence for each observation", mixture.density),
        ],
        hints=[
            "This is the table of lesson 1, once for each observation. The hypotheses are the "
            "components. What is their prior, and what is the likelihood?",
            "`stats.norm.pdf(y[:, None], mu, sigma)` has a row for each observation. Multiply by "
            "the prior, then divide each row by its own total.",
            "The totals must be a column, to line up with the rows: sum with `axis=1` and "
            "`keepdims=True`.",
        ],
        explanation="The weights are the prior and the normal densities the likelihood. Each row's "
        "total, the evidence, is the mixture density that we got by summing the label out.",
        mistakes=[
            Mistake(
                "membership_without_weights",
                lambda y, alpha, mu, s: shares(heights(y, mu, s)),
                "You left out the weights, which ignores the base rate. Where two components fit "
                "a value equally well, the more common one is its more probable source.",
            ),
            Mistake(
                "not_normalised",
                lambda y, alpha, mu, s: alpha * heights(y, mu, s),
                "This is prior times likelihood. Each row still has to be made to sum to 1.",
            ),
            Mistake(
                "wrong_axis",
                lambda y, alpha, mu, s: shares(alpha * heights(y, mu, s), axis=0),
                "Your columns sum to 1. It is each *observation* that belongs to exactly one "
                "component, so the rows should. `keepdims=True` keeps their totals as a column.",
            ),
            Mistake(
                "normalised_overall",
                lambda y, alpha, mu, s: shares(alpha * heights(y, mu, s), axis=None),
                "Your whole table sums to 1. Each row should, by itself.",
            ),
            Mistake(
                "weights_not_logged",
                lambda y, alpha, mu, s: shares(np.exp(alpha) * heights(y, mu, s)),
                WEIGHTS_NOT_LOGGED,
            ),
            Mistake(
                "left_as_logs",
                lambda *case: np.log(mixture.membership(*case)),
                "These are the logs of the probabilities. Exponentiate them.",
            ),
            Mistake(
                "transposed",
                lambda *case: mixture.membership(*case).T,
                "The numbers are right, but the table needs a *row* for each observation.",
            ),
        ],
    ),
    Challenge(
        "within_group_prior",
        goal=BELIEVABLE,
        hints=[
            "The shape a sets how many times larger the top of the prior's range is than the "
            "bottom. The scale b slides the whole range up or down.",
            "Move b until the two tails are about equal. If both are then too large, raise a a "
            "little and balance them again. If both are too small, lower a.",
        ],
        explanation="This prior is worth only a few observations, much as InvGamma(1, 1) is. The "
        "difference is that its imagined observations have a spread that is usual for such data.",
        mistakes=[
            *(
                Mistake(
                    "scale_too_large",
                    wrong,
                    "This prior expects σ above 0.8 too often. The scale b is in the units of σ², "
                    "and lowering it moves the whole prior down.",
                )
                for wrong in ({"a": 1, "b": 1}, {"a": 1, "b": 0.1})
            ),
            *(
                Mistake(
                    "scale_too_small",
                    wrong,
                    "This prior expects σ below 0.2 too often. A small b is not vague: it is a "
                    "claim that σ is small. Raising it moves the whole prior up.",
                )
                for wrong in ({"a": 1, "b": 0.01}, {"a": 1, "b": 0.05})
            ),
            Mistake(
                "too_wide",
                {"a": 1, "b": 0.08},
                "Both tails are too heavy, so no value of b will do. Raise a to narrow the prior.",
            ),
            Mistake(
                "too_sure",
                {"a": 30, "b": 3.3},
                "This prior all but rules out a surprise on at least one side. Balance the two "
                "tails with b, and if they are still too thin, lower a.",
            ),
        ],
    ),
    Value(
        "short_eruption_chance",
        reference=short_eruption,
        compare=close(atol=0.015),
        other_answers=[short_eruption_chance__other],
        steps=[
            Step(
                "the posterior sample of the weights", lambda: eruption_draws()[0], up_to="chance"
            ),
            Step("the chance of the short kind in each draw", short_chances, up_to="chance"),
        ],
        hints=[
            "Fit as for the gene, with the new `n` and `y`. Check R-hat before you go on.",
            "For each draw, find the membership of the value 3.0 in the first component. Then "
            "average over the draws.",
        ],
        explanation="Only 36% of eruptions are short, but 3 minutes is 2.5 σ from the short mean "
        "and 3.5 σ from the long one. Hold the answer loosely: it rests on the tails of both "
        "components, and so on our assumption that they share one σ.",
        mistakes=[
            Mistake(
                "membership_without_weights",
                lambda: short_eruption(weight_power=0),
                "This is about what equally common kinds would give. Check that you use the "
                "weights as the prior.",
            ),
            Mistake(
                "wrong_component",
                lambda: 1 - short_eruption(),
                "This is the chance that it was a long one. The means are ordered, so the short "
                "kind is the first component, at index 0.",
            ),
            Mistake(
                "weight_for_membership",
                short_weight,
                "This is the share of all eruptions that are short: the answer *before* you learn "
                "that this one lasted 3 minutes.",
            ),
            Mistake(
                "certainly_short",
                lambda: 1.0,
                "This says that it was all but certainly short. Check that your draws come from "
                "the eruptions: the gene's draws give this, since 3 is far below both its means.",
            ),
        ],
    ),
    Function(
        "short_chance_from_draws",
        reference=clusters.first_membership,
        shortcuts=[clusters.average_membership],
        cases=vague_draws,
        other_answers=[short_chance_from_draws__other],
        steps=[
            Step("each component's weighted density in each draw", joint_by_draw),
            Step(
                "the chance of the short kind in each draw",
                lambda *case: shares(joint_by_draw(*case))[:, 0],
            ),
        ],
        hints=[
            "Each draw is one possible mixture, and gives its own answer by Bayes' formula.",
            "Find the first component's membership for every draw, and average last.",
        ],
        explanation="Membership is a curved function of the parameters, so its average is not its "
        "value at their average. The two agree only when the posterior is narrow.",
        mistakes=[
            Mistake(
                "plug_in",
                lambda y, *draws: mixture.membership([y], *(x.mean(axis=0) for x in draws))[0, 0],
                "You averaged the parameters and used the formula once, as if they were known. "
                "Use it for each draw, and average the chances.",
            ),
            Mistake(
                "averaged_before_normalising",
                lambda *case: joint_by_draw(*case)[:, 0].sum() / joint_by_draw(*case).sum(),
                "You averaged over the draws and then normalised. Here each draw counts equally, "
                "so normalise within each draw first.",
            ),
            Mistake(
                "membership_without_weights",
                lambda y, alpha, *rest: shares(joint_by_draw(y, alpha**0, *rest))[:, 0].mean(),
                "This treats the two kinds as equally common. Use the weights as the prior.",
            ),
        ],
    ),
]
