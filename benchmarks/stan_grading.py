"""A Stan homework in which every program differs, against nbgrader compiling with CmdStan."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import full_marks, our_class, run, stock_class, submissions

ASSIGNMENT, SIZE, COMPILED = "hw3-stan", 100, 3

# Run at each kernel's start: the same checks, with CmdStan for the student's programs.
USE_CMDSTAN = """
import pathlib, tempfile
from autograde.checker.stan import programs as checks
from course.stan import compiler, toolchain
tools, programs = toolchain.install(), pathlib.Path(tempfile.mkdtemp(dir={top!r}))
compiler.build = lambda text: (tools.cmdstan, compiler.compile_into(programs, text, tools))
def refuse(text, probes):
    raise checks.NeedsCompiler
checks._interpreted = refuse
"""


def measure() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        top, work = Path(name), submissions(ASSIGNMENT, SIZE)
        startup = top / "ipython/profile_default/startup"
        startup.mkdir(parents=True)
        (startup / "cmdstan.py").write_text(USE_CMDSTAN.format(top=name))
        stock_class(top / "stock", ASSIGNMENT, dict(list(work.items())[:COMPILED]))
        env = os.environ | {"IPYTHONDIR": str(top / "ipython")}
        stock = run(
            top / "stock", "nbgrader", "autograde", ASSIGNMENT, "--Execute.timeout=600", env=env
        )
        stock += run(top / "stock", "nbgrader", "generate_feedback", ASSIGNMENT)
        if not any(top.glob("tmp*/*/program.stan")):
            raise RuntimeError("The baseline compiled nothing, so USE_CMDSTAN is out of date.")
        our_class(top / "ours", ASSIGNMENT, work)
        ours = run(top / "ours", "bayes-course", "grade", ASSIGNMENT) / SIZE
        agree = (
            full_marks(top / "stock", ASSIGNMENT).items()
            <= full_marks(top / "ours", ASSIGNMENT).items()
        )
        yield f"stock with CmdStan, over {COMPILED}: {stock / COMPILED:.1f} s a submission"
        yield (
            f"ours, over {SIZE}: {ours:.3f} s, {stock / COMPILED / ours:.0f} times faster; scores "
            f"agree: {agree}"
        )
