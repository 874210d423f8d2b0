"""Checking the references while the student reads, so that their own first checks are quick."""

import asyncio
import contextlib
import gc
from collections.abc import Iterable, Iterator

from autograde.checker import Exercise
from autograde.checker.exercise import working_in
from autograde.student.cards import verdict_card

PAUSE = 0.1  # seconds between two exercises, in which the kernel takes cells and sliders' moves


def rehearsal(exercises: Iterable[Exercise]) -> Iterator[None]:
    """A step for each, which leaves in the caches all that its check needs, whatever the answer."""
    for exercise in exercises:
        for written in exercise.right_answers()[:1]:
            with working_in(exercise.folder):
                verdict_card(exercise.id, exercise.check(exercise.answer(written)))
        yield
    gc.collect()
    gc.freeze()  # or each full collection would go through the imports, adding 0.1 s to some check


def when_idle(steps: Iterator[None]) -> None:
    """In the kernel's own loop. A thread would change folder under a cell, and spoil a fork."""

    def take_one() -> None:
        # The steps have run out, or one has failed, as the student's own check will then say.
        with contextlib.suppress(Exception):
            next(steps)
            when_idle(steps)

    with contextlib.suppress(RuntimeError):  # only a kernel has a loop
        asyncio.get_running_loop().call_later(PAUSE, take_one)
