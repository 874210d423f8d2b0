"""What an expression of an answer is computed from: read from its text, or found by experiment."""

import ast
import functools
import re
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

import numpy as np

from autograde.checker.forms import listed
from autograde.checker.observe import Case
from autograde.selfcheck.program import as_numbers
from autograde.selfcheck.source import Source

DRAWN = re.compile(r"(?:stats|rng|random)\.(?:standard_)?(\w+)")
SAME_FAMILY = {
    "norm": "normal",
    "halfnorm": "half-normal",
    "lognorm": "lognormal",
    "expon": "exponential",
    "binom": "binomial",
    "t": "Student-t",
}
CONSTANT = "depends on none of the arguments' values: a constant, or a count"
NO_FAMILY = {"default_rng", "choice", "random", "uniform", "integers", "sem", "spawn", "seed"}


def named(names: Iterable[str]) -> str:
    return listed(f"`{name}`" for name in sorted(names))


def is_data(value: Any) -> bool:
    return not (callable(value) or isinstance(value, ModuleType | np.random.Generator))


@functools.lru_cache(maxsize=1024)
def behind(source: Source, node: ast.AST) -> list[ast.expr]:
    """The expression's own parts, and those of every expression that feeds its variables."""
    found: dict[ast.expr, None] = {}
    names, queue = set[str](), [node]
    for outer in queue:
        for part in (n for n in ast.walk(outer) if isinstance(n, ast.expr)):
            found[part] = None
            if isinstance(part, ast.Name) and part.id not in names:
                names.add(part.id)
                queue += source.feeds.get(part.id, [])
    return list(found)


def from_the_notebook(source: Source, namespace: dict[str, Any]) -> set[str]:
    """The variables that the code reads and does not set."""
    names = {use.id for use in source.variables} - {*source.feeds, *source.arguments}
    return {name for name in names & namespace.keys() if is_data(namespace[name])}


def inputs(source: Source, node: ast.AST, namespace: dict[str, Any]) -> set[str]:
    """The arguments and notebook variables that an expression is computed from."""
    names = {n.id for n in behind(source, node) if isinstance(n, ast.Name)}
    return names & {*from_the_notebook(source, namespace), *source.arguments} - {"rng"}


def families(source: Source, node: ast.AST) -> set[str]:
    """The distributions that an expression is computed from."""
    calls = " ".join(source.of(n.func) for n in behind(source, node) if isinstance(n, ast.Call))
    return {SAME_FAMILY.get(name, name) for name in DRAWN.findall(calls)} - NO_FAMILY


def nudged(case: Case) -> dict[str, Case]:
    """For each argument that holds numbers, the case with only that one changed a little."""
    changed = {}
    for name, value in case.items():
        if as_numbers(value) is not None and not isinstance(value, list | tuple):
            if np.asarray(value).dtype.kind in "iu":
                changed[name] = case | {name: value + 1}
            else:  # an even grid stays even, and no ratio of two values stays as it was
                changed[name] = case | {name: 0.9 * value + 0.03 * np.max(value)}
    return changed


def residue(pair: Callable[[Case], tuple[Any, Any]], case: Case) -> str:
    """In words, how one value is off another, if that depends on few of the arguments."""
    changed = nudged(case)
    values = [tuple(map(as_numbers, pair(one))) for one in (case, *changed.values())]
    pairs = [(a, b) for a, b in values if a is not None and b is not None and a.shape == b.shape]
    if len(pairs) < len(values) or "rng" in case or len(changed) < 2:
        return ""
    for kind, gap in (("an added term", np.subtract), ("a factor", np.divide)):
        usual, *others = (gap(a, b) for a, b in pairs)
        if not np.isfinite(usual).all() or np.any(np.isclose(*pairs[0]) | (pairs[0][0] % 1 == 0)):
            continue  # whole numbers, and parts that are right, stay as they are by chance
        moves = [
            name
            for name, other in zip(changed, others, strict=True)
            if other.shape != usual.shape or not np.allclose(other, usual, 1e-7, 0, equal_nan=True)
        ]
        # It tells something only if the right value follows an argument that the gap does not.
        follows = zip(changed, pairs[1:], strict=True)
        if any(n not in moves and not np.allclose(b, pairs[0][1]) for n, (_, b) in follows):
            if not moves:
                return f"off by {kind} that {CONSTANT}"
            if len(moves) <= len(changed) / 2:
                return f"off by {kind} that depends only on {named(moves)}"
    return ""
