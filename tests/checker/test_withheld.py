"""A withheld test checks names and shapes, and gives nothing else away."""

import pytest

from autograde.assignment import declarations
from autograde.checker import Function, StanProgram, plain, withheld
from course.files import shipped

SEED = 2**55
STARTER = declarations.load(
    declarations.source_in(shipped("starter")), shipped("starter")
).exercises
PROGRAM = STARTER["rate_program"].reference


def check(exercise, answer):
    outline = plain.loads(plain.dumps(withheld.outline(exercise, SEED)))
    return withheld.check(exercise.id, answer, outline)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("gamma_update", lambda a, b, c, h: {"a": a, "b": b}, "Expected 2 numbers, but got a dict"),
        ("gamma_update", lambda a, b, c, h: None, "needs a `return`"),
        ("gamma_update", lambda a, b: (a, b), "def gamma_update(a, b, calls, hours)"),
        ("mean_rate", (1, 2), "Expected a single number"),
        ("predicted_calls", lambda a, b, h, size, rng: rng.poisson(a), "Expected 20,000 numbers"),
        ("managers_prior", {"shape": 1, "rate": 2}, "`a` (a single number), `b`"),
        ("longer_record", 2, "the letter of one option"),
        (
            "rate_program",
            PROGRAM.replace("rate", "mu").replace("genemud", "generated"),
            "declare `rate`",
        ),
        ("rate_program", PROGRAM.replace("calls", "y"), "declares `y` as data"),
        ("rate_program", PROGRAM.replace("minutes_between", "gap"), "not define `minutes_between`"),
        (
            "rate_program",
            "parameters { vector[2] rate; } generated quantities { real minutes_between; }",
            "has size 2, but should have size 1",
        ),
    ],
)
def test_wrong_names_and_shapes_are_told(name, answer, words):
    verdict = check(STARTER[name], answer)
    assert verdict.state == "failed" and words in verdict.in_full


@pytest.mark.parametrize("name", STARTER)
def test_right_and_wrong_values_are_told_the_same(name):
    exercise = STARTER[name]
    written = [
        *exercise.right_answers(),
        *exercise.other_answers,
        *(m.wrong for m in exercise.mistakes),
    ]
    answers = list(map(exercise.answer, written)) or [{"a": 1, "b": 1}, (3.8, 1.25)]
    (said,) = {(v.state, v.in_full) for v in (check(exercise, answer) for answer in answers)}
    assert said[0] == "recorded"


def test_an_input_that_grading_uses_is_no_sample():
    def cases(rng):
        yield {"x": 8675309}
        yield {"x": int(rng.integers(10**6))}

    mixed = Function("f", reference=lambda x: x, cases=cases)
    fixed = Function("f", reference=lambda x: x, cases=lambda rng: [{"x": 8675309}])
    for exercise in (mixed, fixed):
        assert b"8675309" not in plain.dumps(withheld.outline(exercise, SEED))
        assert check(exercise, lambda x: 0).state == "recorded"
        assert "def f(x)" in check(exercise, lambda: 0).message
    assert check(mixed, lambda x: (x, x)).state == "failed"


def test_stan_names_are_checked_even_with_no_sample_data():
    text = "data { real y; } parameters { real<lower=y> a, b; tuple(real, real) c; }"
    exercise = StanProgram("p", reference=text, cases=lambda rng: [{"y": 8675309}])
    assert b"8675309" not in plain.dumps(withheld.outline(exercise, SEED))
    assert "should declare `a`, `b` and `c`" in check(exercise, text.replace("a, b", "a")).in_full
