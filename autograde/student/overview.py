"""How far a student is in the whole course, for the panel and for `%progress`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autograde.assignment.cells import Cell
from autograde.student import questions, workspace
from autograde.student.questions import Question
from autograde.student.workspace import Handout


@dataclass(frozen=True)
class Row:
    """One notebook."""

    handout: Handout
    notebook: Path
    title: str
    cells: list[Cell]
    questions: list[Question]

    @property
    def left(self) -> list[Question]:
        return [question for question in self.questions if not question.is_done]

    @property
    def done(self) -> int:
        return len(self.questions) - len(self.left)

    @property
    def is_started(self) -> bool:
        return any(question.state != "blank" for question in self.questions)


def rows(folder: Path, on_screen: Mapping[Path, list[Cell]] | None = None) -> list[Row]:
    """`on_screen` holds the cells of notebooks that are open, saved or not.

    Where that is not known, a check made since the last save is taken to be of unsaved work.
    """
    found = []
    for handout in workspace.contents(folder):
        for file in handout.notebooks:
            notebook = folder / handout.place / file
            cells, saved = questions.as_saved(notebook)
            if on_screen is not None:
                cells, saved = on_screen.get(notebook, cells), math.inf
            cells = cells or questions.as_saved(Path(handout.source, file))[0]
            asked = questions.in_notebook(cells, notebook.parent, saved)
            title = questions.title(cells) or notebook.stem
            found.append(Row(handout, notebook, title, cells, asked))
    return found


def next_up(course: list[Row]) -> tuple[Row, Question] | None:
    """The first thing left, from the last check onwards, and then from the beginning."""
    every = [(row, question) for row in course for question in row.questions]
    last = max(range(len(every)), key=lambda i: every[i][1].time, default=0)
    onwards = every[last:] + every[:last]
    ordered = sorted(onwards, key=lambda pair: pair[0] is not every[last][0])  # its notebook first
    return next(((row, question) for row, question in ordered if not question.is_done), None)
