"""What can be seen in a wrong Python answer without mending it."""

import ast
import re
from collections.abc import Iterator
from numbers import Real
from typing import Any

from autograde.assignment.names import names
from autograde.checker import Sampler
from autograde.checker.diagnosis.results import malformed
from autograde.checker.forms import listed
from autograde.checker.observe import Case, call
from autograde.checker.verdict import Verdict, failed
from autograde.selfcheck.dependence import (
    CONSTANT,
    behind,
    families,
    from_the_notebook,
    named,
    nudged,
    residue,
)
from autograde.selfcheck.fit_data import data_faults
from autograde.selfcheck.pitfalls import at, pitfalls
from autograde.selfcheck.program import CRASHED, FAILURES, fingerprint, is_fit
from autograde.selfcheck.source import Source
from autograde.selfcheck.start import Start
from autograde.selfcheck.steps import last_right_step
from autograde.selfcheck.trials import TRACE_SECONDS

COUNTS = {"binomial", "poisson"}  # the last draw of a prediction, which is often left out


def facts(start: Start, whole: Source) -> list[Verdict]:
    """`whole` is the cell, with the statements that the answer does not depend on."""
    if start.trace.result is CRASHED:
        return [*_idle_arguments(start), *pitfalls(start, whole)]
    found = [
        *_idle_arguments(start),
        *_idle_results(start, whole),
        *data_faults(start, whole),
        *pitfalls(start, whole),
    ]
    found = found or [*_residue(start)] or [*_other_family(start, whole)]
    is_named = any(fact.mistake for fact in found)
    is_misshapen = malformed(start.trace.result, start.trials.expected[0])
    if not (is_named or is_misshapen):
        found += last_right_step(start, whole)
    return found or [*_leftovers(start, whole)]


def _results(start: Start, case: Case) -> tuple[Any, Any]:
    """The student's and the reference's."""
    try:
        right = call(start.trials.exercise.right_answers()[0], case)
    except FAILURES:  # it does not take such a case
        right = CRASHED
    return start.program.run([], case, 1, TRACE_SECONDS), right


def _idle_arguments(start: Start) -> Iterator[Verdict]:
    """Those that the reference's result follows, and that the student's code never reads."""
    case, program = start.donors.case, start.program
    foreign = from_the_notebook(program.source, program.namespace)
    for function in program.source.body:
        if not (isinstance(function, ast.FunctionDef) and function.name == program.name):
            continue
        changed, usual, idle = nudged(case), fingerprint(_results(start, case)[1]), []
        for argument, key in zip(function.args.args, case, strict=False):
            if argument.arg == "rng" or _reads(function, argument.arg):
                continue
            if key not in changed or fingerprint(_results(start, changed[key])[1]) != usual:
                idle.append(argument.arg)
        if idle:
            noun = "arguments" if len(idle) > 1 else "argument"
            words = f"Your function never uses its {noun} {named(idle)}"
            if foreign:
                words += f", and reads {named(foreign)} from the notebook"
            yield at(function, f"{words}.", "argument_unused")
        elif needless := foreign - _read_by_solution(start):
            use = next(use for use in program.source.variables if use.id in needless)
            words = (
                f"Your function reads {named(needless)} from the notebook, whatever it is given."
            )
            yield at(use, f"{words} Work from its own arguments.", "notebook_variable")


def _reads(function: ast.FunctionDef, argument: str) -> bool:
    """Whether it does so before it overwrites the argument."""
    uses = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == argument]
    uses.sort(key=lambda use: (use.lineno, isinstance(use.ctx, ast.Store)))
    return bool(uses) and isinstance(uses[0].ctx, ast.Load)


def _read_by_solution(start: Start) -> set[str]:
    return from_the_notebook(Source(start.trials.solution), start.program.namespace)


def _idle_results(start: Start, whole: Source) -> Iterator[Verdict]:
    """For a value: a fit or a function that it does not use, or data that it should."""
    namespace, name = start.program.namespace, start.program.name
    if start.donors.case or name not in whole.feeds:
        return
    answer = whole.feeds[name][-1]
    read = {n.id: n for n in behind(whole, answer) if isinstance(n, ast.Name)}
    yours, theirs = from_the_notebook(whole, namespace), _read_by_solution(start)
    foreign = (yours - theirs) & read.keys()
    for fit in sorted(whole.feeds.keys() & namespace.keys() - {name}):
        rivals = {
            n for n in foreign if fit not in read or type(namespace[n]) is type(namespace[fit])
        }
        if is_fit(namespace[fit]) and rivals:
            words = (
                f"Your cell computes `{fit}`, but the answer is computed from {named(rivals)}, "
                "from elsewhere in the notebook."
            )
            yield at(read[min(rivals)], words, "notebook_variable")
            break
    for function in whole.body:
        if isinstance(function, ast.FunctionDef) and function.name not in names(whole.text).reads:
            words = f"Your cell defines `{function.name}`, and never uses it."
            yield at(function, words, "function_unused")
    is_typed = len({n.value for n in whole.values if isinstance(n, ast.Constant)}) > 3
    if yours and yours < theirs and not is_typed:  # typed numbers may stand for the rest
        yield at(
            answer, f"Your answer takes no account of {named(theirs - yours)}.", "input_unused"
        )


def _residue(start: Start) -> Iterator[Verdict]:
    def pair(case: Case) -> tuple[Any, Any]:
        worked = start.trials.worked  # the reference may tidy its arguments first
        yours, right = _results(start, case)
        return yours, worked.run([], case, 1, TRACE_SECONDS) if worked else right

    # A result that moves in jumps may not move at all when an argument is nudged.
    nodes = start.program.source.nodes
    has_jumps = any(isinstance(node, ast.Compare) for node in nodes)
    if not has_jumps and (words := residue(pair, start.donors.case)):
        verdict = failed(f"Your result is {words}.")
        if CONSTANT in words:
            cause = " A constant of the formula, such as a normalising one, is missing or wrong."
            verdict = failed(verdict.message + cause, mistake="constant_off")
        yield verdict


def _other_family(start: Start, whole: Source) -> Iterator[Verdict]:
    right = Source(start.trials.solution)
    used, wanted = families(whole, whole.tree), families(right, right.tree)
    lacking = wanted - used if isinstance(start.trials.exercise, Sampler) else set()
    if lacking and used - wanted:
        words = f"The task does not ask for the {listed(sorted(used - wanted))} distribution."
        yield failed(words, mistake="wrong_distribution")
    elif lacking and lacking <= COUNTS and not re.search(r"random|uniform|choice", whole.text):
        words = f"Nothing is drawn from the {listed(sorted(lacking))} distribution."
        yield failed(words, mistake="draw_missing")


def _leftovers(start: Start, whole: Source) -> Iterator[Verdict]:
    """Single numbers from the notebook, which a worked answer has no need of."""
    namespace = start.program.namespace
    foreign = sorted(from_the_notebook(whole, namespace) - _read_by_solution(start))
    if held := [f"`{n}` is {namespace[n]:g}" for n in foreign if isinstance(namespace[n], Real)]:
        words = f"You use numbers from other cells, where {listed(held)} now. Are those the task's?"
        yield failed(words)
