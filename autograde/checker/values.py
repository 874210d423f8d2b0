"""Exercises whose answer is a value: numbers, a choice, or a prior that meets a target."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from autograde.checker.compare import Comparison, agree, arranged, close, gaps, is_telling
from autograde.checker.credit import right_parts, share
from autograde.checker.diagnosis.results import discrepancy, impossible, malformed, partly_right
from autograde.checker.exercise import Exercise, Mistake, Step
from autograde.checker.forms import form, show
from autograde.checker.plain import plain
from autograde.checker.verdict import Verdict, failed
from course.goal import Goal, checklist

NEARLY = 0.005  # as far off as a number typed to three digits


@dataclass(frozen=True, eq=False, kw_only=True)
class Value(Exercise):
    """The reference and each mistake are functions of no arguments."""

    reference: Callable[[], Any]
    compare: Comparison = field(default_factory=lambda: close(rtol=NEARLY))
    also: Sequence[Callable[[], Any]] = ()
    steps: Sequence[Step] = ()

    def answer(self, written: Callable[[], Any]) -> Any:
        if not callable(written):
            raise TypeError(f"write it as a function of no arguments: lambda: {written!r:.40}")
        return written()

    def right_answers(self) -> list[Callable[[], Any]]:
        return [self.reference, *self.also]

    def accepted(self, seed: int) -> list[list[Any]]:
        return [[_computed(self, function) for function in self.right_answers()]]

    def accepts(self, got: Any, position: int, seed: int) -> bool:
        is_near = any(agree(got, right, {}, self.compare) for right in self.accepted(seed)[0])
        return is_near and not self._near_miss(got)

    def _near_miss(self, got: Any) -> Mistake | None:
        for mistake in self.mistakes:
            if mistake.within is not None:
                wrong = _computed(self, mistake.wrong)
                if agree(got, wrong, {}, close(rtol=mistake.within)):
                    return mistake
        return None

    def mistaken(self, position: int, seed: int) -> list[Any]:
        return [_computed(self, mistake.wrong) for mistake in self.mistakes]

    def fault(self, outputs: list[Any], seed: int) -> Verdict | None:
        (got,), (rights,) = outputs, self.accepted(seed)
        if self.accepts(got, 0, seed):
            return None
        if near_miss := self._near_miss(got):
            return near_miss.said_of(Verdict("failed", "", details={"Your answer": show(got)}))
        verdict = malformed(got, rights[0]) or discrepancy(got, rights[0]).then(
            impossible(self.id, got, rights[0], {})
        )
        parts = max(
            (right_parts(got, right, {}, self.compare) for right in rights),
            key=lambda parts: share(parts, self.weights),
        )
        verdict = replace(
            verdict.then(partly_right(parts)),
            credit=share(parts, self.weights),
            details={"Your answer": show(got)},
        )
        gap, nearest = self._nearest_mistakes(got)
        if not nearest:
            return verdict
        if len(nearest) == 1:
            return nearest[0].said_of(verdict, is_sure=gap <= NEARLY and is_telling([got]))
        either = " Or: ".join(mistake.message for mistake in nearest)
        words = f"More than one mistake gives about this value. Either: {either}"
        credit = min(mistake.said_of(verdict).credit for mistake in nearest)
        return replace(verdict, message=words, gist=words, mistake=None, credit=credit)

    def _nearest_mistakes(self, got: Any) -> tuple[float, list[Mistake]]:
        """The least gap, and those that match without another matching far more closely."""
        near = [
            (float(gaps(got, wrong).max(initial=0)), mistake)
            for mistake, wrong in zip(self.mistakes, self.mistaken(0, 0), strict=True)
            if mistake.within is None and agree(got, wrong, {}, self.compare)
        ]
        least = min((gap for gap, _ in near), default=0)
        close_enough = [mistake for gap, mistake in near if gap <= 4 * least]
        if least <= 1e-9:
            return least, close_enough[:1]
        by_name: dict[str, Mistake] = {}
        for mistake in close_enough:
            by_name.setdefault(mistake.name, mistake)
        return least, list(by_name.values())


@functools.lru_cache(maxsize=256)
def _computed(exercise: Value, function: Callable[[], Any]) -> Any:
    return plain(function())


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Exercise):
    """The options are lettered in the notebook. With no `right`, an answer is only recorded."""

    right: str = ""  # by default, the letter in the answer cell

    def with_solution(self, cell: str, stub: str) -> Self:
        letters = re.findall(rf"""(?m)^{self.id}\s*=\s*["'](\w)["']\s*(?:#.*)?$""", cell)
        return self if self.right or not letters else replace(self, right=letters[-1])

    def concealed(self) -> "Choice":
        """With nothing left from which to tell the right letter, for work that is marked."""
        return Choice(self.id, hints=self.hints)

    def right_answers(self) -> list[str]:
        return [self.right]

    def fault(self, outputs: list[Any], seed: int) -> Verdict | None:
        letter = _letter(outputs[0])
        if letter and letter == _letter(self.right):
            return None
        if len(letter) != 1 or not letter.isalnum():
            otherwise = failed("Answer with the letter of one option, in quotes.")
        elif self.right:
            otherwise = failed("That is not the right option.")
        else:
            return Verdict("recorded", "This choice is marked when you hand in.")
        return self.diagnose(lambda mistake: _letter(mistake.wrong) == letter, otherwise)


def _letter(answer: Any) -> str:
    return answer.strip(" ().").casefold() if isinstance(answer, str) else ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Challenge(Exercise):
    """Any numbers that meet the goal pass. A mistake is an example of missing it one way."""

    goal: Goal

    def accepted(self, seed: int) -> list[list[Any]]:
        """The two forms that an answer may take. Their numbers mean nothing."""
        names = self.goal.parameters
        return [[dict.fromkeys(names, np.zeros(())), np.zeros(len(names))]]

    def fault(self, outputs: list[Any], seed: int) -> Verdict | None:
        names, got = self.goal.parameters, arranged(outputs[0], {})
        details = {"Your answer": show(got)}
        if isinstance(got, np.ndarray) and got.size == len(names):
            got = dict(zip(names, map(np.asarray, got.flat), strict=True))
        if form(got) != form(self.accepted(seed)[0][0]):
            line = self.id + " = {" + ", ".join(f'"{name}": ...' for name in names) + "}"
            verdict = failed(
                f"Press *Use these values*, or paste the line under the widget: `{line}`."
            )
            return replace(verdict, details=details)
        numbers = {name: got[name].item() for name in names}
        try:
            if not np.isfinite(list(numbers.values())).all():
                raise ValueError("Each number must be finite.")
            conditions = self.goal.conditions(
                **{k: v if v % 1 else int(v) for k, v in numbers.items()}
            )
        except (ValueError, ArithmeticError) as error:
            return Verdict("failed", str(error), details=details)
        if all(conditions.values()):
            return None
        return self.diagnose(
            lambda m: list(self.goal.conditions(**m.wrong).values()) == list(conditions.values()),
            failed("This does not meet the target yet."),
            details=details | {"Target": checklist(conditions)},
        )
