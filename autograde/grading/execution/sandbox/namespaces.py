"""Linux namespaces: a private file tree, process table and network, without privileges.

They close what Landlock leaves open: chmod and utime outside the scratch folder, Unix socket
files, and processes that outlive the run. Python 3.11 has no os.unshare, hence ctypes.
"""

import ctypes
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from autograde.grading.execution.sandbox.policy import DEVICES, MAX_FILES, MAX_SCRATCH_BYTES

NEW_MOUNT, NEW_IPC, NEW_USER, NEW_PID, NEW_NET = 0x20000, 1 << 27, 1 << 28, 1 << 29, 1 << 30
MS_BIND, MS_REC, MS_PRIVATE, MNT_DETACH = 0x1000, 0x4000, 0x40000, 2
SYS_MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE, ATTR_READ_ONLY = 442, -100, 0x8000, 1
CAPABILITY_VERSION_3, SET_CHILD_SUBREAPER = 0x20080522, 36
PRIVATE_FOLDERS = [Path("/scratch"), Path("/tmp"), Path("/dev/shm")]

_libc = ctypes.CDLL(None, use_errno=True)


def _call(name: str, *arguments: object) -> None:
    encoded = (os.fsencode(a) if isinstance(a, str | Path) else a for a in arguments)
    if getattr(_libc, name)(*encoded) != 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def unshare() -> None:
    """Enter new namespaces. The next child is their first process, and its end ends them all."""
    uid, gid = os.getuid(), os.getgid()
    _call("unshare", NEW_USER | NEW_PID | NEW_NET | NEW_IPC)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"1000 {uid} 1")
    Path("/proc/self/gid_map").write_text(f"1000 {gid} 1")


def replace_root(root: Path, read: Sequence[Path], write: Sequence[Path]) -> None:
    """Swap the file tree for one in memory that holds only these paths, then drop all powers."""
    _call("unshare", NEW_MOUNT)  # not shared with the keeper, which needs the real /proc
    _call("mount", None, "/", None, MS_REC | MS_PRIVATE, None)
    _call("mount", "tmpfs", root, "tmpfs", 0, f"size={MAX_SCRATCH_BYTES},nr_inodes={MAX_FILES}")
    for folder in PRIVATE_FOLDERS:
        (root / folder.relative_to("/")).mkdir(parents=True)
    for path in [*read, *map(Path, DEVICES), *write]:
        target = root / path.relative_to("/")
        (target if path.is_dir() else target.parent).mkdir(parents=True, exist_ok=True)
        if not target.exists():
            target.touch()
        _call("mount", path, target, None, MS_BIND | MS_REC, None)
        if path not in write:
            flags = (ctypes.c_uint64 * 4)(ATTR_READ_ONLY)
            size = ctypes.c_size_t(ctypes.sizeof(flags))
            _call("syscall", SYS_MOUNT_SETATTR, AT_FDCWD, target, AT_RECURSIVE, flags, size)
    os.chdir(root)
    _call("pivot_root", ".", ".")
    _call("umount2", ".", MNT_DETACH)
    os.chdir("/")
    _call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3), (ctypes.c_uint32 * 6)())


def adopt_orphans() -> None:
    """A process whose parent has ended becomes this one's child, and so is still counted."""
    if sys.platform == "linux":
        _call("prctl", SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def available() -> bool:
    """Whether this kernel lets us do all of the above, found by trying in a throwaway child."""
    if sys.platform != "linux":
        return False
    if (pid := os.fork()) == 0:
        try:
            unshare()
            replace_root(Path("/tmp"), [], [])
        except OSError:
            os._exit(1)
        os._exit(0)
    return os.waitpid(pid, 0)[1] == 0
