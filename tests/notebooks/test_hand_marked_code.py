"""Code that a person marks: its stub, its guide, and the outputs that were saved with it."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from autograde.assignment.cells import Cell
from autograde.classroom.adapter.stubs import RunnableStubs
from autograde.classroom.marks.marking.guides import guide_in, items_in
from autograde.grading.notebook import as_notebook
from autograde.grading.running import Outcome
from autograde.grading.saved import NOTE, with_saved_outputs

BY_HAND = {"grade": True, "solution": True, "points": 2, "grade_id": "mine", "schema_version": 3}


@pytest.mark.parametrize(("given", "stub"), [("1", "# YOUR CODE HERE"), ("print(x)", "x = ...")])
def test_a_stub_sets_a_name_only_if_a_given_cell_needs_it(given, stub):
    answer = new_code_cell("### BEGIN SOLUTION\nx = 2\n### END SOLUTION")
    answer.metadata.nbgrader = BY_HAND
    notebook, _ = RunnableStubs().preprocess(new_notebook(cells=[answer, new_code_cell(given)]), {})
    assert notebook.cells[0].source == stub


@pytest.mark.parametrize("mark", ["#", "//"])
def test_the_guide_is_in_comments(mark):
    lines = ["@ - no item", "x = 1", "@ Marking guide.", "@ - A", "@   goes on", "@ - B"]
    source = "\n".join([*lines, "@ END SOLUTION"]).replace("@", mark)
    items = items_in(guide_in(Cell("code", source, nbgrader=BY_HAND)), 2)
    assert [(item.text, item.points) for item in items] == [("A goes on", 1), ("B", 1)]


def ran(source, **fields):
    return Outcome(Cell("code", source), source, **fields)


def saved(*cells):
    written = [{"cell_type": "code", "source": code, "outputs": outputs} for code, outputs in cells]
    return json.dumps({"cells": written}).encode()


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": [text]}


def test_a_cell_that_was_stopped_shows_why_and_then_what_was_saved():
    outcomes = [ran("show()"), ran("fit()", lost="used too much memory"), ran("show()")]
    notebook = saved(
        *((code, [printed(str(i))]) for i, code in enumerate(["show()", "fit()", "show()"]))
    )
    shown, (flag,) = with_saved_outputs(outcomes, notebook)
    cells = json.loads(as_notebook(shown, shown, {}))["cells"]
    assert [[out.get("text") or out["ename"] for out in cell["outputs"]] for cell in cells] == [
        [],
        ["Stopped", NOTE, "1"],
        [NOTE, "2"],
    ]
    assert "fit()" in flag


@pytest.mark.parametrize(
    "outputs", [[{"output_type": "error", "ename": "ZeroDivisionError"}], [], None, [7]]
)
def test_an_error_that_the_student_had_too_or_nothing_saved_changes_nothing(outputs):
    outcomes = [ran("1 / 0", error="ZeroDivisionError: division by zero")]
    assert with_saved_outputs(outcomes, saved(("1 / 0", outputs))) == (outcomes, [])


def test_saved_outputs_are_made_inert_and_kept_within_the_limits():
    table = {"data": {"text/html": ["<b>5</b>", "<script>draw()</script>"]}}
    huge = {"data": {"image/png": "A" * 6_000_000}}
    (shown,), _ = with_saved_outputs([ran("f()", error="OSError")], saved(("f()", [table, huge])))
    _, kept, rest = shown.outputs
    assert kept["data"]["text/html"] == "<b>5</b>" and "left out" in rest["text"]
