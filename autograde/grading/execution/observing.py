"""Reading and calling a student's answers. This runs in the student's process."""

import contextlib
import copy
import os
from pathlib import Path
from typing import Any

from autograde.checker.observe import MISSING, Observation, Request, observe
from autograde.grading.execution.shell import Shell

_held: dict[int, tuple[dict[str, Any], Path]] = {}


def observe_answer(name: str, request: Request) -> dict[str, Any]:
    async def in_the_loop() -> Observation:
        return observe(Shell.instance().user_ns.get(name, MISSING), request)

    return vars(Shell.instance().loop.run_until_complete(in_the_loop()))


def hold(key: int, used_by_functions: frozenset[str]) -> None:
    """Keep the variables as they are now, whatever later cells rebind or change in place."""
    variables = dict(Shell.instance().user_ns)
    for name in used_by_functions & variables.keys():
        with contextlib.suppress(Exception):
            if isinstance(variables[name], list | dict | set) or hasattr(variables[name], "shape"):
                variables[name] = copy.copy(variables[name])
    _held[key] = variables, Path.cwd()


def observe_held(key: int, name: str, request: Request) -> dict[str, Any]:
    variables, folder = _held[key]
    Shell.instance().user_ns.clear()  # the same dict, since it is the functions' globals
    Shell.instance().user_ns.update(variables)
    os.chdir(folder)
    return observe_answer(name, request)
