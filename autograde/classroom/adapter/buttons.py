"""Formgrader's Release, Collect and Release Feedback, and `nbgrader export`, as our commands.

A student's server loads these classes too, so each imports its command only when it runs.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbgrader.exchange import default
from nbgrader.plugins import ExportPlugin

from autograde.errors import Refusal

if TYPE_CHECKING:
    from autograde.classroom.folder import ClassFolder
    from autograde.classroom.marks.ledger import Ledger
    from autograde.classroom.marks.standing import Standing

EXPORT_HEADER = (
    "assignment,duedate,timestamp,student_id,last_name,first_name,email,"
    "raw_score,late_submission_penalty,score,max_score"
)


class _OurCommand:
    coursedir: Any
    config: Any
    log: Any
    fail: Any

    def start(self) -> None:
        from autograde.classroom.folder import ClassFolder

        try:
            for line in self.run(ClassFolder(self.config), self.coursedir.assignment_id):
                self.log.info(line)
        except Refusal as refusal:
            self.fail(str(refusal))

    def run(self, folder: "ClassFolder", name: str) -> list[str]:
        raise NotImplementedError


class Release(_OurCommand, default.ExchangeReleaseAssignment):  # type: ignore[misc]
    def run(self, folder: "ClassFolder", name: str) -> list[str]:
        from autograde.classroom.release import announce

        return announce(folder, name)


class Collect(_OurCommand, default.ExchangeCollect):  # type: ignore[misc]
    def run(self, folder: "ClassFolder", name: str) -> list[str]:
        from autograde.classroom.intake.collect import collect

        return collect(folder, name)


class ReleaseFeedback(_OurCommand, default.ExchangeReleaseFeedback):  # type: ignore[misc]
    def run(self, folder: "ClassFolder", name: str) -> list[str]:
        from autograde.classroom.publish.hand_back import hand_back

        wanted = self.coursedir.student_id
        return hand_back(folder, name, [] if wanted in ("*", "") else [wanted])


class Export(ExportPlugin):  # type: ignore[misc]
    """nbgrader's columns, with our scores. Work that has no score gets none, and not 0."""

    def export(self, gradebook: Any) -> None:
        from autograde.classroom import snapshots
        from autograde.classroom.folder import ClassFolder, write
        from autograde.classroom.publish.export import as_csv

        folder = ClassFolder(self.config)
        people = {person.id: person for person in gradebook.students}
        released = [one.name for one in gradebook.assignments if one.notebooks]
        rows: list[list[Any]] = [EXPORT_HEADER.split(",")]
        for name in released:
            if not _is_chosen(name, self.assignment):
                continue
            with snapshots.opened(folder, name, only_reading=True) as ledger:
                for standing in ledger.everyone():
                    if _is_chosen(standing.student, self.student):
                        rows.append(_row(ledger, standing, people.get(standing.student)))
        write(Path(self.to or "grades.csv").absolute(), as_csv(rows))


def _is_chosen(name: str, chosen: list[Any]) -> bool:
    """To choose none is to choose all."""
    return not chosen or name in map(str, chosen)


def _row(ledger: "Ledger", standing: "Standing", person: Any) -> list[Any]:
    times = [str(ledger.due or ""), str(ledger.time(standing.student) or "")]
    about = [person.last_name, person.first_name, person.email] if person else ["", "", ""]
    scores: list[float | None] = [None, None, None]
    if standing.score is not None:
        scores = [standing.score + standing.penalty, standing.penalty, standing.score]
    return [ledger.name, *times, standing.student, *about, *scores, standing.max_score]
