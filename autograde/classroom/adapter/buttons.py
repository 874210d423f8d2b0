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


class _Ours:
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


class Release(_Ours, default.ExchangeReleaseAssignment):  # type: ignore[misc]
    def run(self, folder: "ClassFolder", name: str) -> list[str]:
        from autograde.classroom.release import announce

        return announce(folder, name)


class Collect(_Ours, default.ExchangeCollect):  # type: ignore[misc]
    def run(self, folder: "ClassFolder", name: str) -> list[str]:
        from autograde.classroom.intake.collect import collect

        return collect(folder, name)


class ReleaseFeedback(_Ours, default.ExchangeReleaseFeedback):  # type: ignore[misc]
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
        header = "assignment duedate timestamp student_id last_name first_name email raw_score"
        rows: list[list[Any]] = [[*header.split(), "late_submission_penalty", "score", "max_score"]]
        people = {person.id: person for person in gradebook.students}
        names = [one.name for one in gradebook.assignments if one.notebooks]
        for name in (name for name in names if name in map(str, self.assignment or [name])):
            with snapshots.opened(folder, name, only_reading=True) as ledger:
                for one in ledger.everyone():
                    if one.student not in map(str, self.student or [one.student]):
                        continue
                    times = (str(time or "") for time in (ledger.due, ledger.time(one.student)))
                    person = people.get(one.student)
                    about = (
                        getattr(person, key, "") for key in ("last_name", "first_name", "email")
                    )
                    scores: list[float | None] = [None] * 3
                    if one.score is not None:
                        scores = [one.score + one.penalty, one.penalty, one.score]
                    rows.append([name, *times, one.student, *about, *scores, one.max_score])
        write(Path(self.to or "grades.csv").absolute(), as_csv(rows))
