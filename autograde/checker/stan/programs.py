"""Exercises whose answer is Stan source, judged by its support, density and generated draws."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from autograde.checker.credit import Part, share
from autograde.checker.diagnosis.stops import borrowed
from autograde.checker.exercise import Exercise, Mistake
from autograde.checker.forms import describe
from autograde.checker.observe import Case
from autograde.checker.stan.engines import Compiled
from autograde.checker.stan.errors import uncompiled, unfit, unreadable
from autograde.checker.stan.faults import (
    Faults,
    alike,
    faults,
    faults_of_one_that_stops,
    model_faults,
)
from autograde.checker.stan.interface import misnamed
from autograde.checker.stan.probes import Behaviour, Probes, make_probes
from autograde.checker.stan.statements import Statement, setting
from autograde.checker.stan.terms import terms
from autograde.checker.verdict import Verdict, failed
from course.stan.layout import without_comments
from course.stan.source import NeedsCompiler, StanError, is_shipped, parse, text_of
from course.stan.toolchain import ToolchainError

STUB = "// YOUR CODE HERE"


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
    stub: str = ""  # what students start from; filled in when it is loaded

    runs_source: ClassVar[bool] = True

    def with_solution(self, cell: str, stub: str) -> Self:
        magic, _, body = cell.lstrip().partition("\n")
        if self.reference or not magic.startswith("%%stan"):
            return replace(self, stub=stub)
        return replace(self, reference=program_in(body), stub=stub)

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
        right = self.behaviour(seed)
        if verdict := misnamed(text, right.probes.data[0], right.probes.parameters):
            return self._unfit(verdict, verdict.message, seed)
        try:
            yours = self.run(text, seed)
            found = faults(yours, right)
        except ToolchainError as error:
            return uncompiled(error)
        except StanError as error:
            verdict = unfit(str(error), text)
            if verdict.mistake == "index_out_of_range":
                found = faults_of_one_that_stops(text, right)
                if place := found.verdict():
                    credit = self._credit(found, right)
                    verdict = replace(verdict.then(place), line=place.line, credit=credit)
            return self._unfit(verdict, str(error), seed)

        def known(written: str | dict[str, str]) -> Behaviour | None:
            other = _known(self, self.answer(written), seed)
            return other if isinstance(other, Behaviour) and alike(yours, other) else None

        def matches(mistake: Mistake) -> bool:
            if not (other := known(mistake.wrong)):
                return False
            # A wrong prior can have the density of a wrong Jacobian.
            blamed = [*model_faults(other, right).terms.values(), *found.terms.values()]
            return {verdict.mistake for verdict in blamed} != {"wrong_prior", "wrong_jacobian"}

        if (problem := found.verdict()) and not any(map(known, self.also)):
            credit = self._credit(found, right)
            details = {"Stan says": yours.failure} if yours.failure else {}
            return self.diagnose(matches, replace(problem, credit=credit), details=details)
        return borrowed("course.stan.program") if is_shipped(text) else None

    def behaviour(self, seed: int) -> Behaviour:
        right = _known(self, text_of(self.reference), seed)
        assert isinstance(right, Behaviour)  # or it would be unsound
        return right

    def fits(self, text: str, seed: int) -> bool:
        """Whether it is a valid program with the task's names."""
        probes = _probes(self, seed)
        return not (invalid(self.id, text) or misnamed(text, probes.data[0], probes.parameters))

    def needs_compiler(self, text: str, seed: int) -> bool:
        """Whether it is one that stanli cannot run."""
        try:
            if self.fits(text, seed):
                _interpreted(text, _probes(self, seed))
        except StanError as error:
            return isinstance(error, NeedsCompiler)
        return False

    def run(self, text: str, seed: int) -> Behaviour:
        try:
            return _interpreted(text, _probes(self, seed))
        except NeedsCompiler:
            return Behaviour(text, _probes(self, seed), 1, Compiled)

    def _unfit(self, verdict: Verdict, said: str, seed: int) -> Verdict:
        return self.diagnose(lambda m: _known(self, self.answer(m.wrong), seed) == said, verdict)

    def _credit(self, found: Faults, right: Behaviour) -> float:
        weights = dict.fromkeys(self._given(), 0.0) | dict(self.weights)
        return share(found.right_parts(right.probes, self.weights), weights)

    def _given(self) -> list[Part]:
        """The parts that the students' copy holds already, which earn nothing."""
        text, stub = text_of(self.reference), "".join(without_comments(self.stub).split())
        parts: dict[Part, list[Statement]] = {"priors": [], "likelihood": []}
        for term in terms(text, text):
            parts["likelihood" if term.is_likelihood else "priors"] += term.theirs
        parts |= {name: setting(name, text) for name in self.quantities}
        return [p for p in parts if all("".join(s.text.split()) in stub for s in parts[p])]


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
        return unreadable(str(error))
    return None


def _is_blank(text: str) -> bool:
    """Whether there is no code, or each stub still sits alone in its block or for the model."""
    code = without_comments(text.replace(STUB, "\0"))
    untouched = len(re.findall(r"\{\s*\0\s*\}", code))
    if "\0" in code and not re.search(r"\b(parameters|model)\s*\{", code):
        return True
    return not code.strip() or 0 < untouched == code.count("\0")


@functools.lru_cache(maxsize=4)
def _interpreted(text: str, probes: Probes) -> Behaviour:
    yours = Behaviour(text, probes, stream=1)
    _ = yours.quantities  # now, since stanli may turn out not to manage them
    return yours


@functools.lru_cache(maxsize=16)
def _probes(exercise: StanProgram, seed: int) -> Probes:
    data = exercise.data_sets(seed)
    return make_probes(text_of(exercise.reference), data, exercise.quantities, seed)


@functools.lru_cache(maxsize=64)
def _known(exercise: StanProgram, text: str, seed: int) -> Behaviour | str:
    """The behaviour of the reference or of a mistake, or the error that it gives."""
    probes = _probes(exercise, seed)
    try:
        if verdict := misnamed(text, probes.data[0], probes.parameters):
            return verdict.message
        return Behaviour(text, probes, stream=0)
    except StanError as error:
        return str(error)
