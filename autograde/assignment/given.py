"""Using a notebook's own variables in its declarations, so that a grid is typed only once."""

import ast
from pathlib import Path
from typing import Any

from autograde.assignment.cells import Cell
from autograde.assignment.parts import find_parts
from autograde.assignment.slicing import needed_for


def given(*names: str, code: str = "") -> Any:
    """The value that the notebook's given cells leave in a variable, or a tuple for several.

    Only the statements that these variables depend on are run. `code` holds them once an
    assignment is loaded or released, and is not for the author to pass.
    """
    namespace: dict[str, Any] = {}
    if not code:
        code = _code(names, [cell for cells in find_parts(Path.cwd()).values() for cell in cells])
    exec(compile(code, "the notebook", "exec"), namespace)
    for name in names:
        if name not in namespace:
            raise NameError(f"No given cell of the notebook defines {name}.")
    values = tuple(namespace[name] for name in names)
    return values if len(values) > 1 else values[0]


def _code(names: tuple[str, ...], cells: list[Cell]) -> str:
    sources = (c.source for c in cells if c.kind == "code" and not (c.is_answer or c.is_test))
    return needed_for(names, sources) or "pass"


def with_given_code(source: str, cells: list[Cell]) -> str:
    """Declarations that no longer need the notebook. Their line numbers stay as they were."""
    if "given(" not in source:
        return source
    tree, lines = ast.parse(source, "exercises.py"), source.encode().splitlines(keepends=True)
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    if not any(node.module == __package__ for node in imports):
        return source
    calls = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "given" and node.args
    ]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset), reverse=True):
        if not all(isinstance(name, ast.Constant) for name in call.args):
            raise ValueError(f"In line {call.lineno}, write the names for given() out in quotes.")
        code = _code(tuple(map(ast.literal_eval, call.args)), cells)
        row, column = (call.args[-1].end_lineno or 0) - 1, call.args[-1].end_col_offset
        lines[row] = lines[row][:column] + f", code={code!r}".encode() + lines[row][column:]
    return b"".join(lines).decode()
