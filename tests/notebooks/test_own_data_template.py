"""Lesson 12's template and its recipes, run as a student would run them on a file of their own."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, special, stats

import course
from tests.support import notebooks

pytestmark = pytest.mark.filterwarnings("error::course.fit.FitWarning")
CELLS = notebooks.read("lessons", "12-regression").cells


def steps(recipe=None):
    """The template's five cells, with a recipe's four blocks put where the lesson says."""
    start = next(i for i, cell in enumerate(CELLS) if "## A template for your own" in cell.source)
    load, program, fit, check, answer = (c.source for c in CELLS[start:] if c.cell_type == "code")
    if recipe:
        (text,) = (cell.source for cell in CELLS if f"<summary>{recipe}</summary>" in cell.source)
        last_line, program, check, answer = re.findall(r"```\w+\n(.*?)\n```", text, re.DOTALL)
        load = load.rpartition("\n")[0] + "\n" + last_line
    return load, program, fit, check, answer


@pytest.fixture
def run(tmp_path, capsys):
    """Runs the steps on two columns. Gives the median and ends as printed, and the variables."""

    def run(x, y, recipe=None):
        pd.DataFrame({"x": x, "y": y}).to_csv(tmp_path / "mine.csv", index=False)
        load, program, *rest = steps(recipe)
        load = re.sub(r"(?m)^path = .*", "path = mine", load)
        load = re.sub(r"(?m)^x_name, y_name = .*", 'x_name, y_name = "x", "y"', load)
        magic, _, text = program.partition("\n")
        names = {"mine": tmp_path / "mine.csv", magic.removeprefix("%%stan "): text}
        for source in (CELLS[1].source.removeprefix("%load_ext autograde"), load, *rest):
            exec(source, names)
        found = re.search(r"(\S+) \(90% interval (\S+) to (\S+)\)", capsys.readouterr().out)
        return [float(number.replace(",", "")) for number in found.groups()], names

    with plt.rc_context():
        yield run
    plt.close("all")


def most_likely_slope(x, log_likelihood):
    """For each unit of x."""
    best = optimize.minimize(lambda p: -log_likelihood(p[0] + p[1] * stats.zscore(x)), [0, 0])
    return best.x[1] / x.std()


@pytest.mark.parametrize("unit", [1, 1e-12, 1e6])
def test_a_slope_near_one_keeps_its_digits_in_any_units(run, unit):
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 100, 80)
    y = unit * (1.0035 * x + rng.normal(0, 0.2, 80))
    (median, low, high), _ = run(x, y)
    line = stats.linregress(x, y)
    reach = stats.t.ppf(0.95, 78) * line.stderr
    assert [median, low, high] == approx(line.slope + reach * np.array([0, -1, 1]), abs=reach / 5)


@pytest.mark.parametrize("words", [(0, 1), ("no", "yes"), ("FALSE", "TRUE")])
def test_yes_or_no_agrees_with_maximum_likelihood(run, words):
    rng = np.random.default_rng(2)
    x = rng.normal(4000, 300, 400)
    y = rng.binomial(1, special.expit((x - 4100) / 400))
    (median, low, high), names = run(x, np.take(words, y), "Yes or no")
    slope = most_likely_slope(x, lambda line: stats.bernoulli.logpmf(y, special.expit(line)).sum())
    assert median == approx(np.exp(slope * names["step"]), rel=0.02) and low < median < high


def test_the_file_that_the_recipe_suggests(run):
    patients = course.data.load("remission")
    (_, low, _), names = run(patients["labelling_index"], patients["remission"], "Yes or no")
    assert low > 1 and len(np.unique(names["group"])) == 5


def test_a_separated_yes_or_no_predictor_gives_two_groups_and_a_finite_answer(run):
    x = np.repeat([0, 1], [30, 10])
    (_, low, high), names = run(x, x, "Yes or no")
    assert 1 < low < high < 100 and len(np.unique(names["group"])) == 2


@pytest.mark.parametrize("typical", [0.7, 5000])
def test_counts_of_any_size_agree_with_maximum_likelihood(run, typical):
    rng = np.random.default_rng(3)
    x = rng.uniform(1900, 2000, 200)
    y = rng.poisson(typical * np.exp((1950 - x) / 100))
    (median, low, high), names = run(x, y, "Counts")
    slope = most_likely_slope(
        x, lambda line: stats.poisson.logpmf(y, np.exp(line) * typical).mean()
    )
    assert median == approx(np.exp(slope * names["step"]), abs=(high - low) / 10)


def test_the_prior_for_counts_survives_a_far_out_predictor(run):
    x = np.insert(np.linspace(0, 1, 199), 80, 40)
    _, names = run(x, np.random.default_rng(4).poisson(50, 200), "Counts")
    assert np.isfinite(names["my_prior"]["y_rep"]).all()


@pytest.mark.parametrize(
    ("y", "recipe", "words"),
    [
        ([0, 1, 0.5, 1], "Yes or no", "whole number"),
        ([1, 2, 2, 1], "Yes or no", "less than or equal to 1"),
        ([3, -1, 2, 0], "Counts", "negative"),
    ],
)
def test_an_outcome_of_the_wrong_kind_is_refused(run, y, recipe, words):
    with pytest.raises((ValueError, course.stan.StanError), match=words):
        run([1.5, 7, 3, 9], y, recipe)
