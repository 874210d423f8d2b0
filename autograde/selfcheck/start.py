"""Where a search starts from: some code, the values that it gave, and the guesses about it."""

import ast
import itertools
from dataclasses import replace

from autograde.selfcheck.dependence import behind, named
from autograde.selfcheck.donors import Donor, Donors
from autograde.selfcheck.edits import arithmetic, calls, habits, structure, values
from autograde.selfcheck.edits.grafts import Grafts
from autograde.selfcheck.edits.guidance import Guide, repeated
from autograde.selfcheck.program import CRASHED, Program, fingerprint, is_fit
from autograde.selfcheck.repair import DESTROYS
from autograde.selfcheck.source import Edit
from autograde.selfcheck.trials import TRACE_SECONDS


class Start:
    """The student's code, or that code after a first edit, and the guesses that it suggests."""

    def __init__(self, donors: Donors, program: Program, first: Edit | None = None) -> None:
        self.trials, self.donors, self.program, self.first = donors.trials, donors, program, first
        self.trace = program.trace(donors.case, TRACE_SECONDS, self.trials.right(self.trials.probe))
        self.grafts = Grafts(donors, program, self.trace)

    @property
    def strangeness(self) -> float:
        """How many of the values on the way are in no worked answer. Negative ones count more."""
        known = {*self.donors.trace.prints.values(), *self.donors.by_value}
        computed = {
            key
            for node, key in self.trace.prints.items()
            if not isinstance(node, ast.Name | ast.Constant)
        }
        strange = computed - known - {fingerprint(self.trace.result)}
        return sum(1.5 if key.largest.startswith("-") else 1 for key in strange)

    def seconds(self, edits: list[Edit]) -> float:
        """About how long a trial of these takes."""
        first = 0 if self.donors.case else self.program.first_changed(edits)
        own = sum(self.trace.seconds[first:])
        if self.trace.result is CRASHED:
            own = max(own, sum(self.donors.trace.seconds))
        return own * self.trials.repeats

    def guesses(self) -> list[Edit]:
        source, held, grafts = self.program.source, self.trace.held, self.grafts
        guide = Guide(source.text, self.trials.solution, own=source.feeds)
        known = guide.names | self.program.cells_own
        simple = itertools.chain(
            arithmetic.edits(source, guide.numbers, "np.log"),
            calls.edits(source, guide.functions),
            values.edits(source, held, guide.keys),
            structure.variables(source, held, self.program.namespace, known),
            structure.statements(source),
            habits.edits(source, held, guide.numbers),
        )
        found = [*map(guide.priced, simple), *grafts.for_numbers(known), *grafts.counts()]
        found += repeated(source, found)
        if not (self.first and self.first.mistake in DESTROYS):
            found += grafts.missing_terms()
        return [*grafts.earlier_answers(), *map(self._dearer_if_cleared, found)]

    def region(self, own: ast.expr) -> set[int]:
        """The positions in the text of an expression, and of what feeds it."""
        source = self.program.source
        return {at for node in behind(source, own) for at in range(*source.span(node))}

    @property
    def changed(self) -> set[int]:
        """The positions in the text of what the first edit put there."""
        if not self.first:
            return set()
        (at, _), new = min(self.first.changes)
        return set(range(at, at + max(len(new), 1)))

    @property
    def is_confirmed(self) -> bool:
        """Whether the first edit led to a value that the worked answer also computes."""
        text = self.program.source.text
        changed = {at for at in self.changed if text[at : at + 1] not in "() "}
        return any(changed <= self.region(node) for node in self.grafts.innocent)

    def explained(self, edit: Edit, own: ast.expr, donor: Donor) -> Edit:
        """A graft that passed, with its words. It names no mistake if there is little to say."""
        source, name = self.program.source, self.donors.name(donor)
        more = self.donors.differences(donor, self.program, self.trace, own)
        words = f"{{}} should be {name}, and is not" if name else "{} is not the right quantity"
        read = {node.id for node in behind(source, own) if isinstance(node, ast.Name)}
        # No graft can try the inside of a slow step, or of an object such as a grid.
        made = {
            source.assigned[n]
            for n, v in self.trace.held.items()
            if n in source.assigned and is_fit(v)
        }
        if kept := sorted(read & (self.program.cells_own - source.feeds.keys() | made)):
            more.append(f"The fault may be in how your cell makes {named(kept)}")
        is_most = len(behind(source, own)) > 0.6 * len(behind(source, source.tree))
        is_vague = not (name or more) and (is_most or isinstance(own, ast.Attribute | ast.Name))
        is_used = not isinstance(source.parents[own], ast.Tuple | ast.List | ast.Dict)
        if is_used and not (self.first or is_most):
            more.append("What you do with it afterwards is right")
        return replace(
            edit, mistake="" if is_vague else edit.mistake, words=". ".join([words, *more])
        )

    def _dearer_if_cleared(self, edit: Edit) -> Edit:
        """A variable left over from elsewhere stays suspect, even if it happens to fit."""
        if edit.mistake != "notebook_variable" and self.grafts.is_cleared(*edit.changes[0][0]):
            return replace(edit, cost=edit.cost + 4)
        return edit
