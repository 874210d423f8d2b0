import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

from autograde.assignment import catalog
from course import data, herds, stan, summary

AXES = {
    "alpha": np.linspace(-3, 0, 31),
    "beta": np.linspace(-1.2, 0.1, 27),
    "tau": np.linspace(0, 2, 31),
}


def test_the_grid_agrees_with_stan_which_samples_every_herd():
    table = data.load("cbpp")
    rows = {name: table[name].to_numpy() for name in ("herd", "animals", "cases")}
    rows["t"] = table["quarter"].to_numpy() - 1
    grid = herds.grid_posterior(**rows, **AXES)
    program = catalog.of("hw5-models").exercises["herd_program"].reference
    fit = stan.quick_fit(program, rows | {"n": 56, "J": 15}, draws=3000, warn=False)
    for name, points in AXES.items():
        density = grid.marginal(name)
        assert summary.mean(points, density) == approx(fit[name].mean(), abs=0.02)
        assert summary.variance(points, density) ** 0.5 == approx(fit[name].std(), abs=0.02)


def test_more_cases_than_animals_are_refused():
    with pytest.raises(ValueError, match="wrong way round"):
        herds.grid_posterior([1, 2], [0, 0], [3, 1], [10, 10], **AXES)


def test_herds_that_are_all_alike_give_the_binomial_and_its_quantile():
    alpha = np.full(50_000, special.logit(0.2))
    cases = herds.new_herd_cases(alpha, 0 * alpha, 30, np.random.default_rng(1))
    assert (cases.mean(), cases.var()) == approx(stats.binom.stats(30, 0.2), rel=0.02)
    assert herds.best_stock(cases, spare=1, short=9)[0] == stats.binom.ppf(0.9, 30, 0.2)


def test_the_best_stock_by_hand():
    assert herds.best_stock([0, 1, 1, 4], spare=1, short=2) == (1, (1 + 2 * 3) / 4)
