"""Exercises whose answer is a function, judged by what it returns on generated cases."""

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from autograde.checker.compare import Comparison, agree, close
from autograde.checker.diagnosis.results import discrepancy, malformed
from autograde.checker.diagnosis.stops import arguments
from autograde.checker.exercise import Exercise, working_in
from autograde.checker.forms import form, show
from autograde.checker.observe import Case, Request, call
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


@functools.lru_cache(maxsize=64)
def _cases(exercise: Called, seed: int) -> list[Case]:
    with working_in(exercise.folder):
        return list(exercise.cases(np.random.default_rng(seed)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Function(Called):
    compare: Comparison = field(default_factory=close)
    also: Sequence[AnyFunction] = ()  # other defensible conventions
    plot_against: str | None = None  # the argument to draw a returned curve over

    def right_answers(self) -> list[AnyFunction]:
        return [self.reference, *self.also]

    def accepted(self, seed: int) -> list[list[Any]]:
        results = (_results(self, function, seed) for function in self.right_answers())
        return list(map(list, zip(*results, strict=True)))

    def fault(self, outputs: list[Any], seed: int) -> Verdict | None:
        cases = _cases(self, seed)

        def agreement(function: AnyFunction) -> list[bool]:
            results = zip(outputs, _results(self, function, seed), cases, strict=True)
            return [agree(got, result, case, self.compare) for got, result, case in results]

        right = np.any([agreement(function) for function in self.right_answers()], axis=0)
        if right.all():
            return None
        first = int(right.argmin())
        case, got = cases[first], outputs[first]
        expected = _results(self, self.reference, seed)[first]
        verdict = malformed(got, expected) or discrepancy(got, expected)
        if not malformed(got, expected) and len({show(output) for output in outputs}) == 1:
            verdict = failed(
                "Your function returns the same thing whatever it is given. Compute the result "
                "from its arguments, not from the notebook's variables or fixed numbers."
            )
        elif right.any():
            some = f" It is right on {right.sum()} of the {len(right)} inputs tried."
            verdict = replace(verdict, message=verdict.message + some, gist=verdict.gist + some)
        return self.diagnose(
            lambda mistake: all(agreement(mistake.wrong)),
            verdict,
            details={
                "Called with": arguments(case),
                "Returned": show(got),
                "Expected": show(expected),
            },
            picture=self._picture(case, unlabelled(got), unlabelled(expected)),
        )

    def _picture(self, case: Case, got: Any, expected: Any) -> str:
        if self.plot_against is None or form(got) != form(expected):
            return ""
        if self.plot_against not in case:
            return overlay(np.arange(len(got), dtype=float), got, expected, self.plot_against)
        return overlay(np.asarray(case[self.plot_against]), got, expected, self.plot_against)


@functools.lru_cache(maxsize=256)
def _results(exercise: Function, function: AnyFunction, seed: int) -> list[Any]:
    return [call(function, case) for case in _cases(exercise, seed)]
