from course.goals import dose_response


def test_a_share_shown_as_on_the_edge_of_its_target_meets_it():
    conditions = dose_response.PLAUSIBLE.conditions(alpha_sd=1.5, beta_mean=10, beta_sd=5)
    assert "(now 5.0%)" in next(iter(conditions))
    assert all(conditions.values())
