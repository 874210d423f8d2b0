"""The number of draws for two digits may be worked out instead of found with the slider."""

import pytest

from course.goals.sampling import TWO_DIGITS


@pytest.mark.parametrize("errors", [1.96, 2])
@pytest.mark.parametrize("share", [0.746, 0.75, 0.7516])
def test_the_formula_meets_the_goal_without_rounding(errors, share):
    draws = errors**2 * share * (1 - share) / 0.005**2
    assert all(TWO_DIGITS.conditions(draws=draws).values())
