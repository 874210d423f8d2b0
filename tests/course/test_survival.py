"""Censored times, against closed forms, SciPy and R's survreg."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from course import approximation, data, grid, stan, summary, survival
from course.goals import remissions

TRIAL = data.load("leukaemia")
DRUG, PLACEBO = (
    (rows["weeks"].to_numpy(), rows["relapsed"].to_numpy())
    for rows in (TRIAL.query("arm == '6-MP'"), TRIAL.query("arm == 'placebo'"))
)


def test_the_censored_exponential_is_conjugate():
    assert survival.rate_posterior(*DRUG, 1, 20) == (1 + 9, 20 + 359)
    assert survival.rate_posterior(*PLACEBO, 1, 20) == (1 + 21, 20 + 182)
    rate = np.linspace(0.0005, 0.12, 240)
    log_joint = [survival.log_likelihood(*DRUG, 1, 1 / r) - 20 * r for r in rate]
    density = grid.normalize_log(log_joint, rate[1] - rate[0])
    assert density == approx(stats.gamma.pdf(rate, 10, scale=1 / 379), rel=1e-6)


def test_the_maximum_is_that_of_survreg():
    """R's survreg(Surv(time, cens) ~ treat, gehan) takes 6-MP as its baseline, and 1 / shape."""

    def log_likelihood(intercept, placebo, log_scale):
        shape, scales = np.exp(-log_scale), np.exp([intercept, intercept + placebo])
        arms = zip((DRUG, PLACEBO), scales, strict=True)
        return sum(survival.log_likelihood(*arm, shape, scale) for arm, scale in arms)

    mode, covariance = approximation.normal(log_likelihood, [3, 0, 0])
    assert mode == approx([3.516, -1.267, -0.312], abs=0.0005)
    assert np.sqrt(np.diag(covariance)) == approx([0.252, 0.311, 0.147], abs=0.0005)
    assert log_likelihood(*mode) == approx(-106.6, abs=0.05)


def test_the_stan_program_agrees_with_a_grid():
    weeks, relapsed = TRIAL["weeks"].to_numpy(), TRIAL["relapsed"].to_numpy()
    treated = (TRIAL["arm"] == "6-MP").to_numpy(dtype=int)

    def log_likelihood(alpha, beta, shape):
        return sum(
            (stats.weibull_min.logpdf if seen else stats.weibull_min.logsf)(
                t, shape, scale=np.exp(alpha + beta * x)
            )
            for t, seen, x in zip(weeks, relapsed, treated, strict=True)
        )

    exact = grid.posterior(
        lambda alpha, beta, shape: (
            -((alpha - 3) ** 2) / 2 - beta**2 / 2 + stats.lognorm.logpdf(shape, 0.5)
        ),
        log_likelihood,
        alpha=np.linspace(1.4, 3.3, 31),
        beta=np.linspace(-0.2, 2.9, 31),
        shape=np.linspace(0.5, 2.3, 31),
    )
    records = {"N": 42, "weeks": weeks, "relapsed": relapsed, "treated": treated}
    fit = stan.quick_fit("remission_weibull", records)
    for name, points in exact.axes.items():
        assert fit[name].mean() == approx(summary.mean(points, exact.marginal(name)), abs=0.03)
        assert fit[name].var() == approx(summary.variance(points, exact.marginal(name)), rel=0.15)


@pytest.mark.parametrize("arm", [DRUG, PLACEBO])
def test_kaplan_meier_is_scipys(arm):
    times, share = survival.kaplan_meier(*arm)
    expected = stats.ecdf(stats.CensoredData.right_censored(arm[0], arm[1] == 0)).sf
    assert share == approx(expected.evaluate(times))


def test_simulated_records_give_back_the_curve():
    follow_up = np.linspace(6, 35, 4000)
    weeks, relapsed = survival.simulate(1.6, 20, follow_up, np.random.default_rng(1))
    assert np.array_equal(weeks == follow_up, relapsed == 0)
    times, share = survival.kaplan_meier(weeks, relapsed)
    assert share == approx(stats.weibull_min.sf(times, 1.6, scale=20), abs=0.03)


def test_medians_are_scipys():
    median = stats.weibull_min([0.7, 2]).median()
    assert survival.median([0.7, 2], 9) == approx(9 * median)
    assert survival.median_gain(np.log([9, 9]), np.log([3, 3]), [0.7, 2]) == approx(18 * median)


def test_an_arm_with_no_relapse_has_a_likelihood_far_into_the_tail():
    assert survival.log_likelihood([30, 40], [False, False], 2, 0.1) == approx(-250_000)


def test_series_are_paired_by_label():
    weeks, relapsed = pd.Series({"a": 3, "b": 9}), pd.Series({"b": 0, "a": 1})
    expected = survival.log_likelihood([3, 9], [1, 0], 2, 5)
    assert survival.log_likelihood(weeks, relapsed, 2, 5) == expected


@pytest.mark.parametrize(
    ("weeks", "relapsed", "words"),
    [
        ([3, 9], [1, 2], "must be 1 where"),
        ([3, 0], [1, 0], "must be positive"),
        ([3, np.nan], [1, 0], "missing"),
        ([3, 9], [1], "shapes must agree"),
    ],
)
def test_bad_records_are_refused(weeks, relapsed, words):
    with pytest.raises(ValueError, match=words):
        survival.kaplan_meier(weeks, relapsed)


def test_the_challenge_predicts_what_simulation_does():
    rng, size = np.random.default_rng(2), 400_000
    times = rng.lognormal(2.8, 0.8, size) * rng.weibull(rng.lognormal(0, 0.5, size))
    expected = [np.mean(times < 4), np.mean(times < 52)]
    assert remissions.share_below([4, 52], 2.8, 0.8) == approx(expected, abs=0.003)
