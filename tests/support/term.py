"""A class whose commands are called in this process, which spares each its start-up."""

import contextlib
import csv
import shutil

import nbformat
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI

from autograde.classroom import batch, release
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake.collect import collect
from autograde.classroom.marks.extensions import extend
from autograde.classroom.publish.export import export
from autograde.classroom.publish.hand_back import hand_back
from tests.support import classes, notebooks
from tests.support.classes import answer, graded

IMPORTS = """import numpy as np
import pandas as pd
from scipy import stats
from autograde.assignment import given
from autograde.checker import *
"""


def solved(code):
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def exercise(name, code, points=4):
    return [answer(name, solved(code)), graded(name, f"%check {name}", points)]


class Term:
    def __init__(self, root):
        self.root = root

    @property
    def folder(self):
        with contextlib.chdir(self.root):
            return ClassFolder.here()

    def configure(self, line):
        with (self.root / "jupyter_config.py").open("a") as config:
            config.write(f"{line}\n")

    def write(self, cells, declarations=None, files=(), name="quiz", setup=True):
        first = [new_code_cell("%load_ext autograde\nimport numpy as np\nfrom scipy import stats")]
        classes.author(self.root, name, (first if setup else []) + cells)
        own = {"exercises.py": IMPORTS + declarations} if declarations else {}
        for file, text in (own | dict(files)).items():
            (self.root / "solutions" / name / file).parent.mkdir(exist_ok=True)
            (self.root / "solutions" / name / file).write_text(text)

    def release(self, name="quiz", **options):
        return "\n".join(release.release(self.folder, name, **options))

    def collect(self, download=None, name="quiz"):
        return "\n".join(collect(self.folder, name, download))

    def grade(self, name="quiz", **options):
        return "\n".join(batch.grade(self.folder, name, **options).lines())

    def extend(self, student, until, name="quiz"):
        return extend(self.folder, name, student, until)

    def hand_back(self, name="quiz"):
        return "\n".join(hand_back(self.folder, name))

    def export(self, *options, name="quiz"):
        return "\n".join(export(self.folder, name, self.root / "out.csv", *options))

    def rows(self, name="quiz"):
        self.export(name=name)
        with (self.root / "out.csv").open(newline="", encoding="utf-8") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def scores(self, name="quiz"):
        return {student: row["score"] for student, row in self.rows(name).items()}

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root}/gradebook.db")

    def formgrader(self):
        """What its buttons call."""
        return NbGraderAPI(config=self.folder.config)

    def work(self, name="quiz"):
        return classes.Work(self.root, name)

    def handed_out(self, name="quiz"):
        """The text of every file that a student can get, by its name."""
        places = [self.root / "lessons" / name, *self.root.glob(f"exchange/*/outbound/{name}")]
        files = [(place, file) for place in places for file in place.rglob("*") if file.is_file()]
        texts = {}
        for place, file in files:
            key = file.relative_to(place).as_posix()
            texts[key] = texts.get(key, "") + file.read_text(errors="replace")
        return texts

    def cards(self, work, home):
        """What a student sees on running their copy in a real kernel, by exercise."""
        shutil.copytree(self.root / "lessons" / work.assignment, home, dirs_exist_ok=True)
        ran = notebooks.execute(nbformat.from_dict(work.notebook), home)
        assert notebooks.errors(ran) == []
        return {
            cell.source.split()[1]: cell.outputs[0].data["text/plain"]
            for cell in ran.cells
            if cell.source.startswith("%check")
        }
