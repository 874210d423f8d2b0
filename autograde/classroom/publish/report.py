"""One page on how the class did, for planning the next class."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.marks import deadlines
from autograde.classroom.marks.record import BLANK
from autograde.classroom.marks.similarity import handed_in, matching, solutions
from autograde.classroom.marks.standing import Mark, Standing, not_graded, number
from autograde.grading.sanitizing import remark_html
from autograde.templates import render

NOT_MISCONCEPTIONS = (BLANK, "stopped")
MOST_PAIRS = 200
NO_SCORE = {
    "missing": "nothing handed in",
    "ungraded": "not graded yet",
    "unreadable": "unreadable",
}


def report(folder: ClassFolder, name: str) -> Path:
    with snapshots.opened(folder, name, only_reading=True) as ledger:
        current = ledger.current()
        standings = ledger.everyone(current)
        scored = [standing for standing in standings if standing.score is not None]
        if not scored:
            raise not_graded(folder, name)
        scores, total = [standing.score or 0 for standing in scored], scored[0].max_score
        tenths = Counter(min(int(10 * score / (total or 1)), 9) for score in scores)
        questions = map(_question, zip(*(standing.marks for standing in scored), strict=True))
        lowest_first = sorted(standings, key=lambda one: (one.score is None, one.score))
        shown = [one for one in standings if one.status not in ("missing", "ungraded")]
        answers = handed_in.answers(ledger, current)
        target = folder.root / "reports" / f"{name}.html"
        page = render(
            "report.html",
            assignment=name,
            course=folder.coursedir.course_id,
            written=deadlines.show(datetime.now(UTC), folder.timezone),
            standings=standings,
            by_id={one.student: one for one in standings},
            anchors={
                one.student: f"student-{one.student.encode(errors='replace').hex()}"
                for one in shown
            },
            statuses=Counter(standing.status for standing in standings),
            total=total,
            median=statistics.median(scores),
            mean=statistics.mean(scores),
            histogram=[tenths[tenth] for tenth in range(10)],
            questions=sorted(questions, key=lambda one: (one.share is None, one.share)),
            mistakes=_mistakes(scored),
            struggling=list(filter(_is_struggling, lowest_first)),
            students=[(one, _notes(one)) for one in lowest_first],
            answers=answers,
            pairs=matching.find(answers, solutions.known(ledger)),
            most_pairs=MOST_PAIRS,
            remark=remark_html,
        )
        write(target, page)
    return target


@dataclass(frozen=True)
class _Question:
    label: str
    points: float
    mean: float | None  # of the answers that have a score
    counts: dict[str, int]

    @property
    def share(self) -> float | None:
        return self.mean / self.points if self.mean is not None and self.points else None


def _question(answers: tuple[Mark, ...]) -> _Question:
    """While answers await a marker, the zeros of the blank ones alone make no mean."""
    marked = [mark for mark in answers if mark.score is not None]
    only_blanks = len(marked) < len(answers) and all(mark.mistake == BLANK for mark in marked)
    found = Counter(map(_kind, answers))
    counts = {
        "full marks": sum((mark.score or 0) >= mark.points > 0 for mark in marked),
        **{kind: found[kind] for kind in ("diagnosed", "undiagnosed", "crashed", "not attempted")},
        "to mark": sum(mark.waiting for mark in answers),
    }
    mean = None if only_blanks else statistics.mean(mark.score or 0 for mark in marked)
    return _Question(answers[0].label, answers[0].points, mean, counts)


def _kind(mark: Mark) -> str:
    """What the grader found, whatever credit a marker then gave."""
    if mark.mistake == BLANK:
        return "not attempted"
    if mark.crashed or mark.mistake == "stopped":
        return "crashed"
    if mark.mistake:
        return "diagnosed"
    return "undiagnosed" if mark.automatic is not None and mark.automatic < mark.points else ""


@dataclass
class _Mistake:
    label: str
    name: str
    students: list[Standing] = field(default_factory=list)
    messages: Counter[str] = field(default_factory=Counter)  # one name may cover several


def _mistakes(standings: list[Standing]) -> list[_Mistake]:
    """Each diagnosed mistake and who made it, the commonest first."""
    found: dict[tuple[str, str], _Mistake] = {}
    for standing in standings:
        for mark in standing.marks:
            if mark.mistake and mark.mistake not in NOT_MISCONCEPTIONS:
                key = mark.label, mark.mistake
                mistake = found.setdefault(key, _Mistake(*key))
                mistake.students.append(standing)
                mistake.messages[mark.message] += 1
    return sorted(found.values(), key=lambda mistake: -len(mistake.students))


def _is_struggling(standing: Standing) -> bool:
    marked = [mark for mark in standing.marks if mark.score is not None]
    return 2 * sum(mark.score or 0 for mark in marked) < sum(mark.points for mark in marked)


def _notes(standing: Standing) -> list[str]:
    notes = {
        NO_SCORE.get(standing.status, ""): standing.score is None,
        "struggling": _is_struggling(standing),
        "answers still to mark": standing.status == "unmarked",
        f"late penalty of {number(standing.penalty)}": standing.penalty,
        "no known time of hand-in": standing.seconds_late is None,
    }
    return [words for words, applies in notes.items() if applies]
