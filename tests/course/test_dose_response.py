import pytest

from course.goals import dose_response


def test_a_share_shown_as_on_the_edge_of_its_target_meets_it():
    conditions = dose_response.PLAUSIBLE.conditions(alpha_sd=1.5, beta_mean=10, beta_sd=5)
    assert "(now 5.0%)" in next(iter(conditions))
    assert all(conditions.values())


@pytest.mark.parametrize(("alpha_sd", "share"), [(1.7, "8.3%"), (2.5, "23.9%")])
def test_the_wider_intercept_is_the_one_that_favours_extreme_risks(alpha_sd, share):
    conditions = dose_response.PLAUSIBLE.conditions(alpha_sd, beta_mean=0, beta_sd=10)
    assert f"(now {share})" in next(iter(conditions))
