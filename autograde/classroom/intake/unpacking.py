"""Writing an attempt out of a download or the exchange, with any zips of its own unpacked."""

import errno
import hashlib
import os
import shutil
import zipfile
import zlib
from pathlib import Path

from autograde.assignment.digests import digest
from autograde.classroom.intake import downloads, origin
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms import Attempt, Delivery
from autograde.classroom.intake.origin import Origin
from autograde.classroom.intake.submissions import BOOKKEEPING
from autograde.classroom.marks import deadlines
from autograde.errors import Refusal
from autograde.grading.job import MAX_SUBMISSION_BYTES

DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


def write_out(attempt: Attempt, place: Path, delivery: Delivery) -> None:
    """As it will stand under submitted/."""
    place.mkdir()
    digests: dict[str, str] = {}
    for file, entry in attempt.files.items():
        if file.partition("/")[0] in ("timestamp.txt", origin.FILE):
            continue  # ours to write
        try:
            digests[file] = _copy(entry, place / file)
            if file.lower().endswith(".zip"):
                _unzip(place / file, place, delivery, attempt.student)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise
            delivery.unplaced.append(f"{entry.path}: {error.strerror}")
    if attempt.time:
        (place / "timestamp.txt").write_text(deadlines.stamp(attempt.time))
    notebooks = [file for file in digests if file.endswith(".ipynb") and "/" not in file]
    Origin(
        digest=digest([digests, attempt.order]),
        order=attempt.order,
        late=attempt.late,
        return_to=attempt.return_to,
        source=delivery.source,
        saved=max((entry.saved for entry in attempt.files.values()), default=0),
        notebooks=[file.removesuffix(".ipynb") for file in notebooks],
    ).save(place)


def _copy(entry: Entry, target: Path) -> str:
    """Returns the file's digest."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with entry.open() as source, target.open("x+b") as copy:
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        return hashlib.file_digest(copy, "sha256").hexdigest()


def _unzip(file: Path, place: Path, delivery: Delivery, student: str) -> None:
    """A student's own zip. A bad one is kept as it is, and stops no one else."""
    try:
        with zipfile.ZipFile(file) as archive:
            room = MAX_SUBMISSION_BYTES - sum(path.stat().st_size for path in place.rglob("*"))
            entries = downloads.in_zip(archive, file.name, room)
            top = os.path.commonpath([str(entry.path.parent) for entry in entries] or [""])
            for entry in entries:
                name = entry.path.relative_to(top)
                if name.parts[0] in BOOKKEEPING:
                    continue
                if (place / name).exists():
                    _copy(entry, place / f"{file.name}-unpacked" / name)
                else:
                    _copy(entry, place / name)
    except (*DAMAGED, Refusal, OSError) as error:
        delivery.unplaced.append(f"{student}: {file.name} was kept but not unpacked. {error}")
