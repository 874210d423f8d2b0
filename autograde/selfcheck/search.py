"""The search for the smallest repair of a Python answer: one edit, or else two.

Edits are tried in order of cost. One that does not mend the answer but brings it nearer gets a
search of its own. If no small edit will do, grafts find the part of the code that is at fault.
"""

import ast
import heapq
import itertools
import time
from dataclasses import dataclass, field, replace
from typing import Any

from autograde.checker.compare import numbers
from autograde.selfcheck.dependence import behind
from autograde.selfcheck.donors import Donor, Donors
from autograde.selfcheck.edits import arithmetic, calls, habits, structure, values
from autograde.selfcheck.edits.grafts import Grafts
from autograde.selfcheck.edits.guidance import Guide, repeated
from autograde.selfcheck.leads import leads
from autograde.selfcheck.program import CRASHED, Program
from autograde.selfcheck.source import Edit, edited
from autograde.selfcheck.trials import CERTAIN, TRACE_SECONDS, Trials

PAIRED = 40  # this many of the likeliest edits are also tried two at a time
ORDINARY = 6  # a dearer edit has to give the exact result: many odd ones give one that is near
MOST_FOLLOWED = 4
MIRRORS = {"sign", "wrong_order", "complement", "inverted"}  # may only turn another edit round
DESTROYS = {"extra_term", "wrong_number", "off_by_one", "wrong_part"}  # may clear room for a graft


class Start:
    """The student's code, or that code after a first edit, and the guesses that it suggests."""

    def __init__(self, donors: Donors, program: Program, first: Edit | None = None) -> None:
        self.trials, self.donors, self.program, self.first = donors.trials, donors, program, first
        self.trace = program.trace(donors.case, TRACE_SECONDS, self.trials.right(self.trials.probe))
        self.grafts = Grafts(donors, program, self.trace)

    def seconds(self, edits: list[Edit]) -> float:
        """About how long a trial of these takes."""
        own = sum(
            self.trace.seconds[0 if self.donors.case else self.program.first_changed(edits) :]
        )
        if self.trace.result is CRASHED:
            own = max(own, sum(self.donors.trace.seconds))
        return own * self.trials.repeats

    def guesses(self) -> list[Edit]:
        source, held, grafts = self.program.source, self.trace.held, self.grafts
        guide = Guide(source.text, self.trials.solution, own=source.feeds)
        simple = itertools.chain(
            arithmetic.edits(source, guide.numbers, "np.log"),
            calls.edits(source, guide.functions),
            values.edits(source, held),
            structure.variables(source, held, self.program.namespace, guide.names),
            structure.statements(source),
            habits.edits(source, held, guide.numbers),
        )
        found = [*map(guide.priced, simple), *grafts.for_numbers(guide.names)]
        found += repeated(source, found)
        if not (self.first and self.first.mistake in DESTROYS):
            found += grafts.missing_terms()
        return [*grafts.earlier_answers(), *map(self._dearer_if_cleared, found)]

    def _dearer_if_cleared(self, edit: Edit) -> Edit:
        """A variable left over from elsewhere stays suspect, even if it happens to fit."""
        if edit.mistake != "notebook_variable" and self.grafts.is_cleared(*edit.changes[0][0]):
            return replace(edit, cost=edit.cost + 4)
        return edit


@dataclass(order=True)
class Task:
    cost: float
    number: int
    start: Start = field(compare=False)
    edits: list[Edit] = field(compare=False)
    follow: bool = field(compare=False)  # search on from these edits, which have been tried


@dataclass(frozen=True)
class Repair:
    edits: list[tuple[Edit, Program]]  # each with the code that it was made to
    text: str
    evidence: float

    @property
    def may_cancel(self) -> bool:
        """Whether one change may only be getting rid of a part that the other then supplies."""
        lines = {program.source.line_at(edit.place[0]) for edit, program in self.edits}
        supplies = any(edit.mistake in ("missing_term", "not_normalised") for edit, _ in self.edits)
        return len(self.edits) == 2 and len(lines) == 1 and supplies

    @property
    def merit(self) -> float:
        return min(self.evidence, CERTAIN) - 2 * self.cost

    @property
    def cost(self) -> float:
        return sum(max(edit.cost, 4) for edit, _ in self.edits)


class Search:
    def __init__(self, trials: Trials, program: Program) -> None:
        self.trials, self.root = trials, Start(Donors(trials), program)
        self.standing = trials.standing(self.root.trace.result)
        self.queue: list[Task] = []
        self.numbers = itertools.count()
        self.followed: list[Start] = []
        self.tried = {program.source.text}
        self.wrong: set[Any] = set()  # results that are known to be

    def repair(self, deadline: float) -> Repair | None:
        """`deadline` is on the processor's clock."""
        left = deadline - time.process_time()
        guesses = self._offer(self.root, 0)
        found = self._work(deadline - 0.8 * left)
        if not found:
            self._favour(guesses, deadline - 0.65 * left)
            found = self._work(deadline - 0.45 * left)
        if found and not found.may_cancel:
            return found
        located = self._locate(self.root, deadline - 0.25 * left)
        if found:
            return located if located and located.edits[0][0].mistake else found
        for start in self.followed[:2]:
            located = located or self._locate(start, deadline - 0.1 * left)
        return self._work(deadline) or located

    def _push(self, start: Start, edits: list[Edit], cost: float, follow: bool = False) -> None:
        wait = min(max(start.seconds(edits) / 0.002, 1) ** 0.5 - 1, 4)  # quick trials go first
        heapq.heappush(self.queue, Task(cost + wait, next(self.numbers), start, edits, follow))

    def _offer(self, start: Start, cost: float) -> list[Edit]:
        guesses = sorted(start.guesses(), key=lambda edit: edit.cost)
        for edit in guesses:
            self._push(start, [edit], cost + edit.cost)
        likeliest = [e for e in guesses[:PAIRED] if start is self.root]
        for a, b in itertools.combinations(likeliest, 2):
            if not a.overlaps(b) and not (a.is_graft and b.is_graft):
                self._push(start, [a, b], max(a.cost, 1.5) + max(b.cost, 1.5) + 2.5)

        return guesses

    def _favour(self, guesses: list[Edit], until: float) -> None:
        simple = [edit for edit in guesses if not edit.is_graft and edit.cost < 8]
        found = list(leads(self.root.grafts, simple, until))
        for edit in found:
            self._push(self.root, [edit], -2)
            self._push(self.root, [edit], 1.5 + max(edit.cost, 1) / 2, follow=True)
        for a, b in itertools.combinations(found, 2):
            if not a.overlaps(b):
                self._push(self.root, [a, b], -1)

    def _work(self, until: float) -> Repair | None:
        """Two edits, or a value that is only nearly right, may give way to a dearer one."""
        best, enough = None, float("inf")
        while self.queue and self.queue[0].cost < enough and time.process_time() < until:
            task = heapq.heappop(self.queue)
            is_single = task.start is self.root and len(task.edits) == 1 and not task.follow
            if task.follow and not best:
                self._follow(task)
            elif (is_single or not best) and (found := self._tried(task.start, task.edits)):
                if found.evidence >= CERTAIN and len(found.edits) == 1:
                    return found
                enough = min(enough, max(task.cost + 3, 4 * len(found.edits)))
                best = max(best or found, found, key=lambda one: one.merit)
        return best

    def _follow(self, task: Task) -> None:
        is_new = all(start.first != task.edits[0] for start in self.followed)
        if is_new and (len(self.followed) < MOST_FOLLOWED or task.cost < 5):
            old = self.root.program
            program = Program(edited(old.source.text, task.edits), old.name, old.namespace)
            self.followed.append(Start(self.root.donors, program, task.edits[0]))
            self._offer(self.followed[-1], task.cost - 2)

    def _tried(self, start: Start, edits: list[Edit]) -> Repair | None:
        trials, text = self.trials, edited(start.program.source.text, edits)
        if text in self.tried:
            return None
        self.tried.add(text)
        result = trials.result(start.program, edits, trials.probe, 0.02 + 4 * start.seconds(edits))
        key = hash(numbers(result).tobytes()), getattr(result, "shape", type(result))
        if result is CRASHED or key in self.wrong:
            return None
        if trials.accepts(result, trials.probe):
            made = [(edit, start.program) for edit in edits]
            made[:0] = [(start.first, self.root.program)] if start.first else []
            found = Repair(made, text, trials.evidence(self.root.trace.result, result))
            is_loose = trials.is_random or found.evidence < CERTAIN
            is_odd = any(
                edit.cost > ORDINARY - 2 * (len(made) - 1) and not edit.is_graft for edit, _ in made
            )
            if found.evidence < found.cost or (is_loose and is_odd):
                return None
            if not trials.holds_up(start.program, edits):
                return None
            return self._smallest(found)
        self.wrong.add(key)
        has_room = len(self.followed) < MOST_FOLLOWED
        if has_room and start is self.root and len(edits) == 1 and edits[0].words:
            gain = trials.standing(result) - self.standing
            if gain > 0:
                self._push(start, edits, max(edits[0].cost, 1) + 5.5 - 2 * min(gain, 2), True)
        return None

    def _smallest(self, repair: Repair) -> Repair | None:
        """Two changes are named only if neither will do alone, and one does not undo the other."""
        if len(repair.edits) == 1:
            return repair
        (first, before), (second, after) = repair.edits
        alone = second if after is before else _moved_back(second, first)
        kinds = {first.mistake, second.mistake}
        if kinds == {"sign", "log_missing"}:  # together they only turn a ratio over
            return None
        if alone is None and (kinds & {*MIRRORS, "fixed_number"} or repair.evidence < CERTAIN):
            return None
        if alone is None:
            is_undone = second.is_graft and second.mistake != "missing_term"
            return None if is_undone else repair
        for edit in (first, alone):
            self.tried.discard(edited(before.source.text, [edit]))
            if edit.words and (found := self._tried(self.root, [edit])):
                return found
        return repair

    def _locate(self, start: Start, until: float) -> Repair | None:
        for edit, own, donor in sorted(start.grafts.replacements(), key=lambda one: one[0].cost):
            if time.process_time() > until:
                break
            if start.first and min(start.first.changes)[0][0] in _region(start, own):
                continue
            if found := self._tried(start, [edit]):
                if start is self.root:
                    self._narrow(own)
                said = _explained(edit, start, own, donor), start.program
                return replace(found, edits=[*found.edits[:-1], said])
        return None

    def _narrow(self, own: ast.expr) -> None:
        """To the edits of this part, or of what feeds it."""
        inside = _region(self.root, own)
        self.queue = [
            task
            for task in self.queue
            if task.start is not self.root or all(e.changes[0][0][0] in inside for e in task.edits)
        ]
        heapq.heapify(self.queue)


def _region(start: Start, own: ast.expr) -> set[int]:
    """The positions in the text of an expression, and of what feeds it."""
    source = start.program.source
    return {at for node in behind(source, own) for at in range(*source.span(node))}


def _explained(edit: Edit, start: Start, own: ast.expr, donor: Donor) -> Edit:
    source, donors = start.program.source, start.donors
    name, more = donors.name(donor), donors.differences(donor, start.program, start.trace, own)
    words = f"{{}} should be {name}, and is not" if name else "{} is not the right quantity"
    is_most = len(behind(source, own)) > 0.6 * len(behind(source, source.tree))
    is_vague = not (name or more) and (is_most or isinstance(own, ast.Attribute | ast.Name))
    rest = [] if start.first or is_most else ["What you do with it afterwards is right"]
    return replace(
        edit, mistake="" if is_vague else edit.mistake, words=". ".join([words, *more, *rest])
    )


def _moved_back(second: Edit, first: Edit) -> Edit | None:
    """The second edit as an edit of the code before the first, if the two do not meet."""
    changes = []
    for (start, end), new in second.changes:
        shift = 0
        for (a, b), text in sorted(first.changes):
            if a + shift + len(text) <= start:
                shift += len(text) - (b - a)
            elif a + shift < end:
                return None
        changes.append(((start - shift, end - shift), new))
    return replace(second, changes=tuple(changes), place=changes[0][0])
