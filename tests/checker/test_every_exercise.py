"""What must hold for every declared exercise. A new exercise is covered without editing this."""

import functools
from collections import Counter

import pytest

from autograde.checker import Choice, Function, Sampler, StanProgram, Value, plain
from autograde.checker.observe import MISSING, Observation, observe
from course.stan.source import text_of
from tests.support.catalog import ASSIGNMENTS, declared, exercises_of

CODE = (Function, Sampler, Value, StanProgram)
every = functools.partial(pytest.mark.parametrize, ("assignment", "exercise"))


def seeds(exercise):
    """Self-check's seed, then some that grading might use."""
    count = {Function: 12, Sampler: 3, StanProgram: 3}.get(type(exercise), 1)
    return [0, *range(2**62, 2**62 + count - 1)]


def test_ids_are_unique_python_names():
    ids = Counter(name for assignment in ASSIGNMENTS for name in declared(assignment))
    assert [name for name, times in ids.items() if times > 1 or not name.isidentifier()] == []


@every(exercises_of())
def test_is_fully_declared(assignment, exercise):
    assert 2 <= len(exercise.hints) <= 3
    assert exercise.explanation
    if isinstance(exercise, (*CODE, Choice)):
        assert len({mistake.name for mistake in exercise.mistakes}) >= 2
    if isinstance(exercise, Function | Sampler):
        assert exercise.reference.__module__.startswith("course.")


@every(exercises_of())
def test_each_mistake_is_named(assignment, exercise):
    for mistake in exercise.mistakes:
        for seed in seeds(exercise):
            verdict = exercise.check(exercise.answer(mistake.wrong), seed)
            assert (verdict.state, verdict.mistake) == ("failed", mistake.name), (seed, verdict)


@every(exercises_of(CODE))
def test_right_answers_written_another_way_pass(assignment, exercise):
    """They also cross JSON, as they do in grading."""
    assert exercise.other_answers, "Add one to its declaration."
    for name, answer in enumerate(map(exercise.answer, exercise.other_answers)):
        for seed in seeds(exercise):
            seen = plain.loads(plain.dumps(vars(observe(answer, exercise.request(seed)))))
            verdict = exercise.judge(Observation(**seen), seed)
            assert verdict.passed, (name, seed, verdict)


@every(exercises_of((Function, Sampler)))
def test_handing_the_job_to_the_reference_fails(assignment, exercise):
    assert exercise.check(lambda *args: exercise.reference(*args)).mistake == "uses_reference"


@every(exercises_of((Function, Sampler)))
def test_a_fixed_result_fails(assignment, exercise):
    fixed = observe(exercise.reference, exercise.request(0)).outputs[0]
    fixed = fixed[0] if exercise.request(0).repeats > 1 else fixed
    assert exercise.check(lambda *args: fixed).state == "failed"


@every(exercises_of(StanProgram))
def test_the_reference_program_passes_when_written_out(assignment, exercise):
    assert exercise.check("\n" + text_of(exercise.reference)).passed


@every(exercises_of())
def test_nonsense_gets_a_verdict(assignment, exercise):
    assert exercise.check(...).state == exercise.check(MISSING).state == "unattempted"
    nonsense = [None, "?", float("nan"), [], [[1], [2, 3]], {"?": 1}, object()]
    for answer in nonsense + [lambda *args, result=result: result for result in nonsense]:
        assert exercise.check(answer).state == "failed", answer
