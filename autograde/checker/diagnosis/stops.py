"""Answers that are absent, do not run, or hand the job to someone else."""

import builtins
import re
from dataclasses import replace

from autograde.checker.diagnosis.errors import in_plain_words
from autograde.checker.forms import show
from autograde.checker.observe import Case, Observation, Request
from autograde.checker.verdict import Verdict, failed

STOPPED = "Your code stopped with an error."
ENDLESS = failed(
    "Your code did not finish, and was stopped. Look for a loop whose condition never changes.",
    mistake="endless",
)
FLAWS = {
    "other_randomness": "The results have the right distribution, but they do not all come from "
    "`rng`: the same generator gives different results. Draw from that argument, and not from "
    "`np.random`, SciPy's default or another generator.",
    "rng_unused": "The results have the right distribution, but your function never draws from its "
    "argument `rng`, so whoever calls it cannot control the seed.",
    "not_integers": "The values are right, but some counts are decimal numbers such as `3.0`. "
    "They have to be integers, which is how Stan reads an `int`.",
}
FLAWED_CREDIT = 0.75


def flawed(flaw: str) -> Verdict:
    return replace(failed(FLAWS[flaw], mistake=flaw), credit=FLAWED_CREDIT)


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
        words = f"This should be a function: `def {name}({', '.join(case)}):`."
        return failed(words, mistake="signature")
    details = {"Error": seen.error, "Your code": seen.line, "Called with": arguments(case)}
    kind = kind_of(seen.error)
    verdict = failed(f"Your code stopped with `{kind}`." if kind else STOPPED, STOPPED)
    if seen.stop == "endless":
        verdict, details["Error"] = ENDLESS, ""
    elif seen.error == "NotImplementedError":
        words = "Your code calls a function that is not written yet. Finish that one first."
        verdict = failed(words, mistake="needs_another_answer")
    elif cause := in_plain_words(seen.error):
        verdict = replace(verdict.then(cause), mistake=cause.mistake)
    details = {label: text for label, text in details.items() if text}
    return replace(verdict, details=details, line=seen.rows[-1] if seen.rows else None)


def borrowed(name: str) -> Verdict:
    name = re.sub(r"\._\w+(?=\.)", "", name)  # scipy.special._logsumexp.logsumexp
    words = (
        "This hands the job to {}, which is the thing you are asked to write. "
        "Work it out yourself, and use that version afterwards to compare."
    )
    return failed(words.format("a library's version"), words.format(f"`{name}`"), "uses_reference")
