"""CmdStan during grading. A sandboxed process asks its supervisor, which compiles in another.

Compiling needs more time and memory than a cell is allowed, and it reads the student's text, so
it gets a sandbox of its own. Its results serve this submission only.
"""

import contextlib
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from autograde.grading.execution.sandbox.box import Box, Lost
from autograde.grading.execution.sandbox.policy import Policy
from autograde.grading.job import Assignment
from course.stan import compiler, toolchain
from course.stan.source import is_shipped
from course.stan.toolchain import Toolchain, ToolchainError

MAX_PROGRAMS, SECONDS, MEMORY_MB = 8, 600, 6000


@contextlib.contextmanager
def boxes(assignment: Assignment) -> Iterator[Callable[[], Box]]:
    """A maker of sandboxes for one notebook, which share the programs that it has compiled."""
    with tempfile.TemporaryDirectory() as folder:
        builds = Builds(Path(folder), assignment)
        yield partial(Box, builds.policy, builds)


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
        if is_shipped(text) or self.is_authors(text):  # so the user's cache serves the whole class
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
