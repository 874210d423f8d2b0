"""Every shipped assignment, verified by its release and then graded with every known mistake."""

import json
import subprocess

import nbformat
import pytest
from nbgrader.api import Gradebook

from autograde.assignment import catalog
from autograde.classroom.demo import simulation
from tests.support import classes
from tests.support.catalog import ASSIGNMENTS
from tests.support.term import Term

pytestmark = pytest.mark.xdist_group("marks")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    parent = tmp_path_factory.mktemp("marks")
    classes.command(parent, "init", "class")
    (parent / "class/.class-secret").write_text("5eed")  # so the cases are the same on every run
    return parent / "class"


def hand_in(folder, assignment, student, notebook):
    classes.hand_in(folder, student, {f"{assignment}.ipynb": json.dumps(notebook)}, assignment)


def mistaken(assignment, exercise, mistake):
    """A mistake with no source of its own brings all of its declarations into the cell."""
    position = [m is mistake for m in exercise.mistakes].index(True)
    loaded = f"load({catalog.source(assignment)!r}, None).exercises[{exercise.id!r}]"
    return simulation.mistaken(assignment, exercise, mistake) or (
        "from autograde.assignment.declarations import load\n"
        f"{exercise.id} = {loaded}.mistakes[{position}].wrong"
    )


def only_answers(notebook):
    """Declared mistakes need none of the teaching cells, and some of those take seconds."""
    return notebook | {
        "cells": [c for c in notebook["cells"] if simulation.label(c) or c["cell_type"] != "code"]
    }


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_full_marks_for_the_solution_and_for_a_mistake_what_its_self_check_gives(
    folder, assignment
):
    declared = catalog.of(assignment).exercises
    said = Term(folder).release(assignment)  # the solution and the blank copy
    assert f"({assignment}.ipynb)" in said
    made = {}
    for turn in range(max(len(exercise.mistakes) for exercise in declared.values())):
        made[f"wrong-{turn}"] = {
            n: e.mistakes[turn] for n, e in declared.items() if turn < len(e.mistakes)
        }
        answers = {
            n: mistaken(assignment, declared[n], m) for n, m in made[f"wrong-{turn}"].items()
        }
        notebook = simulation.worked(assignment, dict.fromkeys(declared) | answers)
        hand_in(folder, assignment, f"wrong-{turn}", only_answers(notebook))
    Term(folder).grade(assignment)

    for student, mistakes in made.items():
        found = classes.stored(folder, student, assignment)["questions"]
        credits = {
            n: declared[n].check(declared[n].answer(m.wrong)).credit for n, m in mistakes.items()
        }
        assert all(credit < 1 for credit in credits.values())
        earned = {n: round(found[f"{assignment}/{n}"]["points"] * credits[n], 2) for n in credits}
        with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
            (grades,) = (one.grades for one in book.find_submission(assignment, student).notebooks)
            assert {g.name: g.score for g in grades if g.score} == {
                n: x for n, x in earned.items() if x
            }
        assert {name: found[f"{assignment}/{name}"]["mistake"] for name in mistakes} == {
            n: m.name for n, m in mistakes.items()
        }


def test_stock_nbgrader_gives_the_same_marks(tmp_path):
    """With its own configuration and a real kernel, where %check has to raise to be noticed."""
    assignment = "02-grid-approximation"
    declared = catalog.of(assignment).exercises
    classes.author(
        tmp_path,
        assignment,
        nbformat.reads(json.dumps(simulation.read("solutions", assignment)), 4).cells,
        "source",
    )
    wrong = {
        name: mistaken(assignment, exercise, exercise.mistakes[0])
        for name, exercise in declared.items()
    }
    for student, answers in {"right": {}, "blank": dict.fromkeys(declared), "wrong": wrong}.items():
        hand_in(tmp_path, assignment, student, simulation.worked(assignment, answers))
    for step in ("generate_assignment", "autograde"):
        subprocess.run(["nbgrader", step, assignment], cwd=tmp_path, check=True)
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        scores = {
            s.student_id: s.score / s.max_score for s in book.assignment_submissions(assignment)
        }
    assert scores == {"right": 1, "blank": 0, "wrong": 0}


def test_a_program_that_needs_cmdstan_is_compiled_in_the_sandbox(folder):
    assignment = "09-gaussian-mixture"
    (program,) = (
        text
        for text in catalog.of(assignment).exercises["mixture_program"].other_answers
        if "jacobian +=" in text
    )
    answers = dict.fromkeys(catalog.of(assignment).exercises) | {
        "mixture_program": f"%%stan mixture_program\n{program}"
    }
    hand_in(folder, assignment, "compiled", only_answers(simulation.worked(assignment, answers)))
    if not (folder / "lessons" / assignment).exists():
        Term(folder).release(assignment)
    classes.command(folder, "grade", assignment, "--student", "compiled")
    found = classes.stored(folder, "compiled", assignment)["questions"]
    assert found[f"{assignment}/mixture_program"]["score"] > 0
