"""Which students are more alike than honest work would be. There are three kinds of case.

One is sharing many phrases that hardly anyone else has. Another is one and the same answer, if it
is distinctive or long. The last is being each other's closest match in question after question,
which also tells in a class that writes in stock phrases.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import LCSseq

from autograde.classroom.marks.similarity.phrases import Answer, phrases_of

SOLUTION = ""  # in place of a student's id
FEWEST = 8  # shared phrases, for an answer to count at all
SHARE = {False: 0.4, True: 0.7}  # of an answer's phrases, in prose and in code
ENOUGH = {False: 12, True: 32}  # rare phrases that make a case, over all of a pair's answers
VERBATIM = 0.9  # the share of their phrases at which two answers are the same
LONG, DISTINCTIVE = 40, 16  # numbers of phrases: see `_verbatim`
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


@dataclass(frozen=True)
class InstructorTexts:
    """What a class could have copied from its instructor."""

    models: dict[str, list[Answer]]  # by question: the model answers and marking guides
    given: frozenset[int]  # phrases that were handed out, which are no evidence at all
    declared: frozenset[int]  # those of the declarations, which are none against a pair

    def models_for(self, label: str) -> list[Answer]:
        """A cell that belongs to no question may hold any of them."""
        if label in self.models:
            return self.models[label]
        return [model for models in self.models.values() for model in models]


def find(answers: dict[str, dict[str, Answer]], known: InstructorTexts) -> list[Pair]:
    """The most alike first. `answers` are by student, then by question."""
    students = sorted(answers)
    models = (model for models in known.models.values() for model in models)
    public = known.given | known.declared | phrases_of(models)
    asked = {label for work in answers.values() for label in work}
    questions = [
        _Question(label, [answers[student].get(label) for student in students], public)
        for label in (*known.models, *sorted(asked - known.models.keys()))
        if label in asked
    ]
    weights: dict[tuple[int, int], float] = defaultdict(float)
    surprise = np.zeros((len(students), len(students)), np.float32)
    for question in questions:
        question.add_surprise(surprise)
        for pair, weight in question.rare_matches():
            weights[pair] += weight
    # By chance some pair gets about the log of the number of pairs, plus some for each question.
    margin = EACH_QUESTION * sum(question.is_telling for question in questions)
    enough = max(LEAST_SURPRISE, math.log1p(math.comb(len(students), 2)) + margin)
    cases = {pair for pair, weight in weights.items() if weight >= 1}
    cases |= {pair for question in questions for pair in question.same}
    cases |= {(int(a), int(b)) for a, b in np.argwhere(np.triu(surprise > enough))}
    pairs = [
        Pair(students[a], students[b], list(filter(None, (q.match(a, b) for q in questions))))
        for a, b in sorted(cases)
    ]
    usual = {question.label: question.usual for question in questions}
    for student in students:
        if matches := with_solution(answers[student], known, usual):
            pairs.append(Pair(student, SOLUTION, matches))
    return sorted(pairs, key=lambda pair: -round(pair.score, 2))


def with_solution(
    work: dict[str, Answer], known: InstructorTexts, usual: dict[str, set[int]] | None = None
) -> list[Match]:
    """The answers that together show that a hand-in holds the solution, if they do.

    Many honest students write the solution's code, so it counts only given the phrases that are
    `usual` in the class. None writes its markers or its prose.
    """
    matches = []
    for label, answer in work.items():
        found = []
        for model in known.models_for(label):
            has_marker = MARKER in answer.text and MARKER in model.text
            evidence = model.phrases - known.given
            if model.is_code and not has_marker:
                evidence = evidence - usual[label] if usual else frozenset()
            shared = evidence & answer.phrases
            share = len(shared) / len(evidence) if evidence else float(has_marker)
            if has_marker or (len(shared) >= FEWEST and share >= SHARE[model.is_code]):
                weight = len(shared) / ENOUGH[model.is_code]
                if has_marker:
                    weight += 1
                found.append(Match(label, answer, model, shared, share, weight))
        if found:
            matches.append(max(found, key=lambda match: match.weight))
    return matches if sum(match.weight for match in matches) >= 1 else []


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
        self.written = [one.phrases - public for one in self.answers]
        self.own = [phrases - common for phrases in self.written]
        self.rare = [phrases - self.usual for phrases in self.own]
        self.is_telling = 2 * sum(len(phrases) >= FEWEST for phrases in self.own) > len(answers)
        self.same = set(self._verbatim())

    def _repeated(self, sets: list[frozenset[int]]) -> list[frozenset[int]]:
        return [frozenset(p for p in phrases if self.counts[p] > 1) for phrases in sets]

    def _match(self, a: int, b: int, sets: list[frozenset[int]]) -> Match | None:
        shared = sets[a] & sets[b]
        share = len(shared) / max(1, min(len(sets[a]), len(sets[b])))
        if len(shared) < FEWEST or share < SHARE[self.is_code]:
            return None
        return Match(self.label, self.answers[a], self.answers[b], shared, share)

    def match(self, a: int, b: int) -> Match | None:
        found = self._match(a, b, self.own) or self._match(a, b, self.rare)
        return found or (self._match(a, b, self.written) if (a, b) in self.same else None)

    def _rarity(self, holders: int) -> float:
        return math.log1p(len(self.answers) / holders)

    def rare_matches(self) -> Iterator[tuple[tuple[int, int], float]]:
        """A phrase counts for less, the more students have it."""
        for a, b in np.argwhere(np.triu(_overlaps(self._repeated(self.rare)) >= FEWEST)).tolist():
            if match := self._match(a, b, self.rare):
                weight = sum(self._rarity(self.counts[phrase]) for phrase in match.shared)
                yield (a, b), weight / self._rarity(2) / ENOUGH[self.is_code]

    def _closeness(
        self, sets: list[frozenset[int]]
    ) -> tuple[NDArray[np.int16], NDArray[np.floating]]:
        """For each pair, how many phrases they share, and what share of both answers that is."""
        sizes = np.array([max(1, len(phrases)) for phrases in sets], np.float32)
        shared = _overlaps(self._repeated(sets))
        return shared, 2 * shared / np.add.outer(sizes, sizes)

    def _verbatim(self) -> Iterator[tuple[int, int]]:
        """Pairs with the same answer, if few have it, and it is distinctive or long prose.

        A distinctive answer has phrases that are in no answer but its copies.
        """
        is_same = self._closeness(self.written)[1] >= VERBATIM
        holders = 1 + is_same.sum(axis=1)
        is_few = holders <= self.few
        for a, b in np.argwhere(np.triu(is_same & np.outer(is_few, is_few))).tolist():
            shared, most = self.written[a] & self.written[b], max(holders[a], holders[b])
            is_distinctive = sum(self.counts[phrase] <= most for phrase in shared) >= DISTINCTIVE
            length = len(self.answers[a].phrases & self.answers[b].phrases)
            is_long = length >= LONG and 2 * len(shared) >= length  # and mostly not the solution's
            if is_distinctive or (is_long and not self.is_code):
                yield a, b

    def add_surprise(self, total: NDArray[np.float32]) -> None:
        """For each close pair, minus the log of the share of the class as close to either."""
        shared, closeness = self._closeness(self.own)
        rivals = np.array([len(row) - np.searchsorted(np.sort(row), row) for row in closeness])
        rivals = np.maximum(rivals, rivals.T)
        is_close = (shared >= FEWEST) & (closeness >= SHARE[self.is_code])
        total += np.log(max(1, len(shared) - 1) / rivals) * is_close
