"""Guesses at a value that lacks a last step, or that is indexed or named wrongly."""

import ast
import difflib
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from autograde.selfcheck.edits.calls import LOG_SCALE
from autograde.selfcheck.program import as_numbers
from autograde.selfcheck.source import REDUCTIONS, Edit, Source, callee, quoted, symbol

INVERTED = "{} is one over what belongs there, as when a rate is given for a scale"
# What may have been left undone to a value: its name, cost, the code and the words.
UNDONE = [
    ("log_missing", 6, "np.log({})", "{} is on the plain scale, where its log belongs"),
    ("exp_missing", 6, "np.exp({})", "{} is still on the log scale"),
    ("root_missing", 6, "np.sqrt({})", "{} lacks a square root"),
    ("square_missing", 6, "{}**2", "{} lacks a square"),
    ("inverted", 6.5, "1/{}", INVERTED),
    ("sign", 6.5, "-{}", "{} has the wrong sign"),
    ("complement", 4, "1-{}", "{} is the complement of what belongs there"),
    ("off_by_one", 7.5, "{}+1", "{} is off by one"),
    ("off_by_one", 7.5, "{}-1", "{} is off by one"),
    ("factor_of_two", 8, "{}/2", "{} is twice what it should be"),
    ("factor_of_two", 8, "{}*2", "{} is half what it should be"),
    ("cap_missing", 7, "np.minimum(1, {})", "{} can be above 1, and is never capped"),
    ("sign", 9, "abs({})", "{} can be negative, where only its size matters"),
    (
        "link_missing",
        9,
        "_imported('special').expit({})",
        "{} is on the log-odds scale, not a probability",
    ),
]
UNDONE_TO_ARRAYS = [
    (
        "sum_missing",
        6,
        "np.sum({})",
        "{} holds a value for each element, and they are not added up",
    ),
    ("mean_missing", 6, "np.mean({})", "{} holds many values, and they are not averaged"),
    ("product_missing", 8, "np.prod({})", "{} holds a value for each element, never combined"),
    ("not_normalised", 7, "{0}/np.sum({0})", "{} is not normalised: it does not add up to 1"),
    ("reversed", 7.5, "{}[::-1]", "{} is in reverse order"),
    ("unsorted", 9, "np.sort({})", "{} is not sorted"),
    (
        "underflow",
        8,
        "{0}-np.max({0})",
        "{} is not shifted to a largest value of 0, so its `exp` under- or overflows",
    ),
]
BY_DIMENSIONS = {
    1: [("not_a_column", 6, "{}[:, None]", "{} runs along the wrong axis for what it meets")],
    2: [
        ("transposed", 6, "{}.T", "{} has its rows and columns the wrong way round"),
        ("mean_missing", 6, "np.mean({}, axis=0)", "{} has many rows, and they are not averaged"),
    ],
}


def edits(source: Source, held: dict[ast.expr, Any], keys: Collection[str]) -> Iterator[Edit]:
    """`held` is what each expression gave, and `keys` are those that a right answer looks up."""
    for node in source.values:
        yield from _undone(source, node, held)
        if isinstance(node, ast.Subscript):
            yield from _indices(source, node)
            if isinstance(held.get(node.slice), str):
                words = f"{{}} picks the wrong variable out of `{source.of(node.value)}`"
                for key in sorted(keys):
                    yield source.swap(node.slice, key, "wrong_key", 5, words)
        elif isinstance(node, ast.Attribute):
            yield from _attributes(source, node)
    yield from _counting_from_one(source)
    yield from _masks(source, held)
    for dotted in source.nodes:
        if isinstance(dotted, ast.Attribute) and dotted.value in held:
            yield from _misspelt(source, dotted, held[dotted.value])


def _undone(source: Source, node: ast.expr, held: dict[ast.expr, Any]) -> Iterator[Edit]:
    value = held.get(node, np.full(2, 0.5))  # the code may have stopped before it got here
    if (numbers := as_numbers(value)) is None:
        return
    if isinstance(value, list | tuple):
        words = "{} is a plain list, where an array is needed"
        yield source.swap(node, f"np.array({source.of(node)})", "list_as_array", 6, words)
    if isinstance(value, float):
        words = "{} is a decimal number, where a whole one is needed"
        yield source.swap(node, f"round({source.of(node)})", "fraction_for_count", 9, words)
    if numbers.ndim > 1 and 1 in numbers.shape and isinstance(node, ast.Subscript | ast.Call):
        words = "{} keeps an axis of length 1, so each of its values is in an array of its own"
        yield source.swap(node, f"np.squeeze({source.of(node)})", "extra_axis", 2, words)
    operation, parent = callee(node) or symbol(node), source.parents[node]
    is_divided = operation in ("/", "mean") or "/" in source.text[source.span(node)[1] :]
    is_divided |= any(symbol(value) == "/" for value in source.feeds.get(source.of(node), ()))
    # Where the code does the opposite, taking that away is the better account.
    is_unlikely = {
        "log_missing": operation == "exp",
        "exp_missing": operation == "log",
        "square_missing": operation == "sqrt",
        "not_normalised": is_divided or isinstance(parent, ast.Attribute),
        "complement": not (numbers.any() and np.all(abs(numbers - 0.5) <= 0.51)),
        "not_a_column": numbers.size > 3000,  # against another such array, it would be huge
    }
    is_position = isinstance(parent, ast.Slice) or callee(parent) in ("range", "arange", "linspace")
    rarer = 3.0 * isinstance(node, ast.Constant) + 2 * (node not in held)
    rarer += (node in source.assigned) / 4  # a named value is likelier misused than misnamed
    for_arrays = UNDONE_TO_ARRAYS if numbers.ndim else ()
    for mistake, cost, code, words in (*UNDONE, *for_arrays, *BY_DIMENSIONS.get(numbers.ndim, ())):
        if not is_unlikely.get(mistake):
            if mistake == "off_by_one" and isinstance(parent, ast.BinOp) and symbol(parent) == "*":
                factor = quoted(source.of(parent.left if node is parent.right else parent.right))
                words += f", or else a separate term in {factor} is missing or does not belong"
            cost += rarer - (3 if is_position and mistake == "off_by_one" else 0)
            yield source.swap(node, code.format(source.atom(node)), mistake, cost, words)


def _indices(source: Source, node: ast.Subscript) -> Iterator[Edit]:
    index, place = node.slice, source.span(node)
    words = "{} picks out only part of the array, where all of it is needed"
    yield source.swap(node, source.of(node.value), "part_for_whole", 6, words)
    axes = index.elts if isinstance(index, ast.Tuple) else [index]
    words = "{} indexes the wrong axis: its rows and columns are the wrong way round"
    first, second = source.of(axes[0]), source.of(axes[1]) if len(axes) > 1 else ":"
    rest = "".join(f", {source.of(axis)}" for axis in axes[2:])
    yield Edit("wrong_axis", 4.5, words, place, ((source.span(index), f"{second}, {first}{rest}"),))
    for axis in axes:
        if isinstance(axis, ast.Slice) and not axis.step and bool(axis.lower) != bool(axis.upper):
            limit = source.of(axis.lower or axis.upper or axis)
            change = ((source.span(axis), f":{limit}" if axis.lower else f"{limit}:"),)
            words = "{} keeps the part that it should drop"
            yield Edit("wrong_side", 4, words, place, change)
        elif source.of(axis) in ("0", "-1"):
            change = ((source.span(axis), "-1" if source.of(axis) == "0" else "0"),)
            yield Edit("wrong_end", 5, "{} takes the wrong end", place, change)


def _counting_from_one(source: Source) -> Iterator[Edit]:
    indices = (node.slice for node in source.values if isinstance(node, ast.Subscript))
    axes = [axis for index in indices for axis in getattr(index, "elts", [index])]
    fixed = sorted((axis for axis in axes if source.of(axis).isdigit()), key=source.span)
    if len(fixed) > 1 and all(int(source.of(axis)) for axis in fixed):
        changes = tuple((source.span(axis), str(int(source.of(axis)) - 1)) for axis in fixed)
        words = "the index {} and the others count from 1, as Stan does. Python counts from 0"
        yield Edit("counted_from_one", 2, words, changes[0][0], changes)


def _masks(source: Source, held: dict[ast.expr, Any]) -> Iterator[Edit]:
    """Whole numbers in an index are positions, even if they are all 0 or 1."""
    flags = []
    for use in sorted(source.variables, key=source.span):
        value, parent = held.get(use), source.parents[use]
        is_index = isinstance(parent, ast.Subscript) and parent.slice is use
        is_inverted = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Invert)
        is_whole = isinstance(value, np.ndarray) and value.dtype.kind in "iu"
        if (is_index or is_inverted) and is_whole and np.isin(held[use], (0, 1)).all():
            flags.append(use)
    if changes := tuple((source.span(n), f"({source.of(n)} == 1)") for n in flags):
        words = (
            "{} holds the numbers 0 and 1, and not True and False. In an index they are taken as "
            "positions, and `~` makes them −1 and −2"
        )
        yield Edit("numbers_for_mask", 0, words, changes[0][0], changes)


def _attributes(source: Source, node: ast.Attribute) -> Iterator[Edit]:
    if node.attr in REDUCTIONS:
        words = "{} names a method, but does not call it"
        yield source.swap(node, f"{source.of(node)}()", "call_brackets_missing", 2, words)
    elif node.attr in ("pdf", "logpdf"):
        other = "pdf" if node.attr == "logpdf" else "logpdf"
        yield source.swap(node, f"{source.of(node.value)}.{other}", "log_scale", 3, LOG_SCALE)
    elif node.attr == "T":
        words = "{} is transposed, and should not be"
        yield source.swap(node, source.of(node.value), "transposed", 4, words)
    elif node.attr == "size":
        words = "{} counts every value, which is not the count that is needed"
        for axis in (0, -1):
            yield source.swap(
                node, f"{source.of(node.value)}.shape[{axis}]", "wrong_count", 5, words
            )


def _misspelt(source: Source, node: ast.Attribute, owner: Any) -> Iterator[Edit]:
    if not hasattr(owner, node.attr):
        end = source.span(node)[1]
        for name in difflib.get_close_matches(node.attr, dir(owner)):
            words = f"{{}} does not exist. Did you mean `{name}`?"
            change = (end - len(node.attr), end), name
            yield Edit("unknown_attribute", 1, words, source.span(node), (change,))
