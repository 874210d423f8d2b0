"""The names and sizes in a Stan program, which can be checked without giving its model away."""

import difflib
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from autograde.checker.forms import listed
from autograde.checker.observe import Case
from autograde.checker.stan.engines import WRONG_SIZE, Interpreted
from autograde.checker.stan.errors import undefined, unfit
from autograde.checker.stan.statements import line_of
from autograde.checker.verdict import Verdict, failed
from course.stan.source import NeedsCompiler, StanError, declared


def _quoted(names: Collection[str]) -> str:
    return listed([f"`{name}`" for name in names] or ["nothing"])


def _guess(name: str, among: Collection[str]) -> str:
    for other in among:
        if other.casefold() == name.casefold():
            return f" Stan tells capitals from small letters: did you mean `{other}`?"
    close = difflib.get_close_matches(name, among, 1)
    return f" Did you mean `{close[0]}`?" if close else ""


def misnamed(text: str, data: Collection[str], parameters: Collection[str]) -> Verdict | None:
    """Whether a valid program declares other data or other parameters than the task's."""
    own_data, own = declared(text, "data"), declared(text, "parameters")
    if unknown := [name for name in own_data if name not in data]:
        name, mistake = unknown[0], "unknown_data"
        words = (
            f"The program declares {_quoted(unknown)} as data, but the data are {_quoted(data)}."
        )
        if name in parameters:
            words += f" `{name}` is unknown, so it belongs in the `parameters` block."
        else:
            words += _guess(name, [other for other in data if other not in own_data])
    elif set(own) != set(parameters):
        extra = [name for name in own if name not in parameters]
        absent = [name for name in parameters if name not in own]
        name, mistake = (extra or absent)[0], "other_parameters"
        words = (
            f"This is valid Stan, but the `parameters` block should declare {_quoted(parameters)}, "
            f"and declares {_quoted(own)}."
        )
        if name in data:
            words += f" `{name}` is known, so it belongs in the `data` block."
        elif absent and extra and name.casefold() == absent[0].casefold():
            words += _guess(name, absent)
        elif absent and extra and not (absent[0] in name or line_of(absent[0], text)):
            words += " If that is the same quantity, give it the task's name."
        elif absent and extra:
            words += (
                f" It may well be the same model in other terms. The task wants {_quoted(absent)} "
                "because a density belongs to the parameters as they are declared: declaring a "
                "function of one in its place changes the density and any Jacobian that it needs."
            )
    else:
        return None
    return replace(failed(words, mistake=mistake), line=line_of(name, text))


def of(reference: str, data_names: list[str], data: Case | None) -> dict[str, Any]:
    """The arguments for `fault`. Without `data`, sizes are not known."""
    return {
        "data_names": data_names,
        "parameters": declared(reference, "parameters"),
        "data": data,
        "sizes": Interpreted(reference, data).sizes if data else {},
    }


def fault(
    text: str,
    data_names: list[str],
    parameters: list[str],
    data: Case | None,
    sizes: dict[str, int],
    quantities: list[str],
) -> Verdict | None:
    if verdict := misnamed(text, data_names, parameters):
        return verdict
    for name in quantities:
        if not line_of(name, text):
            return undefined(name)
    try:
        found = Interpreted(text, data).sizes if data else {}
    except NeedsCompiler:
        return None
    except StanError as error:
        return unfit(str(error), text)
    for name, size in found.items():
        if size != sizes.get(name, size):
            return unfit(WRONG_SIZE.format(name, size, sizes[name]), text)
    return None
