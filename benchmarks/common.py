"""Timers, and simulated classes."""

import json
import random
import statistics
import subprocess
import time
import zipfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from autograde.classroom.demo import simulation


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def duration(cell: Any) -> float:
    """Of a cell that has run in a kernel."""
    began, ended = (
        datetime.fromisoformat(cell.metadata.execution[f"iopub.status.{s}"])
        for s in ("busy", "idle")
    )
    return (ended - began).total_seconds()


def run(folder: Path, *command: str, **options: Any) -> float:
    """The wall time of a whole command, from a cold start."""
    return seconds(
        lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True, **options)
    )


def submissions(assignment: str, size: int) -> dict[str, str]:
    """Notebooks that differ in their mistakes, and in a comment in every answer."""
    rng, made = random.Random(size), {}
    for number in range(size):
        notebook = simulation.student(assignment, rng)
        for cell in notebook["cells"]:
            if simulation.label(cell).endswith("_answer"):
                source = "".join(cell["source"])
                cell["source"] = (
                    f"{source}\n{'//' if source.startswith('%%stan') else '#'} {number}"
                )
        made[f"{number:05}"] = json.dumps(notebook)
    return made


def our_class(folder: Path, assignment: str, work: dict[str, str]) -> dict[str, float]:
    """Make a class that is ready to grade, and give the time of each command."""
    times = {"init": run(folder.parent, "bayes-course", "init", folder.name)}
    times["release"] = run(folder, "bayes-course", "release", assignment, "--due", "2027-02-01")
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for student, text in work.items():
            archive.writestr(f"HW_{student}_attempt_2027-02-01-12-00-00_{assignment}.ipynb", text)
    return times | {"collect": run(folder, "bayes-course", "collect", assignment, "download.zip")}


def stock_class(folder: Path, assignment: str, work: dict[str, str]) -> None:
    """The same class in nbgrader, with no configuration at all."""
    files = {Path("submitted", student): text for student, text in work.items()}
    files[Path("source")] = json.dumps(simulation.read("solutions", assignment))
    for place, text in files.items():
        (folder / place / assignment).mkdir(parents=True)
        (folder / place / assignment / f"{assignment}.ipynb").write_text(text)
    run(folder, "nbgrader", "generate_assignment", assignment)


def full_marks(folder: Path, assignment: str) -> dict[str, list[str]]:
    """The questions that each student got right. Stock nbgrader gives the others no credit."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        return {
            work.student_id: sorted(
                g.name for g in work.notebooks[0].grades if g.score == g.max_score
            )
            for work in book.assignment_submissions(assignment)
        }
