"""Small classes to grade, driven through the real command."""

import contextlib
import copy
import csv
import json
import sqlite3
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.api import Gradebook

from autograde.classroom import setup
from autograde.classroom.demo.simulation import label
from tests.support.lab import COMMAND

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
HIDDEN = "8675309"  # appears only in a hidden test
SLOW = {"IPython", "jupyter_server", "matplotlib", "nbconvert", "nbformat", "requests", "scipy"}
LIST_IMPORTS = """
import atexit, sys
atexit.register(lambda: print(*sys.modules))
from autograde.cli import main
main()
"""


def command(folder, *arguments, ok=True, **options):
    done = subprocess.run(
        [COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True, **options
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def python(folder, *arguments):
    done = subprocess.run([sys.executable, "-c", *arguments], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def slow_imports(folder, *arguments):
    return SLOW & set(python(folder, LIST_IMPORTS, *arguments).split())


def _labelled(cell, name, **fields):
    blank = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
    cell.metadata.nbgrader = blank | {"grade_id": name} | fields
    return cell


def answer(name, source):
    return _labelled(new_code_cell(source), f"{name}_answer", solution=True)


def graded(name, source, points):
    return _labelled(new_code_cell(source), name, grade=True, locked=True, points=points)


def written(name, source, points):
    return _labelled(new_markdown_cell(source), name, grade=True, solution=True, points=points)


def function(signature, body):
    return f"def {signature}:\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"


def quiz():
    """Two course exercises, two plain tests and a written answer: 1 + 2 + 4 + 8 + 16 points."""
    return [
        new_markdown_cell("# Quiz\nOn grids, with $\\theta_1 < \\theta_2$."),
        new_code_cell("%load_ext autograde\nimport numpy as np"),
        new_markdown_cell("Write `make_grid`."),
        answer(
            "make_grid",
            function(
                "make_grid(low, high, delta)",
                "steps = round((high - low) / delta)\n    return np.linspace(low, high, steps + 1)",
            ),
        ),
        graded("make_grid", "%check make_grid", 1),
        new_markdown_cell("Write `normalize_density`."),
        answer(
            "normalize_density",
            function(
                "normalize_density(values, delta)", "return values / (np.sum(values) * delta)"
            ),
        ),
        graded("normalize_density", "%check normalize_density", 2),
        new_markdown_cell("Find the width of a grid from 0 to 2."),
        answer(
            "width",
            "### BEGIN SOLUTION\npoints = make_grid(0, 2, 0.5)\nwidth = np.ptp(points)\n"
            "### END SOLUTION",
        ),
        graded("width", "width == 2", 4),
        new_markdown_cell("Write `square`."),
        answer("square", function("square(x)", "return x * x")),
        graded(
            "square",
            f"assert square(2) == 4\n### BEGIN HIDDEN TESTS\n"
            f"assert square({HIDDEN}) == {HIDDEN}**2\n### END HIDDEN TESTS",
            8,
        ),
        new_markdown_cell("Why normalise?"),
        written("why", "Marking guide: the area must be one.", 16),
    ]


def author(folder, name, cells, source="solutions", notebook=None):
    (folder / source / name).mkdir(parents=True, exist_ok=True)
    nbformat.write(
        new_notebook(cells=cells, metadata=KERNEL),
        folder / source / name / f"{notebook or name}.ipynb",
    )


def new_class(parent, cells=None, settings="", release=()):
    """A class with `quiz` released."""
    folder = parent / "clàss one"
    setup.init(folder, "Europe/Helsinki")
    with (folder / "jupyter_config.py").open("a") as config:
        config.write(settings + "\n")
    author(folder, "quiz", cells or quiz())
    command(folder, "release", "quiz", *release)
    return folder


class Work:
    """A student's copy, with every code answer right, to be edited by chained calls."""

    def __init__(self, folder, name="quiz", source="solutions", release="lessons", notebook=None):
        self.file = f"{notebook or name}.ipynb"
        self.assignment, self.folder = name, folder
        self.blank = (folder / release / name / self.file).read_text()
        self.notebook = json.loads(self.blank)
        solution = json.loads((folder / source / name / self.file).read_text())
        right = {label(cell): "".join(cell["source"]) for cell in solution["cells"]}
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
            if label(cell).endswith("_answer"):
                lines = right[label(cell)].splitlines()
                cell["source"] = "\n".join(line for line in lines if "SOLUTION" not in line)

    @property
    def cells(self):
        return self.notebook["cells"]

    def at(self, name):
        return [label(cell) for cell in self.cells].index(name)

    def set(self, name, source):
        self.cells[self.at(name)]["source"] = source
        return self

    def insert(self, position, source, kind="code"):
        cell = new_code_cell(source) if kind == "code" else new_markdown_cell(source)
        self.cells.insert(position, cell)
        return self

    def duplicate(self, name, source=None):
        twin = copy.deepcopy(self.cells[self.at(name)])
        self.cells.insert(self.at(name) + 1, twin | {"source": source or twin["source"]})
        return self

    def split(self, name, line):
        lines = self.cells[self.at(name)]["source"].split("\n")
        return self.duplicate(name, "\n".join(lines[line:])).set(name, "\n".join(lines[:line]))

    def move(self, name, position):
        self.cells.insert(position, self.cells.pop(self.at(name)))
        return self

    def delete(self, name):
        del self.cells[self.at(name)]
        return self

    def strip(self, ids=False):
        for cell in self.cells:
            cell["metadata"] = {}
            if ids:
                del cell["id"]
        return self

    def text(self):
        return json.dumps(self.notebook)

    def submit(self, student):
        hand_in(self.folder, student, {self.file: self.text()}, self.assignment)


def hand_in(folder, student, files, assignment="quiz"):
    for name, content in files.items():
        path = folder / "submitted" / student / assignment / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def exported(folder, assignment="quiz"):
    command(folder, "export", assignment, "--to", "grades.csv")
    with (folder / "grades.csv").open(newline="", encoding="utf-8") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def feedback(folder, student, assignment="quiz"):
    return (folder / "feedback" / student / assignment / f"{assignment}.html").read_text()


def stored(folder, student, assignment="quiz"):
    """The result in the student's record."""
    with contextlib.closing(sqlite3.connect(folder / "gradebook.db")) as db:
        (text,) = db.execute(
            "select record from bayes_course_record join assignment on assignment_id = id "
            "where student_id = ? and name = ?",
            (student, assignment),
        ).fetchone()
    return json.loads(text)["result"]


def mark(folder, student, cell, score, comment=None, assignment="quiz"):
    """As Formgrader's own handlers do it."""
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        grade = book.find_grade(cell, assignment, assignment, student)
        grade.manual_score = score
        grade.needs_manual_grade = score is None and grade.auto_score is None
        if comment:
            book.find_comment(cell, assignment, assignment, student).manual_comment = comment
        book.db.commit()


def snapshot(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.suffix != ".lock"}
