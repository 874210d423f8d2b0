"""Returning feedback: through the exchange to those who used it, and as a zip for the rest."""

import io
import zipfile

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.intake import origin
from autograde.classroom.intake.exchange import publish
from autograde.classroom.marks.standing import outstanding
from autograde.classroom.publish import feedback
from autograde.errors import Refusal


def hand_back(folder: ClassFolder, name: str) -> list[str]:
    with snapshots.opened(folder, name) as ledger:
        standings = ledger.everyone()
        ready = [
            standing for standing in standings if standing.status not in ("missing", "ungraded")
        ]
        if not ready:
            raise Refusal(f"Nothing of {name} is graded yet. Run `bayes-course grade {name}`.")
        notebooks = list(ledger.release.notebooks)
        by_exchange, content = set(), io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for standing in ready:
                feedback.save(folder, name, notebooks, standing)
                pages = folder.path("feedback", name, standing.student)
                if folder.exchange and (pages / "submission_secret.txt").exists():
                    by_exchange.add(standing.student)
                    publish(folder, name, "ReleaseFeedback", student=standing.student)
                    continue
                place = origin.load(folder, name, standing.student).return_to or standing.student
                for notebook in notebooks:
                    archive.write(pages / f"{notebook}.html", f"{place}/{notebook}.html")
        lines = [f"Feedback for {len(by_exchange)} is on the exchange."] * bool(by_exchange)
        if len(by_exchange) < len(ready):
            target = folder.root / "returned" / f"{name}.zip"
            write(target, content.getvalue())
            lines.append(f"Feedback for {len(ready) - len(by_exchange)} is in {target}")
    return lines + outstanding(standings)
