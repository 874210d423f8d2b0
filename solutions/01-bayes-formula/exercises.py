"""Lesson 01: Bayes' formula for a few hypotheses, and the conjugate update of a Beta prior."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats

import course
from autograde.checker import Case, Challenge, Choice, Function, Mistake, Step, Value, close
from course import bayes, binomial, data
from course.goals import beliefs
from course.require import Array

LESSON = True


def hypotheses(rng: np.random.Generator) -> Iterator[Case]:
    yield {"prior": np.array([0.2, 0.8]), "likelihood": np.array([rng.integers(6, 9) / 10, 0.1])}
    for size in (3, 8):
        yield {"prior": rng.dirichlet(np.ones(size)), "likelihood": rng.uniform(0.01, 0.9, size)}


def screenings(rng: np.random.Generator) -> Iterator[Case]:
    yield {"prevalence": int(rng.integers(1, 4)) / 10, "sensitivity": 0.6, "specificity": 0.9}
    for low, high in ((0.002, 0.02), (0.55, 0.8)):
        yield {
            "prevalence": round(rng.uniform(low, high), 3),
            "sensitivity": round(rng.uniform(0.88, 0.99), 2),
            "specificity": round(rng.uniform(0.6, 0.85), 2),
        }


def priors_and_counts(rng: np.random.Generator) -> Iterator[Case]:
    yield {"a": 2, "b": int(rng.integers(4, 7)), "x": 3, "n": int(rng.integers(10, 20))}
    for x, n in ((int(rng.integers(60, 80)), 95), (0, int(rng.integers(3, 9)))):
        a, b = round(rng.uniform(0.3, 2), 2), round(rng.uniform(3, 9), 2)
        yield {"a": a, "b": b, "x": x, "n": n}


def after_positives(times: int, prevalence: float = 0.01, specificity: float = 0.95) -> float:
    ill = prevalence
    for _ in range(times):
        ill = bayes.ill_given_positive(ill, 0.9, specificity)
    return ill


FIRST_CLASS, SECOND_CLASS = (7, 50), (4, 30)


def after_classes(*classes: tuple[int, int], prior: tuple[int, int] = (1, 10)) -> tuple[float, ...]:
    x, n = np.sum(classes, axis=0)
    return binomial.update(*prior, int(x), int(n))


BEACH = np.array([0.7, 0.25, 0.05])


@functools.cache
def heavy_birds(statistic: str) -> Array:
    """The "sum" or the "mean" of being heavy, for each species."""
    penguins = data.load("penguins")
    return np.asarray((penguins["body_mass_g"] > 4000).groupby(penguins["species"]).agg(statistic))


@functools.cache
def gentoo_counts(lightest: int = 5000) -> tuple[int, int]:
    """How many of the females are large, and how many were weighed."""
    penguins = data.load("penguins")
    females = penguins[(penguins["species"] == "Gentoo") & (penguins["sex"] == "female")]
    return int(np.sum(females["body_mass_g"] >= lightest)), len(females)


def large_gentoos(
    update: Callable[[int, int], tuple[float, float]] = lambda x, n: binomial.update(2, 4, x, n),
    lightest: int = 5000,
    read: Callable[[float, float], float] = lambda a, b: stats.beta.sf(0.2, a, b),
) -> float:
    """Pr(θ > 0.2): `update` turns the counts into a Beta, and `read` takes the answer from it."""
    return float(read(*update(*gentoo_counts(lightest))))


NOT_NORMALISED = (
    "This is prior times likelihood. It has the right proportions, but does not add up to 1: "
    "divide by the evidence."
)
TRIALS_FOR_FAILURES = (
    "You added all the trials to the second parameter. It counts only the failures, and the "
    "successes are already in the first."
)


# Right answers as students might write them.
def bayes_update__other(prior: Any, likelihood: Any) -> Any:
    return special.softmax(np.log(prior) + np.log(likelihood))


def bayes_update__table(prior: Any, likelihood: Any) -> Any:
    table = pd.DataFrame({"prior": prior, "likelihood": likelihood})
    return table.prod(axis=1) / np.dot(prior, likelihood)


def ill_given_positive__other(prevalence: float, sensitivity: float, specificity: float) -> Any:
    odds = prevalence / (1 - prevalence) * sensitivity / (1 - specificity)
    return odds / (1 + odds)


def ill_given_positive__by_update(prevalence: float, sensitivity: float, specificity: float) -> Any:
    return course.bayes.update([1 - prevalence, prevalence], [1 - specificity, sensitivity])[1]


def ill_after_two_positives__other() -> Any:
    return 81 / (81 + 495 * 0.05)


def ill_after_two_positives__from_the_rounded_posterior() -> Any:
    return 0.154 * 0.9 / (0.154 * 0.9 + 0.846 * 0.05)


def ill_after_two_positives__from_about_15_percent() -> Any:
    return 0.15 * 0.9 / (0.15 * 0.9 + 0.85 * 0.05)


def conjugate_update__other(a: float, b: float, x: int, n: int) -> Any:
    counts = [a, b]
    for trial in range(n):
        counts[trial >= x] += 1
    return counts


def two_classes_posterior__other() -> Any:
    return np.array([1, 10]) + np.array([11, 80 - 11])


def heavy_penguin_species__other() -> Any:
    penguins = course.data.load("penguins")
    shares = pd.crosstab(penguins.species, penguins.body_mass_g > 4000, normalize="index")[True]
    birds = shares * [700, 250, 50]
    return birds / birds.sum()


def heavy_penguin_species__typed() -> Any:
    return 0.608, 0.207, 0.186


def large_gentoo_probability__other() -> Any:
    return stats.binom.cdf(9, 63, 0.2)


def large_gentoo_probability__typed() -> Any:
    return round(stats.beta.sf(0.2, 10, 54), 3)


EXERCISES = [
    Function(
        "bayes_update",
        reference=bayes.update,
        cases=hypotheses,
        other_answers=[bayes_update__other, bayes_update__table],
        steps=[
            Step("the unnormalised posterior", lambda prior, likelihood: prior * likelihood),
            Step("the evidence", lambda prior, likelihood: prior @ likelihood),
        ],
        hints=[
            "Follow the table of 10,000 people: multiply along each row, add up, divide.",
            "`prior * likelihood` has an entry for each hypothesis. Its sum is the evidence.",
        ],
        explanation="Each hypothesis gets its share of all the ways in which the data could have "
        "come about. The evidence is the total of those ways.",
        mistakes=[
            Mistake(
                "likelihood_for_posterior",
                lambda prior, likelihood: likelihood,
                "This is the likelihood: the probability of the data given each hypothesis. The "
                "posterior runs the other way, and needs the prior.",
            ),
            Mistake(
                "base_rate_ignored",
                lambda prior, likelihood: bayes.normalize(likelihood),
                "You normalised the likelihood alone, as if all hypotheses were equally probable "
                "to begin with. A rare one needs stronger data, so bring in the prior.",
            ),
            Mistake("not_normalised", lambda prior, likelihood: prior * likelihood, NOT_NORMALISED),
            Mistake(
                "prior_added",
                lambda prior, likelihood: bayes.normalize(prior + likelihood),
                "You added the prior and the likelihood. The probability that a hypothesis is "
                "true *and* gives these data is their product.",
            ),
            Mistake(
                "evidence_without_prior",
                lambda prior, likelihood: prior * likelihood / likelihood.sum(),
                "You divided by the sum of the likelihoods. In the evidence, each likelihood is "
                "weighted by its prior.",
            ),
        ],
    ),
    Function(
        "ill_given_positive",
        reference=bayes.ill_given_positive,
        cases=screenings,
        other_answers=[ill_given_positive__other, ill_given_positive__by_update],
        steps=[
            Step("the probability of a true positive", lambda p, sens, spec: p * sens),
            Step("the probability of a false positive", lambda p, sens, spec: (1 - p) * (1 - spec)),
            Step(
                "the probability of a positive test",
                lambda p, sens, spec: p * sens + (1 - p) * (1 - spec),
            ),
        ],
        hints=[
            "There are two ways to test positive: be ill and be detected, or be healthy and get a "
            "false alarm. What is the probability of each?",
            "The specificity is how often the healthy test *negative*, so they test positive with "
            "probability `1 - specificity`.",
        ],
        explanation="The answer is the true positives' share of all positives. When an illness is "
        "rare, even a low rate of false alarms can swamp them.",
        mistakes=[
            Mistake(
                "specificity_for_false_positive_rate",
                lambda p, sens, spec: bayes.ill_given_positive(p, sens, 1 - spec),
                "You used the specificity as the chance that a healthy person tests *positive*. "
                "It is the chance that they test negative.",
            ),
            Mistake(
                "likelihood_for_posterior",
                lambda p, sens, spec: sens,
                "The sensitivity is Pr(positive | ill). You are asked for Pr(ill | positive).",
            ),
            Mistake(
                "base_rate_ignored",
                lambda p, sens, spec: bayes.ill_given_positive(0.5, sens, spec),
                "This would be right if half of all people were ill. Weight the ill and the "
                "healthy by how common they are.",
            ),
            Mistake(
                "not_normalised",
                lambda p, sens, spec: p * sens,
                "This is the probability of being ill *and* positive. Compare it with the "
                "probability of being positive at all.",
            ),
            Mistake(
                "everyone_healthy",
                lambda p, sens, spec: p * sens / (p * sens + 1 - spec),
                "Only the healthy can give a false alarm, and they are not the whole population.",
            ),
            Mistake(
                "rates_swapped",
                lambda p, sens, spec: bayes.ill_given_positive(p, spec, sens),
                "The two rates are swapped. Sensitivity is about the ill, and specificity about "
                "the healthy.",
            ),
            Mistake(
                "odds_for_probability",
                lambda p, sens, spec: p * sens / ((1 - p) * (1 - spec)),
                "You divided by the false alarms alone, which gives the *odds* of being ill. The "
                "evidence counts every positive test.",
            ),
            Mistake(
                "misses_for_false_alarms",
                lambda p, sens, spec: bayes.ill_given_positive(p, sens, sens),
                "`1 - sensitivity` is how often the *ill* test negative. False alarms happen to "
                "the healthy, who have a rate of their own.",
            ),
        ],
    ),
    Value(
        "ill_after_two_positives",
        reference=lambda: after_positives(2),
        also=[lambda: after_positives(1, round(after_positives(1), 2))],  # from "about 15%"
        other_answers=[
            ill_after_two_positives__other,
            ill_after_two_positives__from_the_rounded_posterior,
            ill_after_two_positives__from_about_15_percent,
        ],
        steps=[Step("the probability of illness after one test", lambda: after_positives(1))],
        hints=[
            "As you walk in for the second test, how probable is it that you are ill?",
            "Use the first posterior as the prior, and update with the same likelihood.",
        ],
        explanation="The first posterior is the second prior, so 1% becomes 15% and then 77%. One "
        "update with the likelihoods 0.9² and 0.05² gives the same.",
        mistakes=[
            Mistake(
                "first_test_forgotten",
                lambda: after_positives(1),
                "This is the answer for one test. Before the second, your prior is no longer 1%.",
            ),
            Mistake(
                "posteriors_multiplied",
                lambda: after_positives(1) ** 2,
                "You multiplied two posteriors, so a second positive made illness *less* "
                "probable. It is the likelihoods that multiply.",
            ),
            Mistake(
                "two_chances_of_illness",
                lambda: 1 - (1 - after_positives(1)) ** 2,
                "This treats the tests as two separate chances of being ill. There is one "
                "illness, and two pieces of data about it.",
            ),
            Mistake(
                "base_rate_ignored",
                lambda: after_positives(2, prevalence=0.5),
                "This starts from even odds, but only 1% of people are ill.",
            ),
            Mistake(
                "specificity_for_false_positive_rate",
                lambda: after_positives(2, specificity=0.05),
                "95% is how often the healthy test *negative*. How often do they test positive?",
            ),
            Mistake(
                "likelihood_for_posterior",
                lambda: 0.9**2,
                "This is Pr(two positives | ill). You are asked for Pr(ill | two positives).",
            ),
            Mistake(
                "specificity_squared",
                lambda: bayes.ill_given_positive(0.01, 0.9**2, 0.95**2),
                "1 − 0.95² is the chance of *at least one* false alarm. You had two.",
            ),
            Mistake(
                "evidence_not_updated",
                lambda: after_positives(1) ** 2 / 0.01,
                "You kept the first test's evidence. A new prior needs a new denominator.",
            ),
        ],
    ),
    Choice(
        "slip_that_matters",
        hints=[
            "Normalising undoes any change that keeps the *ratios* between the hypotheses.",
            "Try each slip on the likelihoods 0.01 and 0.02. Is one still twice the other?",
        ],
        explanation="Only ratios matter. A factor that all hypotheses share cancels when you "
        "normalise, so you may drop it. An added constant changes the ratios.",
        mistakes=[
            Mistake(
                "likelihood_scale_matters",
                "a",
                "Every product grows tenfold, and so does the total that you divide by.",
            ),
            Mistake(
                "prior_scale_matters",
                "b",
                "These priors do not add up to 1, but each is 100 times too large, and that "
                "factor appears in the evidence too.",
            ),
            Mistake(
                "likelihood_sum_matters",
                "c",
                "Likelihoods need not add up to 1, but making them do so is harmless: it divides "
                "all three by the same number.",
            ),
        ],
    ),
    Choice(
        "likelihood_at_its_peak",
        hints=[
            "The likelihood is p(x | θ). Which is assumed, and which gets a probability?",
            "What does `stats.binom.pmf(7, 50, 0.14)` compute?",
        ],
        explanation="Each point of the curve is a probability of the *data*, under a different "
        "assumption about θ. To get probabilities of θ, we need a prior.",
        mistakes=[
            Mistake(
                "likelihood_for_posterior",
                "b",
                "That turns the condition round, like taking a test's sensitivity for the chance "
                "of being ill. We have not used a prior yet.",
            ),
            Mistake(
                "likelihood_for_density",
                "c",
                "A density of θ given the data is a posterior. Look at the height and the width "
                "of this curve: can its area be 1?",
            ),
            Mistake(
                "likelihood_for_evidence",
                "d",
                "The curve shows that the chance of 7 depends on θ. At 0.4 it is almost zero.",
            ),
        ],
    ),
    Function(
        "conjugate_update",
        reference=binomial.update,
        cases=priors_and_counts,
        other_answers=[conjugate_update__other],
        steps=[
            Step("the posterior's first parameter", lambda a, b, x, n: a + x),
            Step("the number of failures", lambda a, b, x, n: n - x),
        ],
        hints=[
            "The prior has θ to the power a − 1, and the likelihood has θ to the power x. When "
            "you multiply, powers add. Do the same for 1 − θ.",
            "A Beta's parameters are each one more than its powers. Test your rule: Beta(1, 10) "
            "with 7 of 50 must give Beta(8, 53).",
        ],
        explanation="Successes are added to `a`, and failures to `b`.",
        mistakes=[
            Mistake("trials_for_failures", lambda a, b, x, n: (a + x, b + n), TRIALS_FOR_FAILURES),
            Mistake(
                "successes_and_failures_swapped",
                lambda a, b, x, n: (a + n - x, b + x),
                "Successes and failures are swapped. Each success should *raise* the mean "
                "a / (a + b).",
            ),
            Mistake(
                "a_and_b_swapped",
                lambda a, b, x, n: (b + x, a + n - x),
                "The prior's parameters are swapped. `a` belongs to θ, and `b` to 1 − θ.",
            ),
            Mistake(
                "powers_for_parameters",
                lambda a, b, x, n: (a + x - 1, b + n - x - 1),
                "These are the powers of θ and 1 − θ. A Beta's parameters are not its powers: "
                "look at its formula again.",
            ),
            Mistake(
                "prior_left_out",
                lambda a, b, x, n: (x, n - x),
                "These are the data's counts alone. The prior has counts of its own.",
            ),
            Mistake(
                "flat_prior_assumed",
                lambda a, b, x, n: binomial.update(1, 1, x, n),
                "This is the update of a flat Beta(1, 1) prior. Start from `a` and `b`.",
            ),
        ],
    ),
    Value(
        "two_classes_posterior",
        reference=lambda: after_classes(FIRST_CLASS, SECOND_CLASS),
        compare=close(),
        other_answers=[two_classes_posterior__other],
        hints=[
            "What do you believe after the first class? That is your prior for the second.",
            "Check the weight: `a + b` must be the prior's 11, plus one for each student.",
        ],
        explanation="You can update class by class, in either order, or pool them into 11 of 80. "
        "Each way counts the prior once and every student once.",
        mistakes=[
            Mistake(
                "data_used_twice",
                lambda: after_classes(FIRST_CLASS, FIRST_CLASS, SECOND_CLASS),
                "The first class is counted twice. Beta(8, 53) already contains it.",
            ),
            Mistake(
                "prior_used_twice",
                lambda: after_classes(FIRST_CLASS, SECOND_CLASS, prior=(2, 20)),
                "Adding two posteriors counts the prior twice, since each contains it.",
            ),
            Mistake(
                "first_class_forgotten",
                lambda: after_classes(SECOND_CLASS),
                "This uses only the second class. The first still counts.",
            ),
            Mistake(
                "prior_left_out",
                lambda: after_classes(FIRST_CLASS, SECOND_CLASS) - np.array([1, 10]),
                "These are the counts of the two classes, without the prior.",
            ),
            Mistake(
                "trials_for_failures",
                lambda: after_classes(FIRST_CLASS, (4, 4 + 30)),
                TRIALS_FOR_FAILURES,
            ),
        ],
    ),
    Challenge(
        "stated_belief_prior",
        goal=beliefs.BELIEF,
        hints=[
            "The mean trades one tail against the other. More weight shrinks both.",
            "Move the mean until the tails are equal, change the weight, and repeat. The curve is "
            "skewed, so the mean ends up a little below the middle of the range.",
        ],
        explanation="Two statements fix a Beta's two parameters, here at about Beta(5.5, 42). That "
        "casual sentence is worth some 47 people, nearly as much as our whole class.",
        mistakes=[
            Mistake(
                "tails_both_off",
                {"mean": 0.12, "weight": 10},
                "Neither tail fits yet. If both are too large, add weight, and if both are too "
                "small, take some away. Otherwise move the mean away from the larger tail.",
            ),
            Mistake(
                "upper_tail_off",
                {"mean": 0.126, "weight": 34},
                "The lower tail fits. If the upper one is too large, lower the mean a little and "
                "add weight. If it is too small, do the opposite.",
            ),
            Mistake(
                "lower_tail_off",
                {"mean": 0.1, "weight": 30},
                "The upper tail fits. If the lower one is too large, raise the mean a little and "
                "add weight. If it is too small, do the opposite.",
            ),
        ],
    ),
    Value(
        "heavy_penguin_species",
        reference=lambda: bayes.update(BEACH, heavy_birds("mean")),
        compare=close(atol=0.005),
        other_answers=[heavy_penguin_species__other, heavy_penguin_species__typed],
        steps=[
            Step("the likelihood of a heavy bird for each species", lambda: heavy_birds("mean")),
            Step("the unnormalised posterior", lambda: BEACH * heavy_birds("mean")),
        ],
        hints=[
            "The hypotheses are the species, and the data are *this bird is heavy*. Which numbers "
            "are the prior, and which the likelihood?",
            "A species' likelihood is its number of heavy birds over its number weighed.",
        ],
        explanation="Nearly every Gentoo is heavy, yet this heavy bird is probably an Adélie. The "
        "scale only lifts Gentoo from 5% to 19%, because Gentoos are so rare on this beach.",
        mistakes=[
            Mistake(
                "sample_mix_for_prior",
                lambda: bayes.normalize(heavy_birds("sum")),
                "This is the answer for a bird from the researchers' sample, where Gentoos are "
                "common. The beach has a different mix.",
            ),
            Mistake(
                "counts_for_likelihood",
                lambda: bayes.update(BEACH, heavy_birds("sum")),
                "You used the counts of heavy birds as likelihoods, but the species were not "
                "weighed in equal numbers. Use each one's *share* of heavy birds.",
            ),
            Mistake(
                "base_rate_ignored",
                lambda: bayes.normalize(heavy_birds("mean")),
                "This treats the three species as equally common. On this beach they are not.",
            ),
            Mistake(
                "likelihood_for_posterior",
                lambda: heavy_birds("mean"),
                "These are Pr(heavy | species). You are asked for Pr(species | heavy).",
            ),
            Mistake("not_normalised", lambda: BEACH * heavy_birds("mean"), NOT_NORMALISED),
        ],
    ),
    Value(
        "large_gentoo_probability",
        reference=large_gentoos,
        other_answers=[large_gentoo_probability__other, large_gentoo_probability__typed],
        steps=[
            Step("the number of large birds", lambda: gentoo_counts()[0]),
            Step("the posterior's first parameter", lambda: large_gentoos(read=lambda a, b: a)),
            Step("the posterior's second parameter", lambda: large_gentoos(read=lambda a, b: b)),
        ],
        hints=[
            "Count the successes with `np.sum(masses >= 5000)`, and make the conjugate update.",
            "A probability is an area, and `stats.beta.cdf(0.2, a, b)` is the area *below* 0.2.",
        ],
        explanation="8 of the 58 birds reach 5 kg, so the posterior is Beta(10, 54). The sample's "
        "share is only 14%, yet a true share above 20% keeps about one chance in six.",
        mistakes=[
            Mistake(
                "wrong_tail",
                lambda: 1 - large_gentoos(),
                "This is the probability that θ is *below* 0.2.",
            ),
            Mistake(
                "boundary_birds_left_out",
                lambda: large_gentoos(lightest=5001),
                "Some birds are recorded at exactly 5,000 g, and they count. Use `>=`.",
            ),
            Mistake(
                "prior_left_out",
                lambda: large_gentoos(lambda x, n: (x, n - x)),
                "Your Beta holds the data's counts alone. Add the prior's.",
            ),
            Mistake(
                "trials_for_failures",
                lambda: large_gentoos(lambda x, n: (2 + x, 4 + n)),
                TRIALS_FOR_FAILURES,
            ),
            Mistake(
                "a_and_b_swapped",
                lambda: large_gentoos(lambda x, n: binomial.update(4, 2, x, n)),
                "Your prior is Beta(4, 2). The first parameter goes with the large birds.",
            ),
            Mistake(
                "density_for_probability",
                lambda: large_gentoos(read=lambda a, b: stats.beta.pdf(0.2, a, b)),
                "This is the posterior's *height* at 0.2. A probability is an area under it.",
            ),
            Mistake(
                "mean_for_probability",
                lambda: large_gentoos(read=stats.beta.mean),
                "This is the posterior mean of θ. How much of the posterior lies above 0.2?",
            ),
        ],
    ),
]
