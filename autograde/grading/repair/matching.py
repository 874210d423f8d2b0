"""Finding the released cells in a student's notebook, by label, id, content and position."""

import ast
from collections import Counter
from itertools import groupby

from autograde.assignment.cells import Cell
from autograde.assignment.names import names, top_level


def squeeze(source: str) -> str:
    return "".join(source.split())


def untouched(cell: Cell, released: Cell) -> bool:
    return squeeze(cell.source) in ("", squeeze(released.source))


def answer_names(released: list[Cell]) -> dict[str, int]:
    """Each name that just one answer's stub defines, with that answer's position."""
    pairs = [
        (name, position)
        for position, cell in enumerate(released)
        if cell.is_answer and cell.kind == "code"
        for name in names(cell.source).defines
    ]
    counts = Counter(name for name, _ in pairs)
    return {name: position for name, position in pairs if counts[name] == 1}


def resemblance(cells: list[Cell], released: list[Cell]) -> tuple[float, float]:
    """How much of the release is here, from 0 to 1: by content, and by cell ids."""
    texts, ids = {squeeze(cell.source) for cell in cells}, {cell.id for cell in cells if cell.id}
    defined = {name for cell in cells if cell.kind == "code" for name in names(cell.source).defines}

    def share(found: list[bool]) -> float:
        return sum(found) / max(len(found), 1)

    given = share([squeeze(cell.source) in texts for cell in released if not cell.is_answer])
    answers = share([name in defined for name in answer_names(released)])
    return max(given, answers), share([cell.id in ids for cell in released])


def match(cells: list[Cell], released: list[Cell]) -> list[int | None]:
    """For each of the student's cells, the position of the released cell that it is a piece of."""
    by_name = {cell.name: i for i, cell in enumerate(released) if cell.name}
    by_id = {cell.id: i for i, cell in enumerate(released) if cell.id}
    by_text: dict[str, list[int]] = {}
    for position, cell in enumerate(released):
        by_text.setdefault(squeeze(cell.source), []).append(position)

    places: list[int | None] = []
    last = -1
    for cell in cells:
        place = by_name.get(cell.name, by_id.get(cell.id))
        if place is None and cell.source.strip():
            twins = by_text.get(squeeze(cell.source), [])  # stubs repeat: take the next one
            place = next((i for i in twins if i > last), twins[-1] if twins else None)
        if place is None and last >= 0 and _is_part_of_test(cell, released[last]):
            place = last
        places.append(place)
        last = last if place is None else place
    _loosen_copies(cells, released, places)
    _match_by_definition(cells, released, places)
    _match_by_position(cells, released, places)
    return places


def _is_part_of_test(cell: Cell, test: Cell) -> bool:
    lines, test_lines = (set(map(squeeze, one.source.splitlines())) for one in (cell, test))
    return (
        test.is_test and cell.kind == "code" and bool(lines - {""}) and lines <= test_lines | {""}
    )


def _loosen_copies(cells: list[Cell], released: list[Cell], places: list[int | None]) -> None:
    """A cell pasted elsewhere keeps its label, but is the student's own, and stays where it is."""
    owners = answer_names(released)
    for i, (cell, place) in enumerate(zip(cells, places, strict=True)):
        answers = {owners[name] for name in names(cell.source).defines if name in owners}
        if place in owners.values() and answers and place not in answers:
            places[i] = None  # rewritten as the answer to another question

    matched = [(place, i) for i, place in enumerate(places) if place is not None]
    runs = [(place, [i for _, i in run]) for place, run in groupby(matched, lambda pair: pair[0])]
    order = [-1, *(place for place, _ in runs), len(released)]
    ranked: dict[int, list[tuple[tuple[bool, ...], list[int]]]] = {}
    for number, (place, run) in enumerate(runs):
        worked = [i for i in run if not untouched(cells[i], released[place])]
        named = any(owners.get(n) == place for i in worked for n in names(cells[i].source).defines)
        at_home = order[number] < place < order[number + 2]
        rank = (named, at_home, bool(worked) and released[place].is_answer)
        ranked.setdefault(place, []).append((rank, worked if released[place].is_answer else run))
    for place, found in ranked.items():
        original = released[place]
        if original.is_answer or (original.kind == "code" and not original.is_test):
            found.remove(max(found, key=lambda item: item[0]))
            for _, copies in found:
                for i in copies:
                    places[i] = None


def _worked(
    cells: list[Cell], released: list[Cell], places: list[int | None], at: int
) -> list[Cell]:
    pieces = (cell for cell, place in zip(cells, places, strict=True) if place == at)
    return [cell for cell in pieces if not untouched(cell, released[at])]


def _match_by_definition(cells: list[Cell], released: list[Cell], places: list[int | None]) -> None:
    """A loose cell that defines an answer which no answer cell does is that answer."""
    for name, position in answer_names(released).items():
        worked = _worked(cells, released, places, position)
        if not any(name in names(cell.source).defines for cell in worked):
            loose = [i for i, cell in enumerate(cells) if places[i] is None and cell.kind == "code"]
            defining = [i for i in loose if name in names(cells[i].source).defines]
            later = (i for i, place in enumerate(places) if place is not None and place > position)
            end = next(later, len(cells))  # any past this point are scratch, if one comes before
            for i in [i for i in defining if i < end] or defining:
                places[i] = position


def _is_prose(cell: Cell) -> bool:
    """Sentences typed into a code cell, bare or as comments or a string, count too."""
    return cell.kind != "code" or all(
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for node in top_level(cell.source)
    )


def _match_by_position(cells: list[Cell], released: list[Cell], places: list[int | None]) -> None:
    """Loose cells where an answer belongs are that answer, or more of a written one."""
    for position, wanted in enumerate(released):
        if not wanted.is_answer:
            continue
        blank = not _worked(cells, released, places, position)
        is_written = wanted.kind != "code"
        anchors = [position] if blank or is_written else []
        if blank:  # look also under the nearest cell above it that is there
            anchors += [i for i in range(position) if i in places][-1:]
        if blank and len(anchors) == 1:  # there is none, so it belongs at the top
            anchors.append(-1)
        above = -1
        for i, (cell, place) in enumerate(zip(cells, places, strict=True)):
            if place is not None:
                above = place
            elif above in anchors and cell.source.strip() and _is_prose(cell) == is_written:
                places[i] = position
