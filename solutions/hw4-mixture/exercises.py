"""Homework 4: mixtures, membership and Jacobians, on the flipper lengths of penguins."""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, special, stats

import course
from autograde.assignment import given
from autograde.checker import Case, Choice, Function, Mistake, StanProgram, Step, Value, close
from course import clusters, mixture
from course.require import Array

JACOBIAN = "target += sum(log(2) - 3 * log(sigma));"


@functools.cache
def birds() -> tuple[Array, list[NDArray[np.bool_]]]:
    """The lengths in cm, and for each species a mask of its birds."""
    y, species = given("y", "species")
    return y, [species == name for name in ("Adelie", "Chinstrap", "Gentoo")]


@functools.cache
def fitted() -> tuple[Array, Array, Array]:
    alpha, mu, sigma = given("alpha", "mu", "sigma")
    return alpha, mu, sigma


def mixture_draws(rng: np.random.Generator) -> Iterator[Case]:
    """Scattered widely, so that averaging at the wrong moment shows."""
    for size, components in ((3, 2), (50, 3), (200, 2)):
        mu = np.linspace(19, 22, components) + rng.uniform(-0.7, 0.7, (size, components))
        yield {
            "length": round(rng.uniform(20, 21), 1),
            "alpha": rng.dirichlet(np.linspace(8, 3, components), size),
            "mu": mu.round(1),
            "sigma": rng.uniform(0.6, 1.3, size).round(1),
        }


def weighted_densities(length: float, alpha: Array, mu: Array, sigma: Array) -> Array:
    return np.asarray(alpha * stats.norm.pdf(length, mu, sigma[:, None]))


def dividing_length(weight_power: float = 1, sigma_power: float = 1) -> Array:
    alpha, mu, sigma = fitted()
    draws = clusters.boundary(alpha**weight_power, mu, sigma**sigma_power)
    return np.array([draws.mean(), draws.std()])


def same_summary(got: Array, expected: Array, case: Case) -> bool:
    """Allows for two decimals and another run. The sd varies less between runs than the mean."""
    return bool(np.all(np.abs(got - expected) <= [0.015, 0.007]))


def weights_plugged_in() -> tuple[float, float]:
    alpha, mu, sigma = fitted()
    draws = clusters.boundary(np.broadcast_to(alpha.mean(axis=0), alpha.shape), mu, sigma)
    return draws.mean(), draws.std()


def sigma_plugged_in(ddof: int) -> tuple[float, float]:
    alpha, mu, sigma = fitted()
    draws = clusters.boundary(alpha, mu, np.full_like(sigma, sigma.mean()))
    return draws.mean(), draws.std(ddof=ddof)


@functools.cache
def long_probabilities() -> Array:
    lengths, index = np.unique(birds()[0], return_inverse=True)
    return np.array([clusters.average_membership(y, *fitted())[1] for y in lengths])[index]


def long_totals() -> Array:
    return np.array([long_probabilities()[mask].sum() for mask in birds()[1]])


def long_shares() -> Array:
    return np.asarray(long_totals() / np.sum(birds()[1], axis=1))


def uneven_mixtures(rng: np.random.Generator) -> Iterator[Case]:
    """The last has a length in millimetres, at which every component's density underflows."""
    for size, components, slip in ((3, 2, 1), (40, 3, 1), (25, 2, 10)):
        y = rng.uniform(18, 23, size).round(1)
        y[-1] *= slip
        yield {
            "y": y,
            "alpha": rng.dirichlet(np.linspace(20, 6, components)),
            "mu": (np.linspace(19, 22, components) + rng.uniform(-0.4, 0.4, components)).round(1),
            "sigma": (np.linspace(0.5, 1.2, components) * rng.uniform(0.9, 1.3)).round(2),
        }


def log_normals(y: Array, mu: Array, sigma: Array) -> Array:
    return np.asarray(stats.norm.logpdf(y[:, None], mu, sigma))


def lengths(rng: np.random.Generator) -> Iterator[Case]:
    for n, components in ((8, 2), (13, 3)):
        yield {"n": n, "K": components, "y": rng.uniform(18, 23, n).round(1)}


def labelled_lengths(rng: np.random.Generator) -> Iterator[Case]:
    for case in lengths(rng):
        yield case | {"label": rng.permutation(np.arange(case["n"]) % (case["K"] + 1))}


WEIGHTS_NOT_LOGGED = "You added the weights to log densities. On that scale a weight is its *log*."


# Right answers as students might write them.
@functools.cache
def _draws() -> Any:
    """Another run than the checker's, as on another machine."""
    y = course.data.load("penguins")["flipper_length_mm"].to_numpy() / 10
    data = {"n": len(y), "K": 2, "y": y}
    start = {"alpha": [0.5, 0.5], "mu": [19, 21], "sigma": 1}
    fit = course.stan.quick_fit(
        "gaussian_mixture_fast", data, seed=5, warmup=200, draws=500, inits=start
    )
    return fit["alpha"], fit["mu"], fit["sigma"]


def flipper_membership__other(length: float, alpha: Any, mu: Any, sigma: Any) -> Any:
    total = np.zeros(len(alpha[0]))
    for weights, means, sd in zip(alpha, mu, sigma, strict=True):
        heights = weights * np.exp(-(((length - means) / sd) ** 2) / 2)
        total += heights / sum(heights)
    return list(total / len(sigma))


def dividing_flipper_length__other() -> Any:
    def log_odds(y: Any, alpha: Any, mu: Any, sigma: Any) -> Any:
        return np.diff(np.log(alpha) - ((y - mu) / sigma) ** 2 / 2)[0]

    roots = [optimize.brentq(log_odds, 18, 23, draw) for draw in zip(*_draws(), strict=True)]
    return np.round([np.mean(roots), np.std(roots, ddof=1)], 2)


def long_share_by_species__other() -> Any:
    penguins = course.data.load("penguins")
    means = (draws.mean(axis=0) for draws in _draws())
    long = course.mixture.membership(penguins["flipper_length_mm"] / 10, *means)[:, 1]
    return pd.Series(long).groupby(penguins["species"]).mean()


def long_share_by_species__two_decimals() -> Any:
    return long_share_by_species__other().round(2)


def own_widths_log_likelihood__other(y: Any, alpha: Any, mu: Any, sigma: Any) -> Any:
    total = np.full(len(y), -np.inf)
    for k in range(len(alpha)):
        total = np.logaddexp(total, np.log(alpha[k]) + stats.norm(mu[k], sigma[k]).logpdf(y))
    return sum(total)


own_widths_program__other = """
data { int n; int K; vector[n] y; }
parameters { simplex[K] alpha; ordered[K] mu; array[K] real<lower=0> sigma; }
transformed parameters { vector[K] tau = 1 ./ square(to_vector(sigma)); }
model {
  target += sum(log(alpha)) + normal_lpdf(mu | 20, 3);
  tau ~ gamma(2, 1);
  target += 1.5 * sum(log(tau));
  for (i in 1:n) {
    real density = 0;
    for (k in 1:K) density += alpha[k] * exp(normal_lpdf(y[i] | mu[k], sigma[k]));
    target += log(density);
  }
}
"""

partly_labelled_program__other = """
data { int n; int K; vector[n] y; array[n] int label; }
parameters { simplex[K] alpha; vector[K] mu; real<lower=0> sigma; }
model {
  alpha ~ dirichlet(rep_vector(2, K));
  mu ~ normal(20, 3);
  sigma ~ exponential(1);
  for (i in 1:n) {
    if (label[i] > 0) {
      label[i] ~ categorical(alpha);
      y[i] ~ normal(mu[label[i]], sigma);
    } else {
      target += log_sum_exp(log(alpha) - square((y[i] - mu) / sigma) / 2) - log(sigma);
    }
  }
}
"""


EXERCISES = [
    Choice(
        "flippers_in_millimetres",
        hints=[
            "Write out the program's model with her numbers in mind. Which parts have a unit?",
            "When a component holds no birds, what decides where its mean goes?",
        ],
        explanation="In millimetres the birds are some 18 prior standard deviations from 10. "
        "The posterior pays that price for one mean only, and leaves the other component empty, "
        "with its mean following the prior.",
        mistakes=[
            Mistake(
                "blames_label_switching",
                "a",
                "`ordered` prevents label switching, and switching would mix two sensible means.",
            ),
            Mistake(
                "blames_short_run",
                "b",
                "The chains have found the bulk of this posterior. A longer run would only "
                "describe it more exactly.",
            ),
            Mistake(
                "blames_underflow",
                "d",
                "The program works with log densities throughout, so nothing underflows.",
            ),
        ],
    ),
    Function(
        "flipper_membership",
        reference=clusters.average_membership,
        shortcuts=[mixture.membership],
        cases=mixture_draws,
        other_answers=[flipper_membership__other],
        steps=[
            Step("each component's weighted density in each draw", weighted_densities),
            Step(
                "the table of memberships in each draw",
                lambda *case: special.softmax(np.log(weighted_densities(*case)), axis=1),
            ),
        ],
        hints=[
            "Within one draw this is Bayes' formula: the weights are the prior, and the normal "
            "densities at `length` are the likelihood.",
            "`sigma[:, None]` lines up with `mu`. Make each row add up to 1, and only then "
            "average the rows.",
        ],
        explanation="Each draw gives its own answer, and their average carries the uncertainty "
        "about the components.",
        mistakes=[
            Mistake(
                "weights_left_out",
                lambda length, alpha, mu, sigma: clusters.average_membership(
                    length, np.full_like(alpha, 1 / alpha.shape[1]), mu, sigma
                ),
                "You compared the densities alone. A larger component is more probable before "
                "the bird is measured, so the weights count too.",
                credit=0.5,
            ),
            Mistake(
                "plug_in",
                lambda length, *each: mixture.membership([length], *(x.mean(0) for x in each))[0],
                "You averaged the parameters and used the formula once. Use it for each draw, "
                "and average the probabilities.",
                credit=0.25,
            ),
            Mistake(
                "averaged_before_normalising",
                lambda *case: weighted_densities(*case).sum(0) / weighted_densities(*case).sum(),
                "You averaged over the draws and then normalised. Here each draw counts equally, "
                "so normalise within each draw first.",
                credit=0.5,
            ),
            Mistake(
                "not_normalised",
                lambda *case: weighted_densities(*case).mean(axis=0),
                "These are weights times densities, which do not add up to 1.",
                credit=0.5,
            ),
        ],
    ),
    Value(
        "dividing_flipper_length",
        reference=dividing_length,
        compare=same_summary,
        other_answers=[dividing_flipper_length__other],
        steps=[
            Step(
                "the midpoint of the means in each draw",
                lambda: fitted()[1].mean(axis=1),
                up_to="chance",
            ),
            Step(
                "the shift from the midpoint in each draw",
                lambda: clusters.boundary(*fitted()) - fitted()[1].mean(axis=1),
                up_to="chance",
            ),
            Step(
                "the dividing length in each draw",
                lambda: clusters.boundary(*fitted()),
                up_to="chance",
            ),
        ],
        hints=[
            "Set the two components' weight times density equal, and take logs. The terms in y² "
            "cancel, which leaves a linear equation.",
            "The solution is the midpoint of the means, plus a shift that involves σ², the log "
            "of the ratio of the weights, and the distance between the means. Compute it for "
            "every draw.",
        ],
        explanation="The larger component claims more than half of the ground between the means.",
        mistakes=[
            Mistake(
                "weights_left_out",
                lambda: dividing_length(weight_power=0),
                "This is the midpoint of the means, which would be right for equal weights.",
                credit=0.25,
            ),
            Mistake(
                "weights_swapped",
                lambda: dividing_length(weight_power=-1),
                "Your dividing length moves *towards* the larger component's mean. More weight "
                "should win that component more ground, so check the sign.",
                credit=0.75,
            ),
            Mistake(
                "sd_for_variance",
                lambda: dividing_length(sigma_power=0.5),
                "The shift from the midpoint is too large. Check the power of σ in your algebra.",
                credit=0.75,
            ),
            Mistake(
                "weights_plugged_in",
                weights_plugged_in,
                "The mean is right, but the sd is too small, as when the weights are averaged "
                "first. Use each draw's own value of every parameter.",
            ),
            *(
                Mistake(
                    "sigma_plugged_in",
                    functools.partial(sigma_plugged_in, ddof),
                    "You use the mean of `sigma` in every draw, which makes the sd a little too "
                    "small. Use each draw's own value of every parameter.",
                    credit=0.75,
                    within=1e-6,
                )
                for ddof in (0, 1)
            ),
            Mistake(
                "variance_for_sd",
                lambda: dividing_length() ** [1, 2],
                "The mean is right, but the second number is far too small. Give the standard "
                "deviation of the draws, not their variance or the Monte Carlo error.",
                credit=0.75,
            ),
        ],
    ),
    Value(
        "long_share_by_species",
        reference=long_shares,
        compare=close(rtol=0, atol=0.008),
        other_answers=[long_share_by_species__other, long_share_by_species__two_decimals],
        steps=[Step("each bird's probability of being in the long component", long_probabilities)],
        weights={0: 0, 2: 0},  # the histogram shows that these are near 0 and near 1
        hints=[
            "Find each bird's probability of being in the second component. That is 342 numbers.",
            'Then average them within each species: `species == "Adelie"` picks out the first.',
        ],
        explanation="The labels played no part in the fit, so they are a fair test of what its "
        "components mean.",
        mistakes=[
            Mistake(
                "short_component",
                lambda: 1 - long_shares(),
                "These are for the short component. Python's index 1 is Stan's component 2.",
                credit=0.75,
            ),
            Mistake(
                "condition_reversed",
                lambda: long_totals() / long_totals().sum(),
                "These say how the long component divides among the species. The question is how "
                "much of each species is in that component, and those need not add up to 1.",
                credit=0.25,
            ),
            Mistake(
                "probabilities_rounded",
                lambda: [np.mean(long_probabilities()[mask] > 0.5) for mask in birds()[1]],
                "You put each bird in its more probable component and counted. Average the "
                "probabilities themselves.",
                credit=0.5,
            ),
            Mistake(
                "average_bird",
                lambda: [
                    clusters.average_membership(birds()[0][mask].mean(), *fitted())[1]
                    for mask in birds()[1]
                ],
                "This is the probability for a bird of each species' average length. Find it for "
                "every bird, and average last.",
                credit=0.25,
            ),
            Mistake(
                "divided_by_all_birds",
                lambda: long_totals() / len(birds()[0]),
                "You divided by all 342 birds. Divide by the number in each species.",
                credit=0.5,
            ),
        ],
    ),
    Function(
        "own_widths_log_likelihood",
        reference=clusters.log_likelihood,
        cases=uneven_mixtures,
        other_answers=[own_widths_log_likelihood__other],
        steps=[
            Step(
                "each component's log density for each bird",
                lambda y, alpha, *rest: log_normals(y, *rest),
            ),
            Step(
                "the table of weighted log densities",
                lambda y, alpha, *rest: np.log(alpha) + log_normals(y, *rest),
            ),
            Step(
                "the mixture's log density for each bird",
                lambda y, alpha, *rest: special.logsumexp(log_normals(y, *rest), 1, alpha),
            ),
        ],
        hints=[
            "Build a table with a row for each bird and a column for each component, holding log "
            "weight plus log density. `y[:, None]` broadcasts against `mu` and `sigma`.",
            "`special.logsumexp` combines the columns of each row without leaving log space. "
            "Then add up the rows.",
        ],
        explanation="Components are alternatives, so their densities add. Birds are independent, "
        "so their logs add.",
        mistakes=[
            Mistake(
                "underflow",
                lambda y, alpha, *rest: np.log(np.exp(log_normals(y, *rest)) @ alpha).sum(),
                "For a length far from every component, each density underflows to 0 and the log "
                "is −∞. Stay in log space throughout.",
                credit=0.5,
            ),
            Mistake(
                "weights_not_logged",
                lambda y, alpha, *rest: special.logsumexp(alpha + log_normals(y, *rest), 1).sum(),
                WEIGHTS_NOT_LOGGED,
                credit=0.5,
            ),
            Mistake(
                "sum_of_logs",
                lambda y, alpha, *rest: np.sum(np.log(alpha) + log_normals(y, *rest)),
                "Adding the components' logs multiplies their densities, as if each bird came "
                "from all of them. You need the log of their *sum*.",
                credit=0.25,
            ),
            Mistake(
                "mixed_outside_the_loop",
                lambda y, alpha, *rest: special.logsumexp(log_normals(y, *rest).sum(0), b=alpha),
                "You combined the birds first, which says that they all came from the same "
                "component. Mix separately for each bird.",
                credit=0.25,
            ),
            Mistake(
                "one_sigma",
                lambda y, alpha, mu, sigma: mixture.log_likelihood(y, alpha, mu, sigma[0]),
                "Every component uses the first `sigma`. Each has its own here.",
                credit=0.25,
            ),
        ],
    ),
    StanProgram(
        "own_widths_program",
        cases=lengths,
        other_answers=[own_widths_program__other],
        weights={"priors": 3, "sigma": 4},  # the likelihood is nearly the lesson's
        hints=[
            "Start from the lesson's program, and change the declaration of `sigma`, the three "
            "priors, and the standard deviation in the likelihood.",
            "The prior is on τ = 1 / σ², but the parameter is σ. For each component, add "
            "log |dτ/dσ| to `target`.",
        ],
        explanation="The derivative of 1 / σ² has size 2 / σ³, and each component needs its own "
        "copy of that factor.",
        mistakes=[
            Mistake(
                "jacobian_missing",
                {JACOBIAN: ""},
                "The prior is on the precision but the parameter is `sigma`, and the Jacobian of "
                "that change is missing.",
            ),
            Mistake(
                "jacobian_of_the_variance",
                {JACOBIAN: "target += sum(log(2 * sigma));"},
                "That is the Jacobian for a prior on σ². Differentiate 1 / σ² instead.",
            ),
            Mistake(
                "jacobian_upside_down",
                {"- 3 * log": "+ 3 * log"},
                "Your Jacobian is upside down. You need the derivative of the precision with "
                "respect to `sigma`.",
                credit=0.75,
            ),
            Mistake(
                "prior_on_sigma",
                {"inv_square(sigma)": "sigma", JACOBIAN: ""},
                "Your gamma prior is on `sigma` itself. It belongs on the precision.",
            ),
            Mistake(
                "means_not_ordered",
                {"ordered[K]": "vector[K]"},
                "Nothing stops the components from trading labels. The means must increase.",
            ),
            Mistake(
                "flat_weights",
                {"rep_vector(2, K)": "rep_vector(1, K)"},
                "Your prior on the weights is flat. The task gives each a concentration of 2.",
            ),
            Mistake(
                "weights_not_logged", {"= log(alpha)": "= alpha"}, WEIGHTS_NOT_LOGGED, credit=0.75
            ),
        ],
    ),
    StanProgram(
        "partly_labelled_program",
        cases=labelled_lengths,
        other_answers=[partly_labelled_program__other],
        weights={"likelihood": 3},
        hints=[
            "For any bird, weight times density for species k is the joint probability of being "
            "that species and having that length.",
            "If the species is unknown, it could be any of those terms. If it is known, only one "
            "of them happened. Branch with `if (label[i] == 0) { ... } else { ... }`.",
        ],
        explanation="We sum over a bird's species only when we did not see it.",
        mistakes=[
            Mistake(
                "labels_ignored",
                {"terms[label[i]]": "log_sum_exp(terms)"},
                "Every bird is treated as unidentified, so the labels have no effect.",
            ),
            Mistake(
                "labelled_weight_left_out",
                {"terms[label[i]]": "normal_lpdf(y[i] | mu[label[i]], sigma)"},
                "An identified bird's length counts, but its species does not. That is data too: "
                "it tells you about `alpha`.",
                credit=0.75,
            ),
            Mistake(
                "unlabelled_dropped",
                {"target += log_sum_exp(terms);": ""},
                "The unidentified birds add nothing to `target`, so their lengths go to waste.",
                credit=0.5,
            ),
            Mistake(
                "means_ordered",
                {"vector[K] mu": "ordered[K] mu"},
                "Leave `mu` a plain vector, as it was given. The species can come in any order.",
            ),
            Mistake(
                "labelled_counted_twice",
                {"terms[label[i]]": "terms[label[i]] + log_sum_exp(terms)"},
                "The identified birds are counted twice: in their own species, and again in the "
                "mixture.",
                credit=0.5,
            ),
            Mistake(
                "weights_not_logged", {"= log(alpha)": "= alpha"}, WEIGHTS_NOT_LOGGED, credit=0.75
            ),
        ],
    ),
]
