"""Exercises whose answer is Stan source, judged by its support, density and generated draws."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from autograde.checker.diagnosis.stops import borrowed
from autograde.checker.exercise import Exercise
from autograde.checker.forms import describe
from autograde.checker.observe import Case
from autograde.checker.stan.engines import Compiled, Interpreted
from autograde.checker.stan.probes import Behaviour, Probes, behaviour, difference, make_probes
from autograde.checker.verdict import Verdict, failed
from course.stan.source import NeedsCompiler, StanError, is_shipped, parse, strip_comments, text_of
from course.stan.toolchain import ToolchainError

STUB = "// YOUR CODE HERE"
UNFIT = failed("This is valid Stan, but it does not fit the task.")


def program_in(cell_body: str) -> str:
    """What `%%stan` stores. Stan's line numbers are the cell's, and nbgrader's markers are gone."""
    return "\n" + re.sub(r"(?m)^[ \t]*(#|//).*(BEGIN|END) SOLUTION.*$", "", cell_body)


@dataclass(frozen=True, eq=False, kw_only=True)
class StanProgram(Exercise):
    """The reference is the answer cell, Stan text or a shipped program's name.

    `cases` yields data sets. A mistake is a whole program, or a dict of replacements to make in
    the reference's text.
    """

    reference: str = ""
    cases: Callable[[np.random.Generator], Iterable[Case]]
    quantities: Sequence[str] = ()  # the generated quantities and transformed parameters to judge
    also: Sequence[str | dict[str, str]] = ()  # other right programs, written as mistakes are

    runs_source: ClassVar[bool] = True

    def with_solution(self, cell: str) -> Self:
        magic, _, body = cell.lstrip().partition("\n")
        if self.reference or not magic.startswith("%%stan"):
            return self
        return replace(self, reference=program_in(body))

    def right_answers(self) -> list[str | dict[str, str]]:
        return [self.reference, *self.also]

    def data_sets(self, seed: int) -> list[Case]:
        return list(self.cases(np.random.default_rng(seed)))

    def unsound(self, seed: int) -> str | None:
        if not self.reference:
            return f"is missing: its answer cell does not start with `%%stan {self.id}`"
        try:
            right = _known(self, text_of(self.reference), seed)
        except RuntimeError as error:  # no starting point
            right = str(error)
        if isinstance(right, str):
            return f"does not run in stanli: {right}"
        absent = [n for n in self.quantities if any(n not in draws for draws in right.quantities)]
        return f"does not define {absent[0]}" if absent else None

    def answer(self, written: str | dict[str, str]) -> str:
        if isinstance(written, str):
            return text_of(written) + "\n"
        text = text_of(self.reference)
        for old, new in written.items():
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
                lambda mistake: _known(self, self.answer(mistake.wrong), seed) == said,
                UNFIT,
                details={"Problem": said},
            )

        def matches(program: str) -> bool:
            known = _known(self, program, seed)
            return isinstance(known, Behaviour) and _alike(yours, known, probes)

        right = _known(self, text_of(self.reference), seed)
        assert isinstance(right, Behaviour)  # or it would be unsound
        problem = difference(yours, right, probes)
        if problem and not any(matches(self.answer(other)) for other in self.also):
            details = {"Stan says": yours.failure} if yours.failure else {}
            return self.diagnose(lambda m: matches(self.answer(m.wrong)), problem, details=details)
        return borrowed("course.stan.program") if is_shipped(text) else None


def invalid(name: str, text: Any) -> Verdict | None:
    """The verdict on an answer that is not a Stan program."""
    if not isinstance(text, str):
        advice = f"Start its cell with `%%stan {name}`."
        return failed(
            f"Expected Stan source. {advice}",
            f"Expected Stan source, but got {describe(text)}. {advice}",
        )
    if _is_blank(text):
        return Verdict("unattempted", f"Write your Stan code in place of `{STUB}`.")
    try:
        parse(text)
    except StanError as error:
        return replace(failed("This is not valid Stan yet."), details={"Stan says": str(error)})
    return None


def _is_blank(text: str) -> bool:
    """Whether there is no code, or each stub still sits alone in its block or for the model."""
    code = strip_comments(text.replace(STUB, "\0"))
    untouched = len(re.findall(r"\{\s*\0\s*\}", code))
    if "\0" in code and not re.search(r"\b(parameters|model)\s*\{", code):
        return True
    return not code.strip() or 0 < untouched == code.count("\0")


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
    data = exercise.data_sets(seed)
    return make_probes(text_of(exercise.reference), data, exercise.quantities, seed)


@functools.lru_cache(maxsize=64)
def _known(exercise: StanProgram, text: str, seed: int) -> Behaviour | str:
    """The behaviour of the reference or of a mistake, or the error that it gives."""
    try:
        return behaviour(text, _probes(exercise, seed), Interpreted, stream=0)
    except StanError as error:
        return str(error)
