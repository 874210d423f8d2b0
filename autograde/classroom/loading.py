"""Reading an assignment and its submissions from a class folder, for the grader."""

import dataclasses
import fnmatch
import hmac
import json
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import MissingEntry
from nbgrader.preprocessors import Execute

from autograde import exercises
from autograde.classroom.folder import ClassFolder
from autograde.errors import Refusal
from autograde.grading.execution.sandbox.policy import Policy
from autograde.grading.model import (
    MAX_NOTEBOOK_BYTES,
    MAX_SUBMISSION_BYTES,
    Assignment,
    Submission,
    is_notebook,
)
from autograde.grading.reading import Unreadable, read_cells

SECRET = ".class-secret"
BOOKKEEPING = ("timestamp.txt", "submission_secret.txt", "collected.json")
NO_LIMIT = 86_400


def files_in(folder: ClassFolder, top: Path) -> Iterator[tuple[str, Path]]:
    """Each file or link with its name under `top`, leaving out what nbgrader ignores."""
    for parent, folders, files in os.walk(top):
        for names in (folders, files):
            names[:] = sorted(
                name
                for name in names
                if not any(fnmatch.fnmatch(name, p) for p in folder.coursedir.ignore)
            )
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for name in files + links:
            yield Path(parent, name).relative_to(top).as_posix(), Path(parent, name)


def load_submission(folder: ClassFolder, assignment: str, student: str) -> Submission:
    submission, total = Submission(student, {}), 0
    top = folder.path("submitted", assignment, student)
    for name, path in sorted(files_in(folder, top), key=lambda file: not is_notebook(file[0])):
        size = path.lstat().st_size
        if path.is_symlink() or not path.is_file():
            submission.refused[name] = "is a link or a device, which is not followed"
        elif is_notebook(name) and size > MAX_NOTEBOOK_BYTES:
            submission.refused[name] = f"is over the limit of {MAX_NOTEBOOK_BYTES // 10**6} MB"
        elif total + size > MAX_SUBMISSION_BYTES:
            submission.refused[name] = (
                f"is past the limit of {MAX_SUBMISSION_BYTES // 10**6} MB in all"
            )
        elif not os.access(path, os.R_OK):
            submission.refused[name] = "cannot be opened, for lack of permission"
        elif name not in BOOKKEEPING:
            submission.files[name] = path.read_bytes()
            total += size
    return submission


def load_assignment(folder: ClassFolder, name: str, confined: bool = True) -> Assignment:
    """The assignment as released, with the hidden tests that the gradebook holds."""
    folder.require("release", name)
    with folder.gradebook() as gradebook:
        try:
            tests = {
                notebook.name: {cell.name: cell.source for cell in notebook.source_cells}
                for notebook in gradebook.find_assignment(name).notebooks
            }
        except MissingEntry:
            tests = {}
    if not tests or tests.keys() - folder.notebooks(name).keys():
        raise Refusal(f"The gradebook and the release of {name} disagree. Release it again.")
    return assemble(folder, name, folder.path("release", name), tests, confined)


def assemble(
    folder: ClassFolder, name: str, released: Path, tests: dict[str, dict[str, str]], confined: bool
) -> Assignment:
    """`tests` holds the full source of each notebook's labelled cells."""
    exposed = [p for p in Policy(0).readable() if folder.root.resolve().is_relative_to(p)]
    if confined and exposed:
        raise Refusal(f"Student code may read {exposed[0]}, so move the class folder out of it.")
    notebooks = {}
    for notebook, sources in tests.items():
        content = (released / f"{notebook}.ipynb").read_bytes()
        try:
            cells = read_cells(content)
        except Unreadable as error:
            raise Refusal(f"The released {notebook}.ipynb {error}. Release it again.") from None
        language = json.loads(content)["metadata"].get("kernelspec", {}).get("language", "python")
        if language != "python":
            raise Refusal(
                f"{notebook}.ipynb is in {language}. Only Python notebooks are graded here."
            )
        if {cell.name for cell in cells if cell.is_scored} - sources.keys():
            raise Refusal(f"The gradebook and the release of {name} disagree. Release it again.")
        notebooks[notebook] = [
            dataclasses.replace(cell, full_source=sources[cell.name]) if cell.is_test else cell
            for cell in cells
        ]

    source = folder.path("source", name)
    source = source if source.is_dir() else released
    declarations = exercises.own_source(source)
    hidden = [exercises.OWN_FILE] * bool(declarations)
    files = {
        file: path.read_bytes()
        for file, path in files_in(folder, source)
        if path.is_file() and not is_notebook(file) and file not in hidden
    }
    checks = [check for cells in notebooks.values() for cell in cells for check in cell.checks]
    timeout = Execute(config=folder.config).timeout
    return Assignment(
        notebooks,
        files,
        frozenset(folder.config.Autograde.get("exclude_overwriting", {}).get(name, [])),
        declarations,
        {check: _seed(folder, name, check, declarations) for check in checks},
        timeout if timeout and timeout > 0 else NO_LIMIT,
        folder.settings.memory_mb,
        confined,
    )


def _seed(folder: ClassFolder, assignment: str, exercise: str, declarations: str) -> int:
    """The same for every student and every regrading, and unknown to all of them."""
    try:
        exercises.locate(exercise, declarations)
    except exercises.UnknownExercise as error:
        raise Refusal(str(error)) from None
    except Exception as error:
        raise Refusal(
            f"{exercises.OWN_FILE} has an error: {type(error).__name__}: {error}"
        ) from None
    file = folder.root / SECRET
    if not file.exists() or not file.stat().st_size:
        file.touch(mode=0o600)
        file.write_text(secrets.token_hex())
    digest = hmac.digest(file.read_bytes().strip(), f"{assignment}/{exercise}".encode(), "sha256")
    return int.from_bytes(digest[:7])
