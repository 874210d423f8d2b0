"""The teaching machinery. In a notebook, `%load_ext autograde` adds its magics."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from autograde.checker.verdict import Verdict


def check(name: str, answer: Any) -> "Verdict":
    """Judge an answer to the exercise `name`. A bad answer gives a verdict, never an error."""
    from autograde.assignment import catalog
    from autograde.selfcheck.judging import judge

    declared = catalog.locate(name, Path.cwd())
    return judge(declared, declared.exercises[name], {name: answer})


def check_cell(name: str, source: str, namespace: dict[str, Any]) -> "Verdict":
    """Run an answer cell's text among these variables, and give the verdict that `%check` would."""
    from autograde.assignment import catalog
    from autograde.selfcheck.judging import run_and_judge

    return run_and_judge(catalog.locate(name, Path.cwd()), name, source, namespace)


def load_ipython_extension(shell: "InteractiveShell") -> None:
    from autograde.student.magics import CourseMagics
    from autograde.student.stan_magic import StanMagics

    shell.register_magics(CourseMagics(shell), StanMagics(shell))
