"""The processes that grade: this machine's, or a Dask cluster's."""

import contextlib
import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator
from concurrent import futures

from autograde.errors import Refusal
from autograde.grading.execution.sandbox import start


@contextlib.contextmanager
def workers(jobs: int, scheduler: str | None) -> Iterator[tuple[futures.Executor, int]]:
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
