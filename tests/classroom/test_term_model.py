"""Random terms, against a small model of what each student deserves."""

import copy
import math
import shutil
import tempfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from autograde.errors import Refusal
from tests.support import classes
from tests.support.classes import written
from tests.support.term import Term, exercise

students, days, values = st.sampled_from(["ann", "bo"]), st.integers(1, 4), st.sampled_from([1, 2])
essays = st.sampled_from(["", "One.", "Two."])


def when(day, hour=17):
    return datetime(2027, 2, day, hour)


@dataclass
class Book:
    """All that restoring the gradebook puts back."""

    due: int = 2
    until: dict = field(default_factory=dict)
    graded: dict = field(default_factory=dict)  # student: (their work, the release)
    by_hand: dict = field(default_factory=dict)  # (student, cell, answer): score


class Machine(RuleBasedStateMachine):
    """A release is (the right value, the essay's points). Work is (a value, an essay) or None."""

    def __init__(self, empty_class):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.term = Term(shutil.copytree(empty_class, self.top / "class"))
        self.term.configure("c.DailyPenalty.percent_per_day = 10")
        self.book, self.work, self.day, self.uploads = Book(), {}, {}, 0

    def teardown(self):
        shutil.rmtree(self.top)

    @initialize(value=values, essay=essays)
    def begin(self, value, essay):
        self.edit(1, 4)
        self.release(2)
        self.blank = self.term.work()
        self.back_up()
        for student in ("ann", "bo"):
            self.collect(student, (value, essay), False, 0)
        self.grade(False)
        self.mark("ann", "why", 3)

    @rule(right=values, points=st.sampled_from([0, 2, 4]))
    def edit(self, right, points):
        self.draft = right, points
        cells = [*exercise("x", f"x = {right}", 5), written("why", "A guide.", points)]
        self.term.write(cells, f'EXERCISES = [Value("x", reference=lambda: {right})]')

    @rule(due=st.none() | days)
    def release(self, due):
        self.term.release(due=due and str(when(due)))
        self.released, self.book.due = self.draft, due or self.book.due

    @rule(
        student=students, work=st.tuples(values, essays), cut=st.booleans(), wait=st.integers(0, 1)
    )
    def collect(self, student, work, cut, wait):
        self.uploads += 1
        self.day[student], self.work[student] = (
            self.day.get(student, 2) + wait,
            None if cut else work,
        )
        text = self.blank.set("x_answer", f"x = {work[0]}").set("why", work[1]).text()
        time = when(self.day[student], 12) + timedelta(minutes=self.uploads)
        (download := self.top / str(self.uploads)).mkdir()
        name = f"Quiz_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_quiz.ipynb"
        (download / name).write_text(text[:50] if cut else text)
        self.term.collect(download)

    @rule(force=st.booleans())
    def grade(self, force):
        self.term.grade(force=force)
        self.book.graded = {student: (work, self.released) for student, work in self.work.items()}
        with self.term.gradebook() as book:
            for student in self.work:
                row = book.find_submission("quiz", student)
                score = self.deserved(student)[0]
                assert row.score - row.late_submission_penalty == pytest.approx(score or 0)
                assert score is None or f"<b>{score:g} of" in classes.feedback(
                    self.term.root, student
                )

    @rule(student=students, cell=st.sampled_from(["x", "why"]), score=st.sampled_from([0.5, 1.5]))
    def mark(self, student, cell, score):
        """A marker sees the answer that was last graded."""
        work, release = self.book.graded.get(student, (None, None))
        if work and (cell == "x" or release[1]):
            classes.mark(self.term.root, student, cell, score)
            self.book.by_hand[student, cell, work[cell == "why"]] = score

    @rule(student=students, day=days)
    def extend(self, student, day):
        if day < self.book.due:
            with pytest.raises(Refusal, match="before the class's deadline"):
                self.term.extend(student, str(when(day)))
        else:
            self.term.extend(student, str(when(day)))
            self.book.until[student] = day

    @rule()
    def back_up(self):
        self.backup = (self.term.root / "gradebook.db").read_bytes(), copy.deepcopy(self.book)

    @rule()
    def restore(self):
        (self.term.root / "gradebook.db").write_bytes(self.backup[0])
        self.book = copy.deepcopy(self.backup[1])

    @precondition(lambda self: (self.term.root / "autograded").exists())
    @rule()
    def delete_what_is_generated(self):
        for name in ("autograded", "feedback", "lessons"):
            shutil.rmtree(self.term.root / name, ignore_errors=True)

    def deserved(self, student):
        work, (right, points) = self.work[student], self.released
        if self.book.graded.get(student) != (work, self.released):
            return None, "ungraded"
        if work is None:
            return None, "unreadable"
        code = self.book.by_hand.get((student, "x", work[0]), 5 * (work[0] == right))
        essay = self.book.by_hand.get((student, "why", work[1]), None if work[1] and points else 0)
        deadline = max(self.book.due, self.book.until.get(student, 0))
        days_late = max(0, math.ceil(self.day[student] - 0.2 - deadline))
        score = (code + min(essay or 0, points)) * (1 - min(1, days_late / 10))
        return round(score, 2), "unmarked" if essay is None else "graded"

    @invariant()
    def the_export_gives_each_student_what_they_deserve(self):
        rows = self.term.rows()
        for student in self.work:
            row = rows[student]
            assert (float(row["score"]) if row["score"] else None, row["status"]) == self.deserved(
                student
            )


def test_every_term_ends_in_the_deserved_marks(empty_class):
    options = settings(max_examples=12, stateful_step_count=25)
    run_state_machine_as_test(lambda: Machine(empty_class), settings=options)
