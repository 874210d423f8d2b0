"""Bringing submissions in from the exchange or a download. No earlier attempt is ever lost."""

import contextlib
import zipfile
from collections import Counter
from itertools import islice
from pathlib import Path

from autograde.assignment.cells import MAX_NOTEBOOK_BYTES, Cell, Unreadable, is_notebook, read_cells
from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import (
    attempts,
    downloads,
    exchange,
    lms,
    unpacking,
    worksheets,
)
from autograde.classroom.intake.lms import Delivery
from autograde.classroom.intake.lms.claims import Context
from autograde.classroom.intake.submissions import BOOKKEEPING
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.standing import some
from autograde.errors import Refusal
from autograde.grading.repair.matching import resemblance

SHEET_ENDINGS = (".csv", ".tsv", ".txt")
SAMPLE = 20  # the notebooks that are read to tell which assignment a download is of


def collect(folder: ClassFolder, name: str, download: Path | None = None) -> list[str]:
    """`download` is a zip, a folder, or a CSV of times. Without one, it is the exchange."""
    if download and not download.exists():
        raise Refusal(f"{download} does not exist.")
    if download and download.is_file() and is_notebook(download.name):
        raise Refusal(f"{download} is one notebook. Put it in a folder, and collect that folder.")
    with snapshots.opened(folder, name) as ledger:
        if download and download.is_file() and download.suffix.lower() in SHEET_ENDINGS:
            return worksheets.take(ledger, download)
        with folder.staging() as staging, contextlib.ExitStack() as files:
            try:
                if download:
                    delivery = _read(ledger, download, files)
                else:
                    delivery = exchange.inbound(folder, name)
                delivery.attempts.sort(key=lambda attempt: attempt.order or 0)
                places = [Path(staging, str(i)) for i in range(len(delivery.attempts))]
                for attempt, place in zip(delivery.attempts, places, strict=True):
                    unpacking.write_out(attempt, place, delivery)
            except unpacking.DAMAGED as error:
                raise Refusal(f"{download} is damaged or is not a zip file: {error}.") from None
            if download:
                _require_this_assignment(folder, name, places)
            # Everything has been read, so nothing in the download can stop us halfway.
            outcomes: dict[str, set[attempts.Outcome]] = {}
            from_zip = download is not None and download.is_file()
            for attempt, place in zip(delivery.attempts, places, strict=True):
                outcome = attempts.put_in_place(folder, name, attempt.student, place, from_zip)
                outcomes.setdefault(attempt.student, set()).add(outcome)
        for attempt in delivery.attempts:
            ledger.sheet.enrol(attempt.student, attempt.name)
        ledger.db.commit()
    return _summary(delivery, outcomes)


def _summary(delivery: Delivery, outcomes: dict[str, set[attempts.Outcome]]) -> list[str]:
    new = sum("new" in found for found in outcomes.values())
    updated = sum("new" not in found for found in outcomes.values() if found & attempts.REPLACING)
    counts = f"{new} new, {updated} updated, {len(outcomes) - new - updated} unchanged"
    lines = [f"Collected {len(outcomes)} from {delivery.source}: {counts}."]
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
    return [*lines, *delivery.notes, *(f"Not placed: {line}" for line in delivery.unplaced)]


def _read(ledger: Ledger, download: Path, files: contextlib.ExitStack) -> Delivery:
    if download.is_dir():
        entries, links = downloads.in_folder(download)
    else:
        archive = files.enter_context(zipfile.ZipFile(download))
        entries, links = downloads.in_zip(archive, download.name), []
    known = {*ledger.names, *ledger.folder.students(ledger.name)}
    context = Context([ledger.name, *ledger.release.notebooks], ledger.folder.timezone, known)
    delivery = lms.read(entries, context)
    if not delivery.attempts:
        first = f" {delivery.unplaced[0]}." if delivery.unplaced else ""
        raise Refusal(f"{download} holds no notebooks that are named for a student.{first}")
    for attempt in delivery.attempts:  # only the exchange may vouch for a time
        attempt.files = {f"own-{f}" if f in BOOKKEEPING else f: e for f, e in attempt.files.items()}
    delivery.unplaced += links
    return delivery


def _require_this_assignment(folder: ClassFolder, name: str, staged: list[Path]) -> None:
    """The download of another assignment would push aside everyone's work on this one."""
    releases = filter(None, (snapshots.stored(folder, other) for other in snapshots.names(folder)))
    released = {release.name: list(release.notebooks.values()) for release in releases}
    files = (file for place in staged for file in place.rglob("*.ipynb") if file.is_file())
    readable = (file for file in files if file.stat().st_size <= MAX_NOTEBOOK_BYTES)
    votes: Counter[str] = Counter()
    for file in islice(readable, SAMPLE):
        with contextlib.suppress(Unreadable):
            votes[_assignment_of(read_cells(file.read_bytes()), released, name)] += 1
    other = max(votes, key=lambda assignment: votes[assignment], default="")
    if other and not votes[name] and votes[other] > 1:
        raise Refusal(f"These notebooks are {other}, not {name}. Nothing was collected.")


def _assignment_of(cells: list[Cell], released: dict[str, list[list[Cell]]], expected: str) -> str:
    """The one that a notebook is most like, or "" if it is like none. A tie goes to `expected`."""
    likeness = {
        name: max((resemblance(cells, notebook)[0] for notebook in notebooks), default=0)
        for name, notebooks in released.items()
    }
    best = max(likeness, key=lambda name: (likeness[name], name == expected))
    return best if likeness[best] > 0.5 else ""
