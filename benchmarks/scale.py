"""Every class command at 100 students and at 1,000, and the grader's peak memory."""

import contextlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.common import our_class, run, submissions

ASSIGNMENT = "hw1-grid"
AFTERWARDS = {
    "grade with nothing new": ["grade"],
    "report": ["report"],
    "export": ["export", "--to", "grades.csv"],
    "return": ["return"],
}


def _grade(folder: Path) -> tuple[float, float]:
    """Wall time, and the peak over all processes of memory with shared pages counted once."""
    began, peak = time.perf_counter(), 0
    grader = psutil.Popen(
        ["bayes-course", "grade", ASSIGNMENT], cwd=folder, stdout=subprocess.DEVNULL
    )
    while grader.poll() is None:
        used = 0
        with contextlib.suppress(psutil.Error):
            for process in (grader, *grader.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    used += process.memory_full_info().pss
        peak = max(peak, used)
        time.sleep(0.25)
    if grader.returncode:
        raise RuntimeError("Grading failed.")
    return time.perf_counter() - began, peak / 1e6


def measure() -> Iterator[str]:
    for size in (100, 1000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name, "class")
            times = our_class(folder, ASSIGNMENT, submissions(ASSIGNMENT, size))
            times["grade"], peak = _grade(folder)
            for label, (command, *options) in AFTERWARDS.items():
                line = ("bayes-course", command, ASSIGNMENT, *options)
                times[label] = statistics.median(run(folder, *line) for _ in range(3))
        yield f"{size} students: " + ", ".join(
            f"{command} {took:.2f} s" for command, took in times.items()
        )
        yield (
            f"  grading: {1000 * times['grade'] / size:.0f} ms a submission, peak memory "
            f"{peak:.0f} MB"
        )
