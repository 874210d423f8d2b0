"""Exercises whose answer is Stan source, judged by its support, density and generated draws."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from autograde.checker.exercise import Exercise, Mistake, borrowed
from autograde.checker.observe import Case
from autograde.checker.plain import describe
from autograde.checker.stan.engines import Compiled, Interpreted, strip_comments
from autograde.checker.stan.probes import Behaviour, Probes, behaviour, difference, make_probes
from autograde.checker.verdict import Verdict
from course.stan.source import NeedsCompiler, StanError, is_shipped, parse, text_of
from course.stan.toolchain import ToolchainError

STUB = "// YOUR CODE HERE"


@dataclass(frozen=True, eq=False, kw_only=True)
class StanProgram(Exercise):
    """The reference is Stan text or a shipped program's name. `cases` yields data sets.

    A mistake is a whole program, or a dict of replacements to make in the reference's text.
    """

    reference: str
    cases: Callable[[np.random.Generator], Iterable[Case]]
    quantities: Sequence[str] = ()  # the generated quantities and transformed parameters to judge
    also: Sequence[str | dict[str, str]] = ()  # other right programs, written as mistakes are

    runs_source: ClassVar[bool] = True

    def answer_for(self, mistake: Mistake) -> str:
        return self._variant(mistake.wrong)

    def _variant(self, program: str | dict[str, str]) -> str:
        if isinstance(program, str):
            return text_of(program) + "\n"
        text = text_of(self.reference)
        for old, new in program.items():
            if old not in text:
                raise ValueError(f"{old!r} is not in the reference of {self.id}.")
            text = text.replace(old, new)
        return text

    def fault(self, outputs: list[Any], seed: int) -> Verdict | None:
        (text,) = outputs
        if verdict := invalid(self.id, text):
            return verdict
        probes = _probes(self, seed)
        try:
            yours = _behaviour(text, probes, stream=1)
        except ToolchainError as error:
            return Verdict("unjudged", f"This program needs CmdStan to be checked. {error}")
        except StanError as error:
            said = str(error)
            return self.diagnose(
                lambda mistake: _known(self, self.answer_for(mistake), seed) == said,
                "This is valid Stan, but it does not fit the task.",
                details={"Problem": said},
            )

        def matches(program: str) -> bool:
            known = _known(self, program, seed)
            return isinstance(known, Behaviour) and _alike(yours, known, probes)

        right = _known(self, text_of(self.reference), seed)
        if isinstance(right, str):
            raise StanError(f"The reference of {self.id} does not run: {right}")
        problem = difference(yours, right, probes)
        if problem and not any(matches(self._variant(other)) for other in self.also):
            details = {"Stan says": yours.failure} if yours.failure else {}
            return self.diagnose(lambda m: matches(self.answer_for(m)), problem, details=details)
        return borrowed("course.stan.program") if is_shipped(text) else None


def invalid(name: str, text: Any) -> Verdict | None:
    """The verdict on an answer that is not a Stan program."""
    if not isinstance(text, str):
        advice = f"Start its cell with `%%stan {name}`."
        return Verdict("failed", f"Expected Stan source, but got {describe(text)}. {advice}")
    if _is_blank(text):
        return Verdict("unattempted", f"Write your Stan code in place of `{STUB}`.")
    try:
        parse(text)
    except StanError as error:
        return Verdict("failed", "This is not valid Stan yet.", details={"Stan says": str(error)})
    return None


def _is_blank(text: str) -> bool:
    """Whether there is no code, or each stub still sits alone in its block."""
    code = strip_comments(text.replace(STUB, "\0"))
    untouched = len(re.findall(r"\{\s*\0\s*\}", code))
    return not code.replace("\0", "").strip() or 0 < untouched == code.count("\0")


def _alike(a: Behaviour, b: Behaviour, probes: Probes) -> bool:
    causes = {re.match(r"(\w+: \w+ \w+)?", one.failure)[0] for one in (a, b)}  # type: ignore[index]
    return (
        len(causes) == 1 and difference(a, b, probes) is None and difference(b, a, probes) is None
    )


def _behaviour(text: str, probes: Probes, stream: int) -> Behaviour:
    try:
        return behaviour(text, probes, Interpreted, stream)
    except NeedsCompiler:
        return behaviour(text, probes, Compiled, stream)


@functools.lru_cache(maxsize=16)
def _probes(exercise: StanProgram, seed: int) -> Probes:
    data = list(exercise.cases(np.random.default_rng(seed)))
    return make_probes(text_of(exercise.reference), data, exercise.quantities, seed)


@functools.lru_cache(maxsize=64)
def _known(exercise: StanProgram, text: str, seed: int) -> Behaviour | str:
    """The behaviour of the reference or of a mistake, or the error that it gives."""
    try:
        return behaviour(text, _probes(exercise, seed), Interpreted, stream=0)
    except StanError as error:
        return str(error)
