import numpy as np
import pytest

from course import rounding

EVEN = np.linspace(-1, 1, 2001) / 0.9  # its 90% interval runs from -1 to 1


@pytest.mark.parametrize(
    ("centre", "reach", "written"),
    [
        (1.0035, 0.0012, "1.0035 (90% interval 1.0023 to 1.0047)"),
        (49.68, 2.51, "49.7 (90% interval 47.2 to 52.2)"),
        (49_686, 2_510, "49,700 (90% interval 47,200 to 52,200)"),
        (1_000_003.5, 0.3, "1,000,003.50 (90% interval 1,000,003.20 to 1,000,003.80)"),
        (-0.001, 0.3, "0.00 (90% interval -0.30 to 0.30)"),
        (-1.0035e-12, 1.2e-15, "-1.0035e-12 (90% interval -1.0047e-12 to -1.0023e-12)"),
        (0, 2e20, "0 (90% interval -2.0e+20 to 2.0e+20)"),
        (3, 0, "3 (90% interval 3 to 3)"),
    ],
)
def test_the_digits_follow_the_uncertainty(centre, reach, written):
    assert rounding.with_interval(centre + reach * EVEN) == written


def test_a_long_tail_does_not_round_the_near_end_away():
    assert rounding.with_interval(3 * 1000**EVEN) == "3.0 (90% interval 0.003 to 3,000.0)"


def test_another_mass():
    assert rounding.with_interval(np.arange(101), 0.8) == "50 (80% interval 10 to 90)"


def test_draws_that_are_not_numbers_are_refused():
    with pytest.raises(ValueError, match="nan"):
        rounding.with_interval([1, np.nan])
