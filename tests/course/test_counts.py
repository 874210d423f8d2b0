"""Lesson 14's models, against closed forms and maximum likelihood by quadrature."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import integrate, optimize, stats
from scipy.special import expit

from course import counts, data, stan
from course.goals import slopes
from course.widgets.slopes import spread_prior

ROWS = data.load("epilepsy")
Y, WEEKS = ROWS["seizures"].to_numpy(), ROWS["weeks"].to_numpy()
DRUG, TRIAL = (ROWS["arm"] == "progabide").to_numpy(float), (ROWS["visit"] > 0).to_numpy(float)
X = np.column_stack([DRUG, TRIAL, DRUG * TRIAL])
REGRESSION = {"N": 295, "K": 3, "X": X, "exposure": WEEKS, "y": Y, "alpha_mean": 1}
PATIENTS = {"N": 295, "J": 59, "patient": ROWS["patient"], "trial": TRIAL, "drug": DRUG[::5]}
PATIENTS |= {"exposure": WEEKS, "y": Y}
LOG_RATE = np.linspace(-3, 5, 161)


def assert_near_the_maximum(fit, log_likelihood, **start):
    """Each posterior mean is within half a posterior sd of the maximum-likelihood estimate."""
    draws = np.column_stack([fit["alpha"], fit["beta"], *(fit[name] for name in start)])
    limits = {"rho": (-0.9, 0.9), "phi": (0.1, 50), "tau_a": (0.1, 3), "tau_b": (0.1, 3)}
    best = optimize.minimize(
        lambda theta: -log_likelihood(theta[0], theta[1:4], *theta[4:]),
        [1, 0, 0, 0, *start.values()],
        bounds=[(-2, 2)] * 4 + [limits[name] for name in start],
    )
    assert best.success
    assert (draws.mean(axis=0) - best.x) / draws.std(axis=0) == approx(0, abs=0.5)
    assert draws[:, 3].mean() == approx(best.x[3], abs=0.03)


def test_the_epilepsy_data_are_in_the_order_that_the_lesson_assumes():
    assert ROWS["patient"].tolist() == np.repeat(np.arange(1, 60), 5).tolist()
    assert ROWS[["visit", "weeks"]].to_numpy().T.tolist() == [
        [0, 1, 2, 3, 4] * 59,
        [8, 2, 2, 2, 2] * 59,
    ]
    assert (DRUG[::5].sum(), Y.sum()) == (31, 3790)


def test_poisson_regression_gives_the_closed_form():
    totals = ROWS.groupby([DRUG, TRIAL])["seizures"].sum().to_numpy()
    effect = stan.quick_fit("counts_poisson", REGRESSION)["beta"][:, 2]
    assert effect.mean() == approx(np.log(totals) @ [1, -1, -1, 1], abs=0.008)
    assert effect.std() == approx(np.sqrt(np.sum(1 / totals)), rel=0.08)


def test_the_ships_give_the_estimates_of_glm_in_r():
    ships = data.load("ships").query("service > 0")
    columns = pd.get_dummies(ships[["period", "type", "year"]].astype(str), drop_first=True)
    given = {"X": columns.to_numpy(float), "exposure": ships["service"], "y": ships["incidents"]}
    beta = stan.quick_fit("counts_poisson", given | {"N": 34, "K": 8, "alpha_mean": -6})["beta"]
    assert beta[:, :2].mean(axis=0) == approx([0.38447, -0.54334], abs=0.025)
    assert beta[:, :2].std(axis=0) == approx([0.11827, 0.17759], rel=0.1)


def test_negative_binomial_regression():
    def log_likelihood(alpha, beta, phi):
        mu = counts.expected(alpha, beta, X, WEEKS)
        return stats.nbinom.logpmf(Y, phi, phi / (phi + mu)).sum()

    fit = stan.quick_fit("counts_negative_binomial", REGRESSION, warmup=300)
    assert_near_the_maximum(fit, log_likelihood, phi=2)


def test_varying_intercepts():
    def log_likelihood(alpha, beta, tau_a):
        mu = counts.expected(alpha, beta, X, WEEKS)[:, None] * np.exp(LOG_RATE - 1)
        given_a = np.exp(stats.poisson.logpmf(Y[:, None], mu).reshape(59, 5, -1).sum(axis=1))
        return np.log(given_a @ stats.norm.pdf(LOG_RATE - 1, 0, tau_a)).sum()

    fit = stan.quick_fit("seizures_intercepts", PATIENTS)
    assert_near_the_maximum(fit, log_likelihood, tau_a=1)


def both_integrated_out(alpha, beta, tau_a, tau_b, rho=0, phi=None):
    """A sum over a grid of each patient's two log rates, a and a + b."""
    mu, shape = WEEKS[:, None] * np.exp(LOG_RATE), WEEKS[:, None] / 2 * (phi or 0)
    count = stats.nbinom(shape, shape / (shape + mu)) if phi else stats.poisson(mu)
    each = count.pmf(Y[:, None]).reshape(59, 5, -1)
    before, during = each[:, 0], each[:, 1:].prod(axis=1)
    a, later = np.meshgrid(LOG_RATE, LOG_RATE, indexing="ij")
    covariance = np.outer([tau_a, tau_b], [tau_a, tau_b]) * [[1, rho], [rho, 1]]
    total = 0
    for drug in (0, 1):
        means = [alpha + beta[0] * drug, beta[1] + beta[2] * drug]
        density = stats.multivariate_normal(means, covariance).pdf(np.dstack([a, later - a]))
        arm = DRUG[::5] == drug
        total += np.log((before[arm] @ density * during[arm]).sum(axis=1)).sum()
    return total


def test_varying_slopes_and_the_grid_behind_the_sliders():
    fit = stan.quick_fit("seizures_slopes", PATIENTS)
    assert_near_the_maximum(fit, both_integrated_out, tau_a=1, tau_b=1)
    shown = re.search(r"spread (\S+)\. β₃ = (\S+) ± (\d\.\d+)", spread_prior().caption.value)
    effect = fit["beta"][:, 2]
    expected = [np.median(fit["tau_b"]), effect.mean(), effect.std()]
    assert list(map(float, shown.groups())) == approx(expected, abs=0.02)


def test_correlated_slopes_with_overdispersion():
    fit = stan.quick_fit("seizures_correlated", PATIENTS, seed=14, warmup=300)
    assert_near_the_maximum(fit, both_integrated_out, tau_a=1, tau_b=1, rho=0, phi=5)


def test_overdispersed_draws_are_scipys_negative_binomial():
    y = counts.overdispersed_draws(np.full(50_000, 8.0), 2, np.random.default_rng(1))
    points = np.arange(40)
    assert (y[:, None] <= points).mean(axis=0) == approx(stats.nbinom.cdf(points, 2, 0.2), abs=0.01)
    assert counts.dispersion(y, np.full(50_000, 8)) == approx(1 + 8 / 2, rel=0.04)


def test_a_new_group_has_the_log_normal_mean():
    draws = np.outer([1, -0.3, 0.7, 0.5], np.ones(100_000))
    y = counts.new_group_counts(*draws, 8, np.random.default_rng(1))
    assert y.mean() == approx(8 * np.exp(0.7 + (0.7**2 + 0.5**2) / 2), rel=0.015)


@pytest.mark.parametrize(("before", "after"), [(13, 0), (11, 14), (151, 302)])
def test_the_slope_likelihood_is_the_integral(before, after):
    def integrand(b):
        return stats.binom.pmf(after, before + after, expit(b)) * stats.norm.pdf(b, -0.3, 0.5)

    found = counts.slope_log_likelihood([before], [after], [-0.3], [0.5])
    assert found.item() == approx(np.log(integrate.quad(integrand, -5, 4)[0]), abs=0.002)


def test_the_challenge_agrees_with_simulation():
    rng = np.random.default_rng(1)
    b = rng.normal(0, rng.lognormal(np.log(0.35), 0.6, 400_000))
    for factor in (2, 10):
        share = np.mean(np.abs(b) > np.log(factor))
        assert slopes.share_beyond(factor, 0.35, 0.6) == approx(share, rel=0.07)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: counts.expected(0, [1, 2], X, WEEKS), "a column for each beta"),
        (lambda: counts.expected(0, [1], [[1]], [-2]), "exposure cannot be negative"),
        (lambda: counts.dispersion([1.5], [2]), "whole number"),
        (lambda: counts.overdispersed_draws([2], 0, None), "phi must be positive"),
        (lambda: counts.new_group_counts([1, 2], [1], [1], [1], 8, None), "shapes must agree"),
    ],
)
def test_bad_arguments_are_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
