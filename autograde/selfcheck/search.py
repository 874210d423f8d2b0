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
from autograde.selfcheck.donors import Donors
from autograde.selfcheck.leads import leads
from autograde.selfcheck.program import CRASHED, Program
from autograde.selfcheck.repair import ALGEBRA, Repair
from autograde.selfcheck.source import Edit, edited
from autograde.selfcheck.start import Start
from autograde.selfcheck.trials import CERTAIN, Trials

PAIRED = 40  # this many of the likeliest edits are also tried two at a time
MOST_FOLLOWED = 4
RIVAL_SECONDS = 0.06


@dataclass(order=True)
class Task:
    cost: float
    number: int
    start: Start = field(compare=False)
    edits: list[Edit] = field(compare=False)
    follow: bool = field(compare=False)  # search on from these edits, which have been tried


class Search:
    def __init__(self, trials: Trials, program: Program) -> None:
        self.trials, self.root = trials, Start(Donors(trials), program)
        self.standing = trials.standing(self.root.trace.result)
        self.queue: list[Task] = []
        self.numbers = itertools.count()
        self.followed: list[Start] = []
        self.tried = {program.source.text}
        self.wrong: set[Any] = set()  # results that are known to be wrong

    def repair(self, deadline: float) -> Repair | None:
        """`deadline` is on the processor's clock."""
        left = deadline - time.process_time()
        guesses = self._offer(self.root, 0)
        found = self._work(deadline - 0.8 * left)
        if not found:
            self._favour(guesses, deadline - 0.65 * left)
            found = self._work(deadline - 0.45 * left)
        if found and not found.is_far_fetched:
            return found
        located = self._locate(self.root, deadline - 0.25 * left)
        if found:
            is_doubtful = any(edit.is_graft for edit, _ in found.edits)
            return located if located and (any(located.kinds) or is_doubtful) else found
        for start in self.followed[:2]:
            # Many edits let broken code run, and a graft can then make up for any of them.
            if start.is_confirmed or self.root.trace.result is not CRASHED:
                located = located or self._locate(start, deadline - 0.1 * left)
        return self._work(deadline) or located

    def _push(self, start: Start, edits: list[Edit], cost: float, follow: bool = False) -> None:
        wait = min(max(start.seconds(edits) / 0.002, 1) ** 0.5 - 1, 4)  # quick trials go first
        heapq.heappush(self.queue, Task(cost + wait, next(self.numbers), start, edits, follow))

    def _offer(self, start: Start, cost: float) -> list[Edit]:
        guesses = sorted(start.guesses(), key=lambda edit: edit.cost)
        for edit in guesses:
            self._push(start, [edit], cost + edit.cost)
        likeliest = guesses[:PAIRED] if start is self.root else []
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
            if task.follow and not best:
                self._follow(task)
            elif (self._is_single(task) or not best) and (
                found := self._tried(task.start, task.edits)
            ):
                if found.evidence >= CERTAIN and len(found.edits) == 1:
                    return self._plainest(found, max(task.cost, 4) + 4)
                enough = min(enough, max(task.cost + 3, 8))
                best = max(best or found, found, key=lambda one: one.merit)
        return best

    def _is_single(self, task: Task) -> bool:
        return task.start is self.root and len(task.edits) == 1 and not task.follow

    def _plainest(self, found: Repair, dearest: float) -> Repair:
        """Of the edits that pass, the one that leaves the fewest strange values on the way."""
        if not (self.trials.worked and found.kinds <= ALGEBRA):
            return found
        until, fewest = time.process_time() + RIVAL_SECONDS, self._after(found.edits[0][0])
        while self.queue and self.queue[0].cost < dearest and time.process_time() < until:
            if not fewest.strangeness:
                break
            task = heapq.heappop(self.queue)
            is_slip = self._is_single(task) and not task.edits[0].is_graft
            rival = is_slip and self._tried(self.root, task.edits)
            if rival and rival.evidence >= CERTAIN:
                after = self._after(task.edits[0])
                if after.strangeness < fewest.strangeness:
                    found, fewest = rival, after
        return found

    def _after(self, edit: Edit) -> Start:
        old = self.root.program
        program = Program(edited(old.source.text, [edit]), old.name, old.namespace, old.cells_own)
        return Start(self.root.donors, program, edit)

    def _follow(self, task: Task) -> None:
        is_new = all(start.first != task.edits[0] for start in self.followed)
        if is_new and (len(self.followed) < MOST_FOLLOWED or task.cost < 5):
            self.followed.append(self._after(task.edits[0]))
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
            if start.first:
                made.insert(0, (start.first, self.root.program))
            found = Repair(made, text, trials.evidence(self.root.trace.result, result))
            holds = found.is_credible(trials.is_random) and trials.holds_up(start.program, edits)
            return self._smallest(found) if holds else None
        self.wrong.add(key)
        has_room = len(self.followed) < MOST_FOLLOWED
        if has_room and start is self.root and len(edits) == 1 and edits[0].words:
            gain = trials.standing(result) - self.standing
            if gain > 0:
                self._push(start, edits, max(edits[0].cost, 1) + 5.5 - 2 * min(gain, 2), True)
        return None

    def _smallest(self, repair: Repair) -> Repair:
        """Two changes are named only if neither will do alone."""
        if len(repair.edits) == 2 and (second := repair.second_alone):
            for edit in (repair.edits[0][0], second):
                self.tried.discard(edited(self.root.program.source.text, [edit]))
                if edit.words and (found := self._tried(self.root, [edit])):
                    return found
        return repair

    def _locate(self, start: Start, until: float) -> Repair | None:
        for edit, own, donor in sorted(start.grafts.replacements(), key=lambda one: one[0].cost):
            if time.process_time() > until:
                break
            if start.changed & start.region(own):
                continue
            if found := self._tried(start, [edit]):
                if start is self.root:
                    self._narrow(own)
                said = start.explained(edit, own, donor), start.program
                return replace(found, edits=[*found.edits[:-1], said])
        return None

    def _narrow(self, own: ast.expr) -> None:
        """To the edits of this part, or of what feeds it."""
        inside = self.root.region(own)
        self.queue = [
            task
            for task in self.queue
            if task.start is not self.root or all(e.changes[0][0][0] in inside for e in task.edits)
        ]
        heapq.heapify(self.queue)
