"""Lessons 9 to 12 and homework 4: how their cells may be run, and what they keep back."""

import copy

import pytest

from course import stan
from tests.support import notebooks
from tests.support.catalog import declared

MIXTURE = "09-gaussian-mixture"
LESSONS = [MIXTURE, "10-model-checking", "11-hierarchical", "12-regression", "hw4-mixture"]


def is_given(cell):
    return cell.cell_type == "code" and "nbgrader" not in cell.metadata


def shown(cell):
    """What it printed, and its tables and pictures. Stan's log has the time of day in it."""
    printed = "".join(out.text for out in cell.outputs if out.get("name") == "stdout")
    data = [out.data for out in cell.outputs if "data" in out]
    return printed, [one.get("image/png", one["text/plain"]) for one in data]


def printed(notebook):
    cells = (cell for cell in notebook.cells if is_given(cell))
    text = "\n".join(cell.source for cell in notebook.cells if "nbgrader" not in cell.metadata)
    return text + "\n".join(shown(cell)[0] for cell in cells)


@pytest.fixture(
    scope="module", params=[pytest.param(a, marks=pytest.mark.xdist_group(a)) for a in LESSONS]
)
def run_twice(request, tmp_path_factory):
    """The student's copy from the top, and then each given cell again, from the bottom."""
    notebook = notebooks.read("lessons", request.param)
    for name in notebooks.compiled_programs(notebook):
        stan.model(name)  # or the first run alone would show the progress of the compile
    first = [
        cell
        for cell in notebook.cells
        if is_given(cell) and "%load_ext" not in cell.source and "process_time" not in cell.source
    ]
    again = copy.deepcopy(first)
    for cell in again:
        cell.id += "-again"
    notebook.cells += reversed(again)
    ran = notebooks.execute(notebook, tmp_path_factory.mktemp("twice"))
    return request.param, ran, zip(first, again, strict=True)


def test_a_cell_shows_the_same_whenever_it_is_run(run_twice):
    _, ran, pairs = run_twice
    assert notebooks.errors(ran) == []
    assert [first.source for first, again in pairs if shown(first) != shown(again)] == []


KEPT_BACK = {
    MIXTURE: ["inv_gamma_lpdf(", "log_sum_exp(terms);", "simplex[K] alpha", "for draw in zip("],
    "10-model-checking": ["for row in", "student_t_lpdf(", "poisson_lpmf(y[i]"],
    "11-hierarchical": ["mu + tau * z", "square(sigma) + square(tau)", "-log(tau)"],
    "12-regression": ["logit(0.1)", "log(dose_new)", "beta * (x - 1)"],
    "hw4-mixture": ["log_sum_exp(", "softmax(", "terms[label[i]]"],
}


def test_the_heart_of_an_answer_is_neither_written_out_nor_printed(run_twice):
    assignment, ran, _ = run_twice
    assert [code for code in KEPT_BACK[assignment] if code in printed(ran)] == []


def sittings():
    notebook = notebooks.read("solutions", MIXTURE)
    (start,) = (i for i, cell in enumerate(notebook.cells) if "# Second sitting" in cell.source)
    return notebook, notebook.cells[:start], notebook.cells[start:]


def test_neither_sitting_is_longer_than_a_lesson():
    _, first, second = sittings()
    assert max(len(first), len(second)) <= 70


def test_the_second_sitting_runs_on_a_new_kernel(tmp_path):
    notebook, _, notebook.cells = sittings()
    ran = notebooks.execute(notebook, tmp_path)
    names = list(declared(MIXTURE))
    assert notebooks.errors(ran) == []
    later = names[names.index("mixture_program") + 1 :]
    assert notebooks.card_states(ran) == dict.fromkeys(later, "passed")
