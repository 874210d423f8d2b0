"""A self-check from start to end. Whatever the answer does, the result is a verdict."""

import contextlib
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from autograde.assignment.declarations import Declared
from autograde.assignment.names import names, parse
from autograde.checker import Exercise, Function, Sampler, StanProgram, Value
from autograde.checker.diagnosis.results import ROUNDED
from autograde.checker.diagnosis.stops import ENDLESS, stopped
from autograde.checker.exercise import PERHAPS, SELF_CHECK_SEED, working_in
from autograde.checker.observe import MISSING, Observation, Request, observe
from autograde.checker.stan.errors import uncompiled
from autograde.checker.verdict import Verdict, failed
from autograde.selfcheck import cell, python_answers, stan_answers
from autograde.selfcheck.apart import Lost, Uncopyable, apart, within
from autograde.selfcheck.cell import Run
from course.stan import compiler
from course.stan.source import StanError

SECONDS = 10  # of processor time, for one case of a function or for a Stan program
SEARCH_SECONDS = 0.4  # counted from the start of the check
BRIEFLY = 0.1  # to find only the line, once the mistake has its name
INTERRUPTED = Verdict("unjudged", "The check was stopped before it finished. Nothing has changed.")
WAITING = (
    "A check runs in a process of its own, without the notebook's threads. If your answer uses a "
    "pool of workers, start the pool inside it."
)
SETTLED = "uses_reference", "signature", ENDLESS.mistake  # mistakes that need no search
RUNAWAY = " Look for a loop whose condition never changes, or an array that is far too large."


def judge(
    declared: Declared,
    exercise: Exercise,
    namespace: dict[str, Any],
    run: Run | None = None,
    spent: float = 0,
) -> Verdict:
    """`run` is that of the answer's cell, if it is known, and `spent` the check's time so far."""
    if run and exercise.id in run.bound and not run.shows(exercise.id):
        run = None  # its lines say nothing about the answer
    check = _Check(declared, exercise, namespace, run, time.monotonic() + SEARCH_SECONDS - spent)
    verdict = ending_in_a_verdict(check.verdict, run)
    return verdict if declared.is_lesson else replace(verdict, edit="")


def run_and_judge(declared: Declared, name: str, source: str, namespace: dict[str, Any]) -> Verdict:
    """The cell runs in the namespace only once it is known to end."""
    began = time.monotonic()

    def rehearsed() -> Verdict:
        if not cell.only_defines(source):
            with contextlib.suppress(Uncopyable):
                work = partial(_rehearse, Run(source), _needed(namespace, source))
                if (failure := apart(work, SECONDS + 1)) and failure.stop == "endless":
                    return Run(source).placed(stopped(name, failure, Request()))
        spent, run = time.monotonic() - began, cell.start(source, namespace)
        run = run.ended(namespace, cell.execute(run, namespace))
        return judge(declared, declared.as_students_check(name), namespace, run, spent)

    return ending_in_a_verdict(rehearsed, Run(source), is_placed=True)


def ending_in_a_verdict(
    work: Callable[[], Verdict], run: Run | None, is_placed: bool = False
) -> Verdict:
    """`is_placed` says that the work gives the cell's own line numbers already."""
    try:
        verdict = work()
    except KeyboardInterrupt:
        return INTERRUPTED
    except Lost as lost:
        verdict, is_placed = _lost(lost, run), False
    except Exception as error:
        said = str(error).strip().rpartition("\n")[2]
        details = {"Error": f"{type(error).__name__}: {said}"}
        return Verdict("unjudged", "The checker failed, through no fault of yours.", None, details)
    return run.placed(verdict) if run and not is_placed else verdict


def _lost(lost: Lost, run: Run | None) -> Verdict:
    words = f"Your code {lost}, and the check was ended."
    if lost.cause == "idle":
        return Verdict("unjudged", f"{words} {WAITING}")
    if lost.cause == "crash":
        return failed(words, mistake="crashed")
    lines = enumerate(run.lines if run else (), 1)
    loops = (number for number, line in lines if re.search(r"^[^#/]*\bwhile\b", line))
    return replace(failed(words + RUNAWAY, mistake=ENDLESS.mistake), line=next(loops, None))


def _rehearse(run: Run, namespace: dict[str, Any]) -> Observation | None:
    with within(SECONDS):
        return cell.execute(run, namespace)


def _needed(namespace: dict[str, Any], source: str, solution: str = "") -> dict[str, Any]:
    """Only the variables that this code uses, since a child may need its own copy."""
    wanted = names(source).defines | names(source).reads | names(solution).reads
    return {name: namespace[name] for name in sorted(wanted) if name in namespace}


@dataclass(frozen=True)
class _Check:
    declared: Declared
    exercise: Exercise
    namespace: dict[str, Any]
    run: Run | None
    deadline: float

    def verdict(self) -> Verdict:
        exercise, run = self.exercise, self.run
        if run and (verdict := run.fault(exercise.id)):
            if run.failure and run.failure.stop == "error" and exercise.id in run.defines:
                return self._examined(verdict, run.failure)
            return verdict
        answer = self.namespace.get(exercise.id, MISSING)
        if isinstance(exercise, StanProgram) and isinstance(answer, str):
            return self._stan(exercise, answer)
        request = exercise.request(SELF_CHECK_SEED)
        work = partial(observe, answer, request)
        if callable(answer) or hasattr(answer, "__next__"):  # reading either runs their code
            cases = len(request.cases) + 1
            seen = apart(partial(work, partial(within, SECONDS)), SECONDS * cases, or_here=True)
        else:
            seen = work()
        verdict = exercise.judge(seen, SELF_CHECK_SEED)
        is_typed = verdict.mistake == ROUNDED.mistake and not (run and "round" in run.code)
        is_settled = is_typed or verdict.mistake in (*SETTLED, seen.flaw)
        return verdict if verdict.state != "failed" or is_settled else self._examined(verdict, seen)

    def _examined(self, verdict: Verdict, seen: Observation) -> Verdict:
        exercise, run = self.exercise, self.run
        if not (run and parse(run.code) and isinstance(exercise, Function | Sampler | Value)):
            return verdict
        solution = self.declared.answer_cells.get(exercise.id, "")
        with working_in(exercise.folder):  # here, where the results are kept for the next check
            exercise.accepted(SELF_CHECK_SEED)
        answer = python_answers.Answer(run, _needed(self.namespace, run.source, solution), seen)
        seconds = _search_time(exercise, verdict, self.deadline - time.monotonic())
        work = partial(python_answers.examine, self.declared, exercise.id, answer, verdict, seconds)
        try:
            return apart(work, seconds + 1)
        except Exception:  # an edit ran away, or the code is of a kind that the search cannot read
            return verdict

    def _stan(self, exercise: StanProgram, text: str) -> Verdict:
        with working_in(exercise.folder):
            exercise.unsound(SELF_CHECK_SEED)
        work = partial(_judge_stan, self.declared, exercise.id, text)
        if verdict := apart(partial(work, self.deadline - time.monotonic()), SECONDS):
            return verdict
        try:
            compiler.build(text)  # here, where its progress shows and no limit applies
        except StanError as error:
            return uncompiled(error)
        return apart(partial(_judge_compiled, self.declared, exercise.id, text), 3 * SECONDS)


def _search_time(exercise: Exercise, verdict: Verdict, left: float) -> float:
    is_known = exercise.declares(verdict.mistake) and not verdict.message.startswith(PERHAPS)
    return min(left, BRIEFLY) if is_known else max(left, 2 * BRIEFLY)


def _judge_stan(declared: Declared, name: str, text: str, left: float) -> Verdict | None:
    """None if it has to be compiled first."""
    exercise, began = declared.exercises[name], time.process_time()
    assert isinstance(exercise, StanProgram)
    if exercise.needs_compiler(text, SELF_CHECK_SEED):
        return None
    verdict = exercise.check(text)
    if verdict.state != "failed" or not exercise.fits(text, SELF_CHECK_SEED):
        return verdict
    seconds = _search_time(exercise, verdict, left - (time.process_time() - began))
    try:
        return stan_answers.examine(exercise, text, verdict, seconds)
    except Exception:  # the program is of a kind that the search cannot read
        return verdict


def _judge_compiled(declared: Declared, name: str, text: str) -> Verdict:
    return declared.exercises[name].check(text)
