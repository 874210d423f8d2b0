"""What makes nbgrader's own commands, and formgrader's buttons, use our grader and feedback.

nbgrader parses and names the files before any preprocessor runs, so these take the place of its
exporters, which come earlier.
"""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter

from autograde.classroom import results
from autograde.classroom.batch import grade
from autograde.classroom.folder import ClassFolder
from autograde.classroom.loading import load_assignment
from autograde.classroom.marks.standing import Marks
from autograde.classroom.publish import feedback
from autograde.errors import Refusal


def use_released_names(notebooks: list[str], **_: object) -> None:
    """nbgrader drops a notebook that was renamed. The grader finds it under any name."""
    submitted = Path(notebooks[0]).parent
    released = ClassFolder.here().notebooks(submitted.name)
    notebooks[:] = [str(submitted / path.name) for path in released.values()] or notebooks


def _about(resources: Any) -> tuple[str, str, str]:
    found = resources["nbgrader"]
    return found["assignment"], found["student"], found["notebook"]


class GradingExporter(Exporter):
    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        folder, (assignment, student, notebook) = ClassFolder(self.config), _about(resources)
        summary = grade(folder, assignment, students=[student])
        graded = folder.path("autograded", assignment, student) / f"{notebook}.ipynb"
        flags = " ".join(summary.flagged.get(student, []))
        if not graded.exists():
            raise Refusal(f"{student}: {flags}")
        if flags and summary.graded:
            self.log.warning("%s needs a look: %s", student, flags)
        return graded.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}


class FeedbackExporter(Exporter):
    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        folder, (assignment, student, notebook) = ClassFolder(self.config), _about(resources)
        with folder.gradebook() as book:
            marks = Marks(
                folder, book, assignment, load_assignment(folder, assignment, confined=False)
            )
            record = marks.one(student, results.load(folder, assignment, student).result)
        return feedback.page(folder, assignment, notebook, record), resources | {
            "output_extension": ".html"
        }
