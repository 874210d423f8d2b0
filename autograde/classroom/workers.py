"""Running submissions on the processes that grade: this machine's, or a Dask cluster's."""

import contextlib
import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from dataclasses import replace
from itertools import islice

from tqdm import tqdm

from autograde.assignment.cells import Unreadable, read_cells
from autograde.assignment.digests import digest
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.notebooks import Layout, layouts_of
from autograde.classroom.marks.similarity import handed_in, matching, solutions
from autograde.errors import Refusal
from autograde.grading import handout_figures
from autograde.grading.execution.sandbox import start
from autograde.grading.job import Assignment
from autograde.grading.result import Graded
from autograde.grading.submission import grade_submission

MANY = 10  # for fewer submissions, it does not pay to draw the handout's figures first


def grade(
    ledger: Ledger,
    assignment: Assignment,
    students: list[str],
    jobs: int | None,
    scheduler: str | None,
    store: Callable[[str, str, Graded], None],
) -> None:
    """`store` gets each student, the digest of their files, and what came of them.

    Only a few submissions are in flight, so that memory does not grow with the class.
    """
    known, layouts = solutions.known(ledger), layouts_of(ledger.release)
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    running: dict[futures.Future[Graded], tuple[str, str]] = {}
    waiting = iter(students)
    with (
        _workers(min(jobs or cores, len(students)), scheduler) as (executor, window),
        # It shows only in a terminal.
        tqdm(desc=f"Grading {ledger.name}", total=len(students), leave=False, disable=None) as bar,
    ):
        drawing = (
            executor.submit(handout_figures.draw, assignment) if len(students) >= MANY else None
        )
        while (batch := list(islice(waiting, window - len(running)))) or running:
            if drawing and drawing.done() and not drawing.exception():
                assignment = replace(assignment, figures=drawing.result())
            for student in batch:
                submission = load_submission(ledger.folder, ledger.name, student)
                job = executor.submit(grade_submission, assignment, submission)
                running[job] = student, digest(submission)
            for job in futures.wait(running, return_when=futures.FIRST_COMPLETED).done:
                _flag_the_solution(job.result(), layouts, known)
                store(*running.pop(job), job.result())
                bar.update()


def _flag_the_solution(
    graded: Graded, layouts: dict[str, Layout], known: matching.InstructorTexts
) -> None:
    """For the instructor alone. No mark changes."""
    with contextlib.suppress(Unreadable):  # its outputs have made it too large
        notebooks = {name: read_cells(content) for name, content in graded.notebooks.items()}
        work = handed_in.answers_in(notebooks, layouts)
        if labels := [match.question for match in matching.with_solution(work, known)]:
            graded.result.flags.append(
                f"It has text of the solution or its marking guide in {', '.join(labels)}. "
                "The report shows them side by side."
            )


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
        executor.submit(int)  # forks now, before the progress bar's thread exists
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
