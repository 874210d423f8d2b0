"""Bringing submissions in from the exchange or a download. No earlier attempt is ever lost."""

import contextlib
import errno
import hashlib
import os
import shutil
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from nbgrader import api

from autograde.assignment.cells import MAX_NOTEBOOK_BYTES, Unreadable, read_cells
from autograde.assignment.digests import digest
from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import downloads, exchange, lms, origin
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms import Attempt
from autograde.classroom.intake.origin import Origin
from autograde.classroom.intake.submissions import BOOKKEEPING
from autograde.classroom.marks.deadlines import handed_in
from autograde.classroom.marks.ledger import Ledger
from autograde.errors import Refusal
from autograde.grading.job import MAX_SUBMISSION_BYTES
from autograde.grading.repair.matching import resemblance

DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


@dataclass
class Summary:
    source: str
    new: set[str] = field(default_factory=set)
    updated: set[str] = field(default_factory=set)
    students: set[str] = field(default_factory=set)
    unplaced: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        same = len(self.students - self.new - self.updated)
        counts = f"{len(self.new)} new, {len(self.updated)} updated, {same} unchanged"
        lines = [f"Collected {len(self.students)} from {self.source}: {counts}."]
        lines += ["Earlier attempts are kept in attempts/."] * bool(self.updated)
        return lines + [f"Not placed: {line}" for line in self.unplaced]


def collect(folder: ClassFolder, name: str, download: Path | None = None) -> Summary:
    with (
        snapshots.opened(folder, name) as ledger,
        folder.staging() as staging,
        contextlib.ExitStack() as files,
    ):
        try:
            if download:
                source, attempts, unplaced = _from_download(ledger, download, files)
            else:
                source, (attempts, unplaced) = "the exchange", exchange.inbound(folder, name)
            summary = Summary(source, unplaced=unplaced)
            attempts.sort(key=lambda attempt: attempt.order or 0)
            staged = [_stage(a, Path(staging, str(i)), summary) for i, a in enumerate(attempts)]
        except DAMAGED as error:
            raise Refusal(f"{download} is damaged or is not a zip file: {error}.") from None
        if download:
            _require_this_assignment(folder, name, staged)
        # Everything has been read, so from here on nothing in the download can stop us halfway.
        for attempt, place in zip(attempts, staged, strict=True):
            _put_in_place(folder, name, attempt.student, place, summary)
        with folder.gradebook() as book:
            known = {student.id: student for student in book.students}
            for attempt in attempts:
                student = known.setdefault(attempt.student, api.Student(id=attempt.student))
                if attempt.name and not (student.first_name or student.last_name):
                    student.first_name, _, student.last_name = attempt.name.rpartition(" ")
                book.db.add(student)
            book.db.commit()
    return summary


def _from_download(
    ledger: Ledger, download: Path, files: contextlib.ExitStack
) -> tuple[str, list[Attempt], list[str]]:
    if not download.exists():
        raise Refusal(f"{download} does not exist.")
    if download.is_dir():
        entries, links = downloads.in_folder(download)
    else:
        archive = files.enter_context(zipfile.ZipFile(download))
        entries, links = downloads.in_zip(archive, download.name), []
    kind, attempts, rest = lms.attempts(
        entries, [ledger.name, *ledger.release.notebooks], ledger.folder.timezone, ledger.names
    )
    if not attempts:
        raise Refusal(f"{download} holds no notebooks that are named for a student.")
    for attempt in attempts:  # only the exchange may vouch for a time
        attempt.files = {f"own-{f}" if f in BOOKKEEPING else f: e for f, e in attempt.files.items()}
    return kind, attempts, links + [f"{entry.path}: its name gives no student" for entry in rest]


def _stage(attempt: Attempt, place: Path, summary: Summary) -> Path:
    """Write one attempt out, as it will stand under submitted/."""
    place.mkdir()
    digests: dict[str, str] = {}
    for file, entry in attempt.files.items():
        if file.partition("/")[0] in ("timestamp.txt", origin.FILE):
            continue  # ours to write
        try:
            digests[file] = _copy(entry, place / file)
            if file.lower().endswith(".zip"):
                _unpack(place / file, place, summary, attempt.student)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise
            summary.unplaced.append(f"{entry.path}: {error.strerror}")
    if attempt.time:
        (place / "timestamp.txt").write_text(f"{attempt.time:%Y-%m-%d %H:%M:%S.%f} UTC")
    Origin(digest([digests, attempt.order]), attempt.order, attempt.late, attempt.return_to).save(
        place
    )
    return place


def _copy(entry: Entry, target: Path) -> str:
    target.parent.mkdir(parents=True, exist_ok=True)
    with entry.open() as source, target.open("x+b") as copy:
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        return hashlib.file_digest(copy, "sha256").hexdigest()


def _unpack(file: Path, place: Path, summary: Summary, student: str) -> None:
    """A student's own zip. A bad one is kept as it is, and stops no one else."""
    try:
        with zipfile.ZipFile(file) as archive:
            room = MAX_SUBMISSION_BYTES - sum(path.stat().st_size for path in place.rglob("*"))
            entries = downloads.in_zip(archive, file.name, room)
            top = os.path.commonpath([str(entry.path.parent) for entry in entries] or [""])
            for entry in entries:
                if (name := entry.path.relative_to(top)).parts[0] not in BOOKKEEPING:
                    clash = (place / name).exists()
                    _copy(entry, place / f"{file.name}-unpacked" / name if clash else place / name)
    except (*DAMAGED, Refusal, OSError) as error:
        summary.unplaced.append(f"{student}: {file.name} was kept but not unpacked. {error}")


def _require_this_assignment(folder: ClassFolder, name: str, staged: list[Path]) -> None:
    """The download of another assignment would push aside everyone's work on this one."""
    releases = filter(None, (snapshots.stored(folder, other) for other in snapshots.names(folder)))
    released = {release.name: list(release.notebooks.values()) for release in releases}
    files = (file for place in staged for file in place.rglob("*.ipynb") if file.is_file())
    votes: Counter[str] = Counter()
    for file in islice((file for file in files if file.stat().st_size <= MAX_NOTEBOOK_BYTES), 20):
        with contextlib.suppress(Unreadable):
            cells = read_cells(file.read_bytes())
            likeness = {
                a: max((resemblance(cells, one)[0] for one in all_), default=0)
                for a, all_ in released.items()
            }
            votes[
                max(likeness, key=lambda a: (likeness[a], a == name))
                if max(likeness.values()) > 0.5
                else ""
            ] += 1
    other = max(votes, key=lambda a: votes[a], default="")
    if other and not votes[name] and votes[other] > 1:
        raise Refusal(f"These notebooks are {other}, not {name}. Nothing was collected.")


def _put_in_place(
    folder: ClassFolder, name: str, student: str, staged: Path, summary: Summary
) -> None:
    current, history = folder.path("submitted", name, student), folder.attempts(name, student)
    arriving, present = origin.read(staged), origin.read(current)
    summary.students.add(student)
    if not current.exists():
        summary.new.add(student)
    elif arriving.digest == present.digest:
        return
    else:
        earlier = list(history.glob("*"))
        numbers = [int(path.name) for path in earlier if path.name.isdigit()]
        shelf = history / str(1 + max(numbers, default=0))
        history.mkdir(parents=True, exist_ok=True)
        order = present.order or Attempt(student, time=handed_in(folder, name, student)).order
        if arriving.order and order and arriving.order < order:
            if arriving.digest not in {origin.read(path).digest for path in earlier}:
                shutil.move(staged, shelf)
            return
        shutil.move(current, shelf)
        summary.updated |= {student} - summary.new
    current.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(staged, current)
