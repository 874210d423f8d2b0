"""The time that a process has taken, leaving out any that it spent waiting for a busy machine."""

import contextlib
import sys
import time

import psutil

TICK = 0.1
LEAST_SHARE = 0.02  # so that code which keeps giving way cannot run for ever
HELD_UP = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Clock:
    """While a thread of it wants a processor, CPU time counts. Otherwise, all time does."""

    def __init__(self, process: psutil.Process | None) -> None:
        self.process, self.seconds = process, 0.0
        self.then, self.used = time.monotonic(), dict[int, float]()

    def tick(self) -> None:
        """Call it at least every TICK. Most cells are over before the first look."""
        if (now := time.monotonic()) - self.then < TICK:
            return
        elapsed, self.then = min(now - self.then, 10 * TICK), now  # longer, and we were held up too
        if self.process is None or sys.platform != "linux":  # elsewhere, every process is "running"
            self.seconds += elapsed
            return
        busy, cpu = False, 0.0
        with contextlib.suppress(psutil.Error):
            for process in (self.process, *self.process.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    total = sum(process.cpu_times()[:2])
                    cpu += total - self.used.get(process.pid, total)
                    self.used[process.pid] = total
                    busy = busy or any(_is_held_up(thread.id) for thread in process.threads())
        self.seconds += min(max(cpu, LEAST_SHARE * elapsed), elapsed) if busy else elapsed


def _is_held_up(thread: int) -> bool:
    return psutil.Process(thread).status() in HELD_UP
