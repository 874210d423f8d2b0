import numpy as np
import pytest
from pytest import approx

from autograde.assignment import catalog
from course import data, heating

HOUSE = data.load("whiteside")
GAS, TEMPERATURE, INSULATED = (HOUSE[name] for name in ("gas", "temperature", "insulated"))
TABLE = np.column_stack([np.ones(len(GAS)), TEMPERATURE, INSULATED, TEMPERATURE * INSULATED])
LEAST_SQUARES = np.linalg.lstsq(TABLE, GAS)[0]


def test_the_gap_is_the_interaction_of_least_squares():
    assert heating.slope_gap(GAS, TEMPERATURE, INSULATED) == approx(LEAST_SQUARES[3])


def test_the_posterior_saving_at_freezing_is_near_that_of_least_squares():
    mean, _, _ = catalog.of("hw5-models").exercises["freezing_week_saving"].reference()
    assert mean == approx(-LEAST_SQUARES[2], abs=0.04)


@pytest.mark.parametrize(
    ("x", "insulated", "words"),
    [([1, 2, 3, 4], [1, 1, 2, 2], "0 or 1"), ([1, 1, 3, 4], [0, 0, 1, 1], "two different")],
)
def test_groups_without_a_slope_are_refused(x, insulated, words):
    with pytest.raises(ValueError, match=words):
        heating.slope_gap([1, 2, 3, 5], x, insulated)
