"""nbgrader's exchange: putting work and feedback on it, and finding what was submitted."""

import copy
import json
import logging
import os
from datetime import UTC
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeReleaseAssignment
from nbgrader.utils import notebook_hash, parse_utc

from autograde.assignment.declarations import unpack
from autograde.assignment.snapshot import Release
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.intake import downloads, schedule
from autograde.classroom.intake.lms import Attempt, Delivery, unfit_id
from autograde.errors import Refusal
from autograde.grading.job import MAX_SUBMISSION_BYTES

NAME = "the exchange"
QUIET = logging.Logger("exchange", logging.CRITICAL)


def publish(folder: ClassFolder, release: Release) -> None:
    """From the snapshot, since the copy in lessons/ may have been tried out or edited."""
    with folder.staging() as staging:
        config = copy.deepcopy(folder.config)
        config.CourseDirectory.update(assignment_id=release.name, release_directory=staging)
        unpack(release.handout, ClassFolder(config).path("release", release.name))
        coursedir = CourseDirectory(config=config)
        try:
            ExchangeReleaseAssignment(coursedir, config=config, log=QUIET, force=True).start()
        except ExchangeError as error:
            raise Refusal(f"The exchange refused: {error}") from None


def publish_schedule(folder: ClassFolder, book: Gradebook) -> None:
    """What `c.BayesCourse.order` names comes first, and the rest as it was first released."""
    if not folder.exchange or not (folder.exchange / "outbound").is_dir():
        return
    released = [path.name for path in folder.exchange.glob("outbound/*/")]
    first = [name for name in folder.settings.order if name in released]
    listed = dict.fromkeys([*first, *schedule.read(folder.exchange, released)], "")
    for one in book.assignments:
        if one.name in listed and one.duedate:
            due = one.duedate.replace(tzinfo=UTC)
            listed[one.name] = due.astimezone(folder.timezone).isoformat()
    write(folder.exchange / schedule.FILE, json.dumps(listed, indent=1), mode=0o644)


def has(folder: ClassFolder, name: str) -> bool:
    return folder.exchange is not None and (folder.exchange / "outbound" / name).exists()


def publish_feedback(exchange: Path, secret: str, notebook: str, page: str) -> None:
    """Anyone may read the page, but only its student can work out its name."""
    place = exchange / "feedback"
    if not place.exists():
        place.mkdir()
        place.chmod(0o711)
    write(place / f"{notebook_hash(secret=secret, notebook_id=notebook)}.html", page, mode=0o644)


def inbound(folder: ClassFolder, name: str) -> Delivery:
    """Every attempt, and what could not be taken.

    nbgrader's own collect deletes the earlier attempt, follows a student's links, and lets one
    student submit over another's work.
    """
    if not folder.exchange or not (folder.exchange / "inbound").is_dir():
        raise Refusal("This class has no exchange. Name the zip or folder to collect from.")
    delivery = Delivery(NAME, [], [])
    for path in sorted((folder.exchange / "inbound").iterdir()):
        student, assignment, stamp = [*path.name.split("+"), "", ""][:3]
        if assignment != name:
            continue
        try:
            if problem := unfit_id(student):
                raise ValueError(problem)
            if path.is_symlink():
                raise ValueError("it is not a student's folder")
            if _is_forged(path, student):
                raise ValueError(f"it was submitted from another account than {student}'s")
            entries, problems = downloads.in_folder(path, MAX_SUBMISSION_BYTES)
            files = {str(entry.path): entry for entry in entries}
            delivery.attempts.append(Attempt(student, time=parse_utc(stamp), files=files))
        except (ValueError, OverflowError, Refusal) as error:
            problems = [str(error)]
        delivery.unplaced += [f"{path.name}: {problem}" for problem in problems]
    return delivery


def _is_forged(path: Path, student: str) -> bool:
    import pwd  # Windows has none, and no exchange either

    try:
        return path.lstat().st_uid not in (pwd.getpwnam(student).pw_uid, os.getuid())
    except KeyError:  # a hub whose students share one account
        return False
