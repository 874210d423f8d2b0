"""Each solved notebook in a real kernel: its setup cell, its checks, and Run All."""

import itertools
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from autograde.assignment import catalog
from benchmarks.common import duration, seconds
from tests.support import notebooks

READING_SECONDS = 3


def _spread(label: str, times: dict[str, float]) -> str:
    slowest = sorted(times, key=lambda name: -times[name])[:4]
    over = sum(took > 0.05 for took in times.values())
    worst = ", ".join(f"{name} {1000 * times[name]:.0f}" for name in slowest)
    return (
        f"{label}: median {1000 * statistics.median(times.values()):.0f} ms, {over} of "
        f"{len(times)} over 50 ms; slowest {worst}"
    )


def measure() -> Iterator[str]:
    checks: dict[str, dict[str, float]] = defaultdict(dict)
    for assignment, pause in itertools.product(catalog.assignments(), (0, READING_SECONDS)):
        notebook = notebooks.read("solutions", assignment)
        setup = next(cell for cell in notebook.cells if cell.cell_type == "code")
        if pause:
            notebooks.pause_after(notebook, setup, pause)
        with tempfile.TemporaryDirectory() as top:
            (folder := Path(top, assignment)).mkdir()  # as in a student's course folder
            total = seconds(partial(notebooks.execute, notebook, folder))
        if not pause:
            yield (
                f"{assignment}: setup cell {duration(setup):.2f} s, Run All {total:.1f} s with "
                f"the kernel's start"
            )
        for name, exercise in catalog.of(assignment).exercises.items():
            kind = "Stan" if exercise.runs_source else "Python"
            label = f"first %check of a right {kind} answer, with {pause} s of reading"
            checks[label][name] = duration(notebooks.cell_named(notebook, name))
    for label in sorted(checks):
        yield _spread(label, checks[label])
