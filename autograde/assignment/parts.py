"""Which notebooks in a folder make up the assignment, and which are copies or scratch."""

import re
from pathlib import Path

from autograde.assignment.cells import Cell, Unreadable, read_cells
from autograde.errors import Refusal


def find_parts(folder: Path, strict: bool = False) -> dict[str, list[Cell]]:
    """The one with the folder's name, and each other one that has questions of its own.

    With `strict`, a notebook that may or may not belong is refused, and not passed over.
    """
    parts: dict[str, list[Cell]] = {}
    files = (file for file in folder.glob("*.ipynb") if not file.name.startswith("."))
    for file in sorted(files, key=lambda f: (f.stem != folder.name, len(f.name), f.name)):
        try:
            cells = read_cells(file.read_bytes())
        except Unreadable as error:
            if strict:
                raise Refusal(f"{file.name} {error}. Mend it or move it away.") from None
            continue
        original = next((n for n in parts if _is_copy(file.stem, cells, n, parts[n])), None)
        if original is None and (file.stem == folder.name or any(c.is_scored for c in cells)):
            parts[file.stem] = cells
        elif strict and original not in (None, folder.name) and "-Copy" not in file.stem:
            raise Refusal(
                f"{original}.ipynb and {file.name} have the same questions. Move one of them away."
            )
    if strict and folder.name in parts:
        text = "\n".join(cell.source for cell in parts[folder.name])
        for name in parts:
            if name != folder.name and f"{name}.ipynb" not in text:
                raise Refusal(
                    f"{name}.ipynb has questions, but {folder.name}.ipynb does not mention it. "
                    "Name it there if it is a part of the assignment, or else move it away."
                )
    return dict(sorted(parts.items()))


def _is_copy(name: str, cells: list[Cell], other: str, its_cells: list[Cell]) -> bool:
    if re.fullmatch(rf"{re.escape(other)}(-Copy\d+)+", name):
        return True
    checks = {check for cell in cells for check in cell.checks}
    if any(checks.intersection(cell.checks) for cell in its_cells):
        return True
    questions = {(cell.name, cell.source) for cell in cells if cell.is_scored}
    shared = questions & {(cell.name, cell.source) for cell in its_cells}
    return 2 * len(shared) > len(questions)
