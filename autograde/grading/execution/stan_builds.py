"""CmdStan during grading. A sandboxed process asks its supervisor, which compiles in another.

Compiling needs more time and memory than a cell is allowed, and it reads the student's text, so
it gets a sandbox of its own. Its results serve this submission only.
"""

import contextlib
import importlib.abc
import shutil
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from autograde.grading.execution.sandbox import zygote
from autograde.grading.execution.sandbox.box import Box, Lost
from autograde.grading.execution.sandbox.policy import Policy
from autograde.grading.job import Assignment
from course.stan import compiler, toolchain
from course.stan.source import is_shipped, parse
from course.stan.toolchain import Toolchain, ToolchainError

MAX_PROGRAMS, SECONDS, MEMORY_MB = 8, 600, 6000


def delegate() -> None:
    """In the zygote: have `course.stan.model` and a direct `CmdStanModel` ask the supervisor."""
    compiler.build = _ask_for
    sys.meta_path.insert(0, _WhenImported())


def _ask_for(text: str) -> tuple[Path, Path]:
    reply = zygote.ask(request=text)
    if isinstance(reply, str):
        raise ToolchainError(reply)
    return reply[0], reply[1]


def _compile_stan_file(src: str | Path, *_: Any, **__: Any) -> str:
    import cmdstanpy

    text = Path(src).read_text(encoding="utf-8")
    parse(text)
    cmdstan, stan_file = _ask_for(text)
    cmdstanpy.set_cmdstan_path(str(cmdstan))
    return str(stan_file.with_suffix(""))


class _WhenImported(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """cmdstanpy picks its temporary folder on import, so each child has to import it itself."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec = PathFinder.find_spec(name, path) if name == "cmdstanpy.compilation" else None
        if spec:
            self.loader: Any = spec.loader
            spec.loader = self
        return spec

    def exec_module(self, module: Any) -> None:
        self.loader.exec_module(module)
        module.compile_stan_file = _compile_stan_file


class Builds:
    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self.is_authors, limits = assignment.is_authors, assignment.limits
        self.folder, self.done = folder, dict[str, tuple[Path, Path] | str]()
        with contextlib.suppress(OSError):  # made now, to be readable if Stan is installed later
            toolchain.home().mkdir(parents=True, exist_ok=True)
        own = (tools.cmdstan for tools in toolchain.available() if tools.prefix is None)
        self.policy = Policy(
            limits.memory_mb, limits.confined, read=(toolchain.home(), folder, *own)
        )

    def __call__(self, text: Any) -> tuple[Path, Path] | str:
        """The CmdStan and the compiled program, or why there is none."""
        text = str(text)
        if text not in self.done:
            if len(self.done) >= MAX_PROGRAMS:
                raise Lost(f"compiled more than {MAX_PROGRAMS} Stan programs")
            try:
                self.done[text] = self._build(text)
            except (ToolchainError, Lost) as error:
                self.done[text] = f"CmdStan could not build this program: {error}"
        return self.done[text]

    def _build(self, text: str) -> tuple[Path, Path] | str:
        if is_shipped(text) or self.is_authors(
            text
        ):  # so the user's cache can hold it for the whole class
            cmdstan, stan_file = compiler.build(text)
            copy = shutil.copytree(stan_file.parent, self.folder / stan_file.parent.name)
            return cmdstan, copy / stan_file.name
        tools = toolchain.install()
        policy = Policy(MEMORY_MB, self.policy.confined, (toolchain.home(),), (self.folder,), True)
        with Box(policy) as box:
            reply = box.call(_compile, self.folder, text, tools, seconds=SECONDS)
        return reply.get("error") or (tools.cmdstan, Path(reply["file"]))


def _compile(folder: Path, text: str, tools: Toolchain) -> dict[str, str]:
    try:
        return {"file": str(compiler.compile_into(folder, text, tools))}
    except ToolchainError as error:
        return {"error": str(error)}
