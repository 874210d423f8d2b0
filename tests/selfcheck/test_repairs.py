"""Python mistakes that no declaration names are found, placed, and told without the fix."""

import numpy as np
import pytest

import autograde
import course
from autograde.assignment import catalog, declarations
from autograde.checker.diagnosis.results import impossible
from autograde.selfcheck.judging import run_and_judge
from tests.support.answers import check, notebook

SIGNATURES = {
    "bayes_update": "prior, likelihood",
    "ill_given_positive": "prevalence, sensitivity, specificity",
    "normalize_density": "values, delta",
    "grid_posterior": "theta, x, n, a, b",
    "grid_variance": "theta, density",
    "grid_hdi": "theta, density, mass",
    "short_chance_from_draws": "length, alpha, mu, sigma",
    "expected_report_loss": "report, draws, over, under",
    "grid_mode": "theta, density",
    "gamma_log_likelihood": "data, shape, rate",
    "marginal_alpha": "joint, alpha, beta",
    "mean_after_warmup": "chains, warmup",
    "pooled_effect": "y, sigma",
    "population_log_likelihood": "y, sigma, mu, tau",
    "monte_carlo_error": "draws",
    "share_in_range": "draws, low, high",
    "new_school_draws": "mu_draws, tau_draws, rng",
    "wear_log_likelihood": "hours, shape, scale",
    "make_grid": "low, high, delta",
    "conjugate_update": "a, b, x, n",
    "rate_interval": "curves, years, start, end",
    "explosion_data": "dates, first, last",
    "new_herd_cases": "alpha, tau, animals, rng",
    "kernel_log_likelihood": "K, y, sigma",
    "censored_log_likelihood": "weeks, relapsed, shape, scale",
    "curve_posterior": "K, K_cross, K_new, y, sigma",
    "share_and_error": "draws, threshold",
    "dose_log_likelihood": "alpha, beta, x, n, y",
    "two_rate_elpd": "years, counts, change, a, b",
    "predictive_on_grid": "theta, density, n",
    "own_widths_log_likelihood": "y, alpha, mu, sigma",
}
NORMALISED = "return p / p.sum() / (theta[1] - theta[0])"


def function(name, *body, **variables):
    lines = [f"def {name}({SIGNATURES[name]}):", *(f"    {line}" for line in body)]
    return check(name, "\n".join(lines), **variables)


@pytest.mark.parametrize(
    ("name", "body", "mistake", "line"),
    [
        ("monte_carlo_error", ["n = len(draws)", "return draws.std() / n**1/2"], "brackets", 3),
        ("bayes_update", ["p = prior + likelihood", "return p / p.sum()"], "wrong_operator", 2),
        ("mean_after_warmup", ["return chains[:, warmup - 1:].mean()"], "off_by_one", 2),
        (
            "marginal_alpha",
            ["d = beta[1] - beta[0]", "return joint.sum(axis=0) * d"],
            "wrong_axis",
            3,
        ),
        (
            "grid_posterior",
            ["p = stats.beta.pdf(theta, b, a) * stats.binom.pmf(x, n, theta)", NORMALISED],
            "argument_order",
            2,
        ),
        ("normalize_density", ["return values / values.sum() / 0.01"], "fixed_number", 2),
        ("normalize_density", ["return values / values.sum() / step"], "notebook_variable", 2),
        (
            "population_log_likelihood",
            ["s = np.hypot(sigma, tau)", "return stats.norm.pdf(y, mu, s).sum()"],
            "log_scale",
            3,
        ),
        (
            "gamma_log_likelihood",
            ["return stats.gamma.logpdf(data, shape, scale=rate).sum()"],
            "rate_for_scale",
            2,
        ),
        (
            "wear_log_likelihood",
            ["return stats.weibull_min.logpdf(hours, shape, scale).sum()"],
            "taken_as_loc",
            2,
        ),
        (
            "pooled_effect",
            ["w = sigma**-2.0", "return w @ y / w.sum(), 1 / w.sum()"],
            "root_missing",
            3,
        ),
        ("monte_carlo_error", ["return draws.std() / len(draws) ^ 0.5"], "caret_for_power", 2),
        ("share_in_range", ["return np.mean((draws > low) & (draws <= high))"], "boundary", 2),
        ("new_school_draws", ["return mu_draws + tau_draws * rng.normal()"], "one_draw_for_all", 2),
        ("grid_posterior", ["p = stats.binom.pmf(x, n, theta)", NORMALISED], "missing_term", 2),
        (
            "bayes_update",
            [
                "t = 0",
                "for p, q in zip(prior, likelihood):",
                "    t = p * q",
                "return prior * likelihood / t",
            ],
            "overwritten",
            4,
        ),
        (
            "grid_mode",
            [
                "at, top = theta[0], density[0]",
                "for t, d in zip(theta, density):",
                "    if d > top:",
                "        at = t",
                "return at",
            ],
            "never_updated",
            4,
        ),
    ],
)
def test_a_slip_is_named_at_its_line(name, body, mistake, line):
    verdict = function(name, *body, step=0.01)
    assert (verdict.state, verdict.mistake, verdict.line) == ("failed", mistake, line), verdict
    assert (
        f"line {line}" in verdict.message
        and verdict.details[f"Line {line}"] == body[line - 2].strip()
    )


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        ("conjugate_update", ["misses = x - n", "return a + x, b + misses"], "`x - n` has its two"),
        (
            "share_and_error",
            [
                "hits = np.sum(draws >= threshold)",
                "p = hits / len(draws)",
                "return p, np.sqrt(p * (1 - p) / hits)",
            ],
            "`hits` is not the variable",
        ),
        (
            "grid_posterior",
            [
                "p = stats.beta.pdf(theta, a + x, b + n - x) * stats.binom.pmf(x, n, theta)",
                NORMALISED,
            ],
            "does not belong there",
        ),
        (
            "mean_after_warmup",
            ["total = sum(c[warmup:].sum() for c in chains)", "return total / chains.size"],
            "`chains.size` counts other values",
        ),
    ],
)
def test_a_sound_term_is_not_blamed_because_changing_it_would_also_do(name, body, words):
    assert words in function(name, *body).message


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        (
            "dose_log_likelihood",
            [
                "p = special.expit(alpha + beta * x)",
                "return np.sum(y * np.log(p) + n * np.log(1 - p))",
            ],
            "`y` has been left out",
        ),
        (
            "predictive_on_grid",
            [
                "p = [theta**k * (1 - theta) ** (n - k) for k in range(n + 1)]",
                "return np.trapezoid(p * density, theta)",
            ],
            "one particular order",
        ),
        (
            "two_rate_elpd",
            ["return course.checking.poisson_loo(counts[change:], a, b).sum()"],
            "`change` is used as a position",
        ),
        (
            "own_widths_log_likelihood",
            [
                "p = (alpha * stats.norm.pdf(y[:, None], mu, sigma)).sum(1)",
                "return np.log(p + 1e-300).sum()",
            ],
            "the tiny `1e-300`",
        ),
        (
            "censored_log_likelihood",
            [
                "times = stats.weibull_min(shape, scale=scale)",
                "return times.logpdf(weeks[relapsed]).sum() + times.logsf(weeks[~relapsed]).sum()",
            ],
            "not True and False",
        ),
        (
            "curve_posterior",
            [
                "W = K_cross * np.linalg.inv(K + sigma**2 * np.eye(len(y)))",
                "return W * y, K_new - W * K_cross.T",
            ],
            "a matrix product is needed",
        ),
        (
            "rate_interval",
            [
                "rise = curves[:, int(end - years[0])] - curves[:, int(start - years[0])]",
                "return np.quantile(rise / (end - start), [0.05, 0.95])",
            ],
            "exactly 1 apart",
        ),
        (
            "explosion_data",
            [
                "years = np.arange(first, last + 1)",
                "y, _ = np.histogram(dates, bins=years)",
                "return {'n': len(years), 'y': y, 't': (years - 1900) / 10}",
            ],
            "one more edge than bins",
        ),
        (
            "new_herd_cases",
            ["return np.round(animals * special.expit(rng.normal(alpha, tau))).astype(int)"],
            "Nothing is drawn from the binomial",
        ),
        (
            "kernel_log_likelihood",
            [
                "cov, means = K + sigma**2 * np.eye(len(y)), np.full(len(y), np.mean(y))",
                "return stats.multivariate_normal(means, cov).logpdf(y)",
            ],
            "`np.mean(y)` takes from the data",
        ),
        (
            "bayes_update",
            [
                "p = prior * likelihood",
                "for i in range(len(p)):",
                "    p[i] /= p.sum()",
                "return p",
            ],
            "In line 4, `p.sum()` is worked out again in each pass",
        ),
        (
            "normalize_density",
            [
                "d = np.array(values, dtype=float)",
                "for i in range(len(d)):",
                "    area = np.sum(d) * delta",
                "    d[i] = d[i] / area",
                "return d",
            ],
            "In line 4, `np.sum(d)` is worked out again in each pass",
        ),
        (
            "grid_hdi",
            [
                "order = np.argsort(-density)",
                "count = np.searchsorted(density[order].cumsum(), mass * density.sum())",
                "kept = theta[order[: count + 1]]",
                "return kept[0], kept[-1]",
            ],
            "not its smallest and its largest",
        ),
    ],
)
def test_a_trap_of_the_subject_is_told_in_its_own_words(name, body, words):
    assert words in function(name, *body).message


def test_a_fit_that_is_given_the_notebooks_data_in_place_of_the_cells():
    cell = """
        later = {"n": 2, "y": [1, 0], "t": [0.0, 1.0]}
        later_years_slope = (later["n"], *fitted(data))
    """
    data = {"n": 3, "y": [4, 1, 0], "t": [-1.0, 0.0, 1.0]}
    verdict = check("later_years_slope", cell, data=data, fitted=lambda d: (np.mean(d["y"]), 0.5))
    assert (verdict.mistake, verdict.line) == ("notebook_variable", 2)
    assert "makes `later`, but line 2 passes on `data`" in verdict.message


def test_data_in_other_units_are_blamed_and_not_the_fit_that_gets_them():
    birds = course.data.load("penguins").query("species == 'Gentoo'").dropna(subset="sex")
    sex, mass = np.where(birds["sex"] == "female", 1, 2), birds["body_mass_g"].to_numpy() / 1000
    cell = """
        data = {"n": len(sex), "sex": sex, "mass": 1000 * mass}
        result = course.stan.quick_fit(gentoo_program, data, warn=False)
        gentoo_gap_interval = course.draws.interval(result["gap"], 0.9)
    """
    program = catalog.of("08-stan").exercises["gentoo_program"].reference
    verdict = check("gentoo_gap_interval", cell, sex=sex, mass=mass, gentoo_program=program)
    assert (verdict.mistake, verdict.line) == ("wrong_data", 1)
    assert "the `mass` in `data` is 1000 times" in verdict.message


def test_a_median_of_the_results_is_not_called_a_plug_in():
    body = "p = alpha * stats.norm.pdf(length, mu, sigma[:, None])"
    verdict = function("short_chance_from_draws", body, "return np.median(p[:, 0] / p.sum(axis=1))")
    assert (verdict.mistake, verdict.line) == ("wrong_function", 3)


def test_a_log_is_not_narrowed_to_the_log_of_one():
    body = "return np.sum(stats.gamma.logpdf(data, shape, scale=np.log(1 + 1 / rate)))"
    assert function("gamma_log_likelihood", body).mistake not in (None, "brackets")


def test_an_edit_that_only_lets_the_code_run_is_not_named_beside_a_graft():
    verdict = function(
        "expected_report_loss",
        "if report > draws:",
        "    loss = over * (report - draws)",
        "else:",
        "    loss = under * (draws - report)",
        "return np.mean(loss)",
    )
    assert verdict.mistake == "array_as_condition" and "Two changes" not in verdict.message


def test_a_step_that_is_right_on_one_case_alone_is_not_called_right():
    verdict = function(
        "rate_interval",
        "i, j = list(years).index(start), list(years).index(end)",
        "rates = (curves[:, j] - curves[:, i]) / (j - i)",
        "return np.tan(np.quantile(rates, [0.1, 0.9]))",
    )
    assert not verdict.passed and "`rates`, in line 3" not in verdict.message


def test_a_split_on_the_wrong_side_is_blamed_on_its_comparisons():
    verdict = function(
        "two_rate_elpd",
        "years = np.array(years)",
        "parts = counts[years <= change], counts[years > change]",
        "return sum(course.checking.poisson_loo(part, a, b).sum() for part in parts)",
    )
    assert (verdict.mistake, verdict.line) == ("boundary", 3)


def test_the_fix_is_only_in_the_hint_and_only_in_lessons():
    verdict = function("monte_carlo_error", "return draws.std() / len(draws)")
    assert (
        "sqrt" not in verdict.message
        and "`return draws.std() / np.sqrt(len(draws))`" in verdict.edit
    )
    marked = function(
        "wear_log_likelihood", "return stats.weibull_min.pdf(hours, shape, scale=scale).sum()"
    )
    assert marked.mistake == "log_scale" and not marked.edit and "logpdf" not in marked.in_full


def test_two_mistakes_are_named_when_mending_both_passes():
    verdict = function("pooled_effect", "w = 1 / sigma", "return w @ y / w.sum(), 1 / w.sum()")
    assert verdict.message.startswith("Two changes") and verdict.line == 2
    assert "line 2" in verdict.edit and "line 3" in verdict.edit


def test_an_edit_that_leads_only_to_a_known_mistake_proves_nothing():
    """Mending the sign gives the declared `divided_by_count`, and the last term stays a mystery."""
    source = "def weights_to_probabilities(w):\n    return -w / len(w) + 0 * mystery(w)"
    variables = notebook(mystery=lambda w: 1 if len(w) < 4 else np.nan)
    verdict = autograde.check_cell("weights_to_probabilities", source, variables)
    assert verdict.mistake != "divided_by_count" and "how many weights" not in verdict.message


FRESH = """
from autograde.checker import Function

def doubled(x):
    return 2 * x

def cases(rng):
    yield {"x": 2.0 if rng.bit_generator.seed_seq.entropy == 0 else 5.0}

EXERCISES = [Function("doubled", reference=doubled, cases=cases)]
"""


def test_a_repair_that_fails_on_fresh_cases_is_not_used():
    """At 2, the self-check's only case, squaring is as good as doubling."""
    source = "def doubled(x):\n    return x ** 3"
    declared = declarations.load(FRESH + "LESSON = True", None)
    verdict = run_and_judge(declared, "doubled", source, {})
    assert verdict.state == "failed" and "`return x * 2`" in verdict.edit


OWN = """
import numpy as np
from autograde.checker import Function

def odds(p, ratio):
    prior_odds = p / (1 - p)
    return prior_odds * ratio

def cases(rng):
    return [{"p": rng.random(), "ratio": 3 + rng.random()} for _ in range(2)]

EXERCISES = [Function("odds", reference=odds, cases=cases)]
"""


def test_an_instructors_exercise_needs_only_its_reference():
    source = "def odds(p, ratio):\n    o = np.sin(p) + 7\n    return o * ratio"
    verdict = run_and_judge(declarations.load(OWN, None), "odds", source, notebook())
    assert (verdict.mistake, verdict.line) == (
        "wrong_part",
        2,
    ) and "`prior_odds`" in verdict.message


def test_a_wrong_formula_is_placed_and_named_by_its_step():
    verdict = function(
        "bayes_update",
        "e = prior[0] * likelihood[0] + prior[1] * likelihood[1]",
        "return prior * likelihood / e",
    )
    assert verdict.line == 2 and "should be the evidence" in verdict.message


def test_a_declared_mistake_keeps_its_words_and_gains_a_line():
    source = (
        "def normalize_density(values, delta):\n    total = values.sum()\n    return values / total"
    )
    verdict = autograde.check_cell("normalize_density", source, notebook())
    declared = catalog.of("02-grid-approximation").exercises["normalize_density"].mistakes
    assert verdict.message == next(m.message for m in declared if m.name == "step_left_out")
    assert verdict.mistake == "step_left_out" and verdict.line in (2, 3)


def test_a_fault_in_an_earlier_answer_is_sent_back_there():
    source = """
        positive = np.array([0.9, 0.05])
        once = bayes_update(np.array([0.01, 0.99]), positive)
        ill_after_two_positives = bayes_update(once, positive)[0]
    """
    verdict = check(
        "ill_after_two_positives", source, bayes_update=lambda prior, like: prior * like
    )
    assert verdict.mistake == "needs_another_answer" and "`bayes_update`" in verdict.message


@pytest.mark.parametrize(
    ("source", "mistake"),
    [
        ("six_in_four_rolls = 1 - 5 / 6 ** 4", "brackets"),
        ("metropolis_steps_needed = (40 ^ 2) * 20", "caret_for_power"),
        ("mean_handedness_odds = (1 - draws.mean()) / draws.mean()", "plug_in"),
    ],
)
def test_a_slip_in_a_value(source, mistake):
    draws = np.random.default_rng(1).beta(8, 53, 100_000)
    verdict = check(source.split()[0], source, draws=draws)
    assert (verdict.mistake, verdict.line) == (mistake, 1)


def test_a_right_value_typed_to_too_few_digits():
    assert check("six_in_four_rolls", "six_in_four_rolls = 0.5").mistake == "rounded"
    assert check("six_in_four_rolls", "six_in_four_rolls = 0.51").mistake != "rounded"


def test_a_value_that_an_edit_reaches_only_by_luck_is_not_explained_by_it():
    """Swapping two arguments happens to land within the Monte Carlo tolerance."""
    verdict = check("dozen_left_handers", "dozen_left_handers = stats.betabinom.sf(12, 50, 8, 53)")
    assert verdict.mistake in ("off_by_one", None)


@pytest.mark.parametrize(
    ("name", "body", "words", "mistake"),
    [
        (
            "grid_variance",
            ["return np.tan(density[3])"],
            "never uses its argument `theta`",
            "argument_unused",
        ),
        (
            "ill_given_positive",
            ["return 24.7 + np.tan(prevalence * sensitivity * specificity) / 99"],
            "between 0 and 1, and yours is 24.7",
            None,
        ),
        (
            "normalize_density",
            ["return np.tan(values * delta) ** 2 + 9"],
            "A density has an area of 1",
            None,
        ),
        (
            "new_school_draws",
            ["return mu_draws + 0.1 * np.sin(tau_draws * rng.random(len(mu_draws)))"],
            "spread is too small",
            None,
        ),
        (
            "population_log_likelihood",
            ["v = sigma**2 + tau**2", "return -np.sum(np.log(v) + (y - mu) ** 2 / v) / 2"],
            "a constant, or a count",
            "constant_off",
        ),
    ],
)
def test_what_can_be_known_without_a_repair(name, body, words, mistake):
    verdict = function(name, *body)
    assert words in verdict.message and (mistake is None or verdict.mistake == mistake), verdict


def test_the_last_right_step_is_named_and_no_mistake_is_claimed():
    source = """
        k = np.sum(masses >= 5000)
        large_gentoo_probability = np.tanh(k / 77)
    """
    masses = np.repeat([4000, 5000], [50, 8])
    verdict = check("large_gentoo_probability", source, masses=masses)
    assert (
        "The last step that is right is" in verdict.message and "`k`, in line 1" in verdict.message
    )
    assert (verdict.mistake, verdict.line) == (None, 2)


def test_a_density_normalised_by_trapezoids_is_not_told_that_its_area_is_off():
    rate = np.linspace(0, 1, 11)
    expected, steep = np.full(11, 1 / 1.1), np.exp(-9 * rate)
    assert impossible("d", steep / np.trapezoid(steep, rate), expected, {"rate": rate}) is None
    assert "area" in impossible("d", 3 * expected, expected, {"rate": rate}).message
