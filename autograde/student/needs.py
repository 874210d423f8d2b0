"""Which cells a kernel has yet to run before another one can."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from autograde.assignment.cells import Cell
from autograde.assignment.ipython_syntax import magic_lines
from autograde.assignment.names import names
from autograde.assignment.slicing import statements

# What these do cannot be read from the names in them.
SETS_UP = re.compile(r"%(%writefile|(re)?load_ext|matplotlib|config|run|cd)\b")
WRITES = re.compile(r"\s*%%writefile +(?:(?:-a|--append) +)?[\"']?(.*?)[\"']? *$", re.MULTILINE)


def to_run(
    cells: list[Cell],
    targets: Sequence[int],
    history: Sequence[str],
    failed: Collection[int] = (),
    everything: bool = False,
    folder: Path | None = None,
) -> list[int]:
    """The positions, above the first target, of what the targets need, or else of everything.

    `history` is the code that the kernel has been given, and `failed` the cells that show an error.
    A file in the notebook's `folder` outlives the kernel and may have been edited since, so it is
    not written again.
    """
    above = [i for i in range(targets[0]) if cells[i].kind == "code" and not cells[i].is_test]
    above = [i for i in above if not (folder and _is_written(cells[i].source, folder))]
    read = {name for target in targets for name in names(cells[target].source).reads}
    needed = _needed(cells, above, read)
    read.update(*(names(cells[i].source).needs_later for i in needed))
    ran = {source.strip() for source in history}

    # A cell further down may have given one of these names to something else.
    below = {cell.source.strip() for cell in cells[targets[-1] + 1 :]}
    binders = {name: source.strip() for source in history for name in names(source).defines}
    stale = {name for name in read if binders.get(name) in below}

    chosen = []
    for position in above if everything else needed:
        source = cells[position].source
        has_run = source.strip() in ran and position not in failed
        if source.strip() and (not has_run or stale & (_changes(source) | names(source).needs)):
            chosen.append(position)
            stale |= _changes(source)
    return chosen


def _is_written(source: str, folder: Path) -> bool:
    found = WRITES.match(source)
    return found is not None and os.path.lexists(folder / found[1])


def _changes(source: str) -> set[str]:
    return {name for statement in statements(source) for name in statement.changes}


def _needed(cells: list[Cell], above: list[int], read: set[str]) -> list[int]:
    """A cell needs names from above it. Its functions need theirs as they are when called."""
    needed: list[int] = []
    while True:
        wanted = read.union(["*"], *(names(cells[i].source).needs_later for i in needed))
        found: list[int] = []
        for position in reversed(above):
            source = cells[position].source
            if _changes(source) & wanted or any(map(SETS_UP.match, magic_lines(source))):
                found.insert(0, position)
                wanted |= names(source).reads
        if found == needed:
            return needed
        needed = found
