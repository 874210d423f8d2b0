"""The values that a right answer passes through, and words for each that give no code away."""

import ast
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograde.checker.forms import describe, listed
from autograde.checker.observe import Case
from autograde.selfcheck.dependence import families, inputs, named, residue
from autograde.selfcheck.program import Fingerprint, Program, Trace, as_numbers, fingerprint
from autograde.selfcheck.source import Source, callee, symbol
from autograde.selfcheck.trials import TRACE_SECONDS, Trials

SUMMARIES = {"sum": "a total", "max": "a maximum", "mean": "an average"}
MANY = 200  # values, which are then taken for draws: their number is the student's to choose
ELEMENT = re.compile(r"(\w+)\[\d+\]")


@dataclass(frozen=True, eq=False)
class Donor:
    key: int  # for `Trials.right`
    value: Any
    node: ast.expr | None = None  # in the worked answer. A declared step has none

    @property
    def code(self) -> str:
        return f"_right({self.key})"


class Donors:
    def __init__(self, trials: Trials) -> None:
        self.trials, self.case = trials, trials.case(trials.probe)
        self.trace = trials.trace(trials.probe)
        self.source = trials.worked.source if trials.worked else Source("")
        self.namespace = trials.worked.namespace if trials.worked else {}
        self._index = {node: position for position, node in enumerate(self.source.nodes)}
        self.what = functools.cache(self._what)
        steps = [Donor(~i, trials.step(i, trials.probe)) for i in range(len(trials.steps))]
        self._steps = {fingerprint(d.value): trials.steps[~d.key].name for d in steps}
        worked = [
            self._donor(node)
            for node in reversed(self.trace.prints)
            if self.trace.times[node] == 1 and not (self.case and isinstance(node, ast.Constant))
        ]
        final = fingerprint(self.trace.result), fingerprint(trials.expected[0])
        self.by_value: dict[Fingerprint, Donor] = {
            key: donor
            for donor in (*steps, *worked)
            if (key := fingerprint(donor.value)) and key not in final
        }
        self.prints = {donor: key for key, donor in self.by_value.items()}
        drawn = {d for d in steps if trials.steps[~d.key].up_to == "chance"}
        self.exact = {key for key, donor in self.by_value.items() if donor not in drawn}

    def _donor(self, node: ast.expr) -> Donor:
        return Donor(self._index[node], self.trace.held[node], node)

    def operations(self) -> Iterator[tuple[Fingerprint | None, str, Fingerprint | None, Donor]]:
        """For each operand of a sum or product: the result, the sign, the other operand, itself."""
        prints = self.trace.prints
        for node in self.source.nodes:
            sign, pairs = symbol(node), []
            if isinstance(node, ast.BinOp) and sign:
                pairs = [(node.left, node.right)]
                if sign in "+*":
                    pairs.append((node.right, node.left))
            elif isinstance(node, ast.AugAssign) and sign:
                pairs = [(node.target, node.value)]
            for rest, operand in pairs:
                if operand in prints:
                    result = prints.get(node) if isinstance(node, ast.expr) else None
                    yield result, sign, prints.get(rest), self._donor(operand)

    def name(self, donor: Donor) -> str:
        """What a declared step calls it, or else the worked answer."""
        key = fingerprint(donor.value)
        if key in self._steps:
            return self._steps[key]
        for argument, value in self.case.items():
            if fingerprint(value) == key and argument in self.source.arguments:
                return f"`{argument}`"
        for text in (self.source.of(n) for n, other in self.trace.prints.items() if other == key):
            if found := re.fullmatch(r"(\w+)\[1\] - \1\[0\]", text):
                return f"the step of the grid `{found[1]}`"
            if re.fullmatch(r"np\.(eye|identity)\(.*\)", text):
                return "the identity matrix, which would keep it to the diagonal"
            if found := re.fullmatch(r"len\((\w+)\)", text):
                return f"the number of values in `{found[1]}`"
        for node, name in self.source.assigned.items():
            if len(name) > 3 and self.trace.prints.get(node) == key:
                return f"what a worked answer calls `{name}`"
        return ""

    def _what(self, donor: Donor, otherwise: str) -> str:
        if (name := self.name(donor)) or not donor.node:
            return name
        given = inputs(self.source, donor.node, self.namespace)
        if isinstance(donor.node, ast.Name) and given == {donor.node.id}:
            return f"`{donor.node.id}`"
        kind = SUMMARIES.get(callee(donor.node), "something")
        if len(found := families(self.source, donor.node)) == 1:
            kind = f"the {min(found)} part of the model"
            return f"{kind}, which depends on {named(given)}" if given else kind
        return f"{kind} that depends on {named(given)}" if given else otherwise

    def differences(self, donor: Donor, program: Program, trace: Trace, own: ast.expr) -> list[str]:
        """Sentences on how one of the student's values differs from this one."""
        found, a, b = [], as_numbers(trace.held[own]), as_numbers(donor.value)
        if a is not None and b is not None and a.size != b.size and min(a.size, b.size) < MANY:
            found.append(f"It is {describe(a)}, and should be {describe(b)}")
        elif a is not None and b is not None and a.size == b.size == 1 and a * b < 0:
            found.append("It has the wrong sign" + ("" if np.isclose(a, -b) else " and size"))
        if not (donor.node and (worked := self.trials.worked)):
            return found
        yours = inputs(program.source, own, program.namespace)
        theirs = inputs(self.source, donor.node, self.namespace)
        shared = {*program.source.arguments} if self.case else {*program.namespace}
        if absent := (theirs - yours) & shared:
            found.append(f"It takes no account of {named(absent)}")
        written = {n.id for n in ast.walk(own) if isinstance(n, ast.Name)}
        if self.case and (extra := (yours - theirs) & written) and theirs <= shared:
            found.append(f"{named(extra)} should play no part in it")
        picked = set(ELEMENT.findall(program.source.of(own))) & shared
        if few := picked.difference(ELEMENT.findall(self.source.text)):
            found.append(
                f"It uses only particular elements of {named(few)}, however many there are"
            )
        used, wanted = families(program.source, own), families(self.source, donor.node)

        def pair(case: Case) -> tuple[Any, Any]:
            right = self.trials.right(self.trials.probe)
            mine, model = (one.trace(case, TRACE_SECONDS, right).held for one in (program, worked))
            return mine.get(own), model.get(donor.node or own)

        if not found and (words := residue(pair, self.case)):
            found.append(f"It is {words}")
        elif used - wanted and wanted - used:
            found.append(
                f"The task does not ask for the {listed(sorted(used - wanted))} distribution"
            )
        elif used and wanted - used:
            found.append(f"It leaves out the {listed(sorted(wanted - used))} distribution")
        return found
