"""Guesses at a wrong variable or a misplaced statement."""

import ast
import builtins
import difflib
import itertools
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from autograde.assignment.names import names
from autograde.selfcheck.dependence import from_the_notebook, is_data
from autograde.selfcheck.program import IMPORTED
from autograde.selfcheck.source import Edit, Source, callee, symbol

BLOCKS = (ast.For, ast.While, ast.If)
SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Break, ast.Continue)
FROM_ARRAYS = ("len({})", "np.shape({})[-1]", "{0}[1] - {0}[0]", "{}[0]")


def variables(
    source: Source, held: dict[ast.expr, Any], namespace: dict[str, Any], known: Collection[str]
) -> Iterator[Edit]:
    """`known` are the names that a right answer reads."""
    last = {
        n.id for s in source.body[-1:] for n in getattr(s, "targets", ()) if isinstance(n, ast.Name)
    }
    own = [name for name in (*source.arguments, *source.feeds) if name not in last]  # the answer
    uses = Counter(use.id for use in source.variables)
    read = set(uses)
    foreign = from_the_notebook(source, namespace)
    is_function = any(isinstance(node, ast.FunctionDef) for node in source.body[-1:])
    outside = []
    if not is_function:
        outside = sorted(n for n in namespace if is_data(namespace[n]) and n not in last)
    values = {n: namespace[n] for n in outside} | {getattr(n, "id", ""): held[n] for n in held}
    pool = list(dict.fromkeys([*own, *outside]))

    def cost(node: ast.expr, name: str) -> float:
        unlike = (
            node in held and name in values and _dimensions(held[node]) != _dimensions(values[name])
        )
        is_idle = name not in read and (name in own or name not in known)
        return 7 + 2 * unlike - 3 * is_idle

    for node in source.values:
        if isinstance(node, ast.Name) and node.id in (*pool, *foreign):
            mistake, words, less = "wrong_variable", "{} is not the variable that belongs there", 0
            if node.id in foreign and is_function:
                mistake, less = "notebook_variable", 3
                words = "{} is one of the notebook's variables. The function must use its own"
            elif node.id in foreign and node.id not in known:
                mistake, less = "notebook_variable", 4
                words = "{} is a variable from elsewhere in the notebook, and not the one needed"
            calls = (source.of(n.func) for n in source.above(node) if isinstance(n, ast.Call))
            own_lists = {function.removesuffix(".append") for function in calls}
            for name in (name for name in pool if name not in own_lists):  # none may hold itself
                price = cost(node, name) - less
                is_array = (
                    (less or (name in source.arguments and uses[node.id] > 1))
                    and _dimensions(values.get(name, ()))
                    and not _dimensions(held.get(node))
                )
                yield source.swap(node, name, mistake, price, words)
                if is_array:
                    price += -1 if name in values else 1
                    for form in FROM_ARRAYS:
                        yield source.swap(node, form.format(name), mistake, price, words)
        elif isinstance(node, ast.Constant) and type(node.value) in (int, float):
            words = "{} is a fixed number, where the value has to come from the "
            words += "function's arguments" if is_function else "data"
            for name in pool:
                price = cost(node, name) + 2 * (node.value in (0, 1, 2)) + 2 * (not is_function)
                yield source.swap(node, name, "fixed_number", price, words)
                for form in FROM_ARRAYS if _dimensions(values.get(name, ())) else ["{} / 2"]:
                    yield source.swap(node, form.format(name), "fixed_number", price + 1, words)
            for name in own:
                if isinstance(node.value, float) and np.isscalar(values.get(name)):
                    words = f"{{}} does not go with `{name}`: the two should add up to 1"
                    yield source.swap(node, f"1 - {name}", "stale_complement", 5, words)
        within, is_name = symbol(source.parents[node]), isinstance(node, ast.Name)
        if node in held and (not within or (is_name and within == "*")):
            yield from _left_out(source, node, [n for n in own if n not in read], read & {*own})
        if node in held and (is_name or within not in ("*", "/")):
            yield from _counted_once(source, node, held[node], {n: values.get(n) for n in read})
    yield from _unknown(source, pool, namespace)
    for a, b in itertools.combinations([name for name in pool if name in read][:8], 2):
        places = [use for use in source.variables if use.id in (a, b)]
        changes = tuple((source.span(n), b if n.id == a else a) for n in places)
        words = f"`{a}` and `{b}` have changed places"
        yield Edit("variables_swapped", 6, words, min(changes)[0], changes)


def _dimensions(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.ndim
    return 1 if isinstance(value, list | tuple) else 0


def _left_out(source: Source, node: ast.expr, idle: list[str], used: set[str]) -> Iterator[Edit]:
    is_factor = symbol(source.parents[node]) == "*"
    for name in (*idle, *(sorted(used) if isinstance(node, ast.BinOp) or is_factor else ())):
        for sign in "-" if is_factor else "+-*/":
            kind = "term" if sign in "+-" else "factor"
            words = f"{{}} lacks a {kind}: `{name}` has been left out of it"
            new = f"{source.atom(node)} {sign} {name}"
            yield source.swap(node, new, "missing_term", 7.5 if name in idle else 9, words)


def _counted_once(
    source: Source, node: ast.expr, value: Any, read: dict[str, Any]
) -> Iterator[Edit]:
    if isinstance(node, ast.Constant):
        return
    form = "len({0}) * {1}" if np.isscalar(value) else "{1} ** len({0})"
    for name in sorted(read):
        if _dimensions(read[name]) == 1 and (
            np.isscalar(value) or (_dimensions(value) and len(value) != len(read[name]))
        ):
            words = f"{{}} is counted once, and belongs to every value of `{name}`"
            yield source.swap(node, form.format(name, source.atom(node)), "counted_once", 7, words)


def _unknown(source: Source, pool: list[str], namespace: dict[str, Any]) -> Iterator[Edit]:
    defined = {*pool, *namespace, *dir(builtins), *names(source.text).defines}
    for node in source.nodes:
        if not isinstance(node, ast.Name) or node.id in defined:
            continue
        if node.id in IMPORTED:
            words = "{} has not been imported"
            yield source.swap(node, f"_imported({node.id!r})", "import_missing", 0, words)
        guesses = difflib.get_close_matches(node.id, [*pool, *namespace], 2)
        for rank, name in enumerate(dict.fromkeys([*guesses, f"np.{node.id}", *pool])):
            words = "{} is not defined" + (f". Did you mean `{name}`?" if name in guesses else "")
            yield source.swap(node, name, "unknown_name", 1 + rank / 2, words)


def statements(source: Source) -> Iterator[Edit]:
    for node in source.nodes:
        if not isinstance(node, ast.stmt):
            continue
        place = source.span(node)
        match node:
            case ast.AugAssign(target, _, value):
                words = "{} builds on the old value, which it should replace"
                yield Edit("accumulates", 7, words, place, ((source.between(target, value), "="),))
            case ast.Assign([ast.Name() as target], value) if _in_loop(source, node):
                words = (
                    "{} replaces the value on each pass of the loop, so only the last one counts"
                )
                for new in ("+=", "*="):
                    yield Edit(
                        "overwritten", 5, words, place, ((source.between(target, value), new),)
                    )
            case ast.Expr(value) if isinstance(source.parents[node], ast.FunctionDef):
                result = value
                if isinstance(value, ast.Call) and callee(value) == "print" and value.args:
                    result = value.args[-1]
                words = "{} does not hand its result back: a function needs a `return`"
                yield Edit(
                    "no_return", 3, words, place, ((place, f"return ({source.of(result)})"),)
                )
        # With its only assignment gone, a variable would hold whatever an earlier run left in it.
        targets = (n for target in getattr(node, "targets", ()) for n in ast.walk(target))
        is_needed = any(len(source.feeds.get(getattr(n, "id", ""), ())) == 1 for n in targets)
        if isinstance(node, SIMPLE) and not is_needed:
            yield Edit("extra_statement", 6.5, "{} should not be there", place, ((place, "pass"),))
        if isinstance(node, BLOCKS):
            yield from _indentation(source, node)
            yield from _running_values(source, node)
    powers = [n for n in source.nodes if isinstance(getattr(n, "op", None), ast.BitXor)]
    if carets := [source.between(n.left, n.right) for n in powers if isinstance(n, ast.BinOp)]:
        words = "`^` is not a power in Python: it combines the bits of whole numbers"
        yield Edit("caret_for_power", 0, words, carets[0], tuple((at, "**") for at in carets))


def _in_loop(source: Source, node: ast.AST) -> bool:
    return any(isinstance(outer, ast.For | ast.While) for outer in source.above(node))


def _indentation(source: Source, block: ast.For | ast.While | ast.If) -> Iterator[Edit]:
    def moved(node: ast.stmt, column: int, words: str) -> Iterator[Edit]:
        start = source.span(node)[0]
        margin = start - node.col_offset, start
        if source.at(margin).isspace() or not node.col_offset:
            yield Edit("indentation", 4, words, source.span(node), ((margin, " " * column),))

    kind = "`if`" if isinstance(block, ast.If) else "loop"
    last = (block.orelse or block.body)[-1]
    yield from moved(last, block.col_offset, f"{{}} is inside the {kind}, and should not be")
    siblings = getattr(source.parents[block], "body", [])
    for before, after in itertools.pairwise(siblings):
        if before is block:
            yield from moved(after, last.col_offset, f"{{}} belongs inside the {kind} above it")


def _running_values(source: Source, block: ast.For | ast.While | ast.If) -> Iterator[Edit]:
    """A variable that should change, or start afresh, on each pass of a loop."""
    if not isinstance(last := block.body[-1], ast.Assign | ast.AugAssign | ast.Expr):
        return
    start, end = source.span(block)[0], source.span(last)[1]
    test = getattr(block, "test", None)
    if isinstance(test, ast.Compare) and _in_loop(source, last):
        for old, new in itertools.permutations((test.left, test.comparators[0])):
            if isinstance(old, ast.Name) and old.id in source.feeds:
                words = (
                    "{} is never updated in the loop, so every comparison is with its first value"
                )
                change = (end, end), f"; {old.id} = {source.of(new)}"
                yield Edit("never_updated", 4, words, source.span(old), (change,))
    if isinstance(block, ast.If):
        return
    for value, name in source.assigned.items():
        if source.span(value)[1] < start and isinstance(value, ast.List | ast.Constant | ast.Name):
            words = f"`{name}` carries over from one pass of the loop to the next"
            change = (end, end), f"; {name} = {source.of(value)}"
            yield Edit("not_reset", 5, words, source.span(value), (change,))
