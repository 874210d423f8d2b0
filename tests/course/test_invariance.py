"""Units, order, container and dtype do not change a result."""

import inspect

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import course
from course import (
    approximation,
    bayes,
    binomial,
    calibration,
    causal,
    checking,
    clusters,
    comparisons,
    counts,
    decision,
    draws,
    gamma,
    grid,
    hierarchical,
    joint,
    lifetimes,
    linear,
    logistic,
    mcmc,
    mixture,
    predictive,
    summary,
    survival,
    trend,
)
from course import gaussian_process as gp

RNG = object()  # stands for a freshly seeded generator
# Whole numbers that fit an int8, whose sums and products do not.
A, B, C = [100, 120, 90, 127, 60], [70, 3, 110, 50, 127], [127, 125, 126, 127, 120]
THETA, UNIT, HUMP = [80, 90, 100, 110, 120], [0, 0.25, 0.5, 0.75, 1], [1, 100, 127, 90, 2]
WIDE = list(range(1, 128, 2))
WEIGHTS, MEANS = [0.25, 0.75], [70, 120]
CHAINS = np.random.default_rng(1).integers(60, 127, (2, 100)).tolist()
TALL = np.transpose(CHAINS).tolist()
PAIRS = [[0.25, 0.75]] * 4 + [[0.5, 0.5]], [[b, c + 0.5] for b, c in zip(B, C, strict=True)]
FLAGS, DESIGN = [1, 0, 1, 1, 0], [[1, a] for a in A]
COVARIANCE = [[127, 100], [100, 120]]


def bowl(x):
    return -np.sum((x - 100) ** 2) / 200


def slope(x):
    return (100 - np.asarray(x, dtype=float)) / 100


# A call of every public function, and which of its arguments pair up element by element.
CALLS = {
    approximation.from_grid: ((THETA, HUMP), (0, 1)),
    approximation.normal: ((bowl, [90]), ()),
    calibration.ranks: ((THETA, PAIRS[1]), (0, 1)),
    calibration.histogram: ((A, 127, 4), ()),
    calibration.band: ((127, 4), ()),
    causal.simulate_cough: ((127, 100, RNG), ()),
    counts.expected: ((1, [0.25, 0.5], [[u, 1] for u in UNIT], A), (2, 3)),
    counts.dispersion: ((A, B), (0, 1)),
    counts.overdispersed_draws: ((A, 100, RNG), ()),
    counts.new_group_counts: ((UNIT, UNIT[::-1], UNIT, UNIT[::-1], 100, RNG), (0, 1, 2, 3)),
    counts.slope_log_likelihood: ((A, B, UNIT, [1, 2]), (0, 1)),
    gp.squared_exponential: ((A, B, 100, 127), ()),
    gp.exponential: ((A, B, 100, 127), ()),
    gp.periodic: ((A, B, 100, 2, 127), ()),
    gp.line: ((A, B, 100, 127), ()),
    gp.correlate: ((MEANS, COVARIANCE), ()),
    gp.draws: ((COVARIANCE, 3, RNG), ()),
    gp.posterior: ((COVARIANCE, COVARIANCE, COVARIANCE, MEANS, 100), ()),
    gp.log_likelihood: ((COVARIANCE, MEANS, 100), ()),
    gp.rate_interval: (([A, B, C], THETA, 80, 120), ()),
    linear.design: ((A, B), (0, 1)),
    linear.line_in_units: ((A, B, 100, 127, 100, 120), (0, 1)),
    linear.least_squares: ((DESIGN, B), (0, 1)),
    linear.covariance: ((DESIGN, 100, 127), ()),
    linear.posterior_mean: ((DESIGN, B, 100, 127), (0, 1)),
    linear.log_densities: ((DESIGN, B, PAIRS[0], C), (0, 1)),
    survival.rate_posterior: ((A, FLAGS, 127, 100), (0, 1)),
    survival.median: ((B, A), (0, 1)),
    survival.log_likelihood: ((A, FLAGS, 2, 100), (0, 1)),
    survival.simulate: ((2, A, C, RNG), (1, 2)),
    survival.median_gain: ((UNIT, UNIT[::-1], B), (0, 1, 2)),
    survival.kaplan_meier: ((A, FLAGS), (0, 1)),
    bayes.evidence: ((A, B), (0, 1)),
    bayes.update: ((A, B), (0, 1)),
    bayes.normalize: ((A,), ()),
    bayes.ill_given_positive: ((0.25, 1, 0.5), ()),
    binomial.log_choose: ((C, B[:4] + B[:1]), (0, 1)),
    binomial.log_likelihood: ((UNIT, 100, 127), ()),
    binomial.log_prior: ((UNIT, 100, 127), ()),
    binomial.update: ((100, 127, 100, 127), ()),
    binomial.evidence: ((100, 127, 100, 127), ()),
    binomial.grid_posterior: ((UNIT, 1, 2, 2, 2), ()),
    binomial.beta_with: ((0.25, 127), ()),
    checking.p_value: ((MEANS, TALL, np.sum), ()),
    checking.reweighted_mean: ((A, UNIT, UNIT[::-1]), (0, 1, 2)),
    checking.importance_loo: ((TALL,), ()),
    checking.poisson_loo: ((A, 100, 127), ()),
    checking.two_rate_elpd: ((THETA, A, 100, 100, 127), (0, 1)),
    checking.total: ((A,), ()),
    checking.difference: ((A, B), (0, 1)),
    checking.loo: ((TALL,), ()),
    clusters.log_likelihood: ((A, WEIGHTS, MEANS, [20, 30]), (1, 2, 3)),
    clusters.average_membership: ((100, *PAIRS, A), (1, 2, 3)),
    clusters.first_membership: ((100, *PAIRS, A), (1, 2, 3)),
    clusters.boundary: ((*PAIRS, A), (0, 1, 2)),
    comparisons.normal_draws: ((A, 3, RNG), ()),
    comparisons.share_at_least: ((A, 100), ()),
    comparisons.chance_larger: ((A, HUMP, B, HUMP, RNG), (0, 1, 2, 3)),
    comparisons.largest_of: ((A, B, 3, RNG), (0, 1)),
    comparisons.robust_log_posterior: (([100, 90, 30], A, B), ()),
    comparisons.robust_chains: ((A, B, 3, RNG), ()),
    decision.expected_loss: ((100, A, 127, 100), ()),
    **dict.fromkeys([draws.mean, draws.median, draws.variance], ((A,), ())),
    **dict.fromkeys([draws.density, draws.mode, draws.standard_error], ((CHAINS,), ())),
    **dict.fromkeys([draws.rhat, draws.ess, draws.mcse, draws.can_diagnose], ((CHAINS,), ())),
    **dict.fromkeys([draws.interval, draws.hdi], ((CHAINS, 0.5), ())),
    draws.probability: ((A, 90, 120), ()),
    draws.overview: ((A, 100), ()),
    draws.from_grid: ((THETA, HUMP, 3, RNG), (0, 1)),
    gamma.log_likelihood: ((A, B, C), (1, 2)),
    gamma.log_density: ((A, 127, 3), ()),
    gamma.shape_marginal: (([0.75, 1, 1.25], WIDE), ()),
    gamma.grid_posterior: (([0.75, 1, 1.25], WIDE, WIDE), ()),
    gamma.predictive_draws: ((A, B, RNG), (0, 1)),
    grid.even: ((-100, 100, 50), ()),
    grid.normalize: ((HUMP, 100), ()),
    grid.normalize_log: ((HUMP, 100), ()),
    grid.marginal_alpha: (([A, B], MEANS, THETA), ()),
    hierarchical.pooled: ((A, B), (0, 1)),
    hierarchical.shrink: ((A, B, 100, 127), (0, 1)),
    hierarchical.log_likelihood: ((A, B, C, HUMP), (2, 3)),
    hierarchical.probability_best: ((TALL,), ()),
    hierarchical.new_group_draws: ((A, B, RNG), (0, 1)),
    joint.normalize: (([A, B], MEANS, THETA), ()),
    joint.marginal_modes: (([A, B], MEANS, THETA), ()),
    joint.mass_beyond: (([A, B], MEANS, THETA, 95, 105), ()),
    lifetimes.log_likelihood: ((A, [1, 2, 3, 4, 5], C), (1, 2)),
    lifetimes.log_prior: ((A, 100, 127), ()),
    lifetimes.exponential_posterior: ((WIDE, [20, 30, 40] * 5, 30, 1), ()),
    lifetimes.survival: ((THETA, HUMP, 100), (0, 1)),
    lifetimes.weibull_posterior: (([20, 30, 40] * 5, [1, 2, 3, 4, 5, 6, 7, 8, 9], WIDE), ()),
    logistic.log_odds: ((A, B, C), (0, 1)),
    logistic.curve: ((UNIT, UNIT[::-1], [1, 2]), (0, 1)),
    logistic.log_likelihood: ((1, 2, UNIT, C, A), (2, 3, 4)),
    logistic.mean_curve: ((UNIT, UNIT[::-1], [1, 2]), (0, 1)),
    mcmc.acceptance_probability: ((100, -100), ()),
    mcmc.metropolis: ((bowl, A, 3, 127, RNG), ()),
    mcmc.leapfrog: ((slope, A, B, 2, 3), ()),
    mcmc.hamiltonian: ((bowl, slope, A, 2, 3, 4, RNG), ()),
    mcmc.acceptance_rate: ((CHAINS,), ()),
    mcmc.mean_after_warmup: ((CHAINS, 10), ()),
    mcmc.basic_rhat: ((CHAINS,), ()),
    mixture.log_sum_exp: ((A,), ()),
    mixture.weighted_log_normal: ((100, WEIGHTS, MEANS, [20, 30]), (1, 2, 3)),
    **dict.fromkeys(
        [mixture.log_terms, mixture.log_density, mixture.density], ((A, WEIGHTS, MEANS, 20), (1, 2))
    ),
    **dict.fromkeys(
        [mixture.log_likelihood, mixture.membership], ((A, WEIGHTS, MEANS, 20), (1, 2))
    ),
    mixture.separation: ((PAIRS[1], A), (0, 1)),
    mixture.prior_draw: ((3, RNG), ()),
    predictive.draws: ((UNIT, 127, RNG), ()),
    predictive.beta_binomial: ((127, 100, 100), ()),
    predictive.plug_in: ((127, 0.25), ()),
    predictive.from_grid: ((UNIT, HUMP, 3), (0, 1)),
    predictive.poisson_totals: ((A, 100, 127, 100, 3, RNG), ()),
    predictive.capacity: ((A, 0.5), ()),
    **dict.fromkeys(
        [summary.mode, summary.mean, summary.variance, summary.cdf, summary.median],
        ((THETA, HUMP), (0, 1)),
    ),
    **dict.fromkeys(
        [summary.quantile, summary.interval, summary.hdi], ((THETA, HUMP, 0.75), (0, 1))
    ),
    summary.probability: ((THETA, HUMP, 90, 110), (0, 1)),
    summary.probability_below: ((THETA, HUMP, 100), (0, 1)),
    trend.yearly_data: ((A, 90, 127), ()),
    trend.grid_posterior: (
        ([1, 0, 3, 2, 5], UNIT, *[(np.arange(-24, 25) / 8).tolist()] * 2),
        (0, 1),
    ),
}
# These take functions, keywords or checked arrays, and are tested further down or through others.
OTHERS = {grid.posterior, grid.cell_widths, grid.integrate, hierarchical.posterior, draws.table}
OTHERS |= {calibration.run, gp.grid_posterior, gp.curve_draws}
every = pytest.mark.parametrize("function", CALLS, ids=lambda f: f"{f.__module__}.{f.__name__}")
pytestmark = pytest.mark.filterwarnings("ignore::course.grid_edges.GridWarning")


def numbers(result):
    """Every number in a result of any kind, in one flat array."""
    if hasattr(result, "__dataclass_fields__"):
        result = vars(result)
    if isinstance(result, dict):
        result = tuple(result.values())
    if isinstance(result, tuple):
        return np.concatenate([numbers(part) for part in result])
    return np.ravel(result).astype(float)


def call(function, arguments):
    return numbers(function(*(np.random.default_rng(1) if a is RNG else a for a in arguments)))


def labelled(values):
    kind = pd.Series if np.ndim(values) == 1 else pd.DataFrame
    return kind(values, index=[f"row {i}" for i in range(len(values))])


def stored_as(dtype):
    def convert(value):
        if value is RNG or callable(value):
            return value
        stored = np.asarray(value).astype(dtype)
        return stored[()] if np.array_equal(stored, value) else value

    return convert


def held_in(container):
    return lambda value: container(value) if isinstance(value, list) else value


FORMS = {
    "tuple": held_in(tuple),
    "pandas": held_in(labelled),
    "nullable": held_in(lambda values: labelled(values).convert_dtypes()),
    **{dtype: stored_as(dtype) for dtype in ("int8", "uint8", "float32", "float64")},
}


def test_every_public_function_is_here():
    modules = {inspect.getmodule(function) for function in CALLS}
    public = {
        function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    }
    assert public == set(CALLS) | OTHERS


@every
def test_container_and_dtype(function):
    arguments, _ = CALLS[function]
    expected = call(function, arguments)
    for name, form in FORMS.items():
        assert call(function, map(form, arguments)) == approx(expected, rel=1e-9), name


@pytest.mark.parametrize("function", [f for f in CALLS if CALLS[f][1]], ids=lambda f: f.__name__)
def test_labels_pair_the_rows_whatever_their_order(function):
    arguments, (first, *others) = CALLS[function]
    rng, shuffled = np.random.default_rng(2), list(arguments)
    shuffled[first] = labelled(arguments[first])
    for i in others:
        rows = np.arange(len(arguments[i]))
        shuffled[i] = labelled(arguments[i]).iloc[np.roll(rows, rng.integers(1, len(rows)))]
    assert call(function, shuffled) == approx(call(function, arguments))


seeds, units = st.integers(0, 10**6), st.sampled_from([1e-18, 1e-6, 60, 1e12])


@given(seeds, units, st.sampled_from([0, -1000, 1e5]))
def test_summaries_follow_the_units(seed, unit, origin):
    x = np.random.default_rng(seed).gamma(3, size=(4, 100))
    moved = (x + origin) * unit
    for place in (draws.mean, draws.median, draws.mode, lambda x: draws.hdi(x, 0.9)):
        assert np.divide(place(moved), unit) - origin == approx(place(x), abs=1e-6)
    for spread in (draws.mcse, draws.standard_error, lambda x: draws.variance(x) ** 0.5):
        assert spread(moved) / unit == approx(spread(x))
    assert (draws.ess(moved), draws.rhat(moved)) == approx((draws.ess(x), draws.rhat(x)), rel=1e-3)
    theta, density = np.linspace(0, 10, 100), np.sort(x[0])
    for place in (summary.mean, summary.median, summary.mode, lambda *g: summary.hdi(*g, 0.9)):
        found = np.divide(place((theta + origin) * unit, density / unit), unit) - origin
        assert found == approx(place(theta, density), abs=1e-6)


@given(seeds, units)
def test_models_follow_the_units_and_ignore_the_order_of_the_data(seed, unit):
    rng = np.random.default_rng(seed)
    y, sigma, order = rng.gamma(3, size=9), rng.uniform(1, 2, 9), rng.permutation(9)
    log_likelihoods = [
        lambda y, sigma, u: gamma.log_likelihood(y, 3, 2 / u),
        lambda y, sigma, u: lifetimes.log_likelihood(y, 30, 9 * u),
        lambda y, sigma, u: hierarchical.log_likelihood(y, sigma, 2 * u, u),
        lambda y, sigma, u: mixture.log_likelihood(y, WEIGHTS, [u, 4 * u], u),
        lambda y, sigma, u: clusters.log_likelihood(y, WEIGHTS, [u, 4 * u], [u, 2 * u]),
    ]
    for function in log_likelihoods:
        found = function(y[order] * unit, sigma[order] * unit, unit) + 9 * np.log(unit)
        assert found == approx(function(y, sigma, 1))

    def schools(y, sigma, u):
        tau = np.linspace(0, 10 * u, 50)
        return hierarchical.posterior(y, sigma, tau, lambda tau: -tau / u, mu_prior=(0, 5 * u))

    found = schools(labelled(y * unit).iloc[order], labelled(sigma * unit), unit)
    assert found.theta_mean / unit == approx(schools(y, sigma, 1).theta_mean[order])
    assert bayes.update(y * unit, sigma * unit) == approx(bayes.update(y, sigma))


def test_update_pairs_hypotheses_by_label_and_does_not_overflow():
    prior = pd.Series({"fair": 0.8, "bent": 0.2})
    assert bayes.update(prior, pd.Series({"bent": 0.9, "fair": 0.5}))[0] == approx(0.4 / 0.58)
    assert bayes.update([4 * 10**9] * 2, [3 * 10**9] * 2).tolist() == [0.5, 0.5]


@pytest.mark.parametrize(
    ("prior", "words"),
    [
        (pd.Series({"fair": 0.8, "bnet": 0.2}), "labels of prior and likelihood do not match"),
        (np.ma.masked_array([0.8, 0.2], [False, True]), "nan at position 1"),
        (np.array(["2020", "2021"], "datetime64[Y]"), "real numbers, not datetime64"),
    ],
)
def test_what_cannot_be_read_as_numbers_in_order_is_refused(prior, words):
    with pytest.raises(ValueError, match=words):
        bayes.update(prior, pd.Series({"bent": 0.9, "fair": 0.5}))


def test_chains_may_be_the_columns_of_a_data_frame():
    walks = np.random.default_rng(1).normal(size=(4, 1000)).cumsum(axis=1)
    frame = pd.DataFrame(walks.T)
    assert draws.ess(frame) < 10
    for function in (draws.ess, draws.rhat, draws.mcse, mcmc.basic_rhat, mcmc.acceptance_rate):
        assert function(frame) == approx(function(walks))
        with pytest.raises(ValueError, match="a row of draws for each chain"):
            function(walks.T)
    assert draws.table({"x": frame}).to_numpy() == approx(draws.table({"x": walks}).to_numpy())
    assert len(course.plots.trace({"x": frame})[0].lines) == 4


def test_rhat_of_one_flat_chain_compares_its_halves():
    steps = np.random.default_rng(1).normal(size=2001)
    assert draws.rhat(steps) < 1.01 < 1.5 < draws.rhat(steps + np.linspace(0, 10, 2001))


@pytest.mark.parametrize("function", [draws.rhat, draws.ess, draws.mcse])
def test_a_constant_or_a_handful_of_draws_has_no_diagnostics(function):
    with pytest.raises(ValueError, match="Every draw is 3"):
        function(np.full((4, 100), 3))
    with pytest.raises(ValueError, match="needs 8 draws"):
        function([1, 2, 3])


@pytest.mark.parametrize(
    ("distribution", "mode", "error"),
    [
        (stats.lognorm(2), np.exp(-4), 0.03),
        (stats.cauchy(5), 5, 0.6),
        (stats.beta(8, 53), 7 / 59, 0.012),
        (stats.poisson(3.5), 3, 0),
    ],
)
def test_the_mode_of_draws(distribution, mode, error):
    for seed in range(5):
        x = distribution.rvs(4000, random_state=seed)
        assert (draws.mode(x), -draws.mode(-x)) == approx((mode, mode), abs=error)


Y = np.array([4.0, 5.5, 6.0, 4.5, 5.0])
MU, SIGMA = np.linspace(-5, 15, 201), np.linspace(0.1, 9, 90)


@pytest.mark.parametrize(
    ("log_likelihood", "axes"),
    [
        (lambda mu: stats.norm.logpdf(Y[:, None], mu).sum(), {"mu": MU}),
        (lambda mu: stats.norm.logpdf(Y, mu).sum(), {"mu": MU}),
        (lambda mu: stats.norm.logpdf(Y, mu), {"mu": np.linspace(3, 7, 5)}),
        (lambda s: -5 * np.log(s) - np.sum(Y[:, None] ** 2 / (2 * s**2)), {"s": SIGMA}),
        (
            lambda mu, s: -5 * np.log(s) - ((Y - mu[..., None]) ** 2).sum() / (2 * s**2),
            {"mu": MU, "s": SIGMA},
        ),
    ],
)
def test_a_sum_over_the_grid_is_refused(log_likelihood, axes):
    with pytest.raises(ValueError, match=r"log_likelihood .* `.sum\(\)` with no axis"):
        grid.posterior(lambda *_, **__: 0, log_likelihood, **axes)
    with pytest.raises(ValueError, match="log_prior must give each grid point"):
        grid.posterior(log_likelihood, lambda *_, **__: 0, **axes)


@pytest.mark.parametrize(
    "flat",
    [lambda mu: 0, lambda mu: np.zeros(len(MU)), lambda mu: np.log(mu[1] - mu[0]) + 0 * mu],
)
def test_a_flat_prior_may_be_written_in_any_way(flat):
    fit = grid.posterior(flat, lambda mu: stats.norm.logpdf(Y, mu[..., None]).sum(axis=-1), mu=MU)
    assert summary.mean(MU, fit.density) == approx(5)
