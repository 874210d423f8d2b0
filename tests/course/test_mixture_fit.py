import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from course import data, grid, mixture, stan, summary
from course.fit import Fit, FitWarning

pytestmark = pytest.mark.filterwarnings("error::course.fit.FitWarning")
WAITING = data.load("faithful")["waiting"].to_numpy()


def means(fit):
    return np.hstack([fit[name].mean(axis=0) for name in ("alpha", "mu", "sigma")])


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (60, 0), (1e-9, 0), (1, 1e9)])
def test_old_faithful_in_any_units(unit, origin):
    fit = mixture.fit(WAITING * unit + origin, 2, seed=3)
    assert fit["alpha"].mean(axis=0) == approx([0.361, 0.639], abs=0.005)
    assert (fit["mu"].mean(axis=0) - origin) / unit == approx([54.61, 80.09], abs=0.06)
    assert fit["sigma"].mean() / unit == approx(5.87, abs=0.07)


def test_the_seed_decides_the_draws_and_order_container_and_dtype_do_not():
    first = mixture.fit(WAITING, 2, seed=5, draws=400)
    again = mixture.fit(pd.Series(WAITING[::-1], dtype="uint8"), 2.0, seed=5, draws=400)
    assert np.array_equal(first["mu"], again["mu"])
    assert not np.array_equal(first["mu"], mixture.fit(WAITING, 2, seed=6, draws=400)["mu"])
    assert "Priors: alpha ~ Dirichlet(1), mu ~ Normal(69.5, 53), sigma² ~ InvGamma(" in repr(first)


def test_with_the_lessons_priors_it_is_the_lessons_model():
    fit = mixture.fit(data.load_expression(), 2, mu_prior=(10, 10), variance_prior=(1, 1))
    assert means(fit) == approx([0.614, 0.386, 5.559, 6.610, 0.350], abs=0.005)
    assert "mu ~ Normal(10, 10), sigma² ~ InvGamma(1, 1)" in repr(fit)


def test_it_agrees_with_stan_where_the_priors_matter():
    y = [4.1, 4.6, 5.0, 5.2, 7.4, 8.0, 8.9]
    program = """
    data { vector[7] y; }
    parameters { simplex[2] alpha; ordered[2] mu; vector<lower=0>[2] v; }
    transformed parameters { vector[2] sigma = sqrt(v); }
    model {
      alpha ~ dirichlet([3, 3]'); mu ~ normal(6, 1.5); v ~ inv_gamma(4, 2);
      for (i in 1:7) target += log_mix(alpha[1], normal_lpdf(y[i] | mu[1], sigma[1]),
                                       normal_lpdf(y[i] | mu[2], sigma[2]));
    }"""
    priors = {"alpha_prior": 3, "mu_prior": (6, 1.5), "variance_prior": (4, 2)}
    ours = mixture.fit(y, 2, shared_sigma=False, draws=3000, **priors)
    theirs = stan.quick_fit(program, {"y": y}, draws=5000, adapt_delta=0.95)
    assert means(ours) == approx(means(theirs), abs=0.03)
    assert ours["mu"].std(axis=0) == approx(theirs["mu"].std(axis=0), rel=0.1)


def test_one_component_agrees_with_a_grid():
    y = np.array([4.1, 4.6, 5.0, 5.2, 7.4])
    exact = grid.posterior(
        lambda mu, v: stats.norm.logpdf(mu, 7, 1) + stats.invgamma.logpdf(v, 4, scale=2),
        lambda mu, v: sum(stats.norm.logpdf(value, mu, np.sqrt(v)) for value in y),
        mu=np.linspace(2, 10, 100),
        v=np.linspace(0.05, 15, 300),
    )
    fit = mixture.fit(y, 1, mu_prior=(7, 1), variance_prior=(4, 2))
    for name, values in (("mu", fit["mu"]), ("v", fit["sigma"] ** 2)):
        assert values.mean() == approx(
            summary.mean(exact.axes[name], exact.marginal(name)), abs=0.04
        )


@pytest.mark.parametrize(
    ("sizes", "mu", "sigma"),
    [
        ([150, 150], [0, 1e4], [1, 1]),
        ([270, 30], [0, 50], [10, 0.1]),
        ([200, 60, 25, 15], [0, 7, 14, 60], [1, 1, 1, 1]),
    ],
)
def test_tight_narrow_and_rare_groups_are_found(sizes, mu, sigma):
    rng = np.random.default_rng(2)
    groups = [rng.normal(*group) for group in zip(mu, sigma, sizes, strict=True)]
    fit = mixture.fit(np.concatenate(groups), len(mu), shared_sigma=False)
    assert fit["mu"].mean(axis=0) == approx([group.mean() for group in groups], abs=0.1)
    assert fit["sigma"].mean(axis=0) == approx([group.std(ddof=1) for group in groups], rel=0.1)


def test_a_component_too_many_is_reported():
    with pytest.warns(FitWarning, match="ESS of .* try another K"):
        assert "Do not rely on this fit" in repr(mixture.fit(WAITING, 3))


@pytest.mark.parametrize(
    ("y", "options", "words"),
    [
        ([1, 2, np.nan, 4], {}, "nan at position 2"),
        ([1, 1, 2, 2], {}, "more than 2 different values"),
        (WAITING, {"K": 0}, "must be positive"),
        (WAITING, {"mu_prior": (70, 0)}, "sd in mu_prior"),
        (WAITING, {"alpha_prior": [1, 2]}, "one number"),
    ],
)
def test_bad_input_is_explained(y, options, words):
    with pytest.raises(ValueError, match=words):
        mixture.fit(y, **{"K": 2} | options)


@pytest.mark.parametrize("program", ["gaussian_mixture", "gaussian_mixture_fast"])
@pytest.mark.parametrize("unit", [1, 60, -1, 1 / 60])
def test_the_lessons_programs_stop_where_their_priors_cannot_reach(program, unit):
    with pytest.raises(stan.StanError, match=r"but the prior .* course\.mixture\.fit"):
        stan.quick_fit(program, {"n": len(WAITING), "K": 2, "y": WAITING * unit})


def test_a_misspelt_data_name_is_named_without_compiling(monkeypatch):
    monkeypatch.delattr("course.stan.fits.model")
    with pytest.raises(stan.StanError, match="declares n and K as data, but the data are N, k, y"):
        stan.quick_fit("gaussian_mixture", {"N": 2, "k": 2, "y": [5, 6]})


def test_a_bad_stan_fit_says_so_each_time_and_in_its_repr():
    schools = {"J": 8, **data.load("eight_schools")[["y", "sigma"]]}
    for _ in range(2):
        with pytest.warns(FitWarning, match="draws diverged"):
            stan.quick_fit("eight_schools_centred", schools)
    assert "draws diverged" in repr(stan.quick_fit("eight_schools_centred", schools, warn=False))
    assert stan.quick_fit("handedness", {"n": 50, "x": 7, "a": 1, "b": 10}).problems == []


def test_each_problem_is_told_apart():
    noise, calm = np.random.default_rng(1).normal(size=(4, 1000)), np.zeros((4, 1000))
    assert Fit({"x": noise, "constant": calm}, calm).problems == []
    (wider,) = Fit({"x": noise * [[1], [1], [1], [3]]}, calm).problems
    assert wider.startswith("R-hat of x")
    assert Fit({"x": noise.cumsum(axis=1)}, calm).problems[1].startswith("ESS of x")
    assert "never moved" in repr(Fit({"x": calm}, calm))
