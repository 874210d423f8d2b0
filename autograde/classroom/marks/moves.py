"""Saying how a student's mark has moved, and keeping a log of it."""

from collections.abc import Iterator
from datetime import datetime

from autograde.classroom.folder import ClassFolder
from autograde.classroom.marks.record import Record, Tally
from autograde.classroom.marks.standing import number
from autograde.errors import printable
from autograde.grading.result import Result


def move(before: Tally, after: Tally, reasons: list[str]) -> str | None:
    """As "from 16 to 12, because new work was handed in (why: 4 to unmarked)"."""
    changes = []
    if before.scores and after.scores:
        for label in before.scores | after.scores:
            was, now = (number(t.scores.get(label), "unmarked") for t in (before, after))
            if label not in after.scores:
                changes.append(f"{label}: {was}, removed")
            elif label not in before.scores:
                changes.append(f"{label}: {now}, new")
            elif was != now:
                changes.append(f"{label}: {was} to {now}")
        for label, a, b in (
            ("late penalty", before.penalty, after.penalty),
            ("maximum", before.out_of, after.out_of),
        ):
            if number(a) != number(b):
                changes.append(f"{label}: {number(a)} to {number(b)}")
    was, now = (number(tally.total, tally.status) for tally in (before, after))
    if was == now and not changes:
        return None
    detail = f" ({'; '.join(changes)})" if changes else ""
    return f"from {was} to {now}, because {' and '.join(reasons)}{detail}."


def between_gradings(before: Tally, after: Tally) -> str | None:
    """With the same result, only a marker or lateness can have moved a mark."""
    reasons = ["it was marked by hand"] if before.scores != after.scores else []
    shares = [t.penalty / ((t.total or 0) + t.penalty or 1) for t in (before, after)]
    if not reasons or (before.total and abs(shares[0] - shares[1]) > 1e-9):
        reasons.append("the deadline, the time of hand-in or the late policy changed")
    return move(before, after, reasons)


def overruled(earlier: Result, record: Record) -> Iterator[str]:
    """Where a test now gives another score, and a mark by hand hides that."""
    for key, question in record.result.questions.items():
        hand, was = record.hand_mark(key).score, earlier.questions.get(key, question).score
        if hand is not None and question.score not in (was, hand, None):
            yield f"{question.name} stays {hand:g} by hand; its test now gives {question.score:g}."


def log(folder: ClassFolder, assignment: str, line: str) -> None:
    file = folder.root / "logs" / f"{assignment}.log"
    file.parent.mkdir(exist_ok=True)
    with file.open("a", encoding="utf-8") as lines:
        print(f"{datetime.now(folder.timezone):%Y-%m-%d %H:%M:%S %z}", printable(line), file=lines)
