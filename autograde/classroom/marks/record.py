"""One student's record for one assignment. Every score that anyone sees follows from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from autograde.grading.result import Result

UNKNOWN = ""  # in place of an answer's digest
PASSED, BLANK = "passed", "not_attempted"  # two of the groups of code answers


@dataclass(frozen=True)
class Item:
    """Of a rubric."""

    id: str
    text: str
    points: float


def total(items: Iterable[Item]) -> float:
    return max(0, round(sum(item.points for item in items), 6))


@dataclass(frozen=True)
class HandMark:
    score: float | None = None
    extra: float | None = None  # extra credit, which may go beyond the question's points
    comment: str | None = None
    in_doubt: bool = False  # the gradebook has a score, yet asks for a marker
    ticked: tuple[Item, ...] = ()
    group: str = ""  # it was given to this whole group of code answers

    @property
    def follows_items(self) -> bool:
        """If not, its score was typed."""
        return bool(self.ticked) and self.score == total(self.ticked)

    def with_item(self, new: Item) -> "HandMark":
        ticked = tuple(new if item.id == new.id else item for item in self.ticked)
        score = total(ticked) if self.follows_items else self.score
        return replace(self, score=score, ticked=ticked)


@dataclass(frozen=True)
class Tally:
    """A student's scores at one moment."""

    status: str
    total: float | None
    out_of: float
    scores: dict[str, float | None]
    penalty: float


@dataclass
class Record:
    result: Result = field(default_factory=lambda: Result("ungraded"))
    submission: str = ""  # digests of what the result came from
    release: str = ""
    limits: str = ""
    ran: dict[str, str] = field(default_factory=dict)  # and of the notebooks as they were run
    # By cell, then by the digest of the answer that each was given for. None is ever dropped.
    by_hand: dict[str, dict[str, HandMark]] = field(default_factory=dict)
    until: datetime | None = None  # an extension, in UTC
    reported: Tally | None = None  # what the last grading said

    def answer(self, key: str) -> str:
        """The digest of the present one."""
        return self.result.answers.get(key, UNKNOWN)

    def given(self, key: str) -> HandMark | None:
        """The mark for the present answer, as it was given."""
        return self.by_hand.get(key, {}).get(self.answer(key))

    def give(self, key: str, mark: HandMark | None) -> None:
        marks = self.by_hand.setdefault(key, {})
        marks.pop(self.answer(key), None)  # the newest stands last
        if mark:
            marks[self.answer(key)] = mark

    def group(self, key: str) -> str:
        """What a code answer has in common with those that deserve the same credit."""
        question = self.result.questions[key]
        if question.mistake == BLANK:
            return BLANK
        mistake = None if question.mistake == "stopped" else question.mistake
        if mistake and not question.vague:
            return f"mistake {mistake} {question.score or 0:g}"
        if question.score == question.points and not (question.result or question.crashed):
            return PASSED
        same = f"result {question.result}" if question.result else f"code {self.answer(key)}"
        # One result can still be judged in two ways, as when a forbidden function gave it.
        return f"{same} {mistake or ''} {question.score or ''}".rstrip()

    def is_with_group(self, key: str) -> bool:
        """If not, this answer was marked on its own."""
        return (mark := self.given(key)) is None or mark.group == self.group(key)

    def hand_mark(self, key: str) -> HandMark:
        """The one for the present answer, with no more than the question is now worth."""
        mark = self.given(key) or HandMark()
        if mark.score is None or key not in self.result.questions:
            return mark
        return replace(mark, score=min(mark.score, self.result.questions[key].points))

    def set_aside(self, key: str) -> float | None:
        """The score given for another answer, if the present one has none."""
        if self.hand_mark(key).score is not None:
            return None
        scores = (mark.score for mark in reversed(self.by_hand.get(key, {}).values()))
        return next((score for score in scores if score is not None), None)

    def take_in(self, key: str, entered: HandMark) -> None:
        """Note whatever a marker has changed in the gradebook, which shows the present answer."""
        shown = self.hand_mark(key)
        if changes := {
            name: getattr(entered, name)
            for name in ("score", "extra", "comment", "in_doubt")
            if getattr(entered, name) != getattr(shown, name)
        }:
            mark = replace(self.given(key) or HandMark(), **changes, group="")
            self.give(key, replace(mark, ticked=()) if mark.score is None else mark)

    def tie_marks_to(self, answers: dict[str, str]) -> None:
        """The answers are the same ones, known from now on by these digests."""
        for key, marks in self.by_hand.items():
            if key in answers and self.answer(key) in marks:
                marks[answers[key]] = marks.pop(self.answer(key))
        self.result = replace(self.result, answers=answers)

    def why_grade(self, submission: str, release: str, limits: str) -> list[str]:
        """What has changed that may change the result."""
        reasons = {
            "new work was handed in": submission != self.submission,
            "the assignment was released again": release != self.release,
            "the limits changed": limits != self.limits and self.result.hit_a_limit,
        }
        found = [words for words, applies in reasons.items() if applies]
        return ["it was graded"] if self.result.status == "ungraded" else found

    def regrade(self, result: Result, submission: str, release: str, limits: str) -> None:
        if submission == self.submission and self.result.answers:
            self.tie_marks_to(result.answers)
        self.result, self.submission, self.release, self.limits = (
            result,
            submission,
            release,
            limits,
        )
