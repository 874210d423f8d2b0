"""Compiling Stan programs with CmdStan, once for each user."""

import hashlib
import logging
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

from course.stan import toolchain, waiting
from course.stan.source import parse, text_of
from course.stan.toolchain import Toolchain, ToolchainError

if TYPE_CHECKING:
    from cmdstanpy import CmdStanModel

COMPILE = "import sys, cmdstanpy; cmdstanpy.compile_stan_file(sys.argv[1])"
Builder = Callable[[str], tuple[Path, Path]]
_builder: Builder | None = None


def model(source: str | Path) -> "CmdStanModel":
    """A CmdStanModel from Stan text, a path to a .stan file, or a shipped program's name.

    The first call installs CmdStan if there is none, and a new program takes a while to compile.
    """
    import cmdstanpy

    text = text_of(source)
    parse(text)
    cmdstan, stan_file = (_builder or build)(text)
    toolchain.expose_libraries(cmdstan)
    cmdstanpy.utils.get_logger().setLevel(logging.WARNING)
    cmdstanpy.set_cmdstan_path(str(cmdstan))
    return cmdstanpy.CmdStanModel(stan_file)


def build(text: str) -> tuple[Path, Path]:
    """The CmdStan that compiled the program, and its .stan file in the user's cache."""
    for tools in _toolchains():
        try:
            return tools.cmdstan, compile_into(toolchain.cache() / "programs", text, tools)
        except ToolchainError as error:
            failure = error  # a user's own CmdStan may lack a compiler, so go on to ours
    raise failure


def build_with(builder: Builder) -> None:
    """For a process that may not compile, as in grading: `model` calls this in place of `build`."""
    global _builder
    _builder = builder


def would_compile(text: str) -> bool:
    """Whether `model` would have to compile this program in this process."""
    folders = (toolchain.cache() / "programs" / _key(text, t) for t in toolchain.available())
    return _builder is None and not any(map(Path.exists, folders))


def _toolchains() -> Iterator[Toolchain]:
    yield from (tools for tools in toolchain.available() if tools.prefix is None)
    yield toolchain.install()


def _key(text: str, tools: Toolchain) -> str:
    return hashlib.sha256(f"{tools.cmdstan}\n{tools.version}\n{text}".encode()).hexdigest()[:20]


def compile_into(programs: Path, text: str, tools: Toolchain) -> Path:
    """A .stan file under `programs`, with its executable beside it."""
    key = _key(text, tools)
    programs.mkdir(parents=True, exist_ok=True)
    with waiting.locked(programs / f"{key}.lock", "this program to be compiled"):
        if not (programs / key).exists():
            toolchain.require_apple_tools()
            with tempfile.TemporaryDirectory(dir=programs) as scratch:
                stan_file = Path(scratch, key, "program.stan")
                stan_file.parent.mkdir()
                # CmdStanPy reads it in the system's own encoding. Only comments and messages can
                # hold anything but ASCII, and they get a "?" in its place.
                stan_file.write_text(text, encoding="ascii", errors="replace")
                done = _showing_progress(tools, sys.executable, "-c", COMPILE, str(stan_file))
                if done.returncode:
                    raise ToolchainError(f"CmdStan could not compile this.\n{done.stderr[-2000:]}")
                stan_file.parent.rename(programs / key)  # whole or not at all
    return programs / key / "program.stan"


def _showing_progress(tools: Toolchain, *command: str) -> subprocess.CompletedProcess[str]:
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(tools.run, *command)
        waiting.until(
            lambda seconds: wait([running], seconds).done,
            "Compiling this Stan program (once, about 20 s)",
        )
    return running.result()
