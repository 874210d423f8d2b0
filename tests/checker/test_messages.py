"""Each way for an answer to go wrong has a message of its own."""

import numpy as np
import pytest
from scipy import special

from autograde import check
from autograde.assignment import catalog
from autograde.checker.distributions import distance
from course import grid, stan


def stub(values, delta):
    raise NotImplementedError


def divides_by_zero(values, delta):
    area = 1 // 0
    return values / area


@pytest.mark.parametrize(
    ("answer", "state", "words"),
    [
        (stub, "unattempted", "Replace `raise NotImplementedError()`"),
        (lambda values, delta: stub(values, delta), "failed", "not written yet"),
        (lambda values: values, "failed", "def normalize_density(values, delta):"),
        (divides_by_zero, "failed", "stopped with an error"),
        (lambda values, delta: exit(), "failed", "stopped with an error"),
        (lambda values, delta: print(values), "failed", "needs a `return`"),
        (lambda values, delta: values[1:], "failed", "Expected 11 numbers, but got 10 numbers"),
        (lambda values, delta: values / values, "failed", "contains NaN"),
        (lambda values, delta: 3 * values / values.sum() / delta, "failed", "3 times"),
        (lambda values, delta: values[::-1] / values.sum() / delta, "failed", "reverse order"),
        (lambda values, delta: values / values.sum() / 0.5, "failed", "right on 1 of the 3"),
        (grid.normalize, "failed", "hands the job to `course.grid.normalize`"),
    ],
)
def test_function(answer, state, words):
    verdict = check("normalize_density", answer)
    assert verdict.state == state and words in verdict.message


def test_an_error_shows_the_input_and_the_students_own_line():
    details = check("normalize_density", divides_by_zero).details
    assert (
        details["Your code"].endswith("area = 1 // 0") and "delta = 0.5" in details["Called with"]
    )


def test_a_wrong_curve_is_drawn_over_the_expected_one():
    verdict = check("normalize_density", lambda values, delta: values / values.sum())
    assert (verdict.passed, verdict.mistake, verdict.picture.count("<polyline")) == (
        False,
        "step_left_out",
        2,
    )


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(catalog.UnknownExercise, match="Did you mean normalize_density"):
        check("normalise_density", None)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("normal(10, 10)", "normal(10, 11)", "The prior on `mu`, in line 25"),
        ("real<lower=0> sigma", "real<lower=0, upper=5> sigma", "rules out `sigma = 1e+06`"),
        ("sigma", "tau", "should declare `alpha`, `mu` and `sigma`"),
        ("vector[n] y", "vector[n] y; int N", "declares `N` as data"),
        ("y[i]", "y[i - 1]", "index 0 out of bounds"),
        ("normal(10, 10);", "normal(10, 10)", "Syntax error in line"),
        ("normal(10, 10)", "normal(10, -10)", "Scale parameter is -10"),
        ("model {", "transformed parameters { real gap = mu[0]; }\nmodel {", "out of bounds"),
    ],
)
def test_stan_faults_that_no_mistake_foresaw(old, new, words):
    verdict = check("mixture_program", stan.program("gaussian_mixture").replace(old, new))
    assert not verdict.passed and words in verdict.message + str(verdict.details)


def test_the_shipped_file_is_not_an_answer():
    assert check("mixture_program", stan.program("gaussian_mixture")).mistake == "uses_reference"


@pytest.mark.parametrize(
    "draw", [lambda rng: rng.normal(size=500), lambda rng: rng.poisson(3, 500) / 7]
)
def test_right_distributions_are_rejected_no_more_often_than_promised(draw):
    """One in a million cannot be counted, so this holds the same bound to rates that can."""
    rng = np.random.default_rng(1)
    pairs = [(draw(rng), draw(rng)) for _ in range(3000)]
    for promised in (0.1, 0.01, 0.001):
        assert np.mean([distance(a, b, promised) > 1 for a, b in pairs]) <= promised
    assert max(distance(a, b) for a, b in pairs) < 0.8


def test_log_sum_exp_may_not_be_left_to_scipy():
    verdict = check("stable_log_sum_exp", lambda terms: special.logsumexp(terms))
    assert verdict.mistake == "uses_reference" and "logsumexp" in verdict.message
