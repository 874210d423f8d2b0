"""The files in a zip or a folder, within limits."""

import os
import stat
import time
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from autograde.errors import Refusal

MAX_BYTES = 5_000_000_000
MAX_ENTRIES = 500_000
CLUTTER = {"__MACOSX", ".ipynb_checkpoints", "__pycache__", ".DS_Store", "Thumbs.db"}


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]
    saved: float = 0  # its time stamp


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.replace("\\", "/")))


def _checked(name: str, entries: list[Entry], limit: int) -> list[Entry]:
    if (total := sum(entry.size for entry in entries)) > limit:
        raise Refusal(
            f"{name} unpacks to {total / 1e9:.2g} GB, over the limit of {limit / 1e9:g} GB."
        )
    if len(entries) > MAX_ENTRIES:
        raise Refusal(f"{name} has more than the limit of {MAX_ENTRIES:,} files.")
    return [
        e for e in entries if CLUTTER.isdisjoint(e.path.parts) and not e.path.name.startswith("._")
    ]


def in_zip(archive: zipfile.ZipFile, name: str, limit: int = MAX_BYTES) -> list[Entry]:
    """The sizes can be trusted: zipfile reads no more than an entry declares."""
    entries = []
    for info in archive.infolist():
        path = _path(info.filename)
        if path.is_absolute() or ".." in path.parts or stat.S_ISLNK(info.external_attr >> 16):
            raise Refusal(
                f"{name} has an entry that is a link or leaves its folder: {info.filename}"
            )
        if info.flag_bits & 1:
            raise Refusal(f"{name} is protected by a password.")
        if not info.is_dir() and path.parts:
            saved = time.mktime((*info.date_time, 0, 0, -1))
            entries.append(Entry(path, info.file_size, partial(archive.open, info), saved))
    return _checked(name, entries, limit)


def in_folder(top: Path, limit: int = MAX_BYTES) -> tuple[list[Entry], list[str]]:
    """The files, and a line for each link that was not followed."""
    entries, links = [], []
    for parent, folders, files in os.walk(top):
        for path in sorted(Path(parent, name) for name in folders + files):
            name = path.relative_to(top).as_posix()
            if path.is_symlink() or not (path.is_file() or path.is_dir()):
                links.append(f"{name}: a link or a device, which is not followed")
            elif path.is_file():
                size, saved = path.stat().st_size, path.stat().st_mtime
                entries.append(Entry(_path(name), size, partial(_open, path), saved))
    return _checked(top.name, entries, limit), links


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")
