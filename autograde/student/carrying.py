"""Carrying a student's work from their copy of a notebook into its new version."""

import difflib
import json
import re
from operator import attrgetter
from typing import Any

from autograde.assignment.cells import Cell, read_cells

ALIKE = 0.6  # the share of its words that a corrected cell keeps
WAS_RUN = re.compile(rb'"execution_count": *\d')


def carried_over(mine: bytes, original: bytes | None, new: bytes) -> bytes:
    """`original` is what they were given, if that is known. Outputs are left behind.

    Answers go to the cells of the same name. Their own cells, and answers to questions that are
    gone, stay under the cell that they followed. Their edit of a given cell stays unless the new
    version changes that cell too.
    """
    notebook, cells, fresh = json.loads(new), read_cells(mine), read_cells(new)
    places = _places(cells, fresh)
    texts = _as_given(cells, read_cells(original) if original else None, fresh)
    added: dict[int, list[dict[str, Any]]] = {}
    above = -1
    for number, cell in enumerate(cells):
        above, was = places.get(number, above), texts.get(number)
        if not _is_work(cell, was):
            continue
        if number in places and (fresh[above].is_answer or was == fresh[above].source):
            slot = notebook["cells"][above]
            kept = {key: slot[key] for key in ("id", "metadata") if key in slot}
            notebook["cells"][above] = _new_cell(cell, has_id=False) | kept
        elif number not in places or cell.is_answer:
            own = _new_cell(cell, has_id=notebook["nbformat_minor"] >= 5)
            added.setdefault(above, []).append(own)
    for place in sorted(added, reverse=True):
        notebook["cells"][place + 1 : place + 1] = added[place]
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode(errors="replace")


def has_work(mine: bytes, original: bytes | None, new: bytes) -> bool:
    """Whether they have written anything in it.

    With no original, their edit of a given cell cannot be told from the author's correction, so
    a notebook that they have run counts too.
    """
    cells = read_cells(mine)
    if original:
        return _texts(cells) != _texts(read_cells(original))
    texts = _as_given(cells, None, read_cells(new))
    is_written = any(_is_work(cell, texts.get(number)) for number, cell in enumerate(cells))
    return is_written or bool(WAS_RUN.search(mine))


def shares_questions(one: bytes, other: bytes) -> bool:
    ours, theirs = ({c.name for c in read_cells(file) if c.is_answer} for file in (one, other))
    return bool(ours & theirs)


def version(notebook: bytes) -> list[str]:
    """What the author put in it, which neither answering nor saving changes."""
    return [
        json.dumps([c.nbgrader, c.is_answer or [c.kind, c.source, c.attachments]], sort_keys=True)
        for c in read_cells(notebook)
    ]


def _texts(cells: list[Cell]) -> list[tuple[str, str]]:
    return [(cell.kind, cell.source) for cell in cells if cell.source.strip()]


def _places(cells: list[Cell], others: list[Cell]) -> dict[int, int]:
    """Where each is in another version: by its label, or else its id, or else its text.

    No two get the same place. Of the copies of an answer cell, one that is filled in comes first.
    """
    places: dict[int, int] = {}
    free = dict(enumerate(others))
    ordered = sorted(enumerate(cells), key=lambda pair: pair[1].is_answer and pair[1].is_blank)
    for key in map(attrgetter, ("name", "id", "source")):
        for number, cell in ordered:
            if number not in places and key(cell):
                # A question that has been renamed is another question.
                same = (
                    i for i, c in free.items() if key(c) == key(cell) and cell.name in ("", c.name)
                )
                if (place := next(same, None)) is not None:
                    places[number] = place
                    del free[place]
    return places


def _as_given(cells: list[Cell], given: list[Cell] | None, fresh: list[Cell]) -> dict[int, str]:
    """The text that each had when they got it, unless they made it.

    With no original to look in, a cell is the author's if it has a place in the new version, or
    is like a cell there that they otherwise lack.
    """
    if given is not None:
        return {number: given[place].source for number, place in _places(cells, given).items()}
    places = _places(cells, fresh)
    lacking = [cell for place, cell in enumerate(fresh) if place not in places.values()]
    return {
        number: cell.source
        for number, cell in enumerate(cells)
        if number in places or any(_are_alike(cell, other) for other in lacking)
    }


def _are_alike(one: Cell, other: Cell) -> bool:
    return difflib.SequenceMatcher(None, one.source.split(), other.source.split()).ratio() > ALIKE


def _is_work(cell: Cell, was: str | None) -> bool:
    if cell.is_answer:
        return not cell.is_blank
    return not cell.is_locked and bool(cell.source.strip()) and cell.source != was


def _new_cell(cell: Cell, has_id: bool) -> dict[str, Any]:
    from nbformat import v4  # slow to import

    new: dict[str, Any]
    if cell.kind == "code":
        new = v4.new_code_cell(cell.source)
    elif cell.kind == "markdown":
        new = v4.new_markdown_cell(cell.source)
    else:
        new = v4.new_raw_cell(cell.source)
    if cell.attachments and cell.kind != "code":
        new["attachments"] = cell.attachments  # after validation, which damaged ones would fail
    if not has_id:
        del new["id"]
    return new
