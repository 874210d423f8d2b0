"""The search for a small repair of a wrong term or generated quantity in a Stan program."""

import functools
import itertools
import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from autograde.checker import StanProgram
from autograde.checker.exercise import SELF_CHECK_SEED
from autograde.checker.stan import quantities, terms
from autograde.checker.stan import statements as stan
from autograde.checker.stan.faults import Faults, faults, faults_of_one_that_stops
from autograde.checker.stan.probes import DRAWS, Behaviour
from autograde.checker.stan.statements import Statement
from autograde.checker.verdict import Verdict
from autograde.selfcheck.edits import stan as stan_edits
from autograde.selfcheck.edits.guidance import Guide, repeated
from autograde.selfcheck.source import Edit, Source, edited, mending, quoted, told
from autograde.selfcheck.trials import FRESH_SEED
from course.stan.source import StanError

Test = Callable[[str, Behaviour], bool]  # of a program, beside the reference on some seed
PAIRED = 10  # this many of the likeliest edits are also tried two at a time
SEEDS = SELF_CHECK_SEED, FRESH_SEED


@dataclass(frozen=True)
class Job:
    fault: Verdict
    text: str  # the program with only the faulty part
    yours: Sequence[Statement]  # those of that text which may be edited
    theirs: Sequence[Statement]  # those that do their work in the reference
    test: Test


def examine(exercise: StanProgram, text: str, verdict: Verdict, seconds: float) -> Verdict:
    deadline, right = time.process_time() + seconds, exercise.behaviour(SELF_CHECK_SEED)
    if verdict.mistake == "index_out_of_range":
        found = faults_of_one_that_stops(text, right)
    elif "Problem" not in verdict.details:
        found = faults(exercise.run(text, SELF_CHECK_SEED), right)
    else:
        return verdict
    read, reference = (terms.separated(one, right.probes) for one in (text, right.text))
    jobs, message = list(_jobs(found, read, reference)), verdict.message
    lines, hints = list[int](), list[str]()
    for done, job in enumerate(jobs):
        until = time.process_time() + (deadline - time.process_time()) / (len(jobs) - done)
        source = stan_edits.source_of(job.text, job.yours)
        edits = _repair(exercise, source, job, reference, until)
        said = " ".join(told(edit, source, source.text) for edit in edits)
        if not edits or said in message:  # one slip may spoil a term and a quantity
            continue
        message = message.replace(job.fault.message, f"{job.fault.message} {said}")
        if job.fault.line == verdict.line:
            lines.append(source.line_at(edits[0].place[0]))
        if read == text:
            hints += _changed_lines(source.text, edited(source.text, edits))
    line = lines[0] if lines else verdict.line
    return replace(verdict, message=message, line=line, edit=mending(hints))


def _repair(
    exercise: StanProgram, source: Source, job: Job, reference: str, until: float
) -> list[Edit]:
    """The likeliest edits that pass. Empty if none is found in time."""
    for edits in _guesses(source, job, reference):
        if time.process_time() > until:
            break
        new = edited(source.text, edits)
        if all(_passes(job.test, new, exercise.behaviour(seed)) for seed in SEEDS):
            return edits
    return []


def _jobs(found: Faults, text: str, reference: str) -> Iterator[Job]:
    for term, fault in found.terms.items():
        if term.yours:
            part = stan.reduced(text, term.yours, reference)
            yours = _involved(part, [s for s in stan.statements(part) if s.adds_density])
            test = functools.partial(_has_density, stan.reduced(reference, term.theirs, reference))
            yield Job(fault, part, yours, _involved(reference, term.theirs), test)
    for name, fault in found.quantities.items():
        if fault.mistake == "wrong_quantity":
            part = stan.reduced(text, stan.setting(name, text), reference)
            yours, theirs = (_involved(one, stan.setting(name, one)) for one in (part, reference))
            yield Job(fault, part, yours, theirs, functools.partial(_has_quantity, name))


def _involved(text: str, chosen: Sequence[Statement]) -> list[Statement]:
    """With those that compute what they read, and the loops and branches of their blocks."""
    needed = stan.behind((name for s in chosen for name in s.names), text)
    blocks = {s.block for s in chosen}
    return [
        s
        for s in stan.statements(text)
        if s in chosen
        or (s.sets & needed and s.block not in ("data", "parameters"))
        or (s.is_header and s.block in blocks)
    ]


def _has_density(wanted: str, text: str, right: Behaviour) -> bool:
    return terms.same_density(text, wanted, right.probes)


def _has_quantity(name: str, text: str, right: Behaviour) -> bool:
    """A few draws are enough to turn most edits down."""
    trials = (Behaviour(text, right.probes, 1, draws=draws) for draws in (60, DRAWS))
    return not any(quantities.difference(name, trial, right) for trial in trials)


def _passes(test: Test, text: str, right: Behaviour) -> bool:
    try:
        return test(text, right)
    except (StanError, RuntimeError, ValueError):
        return False


def _guesses(source: Source, job: Job, reference: str) -> list[list[Edit]]:
    yours, theirs = (" ".join(s.text for s in side) for side in (job.yours, job.theirs))
    guide, worked = Guide(source.text, theirs, yours), stan_edits.source_of(reference, job.theirs)
    edits = list(map(guide.priced, stan_edits.edits(source, job.yours, worked, guide)))
    edits = sorted([*edits, *repeated(source, edits)], key=lambda edit: edit.cost)
    small = [edit for edit in edits if not edit.mistake.startswith("wrong_part")][:PAIRED]
    pairs = [[a, b] for a, b in itertools.combinations(small, 2) if not a.overlaps(b)]
    every = [*([edit] for edit in edits), *pairs]
    every.sort(key=lambda group: sum(max(e.cost, 1) + 2 for e in group))
    distinct: dict[str, list[Edit]] = {}
    for group in every:
        distinct.setdefault(edited(source.text, group), group)
    return list(distinct.values())


def _changed_lines(old: str, new: str) -> Iterator[str]:
    for number, (was, now) in enumerate(zip(old.split("\n"), new.split("\n"), strict=True), 1):
        if was != now:
            now = re.sub(r"(?<![\w\]])\((\w+(\.\d+)?)\)", r"\1", now.strip())
            change = f"change line {number} to {quoted(now, 300)}"
            yield change if now.strip(";") else f"delete line {number}"
