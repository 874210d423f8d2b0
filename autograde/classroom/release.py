"""Releasing an assignment: freeze its folder, verify that, and only then hand it out."""

import contextlib
import dataclasses
import shutil
from datetime import datetime
from functools import partial
from pathlib import Path

from autograde.assignment import declarations, handout
from autograde.assignment.freezing import freeze, with_earlier_imports
from autograde.assignment.parts import find_parts
from autograde.assignment.snapshot import Release
from autograde.assignment.verification import verify
from autograde.classroom import snapshots
from autograde.classroom.adapter import questions
from autograde.classroom.adapter.generating import generate
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.intake import exchange
from autograde.classroom.jobs import for_grading
from autograde.classroom.marks import deadlines
from autograde.classroom.marks.standing import some
from autograde.errors import Refusal
from autograde.grading.job import Submission
from autograde.grading.submission import grade_submission


def release(
    folder: ClassFolder,
    name: str,
    due: str | None = None,
    self_check: bool | None = None,
    confined: bool = True,
    announced: bool = True,
) -> list[str]:
    """Returns what to tell the instructor. `self_check` by default stays as it was.

    Without `announced`, it goes on the exchange only if an earlier release is there.
    """
    drafts = folder.assignments("source")
    if name not in drafts:
        raise folder.no_such(name)
    for listed in folder.settings.order:
        if listed not in drafts:
            raise Refusal(f"In c.BayesCourse.order: {folder.no_such(listed)}")
    deadline = deadlines.parse(due, folder.timezone) if due else None
    with folder.locked(), folder.gradebook() as book:
        last, known = snapshots.catch_up(folder, book, name), questions.find(book, name)
        if last:
            snapshots.register(folder, book, last).db.commit()
        elif known and known.notebooks and self_check is None:
            raise Refusal(
                f"The last release of {name} is gone, and with it whether it was withheld. Give "
                "--self-check or --no-self-check."
            )
        withheld = snapshots.is_withheld(folder, name, last, self_check)
        try:
            new = with_earlier_imports(verified(folder, name, withheld, confined), last)
            ledger = snapshots.register(folder, book, new)
        except Refusal as refusal:
            raise Refusal(f"Not released: {refusal}") from None
        if deadline:
            ledger.set_deadline(deadline)
        new = dataclasses.replace(new, due=str(ledger.due or ""))
        to_exchange = bool(folder.exchange) and (announced or exchange.has(folder, name))
        try:
            _install(folder, new, to_exchange)
            ledger.db.commit()
        except BaseException:
            with contextlib.suppress(Refusal, OSError):
                if last:
                    _install(folder, last, to_exchange)
                else:
                    _remove(folder, name)
            raise
        exchange.publish_schedule(folder, book)

    return _summary(folder, new, last, ledger.due, to_exchange)


def _summary(
    folder: ClassFolder, new: Release, last: Release | None, due: datetime | None, to_exchange: bool
) -> list[str]:
    name, files = new.name, ", ".join(sorted(new.handout))
    how = " without self-checks" if new.withheld else ""
    lines = [f"Released {name}{how}: {folder.path('release', name)} ({files})"]
    if kept := _kept_back(folder, new):
        lines.append(kept)
    is_private = folder.exchange and folder.exchange.is_relative_to(folder.root)
    if to_exchange and not is_private:
        lines.append("Students can fetch it from the exchange, or you can hand those files out.")
    if last and last.digest != new.digest and folder.students(name):
        lines.append(
            f"It has changed, so run `bayes-course grade {name}` to bring marks up to date."
        )
    lines.append(f"Due {deadlines.show(due, folder.timezone)}" if due else "No deadline.")
    return lines


def announce(folder: ClassFolder, name: str) -> list[str]:
    """Put the last release on the exchange."""
    with snapshots.opened(folder, name) as ledger:
        exchange.publish(folder, ledger.release)
    with folder.gradebook() as book:
        exchange.publish_schedule(folder, book)
    return [f"Students can fetch {name} from the exchange."]


def frozen(folder: ClassFolder, name: str, withheld: bool) -> Release:
    source = folder.path("source", name)
    parts = find_parts(source, strict=True)
    if not parts:
        raise Refusal(f"{source} has no {name}.ipynb, and no other notebook with a question.")
    with declarations.blaming(declarations.FILE):
        own = declarations.source_in(source)
    edit = partial(handout.cell_for_students, has_declarations=bool(own), is_withheld=withheld)
    notebooks = {part: generate(folder, name, source / f"{part}.ipynb", edit) for part in parts}
    return freeze(
        name, notebooks, own, folder.files("source", name), withheld, partial(folder.seed, name)
    )


def verified(folder: ClassFolder, name: str, withheld: bool, confined: bool = True) -> Release:
    draft = frozen(folder, name, withheld)
    job = dataclasses.replace(for_grading(folder, draft, confined), by_its_author=True)
    try:
        verify(
            draft,
            partial(folder.seed, name),
            lambda files: grade_submission(job, Submission("", files)),
        )
    except Refusal as refusal:
        if "NotFoundError" in str(refusal):  # perhaps of a file that was not handed out
            raise Refusal(f"{refusal} {_kept_back(folder, draft)}".strip()) from None
        raise
    return draft


def preview(folder: ClassFolder, name: str) -> list[str]:
    """Write the student version and nothing else, as this repository's `lessons/` is made."""
    last = snapshots.stored(folder, name)
    _write_handout(folder, frozen(folder, name, snapshots.is_withheld(folder, name, last)))
    return [f"Wrote {folder.path('release', name)}"]


def _kept_back(folder: ClassFolder, new: Release) -> str:
    used = {*new.handout, declarations.FILE}
    kept = [file for file in folder.files("source", new.name) if file not in used]
    why = "A file goes out only if code uses it or text links to it, and it holds no answers."
    return f"Kept back: {some(kept)}. {why}" if kept else ""


def _install(folder: ClassFolder, new: Release, to_exchange: bool) -> None:
    _write_handout(folder, new)
    write(snapshots.path(folder, new.name), new.packed())
    if to_exchange:
        exchange.publish(folder, new)


def _remove(folder: ClassFolder, name: str) -> None:
    snapshots.path(folder, name).unlink(missing_ok=True)
    shutil.rmtree(folder.path("release", name))


def _write_handout(folder: ClassFolder, new: Release) -> None:
    target = folder.path("release", new.name)
    with folder.staging() as staging:
        declarations.unpack(new.handout, Path(staging, "new"))
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.rename(Path(staging, "replaced"))
        Path(staging, "new").rename(target)
