"""Grading a class: workers grade, and this one process writes the records."""

import contextlib
import os
import sys
from concurrent import futures
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from tqdm import tqdm

from autograde.assignment.cells import Unreadable, read_cells
from autograde.assignment.digests import digest
from autograde.classroom import adoption, snapshots
from autograde.classroom.adapter.gradebook import Rows
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.jobs import for_grading
from autograde.classroom.marks import moves, tables
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.marking import guides
from autograde.classroom.marks.notebooks import as_run, layouts_of
from autograde.classroom.marks.record import Record, Tally
from autograde.classroom.marks.similarity import handed_in, matching, solutions
from autograde.classroom.marks.standing import Standing, not_collected
from autograde.classroom.publish import feedback
from autograde.classroom.workers import workers
from autograde.errors import Refusal
from autograde.grading.job import Assignment
from autograde.grading.result import Graded, Result
from autograde.grading.submission import grade_submission


@dataclass
class Summary:
    name: str
    graded: int = 0
    unchanged: int = 0
    repaired: int = 0
    unmarked: int = 0
    failed: int = 0  # by a fault of the grader
    rubrics: list[str] = field(default_factory=list)  # how they followed a new marking guide
    moved: list[str] = field(default_factory=list)
    flagged: dict[str, list[str]] = field(default_factory=dict)

    def add(self, standing: Standing) -> None:
        self.repaired += bool(standing.repairs)
        self.unmarked += standing.status == "unmarked"
        self.failed += standing.status == "ungraded"
        if standing.flags:
            self.flagged[standing.student] = standing.flags

    def lines(self) -> list[str]:
        counts = f"{self.graded} graded, {self.unchanged} unchanged, {self.repaired} repaired"
        lines = [f"{counts}, {len(self.flagged)} need a look."]
        lines += [
            f"  {student}: {' '.join(flags)}" for student, flags in sorted(self.flagged.items())
        ]
        lines += self.rubrics
        lines.append(
            "Marks that moved, as logs/ also says:" if self.moved else "No earlier mark moved."
        )
        lines += [
            f"  {line}" for line in sorted(self.moved, key=lambda line: line.partition(": ")[0])
        ]
        if self.unmarked:
            lines.append(f"{self.unmarked} have answers to mark: `bayes-course mark {self.name}`")
        return lines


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
        batch = _Batch(ledger, for_grading(folder, ledger.release, confined), force)
        batch.summary.rubrics = guides.follow(ledger)
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        jobs = min(jobs or cores, len(students or everyone))
        with workers(jobs, scheduler) as (executor, window):
            batch.run(students or everyone, executor, window)
        for student in (
            [] if students else set(tables.load(ledger.db, ledger.sheet.id)) - set(everyone)
        ):
            batch.withdraw(student)
    return batch.summary


class _Batch:
    def __init__(self, ledger: Ledger, assignment: Assignment, force: bool) -> None:
        self.ledger, self.folder, self.name = ledger, ledger.folder, ledger.name
        self.assignment, self.force, self.summary = assignment, force, Summary(self.name)
        self.known, self.layouts = solutions.known(ledger), layouts_of(ledger.release)
        self.setting = ledger.release.digest, digest(assignment.limits)

    def run(self, students: list[str], executor: futures.Executor, window: int) -> None:
        """Keep only a few submissions in flight, so that memory does not grow with the class."""
        running: dict[futures.Future[Graded], tuple[str, str, list[str]]] = {}
        waiting = iter(students)
        # It shows only in a terminal.
        with tqdm(
            desc=f"Grading {self.name}", total=len(students), leave=False, disable=None
        ) as bar:
            while (batch := list(islice(waiting, window - len(running)))) or running:
                for student in batch:
                    submission = load_submission(self.folder, self.name, student)
                    work, (record, rows) = digest(submission), self.ledger.record(student)
                    reasons = record.why_grade(work, *self.setting)
                    if self.force and not reasons:
                        reasons = ["--force was given"]
                    if reasons or not self._is_intact(student, record):
                        self.ledger.db.commit()  # markers need not wait while it runs
                        job = executor.submit(grade_submission, self.assignment, submission)
                        running[job] = student, work, reasons
                    else:
                        self._keep(student, record, rows)
                        bar.update()
                if len(running) == window or not batch:
                    for job in futures.wait(running, return_when=futures.FIRST_COMPLETED).done:
                        self._store(*running.pop(job), job.result())
                        bar.update()

    def _is_intact(self, student: str, record: Record) -> bool:
        """If not, the notebook is run again for the marker and the feedback, and its marks stay."""
        ran = record.ran
        return all(as_run(self.folder, self.name, student, name, ran) for name in ran)

    def _keep(self, student: str, record: Record, rows: Rows) -> None:
        self._catch_up(student, record, self.ledger.time(student))
        self._save(student, record, rows)
        self.summary.unchanged += 1

    def _store(self, student: str, work: str, reasons: list[str], graded: Graded) -> None:
        self._flag_the_solution(graded)
        record, rows = self.ledger.record(student)  # afresh, as a marker may be at work
        if record.by_hand and not record.release and not record.result.answers:
            record.tie_marks_to(adoption.answers_as_marked(self.ledger, student))
            self.ledger.save(student, record, rows)
            self.ledger.db.commit()  # before the notebook that told us is replaced
            record, rows = self.ledger.record(student)
        place = self.folder.path("autograded", self.name, student)
        for notebook in self.assignment.notebooks:
            if notebook in graded.notebooks:
                write(place / f"{notebook}.ipynb", graded.notebooks[notebook])
            else:
                (place / f"{notebook}.ipynb").unlink(missing_ok=True)
        feedback.copy_stamps(self.folder.path("submitted", self.name, student), place)
        record.ran = {
            name: digest(content) for name, content in graded.notebooks.items()
        } or record.ran
        if not reasons:
            self._keep(student, record, rows)
            return
        self._regrade(student, record, rows, work, graded.result, reasons)
        self._save(student, record, rows, flag=True)
        self.summary.graded += graded.result.status == "graded"

    def _flag_the_solution(self, graded: Graded) -> None:
        """For the instructor alone. No mark changes."""
        with contextlib.suppress(Unreadable):  # its outputs have made it too large
            notebooks = {name: read_cells(content) for name, content in graded.notebooks.items()}
            work = handed_in.answers_in(notebooks, self.layouts)
            if labels := [match.question for match in matching.with_solution(work, self.known)]:
                graded.result.flags.append(
                    f"It has text of the solution or its marking guide in {', '.join(labels)}. "
                    "The report shows them side by side."
                )

    def withdraw(self, student: str) -> None:
        record, rows = self.ledger.record(student)
        if record.submission:
            self._regrade(
                student, record, rows, "", Result("ungraded"), ["the hand-in was removed"]
            )
            self.ledger.save(student, record, rows)
        self.ledger.db.commit()

    def _catch_up(self, student: str, record: Record, time: datetime | None) -> Tally:
        """Tell of what markers and deadlines have done since the last grading."""
        now = self.ledger.standing(student, record, time).tally
        if record.reported:
            self._tell(student, moves.between_gradings(record.reported, now))
        record.reported = now
        return now

    def _regrade(
        self,
        student: str,
        record: Record,
        rows: Rows,
        work: str,
        result: Result,
        reasons: list[str],
    ) -> None:
        is_first, earlier = record.reported is None, record.result
        before = self._catch_up(student, record, rows.work.timestamp if rows.work else None)
        record.regrade(result, work, *self.setting)
        for key, rubric in self.ledger.rubrics().items():
            rubric.settle(record, key)
        record.ran = record.ran if result.status == "graded" else {}
        record.reported = self.ledger.standing(student, record, self.ledger.time(student)).tally
        self._tell(student, moves.move(before, record.reported, reasons), aloud=not is_first)
        for line in moves.overruled(earlier, record):
            self._tell(student, line)

    def _tell(self, student: str, move: str | None, aloud: bool = True) -> None:
        if move:
            moves.log(self.folder, self.name, f"{student}: {move}")
        if move and aloud:
            self.summary.moved.append(f"{student}: {move}")

    def _save(self, student: str, record: Record, rows: Rows, flag: bool = False) -> None:
        standing = self.ledger.save(student, record, rows, flag)
        self.ledger.db.commit()
        feedback.save(self.folder, self.name, list(self.assignment.notebooks), standing)
        self.summary.add(standing)
