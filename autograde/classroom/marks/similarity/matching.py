"""Which students are more alike than honest work would be. There are two kinds of case.

One is sharing many phrases that hardly anyone else has. The other is being each other's closest
match in question after question, which also tells in a class that writes in stock phrases.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from autograde.classroom.marks.similarity.phrases import Answer

SOLUTION = ""  # in place of a student's id
FEWEST = 8  # shared phrases, for an answer to count at all
SHARE = {False: 0.4, True: 0.7}  # of an answer's phrases, in prose and in code
ENOUGH = {False: 12, True: 32}  # rare phrases that make a case, over all of a pair's answers
VERBATIM, LONG = 0.9, 40  # a share and a number of phrases, at which prose is a case by itself
LEAST_SURPRISE, EACH_QUESTION = 10, 0.6  # see `find`
MARKER = "BEGIN SOLUTION"


@dataclass(frozen=True)
class Match:
    question: str
    one: Answer
    other: Answer
    shared: frozenset[int]
    share: float
    weight: float = 0  # 1 makes a case


@dataclass(frozen=True)
class Pair:
    student: str
    other: str
    matches: list[Match]

    @property
    def questions(self) -> list[str]:
        return [match.question for match in self.matches]

    @property
    def score(self) -> float:
        """How much of those answers they share, from 0 to 1."""
        sizes = [len(match.shared) or 1 for match in self.matches]
        return float(np.average([match.share for match in self.matches], weights=sizes))


def find(
    answers: dict[str, dict[str, Answer]],
    models: dict[str, list[Answer]],
    handed_out: list[Answer],
    declared: list[Answer],
) -> list[Pair]:
    """The most alike first. `answers` are by student, then by question, as `models` are.

    What is `handed_out` is no evidence at all. What is `declared` is none against a pair.
    """
    students, given = sorted(answers), _phrases(handed_out)
    public = given | _phrases(text for texts in (declared, *models.values()) for text in texts)
    asked = {label for work in answers.values() for label in work}
    questions = [
        _Question(label, [answers[student].get(label) for student in students], public)
        for label in models
        if label in asked
    ]
    weights: dict[tuple[int, int], float] = defaultdict(float)
    surprise = np.zeros((len(students), len(students)), np.float32)
    for question in questions:
        for pair, weight in (*question.rare_matches(), *question.add_surprise(surprise)):
            weights[pair] += weight
    # By chance some pair gets about the log of the number of pairs, plus some for each question.
    margin = EACH_QUESTION * sum(question.is_telling for question in questions)
    enough = max(LEAST_SURPRISE, math.log1p(math.comb(len(students), 2)) + margin)
    cases = {pair for pair, weight in weights.items() if weight >= 1}
    cases |= {(int(a), int(b)) for a, b in np.argwhere(np.triu(surprise > enough))}
    pairs = [
        Pair(students[a], students[b], list(filter(None, (q.match(a, b) for q in questions))))
        for a, b in sorted(cases)
    ]
    for at, student in enumerate(students):
        matches = list(filter(None, (q.with_models(at, models[q.label], given) for q in questions)))
        if sum(match.weight for match in matches) >= 1:
            pairs.append(Pair(student, SOLUTION, matches))
    return sorted(pairs, key=lambda pair: -round(pair.score, 2))


def _phrases(texts: Iterable[Answer]) -> frozenset[int]:
    return frozenset[int]().union(*(text.phrases for text in texts))


def _overlaps(sets: list[frozenset[int]]) -> NDArray[np.int16]:
    """The longest common subsequence of two sorted sets is all that they share, in any order."""
    numbers = {phrase: n for n, phrase in enumerate(frozenset[int]().union(*sets))}
    lists = [sorted(numbers[phrase] for phrase in phrases) for phrases in sets]
    found = process.cdist(lists, lists, scorer=LCSseq.similarity, dtype=np.int16, workers=-1)
    np.fill_diagonal(found, 0)
    return found


class _Question:
    """Everyone's answers to it, by their places in the class."""

    def __init__(self, label: str, answers: list[Answer | None], public: frozenset[int]) -> None:
        self.label, self.is_code = label, any(one and one.is_code for one in answers)
        self.answers = [one or Answer("", self.is_code) for one in answers]
        self.counts = Counter(phrase for one in self.answers for phrase in one.phrases)
        self.few, many = max(4, math.sqrt(len(answers))), max(4, len(answers) / 4)
        self.usual = {phrase for phrase, count in self.counts.items() if count > self.few}
        common = {phrase for phrase in self.usual if self.counts[phrase] > many}
        self.own = [one.phrases - public - common for one in self.answers]
        self.rare = [phrases - self.usual for phrases in self.own]
        self.is_telling = 2 * sum(len(phrases) >= FEWEST for phrases in self.own) > len(answers)

    def _repeated(self, sets: list[frozenset[int]]) -> list[frozenset[int]]:
        return [frozenset(p for p in phrases if self.counts[p] > 1) for phrases in sets]

    def _match(self, a: int, b: int, sets: list[frozenset[int]]) -> Match | None:
        shared = sets[a] & sets[b]
        share = len(shared) / max(1, min(len(sets[a]), len(sets[b])))
        if len(shared) < FEWEST or share < SHARE[self.is_code]:
            return None
        return Match(self.label, self.answers[a], self.answers[b], shared, share)

    def match(self, a: int, b: int) -> Match | None:
        return self._match(a, b, self.own) or self._match(a, b, self.rare)

    def _rarity(self, holders: int) -> float:
        return math.log1p(len(self.answers) / holders)

    def rare_matches(self) -> Iterator[tuple[tuple[int, int], float]]:
        """A phrase counts for less, the more students have it."""
        for a, b in np.argwhere(np.triu(_overlaps(self._repeated(self.rare)) >= FEWEST)).tolist():
            if match := self._match(a, b, self.rare):
                weight = sum(self._rarity(self.counts[phrase]) for phrase in match.shared)
                yield (a, b), weight / self._rarity(2) / ENOUGH[self.is_code]

    def add_surprise(self, total: NDArray[np.float32]) -> list[tuple[tuple[int, int], float]]:
        """For each close pair, minus the log of the share of the class that is as close to either.

        Returns the pairs with one and the same long text.
        """
        sizes = np.array([max(1, len(phrases)) for phrases in self.own], np.float32)
        shared = _overlaps(self._repeated(self.own))
        closeness = 2 * shared / np.add.outer(sizes, sizes)
        rivals = np.array([len(row) - np.searchsorted(np.sort(row), row) for row in closeness])
        rivals = np.maximum(rivals, rivals.T)
        is_close = (shared >= FEWEST) & (closeness >= SHARE[self.is_code])
        total += np.log(max(1, len(sizes) - 1) / rivals) * is_close
        same = (closeness >= VERBATIM) & (shared >= LONG) & (rivals < self.few)
        return [] if self.is_code else [((a, b), 1) for a, b in np.argwhere(np.triu(same)).tolist()]

    def with_models(self, at: int, models: list[Answer], given: frozenset[int]) -> Match | None:
        """Many honest students write the solution's code. None writes its markers or its prose."""
        answer, found = self.answers[at], []
        for model in models if answer.text else []:
            has_marker = MARKER in answer.text and MARKER in model.text
            usual = self.usual if model.is_code and not has_marker else set()
            evidence = model.phrases - given - usual
            shared = evidence & answer.phrases
            share = len(shared) / len(evidence) if evidence else float(has_marker)
            if has_marker or (len(shared) >= FEWEST and share >= SHARE[model.is_code]):
                weight = has_marker + len(shared) / ENOUGH[model.is_code]
                found.append(Match(self.label, answer, model, shared, share, weight))
        return max(found, key=lambda match: match.weight, default=None)
