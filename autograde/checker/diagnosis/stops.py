"""Answers that are absent, do not run, or hand the job to someone else."""

import builtins
import re
from dataclasses import replace

from autograde.checker.forms import show
from autograde.checker.observe import Case, Observation, Request
from autograde.checker.verdict import Verdict, failed


def arguments(case: Case) -> str:
    return "\n".join(f"{name} = {show(value)}" for name, value in case.items())


def kind_of(error: str) -> str:
    """The name of one of Python's own errors. Any other name is text that the code chose."""
    kind = error.partition(":")[0]
    return kind if isinstance(getattr(builtins, kind, None), type) else ""


def stopped(name: str, seen: Observation, request: Request) -> Verdict:
    if seen.stop == "missing":
        return Verdict(
            "unattempted", f"`{name}` is not defined yet. Run its answer cell, then this one again."
        )
    if seen.stop == "blank":
        todo = "`raise NotImplementedError()`" if seen.error else "`...`"
        return Verdict("unattempted", f"Replace {todo} with your answer, and run that cell.")
    case = request.cases[min(len(seen.outputs), len(request.cases) - 1)] if request.cases else {}
    if seen.stop == "signature":
        return failed(f"This should be a function: `def {name}({', '.join(case)}):`.")
    message, kind = "Your code stopped with an error.", kind_of(seen.error)
    if seen.error == "NotImplementedError":
        message = "Your code calls a function that is not written yet. Finish that one first."
    elif kind == "NameError":
        message += " Use the function's own arguments, and run the cells that define other names."
    details = {"Error": seen.error, "Your code": seen.line, "Called with": arguments(case)}
    return replace(
        failed(f"Your code stopped with {f'`{kind}`' if kind else 'an error'}.", message),
        details={label: text for label, text in details.items() if text},
    )


def borrowed(name: str) -> Verdict:
    name = re.sub(r"\._\w+(?=\.)", "", name)  # scipy.special._logsumexp.logsumexp
    words = (
        "This hands the job to {}, which is the thing you are asked to write. "
        "Work it out yourself, and use that version afterwards to compare."
    )
    return failed(words.format("a library's version"), words.format(f"`{name}`"), "uses_reference")
