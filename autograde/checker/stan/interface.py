"""The names and sizes in a Stan program, which can be checked without giving its model away."""

import contextlib
import re
from collections import Counter
from typing import Any

from autograde.checker.observe import Case
from autograde.checker.stan.engines import Interpreted, strip_comments
from autograde.checker.stan.probes import require_parameters
from course.stan.source import NeedsCompiler, StanError


def declared(text: str, block: str) -> list[str]:
    """The names in the `data` or `parameters` block of a valid program."""
    found = re.search(rf"(?:^|\}})\s*{block}\s*\{{([^}}]*)", strip_comments(text))
    bare, count = found[1] if found else "", 1
    while count:  # sizes, bounds and tuple types, from the inside out
        bare, count = re.subn(r"\[[^][]*\]|\([^()]*\)", " ", bare)
    return re.findall(r"(\w+)\s*[,;]", re.sub(r"<[^;]*>", " ", bare))


def _sizes(text: str, data: Case) -> dict[str, int]:
    names = Interpreted(text, data).model.constrained_names
    return dict(Counter(name.split("[")[0] for name in names))


def of(reference: str, data_names: list[str], data: Case | None) -> dict[str, Any]:
    """The arguments for `require`. Without `data`, sizes are not known."""
    return {
        "data_names": data_names,
        "parameters": declared(reference, "parameters"),
        "data": data,
        "sizes": _sizes(reference, data) if data else {},
    }


def require(
    text: str,
    data_names: list[str],
    parameters: list[str],
    data: Case | None,
    sizes: dict[str, int],
    quantities: list[str],
) -> None:
    for name in declared(text, "data"):
        if name not in data_names:
            raise StanError(
                f"The program declares {name} as data, but the data are {', '.join(data_names)}."
            )
    require_parameters(declared(text, "parameters"), parameters)
    for name in quantities:
        if not re.search(rf"\b{name}\b", strip_comments(text)):
            raise StanError(f"The program does not define {name}.")
    with contextlib.suppress(NeedsCompiler):
        for name, size in (_sizes(text, data) if data else {}).items():
            if size != sizes.get(name, size):
                raise StanError(
                    f"The parameter {name} has size {size}, but should have size {sizes[name]}."
                )
