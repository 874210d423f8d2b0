"""The answers of a class, and the texts that they are compared with."""

import contextlib
import html
import re
from collections.abc import Iterator

from autograde.assignment.cells import Cell, Unreadable, read_cells
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.marking.guides import HEADING, guide_in
from autograde.classroom.marks.notebooks import Layout, as_run, model_cells
from autograde.classroom.marks.record import Record
from autograde.classroom.marks.similarity import matching
from autograde.classroom.marks.similarity.phrases import Answer
from autograde.grading.repair.choosing import choose
from course.files import shipped

MAX_CHARACTERS = 20_000  # of one answer


def answers(ledger: Ledger, records: dict[str, Record]) -> dict[str, dict[str, Answer]]:
    """By student and question. Work that cannot be read is left out."""
    layouts, found = {name: Layout(ledger.release, name) for name in ledger.release.notebooks}, {}
    for student, record in records.items():
        with contextlib.suppress(Unreadable):
            found[student] = {
                label: answer
                for notebook, cells in _notebooks(ledger, student, record).items()
                for label, answer in _answers(layouts[notebook], cells)
            }
    return found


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


def pairs(ledger: Ledger, work: dict[str, dict[str, Answer]]) -> list[matching.Pair]:
    release, models = ledger.release, dict[str, list[Answer]]()
    for notebook in release.notebooks:
        layout, public = (
            Layout(release, notebook),
            shipped("solutions") / ledger.name / f"{notebook}.ipynb",
        )
        cells = model_cells(ledger.folder, release, notebook)
        cells += read_cells(public.read_bytes()) if public.exists() else []
        for question, names in layout.answers.items():
            found = [model for cell in cells if cell.name in names for model in _models(cell)]
            models[layout.label(question)] = list(dict.fromkeys(found))
    everything = [model for found in models.values() for model in found]
    for label in sorted({label for theirs in work.values() for label in theirs} - models.keys()):
        models[label] = everything
    given = [Answer(cell.source, cell.kind == "code") for cell in release.cells]
    given += [
        Answer(text.decode(errors="replace"), True)
        for file, text in release.files.items()
        if file.endswith((".py", ".stan"))
    ]
    declared = [Answer(one.source, True) for one in release.declarations]
    return matching.find(work, models, given, declared)


def _models(cell: Cell) -> list[Answer]:
    """The model answer and the marking guide are each enough."""
    if cell.kind == "code" and cell.is_answer:
        return [Answer(cell.source, True)]
    text = guide_in(cell)
    cut = heading.start() if (heading := HEADING.search(text)) else 0
    return [Answer(part.strip(), False) for part in (text[:cut], text[cut:]) if part.strip()]
