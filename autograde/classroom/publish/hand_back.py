"""Returning feedback: through the exchange to those who used it, and as a zip for the rest."""

import zipfile
from collections.abc import Collection

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import exchange, lms, origin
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
            raise not_graded(name)
        notebooks = list(ledger.release.notebooks)
        origins = {one.student: origin.load(folder, name, one.student) for one in ready}
        moodles = {s: o for s, o in origins.items() if o.source == moodle.NAME}
        # A team's id is not a participant's, so a page under that name would reach a stranger.
        has_teams = any(o.members or not student.isdigit() for student, o in moodles.items())
        held = [student for student, o in moodles.items() if has_teams and not o.members]
        on_exchange, zipped = 0, 0
        with zipfile.ZipFile(
            f"{staging}/zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive:
            for standing in (one for one in ready if one.student not in held):
                feedback.save(folder, name, notebooks, standing)
                came = origins[standing.student]
                if names := _names_on_exchange(folder, name, standing.student, came):
                    if not students or standing.student in students:
                        _publish(folder, name, notebooks, names, standing)
                        on_exchange += 1
                    continue
                pages, zipped = folder.path("feedback", name, standing.student), zipped + 1
                members = [moodle.folder(person, id_) for id_, person in came.members.items()]
                for place in members or [came.return_to or standing.student]:
                    for notebook in notebooks:
                        entry = lms.feedback_name(came.source, place, notebook)
                        archive.write(pages / f"{notebook}.html", entry)
        lines = [f"Feedback for {on_exchange} is on the exchange."] if on_exchange else []
        target = folder.root / "returned" / f"{name}.zip"
        target.unlink(missing_ok=True)
        if zipped:
            target.parent.mkdir(exist_ok=True)
            (folder.root / staging / "zip").rename(target)
            lines.append(f"Feedback for {zipped} is in {target}")
    if held:
        lines.append(f"Not returned, as their members are unknown: {some(held)}. {TEAMS}")
    elif moodles and not has_teams:
        lines.append(f"Moodle's hand-ins were taken for individuals'. {TEAMS}")
    return lines + outstanding(standings)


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
