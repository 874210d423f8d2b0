"""Wrong answers that come close to a right one, or to a different mistake."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from autograde.assignment import given
from autograde.checker import Function, Value
from autograde.checker.exercise import working_in
from autograde.checker.observe import observe
from course import checking, clusters, data, draws, mixture
from tests.support.catalog import ASSIGNMENTS, declared, exercises_of

EXERCISES = {name: one for each in ASSIGNMENTS for name, one in declared(each).items()}
SEEDS = [0, *range(2**62, 2**62 + 20)]


def check(name, answer, seed=0):
    return EXERCISES[name].check(answer, seed)


def bar_halved(offset):
    def probability_below(theta, density, boundary):
        at = np.abs(theta - boundary).argmin()
        return (density[:at].sum() + density[at + offset] / 2) * (theta[1] - theta[0])

    return probability_below


def explosion_data(count=int, size=int):
    def answer(dates, first, last):
        y, edges = np.histogram(dates, np.arange(first, last + 2))
        return {"n": size(len(y)), "y": y.astype(count), "t": (edges[:-1] - 1900) / 10}

    return answer


def modes_from_one_grid(joint, alpha, beta):
    return alpha[joint.sum(axis=1).argmax()], alpha[joint.sum(axis=0).argmax()]


def beta_tail_alone(joint, alpha, beta, alpha_limit, beta_limit):
    return joint[:, beta > beta_limit].sum() / joint.sum()


def totals_without_prior(counts, a, b, plots, size, rng):
    return rng.poisson(plots * rng.gamma(counts.sum(), 1 / len(counts), size))


def means_plugged_in(length, alpha, mu, sigma):
    return mixture.membership([length], alpha.mean(axis=0), mu.mean(axis=0), sigma.mean())[0, 0]


def change_a_year_late(years, counts, change, a, b):
    periods = counts[years <= change], counts[years > change]
    return sum(checking.poisson_loo(period, a, b).sum() for period in periods)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("probability_below", bar_halved(-1)),
        ("probability_below", bar_halved(1)),
        ("explosion_data", explosion_data(count=float)),
        ("explosion_data", explosion_data(size=float)),
        ("marginal_modes", modes_from_one_grid),
        (
            "marginal_modes",
            lambda p, a, b: (a[p.sum(1).argmax()], b[p[p.sum(1).argmax()].argmax()]),
        ),
        ("stable_log_sum_exp", lambda t: np.median(t) + np.log(np.exp(t - np.median(t)).sum())),
        ("mass_beyond_limits", beta_tail_alone),
        ("seedling_total_draws", totals_without_prior),
        ("short_chance_from_draws", means_plugged_in),
        ("two_rate_elpd", change_a_year_late),
    ],
)
def test_a_function_that_is_nearly_right_fails(name, answer):
    assert {check(name, answer, seed).state for seed in SEEDS} == {"failed"}


@pytest.mark.parametrize(
    ("name", "answer"), [("probability_below", bar_halved(0)), ("explosion_data", explosion_data())]
)
def test_the_same_function_without_the_slip_passes(name, answer):
    assert all(check(name, answer, seed).passed for seed in SEEDS)


def test_a_sampler_with_its_own_generator_fails():
    verdict = check("predictive_draws", lambda t, n, rng: stats.binom.rvs(n, t, random_state=7))
    assert verdict.mistake == "rng_unused"


def test_the_error_of_the_gap_needs_the_gaps_own_ess():
    with working_in(EXERCISES["heavy_tailed_gap"].folder):
        chains = given("chains")
    adelie, chinstrap = chains[:, 300:, 0], chains[:, 300:, 1]
    gaps = adelie - chinstrap
    mean, error = gaps.mean(), draws.mcse(gaps)
    for digits in range(4):
        assert check("heavy_tailed_gap", np.round([mean, error], digits)).passed
    for wrong in (
        gaps.std() / np.sqrt(draws.ess(adelie)),
        gaps.std() / np.sqrt(draws.ess(chinstrap)),
        draws.mcse(chinstrap),
        np.hypot(draws.mcse(adelie), draws.mcse(chinstrap)),
    ):
        verdict = check("heavy_tailed_gap", (mean, wrong))
        assert (verdict.state, verdict.credit) == ("failed", 0.5)
    short_warm_up = chains[:, 200:, 0] - chains[:, 200:, 1]
    assert not check("heavy_tailed_gap", (short_warm_up.mean(), error)).passed


def test_elpds_pass_with_any_seed_but_not_with_another_year_of_change():
    counts = np.bincount(data.load("coal")["date"].astype(int) - 1851)

    def elpds(split, score):
        return [score(counts).sum(), score(counts[:split]).sum() + score(counts[split:]).sum()]

    def sampled(y):
        rates = rng.gamma(2 + y.sum(), 1 / (1 + len(y)), (1000, 1))
        return checking.importance_loo(stats.poisson.logpmf(y, rates))

    def exact(y):
        return checking.poisson_loo(y, 2, 1)

    rng = np.random.default_rng(1)
    for digits in [0, 1, 6] * 10:
        assert check("disaster_rate_elpds", np.round(elpds(40, sampled), digits)).passed
    assert check("disaster_rate_elpds", elpds(40, exact)).passed
    assert not check("disaster_rate_elpds", elpds(37, exact)).passed


def test_mean_odds_pass_with_any_seed_but_not_at_the_mode():
    for seed in range(20):
        theta = np.random.default_rng(seed).beta(8, 53, 100_000)
        assert check("mean_handedness_odds", np.mean(1 / theta - 1)).passed
    assert not check("mean_handedness_odds", 52 / 7).passed


def test_a_ratio_of_rates_needs_its_priors_whatever_the_seed():
    def interval(shape, rate):
        before = rng.gamma(shape + 123, 1 / (rate + 39), 100_000)
        return draws.interval(before / rng.gamma(shape + 68, 1 / (rate + 72), 100_000), 0.9)

    rng = np.random.default_rng(1)
    for _ in range(10):
        assert check("explosion_ratio_interval", interval(1, 0.5)).passed
        assert check("explosion_ratio_interval", interval(0, 0)).mistake == "priors_left_out"


def halving_times():
    times = 10 * np.log(0.5) / given("fit")["b"]
    return draws.interval(times, 0.9), draws.hdi(times, 0.9)


def dividing_lengths():
    alpha, mu, sigma = given("alpha", "mu", "sigma")
    each = (clusters.boundary(alpha, mu, s) for s in (sigma, 0 * sigma + sigma.mean()))
    return [(lengths.mean(), lengths.std()) for lengths in each]


def comparisons():
    tilted, parallel = map(checking.loo, given("tilted_log_lik", "parallel_log_lik"))
    gain, error = checking.difference(tilted.pointwise, parallel.pointwise)
    return (tilted.elpd, gain, error), (tilted.elpd, error, gain)


def wear_probabilities():
    joint, shape = given("joint", "shape")
    each = joint.sum(axis=1), joint[:, joint.sum(axis=0).argmax()]
    return [density[shape > 1.2].sum() / density.sum() for density in each]


@pytest.mark.parametrize(
    ("name", "answers", "mistake", "credit"),
    [
        ("halving_time_interval", halving_times, "shortest_interval", 0.75),
        ("dividing_flipper_length", dividing_lengths, "sigma_plugged_in", 0.75),
        ("interaction_loo", comparisons, "gain_and_error_swapped", 0.75),
        ("marked_wear_probability", wear_probabilities, "slice_for_marginal", 0.25),
    ],
)
def test_a_mistake_inside_the_tolerance_is_told_from_the_answer(name, answers, mistake, credit):
    with working_in(EXERCISES[name].folder):
        right, wrong = answers()
    assert check(name, right).passed and check(name, np.round(right, 2)).passed
    verdict = check(name, wrong)
    assert (verdict.state, verdict.mistake, verdict.credit) == ("failed", mistake, credit)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("seedling_total_interval", (182, 246), "80%"),
        ("seedling_total_interval", (181, 247), "80%"),
        ("seedling_total_interval", (181.3, 248.4), "*expected* total"),
        ("dozen_left_handers", 0.028, "*exactly* 12"),
        ("dozen_left_handers", 0.0125, "posterior mode"),
        ("dozen_left_handers", 0.011, "*more than* 12"),
        ("darwin_interval", (13.6, 39.4), "variance"),
        ("darwin_interval", (13.6, 39.4), "likelihood alone"),
        ("remission_chance", 0.796, "*median*"),
        ("gamma_mass_cut_off", 0.00984, "last row and column"),
    ],
)
def test_a_slip_that_lands_near_another_is_named(name, answer, words):
    assert words in check(name, answer).message


@pytest.mark.parametrize(
    ("name", "guess"),
    [
        ("three_mean_times", [0, 0, 0]),
        ("three_mean_times", [0.2, 0.3, 0.5]),
        ("three_mean_times", [0.1, 0.8, 0.1]),
        ("later_years_slope", (70, 0, 0)),
        ("long_share_by_species", [0, 0, 1]),
        ("long_share_by_species", [0.03, 0.5, 0.97]),
        ("explosion_data", lambda dates, first, last: {"n": last - first + 1, "y": 0, "t": 0}),
    ],
)
def test_a_guess_earns_nothing(name, guess):
    assert check(name, guess).credit == 0


@pytest.mark.parametrize(
    ("assignment", "exercise"), [one for one in exercises_of() if one.id.startswith("hw")]
)
def test_a_mistake_in_homework_costs_a_quarter_or_its_own_term(assignment, exercise):
    for mistake in exercise.mistakes:
        seen = observe(exercise.answer(mistake.wrong), exercise.request(0))
        # A declared mistake may be written with the reference, which would cost it everything.
        credit = exercise.judge(replace(seen, borrowed=""), 0).credit
        is_one_term = exercise.runs_source and mistake.credit is None  # such as one prior of three
        assert credit <= (0.95 if is_one_term else 0.75), mistake.name


@pytest.mark.parametrize(("assignment", "exercise"), exercises_of((Function, Value)))
def test_each_step_gives_numbers_on_every_case(assignment, exercise):
    with working_in(exercise.folder):
        for case in exercise.request(0).cases or [{}]:
            for step in exercise.steps:
                assert np.asarray(step.value(*case.values()), dtype=float).size, step.name
