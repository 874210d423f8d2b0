"""Reading and calling a student's answers. This runs in the student's process."""

import contextlib
import copy
import os
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple

from autograde.checker.observe import MISSING, Observation, Request, observe
from autograde.grading.execution.shell import Shell

MAX_FILES, MAX_FILE_BYTES = 20, 500_000


class Held(NamedTuple):
    variables: dict[str, Any]
    defaults: dict[FunctionType, tuple[Any, ...]]
    files: dict[Path, bytes]
    folder: Path


_held: dict[int, Held] = {}


def observe_answer(name: str, request: Request) -> dict[str, Any]:
    async def in_the_loop() -> Observation:
        return observe(Shell.instance().user_ns.get(name, MISSING), request)

    return vars(Shell.instance().loop.run_until_complete(in_the_loop()))


def hold(key: int, used_by_functions: frozenset[str]) -> None:
    """Keep the variables and files as they are now, whatever later cells do to them."""
    variables = dict(Shell.instance().user_ns)
    functions = [v for v in variables.values() if isinstance(v, FunctionType) and _is_own(v)]
    copies: dict[int, Any] = {}  # shared, so that two names for one object stay that
    for name in used_by_functions & variables.keys():
        variables[name] = _copied(variables[name], copies)
    defaults = {f: tuple(_copied(v, copies) for v in f.__defaults__ or ()) for f in functions}
    _held[key] = Held(variables, defaults, _recent_files(), Path.cwd())


def _recent_files() -> dict[Path, bytes]:
    """The small ones beside the notebook, which a function may read when it is called."""
    found = {}
    with contextlib.suppress(OSError):
        files = {f: f.stat() for f in Shell.instance().folder.iterdir() if f.is_file()}
        small = [f for f in files if files[f].st_size <= MAX_FILE_BYTES and f.suffix != ".ipynb"]
        for file in sorted(small, key=lambda f: -files[f].st_mtime_ns)[:MAX_FILES]:
            found[file] = file.read_bytes()
    return found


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
    variables, defaults, files, folder = _held[key]
    for file, content in files.items():
        with contextlib.suppress(OSError):
            if not file.exists() or file.read_bytes() != content:
                file.write_bytes(content)
    for function, values in defaults.items():
        function.__defaults__ = values or None
    Shell.instance().user_ns.clear()  # the same dict, since it is the functions' globals
    Shell.instance().user_ns.update(variables)
    os.chdir(folder)
    return observe_answer(name, request)
