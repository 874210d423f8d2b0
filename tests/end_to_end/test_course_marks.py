"""Every shipped assignment, graded: the solution, the blank copy and every known mistake."""

import json
import subprocess

import nbformat
import pytest
from nbgrader.api import Gradebook

from autograde import exercises
from autograde.classroom.demo import simulation
from tests.support import classes
from tests.support.catalog import ASSIGNMENTS, other_answers

pytestmark = pytest.mark.xdist_group("marks")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    parent = tmp_path_factory.mktemp("marks")
    classes.command(parent, "init", "class")
    subprocess.run(["nbgrader", "generate_assignment", "*"], cwd=parent / "class", check=True)
    return parent / "class"


def hand_in(folder, assignment, student, notebook):
    classes.hand_in(folder, student, {f"{assignment}.ipynb": json.dumps(notebook)}, assignment)


def only_answers(notebook):
    """Declared mistakes need none of the teaching cells, and some of those take seconds."""
    return notebook | {
        "cells": [c for c in notebook["cells"] if simulation.label(c) or c["cell_type"] != "code"]
    }


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_full_marks_for_the_solution_and_none_for_a_blank_or_a_mistake(folder, assignment):
    declared = exercises.of(assignment)
    hand_in(folder, assignment, "right", simulation.worked(assignment, {}))
    hand_in(folder, assignment, "blank", simulation.read("lessons", assignment))
    made = {}
    for turn in range(max(len(exercise.mistakes) for exercise in declared.values())):
        made[f"wrong-{turn}"] = {
            n: e.mistakes[turn] for n, e in declared.items() if turn < len(e.mistakes)
        }
        answers = {n: simulation.mistaken(declared[n], m) for n, m in made[f"wrong-{turn}"].items()}
        notebook = simulation.worked(assignment, dict.fromkeys(declared) | answers)
        hand_in(folder, assignment, f"wrong-{turn}", only_answers(notebook))
    classes.command(folder, "grade", assignment)

    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        right = book.find_submission(assignment, "right")
        assert right.score == right.max_code_score, classes.stored(folder, "right", assignment)
        assert {
            book.find_submission(assignment, student).score for student in ("blank", *made)
        } == {0}
    assert classes.stored(folder, "right", assignment)["flags"] == []
    for student, mistakes in made.items():
        found = classes.stored(folder, student, assignment)["questions"][assignment]
        assert {name: found[name]["mistake"] for name in mistakes} == {
            n: m.name for n, m in mistakes.items()
        }


def test_stock_nbgrader_gives_the_same_marks(tmp_path):
    """With its own configuration and a real kernel, where %check has to raise to be noticed."""
    assignment = "02-grid-approximation"
    declared = exercises.of(assignment)
    classes.author(
        tmp_path,
        assignment,
        nbformat.reads(json.dumps(simulation.read("solutions", assignment)), 4).cells,
        "source",
    )
    wrong = {
        name: simulation.mistaken(exercise, exercise.mistakes[0])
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
        for text in other_answers(assignment, "mixture_program").values()
        if "jacobian +=" in text
    )
    answers = dict.fromkeys(exercises.of(assignment)) | {
        "mixture_program": f"%%stan mixture_program\n{program}"
    }
    hand_in(folder, assignment, "compiled", only_answers(simulation.worked(assignment, answers)))
    classes.command(folder, "grade", assignment, "--student", "compiled")
    assert (
        classes.stored(folder, "compiled", assignment)["questions"][assignment]["mixture_program"][
            "score"
        ]
        > 0
    )
