"""Checking the references while the student reads, so that their own first checks are quick."""

import asyncio
import contextlib
from collections.abc import Sequence
from pathlib import Path

from autograde.assignment import catalog
from autograde.checker import Exercise
from autograde.checker.exercise import working_in
from autograde.student.cards import verdict_card

PAUSE = 0.1  # seconds between two exercises, in which the kernel takes cells and sliders' moves


def rehearse(exercise: Exercise) -> None:
    """This leaves in the caches all that a check needs, whatever the answer."""
    for written in exercise.right_answers()[:1]:
        with working_in(exercise.folder):
            verdict_card(exercise.id, exercise.check(exercise.answer(written)))


def when_idle(names: Sequence[str], folder: Path) -> None:
    """In the kernel's own loop. A thread would change folder under a cell, and spoil a fork."""

    def next_one() -> None:
        with contextlib.suppress(Exception):  # the student's own check will say what is wrong
            rehearse(catalog.locate(names[0], folder).exercises[names[0]])
        when_idle(names[1:], folder)

    if names:
        with contextlib.suppress(RuntimeError):  # only a kernel has a loop
            asyncio.get_running_loop().call_later(PAUSE, next_one)
