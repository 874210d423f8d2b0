"""The start page: one small exercise of each common kind."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograde.checker import Case, Choice, Function, Mistake, Step, Value
from course import bayes

LESSON = True

SIX, ROLLS = 1 / 6, 4


def weight_lists(rng: np.random.Generator) -> Iterator[Case]:
    yield {"weights": np.array([1.0, 3.0, rng.integers(4, 9)])}
    for size in (2, 7):
        yield {"weights": rng.uniform(0.1, 20, size)}


# Right answers as students might write them.
def six_in_four_rolls__other() -> Any:
    games = list(itertools.product(range(1, 7), repeat=4))
    return sum(6 in game for game in games) / len(games)


def six_in_four_rolls__typed() -> Any:
    return 0.518


def weights_to_probabilities__other(weights: Any) -> Any:
    return [weight / math.fsum(weights) for weight in weights]


def weights_to_probabilities__in_place(weights: Any) -> Any:
    weights /= weights.sum()
    return weights


EXERCISES = [
    Value(
        "six_in_four_rolls",
        reference=lambda: 1 - (1 - SIX) ** ROLLS,
        other_answers=[six_in_four_rolls__other, six_in_four_rolls__typed],
        steps=[
            Step("the probability that one roll is not a six", lambda: 1 - SIX),
            Step("the probability of no six at all", lambda: (1 - SIX) ** ROLLS),
        ],
        hints=[
            "The opposite event is easier. What is the probability of no six at all?",
            "One roll misses with probability 5/6, and independent probabilities multiply.",
        ],
        explanation="*At least one six* is the opposite of *no six*, which takes four misses in a "
        "row. The chance is a little better than even.",
        mistakes=[
            Mistake(
                "probabilities_added",
                lambda: ROLLS * SIX,
                "Adding 1/6 for each roll counts a game with two sixes twice. By that rule, seven "
                "rolls would give a probability above 1. Think about the opposite event.",
            ),
            Mistake(
                "opposite_event",
                lambda: (1 - SIX) ** ROLLS,
                "This is the probability of *no* six. One step remains.",
            ),
            Mistake(
                "exactly_one",
                lambda: ROLLS * SIX * (1 - SIX) ** (ROLLS - 1),
                "This is the probability of *exactly* one six. Two, three or four count as well.",
            ),
            Mistake(
                "all_sixes",
                lambda: SIX**ROLLS,
                "This is the probability that *every* roll is a six. One six is enough.",
            ),
            Mistake(
                "percentage",
                lambda: 100 * (1 - (1 - SIX) ** ROLLS),
                "That is the percentage. Give a probability, between 0 and 1.",
            ),
        ],
    ),
    Function(
        "weights_to_probabilities",
        reference=bayes.normalize,
        shortcuts=[bayes.update],
        cases=weight_lists,
        other_answers=[weights_to_probabilities__other, weights_to_probabilities__in_place],
        steps=[Step("the total of the weights", lambda weights: weights.sum())],
        hints=[
            "Dividing every weight by the same number keeps their proportions.",
            "Probabilities add up to 1. What do the weights add up to? `np.sum` will tell you.",
        ],
        explanation="Dividing by the total keeps the proportions and makes the sum 1. This is "
        "called *normalising*, and it is the last step of Bayes' formula.",
        mistakes=[
            Mistake(
                "divided_by_maximum",
                lambda weights: weights / weights.max(),
                "This makes the *largest* value 1. It is their *sum* that must be 1.",
            ),
            Mistake(
                "divided_by_count",
                lambda weights: weights / len(weights),
                "You divided by how many weights there are, so the results do not add up to 1.",
            ),
            Mistake(
                "not_normalised",
                lambda weights: weights,
                "These are the weights as they came. Probabilities must add up to 1.",
            ),
        ],
    ),
    Choice(
        "two_headed_coin",
        hints=[
            "The two coins have four faces, and each was equally likely to come up.",
            "How many of the faces are heads? How many of those are on the two-headed coin?",
        ],
        explanation="Three faces could have shown heads, all equally likely, and two of them "
        "belong to the two-headed coin.",
        mistakes=[
            Mistake(
                "data_ignored",
                "a",
                "That was the probability *before* the toss. One coin gives heads more readily "
                "than the other, so heads tells you something.",
            ),
            Mistake(
                "evidence_for_posterior",
                "c",
                "That is the probability of getting heads. You already know that you got heads, "
                "and the question is which coin gave it.",
            ),
            Mistake(
                "likelihood_for_posterior",
                "d",
                "The two-headed coin is certain to give heads, but the fair coin can give it too.",
            ),
        ],
    ),
]
