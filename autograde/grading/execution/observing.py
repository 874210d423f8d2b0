"""Reading and calling a student's answers. This runs in the student's process."""

import contextlib
import copy
import os
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any

from autograde.checker.observe import MISSING, Observation, Request, observe
from autograde.grading.execution.shell import Shell

_held: dict[int, tuple[dict[str, Any], dict[FunctionType, tuple[Any, ...]], Path]] = {}


def observe_answer(name: str, request: Request) -> dict[str, Any]:
    async def in_the_loop() -> Observation:
        return observe(Shell.instance().user_ns.get(name, MISSING), request)

    return vars(Shell.instance().loop.run_until_complete(in_the_loop()))


def hold(key: int, used_by_functions: frozenset[str]) -> None:
    """Keep the variables as they are now, whatever later cells rebind or change in place."""
    variables = dict(Shell.instance().user_ns)
    functions = [v for v in variables.values() if isinstance(v, FunctionType) and _is_own(v)]
    copies: dict[int, Any] = {}  # shared, so that two names for one object stay that
    for name in used_by_functions & variables.keys():
        variables[name] = _copied(variables[name], copies)
    defaults = {f: tuple(_copied(v, copies) for v in f.__defaults__ or ()) for f in functions}
    _held[key] = variables, defaults, Path.cwd()


def _is_own(thing: type | FunctionType) -> bool:
    return thing.__module__ == "__main__"


def _copied(value: Any, copies: dict[int, Any]) -> Any:
    """Data and the notebook's own objects. A library's may hold what must not be doubled."""
    with contextlib.suppress(Exception):
        is_data = isinstance(value, list | tuple | dict | set | SimpleNamespace)
        if is_data or hasattr(value, "shape") or _is_own(type(value)):
            return copy.deepcopy(value, copies)
    return value


def observe_held(key: int, name: str, request: Request) -> dict[str, Any]:
    variables, defaults, folder = _held[key]
    for function, values in defaults.items():
        function.__defaults__ = values or None
    Shell.instance().user_ns.clear()  # the same dict, since it is the functions' globals
    Shell.instance().user_ns.update(variables)
    os.chdir(folder)
    return observe_answer(name, request)
