"""Showing that a slow step is still going."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout


def until(is_done: Callable[[float], object], what: str) -> None:
    """Show the time that has passed. `is_done` may wait for the seconds that it is given."""
    from tqdm import tqdm

    with tqdm(desc=what, bar_format="{desc}: {elapsed}", file=sys.stdout) as progress:
        while not is_done(1):
            progress.update()


@contextlib.contextmanager
def locked(file: Path, waiting_for: str) -> Iterator[None]:
    """Hold the lock. If another process has it, say what this one is waiting for."""
    lock = FileLock(file)

    def take(seconds: float) -> bool:
        with contextlib.suppress(Timeout):
            lock.acquire(timeout=seconds)
        return lock.is_locked

    try:
        if not take(0):
            until(take, f"Waiting for {waiting_for}")
        yield
    finally:
        lock.release()
