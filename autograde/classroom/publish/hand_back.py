"""Returning feedback: through the exchange to those who used it, and as a zip for the rest."""

import zipfile
from collections.abc import Collection
from pathlib import Path

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import exchange, lms, origin, worksheets
from autograde.classroom.intake.lms import moodle
from autograde.classroom.marks.standing import Standing, not_graded, outstanding, some
from autograde.classroom.publish import feedback

TEAMS = "If they are teams, collect Moodle's grading worksheet too, and return again."


def hand_back(folder: ClassFolder, name: str, students: Collection[str] = ()) -> list[str]:
    """For `students` alone on the exchange, if any are given. The zip always has everyone's."""
    with snapshots.opened(folder, name) as ledger, folder.staging() as staging:
        standings = ledger.everyone()
        ready = [one for one in standings if one.status not in ("missing", "ungraded")]
        if not ready:
            raise not_graded(folder, name)
        notebooks = list(ledger.release.notebooks)
        origins = {one.student: origin.load(folder, name, one.student) for one in ready}
        moodles = {s: o for s, o in origins.items() if o.source == moodle.NAME}
        # A team's id is not a participant's, so a page under that name would reach a stranger.
        has_teams = any(o.members or not student.isdigit() for student, o in moodles.items())
        held = [student for student, o in moodles.items() if has_teams and not o.members]
        on_exchange, zipped, staged = 0, 0, Path(staging, "zip")
        with zipfile.ZipFile(staged, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for standing in ready:
                student = standing.student
                if student in held:
                    continue
                feedback.save(folder, name, notebooks, standing)
                sent = _names_on_exchange(folder, name, student, origins[student])
                if not sent:
                    pages = folder.path("feedback", name, student)
                    _add_to_zip(archive, pages, notebooks, student, origins[student])
                    zipped += 1
                elif not students or student in students:
                    _publish(folder, name, notebooks, sent, standing)
                    on_exchange += 1
        lines = [f"Feedback for {on_exchange} is on the exchange."] if on_exchange else []
        target = folder.root / "returned" / f"{name}.zip"
        target.unlink(missing_ok=True)
        if zipped:
            target.parent.mkdir(exist_ok=True)
            staged.rename(target)
            lines.append(f"Feedback for {zipped} is in {target}")
    if held:
        lines.append(f"Not returned, as their members are unknown: {some(held)}. {TEAMS}")
    elif moodles and not has_teams and not worksheets.files(folder, name):
        lines.append(f"Moodle's hand-ins were taken for individuals'. {TEAMS}")
    return lines + outstanding(standings)


def _add_to_zip(
    archive: zipfile.ZipFile, pages: Path, notebooks: list[str], student: str, came: origin.Origin
) -> None:
    """Under the names that the LMS takes back. Each member of a team gets a copy."""
    members = [moodle.folder(name, participant) for participant, name in came.members.items()]
    for place in members or [came.return_to or student]:
        for notebook in notebooks:
            entry = lms.feedback_name(came.source, place, notebook)
            archive.write(pages / f"{notebook}.html", entry)


def _names_on_exchange(
    folder: ClassFolder, name: str, student: str, came: origin.Origin
) -> set[str]:
    """The Assignment List links to feedback only if each notebook that was sent has a page."""
    place = folder.path("submitted", name, student)
    if not folder.exchange or not _secret(folder, name, student):
        return set()
    return {*came.notebooks, *(file.stem for file in place.glob("*.ipynb"))}


def _secret(folder: ClassFolder, name: str, student: str) -> str:
    file = folder.path("submitted", name, student) / "submission_secret.txt"
    return file.read_text(errors="replace") if file.is_file() else ""


def _publish(
    folder: ClassFolder, name: str, notebooks: list[str], sent: set[str], standing: Standing
) -> None:
    assert folder.exchange
    renamed = [notebook for notebook in notebooks if notebook not in sent]
    for stem in sent:
        parts = [stem] if stem in notebooks else renamed or notebooks
        page = feedback.page(folder, name, parts, standing)
        exchange.publish_feedback(
            folder.exchange, _secret(folder, name, standing.student), stem, page
        )
