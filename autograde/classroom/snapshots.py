"""A class's releases, in `snapshots/`. Every command after `release` starts from one."""

import contextlib
import dataclasses
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from nbgrader.api import Gradebook

from autograde.assignment import snapshot
from autograde.assignment.cells import Unreadable, read_cells
from autograde.assignment.declarations import FILE
from autograde.assignment.snapshot import Release
from autograde.classroom.adapter import questions
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.marks import tables
from autograde.classroom.marks.ledger import Ledger
from autograde.errors import Refusal


def path(folder: ClassFolder, name: str) -> Path:
    return folder.root / "snapshots" / f"{name}.zip"


def is_withheld(
    folder: ClassFolder, name: str, last: Release | None, self_check: bool | None = None
) -> bool:
    """`self_check` is a new request. One to withhold stands even if its release then fails."""
    request = path(folder, name).with_suffix(".withheld")
    if self_check:
        request.unlink(missing_ok=True)
        return False
    if self_check is not None:
        write(request, b"")
    return request.exists() or bool(last and last.withheld)


def names(folder: ClassFolder) -> list[str]:
    return sorted(file.stem for file in path(folder, "").parent.glob("*.zip"))


def stored(folder: ClassFolder, name: str) -> Release | None:
    if name not in names(folder):
        return None
    try:
        return snapshot.read(path(folder, name))
    except (zipfile.BadZipFile, KeyError, ValueError) as error:
        raise Refusal(
            f"snapshots/{name}.zip is damaged ({error}). Restore it, or delete it and release."
        ) from None


def latest(folder: ClassFolder, book: Gradebook, name: str) -> Release | None:
    """The snapshot, which is taken now if nbgrader or format 1 made the release without one."""
    last, assignment = stored(folder, name), questions.find(book, name)
    if assignment is None or name not in folder.assignments("release"):
        return last
    if tables.registered(book.db(), assignment.id) != (last.digest if last else None):
        return last  # it is the snapshot or the gradebook that has been deleted or put back
    if last and folder.has_our_hooks:
        return last
    handout = {file: p.read_bytes() for file, p in folder.files("release", name).items()}
    sources = questions.sources(assignment)
    if not _fit_together(handout, sources):
        return last
    if last and (last.digest, last.handout.get(FILE)) == (
        dataclasses.replace(last, handout=handout, sources=sources).digest,
        handout.get(FILE),
    ):
        return last
    from autograde.classroom import adoption  # it imports the checker, which takes a while

    found = adoption.release_from(folder, name, handout, sources, bool(last and last.withheld))
    found = dataclasses.replace(found, due=str(assignment.duedate or ""))
    if folder.is_writable:
        write(path(folder, name), found.packed())
    return found


def _fit_together(handout: dict[str, bytes], sources: dict[str, dict[str, str]]) -> bool:
    """Whether the gradebook's tests are those of these notebooks."""
    try:
        cells = {name: read_cells(handout.get(f"{name}.ipynb", b"")) for name in sources}
    except Unreadable:
        return False
    scored = [(name, cell) for name in cells for cell in cells[name] if cell.is_scored]
    return bool(cells) and all(cell.name in sources[name] for name, cell in scored)


def register(folder: ClassFolder, book: Gradebook, release: Release) -> Ledger:
    """Bring the gradebook up to this release, if it is not there, without committing."""
    db, assignment = book.db(), questions.find(book, release.name)
    known = tables.registered(db, assignment.id) if assignment else None
    if known == release.digest:
        return Ledger(folder, db, assignment, release)
    is_new = assignment is None or not assignment.notebooks
    assignment = questions.register(book, release)
    if is_new and release.due:
        assignment.duedate = datetime.fromisoformat(release.due)
    tables.register(db, assignment.id, release.digest)
    ledger = Ledger(folder, db, assignment, release)
    if known is None:
        from autograde.classroom import adoption

        adoption.take_results(ledger)
    return ledger


def catch_up(folder: ClassFolder, book: Gradebook, name: str) -> Release | None:
    """The latest release. Any others that have no snapshot get theirs before a draft changes."""
    for other in set(folder.assignments("release")) - {name, *names(folder)}:
        with contextlib.suppress(Refusal):  # it is said when that one is asked for
            if folder.has_our_hooks:
                latest(folder, book, other)
    return latest(folder, book, name)


def as_it_is(folder: ClassFolder, book: Gradebook, name: str) -> Ledger | None:
    """For a glance that neither waits nor writes. None until some command has caught up."""
    last, assignment = stored(folder, name), questions.find(book, name)
    if last and assignment and tables.registered(book.db(), assignment.id) == last.digest:
        return Ledger(folder, book.db(), assignment, last)
    return None


@contextlib.contextmanager
def opened(folder: ClassFolder, name: str, only_reading: bool = False) -> Iterator[Ledger]:
    """A released assignment's records, with the class locked while they are in use."""
    with folder.locked(only_reading), folder.gradebook() as book:
        release = catch_up(folder, book, name)
        if release is None:
            assignment = questions.find(book, name)
            if assignment and assignment.notebooks:
                raise Refusal(
                    f"snapshots/{name}.zip is missing. Restore it, or release {name} again."
                )
            if name in folder.assignments("source"):
                raise Refusal(f"{name} is not released yet. Run `bayes-course release {name}`.")
            raise folder.no_such(name)
        ledger = register(folder, book, release)
        ledger.db.commit()
        yield ledger
