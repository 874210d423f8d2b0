import numpy as np
import pytest
from scipy import stats

from course import data, draws, hierarchical, stan, summary
from course.widgets import shrinkage

Y, SIGMA = data.load_columns(data.FOLDER / "eight_schools.csv", "y", "sigma").values()
SCHOOLS = {"J": len(Y), "y": Y, "sigma": SIGMA}
TAU = np.linspace(0, 200, 4001)
# Means of posteriordb's 10,000 nearly independent reference draws, and their standard errors.
POSTERIORDB = {"mu": (4.41, 0.033), "tau": (3.60, 0.032)}


@pytest.fixture(scope="module")
def exact():
    return hierarchical.posterior(Y, SIGMA, TAU, stats.halfcauchy(scale=5).logpdf, mu_prior=(0, 5))


@pytest.fixture(scope="module")
def noncentred():
    model = stan.model("eight_schools_noncentred")
    return model.sample(SCHOOLS, seed=11, adapt_delta=0.95, show_progress=False)


def test_pooling_equal_errors_gives_the_mean_and_its_standard_error():
    assert hierarchical.pooled([1, 2, 4, 9], [3, 3, 3, 3]) == pytest.approx((4, 1.5))


def test_shrinkage_runs_from_complete_pooling_to_none():
    complete, partial, none = hierarchical.shrink(Y, SIGMA, 4, [0, 5, 1e7])
    assert complete == pytest.approx(np.full(8, 4))
    assert partial[0] == pytest.approx(6.4)
    assert none == pytest.approx(Y)


def test_log_likelihood_integrates_the_effects_out():
    theta = np.linspace(-60, 60, 2001)[:, None]
    joint = stats.norm.pdf(theta, 3, 6) * stats.norm.pdf(Y, theta, SIGMA)
    expected = np.log(np.trapezoid(joint, theta, axis=0)).sum()
    assert hierarchical.log_likelihood(Y, SIGMA, 3, 6) == pytest.approx(expected)


def test_posterior_agrees_with_multivariate_normal_algebra():
    tau, prior = np.linspace(0, 60, 121), stats.halfnorm(scale=8)
    weights, means, squares = [], [], []
    for spread in tau:
        population = 7**2 + spread**2 * np.diag([0, *np.ones(8)])  # covariance of mu and theta
        observed = population[1:, 1:] + np.diag(SIGMA**2)
        gain = population[:, 1:] @ np.linalg.inv(observed)
        weights.append(prior.pdf(spread) * stats.multivariate_normal.pdf(Y - 2, cov=observed))
        means.append(2 + gain @ (Y - 2))
        squares.append(np.diag(population - gain @ population[1:]) + means[-1] ** 2)
    density = weights / np.trapezoid(weights, tau)
    mean, square = (np.trapezoid(density * np.transpose(v), tau) for v in (means, squares))

    fit = hierarchical.posterior(Y, SIGMA, tau, prior.logpdf, mu_prior=(2, 7))
    assert fit.tau_density == pytest.approx(density)
    assert [fit.mu_mean, *fit.theta_mean] == pytest.approx(mean)
    assert [fit.mu_sd, *fit.theta_sd] == pytest.approx(np.sqrt(square - mean**2))


def test_the_grid_matches_posteriordb(exact):
    means = {"mu": exact.mu_mean, "tau": summary.mean(TAU, exact.tau_density)}
    for name, (mean, error) in POSTERIORDB.items():
        assert means[name] == pytest.approx(mean, abs=2 * error)


def test_stan_matches_posteriordb_and_the_grid(noncentred, exact):
    columns = stan.columns(noncentred)
    for name, (mean, error) in POSTERIORDB.items():
        allowed = 4 * np.hypot(draws.mcse(columns[name]), error)
        assert columns[name].mean() == pytest.approx(mean, abs=allowed)
    for chains, mean in zip(
        stan.columns(noncentred, "theta").values(), exact.theta_mean, strict=True
    ):
        assert chains.mean() == pytest.approx(mean, abs=4 * draws.mcse(chains))


def test_only_the_centred_program_diverges(noncentred):
    centred = stan.model("eight_schools_centred").sample(SCHOOLS, seed=11, show_progress=False)
    assert centred.divergences.sum() > 0
    assert noncentred.divergences.sum() == 0


@pytest.mark.parametrize(("sd", "mu", "school_a"), [(5, 4.4, 6.2), (50, 7.7, 9.3)])
def test_the_prior_on_mu_moves_school_a(sd, mu, school_a):
    fit = hierarchical.posterior(Y, SIGMA, TAU, stats.halfcauchy(scale=5).logpdf, mu_prior=(0, sd))
    assert (fit.mu_mean, fit.theta_mean[0]) == pytest.approx((mu, school_a), abs=0.05)
    widget = shrinkage.schools()
    widget.move(mu_sd=sd)
    assert f"of μ {mu}. School A: {school_a} ±" in widget.caption.value


def test_the_forecasts_under_a_wide_prior_on_mu():
    program = stan.program("eight_schools_noncentred").replace("normal(0, 5)", "normal(0, 50)")
    fit = stan.quick_fit(program, SCHOOLS, draws=3000, adapt_delta=0.95, warn=False)
    assert stats.norm.cdf(0, fit["mu"], fit["tau"]).mean() == pytest.approx(0.1, abs=0.02)
    assert hierarchical.probability_best(fit["theta"])[0] == pytest.approx(0.2, abs=0.04)


def test_shorter_steps_do_not_cure_the_funnel_and_non_centring_does_without_them():
    options = {"seed": 11, "show_progress": False}
    centred = stan.model("eight_schools_centred").sample(SCHOOLS, adapt_delta=0.95, **options)
    noncentred = stan.model("eight_schools_noncentred").sample(SCHOOLS, **options)
    slow, fast = (draws.ess(stan.columns(fit, "tau")["tau"]) for fit in (centred, noncentred))
    assert centred.divergences.sum() > 0 and slow < 600 and fast > 1500
    assert np.mean(noncentred.stan_variable("tau") < 0.25) == pytest.approx(0.051, abs=0.015)


def test_a_group_that_never_wins_has_probability_zero():
    theta = [[3, 1, 0], [1, 2, 0], [5, 4, 0], [2, 1, 0]]
    assert hierarchical.probability_best(theta).tolist() == [0.75, 0.25, 0]


def test_new_groups_use_each_draw_of_the_population():
    rng = np.random.default_rng(0)
    mu, tau = rng.normal(4, 3, 2000), rng.exponential(4, 2000)
    z = (hierarchical.new_group_draws(mu, tau, rng) - mu) / tau
    assert stats.kstest(z, "norm").pvalue > 0.001


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hierarchical.pooled([1, 2], [1, 0]), "sigma must be positive"),
        (lambda: hierarchical.pooled([1, 2], [1, 2, 3]), "shapes must agree"),
        (lambda: hierarchical.shrink(Y, SIGMA, 0, -1), "tau cannot be negative"),
        (lambda: hierarchical.posterior(Y, SIGMA, TAU, np.negative, mu_prior=(0, 0)), "prior sd"),
        (lambda: hierarchical.probability_best([1, 2]), "a row for each draw"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
