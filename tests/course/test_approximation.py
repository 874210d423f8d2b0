"""The normal approximation, where it is known exactly."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from course import approximation


def test_a_gamma_density_has_the_known_peak_and_curvature():
    theta = np.linspace(0, 10, 2001)
    found = approximation.from_grid(theta, stats.gamma.logpdf(theta, 10, scale=1 / 3))
    assert found == approx((9 / 3, np.sqrt(9) / 3), rel=1e-5)


def test_a_correlated_normal_is_its_own_approximation():
    normal = stats.multivariate_normal([1, -2], [[4, -0.9], [-0.9, 0.25]])
    mode, covariance = approximation.normal(lambda *point: normal.logpdf(point), [0, 0])
    assert mode == approx(normal.mean, abs=1e-5)
    assert covariance == approx(normal.cov, rel=1e-5)


def test_a_peak_at_the_edge_is_refused():
    with pytest.raises(ValueError, match="end of the grid"):
        approximation.from_grid([0, 1, 2], [0, -1, -2])


@pytest.mark.parametrize("log_density", [lambda x, y: -(x**2), lambda x, y: x - y**2])
def test_a_density_with_no_single_peak_is_refused(log_density):
    with pytest.raises(ValueError, match="peak"):
        approximation.normal(log_density, [1, 1])
