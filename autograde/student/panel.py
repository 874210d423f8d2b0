"""What the course panel shows and does. It needs no kernel."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from autograde.assignment.cells import Cell
from autograde.errors import Refusal
from autograde.student import overview, questions, workspace
from autograde.student.overview import Row
from autograde.student.workspace import Handout


@dataclass(frozen=True)
class HandIn:
    time: str
    folder: Path  # of what was sent
    feedback: list[Path]


class Exchange(Protocol):
    def released(self) -> tuple[list[Handout], list[str]]: ...
    def hand_in(self, handout: Handout) -> None: ...
    def hand_ins(self) -> dict[str, HandIn]: ...


@dataclass
class Panel:
    root: Path  # the server's, which the browser's paths start from
    folder: Path | None  # the course folder, if the server has one
    exchange: Exchange | None = None
    on_screen: dict[Path, list[Cell]] = field(default_factory=dict)
    hand_ins: dict[str, HandIn] = field(default_factory=dict)
    other_classes: list[str] = field(default_factory=list)
    problem: str = ""

    def refresh(self, accepted: str = "") -> list[str]:
        """Bring the folder up to date, and name the assignments that changed.

        If their source is out of reach they keep what they have, and are told why.
        """
        if not self.folder:
            return []
        self.problem, handouts = "", None
        in_use = [row.handout.place for row in self.rows() if row.notebook in self.on_screen]
        try:
            if self.exchange:
                handouts, self.other_classes = self.exchange.released()
                self.hand_ins = self.exchange.hand_ins()
            return workspace.prepare(self.folder, handouts, in_use, [accepted])
        except (Refusal, OSError) as error:
            self.problem = str(error)
            return []

    def join(self, group: str) -> None:
        if not self.folder or group not in self.other_classes:
            raise Refusal(f"There is no class called {group} to join.")
        (self.folder / group).mkdir(exist_ok=True)
        self.refresh()

    def hand_in(self, place: str) -> None:
        handout = next((row.handout for row in self.rows() if row.handout.place == place), None)
        if not (self.exchange and handout):
            raise Refusal(f"{place} is not released to you, so it cannot be handed in.")
        self.exchange.hand_in(handout)
        self.hand_ins = self.exchange.hand_ins()

    def view(self) -> dict[str, Any]:
        rows = self.rows()
        up_next = overview.next_up(rows)
        return {
            "hasCourse": bool(self.folder),
            "problem": self.problem,
            "otherClasses": self.other_classes,
            "notebooks": list(map(self._entry, rows)),
            "next": up_next and {"path": self._path(up_next[0].notebook), **vars(up_next[1])},
            "questions": {
                self._path(notebook): list(map(vars, questions.in_notebook(cells, notebook.parent)))
                for notebook, cells in self.on_screen.items()
            },
        }

    def rows(self) -> list[Row]:
        rows = overview.rows(self.folder, self.on_screen) if self.folder else []
        return [row for row in rows if row.handout.group or not self.exchange]

    def _path(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def _texts(self, folder: Path) -> dict[str, list[str]]:
        """Of every notebook, since all are handed in and they may be working in a renamed one."""
        return {
            file.name: [c.source for c in self.on_screen.get(file) or questions.as_saved(file)[0]]
            for file in folder.glob("*.ipynb")
        }

    def _entry(self, row: Row) -> dict[str, Any]:
        entry = {
            "path": self._path(row.notebook),
            "title": row.title,
            "done": row.done,
            "total": len(row.questions),
            "left": [question.name for question in row.left],
            "isStarted": row.is_started,
            "place": row.handout.place,
            "group": row.handout.group,
            "due": row.handout.due,
            "hasUpdate": row.handout.has_update,
        }
        if sent := self.hand_ins.get(row.handout.place):
            entry["handIn"] = {
                "time": sent.time,
                "isCurrent": self._texts(sent.folder) == self._texts(row.notebook.parent),
                "feedback": list(map(self._path, sent.feedback)),
            }
        return entry
