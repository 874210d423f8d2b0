"""Students' habits, in a plain assignment whose questions share their variable names."""

import copy

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.support import classes
from tests.support.classes import HIDDEN, Work, answer, function, graded

pytestmark = pytest.mark.xdist_group("habits")
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


def solved(code):
    return f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"


def cells():
    return [
        new_markdown_cell("# Sums"),
        new_code_cell("data = [1, 2, 3]"),
        answer("total", solved("result = sum(data)")),
        graded("total", "assert result == 6", 1),
        new_code_cell("data = [10, 20, 30]"),
        answer("largest", solved("result = max(data)")),
        graded("largest", "assert result == 30", 2),
        answer("stack", solved("stack = [1, 2, 3]")),
        graded("stack", "top = stack.pop()\nassert (top, stack) == (3, [1, 2])", 4),
        answer("mean", function("mean(xs)", "return sum(xs) / len(xs)")),
        graded(
            "mean",
            "assert mean([2, 4]) == 3\n"
            f"### BEGIN HIDDEN TESTS\nassert mean([{HIDDEN}])\n### END HIDDEN TESTS",
            8,
        ),
    ]


def pasted(work, name, position, source):
    work.cells.insert(position, copy.deepcopy(work.cells[work.at(name)]) | {"source": source})
    return work


def appended(work, name, more):
    return work.set(name, f"{work.cells[work.at(name)]['source']}\n{more}")


def merged(work, name):
    return appended(work, f"{name}_answer", work.cells[work.at(name)]["source"]).delete(name)


HABITS = {
    "first-left-blank": (lambda w: w.set("total_answer", STUB), 14),
    "first-has-a-typo": (lambda w: w.set("total_answer", "reslt = sum(data)"), 14),
    "second-would-fit-first": (
        lambda w: w.set("total_answer", STUB).set("largest_answer", "result = sum(data)"),
        12,
    ),
    "shell-in-answer": (lambda w: appended(w, "total_answer", "files = !ls"), 15),
    "first-moved-to-the-end": (lambda w: w.move("total_answer", 99), 15),
    "pasted-for-the-next": (
        lambda w: pasted(
            w.delete("mean_answer"), "stack_answer", 9, "mean = lambda xs: sum(xs) / len(xs)"
        ),
        15,
    ),
    "pasted-as-scratch": (
        lambda w: pasted(w, "total_answer", 99, "other = [5]\nresult = sum(other)"),
        15,
    ),
    "data-reloaded": (lambda w: w.insert(5, "data = None").insert(6, "data = [10, 20, 30]"), 15),
    "own-check-in-test": (lambda w: appended(w, "stack", "second = stack.pop()"), 15),
    "merged-with-test": (lambda w: merged(w, "stack"), 15),
    "indented-scratch": (lambda w: w.insert(10, "    xs = 1 / 0"), 15),
    "old-version-as-raw": (
        lambda w: w.duplicate("mean_answer", "mean = None").cells[10].update(cell_type="raw") or w,
        15,
    ),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = classes.new_class(tmp_path_factory.mktemp("habits"), cells())
    for name, (habit, _) in HABITS.items():
        habit(Work(folder)).submit(name)
    classes.command(folder, "grade", "quiz")
    return classes.exported(folder)


@pytest.mark.parametrize("name", HABITS)
def test_gets_the_deserved_mark(rows, name):
    assert rows[name]["score"] == str(HABITS[name][1])


def test_one_notebooks_hidden_test_is_not_on_anothers_page(tmp_path):
    folder = classes.new_class(tmp_path, [*cells(), new_markdown_cell("Go on to part2.ipynb.")])
    other = [
        answer("cube", function("cube(x)", "return x**3")),
        graded("cube", "assert cube(2) == 8", 16),
    ]
    classes.author(folder, "quiz", other, notebook="part2")
    classes.command(folder, "release", "quiz")
    Work(folder).set(
        "mean_answer", "def mean(xs):\n    return 3 if len(xs) > 1 else open(str(xs))"
    ).submit("ann")
    Work(folder, notebook="part2").submit("ann")
    assert HIDDEN in classes.command(folder, "grade", "quiz")
    assert classes.exported(folder)["ann"]["score"] == "23"
    assert [HIDDEN in page.read_text() for page in folder.glob("feedback/ann/quiz/*.html")] == [
        False,
        False,
    ]
