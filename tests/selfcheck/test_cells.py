"""A check in a kernel speaks of the answer cell as it last ran."""

import pytest
from IPython.core.interactiveshell import InteractiveShell

import autograde
from autograde.assignment import catalog
from autograde.checker import withheld
from autograde.student.checking import Checks
from tests.support.answers import notebook

NAME = "weights_to_probabilities"
RIGHT = f"def {NAME}(weights):\n    return weights / np.sum(weights)"
STUB = f"def {NAME}(weights):\n    raise NotImplementedError()"


@pytest.fixture
def kernel():
    shell = InteractiveShell(user_ns=notebook(), config=None, history_load_length=0)
    checks, declared = Checks(shell), catalog.of("00-start-here")

    def after(*cells, name=NAME, is_withheld=False):
        for cell in cells:
            cell_id, source = cell if isinstance(cell, tuple) else (None, cell)
            shell.run_cell(source, store_history=False, cell_id=cell_id)
        exercise = declared.exercises[name]
        if is_withheld:
            return checks.look_over(name, withheld.outline(exercise, 1))
        return checks.judge(declared, exercise)

    return after


@pytest.mark.parametrize("is_withheld", [False, True])
@pytest.mark.parametrize(
    ("broken", "mistake"),
    [
        ("x = 1\nsix_in_four_rolls = 1 - nosix", "unknown_name"),
        ("x = 1\nsix_in_four_rolls = 1 -", "syntax"),
    ],
)
def test_a_cell_that_raised_does_not_pass_on_its_older_value(kernel, broken, mistake, is_withheld):
    right, options = "six_in_four_rolls = 1 - (5 / 6) ** 4", {"name": "six_in_four_rolls"}
    verdict = kernel(right, broken, is_withheld=is_withheld, **options)
    assert (verdict.state, verdict.mistake, verdict.line) == ("failed", mistake, 2)
    assert kernel(right, **options).passed


def test_an_error_after_the_answer_is_set_costs_nothing_as_in_grading(kernel):
    assert kernel(f"{RIGHT}\nprint({NAME}(nothing))", "1 / 0").passed


@pytest.mark.parametrize(
    "cells",
    [
        [STUB, RIGHT.replace("ities", "ites")],
        [RIGHT.replace("ities", "ites")],
        [("a", RIGHT), ("a", RIGHT.replace("ities", "ites"))],
        [("a", STUB), ("a", RIGHT.replace(NAME, "f"))],
    ],
)
def test_a_misspelt_name_is_told(kernel, cells):
    verdict = kernel(*cells)
    assert (verdict.mistake, verdict.line) == ("misnamed", 1) and "Replace" not in verdict.message


def test_an_experiment_under_a_similar_name_leaves_the_answer_alone(kernel):
    assert kernel(("a", RIGHT), ("b", f"{NAME}2 = 1")).passed


def test_a_cell_that_rebinds_what_it_reads_is_searched_from_where_it_started(kernel):
    verdict = kernel("p = 5 / 6", "p = p ** 4\nsix_in_four_rolls = 1 + p", name="six_in_four_rolls")
    assert (verdict.mistake, verdict.line) == ("wrong_operator", 2)


def test_a_value_left_over_from_other_variables_is_to_be_run_again(kernel):
    verdict = kernel(
        "k = 7", "six_in_four_rolls = 1 - (5 / 6) ** k", "k = 4", name="six_in_four_rolls"
    )
    assert verdict.mistake == "not_run_again"


@pytest.mark.parametrize(
    "source", [RIGHT, STUB, "", f"{NAME} = 3", RIGHT.replace("/", "*"), "def f(:"]
)
def test_check_cell_gives_the_verdict_of_the_magic(kernel, source):
    ours, theirs = autograde.check_cell(NAME, source, notebook()), kernel(source)
    assert (ours.passed, ours.credit) == (theirs.passed, theirs.passed)
    if NAME in source:
        assert (ours.message, ours.mistake, ours.line) == (
            theirs.message,
            theirs.mistake,
            theirs.line,
        )


def test_check_cell_keeps_a_marked_choice_secret():
    verdicts = [
        autograde.check_cell("slope_bounded_above", f"slope_bounded_above = {x!r}", {})
        for x in "ab"
    ]
    assert verdicts[0] == verdicts[1] and verdicts[0].state == "recorded"


SIX = "six_in_four_rolls = 1 - (5 / 6) ** 4"


@pytest.mark.parametrize(
    "cells",
    [
        [f"def g(x):\n    return 1 / x\n{SIX}\nprint(g(0))"],
        [f"%%time\n{SIX}\n1 / 0"],
        ["six_in_four_rolls = 1 / 0", f"exec({SIX!r})"],
        [SIX, "six_in_four_rolls == 0.5)"],
        [f"import asyncio\nawait asyncio.sleep(0)\n{SIX}"],
        [f"display(3)\n{SIX}"],
        [f"  x = 1\n  {SIX}"],
        [f"def f():\n    global six_in_four_rolls\n    {SIX}\nf()"],
    ],
)
def test_a_right_value_passes_however_it_was_set(kernel, cells):
    assert kernel(*cells, name="six_in_four_rolls").passed
    assert len(cells) > 1 or autograde.check_cell("six_in_four_rolls", cells[0], {}).passed


def test_a_bad_trial_call_below_a_right_function_costs_nothing(kernel):
    assert kernel(f"{RIGHT}\n{NAME}('abc')").passed
