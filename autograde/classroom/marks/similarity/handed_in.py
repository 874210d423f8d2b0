"""The answers of a class, as text to compare."""

import contextlib
import html
import re
from collections.abc import Iterator

from autograde.assignment.cells import Cell, Unreadable, read_cells
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.notebooks import Layout, as_run, layouts_of
from autograde.classroom.marks.record import Record
from autograde.classroom.marks.similarity.phrases import Answer
from autograde.grading.repair.choosing import choose

MAX_CHARACTERS = 20_000  # of one answer


def answers(ledger: Ledger, records: dict[str, Record]) -> dict[str, dict[str, Answer]]:
    """By student and question. Work that cannot be read is left out."""
    layouts, found = layouts_of(ledger.release), {}
    for student, record in records.items():
        with contextlib.suppress(Unreadable):
            found[student] = answers_in(_notebooks(ledger, student, record), layouts)
    return found


def answers_in(notebooks: dict[str, list[Cell]], layouts: dict[str, Layout]) -> dict[str, Answer]:
    """One student's, by question."""
    return {
        label: answer
        for notebook, cells in notebooks.items()
        for label, answer in _answers(layouts[notebook], cells)
    }


def _notebooks(ledger: Ledger, student: str, record: Record) -> dict[str, list[Cell]]:
    """As they were repaired for grading, which is done now if it has not been."""
    folder, release = ledger.folder, ledger.release
    graded = {n: as_run(folder, ledger.name, student, n, record.ran) for n in release.notebooks}
    if all(graded.values()):
        return {name: read_cells(content or b"") for name, content in graded.items()}
    chosen, _ = choose(release.notebooks, load_submission(folder, ledger.name, student))
    return {name: work.cells for name, work in chosen.items()}


def _answers(layout: Layout, cells: list[Cell]) -> Iterator[tuple[str, Answer]]:
    """Each cell counts once: with its question, if it is of that question's kind."""
    left = {
        at: c for at, c in enumerate(cells) if layout.is_own(c) and c.source not in layout.given
    }
    for question, names in layout.answers.items():
        is_code = any(cell.kind == "code" for cell in cells if cell.name in names)
        near = (at for at in layout.positions(question, cells) if at in left)
        chosen = [left.pop(at) for at in near if (left[at].kind == "code") == is_code]
        if chosen:
            yield layout.label(question), _joined(chosen, is_code)
    for is_code, kind in ((True, "code"), (False, "text")):
        if rest := [cell for cell in left.values() if (cell.kind == "code") == is_code]:
            yield layout.label(f"other {kind}"), _joined(rest, is_code)


def _joined(cells: list[Cell], is_code: bool) -> Answer:
    texts = (cell.source if is_code else _plain(cell.source) for cell in cells)
    return Answer("\n\n".join(texts).strip()[:MAX_CHARACTERS], is_code)


def _plain(source: str) -> str:
    """Grading has turned text with links or pictures into HTML."""
    return html.unescape(re.sub(r"<[^<>]*>", "", source)) if source.startswith("<div>") else source
