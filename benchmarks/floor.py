"""The least that grading could take: the CPU time of the notebooks' own code in a warm process."""

import contextlib
import io
import time
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt

from autograde.assignment.cells import read_cells
from autograde.assignment.ipython_syntax import as_python
from autograde.checker.observe import quiet


def _run(notebook: Path) -> tuple[float, float]:
    """The seconds of its cells, without magics, and then of saving its figures."""
    began, variables = time.process_time(), dict[str, object]()
    for cell in read_cells(notebook.read_bytes()):
        if cell.kind == "code":
            with contextlib.suppress(Exception):  # a student's mistake
                exec(as_python(cell.source), variables)
    ran = time.process_time()
    for number in plt.get_fignums():
        plt.figure(number).savefig(io.BytesIO(), format="png")
    plt.close("all")
    return ran - began, time.process_time() - ran


def floor(folder: Path, assignment: str) -> str:
    mpl.use("agg")
    notebooks = sorted(folder.glob(f"submitted/*/{assignment}/*.ipynb"))
    data = next(folder.glob(f"so*/{assignment}"))  # solutions/ or source/
    with contextlib.chdir(data), mpl.rc_context(), quiet():
        _run(notebooks[0])
        code, figures = map(sum, zip(*map(_run, notebooks), strict=True))
    return (
        f"the floor, in CPU time for {len(notebooks)}: {code:.1f} s for the notebooks' own code, "
        f"and {figures:.1f} s more to draw their figures"
    )
