"""The share of the points that a wrong answer earns."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from autograde.assignment import catalog, declarations
from autograde.assignment.cells import read_cells
from autograde.checker import Function, Mistake, Sampler, StanProgram, Value, close
from autograde.checker.verdict import Verdict
from autograde.grading.running import Outcome
from autograde.grading.scoring import score_test
from autograde.grading.secrecy import for_student

SUMMARY = Value("v", reference=lambda: (2.0, 1.0, 3.0))
NAMED = {"mean": 2.0, "interval": (1.0, 3.0)}
MODEL = """
data { int n; vector[n] x; array[n] int y; }
parameters { real a; real b; }
model {
  a ~ normal(0, 2);
  b ~ normal(0, 1);
  y ~ poisson_log(a + b * x);
}
generated quantities { real ratio = exp(b); }
"""


def counts(rng):
    for n in (8, 15):
        yield {"n": n, "x": rng.normal(size=n), "y": rng.poisson(3, n)}


def with_square(x):
    return x, x**2


def pairs(rng):
    return [{"x": x} for x in (1.0, *rng.uniform(2, 5, 2))]


@pytest.mark.parametrize(
    ("exercise", "answer", "credit"),
    [
        (SUMMARY, (2, 1, 3), 1),
        (SUMMARY, (2, 0.5, 4), 1 / 3),
        (SUMMARY, (2, np.nan, 3), 2 / 3),
        (SUMMARY, (2, 1), 0),
        (SUMMARY, ..., 0),
        (Value("v", reference=SUMMARY.reference, weights={0: 2}), (2, 0, 0), 0.5),
        (Value("v", reference=lambda: NAMED), {"mean": 2, "interval": (1, 4)}, 0.5),
        (Value("v", reference=lambda: NAMED), {"mean": 2}, 0.5),
        (
            Value("v", reference=lambda: pd.Series({"a": 1.0, "b": 2.0})),
            pd.Series({"b": 2, "a": 0}),
            0.5,
        ),
        (Value("v", reference=lambda: np.arange(9.0)), [*range(8), 0], 0),
        (Function("f", reference=with_square, cases=pairs), lambda x: (x, x**3), 0.5),
        (Function("f", reference=with_square, cases=pairs), lambda x: (1, x**3), 0),
    ],
)
def test_parts_count_separately(exercise, answer, credit):
    assert exercise.check(answer).credit == pytest.approx(credit)


@pytest.mark.parametrize(("given", "credit"), [(None, 1 / 3), (0, 0), (0.75, 0.75)])
def test_a_mistakes_credit_takes_the_place_of_the_parts(given, credit):
    mistake = Mistake("wide", lambda: (2, 0, 4), "Too wide.", credit=given)
    verdict = Value("v", reference=SUMMARY.reference, mistakes=[mistake]).check((2, 0, 4))
    assert (verdict.passed, verdict.mistake, verdict.credit) == (
        False,
        "wide",
        pytest.approx(credit),
    )


@pytest.mark.parametrize("credit", [-0.1, 2, 50])
def test_a_credit_is_a_share(credit):
    with pytest.raises(ValueError, match="from 0 to 1"):
        Mistake("m", None, "", credit)


def test_two_mistakes_with_about_the_same_value_are_both_told_and_earn_the_lesser_credit():
    mistakes = [
        Mistake("a", lambda: 1.50, "First.", 0.5),
        Mistake("b", lambda: 1.52, "Second.", 0.25),
    ]
    exercise = Value("v", reference=lambda: 1.0, compare=close(rtol=0.05), mistakes=mistakes)
    verdict = exercise.check(1.51)
    assert "First. Or: Second." in verdict.message and (verdict.mistake, verdict.credit) == (
        None,
        0.25,
    )
    assert exercise.check(1.52).mistake == "b"


@pytest.mark.parametrize(
    ("old", "new", "credit"),
    [
        ("real ratio = exp(b);", "", 2 / 3),
        ("exp(b)", "exp(x[0])", 2 / 3),
        ("normal(0, 2)", "normal(0, 3)", 5 / 6),
        ("real a;", "real<lower=0> a;", 5 / 6),
        ("b * x", "b", 2 / 3),
        ("b", "c", 0),
        ("y ~", "y ~~", 0),
    ],
)
def test_a_stan_programs_parts(old, new, credit):
    exercise = StanProgram("p", reference=MODEL, cases=counts, quantities=["ratio"])
    text = (
        MODEL.replace(old, new) if old != "b" else MODEL.replace(" b", " c").replace("(b)", "(c)")
    )
    assert exercise.check(text).credit == pytest.approx(credit)


def test_what_students_are_given_of_a_program_earns_nothing():
    solved = MODEL.replace(
        "real ratio = exp(b);", "\n// BEGIN SOLUTION\nreal ratio = exp(b);\n// END SOLUTION\n"
    )
    text = (
        "from autograde.checker import StanProgram\n"
        "EXERCISES = [StanProgram('p', quantities=['ratio'], "
        "cases=lambda rng: [{'n': 2, 'x': [1.0, -1.0], 'y': [3, 5]}])]\n"
    )
    cells = [
        cell("%%stan p" + solved, "p_answer", solution=True),
        cell("%check p", "p", grade=True, points=8),
    ]
    source = declarations.standing_alone(text, {"hw": cells})
    exercise = declarations.load(source, None).exercises["p"]
    assert exercise.check(MODEL.replace("exp(b)", "b")).credit == 0


def cell(source, name, **label):
    one = {"cell_type": "code", "source": source, "outputs": [], "execution_count": None}
    one["metadata"] = {"nbgrader": {"grade_id": name, "schema_version": 3, **label}}
    notebook = {"cells": [one], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return read_cells(json.dumps(notebook).encode())[0]


def draws(mean, rng):
    return rng.normal(mean, 1, 5000)


SAMPLER = Sampler("s", reference=draws, cases=lambda rng: [{"mean": 1.0, "rng": rng.spawn(1)[0]}])


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        (lambda mean, rng: stats.norm.rvs(mean, 1, 5000), "other_randomness"),
        (lambda mean, rng: np.random.default_rng(7).normal(mean, 1, 5000), "rng_unused"),
        (
            lambda mean, rng: rng.normal(mean, 0.6, 5000) + stats.norm.rvs(0, 0.8, 5000),
            "other_randomness",
        ),
        (lambda mean, rng: stats.norm.rvs(mean, 1, 5000, random_state=rng), None),
        (lambda mean, rng: rng.spawn(1)[0].normal(mean, 1, 5000), None),
    ],
)
def test_a_sampler_has_to_draw_from_its_generator(answer, mistake):
    verdict = SAMPLER.check(answer)
    assert (verdict.mistake, verdict.credit) == (mistake, 0.75 if mistake else 1)


def test_unless_the_reference_does_not():
    def own(mean, rng):
        return np.random.default_rng(1).normal(mean, 1, 5000)

    def other(mean, rng):
        return np.random.default_rng(2).normal(mean, 1, 5000)

    assert Sampler("s", reference=own, cases=SAMPLER.cases).check(other).passed


@pytest.mark.parametrize(
    ("credits", "error", "score"),
    [([1 / 3], "", 1), ([1, 0.5], "", 2.25), ([0.5], "AssertionError: ", 0), ([0], "", 0)],
)
def test_the_score_is_that_share_of_the_points(credits, error, score):
    verdicts = {
        f"e{i}": Verdict("passed" if credit == 1 else "failed", "No.", "slip", credit=credit)
        for i, credit in enumerate(credits)
    }
    test = cell("%check e0", "e0", grade=True, points=3)
    outcome = Outcome(test, "", error=error, verdicts=verdicts, given_inputs=frozenset(verdicts))
    question = score_test(for_student(outcome))
    assert (question.score, question.mistake) == (score, "slip")


def test_the_names_of_parts_stay_out_of_feedback():
    verdict = Value("v", reference=lambda: {"site7": 1, "site9": 2}).check({"site7": 1, "site9": 5})
    assert "site7" in verdict.message and "site" not in verdict.gist


@pytest.mark.parametrize(
    ("assignment", "name", "mistake", "seed"),
    [
        ("hw3-stan", "two_rates_program", "fall_assumed", 44691917253489554),
        ("09-gaussian-mixture", "mixture_program", "two_components_only", 15093126525280100),
    ],
)
def test_a_stan_mistake_earns_the_same_in_a_class_with_awkward_probes(
    assignment, name, mistake, seed
):
    exercise = catalog.of(assignment).exercises[name]
    variants = [exercise.answer(m.wrong) for m in exercise.mistakes if m.name == mistake]
    assert variants
    for wrong in variants:
        verdict = exercise.fault([wrong], seed)
        assert (verdict.mistake, verdict.credit) == (mistake, exercise.check(wrong).credit)
