"""The shape's marginal by algebra, against numerical integration."""

import numpy as np
import pytest
from scipy import integrate, stats

from course import gamma


def test_shape_marginal_matches_quadrature():
    def joint(beta, alpha):
        prior = stats.gamma.pdf(alpha, 3, scale=2) * stats.gamma.pdf(beta, 1.5, scale=4)
        return prior * stats.gamma.pdf(gamma.WAITS, alpha, scale=1 / beta).prod()

    alpha = np.linspace(0, 30, 61)
    density = gamma.shape_marginal(gamma.WAITS, alpha, (3, 0.5), (1.5, 0.25))
    at = [2, 9, 20]
    areas = np.array([integrate.quad(joint, 0, 100, args=(a,))[0] for a in alpha[at]])
    assert density[at] / density[9] == pytest.approx(areas / areas[1], rel=1e-5)
    assert np.trapezoid(density, alpha) == pytest.approx(1)


def test_shape_marginal_is_zero_at_zero_where_the_prior_is_infinite():
    density = gamma.shape_marginal(gamma.WAITS, np.linspace(0, 30, 61), alpha_prior=(0.5, 1))
    assert density[0] == 0 and np.isfinite(density).all()


@pytest.mark.parametrize(
    ("data", "alpha", "beta_prior", "advice"),
    [
        ([0, 1], [1, 2, 3], (2, 1), "data must be positive"),
        ([1, 2], [-1, 0, 1], (2, 1), "negative"),
        ([1, 2], [1, 2, 4], (2, 1), "even"),
        ([1, 2], [1, 2, 3], (2, 0), "beta_prior must be positive"),
    ],
)
def test_shape_marginal_explains_bad_input(data, alpha, beta_prior, advice):
    with pytest.raises(ValueError, match=advice):
        gamma.shape_marginal(data, alpha, beta_prior=beta_prior)
