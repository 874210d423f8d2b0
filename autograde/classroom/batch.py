"""Grading a class: workers grade, and this one process writes the records."""

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.jobs import for_grading, limits_for
from autograde.classroom.marks import tables
from autograde.classroom.marks.marking import guides
from autograde.classroom.marks.standing import not_collected
from autograde.classroom.recording import Recorder, Summary
from autograde.errors import Refusal


def grade(
    folder: ClassFolder,
    name: str,
    *,
    students: list[str] | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    force: bool = False,
    confined: bool = True,
) -> Summary:
    with snapshots.opened(folder, name) as ledger:
        everyone = folder.students(name)
        if not everyone:
            raise not_collected(name)
        if absent := set(students or []) - set(everyone):
            raise Refusal(f"{', '.join(sorted(absent))} has not handed in {name}.")
        recorder = Recorder(ledger, limits_for(folder, ledger.release, confined), force)
        recorder.summary.rubrics = guides.follow(ledger)
        if to_run := recorder.keep_unchanged(students or everyone):
            from autograde.classroom import workers  # only now, as it imports all of grading

            assignment = for_grading(folder, ledger.release, confined)
            workers.grade(ledger, assignment, to_run, jobs, scheduler, recorder.store)
        if not students:
            for student in set(tables.load(ledger.db, ledger.sheet.id)) - set(everyone):
                recorder.withdraw(student)
    return recorder.summary
