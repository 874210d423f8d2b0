"""Which term of a Stan program is wrong, with no declared mistake to help."""

import uuid

import pytest

import autograde
from course.stan import compiler
from tests.support.answers import check, line_with, stan_cell

JACOBIAN = "target += log(2 * sigma);"


@pytest.mark.parametrize(
    ("name", "old", "new", "mistake", "words"),
    [
        (
            "fir_program",
            "normal(0, 1)",
            "normal(0, 10)",
            "wrong_prior",
            "the 10 in `normal(0, 10)`",
        ),
        ("fir_program", "normal(0, 1)", "exponential(1)", "wrong_prior", "the wrong distribution"),
        ("fir_program", "poisson(rate)", "poisson_log(rate)", "wrong_likelihood", "takes the log"),
        ("fir_program", "rate ~", "for (i in 1:n) rate ~", "wrong_prior", "inside a loop"),
        (
            "fir_program",
            "real<lower=0> rate",
            "real rate",
            "bound_missing",
            "declaration of `rate`",
        ),
        (
            "gravity_program",
            "normal(mu, sigma)",
            "normal(mu, sigma^3)",
            "wrong_likelihood",
            "power",
        ),
        ("gravity_program", "normal(100, 50)", "normal(50, 100)", "wrong_prior", "prior on `mu`"),
        ("mixture_program", "log(2 * sigma)", "log(2 / sigma)", "wrong_jacobian", "Jacobian"),
        ("mixture_program", "| 1, 1)", "| 2, 1)", "wrong_prior", "Its Jacobian is right"),
        ("mixture_program", "mu[k], sigma", "mu[1], sigma", "wrong_likelihood", "`1`"),
        ("censored_lognormal_program", "mu, sigma", "sigma, mu", "wrong_likelihood", "order"),
        ("mixture_program", "y[i]", "y[i - 1]", "index_out_of_range", "off by one"),
        ("gentoo_program", "mu[2] - mu[1]", "abs(mu[1] - mu[2])", "wrong_quantity", "not for all"),
        ("gentoo_program", "mu[2] - mu[1]", "mu[1] - mu[0]", "index_out_of_range", "`gap`"),
        (
            "explosion_forecast_program",
            "= exp(a + b * t_new)",
            "= a + b * t_new",
            "wrong_quantity",
            "log scale",
        ),
        ("hospitals_noncentred", "vector[J] z;", "vector<lower=0>[J] z;", "bound_too_tight", "`z`"),
    ],
)
def test_the_fault_is_named_at_its_line(name, old, new, mistake, words):
    source = stan_cell(name, old, new)
    verdict = check(name, source)
    assert (verdict.mistake, verdict.line) == (mistake, line_with(new, source)), verdict
    assert words in verdict.message and "NaN" not in verdict.message
    assert verdict.message.count("The prior on") + verdict.message.count("declaration") <= 1


@pytest.mark.parametrize(
    ("name", "gone", "mistake"),
    [
        ("mixture_program", JACOBIAN, "jacobian_missing"),
        ("mixture_program", "mu ~ normal(10, 10);", "prior_missing"),
        ("fir_program", "counts ~ poisson(rate);", "likelihood_missing"),
    ],
)
def test_a_missing_term(name, gone, mistake):
    assert check(name, stan_cell(name, gone)).mistake == mistake


def test_an_extra_factor_with_a_dot_is_not_called_a_power():
    source = stan_cell(
        "bill_depth_program", "alpha[species]", "alpha[species] .* to_vector(species)"
    )
    assert "the factor `to_vector(species)`" in check("bill_depth_program", source).message


def test_a_statement_that_lacks_its_else():
    source = stan_cell("censored_lognormal_program", "else {", "{")
    verdict = check("censored_lognormal_program", source)
    assert "not under an `else`" in verdict.message and verdict.line == line_with("lccdf", source)


def test_two_wrong_terms_are_both_told_and_the_hint_mends_both():
    source = stan_cell("gravity_program", "(0.1)", "(10)").replace("(mu, sigma)", "(sigma, mu)")
    verdict = check("gravity_program", source)
    assert "prior on `sigma`" in verdict.message and "The likelihood" in verdict.message
    assert "exponential(0.1)" in verdict.edit and "normal(mu, sigma)" in verdict.edit
    assert "0.1" not in verdict.message


def test_a_wrong_prior_with_the_density_of_a_wrong_jacobian_is_not_called_one():
    verdict = autograde.check_cell(
        "mixture_program", stan_cell("mixture_program", "| 1, 1)", "| 2, 1)"), {}
    )
    assert "upside down" not in verdict.message and "Its Jacobian is right" in verdict.message


def test_a_program_in_terms_of_the_variance_hears_that_it_is_valid_and_why_it_will_not_do():
    source = stan_cell("mixture_program", JACOBIAN).replace("square(sigma)", "sigma2")
    source = source.replace("> sigma;", "> sigma2;").replace("mu[k], sigma", "mu[k], sqrt(sigma2)")
    message = autograde.check_cell("mixture_program", source, {}).message
    assert "valid Stan" in message and "wants `sigma` because" in message


@pytest.mark.parametrize("changed", [1, 2])
def test_a_capital_for_a_small_letter_is_named_and_installs_nothing(changed, monkeypatch):
    monkeypatch.setattr(compiler, "build", lambda text: pytest.fail("It went to CmdStan."))
    source = stan_cell("fir_program", "> n;", "> N;" if changed == 2 else "> n; int N;")
    verdict = check("fir_program", source.replace("[n]", "[N]") if changed == 2 else source)
    assert verdict.mistake == "unknown_data" and "`N`" in verdict.message and verdict.line == 3
    assert ("did you mean `n`?" in verdict.message) == (changed == 2)


def test_a_program_that_needs_compiling_shows_progress_and_is_judged(capsys):
    block = "transformed parameters { jacobian += 0 * rate; }\nmodel {"
    source = stan_cell("fir_program", "model {", f"// {uuid.uuid4()}\n{block}")
    assert check("fir_program", source).passed
    assert "Compiling this Stan program" in capsys.readouterr().out


def test_lines_count_from_the_top_of_the_cell():
    source = "# my program\n\n" + stan_cell("fir_program", "(0, 1)", "(0, 7)")
    verdict = check("fir_program", source)
    assert (
        verdict.line == line_with("(0, 7)", source) and f"line {verdict.line}," in verdict.message
    )


@pytest.mark.parametrize(
    "model",
    [
        "target += normal_lpdf(rate | 0, 3) + poisson_lpmf(counts | rate);",
        "real lp = normal_lpdf(rate | 0, 3); lp += poisson_lpmf(counts | rate); target += lp;",
        "rate ~ normal(0, 3); target += sum(counts) * log(rate); target += -n * rate;",
        "rate ~ normal(0, 3); counts ~ poisson(rate); } generated quantities { "
        "int<lower=0, upper=1> high = rate > n;",
    ],
)
def test_a_right_likelihood_is_not_blamed_however_it_is_written(model):
    source = stan_cell("fir_program", "rate ~ normal(0, 1);\n  counts ~ poisson(rate);", model)
    verdict = check("fir_program", source)
    assert (verdict.mistake, verdict.credit) == ("wrong_prior", 0.5)
    assert "the 3 in" in verdict.message and "likelihood" not in verdict.message


def test_a_quantity_is_told_which_data_it_leaves_out():
    source = stan_cell("negative_binomial_program", "_rng(log_mu", "_rng(alpha + X * beta")
    assert (
        "It takes no account of `exposure`." in check("negative_binomial_program", source).message
    )
