"""The limits that the keeper looks at from outside, several times a second."""

import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

import psutil

from autograde.grading.execution.sandbox.policy import (
    MAX_FILES,
    MAX_PROCESSES,
    MAX_SCRATCH_BYTES,
    Policy,
)


def breach(pid: int, policy: Policy, scratch: Path) -> str | None:
    """What the child has done that ends it, if anything."""
    if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
        return "ended Python"
    family = psutil.Process().children(recursive=True)
    if len(family) > MAX_PROCESSES:
        return f"started more than {MAX_PROCESSES} processes"
    limit, written = policy.memory_mb * 2**20, 0
    memory = _total(family, lambda process: process.memory_info().rss)
    if sys.platform == "linux":  # elsewhere, only root may read these
        written = _total(family, lambda process: process.io_counters().write_bytes)
        if memory > limit:  # leaving out shared pages is slow, and only ever gives less
            memory = _total(family, lambda process: process.memory_full_info().uss)
    if memory > limit:
        return f"used more than {policy.memory_mb} MB of memory"
    # What has been written counts too, since a deleted file keeps its room while it is open.
    if written > 2 * MAX_SCRATCH_BYTES or _is_too_full(scratch):
        return f"wrote more than {MAX_SCRATCH_BYTES // 2**20} MB or {MAX_FILES:,} files"
    return None


def _total(family: list[psutil.Process], figure: Callable[[psutil.Process], int]) -> int:
    total = 0
    for process in family:
        with contextlib.suppress(psutil.Error):  # it has just ended
            total += figure(process)
    return total


def _is_too_full(scratch: Path) -> bool:
    """In a private file tree the folder is empty from here, and the kernel holds these limits."""
    size = count = 0
    errors: list[OSError] = []
    for parent, folders, files in os.walk(scratch, onerror=errors.append):
        for name in folders + files:
            with contextlib.suppress(FileNotFoundError):
                size, count = size + 512 * Path(parent, name).lstat().st_blocks, count + 1
            if size > MAX_SCRATCH_BYTES or count > MAX_FILES:
                return True
    return any(not isinstance(error, FileNotFoundError) for error in errors)  # a hidden folder
