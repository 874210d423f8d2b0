"""What counts as "the answer" that a marker's mark or comment is given for."""

from itertools import takewhile

from autograde.assignment.cells import Cell
from autograde.assignment.digests import digest
from autograde.assignment.names import answers_to, names
from autograde.assignment.slicing import needed_for


def answer_digests(notebook: str, cells: list[Cell], released: list[Cell]) -> dict[str, str]:
    """For each cell of a repaired notebook that can take a mark or a comment.

    Each changes with that answer, and with the student's code that it calls, but not with other
    answers, the tests, the given cells' text or spacing.
    """
    as_given = {cell.source for cell in released if not cell.is_answer}

    def is_own(cell: Cell) -> bool:
        return cell.is_answer or not (cell.name or cell.source in as_given)

    def content(chosen: list[Cell], above: list[Cell]) -> str:
        code = [cell for cell in chosen if cell.kind == "code"]
        needs = (name for cell in code for name in names(cell.source).reads)
        helpers = (c.source for c in above if c.kind == "code" and is_own(c) and c not in chosen)
        texts = [(_without_spacing(cell), cell.attachments) for cell in chosen]
        used = [line for line in needed_for(needs, helpers).splitlines() if not _is_import(line)]
        return digest([texts, used])[:16]

    found = {}
    for position, cell in enumerate(cells):
        if cell.is_test:
            found[cell.name] = content(answers_to(cell, cells), cells[:position])
        elif cell.is_answer:
            found[cell.name] = content([cell], cells[:position])
        elif cell.is_scored:  # a task: the work under it, or else all of the student's
            under = takewhile(lambda later: not later.is_scored, cells[position + 1 :])
            found[cell.name] = content(
                list(filter(is_own, under)) or list(filter(is_own, cells)), []
            )
    return {f"{notebook}/{name}": value for name, value in found.items()}


def _without_spacing(cell: Cell) -> list[str]:
    if cell.kind != "code":
        return cell.source.split()
    return [line.rstrip() for line in cell.source.splitlines() if line.strip()]


def _is_import(line: str) -> bool:
    return line.startswith(("import ", "from "))
