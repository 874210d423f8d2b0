"""The names and sizes in a Stan program, which can be checked without giving its model away."""

import contextlib
import re
from collections import Counter
from typing import Any

from autograde.checker.observe import Case
from autograde.checker.stan.engines import Interpreted
from autograde.checker.stan.probes import require_parameters
from course.stan.source import NeedsCompiler, StanError, declared, require_data, strip_comments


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
    require_data(text, data_names)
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
