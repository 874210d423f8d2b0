"""Ranks are uniform for a right posterior, and not for a wrong one."""

import numpy as np
import pytest
from scipy import stats

from course import calibration, stan, survival


def conjugate_counts(use_flags):
    def fit(records, seed):
        weeks, relapsed = records
        a, b = survival.rate_posterior(weeks, relapsed if use_flags else 0 * relapsed + 1, 3, 60)
        return {"rate": np.random.default_rng(seed).gamma(a, 1 / b, 19)}

    ranks = calibration.run(
        lambda rng: {"rate": rng.gamma(3, 1 / 60)},
        lambda truth, rng: survival.simulate(1, 1 / truth["rate"], np.full(10, 20), rng),
        fit,
        2000,
        np.random.default_rng(1),
    )
    return calibration.histogram(ranks["rate"], draws=19, bins=10)


def test_the_exact_posterior_of_a_censored_rate_is_calibrated():
    assert stats.chisquare(conjugate_counts(use_flags=True)).pvalue > 0.001


def test_ignoring_the_censoring_overestimates_the_rate():
    counts, (low, high) = conjugate_counts(use_flags=False), calibration.band(2000, 10)
    assert counts[0] > high and counts[-1] < low


@pytest.mark.parametrize(
    ("program", "is_right"), [("remission_weibull", True), ("remission_planted_bug", False)]
)
def test_only_the_planted_bug_puts_beta_in_its_tails(program, is_right):
    treated, follow_up = np.repeat([0, 1], 21), np.tile(np.linspace(6, 35, 21), 2)

    def simulate(truth, rng):
        scale = np.exp(rng.normal(3, 1) + truth["beta"] * treated)
        weeks, relapsed = survival.simulate(rng.lognormal(0, 0.5), scale, follow_up, rng)
        return {"N": 42, "weeks": weeks, "relapsed": relapsed, "treated": treated}

    def fit(data, seed):
        options = {"chains": 1, "warmup": 150, "draws": 297, "warn": False}
        return {"beta": stan.quick_fit(program, data, seed=seed, **options)["beta"][::3]}

    ranks = calibration.run(
        lambda rng: {"beta": rng.normal()}, simulate, fit, 400, np.random.default_rng(2)
    )
    counts = calibration.histogram(ranks["beta"], draws=99, bins=20)
    low, high = calibration.band(400, 10, mass=0.999)  # the two end bins are a tenth of the ranks
    assert (low <= counts[0] + counts[-1] <= high) == is_right


def test_ranks_run_from_none_to_all_of_the_draws():
    assert calibration.ranks([0, 2.5, 9], [[1, 2, 3]] * 3).tolist() == [0, 2, 3]
    assert calibration.histogram([0, 2, 3], draws=3, bins=2).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("function", "arguments", "words"),
    [
        (calibration.ranks, ([1, 2], [[1, 2]] * 3), "a row for each of the 2"),
        (calibration.histogram, ([1], 100, 20), "101 possible ranks"),
        (calibration.histogram, ([100], 99, 20), "impossible"),
    ],
)
def test_what_would_distort_the_histogram_is_refused(function, arguments, words):
    with pytest.raises(ValueError, match=words):
        function(*arguments)
