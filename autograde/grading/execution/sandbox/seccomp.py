"""A system-call filter for Linux without user namespaces. It closes what Landlock leaves open."""

import ctypes
import errno
import functools
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

ALLOW, FAIL_WITH = 0x7FFF0000, 0x00050000
MASKED_EQUAL, ALL_BITS = 7, 0xFFFFFFFF
SET_FLAGS, SET_ATTRIBUTES = 0x40086602, 0x401C5820  # the ioctls behind chattr

# A filter cannot see paths, so no file's mode, owner, times or attributes may be changed.
REFUSED: list[str | int] = [
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat"),
    *("utime", "utimes", "futimesat", "utimensat", "truncate", "io_uring_setup"),
    *(f"{start}{verb}xattr" for start in ("", "l", "f") for verb in ("set", "remove")),
    # fchmodat2, setxattrat, removexattrat and file_setattr, which an older libseccomp cannot name
    *(452, 463, 466, 469),
]


class Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


@functools.cache
def _library() -> Any:
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return None
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def available() -> bool:
    return sys.platform == "linux" and _library() is not None


def apply(scratch: Path) -> None:
    library = _library()
    rules = ctypes.c_void_p(library.seccomp_init(ALLOW))

    def answer(call: str | int, code: int, *when: int) -> None:
        """`when` is an argument's position, a mask, and what the masked argument must be."""
        number = (
            library.seccomp_syscall_resolve_name(call.encode()) if isinstance(call, str) else call
        )
        test = ctypes.byref(Comparison(when[0], MASKED_EQUAL, *when[1:])) if when else None
        # A negative number is a call that this kind of processor does not have.
        if number >= 0 and library.seccomp_rule_add_array(
            rules, FAIL_WITH | code, number, len(when) // 3, test
        ):
            raise OSError(f"seccomp has no rule for {call}")

    for refused in REFUSED:
        answer(refused, errno.EPERM)
    for request in (SET_FLAGS, SET_ATTRIBUTES):
        answer("ioctl", errno.EPERM, 1, ALL_BITS, request)
    answer("socket", errno.EPERM, 0, ALL_BITS, socket.AF_UNIX)
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # such a pair can still send to any address
        answer("socketpair", errno.EPERM, 1, 0xF, kind)
    answer("fallocate", errno.EOPNOTSUPP)  # it would fill the disk between two looks
    for call in ("setsid", "setpgid"):  # they seem to work, and one signal still ends every process
        answer(call, 0)
    if library.seccomp_load(rules):
        raise OSError("the seccomp filter could not be loaded")
    for name in ("chmod", "utime"):
        setattr(os, name, _harmless_in(scratch, getattr(os, name)))


def _harmless_in(scratch: Path, change: Callable[..., None]) -> Callable[..., None]:
    """So that `shutil.copy` and the like work on the student's own files."""

    def attempt(path: Any, *arguments: Any, **options: Any) -> None:
        if isinstance(path, int) or not Path(os.fsdecode(path)).resolve().is_relative_to(scratch):
            change(path, *arguments, **options)
        else:
            Path(os.fsdecode(path)).lstat()  # it has to be there

    return attempt
