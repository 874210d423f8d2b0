"""Every Stan reference and mistake that compiles, in both engines: `make test-stan-mistakes`."""

import numpy as np
import pytest

from autograde.checker import StanProgram
from course.stan.source import StanError, interpret, text_of
from tests.support.catalog import exercises_of
from tests.support.engines import assert_same_log_density


def programs():
    for parameter in exercises_of(StanProgram):
        exercise = parameter.values[1]
        data = next(iter(exercise.cases(np.random.default_rng(0))))
        texts = {text_of(exercise.reference): "reference"}
        texts |= {exercise.answer(mistake.wrong): mistake.name for mistake in exercise.mistakes}
        for text, name in texts.items():
            try:
                interpret(text, data)
            except StanError:  # it is diagnosed by its error, and has no density
                continue
            yield pytest.param(text, data, id=f"{exercise.id}/{name}")


@pytest.mark.parametrize(("text", "data"), list(programs()))
def test_stanli_and_cmdstan_agree(text, data):
    assert_same_log_density(text, data)
