"""Which names a cell defines and needs, read from its source without running it."""

import ast
import builtins
import functools
import symtable
import warnings
from dataclasses import dataclass

from autograde.assignment.cells import Cell
from autograde.assignment.ipython_syntax import as_python, parse_python

MAX_SOURCE = 200_000


@dataclass(frozen=True)
class Names:
    defines: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()  # when the cell runs
    needs_later: frozenset[str] = frozenset()  # when its functions are called
    reads: frozenset[str] = frozenset()  # at any time, built-in and its own names included


@functools.lru_cache(maxsize=128)
def parse(source: str) -> ast.Module | None:
    return parse_python(as_python(source)) if len(source) < MAX_SOURCE else None


def top_level(source: str) -> list[ast.stmt]:
    """The cell's statements. Code that does not parse has none."""
    tree = parse(source)
    return tree.body if tree else []


@functools.lru_cache(maxsize=1024)
def names(source: str) -> Names:
    if parse(source) is None:
        return Names()
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(as_python(source), "cell", "exec")
    except (SyntaxError, RecursionError):
        return Names()
    symbols = table.get_symbols()
    defines = frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())
    now, later = {s.get_name() for s in symbols if s.is_referenced()}, set[str]()
    scopes = [(scope, now) for scope in table.get_children()]
    for scope, found in scopes:
        runs_at_once = scope.get_name() in ("listcomp", "setcomp", "dictcomp", "genexpr")
        found = found if runs_at_once else later
        found.update(s.get_name() for s in scope.get_symbols() if s.is_global())
        scopes += [(inner, found) for inner in scope.get_children()]
    built_in = set(dir(builtins))
    return Names(
        defines,
        needs=frozenset(now - defines - built_in),
        needs_later=frozenset(later - built_in),
        reads=frozenset(now | later),
    )


def answers_to(test: Cell, cells: list[Cell]) -> list[Cell]:
    """The answer cells that a test is for: by name where that tells, or else by position."""
    above = cells[: next(i for i, cell in enumerate(cells) if cell is test)]
    answers = [cell for cell in above if cell.is_answer and cell.kind == "code"]
    defining = {name: cell for cell in answers for name in names(cell.source).defines}
    named = [defining[check] for check in test.checks if check in defining]
    named = named or [cell for cell in answers if cell.name == f"{test.name}_answer"]
    nearest: list[Cell] = []
    for cell in reversed(above):
        if cell.is_test and nearest:
            break
        if cell.is_answer and cell.kind == "code":
            nearest.insert(0, cell)
    return named or nearest


def additions(source: str, original: str) -> str:
    """The statements that a student added to a read-only cell to define something new."""
    statements = [ast.unparse(node) for node in top_level(source)]
    known = names(original).defines
    return "\n".join(s for s in statements if names(s).defines - known or s.endswith("import *"))
