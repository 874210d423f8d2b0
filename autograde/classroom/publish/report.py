"""One page on how the class did, for planning the next class."""

import os
import statistics
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.marks.standing import Mark, Standing
from autograde.errors import Refusal
from autograde.templates import render

NOT_MISCONCEPTIONS = (None, "not_attempted", "stopped")


def report(folder: ClassFolder, name: str) -> Path:
    with snapshots.opened(folder, name, only_reading=True) as ledger:
        standings = ledger.everyone()
        scored = [standing for standing in standings if standing.score is not None]
        if not scored:
            raise Refusal(
                f"Nothing of {name} is graded as it now stands. Run `bayes-course grade {name}`."
            )
        scores, total = [standing.score or 0 for standing in scored], scored[0].max_score
        tenths = Counter(min(int(10 * score / (total or 1)), 9) for score in scores)
        target = folder.root / "reports" / f"{name}.html"
        page = render(
            "report.html",
            assignment=name,
            course=folder.coursedir.course_id,
            standings=standings,
            statuses=Counter(standing.status for standing in standings),
            total=total,
            median=statistics.median(scores),
            mean=statistics.mean(scores),
            histogram=[tenths[tenth] for tenth in range(10)],
            questions=list(
                map(_question, zip(*(standing.marks for standing in scored), strict=True))
            ),
            mistakes=_mistakes(scored),
            feedback=lambda standing: _link(folder, name, standing, target),
        )
        write(target, page)
    return target


def _question(answers: tuple[Mark, ...]) -> dict[str, Any]:
    marked = [mark for mark in answers if mark.score is not None]
    return {
        "label": answers[0].label,
        "points": answers[0].points,
        "marked": len(marked),
        "waiting": len(answers) - len(marked),
        "passed": sum((mark.score or 0) >= mark.points for mark in marked),
        "blank": sum(mark.mistake == "not_attempted" for mark in marked),
    }


def _mistakes(standings: list[Standing]) -> list[tuple[Mark, list[Standing]]]:
    """Each diagnosed mistake and who made it, the commonest first."""
    found: dict[tuple[str, str | None], tuple[Mark, list[Standing]]] = {}
    for standing in standings:
        for mark in standing.marks:
            if mark.mistake not in NOT_MISCONCEPTIONS:
                found.setdefault((mark.label, mark.mistake), (mark, []))[1].append(standing)
    return sorted(found.values(), key=lambda item: -len(item[1]))


def _link(folder: ClassFolder, name: str, standing: Standing, page: Path) -> str:
    file = folder.path("feedback", name, standing.student) / f"{standing.marks[0].notebook}.html"
    return quote(Path(os.path.relpath(file, page.parent)).as_posix(), errors="replace")
