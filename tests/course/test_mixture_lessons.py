"""The figures of lessons 9 and 10, the stages of the mixture program, and the prior on sigma."""

import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

from course import checking, data, grid, mixture, stan, summary
from course.goals.mixtures import BELIEVABLE
from tests.support.catalog import declared

DISTINCT = data.load("expression").drop_duplicates()["Expression"].to_numpy()


def stage(name):
    return declared("09-gaussian-mixture")[name].reference


def test_the_repeats_are_four_liver_samples():
    rows = data.load("expression")
    assert rows.loc[rows.duplicated(), "tissue"].tolist() == ["liver"] * 4
    assert len(DISTINCT) == 185


@pytest.mark.parametrize(("y", "gain"), [(data.load_expression(), 16), (DISTINCT, 15)])
def test_two_components_beat_one_with_and_without_the_repeats(y, gain):
    def scores(K):
        fit = stan.quick_fit("gaussian_mixture_fast", {"n": len(y), "K": K, "y": y})
        draws = zip(fit["alpha"], fit["mu"], fit["sigma"], strict=True)
        return checking.loo([mixture.log_density(y, *draw) for draw in draws]).pointwise

    assert checking.difference(scores(2), scores(1)) == approx((gain, 4), abs=1)


def test_a_skewed_hump_rivals_the_mixture_which_expects_lower_values_than_were_seen():
    y, rng = DISTINCT, np.random.default_rng(10)
    fit = stan.quick_fit("gaussian_mixture_fast", {"n": len(y), "K": 2, "y": y})
    draws = zip(fit["alpha"], fit["mu"], fit["sigma"], strict=True)
    two = checking.loo([mixture.log_density(y, *draw) for draw in draws])

    # The skew-normal's posterior on a grid, with a Normal(0, 10) prior on its shape.
    axes = np.linspace(0, 40, 41), np.linspace(4.9, 5.6, 36), np.linspace(0.7, 1.4, 25)
    points = np.reshape(np.meshgrid(*axes), (3, -1, 1))
    log_lik = stats.skewnorm.logpdf(y, *points)
    mass = special.softmax(log_lik.sum(axis=1) + stats.norm.logpdf(points[0, :, 0], 0, 10))
    skewed = checking.loo(rng.choice(log_lik, 4000, p=mass))
    gain, error = checking.difference(two.pointwise, skewed.pointwise)
    assert abs(gain) < error

    below = (fit["alpha"] * stats.norm.cdf(y.min(), fit["mu"], fit["sigma"][:, None])).sum(axis=1)
    assert len(y) * below.mean() == approx(6, abs=0.7)
    assert np.mean((1 - below) ** len(y)) < 0.02


def test_stage_one_agrees_with_a_grid_over_the_variance():
    """That grid needs no Jacobian, and with so few values a missing one would show."""
    y = DISTINCT[::20]
    exact = grid.posterior(
        lambda mu, v: stats.norm.logpdf(mu, 10, 10) + stats.invgamma.logpdf(v, 1),
        lambda mu, v: sum(stats.norm.logpdf(value, mu, np.sqrt(v)) for value in y),
        mu=np.linspace(3, 9, 121),
        v=np.linspace(0.02, 12, 600),
    )
    fit = stan.quick_fit(stage("one_component_program"), {"n": len(y), "y": y}, draws=5000)
    for name, values in (("mu", fit["mu"]), ("v", fit["sigma"] ** 2)):
        median = summary.median(exact.axes[name], exact.marginal(name))
        assert np.median(values) == approx(median, abs=0.012)


def test_stage_two_is_a_beta_when_the_components_do_not_overlap():
    given = {"n": 10, "K": 2, "y": np.repeat([0.0, 30.0], [7, 3]), "mu": [0, 30], "sigma": 1}
    first = stan.quick_fit(stage("mixture_weights_program"), given, draws=5000)["alpha"][:, 0]
    assert (first.mean(), first.std()) == approx((8 / 12, stats.beta.std(8, 4)), abs=0.006)


def meets_the_target(a, b):
    return all(BELIEVABLE.conditions(a, b).values())


def test_the_target_is_about_the_tails_of_sigma():
    for a in (1, 1.5, 2, 3, 10):
        for b in np.geomspace(0.01, 4, 40):
            variance = stats.invgamma(a, scale=b)
            tails = variance.cdf(0.2**2), variance.sf(0.8**2)
            assert meets_the_target(a, b) == all(0.02 <= tail <= 0.1 for tail in tails)


def test_the_widest_and_narrowest_priors_that_meet_it_give_the_same_fit():
    met = [
        (a, b)
        for a in np.geomspace(1, 5, 50)
        for b in np.geomspace(0.01, 1, 100)
        if meets_the_target(a, b)
    ]
    assert met[0][0] > 1, "Both sliders should have to move."
    for prior in (met[0], met[-1]):
        fit = mixture.fit(DISTINCT, 2, mu_prior=(10, 10), variance_prior=prior)
        assert np.median(fit["sigma"]) == approx(0.33, abs=0.006)
        assert fit["mu"].mean(axis=0) == approx([5.56, 6.61], abs=0.015)
