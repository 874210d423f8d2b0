import tracemalloc
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from course import bayes, binomial, draws, gamma, grid, mixture, predictive, summary
from course.grid_edges import GridWarning

THETA = np.linspace(0, 1, 2001)


@given(st.floats(0.05, 30), st.floats(0.05, 30), st.integers(0, 60), st.integers(0, 60))
def test_any_beta_prior_gives_the_closed_form_without_a_warning(a, b, x, failures):
    with warnings.catch_warnings(action="error"):
        density = binomial.grid_posterior(THETA, x, x + failures, a, b)
    exact = stats.beta(a + x, b + failures)
    assert summary.mean(THETA, density) == approx(exact.mean(), abs=1e-3)
    assert summary.variance(THETA, density) == approx(exact.var(), abs=1e-3)
    assert summary.probability(THETA, density, 0.1, 0.6) == approx(
        exact.cdf(0.6) - exact.cdf(0.1), abs=2e-3
    )


def test_three_dimensions_with_unequal_steps():
    means, axes = {"a": 1, "b": -2, "c": 5}, {"a": (-6, 8, 57), "b": (-9, 5, 40), "c": (-2, 12, 91)}
    fit = grid.posterior(
        lambda a, b, c: -((a - 1) ** 2) / 2,
        lambda a, b, c: -((b + 2) ** 2 + (c - 5) ** 2) / 2,
        **{name: np.linspace(*axis) for name, axis in axes.items()},
    )
    sample = fit.draw(50_000, np.random.default_rng(1))
    for name, mean in means.items():
        assert fit.marginal(name) == approx(stats.norm.pdf(fit.axes[name], mean), abs=1e-9)
        assert stats.kstest(sample[name], stats.norm(mean).cdf).statistic < 0.01


def test_a_hundred_thousand_observations_do_not_underflow():
    waits = np.random.default_rng(1).gamma(5, 1 / 10, 100_000)
    fit = gamma.grid_posterior(waits, np.linspace(4.8, 5.2, 200), np.linspace(9.6, 10.4, 300))
    assert fit.mode() == approx({"alpha": 5, "beta": 10}, rel=0.02)
    assert gamma.log_likelihood(waits, 4, 9) == approx(
        stats.gamma.logpdf(waits, 4, scale=1 / 9).sum()
    )


def test_a_huge_grid_is_refused_before_it_is_allocated():
    tracemalloc.start()
    with pytest.raises(ValueError, match="1,000,000,000,000 points"):
        grid.posterior(None, None, **dict.fromkeys("abcd", np.linspace(0, 1, 1000)))
    assert tracemalloc.get_traced_memory()[1] < 1e6
    tracemalloc.stop()


def test_warns_of_a_coarse_grid():
    with pytest.warns(GridWarning, match="too coarse"):
        binomial.grid_posterior(np.linspace(0, 1, 11), 700, 5000, 1, 1)


def test_intervals_from_a_grid_and_from_draws_agree():
    exact = stats.beta(2, 12)
    density, sample = exact.pdf(THETA), exact.rvs(200_000, random_state=1)
    low, high = summary.hdi(THETA, density, 0.9)
    assert exact.pdf(low) == approx(exact.pdf(high), rel=0.02)
    assert draws.hdi(sample, 0.9) == approx((low, high), abs=0.005)
    assert draws.interval(sample, 0.9) == approx(summary.interval(THETA, density, 0.9), abs=0.002)
    assert draws.probability(sample, 0.1, 0.3) == approx(
        summary.probability(THETA, density, 0.1, 0.3), abs=0.005
    )
    for name in ("mean", "median", "mode", "variance"):
        assert getattr(draws, name)(sample) == approx(
            getattr(summary, name)(THETA, density), rel=0.1
        )


def test_mixture_density_and_membership():
    y, alpha, mu = np.array([-40.0, 0, 1, 2]), [0.3, 0.7], [0, 2]
    parts = alpha * stats.norm.pdf(y[1:, None], mu, 0.5)
    assert mixture.density(y[1:], alpha, mu, 0.5) == approx(parts.sum(axis=1))
    assert mixture.membership(y, alpha, mu, 0.5)[1:] == approx(
        parts / parts.sum(axis=1, keepdims=True)
    )
    assert np.isfinite(mixture.log_likelihood(y, alpha, mu, 0.5))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: binomial.update(1, 1, -1, 5), "x cannot be negative"),
        (lambda: binomial.grid_posterior(THETA, 6, 5, 1, 1), "more successes than trials"),
        (lambda: binomial.grid_posterior(THETA, 1.5, 5, 1, 1), "whole number"),
        (lambda: binomial.grid_posterior([0, 0.1, 0.5, 1], 1, 5, 1, 1), "uneven"),
        (lambda: binomial.grid_posterior(THETA, 1, 5, 0, 1), "must be positive"),
        (lambda: bayes.update([1, 0], [0, 1]), "prior is zero wherever"),
        (lambda: bayes.update([1, 0], [1, 1, 1]), "shapes must agree"),
        (
            lambda: grid.posterior(lambda t: np.log(t < 0.5), lambda t: np.log(t > 0.5), t=THETA),
            "prior is zero wherever",
        ),
        (lambda: grid.posterior(lambda t: -np.log(t), lambda t: 0, t=THETA), "infinite area"),
        (lambda: grid.posterior(lambda t: 0, lambda t: t * np.nan, t=THETA), "NaN"),
        (lambda: gamma.log_likelihood([1, np.nan], 1, 1), "data has nan at position 1"),
        (lambda: grid.even(0, 1, 0.3), "whole number"),
        (lambda: summary.interval(THETA, THETA, 90), "between 0 and 1"),
        (lambda: mixture.density([1], [0.5, 0.6], [0, 1], 1), "sum to 1"),
        (lambda: predictive.draws([1.2], 5, np.random.default_rng(0)), "between 0 and 1"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(GridWarning) as caught:
        binomial.grid_posterior(np.linspace(0, 1, 11), 700, 5000, 1, 1)
    assert caught[0].filename == __file__
