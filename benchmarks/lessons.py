"""Each solved notebook in a real kernel: its setup cell, its checks, and Run All."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from autograde.assignment import catalog
from benchmarks.common import duration, seconds
from tests.support import notebooks


def _spread(label: str, times: dict[str, float]) -> str:
    slowest = sorted(times, key=lambda name: -times[name])[:4]
    over = sum(took > 0.05 for took in times.values())
    worst = ", ".join(f"{name} {1000 * times[name]:.0f}" for name in slowest)
    return (
        f"{label}: median {1000 * statistics.median(times.values()):.0f} ms, {over} of "
        f"{len(times)} over 50 ms; slowest {worst}"
    )


def measure() -> Iterator[str]:
    right: dict[bool, dict[str, float]] = {False: {}, True: {}}
    for assignment in catalog.assignments():
        notebook, declared = (
            notebooks.read("solutions", assignment),
            catalog.of(assignment).exercises,
        )
        with tempfile.TemporaryDirectory() as top:
            (folder := Path(top, assignment)).mkdir()  # as in a student's course folder
            total = seconds(partial(notebooks.execute, notebook, folder))
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        yield (
            f"{assignment}: setup cell {duration(cells[0]):.2f} s, Run All {total:.1f} s with "
            f"the kernel's start"
        )
        for name, exercise in declared.items():
            right[exercise.runs_source][name] = duration(notebooks.cell_named(notebook, name))
    for is_stan, kind in ((False, "numeric"), (True, "Stan")):
        yield _spread(f"first %check of a right {kind} answer, in the kernel", right[is_stan])
