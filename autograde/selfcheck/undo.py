"""Putting back the files that a student's code changed while it was being checked."""

import contextlib
import os
import pickle
import shutil
import sys
from pathlib import Path
from typing import Any

import psutil

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# For each of Python's audit events, the positions of the paths that it may change.
CHANGES = {
    **dict.fromkeys(["open", "os.remove", "os.truncate", "os.mkdir", "os.rmdir"], (0,)),
    **dict.fromkeys(["os.link", "os.symlink"], (1,)),
    "shutil.rmtree": (0,),
    "os.rename": (0, 1),
}
WRITES_THROUGH = ("open", "os.truncate")  # a link; the others change the link itself


def record(journal: Path) -> None:
    """From now on, keep a copy of each file before this process first changes it."""
    seen: set[Path] = set()

    def keep(path: Path) -> None:
        seen.add(path)
        copy = journal / str(len(seen))
        if path.is_symlink() or path.is_file():
            shutil.copy2(path, copy, follow_symlinks=False)
        elif path.is_dir():
            shutil.copytree(path, copy, symlinks=True)
        elif path.exists():  # a device
            return
        copy.with_suffix(".path").write_bytes(pickle.dumps(path))

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in CHANGES or (event == "open" and not arguments[2] & WRITING):
            return
        for name in (arguments[position] for position in CHANGES[event]):
            if not isinstance(name, int):
                path = Path(os.fsdecode(name)).absolute()
                if event in WRITES_THROUGH:
                    path = path.resolve()
                else:
                    path = path.parent.resolve() / path.name
                is_there = event == "os.mkdir" and path.exists()
                if not (path in seen or path.is_relative_to(journal) or is_there):
                    keep(path)

    journal = journal.resolve()
    sys.dont_write_bytecode = True
    _reopen_files()
    sys.addaudithook(hear)


def _reopen_files() -> None:
    """A fork shares the kernel's open files, and its place in each."""
    if sys.platform != "linux":
        return
    for file in psutil.Process().open_files():
        with contextlib.suppress(OSError):
            own = os.open(file.path if file.mode == "r" else os.devnull, file.flags & os.O_ACCMODE)
            os.lseek(own, file.position, os.SEEK_SET)
            os.dup2(own, file.fd)


def restore(journal: Path) -> None:
    for note in sorted(journal.glob("*.path"), key=lambda note: -int(note.stem)):
        path, copy = pickle.loads(note.read_bytes()), note.with_suffix("")
        with contextlib.suppress(OSError):  # what could not be written then cannot be now
            if copy.is_symlink():
                path.unlink(missing_ok=True)
                path.symlink_to(copy.readlink())
            elif copy.is_dir():
                shutil.copytree(copy, path, symlinks=True, dirs_exist_ok=True)
            elif copy.exists():
                shutil.copy2(copy, path)
            elif path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()
