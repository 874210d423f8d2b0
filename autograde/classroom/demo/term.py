"""A simulated class, taken through every step of an assignment."""

import contextlib
import json
import random
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from autograde.classroom import setup
from autograde.classroom.batch import grade
from autograde.classroom.demo import simulation
from autograde.classroom.demo.writing import ASSIGNMENT
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake.collect import collect
from autograde.classroom.publish.export import export
from autograde.classroom.publish.hand_back import hand_back
from autograde.classroom.publish.report import report
from autograde.classroom.publish.similar import similar
from autograde.classroom.release import release

STUDENTS, DUE = 30, datetime(2027, 2, 1, 17)


def demo(place: Path, confined: bool) -> Iterator[str]:
    """Yields each command that an instructor would type, and what it says."""
    yield f"$ bayes-course init {place}"
    setup.init(place)
    yield f"A simulated class of {STUDENTS}. None of these students is real."
    with contextlib.chdir(place):
        config = Path("jupyter_config.py")
        config.write_text(config.read_text("utf-8").replace("per_day = 0", "per_day = 10"), "utf-8")
        folder = ClassFolder.here()
        yield f"$ bayes-course release {ASSIGNMENT} --due '{DUE:%Y-%m-%d %H:%M}'"
        yield from release(folder, ASSIGNMENT, str(DUE), confined=confined)
        yield f"$ bayes-course collect {ASSIGNMENT} simulated-download.zip"
        yield from collect(folder, ASSIGNMENT, _download(Path("simulated-download.zip")))
        yield f"$ bayes-course grade {ASSIGNMENT}"
        yield from grade(folder, ASSIGNMENT, jobs=None, confined=confined).lines()
        yield f"$ bayes-course return {ASSIGNMENT}"
        yield from hand_back(folder, ASSIGNMENT)
        yield f"$ bayes-course export {ASSIGNMENT} --to grades.csv"
        yield export(folder, ASSIGNMENT, Path("grades.csv"))[0]
        yield f"$ bayes-course similar {ASSIGNMENT} --to similar.csv"
        yield similar(folder, ASSIGNMENT, Path("similar.csv"))[0]
        yield f"$ bayes-course report {ASSIGNMENT}"
        yield f"Open {report(folder, ASSIGNMENT).as_uri()}"
        yield f"To mark the written answers: cd {place} && bayes-course mark {ASSIGNMENT}"


def _download(path: Path) -> Path:
    """As Blackboard would name the files. One student copies another, and one the solution."""
    rng = random.Random(2027)
    notebooks = [simulation.student(ASSIGNMENT, rng) for _ in range(STUDENTS)]
    notebooks[16] = simulation.copied(notebooks[7], rng)
    notebooks[25] = simulation.read("solutions", ASSIGNMENT)
    with zipfile.ZipFile(path, "w") as archive:
        for number, notebook in enumerate(notebooks):
            if number < len(simulation.ACCIDENTS):
                simulation.ACCIDENTS[number](notebook)
            text = json.dumps(notebook)
            time = DUE + timedelta(hours=rng.uniform(-72, 8))
            file = f"{ASSIGNMENT} (1).ipynb" if number == 10 else f"{ASSIGNMENT}.ipynb"
            if number == 20:  # an upload that was cut short
                text = text[: len(text) // 2]
            entry = f"Homework_simulated-{number + 1:02}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{file}"
            archive.writestr(entry, text)
    return path
