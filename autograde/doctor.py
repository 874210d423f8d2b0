"""Trying each part of the installation for real."""

import sys
from collections.abc import Iterator
from importlib.metadata import version

from autograde.assignment import catalog
from course import data, stan
from course.files import shipped

SANDBOXES = {
    "full": "student code is fully confined",
    "partial": "files and the network are confined, but there are no user namespaces or "
    "libseccomp; docs/grading.md says what that leaves open",
}


def _lessons() -> str:
    names = catalog.notebooks()
    for name in names:
        (shipped("lessons") / name / f"{name}.ipynb").stat()
    count = sum(len(catalog.of(name).exercises) for name in catalog.assignments())
    return f"{len(names)} notebooks with {count} checked exercises"


def _jupyter() -> str:
    from jupyter_client.kernelspec import get_kernel_spec

    return f"version {version('jupyterlab')}, with the kernel {get_kernel_spec('python3').argv[0]}"


def _mixture_data() -> dict[str, object]:
    y = data.load_expression()
    return {"n": len(y), "K": 2, "y": y}


def _stanli() -> str:
    stan.quick_fit(
        "gaussian_mixture_fast", _mixture_data(), chains=1, warmup=100, draws=10, warn=False
    )
    return "it sampled the mixture"


def _cmdstan() -> str:
    import cmdstanpy

    stan.model("gaussian_mixture").log_prob(
        {"alpha": [0.5, 0.5], "mu": [5, 7], "sigma": 1}, _mixture_data()
    )
    return f"it compiled and ran the mixture, from {cmdstanpy.cmdstan_path()}"


def _sandbox() -> str:
    if sys.platform == "win32":
        return "grading needs WSL on Windows; the lessons do not"
    from autograde.grading.execution.sandbox.box import Box
    from autograde.grading.execution.sandbox.policy import Policy

    with Box(Policy(memory_mb=100)) as box:
        return SANDBOXES[box.strength]


def examine() -> Iterator[tuple[bool, str]]:
    parts = {
        "Course": _lessons,
        "JupyterLab": _jupyter,
        "stanli": _stanli,
        "CmdStan": _cmdstan,
        "Sandbox": _sandbox,
    }
    for name, test in parts.items():
        try:
            yield True, f"{name}: {test()}"
        except Exception as error:  # whatever is broken, the other parts should still be reported
            yield False, f"{name}: {error}"
