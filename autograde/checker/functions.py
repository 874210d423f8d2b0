"""Exercises whose answer is a function, judged by what it returns on generated cases."""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from autograde.checker.compare import Comparison, agree, close, is_telling
from autograde.checker.credit import Part, right_parts, share
from autograde.checker.diagnosis.results import (
    WRONG_VALUE,
    discrepancy,
    impossible,
    malformed,
    partly_right,
)
from autograde.checker.diagnosis.stops import FLAWS, arguments, flawed
from autograde.checker.exercise import Exercise, Mistake, Step, working_in
from autograde.checker.forms import form, show
from autograde.checker.observe import Case, Request, call, observe
from autograde.checker.picture import overlay
from autograde.checker.plain import unlabelled
from autograde.checker.verdict import Verdict, failed

AnyFunction = Callable[..., Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class Called(Exercise):
    """An answer that is called with each case's values, in order."""

    reference: AnyFunction
    cases: Callable[[np.random.Generator], Iterable[Case]]
    shortcuts: Sequence[AnyFunction] = ()  # other functions that would do the whole job

    def request(self, seed: int) -> Request:
        forbidden = frozenset(
            f"{function.__module__}.{function.__qualname__}"
            for function in (self.reference, *self.shortcuts)
            if inspect.isfunction(function) and function.__module__ != "exercises"
        )
        return Request(_cases(self, seed), forbidden=forbidden)

    def blemish(self, flaw: str, seed: int) -> Verdict | None:
        if flaw not in FLAWS or observe(self.reference, self.request(seed)).flaw == flaw:
            return None
        return flawed(flaw)


@functools.lru_cache(maxsize=64)
def _cases(exercise: Called, seed: int) -> list[Case]:
    with working_in(exercise.folder):
        return list(exercise.cases(np.random.default_rng(seed)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Function(Called):
    compare: Comparison = field(default_factory=close)
    also: Sequence[AnyFunction] = ()  # other defensible conventions
    plot_against: str | None = None  # the argument to draw a returned curve over
    integers: Sequence[str] = ()  # keys of the result whose numbers may not be floats
    steps: Sequence[Step] = ()

    def request(self, seed: int) -> Request:
        return replace(super().request(seed), integers=tuple(self.integers))

    def blemish(self, flaw: str, seed: int) -> Verdict | None:
        # What is judged by its value may be worked out exactly, with no draws.
        return None if flaw == "rng_unused" else super().blemish(flaw, seed)

    def accepts(self, got: Any, position: int, seed: int) -> bool:
        case = _cases(self, seed)[position]
        results = (_results(self, function, seed)[position] for function in self.right_answers())
        return any(agree(got, result, case, self.compare) for result in results)

    def mistaken(self, position: int, seed: int) -> list[Any]:
        return [_results(self, mistake.wrong, seed)[position] for mistake in self.mistakes]

    def right_answers(self) -> list[AnyFunction]:
        return [self.reference, *self.also]

    def accepted(self, seed: int) -> list[list[Any]]:
        results = (_results(self, function, seed) for function in self.right_answers())
        return list(map(list, zip(*results, strict=True)))

    def fault(self, outputs: list[Any], seed: int) -> Verdict | None:
        cases = _cases(self, seed)

        def matches(mistake: Mistake) -> bool:
            results = zip(outputs, _results(self, mistake.wrong, seed), cases, strict=True)
            return all(agree(got, result, case, self.compare) for got, result, case in results)

        right = np.array([self.accepts(got, i, seed) for i, got in enumerate(outputs)])
        if right.all():
            return None
        first = int(right.argmin())
        case, got = cases[first], outputs[first]
        expected = _results(self, self.reference, seed)[first]
        verdict = malformed(got, expected)
        if not verdict and len(cases) > 1 and len({show(output) for output in outputs}) == 1:
            verdict = failed(
                "Your function returns the same thing whatever it is given. Compute the result "
                "from its arguments, not from the notebook's variables or fixed numbers.",
                mistake="arguments_ignored",
            )
        if not verdict:
            # A pattern in one small case may be chance.
            pairs = zip(outputs, _results(self, self.reference, seed), right, strict=True)
            patterns = {discrepancy(a, b).gist for a, b, ok in pairs if not (ok or malformed(a, b))}
            verdict = discrepancy(got, expected) if len(patterns) == 1 else WRONG_VALUE
            verdict = verdict.then(impossible(self.id, got, expected, case))
        if right.any() and not verdict.mistake:
            verdict = verdict.then(
                failed(f"It is right on {right.sum()} of the {len(right)} inputs tried.")
            )
        parts = self._right_parts(outputs, seed)
        return self.diagnose(
            matches,
            replace(verdict.then(partly_right(parts)), credit=share(parts, self.weights)),
            is_telling(outputs),
            details={
                "Called with": arguments(case),
                "Returned": show(got),
                "Expected": show(expected),
            },
            picture=self._picture(case, unlabelled(got), unlabelled(expected)),
        )

    def _right_parts(self, outputs: list[Any], seed: int) -> dict[Part, bool]:
        """By the convention that suits best. A part is right only if it is so on every case."""

        def by(function: AnyFunction) -> dict[Part, bool]:
            results = zip(outputs, _results(self, function, seed), _cases(self, seed), strict=True)
            each = [right_parts(*result, self.compare) for result in results]
            if any(one.keys() != each[0].keys() for one in each):
                return {}
            return {part: all(one[part] for one in each) for part in each[0]}

        return max(map(by, self.right_answers()), key=lambda parts: share(parts, self.weights))

    def _picture(self, case: Case, got: Any, expected: Any) -> str:
        if self.plot_against is None or form(got) != form(expected):
            return ""
        if self.plot_against not in case:
            return overlay(np.arange(len(got), dtype=float), got, expected, self.plot_against)
        return overlay(np.asarray(case[self.plot_against]), got, expected, self.plot_against)


@functools.lru_cache(maxsize=256)
def _results(exercise: Function, function: AnyFunction, seed: int) -> list[Any]:
    return [call(function, case) for case in _cases(exercise, seed)]
