"""Every program in stan/ has one density, whichever engine runs it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from autograde.checker.stan.engines import Interpreted
from course import stan
from course.files import shipped
from tests.support.engines import assert_same_log_density

Y = [5.1, 5.6, 6.4, 6.9, 5.3]
SCHOOLS = {"J": 3, "y": [28, 8, -3], "sigma": [15, 10, 16]}
DATA = {
    "bioassay": {"N": 3, "x": [-0.86, -0.05, 0.73], "n": [5, 5, 5], "y": [0, 3, 5]},
    "counts": {
        "N": 3,
        "K": 2,
        "X": [[0, 1], [1, 0.5], [1, -1]],
        "exposure": [8, 2, 2],
        "y": [11, 0, 5],
        "alpha_mean": 1,
    },
    "eight_schools": SCHOOLS,
    "gamma": {"n": 5, "y": Y},
    "gaussian_mixture": {"n": 5, "K": 3, "y": Y},
    "gaussian_process": {"N": 5, "x": [1, 2, 4, 7, 11], "y": Y},
    "handedness": {"n": 50, "x": 7, "a": 1, "b": 10},
    "linear_regression": {"N": 3, "K": 2, "X": [[1, -1], [1, 0], [1, 1.5]], "y": [-0.8, 0.3, 0.9]},
    "newcomb": {"n": 3, "y": [28, -44, 29]},
    "remission": {
        "N": 4,
        "weeks": [3, 8, 6, 32],
        "relapsed": [1, 1, 1, 0],
        "treated": [0, 0, 1, 1],
    },
    "seizures": {
        "N": 4,
        "J": 2,
        "patient": [1, 1, 2, 2],
        "trial": [0, 1, 0, 1],
        "exposure": [8, 2, 8, 2],
        "y": [11, 5, 30, 0],
        "drug": [0, 1],
    },
    "yearly_counts": {"n": 4, "y": [4, 0, 1, 3]},
}


@pytest.mark.parametrize("name", sorted(path.stem for path in shipped("stan").glob("*.stan")))
def test_stanli_and_cmdstan_agree(name):
    (data,) = (data for start, data in DATA.items() if name.startswith(start))
    assert_same_log_density(stan.program(name), data)


@pytest.mark.parametrize(
    "statement",
    [
        "y ~ normal(b * x[i], 1);",
        "y[i] ~ normal(b * x, 1);",
        "target += student_t_lpdf(y | 4, b, exp(b * x[i]));",
        "{ vector[N] mu = b * x; y[i] ~ normal(mu, 1); }",
    ],
)
def test_a_loop_that_lacks_an_index_is_the_sum_of_its_passes(statement):
    x, y = np.random.default_rng(1).normal(size=(2, 8))

    def rise(model):
        text = "data { int N; vector[N] x, y; } parameters { real b; } model { MODEL }"
        engine = Interpreted(text.replace("MODEL", model), {"N": 8, "x": x, "y": y})
        return engine.log_density({"b": 0.7}) - engine.log_density({"b": -0.2})

    passes = [rise(statement.replace("[i]", f"[{i}]")) for i in range(1, 9)]
    assert rise(f"for (i in 1:N) {statement}") == approx(sum(passes))


def test_data_may_be_a_frame_of_dummies_or_tuples():
    dummies = pd.get_dummies(pd.Series(["a", "b", "b"])).assign(x=[-1, 0, 1.5])
    plain = {"N": 3, "K": 3, "X": [[1, 0, -1], [0, 1, 0], [0, 1, 1.5]], "y": [-0.8, 0.3, 0.9]}
    first, second = (
        stan.quick_fit("linear_regression", data, warn=False)["beta"]
        for data in (plain, plain | {"X": dummies, "y": tuple(plain["y"])})
    )
    assert np.array_equal(first, second)


@pytest.mark.parametrize("components", [1, 2, 3, 5])
def test_the_fast_mixture_is_the_plain_one(components):
    data = {"n": 5, "K": components, "y": Y}
    plain, fast = (
        Interpreted(stan.program(f"gaussian_mixture{end}"), data) for end in ("", "_fast")
    )
    points = plain.typical_points(5, np.random.default_rng(1))
    assert np.ptp([plain.log_density(p) - fast.log_density(p) for p in points]) == approx(
        0, abs=1e-7
    )
