"""The teaching machinery. In a notebook, `%load_ext autograde` adds its magics."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from autograde.checker.verdict import Verdict


def check(name: str, answer: Any) -> "Verdict":
    """Judge an answer to the exercise `name`. A bad answer gives a verdict, never an error."""
    from autograde.assignment import catalog

    return catalog.locate(name, Path.cwd()).exercises[name].check(answer)


def load_ipython_extension(shell: "InteractiveShell") -> None:
    from autograde.student.magics import CourseMagics, StanMagics

    shell.register_magics(CourseMagics(shell), StanMagics(shell))
