"""In the student's process, which may not compile: asking the supervisor for a Stan program."""

import importlib.abc
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from autograde.grading.execution.sandbox import zygote
from course.stan import compiler
from course.stan.source import parse
from course.stan.toolchain import ToolchainError


def delegate() -> None:
    """In the zygote: have `course.stan.model` and a direct `CmdStanModel` ask the supervisor."""
    compiler.build_with(_ask_for)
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
