"""Which students share phrases that few others have."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from autograde.classroom.marks.similarity.phrases import Answer

SOLUTION = ""  # in place of a student's id
FEWEST = 8  # shared phrases, for an answer to count at all
SHARE = {False: 0.45, True: 0.7}  # of the shorter answer's rare phrases, in prose and in code
ENOUGH = {False: 14, True: 45}  # shared phrases that make a case, over all of a pair's answers
MARKERS = ("BEGIN SOLUTION", "END SOLUTION")


@dataclass(frozen=True)
class Match:
    question: str
    one: Answer
    other: Answer
    shared: frozenset[int]
    share: float
    weight: float  # 1 makes a case


@dataclass(frozen=True)
class Pair:
    student: str
    other: str
    matches: list[Match]

    @property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(match.question for match in self.matches))

    @property
    def score(self) -> float:
        """The share of the evidence in those answers that both have, from 0 to 1."""
        weights = [match.weight for match in self.matches]
        return float(np.average([match.share for match in self.matches], weights=weights))


def find(
    answers: dict[str, dict[str, Answer]],
    models: dict[str, list[Answer]],
    handed_out: list[Answer],
    declared: list[Answer],
) -> list[Pair]:
    """The strongest cases first. `answers` are by student, then by question, as `models` are.

    What is `handed_out` is no evidence at all. What is `declared` is none against a pair.
    """
    found: dict[tuple[str, str], list[Match]] = defaultdict(list)
    few = max(4, math.sqrt(len(answers)))  # a phrase that more students have is no evidence
    given = frozenset[int]().union(*(text.phrases for text in handed_out))
    public = given.union(
        *(text.phrases for texts in (declared, *models.values()) for text in texts)
    )
    for question in dict.fromkeys(question for work in answers.values() for question in work):
        theirs = {s: work[question] for s, work in sorted(answers.items()) if question in work}
        counts = Counter(phrase for answer in theirs.values() for phrase in answer.phrases)
        common = {phrase for phrase, count in counts.items() if count > few}
        for pair, match in _among(question, theirs, counts, public | common):
            found[pair].append(match)
        for student, answer in theirs.items():
            matches = (
                _with_model(question, answer, m, given, common) for m in models.get(question, [])
            )
            if best := max(filter(None, matches), key=lambda match: match.weight, default=None):
                found[student, SOLUTION].append(best)
    weights = {pair: sum(match.weight for match in matches) for pair, matches in found.items()}
    cases = sorted((pair for pair in found if weights[pair] >= 1), key=lambda p: (-weights[p], p))
    return [Pair(*pair, found[pair]) for pair in cases]


def _among(
    question: str, answers: dict[str, Answer], counts: Counter[int], ignored: frozenset[int]
) -> Iterator[tuple[tuple[str, str], Match]]:
    rare = {student: answer.phrases - ignored for student, answer in answers.items()}
    repeated = {s: sorted(p for p in phrases if counts[p] > 1) for s, phrases in rare.items()}
    students = [student for student in rare if len(repeated[student]) >= FEWEST]
    # The longest common subsequence of two sorted sets is all that they share, in any order.
    lists = [repeated[student] for student in students]
    sizes = process.cdist(lists, lists, scorer=LCSseq.similarity, score_cutoff=FEWEST, workers=-1)
    for one, other in ((students[a], students[b]) for a, b in np.argwhere(np.triu(sizes, 1))):
        shared, is_code = rare[one] & rare[other], answers[one].is_code
        share = len(shared) / min(len(rare[one]), len(rare[other]))
        if share >= SHARE[is_code]:
            weight = _weight(shared, counts) / ENOUGH[is_code]
            yield (one, other), Match(question, answers[one], answers[other], shared, share, weight)


def _weight(shared: frozenset[int], counts: Counter[int]) -> float:
    """A phrase counts for less, the more others have it too."""
    return sum(1 / math.sqrt(max(1, counts[phrase] - 3)) for phrase in shared)


def _with_model(
    question: str, answer: Answer, model: Answer, given: frozenset[int], common: set[int]
) -> Match | None:
    """Many honest students write the solution's code. None writes its markers or its prose."""
    own = model.phrases - given
    if any(marker in answer.text and marker in model.text for marker in MARKERS):
        return Match(question, answer, model, answer.phrases & model.phrases, 1, 1)
    evidence = own - common if model.is_code else own
    shared = evidence & answer.phrases
    share = len(shared) / (len(evidence) or 1)
    if len(shared) < FEWEST or share < SHARE[model.is_code]:
        return None
    return Match(question, answer, model, shared, share, len(shared) / ENOUGH[model.is_code])
