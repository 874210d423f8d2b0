"""Generating the student version, proving it by grading, and only then publishing it."""

import copy
import logging
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from autograde import exercises
from autograde.classroom.adapter.gradebook import SaveCellsInPlace
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake.exchange import publish
from autograde.classroom.loading import assemble
from autograde.classroom.marks import deadlines
from autograde.errors import Refusal
from autograde.grading.model import CHECK_LINE, Assignment, Submission
from autograde.grading.submission import grade_submission
from autograde.student import withheld


def release(
    folder: ClassFolder,
    name: str,
    due: str | None = None,
    self_check: bool | None = None,
    confined: bool = True,
) -> list[str]:
    """Returns what to tell the instructor. `self_check` by default stays as it was."""
    folder.require("source", name)
    deadline = deadlines.parse(due, folder.timezone) if due else None
    target = folder.path("release", name)
    if self_check is None:
        self_check = not (target / withheld.FILE).exists()
    with folder.locked(), folder.staging() as staging:
        staged, authored = _generate(folder, name, staging, self_check)
        tests = {
            notebook: {
                c.metadata.nbgrader.get("grade_id"): c.source
                for c in nb.cells
                if "nbgrader" in c.metadata
            }
            for notebook, nb in authored.items()
        }
        assignment = assemble(folder, name, staged, tests, confined)
        _prove(assignment, folder.path("source", name), staged)
        if not self_check:
            declared = (
                exercises.locate(check, assignment.declarations)[1] for check in assignment.seeds
            )
            (staged / withheld.FILE).write_bytes(withheld.sample_inputs(declared))
            if assignment.declarations:
                (staged / exercises.OWN_FILE).unlink()
        deadline = _record(folder, name, authored, deadline)
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.rename(Path(staging, "replaced"))
        staged.rename(target)
        files = ", ".join(sorted(path.name for path in target.iterdir()))
        lines = [
            f"Released {name}{'' if self_check else ' without self-checks'}: {target} ({files})"
        ]
        if folder.exchange:
            publish(folder, name, "ReleaseAssignment", force=True)
            lines.append(
                "Students can fetch it from the exchange, or you can hand those files out."
            )
    return [
        *lines,
        f"Due {deadlines.show(deadline, folder.timezone)}" if deadline else "No deadline.",
    ]


def _generate(
    folder: ClassFolder, name: str, staging: str, self_check: bool
) -> tuple[Path, dict[str, Any]]:
    """The student version's folder, and each notebook as the gradebook should know it."""
    authored: dict[str, Any] = {}

    def remember(notebook: Any, resources: Any) -> tuple[Any, Any]:
        authored[resources["nbgrader"]["notebook"]] = copy.deepcopy(notebook)
        for cell in [] if self_check else notebook.cells:
            if cell.cell_type == "code":
                cell.source = CHECK_LINE.sub(rf"%check \1 {withheld.FLAG}", cell.source)
        return notebook, resources

    config = copy.deepcopy(folder.config)
    config.CourseDirectory.update(assignment_id=name, release_directory=str(Path(staging, "new")))
    config.GenerateAssignment.no_database = True
    log, errors = logging.Logger("generate", logging.ERROR), BufferingHandler(1000)
    log.addHandler(errors)
    converter = GenerateAssignment(CourseDirectory(config=config), config=config, log=log)
    converter.preprocessors = [
        remember if "SaveCells" in str(p) else p for p in converter.preprocessors
    ]
    try:
        converter.start()
    except NbGraderException as error:
        messages = [record.getMessage() for record in errors.buffer]
        cause = next(
            (m.strip().splitlines()[-1] for m in messages if m.startswith("Traceback")), error
        )
        raise Refusal(
            f"nbgrader could not generate {name}: {' '.join(str(cause).split())}"
        ) from None
    return ClassFolder(config).path("release", name), authored


def _prove(assignment: Assignment, source: Path, staged: Path) -> None:
    for which, where in (("solution", source), ("blank copy", staged)):
        files = {
            f"{name}.ipynb": (where / f"{name}.ipynb").read_bytes() for name in assignment.notebooks
        }
        result = grade_submission(assignment, Submission(which, files))
        if result.status != "graded":
            raise Refusal(
                f"Not released: the {which} could not be graded. {' '.join(result.flags)}"
            )
        for notebook, cells in assignment.notebooks.items():
            for test in (cell for cell in cells if cell.is_test):
                found = result.questions[notebook][test.name]
                if which == "solution" and found.score != test.nbgrader["points"]:
                    why = " ".join([found.message, *result.flags])
                    raise Refusal(f"Not released: the solution fails {test.name}. {why}")
                if which == "blank copy" and found.score:
                    raise Refusal(f"Not released: the blank copy earns marks for {test.name}.")


def _record(folder: ClassFolder, name: str, authored: dict[str, Any], deadline: Any) -> Any:
    """Save the questions and the deadline, and return the deadline now in force."""
    with folder.gradebook() as book:
        found = book.update_or_create_assignment(name)
        for gone in {notebook.name for notebook in found.notebooks} - authored.keys():
            if found.submissions:
                raise Refusal(
                    f"Not released: {gone}.ipynb has been graded, so it cannot be removed."
                )
            book.remove_notebook(gone, name)
        for notebook, cells in authored.items():
            where = {"notebook": notebook, "assignment": name, "db_url": folder.coursedir.db_url}
            SaveCellsInPlace().preprocess(cells, {"nbgrader": where})
        if deadline:
            for submission in (s for s in found.submissions if s.extension and found.duedate):
                submission.extension = max(submission.duedate, deadline) - deadline  # the day stays
            book.update_or_create_assignment(name, duedate=deadline)
        return found.duedate
