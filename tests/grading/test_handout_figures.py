"""A figure that the handout has drawn is not drawn again, and no other is taken for it."""

import base64
import dataclasses
import json

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from nbformat.v4 import new_code_cell

from autograde.classroom import snapshots, workers
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.jobs import for_grading
from autograde.grading import handout_figures
from autograde.grading.execution.figures import fingerprint
from autograde.grading.submission import grade_submission
from tests.support.classes import answer, graded
from tests.support.term import solved


def axes():
    ax = Figure().subplots()
    ax.plot([0, 1, 2], [1, 3, 2], label="line")
    ax.figure.colorbar(ax.pcolormesh(np.eye(2)))
    return ax


def own_label(value, position):
    return f"{value}!"


EDITS = {
    "a value": lambda ax: ax.lines[0].set_ydata([1, 3, 2.0001]),
    "a cell of the mesh": lambda ax: ax.collections[0].set_array(np.ones((2, 2))),
    "a colour": lambda ax: ax.lines[0].set_color("red"),
    "a label": lambda ax: ax.set_xlabel("x"),
    "a limit": lambda ax: ax.set_xlim(0, 1),
    "a scale": lambda ax: ax.set_yscale("log"),
    "a legend": lambda ax: ax.legend(),
    "the place": lambda ax: ax.set_position((0.2, 0.2, 0.5, 0.5)),
    "the size": lambda ax: ax.figure.set_size_inches(3, 3),
    "the resolution": lambda ax: ax.figure.set_dpi(50),
    "a transform": lambda ax: ax.lines[0].set_transform(ax.transAxes),
    "a setting": lambda ax: mpl.rcParams.update({"savefig.transparent": True}),
}


@pytest.mark.parametrize("edit", EDITS)
def test_any_change_gives_another_fingerprint(edit):
    before, ax = fingerprint(axes().figure), axes()
    assert fingerprint(ax.figure) == before is not None
    with mpl.rc_context():
        EDITS[edit](ax := axes())
        assert fingerprint(ax.figure) not in (before, None)


@pytest.mark.parametrize("function", [own_label, lambda value, position: "?"])
def test_a_figure_that_holds_the_students_code_has_none(function):
    (ax := axes()).xaxis.set_major_formatter(FuncFormatter(function))
    assert fingerprint(ax.figure) is None


def pictures(notebook):
    outputs = (out for cell in json.loads(notebook)["cells"] for out in cell.get("outputs", []))
    return [out["data"]["image/png"] for out in outputs if "image/png" in out.get("data", {})]


def test_each_student_gets_the_pictures_that_their_own_notebook_makes(term):
    plot = "import matplotlib.pyplot as plt\nplt.plot(heights)\nplt.show()"
    hidden = "### BEGIN HIDDEN TESTS\nplt.bar(1, 1)\nplt.show()\n### END HIDDEN TESTS"
    cells = [new_code_cell("heights = [1, 2]"), answer("n", solved("n = 1")), new_code_cell(plot)]
    term.write([*cells, graded("n", f"assert n == 1\n{hidden}", 1)])
    term.release()
    term.work().set("n_answer", "n = 1\nheights = [2, 1]").submit("other")
    for number in range(workers.MANY):
        term.work().submit(f"s{number}")
    term.grade()

    job = for_grading(term.folder, snapshots.stored(term.folder, "quiz"), True)
    (key,) = handout_figures.draw(job)["quiz"]  # and not the hidden test's
    stand_in = base64.b64encode(b"the handout's").decode()
    marked = dataclasses.replace(job, figures={"quiz": {key: stand_in}})
    for student, is_reused in {"s9": True, "other": False}.items():
        work = load_submission(term.folder, "quiz", student)
        stored = (term.root / "autograded" / student / "quiz/quiz.ipynb").read_bytes()
        assert pictures(stored) == pictures(grade_submission(job, work).notebooks["quiz"])
        assert (stand_in in pictures(grade_submission(marked, work).notebooks["quiz"])) == is_reused
