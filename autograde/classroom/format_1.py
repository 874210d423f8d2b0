"""Reading the results that format 1 kept in `results/<assignment>/<student>.json`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograde.assignment import declarations
from autograde.assignment.cells import is_notebook
from autograde.assignment.digests import digest
from autograde.checker import withheld
from autograde.classroom.marks.ledger import Ledger
from autograde.grading.result import Question, Result


@dataclass(frozen=True)
class Grading:
    """A result, with the digests of what it came from."""

    result: Result
    submission: str
    assignment: str
    ran: dict[str, str]


def read(ledger: Ledger, student: str) -> Grading | None:
    try:
        stored = json.loads((_results_folder(ledger) / f"{student}.json").read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    result = _result(stored["result"], ledger)
    return Grading(result, stored["submission"], stored["assignment"], stored["result"]["ran"])


def current_digests(ledger: Ledger) -> list[str]:
    """What `Grading.assignment` may be, if the assignment has not changed since.

    Format 1 graded from the draft, which either is still there or equalled the release.
    """
    if not _results_folder(ledger).exists():
        return []
    folder, notebooks = ledger.folder, ledger.release.notebooks
    cells = [(c.kind, c.source, c.full_source, c.nbgrader) for c in ledger.release.cells]
    in_draft = declarations.text_in(folder.path("source", ledger.name))
    digests = []
    for step in ("source", "release"):
        declared = declarations.text_in(folder.path(step, ledger.name)) or in_draft
        left_out = [withheld.FILE, declarations.FILE] if declared else [withheld.FILE]
        files = {
            name: path.read_bytes()
            for name, path in folder.files(step, ledger.name).items()
            if not is_notebook(name) and name not in left_out
        }
        digests.append(digest([list(notebooks), cells, files, declared]))
    return digests


def _results_folder(ledger: Ledger) -> Path:
    return ledger.folder.root / "results" / ledger.name


def _result(stored: Any, ledger: Ledger) -> Result:
    """Format 1's own messages and flags could quote grading's inputs, so students get neither."""
    questions = {}
    for key, blank in ledger.blank.items():
        if found := stored["questions"].get(key.partition("/")[0], {}).get(blank.name):
            message = found["message"] if found["mistake"] else ""
            questions[key] = Question(
                blank.name, blank.points, found["score"], message, found["mistake"]
            )
    notices = stored["flags"] if stored["status"] == "unreadable" else []
    return Result(
        stored["status"],
        questions,
        repairs=stored["repairs"],
        flags=stored["flags"],
        notices=notices,
    )
