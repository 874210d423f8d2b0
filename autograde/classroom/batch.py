"""Grading a class: workers grade, and this one process writes the gradebook."""

import contextlib
import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator
from concurrent import futures
from dataclasses import dataclass, field
from itertools import islice

from rich.progress import Progress

from autograde.classroom import results
from autograde.classroom.adapter.gradebook import Writer
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.loading import load_assignment, load_submission
from autograde.classroom.marks.deadlines import handed_in
from autograde.classroom.marks.standing import Marks, Record
from autograde.classroom.publish import feedback
from autograde.classroom.results import Stored
from autograde.errors import Refusal
from autograde.grading.execution.sandbox import start
from autograde.grading.model import Assignment, Result
from autograde.grading.submission import grade_submission


@dataclass
class Summary:
    graded: int = 0
    unchanged: int = 0
    repaired: int = 0
    unmarked: int = 0
    failed: int = 0  # by a fault of the grader
    flagged: dict[str, list[str]] = field(default_factory=dict)

    def add(self, record: Record) -> None:
        self.repaired += bool(record.repairs)
        self.unmarked += record.status == "unmarked"
        self.failed += record.status == "ungraded"
        if record.flags:
            self.flagged[record.student] = record.flags

    def lines(self) -> list[str]:
        counts = f"{self.graded} graded, {self.unchanged} unchanged, {self.repaired} repaired"
        lines = [f"{counts}, {len(self.flagged)} need a look."]
        lines += [
            f"  {student}: {' '.join(flags)}" for student, flags in sorted(self.flagged.items())
        ]
        if self.unmarked:
            lines.append(
                f"{self.unmarked} have answers to mark in formgrader: `bayes-course lab .`"
            )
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
    folder.require("release", name)
    with folder.locked():
        assignment = load_assignment(folder, name, confined)
        everyone = folder.students(name)
        if not everyone:
            raise Refusal(f"No one has handed in {name}. Run `bayes-course collect {name}` first.")
        if absent := set(students or []) - set(everyone):
            raise Refusal(f"{', '.join(sorted(absent))} has not handed in {name}.")
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        jobs = min(jobs or cores, len(students or everyone))
        with _workers(jobs, scheduler) as (executor, window), folder.gradebook() as book:
            batch = _Batch(
                folder, name, assignment, Writer(book, name), Marks(folder, book, name, assignment)
            )
            batch.run(students or everyone, force, executor, window)
            book.db.commit()
    return batch.summary


@dataclass
class _Batch:
    folder: ClassFolder
    name: str
    assignment: Assignment
    writer: Writer
    marks: Marks
    summary: Summary = field(default_factory=Summary)

    def run(
        self, students: list[str], force: bool, executor: futures.Executor, window: int
    ) -> None:
        """Keep only a few submissions in flight, so that memory does not grow with the class."""
        grader = results.digest([results.grader_digest(), self.assignment.limits])
        running: dict[futures.Future[Result], tuple[str, Stored]] = {}
        waiting = iter(students)
        with Progress(transient=True, disable=not sys.stdout.isatty()) as progress:
            bar = progress.add_task(f"Grading {self.name}", total=len(students))
            while (batch := list(islice(waiting, window - len(running)))) or running:
                for student in batch:
                    submission = load_submission(self.folder, self.name, student)
                    digests = (results.digest(submission), self.marks.digest, grader)
                    stored = results.load(self.folder, self.name, student)
                    current = digests == (stored.submission, stored.assignment, stored.grader)
                    if not force and current and self._refresh(student, stored.result):
                        progress.advance(bar)
                    else:
                        job = executor.submit(grade_submission, self.assignment, submission)
                        running[job] = student, Stored(stored.result, *digests)
                if len(running) == window or not batch:
                    for job in futures.wait(running, return_when=futures.FIRST_COMPLETED).done:
                        self._store(*running.pop(job), job.result())
                        progress.advance(bar)

    def _refresh(self, student: str, result: Result) -> bool:
        """Bring the feedback up to date with markers' marks. False if it needs grading again."""
        record = self.marks.one(student, result)
        intact = (feedback.as_run(self.folder, self.name, name, record) for name in result.ran)
        if record.status == "ungraded" or not all(intact):
            return False
        self._report(record)
        self.summary.unchanged += 1
        return True

    def _store(self, student: str, before: Stored, result: Result) -> None:
        """The digests are saved last, so a run that is killed midway grades this student again."""
        results.save(self.folder, self.name, student, Stored(before.result))
        ran = self.folder.path("autograded", self.name, student)
        for notebook in self.assignment.notebooks:
            if notebook in result.notebooks:
                write(ran / f"{notebook}.ipynb", result.notebooks[notebook])
            else:
                (ran / f"{notebook}.ipynb").unlink(missing_ok=True)
        result.ran = {name: results.digest(content) for name, content in result.notebooks.items()}
        feedback.copy_stamps(self.folder.path("submitted", self.name, student), ran)
        self.writer.record(
            student, result, before.result, handed_in(self.folder, self.name, student)
        )
        self._report(self.marks.one(student, result))
        stored = Stored(result, before.submission, before.assignment, before.grader)
        results.save(self.folder, self.name, student, stored)
        self.summary.graded += result.status == "graded"

    def _report(self, record: Record) -> None:
        self.writer.db.commit()  # the late penalty, at once, so that formgrader is not held up
        feedback.save(self.folder, self.name, list(self.assignment.notebooks), record)
        self.summary.add(record)


@contextlib.contextmanager
def _workers(jobs: int, scheduler: str | None) -> Iterator[tuple[futures.Executor, int]]:
    """An executor, and how many submissions to keep in its hands."""
    if scheduler:
        try:
            from distributed import Client
        except ImportError:
            raise Refusal('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
        with Client(scheduler, timeout=20) as client:
            yield client.get_executor(pure=False), 4 * max(sum(client.nthreads().values()), jobs)
        return
    start.zygote()  # before the workers fork, so that they share it
    executor: futures.Executor = futures.ThreadPoolExecutor(1)
    if jobs > 1:
        gc.freeze()  # a collection in a worker would touch, and so copy, every shared page
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        executor = futures.ProcessPoolExecutor(jobs, context, initializer=_die_with_parent)
        executor.submit(int)  # forks now, before the progress bar's thread and the gradebook exist
    try:
        yield executor, 2 * jobs
    except futures.BrokenExecutor:
        raise Refusal("A grading worker was killed. Run the command again to go on.") from None
    finally:
        executor.shutdown(wait=sys.exception() is None, cancel_futures=True)


def _die_with_parent() -> None:
    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
