"""Applying a policy to the current process. It cannot be undone."""

import os
import resource
import sys
import tempfile
from pathlib import Path

import nono_py

from autograde.grading.execution.sandbox import namespaces, seccomp
from autograde.grading.execution.sandbox.policy import (
    DEVICES,
    MAX_FILE_BYTES,
    MAX_PROCESSES,
    Policy,
)


def confine(policy: Policy, scratch: Path, private: bool, data_bytes: int) -> None:
    """`private` says that namespaces were entered. `data_bytes` is the memory already in use."""
    limits = {resource.RLIMIT_FSIZE: MAX_FILE_BYTES, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = data_bytes + policy.memory_mb * 2**20
    writable = [scratch]
    readable = policy.readable()
    if private:
        namespaces.replace_root(scratch, readable, policy.write)
        writable = namespaces.PRIVATE_FOLDERS
        limits[resource.RLIMIT_NPROC] = 8 * MAX_PROCESSES  # threads count too
    for kind, limit in limits.items():
        resource.setrlimit(kind, (limit, limit))

    work, temporary = writable[0] / "work", writable[0] / "tmp"
    work.mkdir()
    temporary.mkdir()
    os.chdir(work)
    os.environ.update(HOME=str(temporary), TMPDIR=str(temporary), USER="student", LOGNAME="student")
    tempfile.tempdir = None
    if policy.confined and nono_py.is_supported():
        _landlock(readable, [*writable, *map(Path, DEVICES), *policy.write])
    if policy.confined and not private and not policy.only_compiles and seccomp.available():
        seccomp.apply(scratch.resolve())


def _landlock(readable: list[Path], writable: list[Path]) -> None:
    rules = nono_py.CapabilitySet()
    modes = ((readable, nono_py.AccessMode.READ), (writable, nono_py.AccessMode.READ_WRITE))
    for paths, mode in modes:
        for path in paths:
            (rules.allow_path if path.is_dir() else rules.allow_file)(str(path), mode)
    rules.block_network()
    (nono_py.apply_seccomp if sys.platform == "linux" else nono_py.apply)(rules)
