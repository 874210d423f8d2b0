"""What can be seen in a wrong Python answer without mending it."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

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
from autograde.selfcheck.program import CRASHED, FAILURES, as_numbers, fingerprint, is_fit
from autograde.selfcheck.source import Source, callee, quoted, symbol
from autograde.selfcheck.start import Start
from autograde.selfcheck.steps import last_right_step
from autograde.selfcheck.trials import TRACE_SECONDS


def facts(start: Start, whole: Source) -> list[Verdict]:
    """`whole` is the cell, with the statements that the answer does not depend on."""
    if start.trace.result is CRASHED:
        return list(_idle_arguments(start))
    found = [
        *_idle_arguments(start),
        *_idle_results(start, whole),
        *_lost_numbers(start),
        *_early_totals(whole),
    ]
    found = found or [*_residue(start)] or [*_other_family(start, whole)]
    is_named = any(fact.mistake for fact in found)
    is_misshapen = malformed(start.trace.result, start.trials.expected[0])
    return found if is_named or is_misshapen else [*found, *last_right_step(start, whole)]


def _at(node: ast.expr | ast.stmt, words: str, mistake: str | None = None) -> Verdict:
    return replace(failed(words, mistake=mistake), line=node.lineno)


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
    expected = from_the_notebook(Source(start.trials.solution), program.namespace)
    for function in program.source.body:
        if not (isinstance(function, ast.FunctionDef) and function.name == program.name):
            continue
        changed, usual, idle = nudged(case), fingerprint(_results(start, case)[1]), []
        for argument, key in zip(function.args.args, case, strict=False):
            uses = [n for n in ast.walk(function) if getattr(n, "id", "") == argument.arg]
            first = min(uses, key=lambda n: (n.lineno, isinstance(n.ctx, ast.Store)), default=None)  # type: ignore[attr-defined]
            is_read = isinstance(getattr(first, "ctx", None), ast.Load)
            if not is_read and (
                key not in changed or fingerprint(_results(start, changed[key])[1]) != usual
            ):
                idle.append(argument.arg)
        if idle := [name for name in idle if name != "rng"]:
            words = (
                f"Your function never uses its argument{'s' if len(idle) > 1 else ''} {named(idle)}"
            )
            if borrowed := from_the_notebook(program.source, program.namespace):
                words += f", and reads {named(borrowed)} from the notebook"
            yield _at(function, f"{words}.", "argument_unused")
        elif borrowed := from_the_notebook(program.source, program.namespace) - expected:
            use = next(n for n in program.source.values if getattr(n, "id", "") in borrowed)
            words = (
                f"Your function reads {named(borrowed)} from the notebook, whatever it is given."
            )
            yield _at(use, f"{words} Work from its own arguments.", "notebook_variable")


def _idle_results(start: Start, whole: Source) -> Iterator[Verdict]:
    """For a value: a fit or a function that it does not use, or data that it should."""
    namespace, name = start.program.namespace, start.program.name
    if start.donors.case or name not in whole.feeds:
        return
    answer = whole.feeds[name][-1]
    read = {n.id: n for n in behind(whole, answer) if isinstance(n, ast.Name)}
    yours = from_the_notebook(whole, namespace)
    theirs = from_the_notebook(Source(start.trials.solution), namespace)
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
            yield _at(read[min(rivals)], words, "notebook_variable")
            break
    for function in whole.body:
        if isinstance(function, ast.FunctionDef) and function.name not in names(whole.text).reads:
            words = f"Your cell defines `{function.name}`, and never uses it."
            yield _at(function, words, "function_unused")
    is_typed = len({n.value for n in whole.values if isinstance(n, ast.Constant)}) > 3
    if yours and yours < theirs and not is_typed:  # typed numbers may stand for the rest
        yield _at(
            answer, f"Your answer takes no account of {named(theirs - yours)}.", "input_unused"
        )


def _early_totals(whole: Source) -> Iterator[Verdict]:
    for loop in (node for node in whole.nodes if isinstance(node, ast.For | ast.While)):
        totals = {
            whole.of(s.target)
            for s in loop.body
            if isinstance(s, ast.AugAssign) and symbol(s) == "+"
        }
        for node in ast.walk(loop):
            if (
                isinstance(node, ast.BinOp)
                and symbol(node) == "/"
                and whole.of(node.right) in totals
            ):
                words = (
                    f"you divide by `{whole.of(node.right)}` while the loop is still adding it up"
                )
                yield _at(node, f"In line {node.lineno}, {words}.", "total_unfinished")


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
    if isinstance(start.trials.exercise, Sampler) and used - wanted and wanted - used:
        words = f"The task does not ask for the {listed(sorted(used - wanted))} distribution."
        yield failed(words, mistake="wrong_distribution")


def _lost_numbers(start: Start) -> Iterator[Verdict]:
    """Where a result that is not finite first went wrong."""
    result, source = as_numbers(start.trace.result), start.program.source
    if result is None or np.isfinite(result).all():
        return
    for node, value in start.trace.held.items():
        numbers, code = as_numbers(value), quoted(source.of(node))
        if numbers is None or not isinstance(node, ast.Call | ast.BinOp) or not numbers.size:
            continue
        if callee(node) in ("exp", "prod") and not numbers.any():
            words = "is so small that the computer holds it as 0. Stay on the log scale for longer."
            yield _at(node, f"In line {node.lineno}, {code} {words}", "underflow")
            return
        if np.isnan(numbers).any() or (numbers == np.inf).any() or np.isinf(numbers).all():
            kind = "NaN" if np.isnan(numbers).any() else "infinite"
            words = f"It first happens in line {node.lineno}, where {code} is {kind}."
            yield _at(node, words, "overflow" if callee(node) == "exp" else None)
            return
