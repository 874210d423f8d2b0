"""A class of 100 graded by stock nbgrader and by us, then each homework by us."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograde.assignment import catalog
from benchmarks.common import full_marks, our_class, run, stock_class, submissions
from benchmarks.floor import floor

ASSIGNMENT, SIZE = "hw1-grid", 100


def measure() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        top, work = Path(name), submissions(ASSIGNMENT, SIZE)
        stock_class(top / "stock", ASSIGNMENT, work)
        stock = sum(
            run(top / "stock", "nbgrader", step, ASSIGNMENT)
            for step in ("autograde", "generate_feedback")
        )
        yield f"stock autograde and generate_feedback, {SIZE} of {ASSIGNMENT}: {stock:.1f} s"
        for label, options in {"every core": (), "one job": ("--jobs", "1")}.items():
            our_class(top / label, ASSIGNMENT, work)
            ours = run(top / label, "bayes-course", "grade", ASSIGNMENT, *options)
            agree = full_marks(top / label, ASSIGNMENT) == full_marks(top / "stock", ASSIGNMENT)
            yield (
                f"grade, {label}: {ours:.1f} s, {stock / ours:.1f} times faster; full marks agree: "
                f"{agree}"
            )
        yield floor(top / label, ASSIGNMENT)
        for homework in catalog.assignments():
            if homework != ASSIGNMENT and not catalog.of(homework).is_lesson:
                our_class(top / homework, homework, submissions(homework, SIZE))
                yield (
                    f"grade, {SIZE} of {homework}: "
                    f"{run(top / homework, 'bayes-course', 'grade', homework):.1f} s"
                )
