"""The last verdict on each of a student's exercises, and which answer it was given for.

Each is a small file, `.progress/<exercise>.json` in the course folder. It is replaced whole, so two
kernels at once cannot undo each other. An instructor's own assignments may share names between
them, so each has a folder there.
"""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from autograde.assignment import declarations
from autograde.assignment.digests import digest
from autograde.checker import withheld
from autograde.checker.verdict import Verdict
from autograde.files import write

PROGRESS = ".progress"
COPYING_SECONDS = 2  # files that were copied together get times this close


@dataclass(frozen=True)
class Checked:
    state: str
    answer: str = ""  # the digest of the cell that defined it, if that is known
    time: float = 0
    checks: str = ""  # the digest of the instructor's own checks, if it had any


def answer_digest(source: str) -> str:
    return digest(source.strip())


def course_folder(place: Path) -> Path | None:
    """The one that this folder is, or is in."""
    return next((up for up in (place, *place.parents) if (up / PROGRESS).is_dir()), None)


def outside_any_course() -> Path:
    return user_data_path("bayes-course") / PROGRESS


class Progress:
    def __init__(self, notebook_folder: Path) -> None:
        root = course_folder(notebook_folder)
        self.folder = root / PROGRESS if root else outside_any_course()
        files = (notebook_folder / file for file in (declarations.FILE, withheld.FILE))
        own = [file.read_bytes() for file in files if file.is_file()]
        self.assignment = self.folder / notebook_folder.name if own else self.folder
        self.checks = digest(own) if own else ""

    def record(self, name: str, verdict: Verdict, source: str) -> None:
        """A check that found no answer in the kernel, or was cut short, changes nothing."""
        if verdict.state not in ("unattempted", "unjudged"):
            answer = answer_digest(source) if source else ""
            facts = {"state": verdict.state, "answer": answer, "checks": self.checks}
            with contextlib.suppress(OSError):  # a read-only folder must not cost the verdict
                write(self.assignment / f"{name}.json", json.dumps(facts))

    def last(self, name: str) -> Checked | None:
        """None too if the instructor has changed the checks since."""
        file = self.assignment / f"{name}.json"
        try:
            last = Checked(**json.loads(file.read_bytes()), time=file.stat().st_mtime)
        except (OSError, ValueError, TypeError):
            return self._in_format_1(name)
        return last if last.checks in ("", self.checks) else None

    def _in_format_1(self, name: str) -> Checked | None:
        """Each check touched an empty file, `<exercise>.done` or `<exercise>.tried`."""
        files = (self.folder / f"{name}.{fact}" for fact in ("done", "tried"))
        done, tried = (file.stat().st_mtime if file.exists() else 0 for file in files)
        if tried > done + COPYING_SECONDS:
            return Checked("failed", time=tried)
        return Checked("passed", time=done) if done else None
