"""Guesses that come from a worked answer: one of its values, put into the student's code.

If a graft makes the answer pass, the rest of the student's code is right, however they wrote it.
"""

import ast
import functools
from collections.abc import Iterator

import numpy as np

from autograde.selfcheck.dependence import behind, from_the_notebook
from autograde.selfcheck.donors import Donor, Donors
from autograde.selfcheck.program import Program, Trace, is_test
from autograde.selfcheck.source import Edit, callee, symbol

INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}
ON_THE_OTHER_SCALE = {"+": ("*", "np.exp({})"), "*": ("+", "np.log({})")}
LACKS = {
    "+": "a term is missing from {}: nothing adds ",
    "-": "a term is missing from {}: nothing subtracts ",
    "*": "a factor is missing from {}: it is never multiplied by ",
    "/": "a divisor is missing from {}: it is never divided by ",
}


class Grafts:
    def __init__(self, donors: Donors, program: Program, trace: Trace) -> None:
        self.donors, self.program, self.source, self.trace = donors, program, program.source, trace
        self.reached = set(trace.prints.values())
        # The student's calculations that give a value which the worked answer passes through.
        self.innocent = [
            node
            for node, key in trace.prints.items()
            if key in donors.exact and not isinstance(node, ast.Name | ast.Constant)
            if key.total not in ("0", str(key.size))  # all zeros or all ones may be so by chance
        ]
        self._cleared = [self.source.span(node) for node in self.innocent]

    def is_cleared(self, start: int, end: int) -> bool:
        """Whether this text is a part of a calculation that comes out right."""
        return any(a <= start and end <= b and end - start < b - a for a, b in self._cleared)

    def earlier_answers(self) -> Iterator[Edit]:
        declared, namespace = self.donors.trials.declared.exercises, self.program.namespace
        own = {*self.source.feeds, *self.source.arguments, self.program.name}
        for name in sorted(self.program.reads & declared.keys() & namespace.keys() - own):
            if not declared[name].check(namespace[name]).passed:
                uses = [n for n in self.source.nodes if isinstance(n, ast.Name) and n.id == name]
                changes = tuple((self.source.span(n), f"_right({name!r})") for n in uses)
                words = "{} is your answer to another exercise, and the fault is there"
                yield Edit("needs_another_answer", -9, words, changes[0][0], changes)

    def for_numbers(self, known: set[str]) -> Iterator[Edit]:
        """In place of a fixed number, or of a variable that a right answer does not read."""
        is_function = bool(self.donors.case)
        foreign = from_the_notebook(self.source, self.program.namespace)
        if not is_function:
            foreign -= known
        for own, key in self.trace.prints.items():
            if isinstance(own, ast.Constant) and own.value not in (0, 1, 2):
                mistake, cost = "fixed_number", 7.0 if is_function else 8.0
                words = "{} is a fixed number" if is_function else "{} is not the right number"
            elif isinstance(own, ast.Name) and own.id in foreign:
                mistake, cost = "notebook_variable", 4.5
                words = "{} is a variable from elsewhere in the notebook"
            else:
                continue
            # In a value, the variable may be one of the student's own, and sound.
            otherwise = "another value" if is_function or isinstance(own, ast.Constant) else ""
            for other, donor in self.donors.by_value.items():
                fits = (other.size == 1) == (key.size == 1) and self._may_stand_for(own, donor)
                if fits and (needed := self.donors.what(donor, otherwise)):
                    said = f"{words}. That place needs {needed}"
                    yield self.source.swap(own, donor.code, mistake, cost, said)

    def counts(self) -> Iterator[Edit]:
        """In place of the size of one array, that of another."""
        arrays = {key.size: donor for key, donor in self.donors.by_value.items() if key.size > 1}
        for own in self.trace.prints:
            if callee(own) == "len" or getattr(own, "attr", "") == "size":
                words = "{} counts other values than those that should be counted there"
                for donor in arrays.values():
                    yield self.source.swap(own, f"np.size({donor.code})", "wrong_count", 7, words)

    def missing_terms(self) -> Iterator[Edit]:
        """Each operand of the worked answer that the student's code never combines with another."""
        offered = set()
        for result, sign, rest, donor in self.donors.operations():
            if result in self.reached:
                continue
            for own, key in self.trace.prints.items():
                fits = key == rest and not self._has_a_rival(own, sign)
                is_whole = symbol(self.source.parents[own]) not in (sign, INVERSE[sign])
                is_rare = any(isinstance(node, ast.Constant) for node in (own, donor.node))
                feeds = self.source.feeds.get(self.source.of(own), ())
                if sign == "/" and self._divided & {own, *feeds}:
                    continue
                if (fits or (is_whole and not is_rare)) and (own, sign, donor.code) not in offered:
                    offered.add((own, sign, donor.code))
                    yield from self._joined(own, sign, donor, 3.5 if fits else 8)

    @functools.cached_property
    def _divided(self) -> set[ast.expr]:
        """All that goes into a division whose divisor is wrong, and so is not missing."""
        found: set[ast.expr] = set()
        for node in self.source.values:
            match node:
                case ast.BinOp(left, ast.Div(), right) if not isinstance(right, ast.Constant):
                    is_right = self.trace.prints.get(right) in self.donors.by_value
                    if self.trace.times[node] > 1 or not is_right:
                        found.update([node, *behind(self.source, left)])
        return found

    def _has_a_rival(self, own: ast.expr, sign: str) -> bool:
        """Whether it is already combined with something, which may be a try at the operand."""
        parent = self.source.parents[own]
        if not isinstance(parent, ast.BinOp) or symbol(parent) not in (sign, INVERSE[sign]):
            return False
        other = parent.left if own is parent.right else parent.right
        return self.trace.prints.get(other) not in self.donors.by_value

    def _joined(self, own: ast.expr, sign: str, donor: Donor, cost: float) -> Iterator[Edit]:
        ways = [(sign, "{}", 0)]
        if np.isscalar(donor.value):
            ways.append((INVERSE[sign], "{}", 2))
        elif sign in ON_THE_OTHER_SCALE:
            ways.append((*ON_THE_OTHER_SCALE[sign], 1))
        for way, form, more in ways:
            new = f"{self.source.atom(own)} {way} {form.format(donor.code)}"
            nameless = "a constant" if np.size(donor.value) == 1 else "values that the task gives"
            words = LACKS[way] + self.donors.what(donor, nameless)
            yield self.source.swap(own, new, "missing_term", cost + more, words)

    def replacements(self) -> Iterator[tuple[Edit, ast.expr, Donor]]:
        """Each value of the worked answer in place of each of the student's. They have no words."""
        for own, key in self.trace.prints.items():
            if self.trace.times[own] > 1 or self.is_cleared(*self.source.span(own)):
                continue
            if isinstance(own, ast.Name) and len(self.source.feeds.get(own.id, [])) == 1:
                continue  # what it was set to is tried
            size = np.log2(len(behind(self.source, own)))
            for other, donor in self.donors.by_value.items():
                if self._may_stand_for(own, donor):
                    cost = 5 + size + 3 * (other.size != key.size) + 2 * (other in self.reached)
                    yield self.source.swap(own, donor.code, "wrong_part", cost, ""), own, donor

    def _may_stand_for(self, own: ast.expr, donor: Donor) -> bool:
        """An array for a given number, or a test for a quantity, only hides the code around it."""
        key, other = self.trace.prints[own], self.donors.prints[donor]
        is_given = isinstance(own, ast.Constant) or getattr(own, "id", "") in self.source.arguments
        if key == other or (is_given and (key.size == 1) != (other.size == 1)):
            return False
        return is_test(self.trace.held[own]) or not is_test(donor.value)
