"""Trying an edited answer: on one case first, then on all of them, and then on fresh ones."""

import ast
import functools
import textwrap
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from autograde.assignment.declarations import Declared
from autograde.assignment.ipython_syntax import as_python
from autograde.checker import Challenge, Exercise, Sampler, Step
from autograde.checker.compare import agree, close, gaps, numbers
from autograde.checker.credit import right_parts
from autograde.checker.diagnosis.results import malformed
from autograde.checker.exercise import SELF_CHECK_SEED, working_in
from autograde.checker.observe import Case
from autograde.selfcheck.program import CRASHED, FAILURES, Program, Trace, copied, essential
from autograde.selfcheck.references import own_code
from autograde.selfcheck.source import Edit

FRESH_SEED = 1
CERTAIN = 25  # bits of evidence
TRACE_SECONDS = 0.25
Place = tuple[int, int]  # a seed, and the position of a case


class Trials:
    def __init__(
        self,
        declared: Declared,
        exercise: Exercise,
        namespace: dict[str, Any],
        outputs: list[Any],
        is_slow: bool,
    ) -> None:
        """`outputs` are the student's, as far as it ran. If theirs is slow, so is a right one."""
        self.declared, self.exercise = declared, exercise
        self._request = functools.cache(exercise.request)
        self.repeats = exercise.request(SELF_CHECK_SEED).repeats
        self.steps: Sequence[Step] = getattr(exercise, "steps", ())
        self.probe = min(self._failing(outputs), key=lambda place: _size(self.case(place)))
        values = self.case(self.probe).values()
        self.is_random = any(isinstance(value, np.random.Generator) for value in values)
        seed, position = self.probe
        self.expected = exercise.accepted(seed)[position]
        self._traces: dict[Place, Trace] = {}
        self._steps: dict[tuple[Place, int], Any] = {}
        self._mistaken = [(numbers(m).sum(), m) for m in exercise.mistaken(position, seed)]
        self.solution = textwrap.dedent(as_python(declared.answer_cells.get(exercise.id, "")))
        self.worked = None if is_slow else next(self._worked_answers(namespace), None)
        if self.worked:
            self.solution = self.worked.source.text

    def places(self, seed: int) -> list[Place]:
        return [(seed, position) for position in range(len(self._request(seed).cases) or 1)]

    def case(self, place: Place) -> Case:
        return (self._request(place[0]).cases or [{}])[place[1]]

    def accepts(self, result: Any, place: Place) -> bool:
        try:
            return result is not CRASHED and self.exercise.accepts(result, place[1], place[0])
        except FAILURES:  # a sampler's features may not apply to it
            return False

    def _failing(self, outputs: list[Any]) -> list[Place]:
        places = self.places(SELF_CHECK_SEED)
        if len(outputs) < len(places):
            return [places[len(outputs)]]
        return [p for p, got in zip(places, outputs, strict=True) if not self.accepts(got, p)]

    def _worked_answers(self, namespace: dict[str, Any]) -> Iterator[Program]:
        """Right answers to compare with: the solution cell, or else the reference's own code."""
        name, reference = self.exercise.id, self.exercise.right_answers()[0]
        cell, case = self.solution, self.case(self.probe)
        earlier = {n: self.earlier(n) for n in self.declared.exercises if n in cell and n != name}
        for is_cell in (True, False):
            text, variables = cell, namespace | earlier
            if not is_cell:
                text, variables = own_code(reference, name, self.declared.source, bool(case))
            if text:
                program = Program(essential(text, name), name, variables)
                with working_in(None if is_cell else self.exercise.folder):
                    trace = program.trace(case, TRACE_SECONDS / 2)
                has_drawn = isinstance(self.exercise, Sampler) and trace.result is not CRASHED
                if has_drawn or self.accepts(trace.result, self.probe):
                    self._traces = {self.probe: trace}
                    yield program

    def earlier(self, name: str) -> Any:
        """The right answer to another exercise, on which this one may build."""
        other = self.declared.exercises[name]
        with working_in(other.folder):
            return None if isinstance(other, Challenge) else other.answer(other.right_answers()[0])

    def trace(self, place: Place) -> Trace:
        """Of the worked answer."""
        if place not in self._traces and self.worked:
            self._traces[place] = self.worked.trace(self.case(place), TRACE_SECONDS)
        return self._traces.get(place) or Trace()

    def step(self, position: int, place: Place) -> Any:
        if (place, position) not in self._steps:
            with working_in(self.exercise.folder):
                arguments = map(copied, self.case(place).values())
                self._steps[place, position] = self.steps[position].value(*arguments)
        return self._steps[place, position]

    def right(self, place: Place) -> Callable[[int | str], Any]:
        """Gives an earlier answer by name, a worked value by number, or a step counted from -1."""

        def value(key: int | str) -> Any:
            if isinstance(key, str):
                return self.earlier(key)
            if key < 0:
                return copied(self.step(~key, place))
            assert self.worked
            node = self.worked.source.nodes[key]
            assert isinstance(node, ast.expr)
            return copied(self._traces[place].held[node])

        return value

    def result(self, program: Program, edits: Sequence[Edit], place: Place, seconds: float) -> Any:
        if "_right" in program.source.text or any(edit.is_graft for edit in edits):
            self.trace(place)
        return program.run(edits, self.case(place), self.repeats, seconds, self.right(place))

    def holds_up(self, program: Program, edits: Sequence[Edit]) -> bool:
        """Whether what is right on the first case tried is so on the rest, and on fresh ones."""
        fresh = self.places(FRESH_SEED) if self.case(self.probe) else []
        return all(
            self.accepts(self.result(program, edits, place, TRACE_SECONDS), place)
            for place in (*self.places(SELF_CHECK_SEED), *fresh)
            if place != self.probe
        )

    def evidence(self, before: Any, after: Any) -> float:
        """In bits, against a value having landed on the right one by luck.

        A function has fresh cases to prove itself on. A value has only how near it comes, so an
        unlikely edit has to come much nearer than the tolerance asks.
        """
        if self.case(self.probe):
            return CERTAIN
        found = 0.0
        for right in (*self.expected, self.trace(self.probe).result):
            if right is not CRASHED and not malformed(after, right):
                was = 1 if before is CRASHED or malformed(before, right) else gaps(before, right)
                # Round numbers recur, so to hit one exactly proves little.
                digits = [
                    len(f"{x:.9e}".partition("e")[0].rstrip("0")) - 1
                    for x in abs(numbers(right))[:6]
                ]
                finest = 10.0 ** -max(digits) * 3
                bits = np.log2(np.maximum(was / np.maximum(gaps(after, right), finest), 1))
                found = max(found, np.sort(bits)[-2:].sum() + np.log2(len(bits)))
        return found

    def standing(self, result: Any) -> float:
        """How near a wrong result seems to being right, from 0 for one that crashed."""
        if result is CRASHED:
            return 0
        if isinstance(self.exercise, Sampler):
            return 1
        expected, case = self.expected[0], self.case(self.probe)
        if malformed(result, expected):
            return 1
        compare = getattr(self.exercise, "compare", close())
        parts = list(right_parts(result, expected, case, compare).values())
        a, b = numbers(result), numbers(expected)
        is_known = any(
            abs(a.sum() - total) <= 0.1 * abs(total) and agree(result, wrong, case, compare)
            for total, wrong in self._mistaken
        )
        in_step = b.size > 2 and np.corrcoef(a, b)[0, 1] > 1 - 1e-9
        standing = 2 + 2 * sum(parts) / max(len(parts), 1)
        if in_step:
            return standing + 1.5
        return standing + 1 if is_known else standing


def _size(case: Case) -> int:
    return sum(getattr(value, "size", 1) for value in case.values())
