"""Exercises whose answer is a random function, judged by the distribution of what it returns."""

import dataclasses
import functools
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from autograde.checker.compare import arranged, folded
from autograde.checker.diagnosis.results import malformed
from autograde.checker.diagnosis.stops import arguments
from autograde.checker.distributions import contrast, distance, overlay_cdfs, spread
from autograde.checker.exercise import Mistake
from autograde.checker.forms import form, show
from autograde.checker.functions import AnyFunction, Called
from autograde.checker.observe import Case, Request, call
from autograde.checker.plain import Distribution, Series, plain, unlabelled
from autograde.checker.verdict import Verdict, failed
from course.require import Array

MOST_COLUMNS = 50


def every_part(result: Any, case: Case, label: str = "the draws") -> dict[str, ArrayLike]:
    """The default features. Pooling the parts of a result would let them trade places unseen."""
    features: dict[str, ArrayLike] = {}
    named: dict[Any, Any] = {}
    match result:
        case np.ndarray():
            features[label] = result
            if result.ndim and 1 < min(result.shape) <= MOST_COLUMNS:
                named = dict(enumerate(np.moveaxis(result, int(np.argmin(result.shape)), 0), 1))
                return features | {f"{label}, part {key}": part for key, part in named.items()}
        case str() | [str(), *_] if all(isinstance(item, str) for item in result):
            words = [result] if isinstance(result, str) else result
            features[label] = [zlib.crc32(folded(word).encode()) for word in words]
        case Distribution():
            named = {"median": result.median, "quantiles": result.offsets}
        case dict():
            named = result
        case list():
            named = dict(enumerate(result, 1))
    for key, part in named.items():
        features |= every_part(part, case, f"{label}, part {key}")
    return features


@dataclass(frozen=True, eq=False, kw_only=True)
class Sampler(Called):
    """`features` turns one result into named samples, each of independent values.

    When one call gives few independent values (a chain, or a single number), set `repeats`: the
    features of that many calls are pooled.
    """

    features: Callable[[Any, Case], Mapping[str, ArrayLike]] = every_part
    repeats: int = 1

    def request(self, seed: int) -> Request:
        return dataclasses.replace(super().request(seed), repeats=self.repeats)

    def right_answers(self) -> list[AnyFunction]:
        return [self.reference]

    def accepted(self, seed: int) -> list[list[Any]]:
        return [self._each(result)[:1] for result in _results(self, self.reference, seed)]

    def accepts(self, got: Any, position: int, seed: int) -> bool:
        got, right = _unnumbered(got), _results(self, self.reference, seed)[position]
        if self._malformed(got, right):
            return False
        return not self._difference(got, self.reference, position, seed)

    def _malformed(self, got: Any, right: Any) -> Verdict | None:
        if self.repeats > 1 and not malformed(plain(got), plain(right)):  # all at once is quicker
            return None
        expected = self._each(right)[0]
        flaws = (malformed(result, expected) for result in self._each(got))
        return next(filter(None, flaws), None)

    def fault(self, outputs: list[Any], seed: int) -> Verdict | None:
        cases, outputs = self.request(seed).cases, _unnumbered(outputs)
        expected = _results(self, self.reference, seed)
        flaws = list(map(self._malformed, outputs, expected))

        def matches(mistake: Mistake) -> bool:
            wrong = _results(self, mistake.wrong, seed)
            if list(map(bool, map(self._malformed, wrong, expected))) != list(map(bool, flaws)):
                return False
            try:
                return not any(
                    self._difference(got, mistake.wrong, position, seed)
                    for position, got in enumerate(outputs)
                )
            except (TypeError, ValueError, LookupError, AttributeError):  # no features to compare
                return list(map(form, outputs)) == list(map(form, wrong))

        for position, (got, case, flaw) in enumerate(zip(outputs, cases, flaws, strict=True)):
            details = {"Called with": arguments(case), "Returned": show(self._each(got)[0])}
            if flaw:
                return self.diagnose(matches, flaw, details=details)
            if difference := self._difference(got, self.reference, position, seed):
                label, yours, theirs = difference
                return self.diagnose(
                    matches,
                    failed(
                        "The distribution of the results is not the expected one.",
                        f"The distribution of {label} is not the expected one, beyond chance.",
                    ).then(contrast(yours, theirs)),
                    details=details
                    | {"Compared": label, "Yours": spread(yours), "Expected": spread(theirs)},
                    picture=overlay_cdfs(yours, theirs, label),
                )
        return None

    def _each(self, result: Any) -> list[Any]:
        return list(result) if self.repeats > 1 else [result]

    def samples(self, result: Any, case: Case) -> dict[str, Array]:
        calls = [self.features(unlabelled(one), case) for one in self._each(result)]
        return {label: np.concatenate([c[label] for c in calls], axis=None) for label in calls[0]}

    def _difference(
        self, got: Any, other: AnyFunction, position: int, seed: int
    ) -> tuple[str, Array, Array] | None:
        """The first feature on which a result clearly differs from the other function's."""
        got = arranged(got, _results(self, other, seed)[position])
        yours = self.samples(got, self.request(seed).cases[position])
        theirs = _samples(self, other, position, seed)
        for label in theirs:
            if distance(yours[label], theirs[label]) > 1:
                return label, yours[label], theirs[label]
        return None


@functools.lru_cache(maxsize=64)
def _results(exercise: Sampler, function: AnyFunction, seed: int) -> list[Any]:
    """Results from a stream of random numbers that the student's answer never saw."""
    rng = np.random.default_rng([seed, 1])
    results = []
    for case in exercise.request(seed).cases:
        generators = [name for name in case if isinstance(case[name], np.random.Generator)]
        fresh = {name: rng.spawn(1)[0] for name in generators}
        results.append(_unnumbered(call(function, case | fresh, exercise.repeats)))
    return results


@functools.lru_cache(maxsize=64)
def _samples(
    exercise: Sampler, function: AnyFunction, position: int, seed: int
) -> dict[str, Array]:
    case = exercise.request(seed).cases[position]
    return exercise.samples(_results(exercise, function, seed)[position], case)


def _unnumbered(value: Any) -> Any:
    """Rows drawn from a table keep their numbers, which differ from one draw to the next."""
    match value:
        case Series(values, rows) if "".join(rows).isdigit():
            return values
        case dict():
            return {key: _unnumbered(item) for key, item in value.items()}
        case list():
            return list(map(_unnumbered, value))
    return value
