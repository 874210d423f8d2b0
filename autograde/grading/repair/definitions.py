"""Defining a name early, when a cell needs it and its definition is further down or deleted.

Nothing is moved. The defining statements are copied in under a guard that runs them only if the
name really is missing, so a notebook that works from top to bottom behaves as it did.
"""

import ast
import textwrap

from autograde.assignment.cells import Cell
from autograde.assignment.names import Names, names, top_level

MAX_COPIED = 50
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def _names(cell: Cell) -> Names:
    return names(cell.full_source or cell.source) if cell.kind == "code" else Names()


def with_definitions(cells: list[Cell], expected: list[Cell], spare: list[Cell]) -> list[Cell]:
    """`cells`, with what the `expected` ones need. A `spare` cell is no longer in the notebook."""
    sources: dict[str, list[Cell]] = {}
    for cell in [*cells, *spare]:
        if not cell.is_test:
            for name in _names(cell).defines:
                sources.setdefault(name, []).append(cell)
    demanding = set(map(id, expected))
    result: list[Cell] = []
    defined: dict[str, Names] = {}
    copied: set[str] = set()

    def supply(needer: Names, own_work_only: bool) -> None:
        wanted = sorted(needer.needs)
        for name in wanted:  # grows, as each function brings the names that its body uses
            # A test never takes its answer from another question that uses the same name.
            barred = demanding if own_work_only and name in needer.needs else set()
            source = next((cell for cell in sources.get(name, []) if id(cell) not in barred), None)
            if source and name not in defined and name not in copied and len(copied) < MAX_COPIED:
                copied.add(name)
                code = _statements(source, name)
                supply(names(code), own_work_only=False)
                guard = f"# Added in grading.\nif {name!r} not in globals():\n"
                result.append(Cell("code", guard + textwrap.indent(code, "    ")))
                defined[name] = names(code)
            if name in defined:
                wanted += sorted(defined[name].needs_later.difference(wanted))

    for cell in cells:
        if id(cell) in demanding:
            supply(_names(cell), cell.is_test)
        result.append(cell)
        defined.update(dict.fromkeys(_names(cell).defines, _names(cell)))
    return result


def _statements(cell: Cell, name: str) -> str:
    """Those that define the name, and the loops and method calls that go on to fill it."""
    kept: list[ast.stmt] = []
    for node in top_level(cell.source):
        code = ast.unparse(node)
        fills = isinstance(node, ast.For | ast.While) or code.startswith((f"{name}.", f"{name}["))
        is_data = kept and not isinstance(kept[0], DEFINITIONS)
        if name in names(code).defines or (is_data and fills and name in names(code).needs):
            kept.append(node)
    return "\n".join(map(ast.unparse, kept))
