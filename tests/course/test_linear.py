"""Linear regression against SciPy, a grid and Stan, and the simulations against their algebra."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import stats

from course import causal, checking, data, grid, linear, stan, summary
from course.goals import growth_lines
from course.plots import graphs
from tests.support.catalog import declared

CHILDREN = data.load("lungs").query("age >= 9")
YEARS, LITRES, SMOKER = (CHILDREN[name].to_numpy() for name in ["age", "fev", "smoker"])
AGE, FEV, BOY = stats.zscore(YEARS), stats.zscore(LITRES), (CHILDREN["sex"] == "boy").to_numpy()
X = linear.design(SMOKER, AGE, BOY, BOY * AGE)


def exercise(name):
    return declared("13-several-predictors")[name]


@pytest.fixture(scope="module")
def fit():
    return stan.quick_fit("linear_regression", {"N": len(X), "K": 5, "X": X, "y": FEV}, seed=1)


def test_the_shipped_data():
    everyone = data.load("lungs")
    assert (len(everyone), len(CHILDREN)) == (654, 439)
    assert (everyone["smoker"].sum(), SMOKER.sum(), SMOKER[~BOY].sum()) == (65, 65, 39)
    assert everyone.groupby("smoker")["fev"].mean().round(2).tolist() == [2.57, 3.28]


def test_a_standardised_line_converts_to_scipys():
    alpha, beta = linear.least_squares(linear.design(AGE), FEV)
    line = linear.line_in_units(alpha, beta, YEARS.mean(), YEARS.std(), LITRES.mean(), LITRES.std())
    expected = stats.linregress(YEARS, LITRES)
    assert (beta, *line) == approx((expected.rvalue, expected.intercept, expected.slope))


def test_the_closed_form_is_the_grids_posterior():
    x, y = np.array([-1, 0.5, 1, 2]), np.array([0.2, 1.1, 0.7, 2.5])
    found = grid.posterior(
        lambda a, b: stats.norm.logpdf(a, 0, 0.5) + stats.norm.logpdf(b, 0, 0.5),
        lambda a, b: sum(stats.norm.logpdf(v, a + b * u, 1.5) for u, v in zip(x, y, strict=True)),
        a=np.linspace(-4, 4, 161),
        b=np.linspace(-4, 4, 161),
    )
    marginals = [(found.axes[name], found.marginal(name)) for name in "ab"]
    means = linear.posterior_mean(linear.design(x), y, 1.5, 0.5)
    variances = np.diag(linear.covariance(linear.design(x), 1.5, 0.5))
    assert means == approx([summary.mean(*marginal) for marginal in marginals])
    assert variances == approx([summary.variance(*marginal) for marginal in marginals])


def test_a_wide_prior_gives_least_squares():
    assert linear.posterior_mean(X, FEV, 0.7, 1e6) == approx(linear.least_squares(X, FEV))


def test_stan_agrees_with_the_closed_form_and_least_squares(fit):
    sigma, best = fit["sigma"].mean(), linear.least_squares(X, FEV)
    sds = np.sqrt(np.diag(linear.covariance(X, sigma, 0.5)))
    assert fit["beta"].mean(axis=0) == approx(linear.posterior_mean(X, FEV, sigma, 0.5), abs=0.01)
    assert fit["beta"].std(axis=0) == approx(sds, rel=0.07)
    assert fit["beta"].mean(axis=0) == approx(best, abs=0.02)
    assert sigma == approx(np.std(FEV - X @ best, ddof=5), abs=0.005)


def test_loo_agrees_with_leaving_each_child_out(fit):
    sigma, scores = fit["sigma"].mean(), []
    for i, row in enumerate(X):
        rest, outcomes = np.delete(X, i, axis=0), np.delete(FEV, i)
        mean = row @ linear.posterior_mean(rest, outcomes, sigma, 0.5)
        variance = sigma**2 + row @ linear.covariance(rest, sigma, 0.5) @ row
        scores.append(stats.norm.logpdf(FEV[i], mean, np.sqrt(variance)))
    log_lik = linear.log_densities(X, FEV, fit["beta"], fit["sigma"])
    assert log_lik[7] == approx(stats.norm.logpdf(FEV, X @ fit["beta"][7], fit["sigma"][7]))
    # Treating sigma as known saves the cost of one parameter.
    assert checking.loo(log_lik).elpd == approx(sum(scores) - 1, abs=0.7)


def test_the_lessons_conclusion_does_not_rest_on_straight_lines():
    peers = pd.get_dummies(CHILDREN["sex"] + CHILDREN["age"].astype(str), dtype=float)
    within_peers = linear.least_squares(np.column_stack([SMOKER, peers]), LITRES)[0]
    assert within_peers == approx(linear.least_squares(X, LITRES)[1], abs=0.03)


def test_smokers_are_slightly_taller_at_the_same_age_and_sex():
    assert 0 < linear.least_squares(X, CHILDREN["height_cm"])[1] < 2


def test_one_sigma_for_all_understates_the_uncertainty_about_smoking():
    residuals = FEV - X @ linear.least_squares(X, FEV)
    weights = np.linalg.pinv(X)[1]  # the coefficient of smoking is weights @ FEV
    pooled = np.linalg.norm(weights) * residuals.std()
    separate = np.linalg.norm(weights * residuals)
    assert 1.05 < separate / pooled < 1.25
    assert residuals[SMOKER == 1].std() / residuals[SMOKER == 0].std() == approx(1.2, abs=0.03)


def test_the_program_with_an_index_gives_the_closed_forms_contrast():
    given = {"N": len(FEV), "sex": 1 + BOY, "age": AGE, "smoker": SMOKER, "y": FEV}
    draws = stan.quick_fit(exercise("growth_by_sex_program").reference, given)
    means = draws["alpha"] + draws["beta"] * (16 - YEARS.mean()) / YEARS.std()
    gap = np.quantile(np.diff(means) * LITRES.std(), [0.05, 0.95])
    assert exercise("sex_gap_at_sixteen").check(gap).passed

    # The wide intervals of these mistakes have more Monte Carlo error, and must still be named.
    for mistake, outcomes in {
        "children_for_means": np.random.default_rng(1).normal(means, draws["sigma"][:, None]),
        "age_not_standardised": draws["alpha"] + draws["beta"] * 16,
        "age_not_centred": draws["alpha"] + draws["beta"] * 16 / YEARS.std(),
    }.items():
        gap = np.quantile(np.diff(outcomes) * LITRES.std(), [0.05, 0.95])
        assert exercise("sex_gap_at_sixteen").check(gap).mistake == mistake


def test_the_penguin_program_gives_the_slope_of_least_squares_within_species():
    penguins = data.load("penguins")
    bills = penguins[["bill_length_mm", "bill_depth_mm"]]
    length, depth = bills.to_numpy().T
    species = pd.factorize(penguins["species"])[0] + 1
    given = {"N": len(bills), "S": 3, "species": species, "bill_length": length}
    draws = stan.quick_fit(exercise("bill_depth_program").reference, given | {"bill_depth": depth})
    slope = draws["beta"].mean() * depth.std() / length.std()
    within = bills - bills.groupby(species).transform("mean")
    assert slope == approx(stats.linregress(*within.to_numpy().T).slope, abs=0.006)
    assert exercise("bill_slope_within_species").check(slope).passed


@pytest.mark.parametrize("effect", [-0.3, 0, 1])
def test_adjusting_for_the_collider_has_the_bias_that_algebra_gives(effect):
    """Smoking minus cough measures FEV with precision 4, against the precision 1 of its causes."""
    smoking, fev, cough = causal.simulate_cough(200_000, effect, np.random.default_rng(1))
    alone, adjusted = linear.design(smoking), linear.design(smoking, cough)
    assert linear.least_squares(alone, fev) == approx([0, effect], abs=0.01)
    assert linear.least_squares(adjusted, fev) == approx([0, (effect + 4) / 5, -0.8], abs=0.01)


def test_labelled_rows_are_paired_by_label():
    age, smoker, fev = (CHILDREN[name] for name in ["age", "smoker", "fev"])
    plain = linear.design(YEARS, SMOKER)
    assert np.array_equal(linear.design(age, smoker[::-1]), plain)
    labelled = pd.DataFrame(plain, index=CHILDREN.index)
    assert linear.least_squares(labelled, fev[::-1]) == approx(linear.least_squares(plain, LITRES))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (linear.design, "at least one predictor"),
        (lambda: linear.design([1, 2], [1, 2, 3]), "predictor 2 has shape"),
        (lambda: linear.design([1, np.nan]), "predictor 1 has nan"),
        (lambda: linear.least_squares(X.T, FEV), "a row for each of the 439"),
        (lambda: linear.least_squares(linear.design(BOY, ~BOY), FEV), "combination of the others"),
        (lambda: linear.covariance(AGE, 1, 1), "must be a matrix"),
        (lambda: linear.posterior_mean(X, FEV, 1, 0), "prior_sd must be positive"),
        (lambda: linear.line_in_units(0, 1, 5, 0, 5, 1), "x_sd must be positive"),
        (lambda: linear.log_densities(X, FEV, np.ones((5, 9)), np.ones(9)), "row for each draw"),
        (lambda: graphs.draw("a -> b -> c", a=(0, 0), b=(1, 0), c=(2, 0)), "cause -> effect"),
        (lambda: graphs.draw("a -> b", a=(0, 0)), "Say where 'b' goes"),
    ],
)
def test_bad_input_names_the_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_each_arrow_points_from_cause_to_effect():
    ax = graphs.draw("a -> b, c -> a", a=(0, 0), b=(2, 0), c=(1, 1), ax=Figure().subplots())
    arrows = [(text.xyann, text.xy) for text in ax.texts if not text.get_text()]
    assert arrows == [((0, 0), (2, 0)), ((1, 1), (0, 0))]


def test_the_challenge_describes_lines_drawn_on_the_datas_scales():
    scales = YEARS.mean(), YEARS.std(), LITRES.mean(), LITRES.std()
    stated = [getattr(growth_lines, name) for name in ["AGE_MEAN", "AGE_SD", "FEV_MEAN", "FEV_SD"]]
    assert stated == np.round(scales, 2).tolist()

    alpha, beta = np.random.default_rng(1).normal([0, 0.6], [0.7, 0.5], (400_000, 2)).T
    intercept, slope = linear.line_in_units(alpha, beta, *stated)
    simulated = [
        np.ptp(np.quantile(intercept + slope * growth_lines.AGE_MEAN, [0.05, 0.95])),
        100 * np.mean(slope < 0),
        100 * np.mean(intercept + slope * 19 > 6),
        np.ptp(np.quantile(slope, [0.05, 0.95])),
    ]
    conditions = growth_lines.PLAUSIBLE.conditions(0.7, 0.6, 0.5)
    shown = [float(text.split("(now ")[1].rstrip("%)")) for text in conditions]
    assert shown == approx(simulated, rel=0.02)
