"""Carrying a student's work from their copy of a notebook into its new version."""

import difflib
import json
from typing import Any

from autograde.assignment.cells import Cell, read_cells

ALIKE = 0.6  # the share of its words that a corrected cell keeps


def carried_over(mine: bytes, original: bytes | None, new: bytes) -> bytes:
    """`original` is what they were given, if that is known. Outputs are left behind.

    Answers go to the cells of the same name. Their own cells, and answers to questions that are
    gone, stay under the cell that they followed. Their edit of a given cell stays unless the new
    version changes that cell too.
    """
    notebook, fresh = json.loads(new), read_cells(new)
    given = read_cells(original) if original else None
    added: dict[int, list[dict[str, Any]]] = {}
    above, filled = -1, set[int]()
    for number, cell in enumerate(read_cells(mine)):
        place, was = _place(cell, fresh), _as_given(cell, given, fresh)
        if place is not None and place not in filled:
            above = place
            filled.add(place)
            if _stays(cell, was, fresh[place]):
                slot = notebook["cells"][place]
                notebook["cells"][place] = _json(cell, slot.get("id"), slot["metadata"])
        elif _is_work(cell, was):
            own_id = f"own-{number}-{cell.id}"[:64] if notebook["nbformat_minor"] >= 5 else None
            added.setdefault(above, []).append(_json(cell, own_id, {}))
    for place in sorted(added, reverse=True):
        notebook["cells"][place + 1 : place + 1] = added[place]
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()


def has_work(mine: bytes, original: bytes | None, new: bytes) -> bool:
    """Whether they have written anything in it. Running it does not count."""
    cells = read_cells(mine)
    if original:
        return _texts(cells) != _texts(read_cells(original))
    fresh = read_cells(new)
    return any(_is_work(cell, _as_given(cell, None, fresh)) for cell in cells)


def version(notebook: bytes) -> list[str]:
    """What the author put in it, which neither answering nor saving changes."""
    return [
        json.dumps([c.nbgrader, c.is_answer or [c.kind, c.source, c.attachments]], sort_keys=True)
        for c in read_cells(notebook)
    ]


def _texts(cells: list[Cell]) -> list[tuple[str, str]]:
    return [(cell.kind, cell.source) for cell in cells if cell.source.strip()]


def _place(cell: Cell, cells: list[Cell]) -> int | None:
    """Where it is in another version: by its label, or else its id, or else its text."""
    for key in ("name", "id", "source"):
        values = [getattr(other, key) for other in cells]
        if getattr(cell, key) and getattr(cell, key) in values:
            return values.index(getattr(cell, key))
        if cell.name:  # a question that has been renamed is another question
            break
    return None


def _as_given(cell: Cell, given: list[Cell] | None, fresh: list[Cell]) -> str | None:
    """Its text when they got it, or None if they made it.

    With no original to look in, a cell is the author's if the new version has one like it.
    """
    if given is not None:
        place = _place(cell, given)
        return None if place is None else given[place].source
    matchers = (difflib.SequenceMatcher(None, cell.source.split(), c.source.split()) for c in fresh)
    is_known = _place(cell, fresh) is not None or any(one.ratio() > ALIKE for one in matchers)
    return cell.source if is_known else None


def _is_work(cell: Cell, was: str | None) -> bool:
    if cell.is_answer:
        return not cell.is_blank
    return not cell.is_locked and bool(cell.source.strip()) and cell.source != was


def _stays(cell: Cell, was: str | None, new: Cell) -> bool:
    return _is_work(cell, was) and (new.is_answer or was == new.source)


def _json(cell: Cell, cell_id: str | None, metadata: dict[str, Any]) -> dict[str, Any]:
    written: dict[str, Any] = {"cell_type": cell.kind, "metadata": metadata, "source": cell.source}
    if cell.kind == "code":
        written |= {"execution_count": None, "outputs": []}
    elif cell.attachments:
        written["attachments"] = cell.attachments
    return written | ({"id": cell_id} if cell_id else {})
