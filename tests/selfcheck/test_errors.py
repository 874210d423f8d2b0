"""Each common error gets plain words. The errors are raised for real, so a reworded one is seen."""

import math

import numpy as np
import pytest
from scipy import stats

import course
from autograde import check_cell
from autograde.checker.diagnosis.errors import KNOWN, in_plain_words
from autograde.checker.stan.errors import UNREADABLE
from autograde.selfcheck import cell
from tests.support.answers import check, line_with, stan_cell

PROGRAM = "data { int<lower=1> n; vector[n] y; } parameters { real m; } model { y ~ normal(m, 1); }"
PYTHON = {
    "caret_for_power": ["x ^ 2", "2.5 ^ 2"],
    "conditions_without_brackets": ["x > 1 & x", "0.5 | 0.5"],
    "array_as_condition": ["max(x, 0)", "0 < x < 1"],
    "call_brackets_missing": ["x / x.sum", "np.exp[x]"],
    "distribution_as_number": ["2 * stats.norm(0, 1)"],
    "density_for_mass": ["stats.poisson.pdf(1, 2)", "stats.norm(0, 1).logpmf(1)"],
    "none_used": ["x.sort()[0]"],
    "unknown_name": ["sqrt(2)"],
    "used_before_set": ["def f():\n    t += 1\nf()"],
    "indices_paired": ["np.eye(3)[[0, 1], [0, 1, 2]]"],
    "matrices_do_not_match": ["x @ x[1:]", "np.linalg.solve(np.eye(2), x)"],
    "shapes_do_not_match": ["x + x[1:]", "rng.normal(x, 1, size=7)"],
    "array_for_number": ["math.exp(x)", "range(np.arange(3))"],
    "fraction_for_count": ["np.linspace(0, 1, 2.5)", "range(2.0)"],
    "fraction_as_index": ["x[1.0]", "x[x]", "x[: 3 / 2]"],
    "mask_of_other_length": ["x[x[1:] > 0]"],
    "index_out_of_range": ["x[3]", "[][0]"],
    "no_such_axis": ["x.sum(axis=1)", "x[:, 0]"],
    "number_as_array": ["x[0][0]", "len(2.0)", "a, b = 2.0"],
    "list_as_array": ["[1] * 0.5", "[1].sum()", "[1] - [1]"],
    "array_as_list": ["x.index(1)", "x.append(1)"],
    "array_as_table": ["x.median()", "x.iloc[0]", "x.idxmax()"],
    "fit_as_dict": ["import cmdstanpy\nobject.__new__(cmdstanpy.CmdStanMCMC)['mu']"],
    "density_not_summed": ["course.mcmc.metropolis(lambda m: x - m, 0, 1, 9, rng)"],
    "argument_names": ["course.grid.posterior(lambda m, s: m, lambda m, s: m, mu=x, sd=x)"],
    "object_as_numbers": ["np.asarray({}, dtype=float)", "{} / 2"],
    "not_a_function": ["x(0)"],
    "unknown_keyword": ["stats.gamma.pdf(1, 2, rate=1)"],
    "argument_count": ["stats.beta.pdf(0.5)"],
    "unknown_attribute": ["stats.normal"],
    "unknown_key": ["{}['mu']"],
    "unpacking": ["a, b = x"],
    "weights_not_probabilities": ["rng.choice(x, p=x)"],
    "percent_for_share": ["np.quantile(x, 95)"],
    "without_replacement": ["rng.choice(x, 9, replace=False)"],
    "parameter_out_of_range": ["rng.binomial(1, 5)", "rng.normal(0, -1)"],
    "integer_array": ["np.arange(3) ** -1"],
    "empty_selection": ["x[x > 9].max()", "max([])"],
    "stan_data_size": ["course.stan.quick_fit(PROGRAM, {'n': 2, 'y': x})"],
    "stan_data": ["course.stan.quick_fit(PROGRAM, {'n': 3})"],
    "division_by_zero": ["1 / 0"],
    "overflow": ["math.exp(1000)"],
    "log_of_zero": ["math.log(0)"],
    "endless_recursion": ["def f():\n    f()\nf()"],
    "indentation": ["if x:\npass", "return 1"],
    "syntax": ["x = (1"],
}
PRIOR = "rate ~ normal(0, 1);"
STAN = {
    "unknown_name": ("poisson(rate)", "poisson(Rate)"),
    "declared_twice": (PRIOR, "real rate;"),
    "reserved_name": (PRIOR, "real lower;"),
    "old_array_syntax": ("array[n] int<lower=0> counts", "int counts[n]"),
    "semicolon_missing": ("poisson(rate);", "poisson(rate) print(1);"),
    "bar_missing": (PRIOR, "target += normal_lpdf(rate, 0, 1);"),
    "density_for_mass": (PRIOR, "target += poisson_lpdf(counts | rate);"),
    "suffix_after_tilde": (PRIOR, "rate ~ normal_lpdf(0, 1);"),
    "unknown_distribution": ("poisson(", "poison("),
    "unknown_function": (PRIOR, "real k = poisson(rate);"),
    "index_type": (PRIOR, "real k = counts[rate];"),
    "rng_outside_generated": (PRIOR, "real k = normal_rng(0, 1);"),
    "tilde_outside_model": ("model {\n  rate ~", "generated quantities { rate ~"),
    "assigned_elsewhere": (PRIOR, "rate = 1;"),
    "integer_parameter": ("real<lower=0> rate", "int rate"),
    "bound_on_local": (PRIOR, "real<lower=0> k;"),
    "argument_count": ("poisson(rate)", "poisson(rate, 1)"),
    "argument_type": ("counts ~ poisson", "rate ~ poisson"),
    "operand_type": (PRIOR, "real k = counts * 2;"),
    "assignment_type": (PRIOR, "int k = rate;"),
    "invalid_character": (PRIOR, "# the prior"),
}


def test_every_entry_is_tried():
    assert [name for name, _, _ in KNOWN] == list(PYTHON)
    assert [name for name, _, _ in UNREADABLE] == list(STAN)


@pytest.mark.parametrize(("name", "code"), [(n, c) for n in PYTHON for c in PYTHON[n]])
def test_python(name, code):
    variables = {"np": np, "stats": stats, "math": math, "course": course, "PROGRAM": PROGRAM}
    variables |= {"x": np.array([1.0, 2.0, 3.0]), "rng": np.random.default_rng(1)}
    error = cell.execute(cell.Run(code), variables).error
    assert in_plain_words(error).mistake == name, error


@pytest.mark.parametrize("name", STAN)
def test_stan(name):
    source = stan_cell("fir_program", *STAN[name])
    verdict = check("fir_program", source)
    assert (verdict.mistake, verdict.line) == (name, line_with(STAN[name][1], source)), verdict


def test_a_semicolon_that_is_missing_after_a_declaration():
    source = stan_cell("fir_program", PRIOR, "real a = exp(1)\n  real b = 2;")
    assert check("fir_program", source).mistake == "semicolon_missing"


def test_an_error_is_at_the_students_own_line_even_after_blank_ones():
    source = (
        "\n\ndef bayes_update(prior, likelihood):\n    p = prior * likelihood\n"
        "    return p / p.total()"
    )
    verdict = check_cell("bayes_update", source, {"np": np})
    assert verdict.line == 5 and "Line 5" in verdict.details
