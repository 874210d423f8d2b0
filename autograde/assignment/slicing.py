"""The statements of a program that some of its names depend on, and no others."""

import ast
import functools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from autograde.assignment.names import names, top_level

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
IN_PLACE = {
    *("add", "append", "clear", "extend", "fill", "insert", "pop", "remove", "reverse", "seed"),
    *("setdefault", "shuffle", "sort", "update"),
}


@dataclass(frozen=True)
class Statement:
    text: str
    changes: frozenset[str]  # the names that it binds, or whose objects it alters
    reads: frozenset[str]


@functools.lru_cache(maxsize=256)
def statements(source: str) -> tuple[Statement, ...]:
    """Those of a cell or a module. Code that does not parse has none."""
    return tuple(map(statement, top_level(source)))


def statement(node: ast.stmt) -> Statement:
    text = ast.unparse(node)
    found = names(text)
    drawn_from = {name for name in found.needs if "rng" in name}  # each draw moves a generator on
    return Statement(text, found.defines.union(_altered(node), drawn_from), found.reads)


def _altered(node: ast.AST) -> Iterator[str]:
    if isinstance(node, DEFINITIONS):
        return
    match node:
        case ast.alias("*"):
            yield "*"  # it may bind any name
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            yield from _root(node)
        case ast.Expr(ast.Call(ast.Attribute(owner, method), _, options)):
            if method in IN_PLACE or any(option.arg == "inplace" for option in options):
                yield from _root(owner)
    for child in ast.iter_child_nodes(node):
        yield from _altered(child)


def _root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


def needed_for(wanted: Iterable[str], sources: Iterable[str]) -> str:
    """As code, in the original order and without comments."""
    program = [one for source in sources for one in statements(source)]
    return "".join(f"{program[i].text}\n" for i in sorted(needed(wanted, program)))


def needed(wanted: Iterable[str], program: Sequence[Statement]) -> set[int]:
    """Their positions."""
    names, kept = {*wanted, "*"}, set[int]()
    while more := {i for i, s in enumerate(program) if i not in kept and s.changes & names}:
        kept |= more
        names.update(*(program[i].reads for i in more))
    return kept
