"""Bringing submissions in from the exchange or a download. No earlier attempt is ever lost."""

import contextlib
import errno
import hashlib
import os
import shutil
import zipfile
import zlib
from collections import Counter
from itertools import islice
from pathlib import Path

from autograde.assignment.cells import MAX_NOTEBOOK_BYTES, Unreadable, read_cells
from autograde.assignment.digests import digest
from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import attempts, downloads, exchange, lms, origin, worksheets
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms import Attempt, Reading
from autograde.classroom.intake.lms.claims import Setting
from autograde.classroom.intake.origin import Origin
from autograde.classroom.intake.submissions import BOOKKEEPING
from autograde.classroom.marks import deadlines
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.standing import some
from autograde.errors import Refusal
from autograde.grading.job import MAX_SUBMISSION_BYTES
from autograde.grading.repair.matching import resemblance

DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


def collect(folder: ClassFolder, name: str, download: Path | None = None) -> list[str]:
    """`download` is a zip, a folder, or a CSV of times. Without one, it is the exchange."""
    if download and not download.exists():
        raise Refusal(f"{download} does not exist.")
    with snapshots.opened(folder, name) as ledger:
        if download and download.is_file() and download.suffix.lower() in (".csv", ".tsv", ".txt"):
            return worksheets.take(ledger, download)
        with folder.staging() as staging, contextlib.ExitStack() as files:
            try:
                reading = (
                    _read(ledger, download, files) if download else exchange.inbound(folder, name)
                )
                reading.attempts.sort(key=lambda attempt: attempt.order or 0)
                places = [Path(staging, str(i)) for i in range(len(reading.attempts))]
                for attempt, place in zip(reading.attempts, places, strict=True):
                    _stage(attempt, place, reading)
            except DAMAGED as error:
                raise Refusal(f"{download} is damaged or is not a zip file: {error}.") from None
            if download:
                _require_this_assignment(folder, name, places)
            # Everything has been read, so nothing in the download can stop us halfway.
            outcomes: dict[str, set[attempts.Outcome]] = {}
            from_zip = download is not None and download.is_file()
            for attempt, place in zip(reading.attempts, places, strict=True):
                outcome = attempts.put_in_place(folder, name, attempt.student, place, from_zip)
                outcomes.setdefault(attempt.student, set()).add(outcome)
        for attempt in reading.attempts:
            ledger.sheet.enrol(attempt.student, attempt.name)
        ledger.db.commit()
    return _summary(reading, outcomes)


def _summary(reading: Reading, outcomes: dict[str, set[attempts.Outcome]]) -> list[str]:
    new = sum("new" in found for found in outcomes.values())
    updated = sum("new" not in found for found in outcomes.values() if found & attempts.REPLACING)
    counts = f"{new} new, {updated} updated, {len(outcomes) - new - updated} unchanged"
    lines = [f"Collected {len(outcomes)} from {reading.source}: {counts}."]
    if updated:
        lines.append("Earlier attempts are kept in attempts/.")
    if mended := [student for student, found in outcomes.items() if "over mended" in found]:
        lines.append(
            f"Replaced work that had been mended, so mend it again if need be: {'; '.join(mended)}"
        )
    if older := [student for student, found in outcomes.items() if found == {"older"}]:
        lines.append(f"Older than the work in submitted/, so only kept in attempts/: {some(older)}")
    if seen := [student for student, found in outcomes.items() if found == {"seen"}]:
        lines.append(
            f"The same as an earlier attempt, so left in attempts/: {some(seen)}. If they went "
            "back to that work, collect the zip that it came in."
        )
    return [*lines, *reading.notes, *(f"Not placed: {line}" for line in reading.unplaced)]


def _read(ledger: Ledger, download: Path, files: contextlib.ExitStack) -> Reading:
    if download.is_dir():
        entries, links = downloads.in_folder(download)
    else:
        archive = files.enter_context(zipfile.ZipFile(download))
        entries, links = downloads.in_zip(archive, download.name), []
    known = {*ledger.names, *ledger.folder.students(ledger.name)}
    setting = Setting([ledger.name, *ledger.release.notebooks], ledger.folder.timezone, known)
    reading = lms.read(entries, setting)
    if not reading.attempts:
        first = f" {reading.unplaced[0]}." if reading.unplaced else ""
        raise Refusal(f"{download} holds no notebooks that are named for a student.{first}")
    for attempt in reading.attempts:  # only the exchange may vouch for a time
        attempt.files = {f"own-{f}" if f in BOOKKEEPING else f: e for f, e in attempt.files.items()}
    reading.unplaced += links
    return reading


def _stage(attempt: Attempt, place: Path, reading: Reading) -> None:
    """Write one attempt out, as it will stand under submitted/."""
    place.mkdir()
    digests: dict[str, str] = {}
    for file, entry in attempt.files.items():
        if file.partition("/")[0] in ("timestamp.txt", origin.FILE):
            continue  # ours to write
        try:
            digests[file] = _copy(entry, place / file)
            if file.lower().endswith(".zip"):
                _unpack(place / file, place, reading, attempt.student)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise
            reading.unplaced.append(f"{entry.path}: {error.strerror}")
    if attempt.time:
        (place / "timestamp.txt").write_text(deadlines.stamp(attempt.time))
    Origin(
        digest([digests, attempt.order]),
        attempt.order,
        attempt.late,
        attempt.return_to,
        reading.source,
        max((entry.saved for entry in attempt.files.values()), default=0),
        [
            file.removesuffix(".ipynb")
            for file in digests
            if file.endswith(".ipynb") and "/" not in file
        ],
    ).save(place)


def _copy(entry: Entry, target: Path) -> str:
    target.parent.mkdir(parents=True, exist_ok=True)
    with entry.open() as source, target.open("x+b") as copy:
        shutil.copyfileobj(source, copy)
        copy.seek(0)
        return hashlib.file_digest(copy, "sha256").hexdigest()


def _unpack(file: Path, place: Path, reading: Reading, student: str) -> None:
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
        reading.unplaced.append(f"{student}: {file.name} was kept but not unpacked. {error}")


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
