"""What a wrong Python answer's own text shows about it."""

import time
from dataclasses import dataclass, replace
from typing import Any

from autograde.assignment.declarations import Declared
from autograde.checker import Value
from autograde.checker.diagnosis.results import WRONG_VALUE, impossible
from autograde.checker.diagnosis.stops import STOPPED
from autograde.checker.exercise import PERHAPS
from autograde.checker.observe import Observation
from autograde.checker.verdict import Verdict, failed
from autograde.selfcheck.apart import restrain
from autograde.selfcheck.cell import Run
from autograde.selfcheck.facts import facts
from autograde.selfcheck.hints import hint
from autograde.selfcheck.program import Program, essential
from autograde.selfcheck.repair import Repair
from autograde.selfcheck.search import Search
from autograde.selfcheck.source import Source, told
from autograde.selfcheck.trials import CERTAIN, Trials

SLOW = 0.08  # seconds for the cell itself, above which it is not run again whole
EDIT_MEGABYTES = 150  # an edit may pair every draw with every other
# Facts that a graft does not tell.
CAUSES = ("argument_unused", "notebook_variable", "underflow")
STALE = failed(
    "Your cell gives the right answer when it is run now, so a variable has changed since it last "
    "ran. Run it again.",
    mistake="not_run_again",
)


@dataclass(frozen=True)
class Answer:
    run: Run
    namespace: dict[str, Any]  # the variables that its cell reads, and those that it sets
    seen: Observation


def examine(
    declared: Declared, name: str, answer: Answer, verdict: Verdict, seconds: float
) -> Verdict:
    deadline, exercise = time.process_time() + seconds, declared.exercises[name]
    run, namespace, seen = answer.run, answer.namespace, answer.seen
    is_slow = run.seconds > SLOW and not run.failure
    before = namespace if is_slow else namespace | run.before
    trials = Trials(declared, exercise, before, seen.outputs, run.seconds > SLOW)
    code = essential(run.code, exercise.id, namespace if is_slow else None)
    search = Search(trials, Program(code, exercise.id, before, run.defines))
    if isinstance(exercise, Value) and trials.accepts(search.root.trace.result, trials.probe):
        return verdict if seen.stop else STALE
    restrain(EDIT_MEGABYTES)
    if exercise.declares(verdict.mistake):
        repair = search.repair(deadline)
        if repair is None:
            return verdict
        mended = _said(repair, run.code, trials)
        if not _refutes(repair, verdict):
            return replace(verdict, line=mended.line, edit=mended.edit)
        return _reworded(verdict, mended)
    if isinstance(exercise, Value) and seen.outputs:
        fact = impossible(exercise.id, seen.outputs[0], trials.expected[0], namespace)
        if fact and fact.message not in verdict.notes:
            verdict = verdict.then(fact)
    found = facts(search.root, Source(run.code))
    is_plain = any(fact.mistake == "total_changes" for fact in found)  # an edit would say it worse
    repair = None if is_plain else search.repair(deadline)
    # A graft would only blame what comes out of a fit, where the fault is in what went in.
    is_upstream = any(fact.mistake == "wrong_data" for fact in found)
    if repair and not (is_upstream and repair.edits[-1][0].is_graft):
        return _with_repair(
            verdict, _said(repair, run.code, trials), repair, found, bool(seen.stop)
        )
    if seen.stop and found:  # what the code reads is likelier the cause than where it broke
        verdict = replace(verdict, mistake=None)
    rest = verdict.message.removeprefix(WRONG_VALUE.message).strip()
    if found and rest != verdict.message:
        return _reworded(verdict, *found, failed(rest))
    return _reworded(verdict, verdict, *found)


def _with_repair(
    verdict: Verdict, mended: Verdict, repair: Repair, found: list[Verdict], has_stopped: bool
) -> Verdict:
    """Of the facts and the symptoms, only those that add to what the repair says."""
    if mended.mistake:
        found = [f for f in found if f.mistake in CAUSES and repair.kinds == {"wrong_part"}]
    notes = list(map(failed, verdict.notes))
    if not has_stopped:
        return _reworded(verdict, mended, *found, *notes)
    if verdict.mistake in (mended.mistake, "unknown_name"):
        notes = []
    return _reworded(verdict, failed(STOPPED), *notes, mended, *found)


def _reworded(verdict: Verdict, *said: Verdict) -> Verdict:
    """With their words in order, and the first mistake, line and edit among them."""
    return replace(
        verdict,
        message=" ".join(one.message for one in said).strip(),
        mistake=next((one.mistake for one in said if one.mistake), None),
        line=next((one.line for one in said if one.line), None),
        edit=next((one.edit for one in said if one.edit), ""),
    )


def _refutes(repair: Repair, verdict: Verdict) -> bool:
    """Whether a known mistake matched only loosely, while a slip explains the result exactly."""
    is_slip = repair.evidence >= CERTAIN and not any(edit.is_graft for edit, _ in repair.edits)
    return is_slip and verdict.message.startswith(PERHAPS)


def _said(repair: Repair, code: str, trials: Trials) -> Verdict:
    places = sorted(
        ((program.source.line_at(edit.place[0]), edit, program) for edit, program in repair.edits),
        key=lambda place: place[0],
    )
    sentences = [told(edit, program.source, code) for _, edit, program in places]
    if len(sentences) == 2:
        sentences.insert(0, "Two changes are needed.")
    verdict = failed(" ".join(sentences), mistake=places[0][1].mistake or None)
    return replace(verdict, line=places[0][0], edit=hint(repair, trials))
