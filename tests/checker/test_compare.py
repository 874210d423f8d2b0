"""Every part of a result is compared, or the reference is refused."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from autograde.checker import Choice, Mistake, Sampler, Value, plain
from autograde.checker.observe import Observation, Request, observe

TABLE = pd.DataFrame({"model": ["normal", "t"], "elpd": [-3.0, -1.0]})
SUMMARY = pd.DataFrame({"mean": [1.0, 2.0], "sd": [3.0, 4.0]}, index=["mu", "tau"])
SHARES = pd.Series({"fair": 0.2, "biased": 0.8})

# (reference, answers that are the same, answers that are not)
RESULTS = {
    "distribution": (
        stats.beta(8, 53),
        [stats.beta(a=8.0, b=53)],
        [stats.norm(0, 1), stats.beta(53, 8), stats.beta(8, 54), stats.beta, (8, 53)],
    ),
    "another-parametrisation": (stats.gamma(1, scale=2), [stats.expon(scale=2)], [stats.expon(2)]),
    "discrete": (stats.poisson(3), [stats.poisson(mu=3)], [stats.poisson(3.05), stats.norm(3, 2)]),
    "no-mean": (stats.cauchy(1, 2), [stats.t(1, 1, 2)], [stats.t(2, 1, 2)]),
    "text-and-number": (
        ("student_t", 3.0),
        [[" Student_T", 3]],
        [("normal", 3.0), ("student_t", 4.0), (3.0, "student_t"), (None, 3.0)],
    ),
    "late-in-a-list": (
        ["a"] * 9 + [1],
        [("a",) * 9 + (1,)],
        [["a"] * 9 + ["1"], ["a"] * 8 + ["b", 1]],
    ),
    "text-in-a-dict": (
        {"best": "t", "gap": 2},
        [{"gap": 2, "best": "t"}],
        [{"best": "n", "gap": 2}],
    ),
    "array-of-text": (np.array(["x", "y"]), [["x", "y"], pd.Series(["x", "y"])], [["y", "x"]]),
    "nested-distribution": ((2, stats.norm(0, 1)), [[2, stats.norm()]], [(2, stats.norm(0, 2))]),
    "mixed-frame": (
        TABLE,
        [TABLE[["elpd", "model"]], TABLE.set_axis([5, 9])],
        [TABLE.assign(model=["t", "normal"]), TABLE.assign(elpd=0.0), TABLE[["elpd"]], TABLE[::-1]],
    ),
    "named-rows": (
        SUMMARY,
        [SUMMARY[::-1], SUMMARY[["sd", "mean"]]],
        [
            SUMMARY.set_axis(["tau", "mu"]),
            SUMMARY.set_axis(["a", "b"]),
            SUMMARY.set_axis(["sd", "mean"], axis=1),
        ],
    ),
    "frames-in-a-pair": ((SUMMARY, SUMMARY), [[SUMMARY, SUMMARY]], [(SUMMARY, SUMMARY[["sd"]])]),
    "dict-as-series": (SHARES.to_dict(), [SHARES[::-1]], [SHARES.set_axis(["biased", "fair"])]),
    "series": (SHARES, [[0.2, 0.8], SHARES[::-1]], [SHARES.set_axis(["biased", "fair"])]),
    "series-labels": (
        pd.Series({"Elm": 9, "Ash": 7}),
        [pd.Series({"ash": 7, "elm": 9})],
        [pd.Series({"Oak": 9, "Elm": 7}), pd.Series({"ash": 9, "elm": 7})],
    ),
    "numbers-as-labels": (
        pd.Series({2020: 0.2, 2021: 0.8}),
        [pd.Series({2021.0: 0.8, 2020.0: 0.2}), [0.2, 0.8]],
        [pd.Series({2021: 0.2, 2020: 0.8}), pd.Series({1: 0.2, 2: 0.8})],
    ),
    "frame-by-year": (
        SUMMARY.set_axis(pd.Index([0, 1], name="year")),
        [SUMMARY.set_axis(pd.Index([0, 1], name="year"))[::-1]],
        [SUMMARY.set_axis(pd.Index([1, 0], name="year"))],
    ),
    "array": (SUMMARY.to_numpy(), [SUMMARY, [[1, 3], [2, 4]]], [SUMMARY.T]),
    "nested-none": ((1, None), [[1, None]], [(1, 0), (1, "None")]),
}


def verdict(reference, answer):
    """Through JSON, as in grading."""
    seen = plain.loads(plain.dumps(vars(observe(answer, Request()))))
    return Value("x", reference=lambda: reference).judge(Observation(**seen), 0)


@pytest.mark.parametrize("kind", RESULTS)
def test_the_same_result_passes_and_no_other(kind):
    reference, same, different = RESULTS[kind]
    assert {verdict(reference, answer).state for answer in (reference, *same)} == {"passed"}
    assert [verdict(reference, answer).state for answer in different] == ["failed"] * len(different)


def test_rows_drawn_from_a_table_are_compared_without_their_numbers():
    def draw(rng):
        return pd.Series(np.arange(9000.0)).sample(4000, random_state=rng)

    exercise = Sampler("draw", reference=draw, cases=lambda rng: [{"rng": rng}])
    assert exercise.judge(observe(draw, Request(exercise.request(0).cases)), 0).passed


@pytest.mark.parametrize(
    "reference",
    [object(), len, {1, 2}, 1j, None, np.nan, stats.dirichlet([1, 2]), {"fit": (1, object())}],
)
def test_a_reference_that_cannot_be_compared_passes_nothing(reference):
    assert verdict(reference, reference).state == "unjudged"


leaves = st.integers(1, 9) | st.sampled_from(["a", "b"])
nested = st.recursive(
    leaves,
    lambda part: (
        st.lists(part, min_size=2, max_size=3)
        | st.dictionaries(st.sampled_from("xy"), part, min_size=1)
    ),
    max_leaves=8,
)


@given(nested, st.data())
def test_changing_any_one_part_fails(value, data):
    def changed(part):
        if isinstance(part, int | str):
            return part * 2
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        other = part.copy()
        other[key] = changed(part[key])
        return other

    assert verdict(value, value).passed and not verdict(value, changed(value)).passed


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (lambda r: (r.normal(0, 1, 4000), r.normal(3, 1, 4000)), lambda result: result[::-1]),
        (lambda r: r.normal([0, 3], 1, (4000, 2)), lambda result: result[:, ::-1]),
        (lambda r: {"a": r.random(4000), "b": 1}, lambda result: result | {"a": result["a"] ** 2}),
        (lambda r: r.choice(["H", "T"], 4000), lambda result: ["H"] * 4000),
    ],
)
def test_each_part_of_a_random_result_is_compared(right, wrong):
    sampler = Sampler("x", reference=right, cases=lambda rng: [{"rng": rng.spawn(1)[0]}])
    seen = observe(right, Request(sampler.request(0).cases))
    assert sampler.judge(seen, 0).passed
    assert sampler.fault([plain.plain(wrong(right(np.random.default_rng(5))))], 0).state == "failed"


@pytest.mark.parametrize("mistakes", [[], [Mistake("a", "a", "No.")]])
@pytest.mark.parametrize("answer", ["d", "", 3, None, "the third one"])
def test_a_choice_never_names_its_answer(mistakes, answer):
    said = Choice("x", right="c", mistakes=mistakes).check(answer)
    assert said.state == "failed" and '"c"' not in said.in_full


def test_a_concealed_choice_treats_every_letter_alike():
    choice = Choice("x", right="c", explanation="Since c.", mistakes=[Mistake("a", "a", "No.")])
    (said,) = {choice.concealed().check(letter).in_full for letter in "abcdeZ"}
    assert "marked when you hand in" in said
