"""Which exercises a student has tried and passed.

Each fact is an empty file, `.progress/<exercise>.<fact>` in the course folder. Files are only
ever added, so two kernels at once cannot undo each other, and there is nothing to corrupt.
"""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from autograde.assignment import catalog
from autograde.checker.verdict import Verdict
from autograde.student.workspace import PROGRESS
from autograde.templates import render


@dataclass(frozen=True)
class Row:
    assignment: str
    link: str
    done: int
    total: int
    state: str


class Progress:
    def __init__(self, notebook_folder: Path) -> None:
        self.here = notebook_folder
        around = (self.here, *self.here.parents)
        root = next((folder for folder in around if (folder / PROGRESS).is_dir()), None)
        self.root = root or self.here.parent
        self.folder = (root or user_data_path("bayes-course")) / PROGRESS

    def record(self, name: str, verdict: Verdict) -> None:
        if verdict.state != "unattempted":
            fact = "done" if verdict.state in ("passed", "recorded") else "tried"
            with contextlib.suppress(OSError):  # a read-only folder must not cost the verdict
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / f"{name}.{fact}").touch()

    def rows(self) -> list[Row]:
        facts = {path.name for path in self.folder.glob("*.*")}
        rows = []
        for assignment, names in catalog.assignments().items():
            left = [name for name in names if f"{name}.done" not in facts]
            started = len(left) < len(names) or any(f"{name}.tried" in facts for name in names)
            state = "✓ done" if not left else f"next: {left[0]}" if started else "not started"
            notebook = self.root / assignment / f"{assignment}.ipynb"
            link = (
                Path(os.path.relpath(notebook, self.here)).as_posix() if notebook.exists() else ""
            )
            rows.append(Row(assignment, link, len(names) - len(left), len(names), state))
        return rows

    def card(self) -> dict[str, Any]:
        rows = self.rows()
        done, total = sum(row.done for row in rows), sum(row.total for row in rows)
        lines = [f"{row.assignment:<26}{row.done:>3} of {row.total:<3} {row.state}" for row in rows]
        return {
            "text/html": render("progress.html", rows=rows, done=done, total=total),
            "text/plain": "\n".join([*lines, f"{done} of {total} exercises done"]),
        }
