"""Gaussian processes against closed forms, SciPy, simulation and Stan."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from course import data, draws, stan, summary
from course import gaussian_process as gp
from course.goals import kernels
from tests.support.catalog import declared

KNOWN = data.load("global_temperature").query("1951 <= year <= 2000")
X, Y = KNOWN["year"].to_numpy() - 1975, KNOWN["anomaly"].to_numpy()
K = gp.squared_exponential(X, X, 0.4, 20)


def log_prior(amplitude, length_scale, sigma):
    log_density = stats.lognorm.logpdf(length_scale, 0.5, scale=np.exp(3))
    return log_density - (amplitude / 0.5) ** 2 / 2 - (sigma / 0.2) ** 2 / 2


def line_and_curve(x1, x2, amplitude, length_scale):
    return gp.line(x1, x2, 0.5, 0.02) + gp.squared_exponential(x1, x2, amplitude, length_scale)


def fixed_draws(x_new, size, sigma=0.1):
    values = {"amplitude": [0.4] * size, "length_scale": [20] * size, "sigma": [sigma] * size}
    rng = np.random.default_rng(1)
    return gp.curve_draws(gp.squared_exponential, X, Y, x_new, **values, rng=rng)


def test_the_anomalies_are_from_the_twentieth_centurys_mean():
    record = data.load("global_temperature")
    assert record["year"].tolist() == list(range(1880, 2019))
    assert record.query("1901 <= year <= 2000")["anomaly"].mean() == approx(0, abs=0.005)


def test_kernels_at_known_distances():
    assert gp.squared_exponential([1], [1, 4, -5], 2, 3)[0] == approx(4 * np.exp([0, -0.5, -2]))
    assert gp.exponential([1], [1, 4, -5], 2, 3)[0] == approx(4 * np.exp([0, -1, -2]))
    assert gp.periodic([1], [1, 4, -5], 2, 0.5, period=6)[0] == approx(4 * np.exp([0, -8, 0]))


def test_draws_have_the_kernels_covariance_although_it_is_singular():
    assert np.cov(gp.draws(K, 20_000, np.random.default_rng(1)).T) == approx(K, abs=0.006)


def test_the_line_kernel_gives_bayesian_linear_regression():
    new = np.array([-40, 3, 75])
    design, at_new = np.vander(X, 2), np.vander(new, 2)
    spread = np.linalg.inv(design.T @ design / 0.1**2 + np.diag([0.02**-2, 0.5**-2]))
    matrices = (gp.line(a, b, 0.5, 0.02) for a, b in [(X, X), (new, X), (new, new)])
    mean, covariance = gp.posterior(*matrices, Y, 0.1)
    assert mean == approx(at_new @ spread @ design.T @ Y / 0.1**2)
    assert covariance == approx(at_new @ spread @ at_new.T)


def test_the_likelihood_is_scipys():
    expected = stats.multivariate_normal(cov=K + 0.1**2 * np.eye(50)).logpdf(Y)
    assert gp.log_likelihood(K, Y, 0.1) == approx(expected)


def test_curves_follow_the_posterior_and_return_to_the_prior():
    mean, covariance = gp.posterior(K, K, K, Y, 0.1)
    curves = fixed_draws([X[0], X[-1], 325], 2000)
    sds = np.array([covariance[0, 0] ** 0.5, covariance[-1, -1] ** 0.5, 0.4])
    assert (curves.mean(axis=0) - [mean[0], mean[-1], 0]) / sds == approx(0, abs=0.08)
    assert curves.std(axis=0) == approx(sds, rel=0.06)


def test_curves_can_be_drawn_when_the_data_leave_almost_no_variance():
    assert fixed_draws(X, 20, sigma=1e-4).std(axis=0).max() < 1e-3


@pytest.mark.parametrize("kernel", [gp.squared_exponential, line_and_curve])
def test_stan_agrees_with_a_grid_over_the_hyperparameters(kernel):
    axes = {
        "amplitude": np.linspace(0.01, 1.41, 36),
        "length_scale": np.linspace(3, 78, 26),
        "sigma": np.linspace(0.07, 0.15, 11),
    }
    exact = gp.grid_posterior(kernel, X, Y, log_prior, **axes)
    program, given = "gaussian_process", {"N": 50, "x": X, "y": Y}
    if kernel is line_and_curve:
        program = declared("15-gaussian-processes")["line_and_curve_program"].reference
        given |= {"level_sd": 0.5, "slope_sd": 0.02}
    fit = stan.quick_fit(program, given, draws=500, warmup=500)
    for name, chains in fit.columns().items():
        expected = summary.mean(axes[name], exact.marginal(name))
        assert chains.mean() == approx(expected, abs=4 * draws.mcse(chains))


def test_the_count_model_agrees_with_prior_draws_weighted_by_their_likelihood():
    x, y = np.array([0, 0.8, 2, 3.5]), np.array([9, 6, 1, 0])
    rng, size = np.random.default_rng(1), 200_000
    prior = {
        "mu": rng.normal(1, 1, size),
        "amplitude": np.abs(rng.normal(0, 1, size)),
        "length_scale": rng.lognormal(0.5, 0.5, size),
    }
    # The curves come from eigenvectors, so this route shares no Cholesky factor with the program.
    scaled = np.subtract.outer(x, x) / prior["length_scale"][:, None, None]
    values, vectors = np.linalg.eigh(np.exp(-(scaled**2) / 2))
    shapes = np.einsum("dij,dj->di", vectors, rng.normal(0, np.sqrt(values.clip(0))))
    rates = np.exp(prior["mu"][:, None] + prior["amplitude"][:, None] * shapes)
    weights = stats.poisson.pmf(y, rates).prod(axis=1)
    weights /= weights.sum()

    program = declared("15-gaussian-processes")["count_curve_program"].reference
    fit = stan.quick_fit(program, {"N": 4, "x": x, "y": y}, adapt_delta=0.95)
    for name, drawn in prior.items():
        expected, chains = weights @ drawn, fit.columns()[name]
        error = np.hypot(draws.mcse(chains), np.linalg.norm(weights * (drawn - expected)))
        assert chains.mean() == approx(expected, abs=4 * error)


def test_the_rate_is_taken_within_each_curve():
    slopes, x = np.linspace(0, 1, 101), np.array([10, 15, 30])
    curves = np.outer(slopes, x) + np.random.default_rng(1).normal(0, 50, (101, 1))
    assert gp.rate_interval(curves, x, 15, 30) == approx((0.05, 0.95))


def test_a_jagged_kernel_gives_a_lower_and_wider_rate_for_1980_to_2000():
    axes = {
        "amplitude": np.linspace(0.01, 1.41, 24),
        "length_scale": np.linspace(2, 130, 33),
        "sigma": np.linspace(0, 0.16, 17),
    }
    rng, intervals = np.random.default_rng(1), []
    for kernel in (gp.squared_exponential, gp.exponential):
        drawn = gp.grid_posterior(kernel, X, Y, log_prior, **axes).draw(1000, rng)
        curves = gp.curve_draws(kernel, X, Y, [5, 25], **drawn, rng=rng)
        intervals.append(gp.rate_interval(curves, [5, 25], 5, 25))
    smooth, jagged = 10 * np.array(intervals)
    assert smooth == approx([0.09, 0.19], abs=0.015)
    assert all(jagged < smooth) and np.ptp(jagged) > np.ptp(smooth)


def test_a_kernel_that_meets_the_belief_draws_curves_that_do():
    assert all(kernels.BELIEF.conditions(0.61, 33).values())
    pairs = gp.draws(
        gp.squared_exponential([0, 10], [0, 10], 0.61, 33), 20_000, np.random.default_rng(1)
    )
    assert np.mean(np.abs(pairs[:, 0]) < 1) == approx(0.9, abs=0.01)
    assert np.mean(np.abs(np.diff(pairs)) < 0.3) == approx(0.9, abs=0.01)


def test_small_integers_and_labelled_rows_give_the_same_result():
    x = np.array([-100, 20, 120], dtype="int8")
    assert gp.line(x, x, 1, 1) == approx(1 + np.outer(x.tolist(), x.tolist()))
    assert gp.exponential(x, x, 1, 220)[0, 2] == approx(np.exp(-1))
    values = {"amplitude": [0.4], "length_scale": [20], "sigma": [0.1]}
    x, y = (pd.Series(column, index=KNOWN["year"]) for column in (X, Y))
    rng = np.random.default_rng(1)
    found = gp.curve_draws(gp.squared_exponential, x, y.iloc[::-1], X, **values, rng=rng)
    assert found == approx(fixed_draws(X, 1))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: gp.squared_exponential(X, X, 0.4, 0), "length_scale must be positive"),
        (lambda: gp.correlate(np.ones(50), K), "add a tiny number to its diagonal"),
        (lambda: gp.correlate([1, 1], [[1, 0.5], [0, 1]]), "must be symmetric"),
        (lambda: gp.posterior(K, K[:, :3], K[:3, :3], Y, 0.1), r"K_cross must have shape \(3, 50"),
        (lambda: gp.log_likelihood(K, Y[1:], 0.1), r"K must have shape \(49, 49"),
        (lambda: gp.rate_interval(K, X, 0, 99), "two of the points"),
        (lambda: gp.rate_interval(K[:, :3], X, 0, 1), "a column for each x"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
