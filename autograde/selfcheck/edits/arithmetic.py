"""Guesses at slips in a formula, in Python or in Stan: operators, brackets, order and numbers."""

import ast
import itertools
import re
from collections.abc import Collection, Iterator

from autograde.selfcheck.source import LONGEST_QUOTE, Edit, Source, Span, callee, subject, symbol

OPERATORS = {
    "+": {"-": 4, "*": 5},
    "-": {"+": 4, "/": 5},
    "*": {"/": 4, "+": 5, "**": 7},
    "/": {"*": 4, "-": 5},
    "//": {"/": 2},
    "**": {"*": 7},
    "@": {"*": 5},
    "&": {"|": 4},
    "|": {"&": 4},
    "and": {"or": 5},
    "or": {"and": 5},
}
DOES = {
    "+": "adds",
    "-": "subtracts",
    "*": "multiplies",
    "/": "divides",
    "//": "rounds down",
    "**": "takes a power",
    "&": "asks for both conditions",
    "|": "asks for either condition",
}
COMPARISONS = {
    "<": ("<=", ">", ">="),
    "<=": ("<", ">=", ">"),
    ">": (">=", "<", "<="),
    ">=": (">", "<=", "<"),
    "==": (">=", "<=", "!="),
    "!=": ("==", ">", "<"),
}
BRACKETS = "the brackets in {} do not group the terms as the formula does"


def edits(source: Source, numbers: Collection[float], log: str) -> Iterator[Edit]:
    """`numbers` are those that a right answer holds, and `log` is that function's name."""
    for node in source.nodes:
        match node:
            case ast.BinOp(left, _, right) | ast.BoolOp(_, [left, right]):
                yield from _operators(source, node, source.between(left, right))
            case ast.AugAssign(target, _, value):
                start, end = source.between(target, value)
                yield from _operators(source, node, (start, end - 1))
            case ast.Compare(left, _, others):
                for pair in itertools.pairwise([left, *others]):
                    yield from _comparisons(source, node, source.between(*pair))
    for node in source.values:
        match node:
            case ast.BinOp():
                yield from _operands(source, node)
                yield from _brackets(source, node)
                yield from _weighted_log(source, node, log)
            case ast.Call():
                yield from _reach(source, node)
                words = "two of the arguments in {} are in the wrong order"
                yield from _order(source, node, node.args, "argument_order", words)
            case ast.Tuple(items) | ast.List(items):
                words = "two of the values in {} come out in each other's place"
                yield from _order(source, node, items, "wrong_order", words)
            case ast.UnaryOp(_, operand):
                yield source.swap(node, source.of(operand), "sign", 4, "{} has the wrong sign")
            case ast.Constant(int() | float() as number) if not isinstance(number, bool):
                yield from _numbers(source, node, number, numbers)


def _operators(source: Source, node: ast.expr | ast.stmt, at: Span) -> Iterator[Edit]:
    old, end = source.at(at), source.span(node)[1]
    operand = source.text[at[1] : end].lstrip("= \n")
    for new, cost in OPERATORS.get(old, {}).items():
        words = f"the `{old}` before {{}} {DOES.get(old, 'is used')} where it should not"
        if {old, new} in ({"+", "*"}, {"-", "/"}) and re.search("log|pdf|pmf|lik", source.text):
            words += ". Probabilities multiply and divide, while their logs add and subtract"
        yield Edit("wrong_operator", cost, words, (end - len(operand), end), ((at, new),))


def _comparisons(source: Source, node: ast.Compare, at: Span) -> Iterator[Edit]:
    old = source.at(at)
    for cost, new in enumerate(COMPARISONS.get(old, ()), 3):
        mistake = "wrong_comparison"
        words = "{} does not make the comparison that the task asks for"
        if old[0] == new[0]:
            mistake, words = "boundary", "{} gets the case of equal values wrong"
        elif {old[0], new[0]} == {"<", ">"}:
            words = "the comparison in {} points the wrong way"
        yield Edit(mistake, cost, words, source.span(node), ((at, new),))


def _operands(source: Source, node: ast.BinOp) -> Iterator[Edit]:
    at = source.between(node.left, node.right)
    operator = source.at(at).lstrip(".")  # Stan's, for element by element
    if operator in ("-", "/", "**"):
        new = f"{source.atom(node.right)} {operator} {source.atom(node.left)}"
        words = "{} is upside down" if operator == "/" else "{} has its two sides swapped"
        yield source.swap(node, new, "wrong_order", 4, words)
    role = {"+": "term", "-": "term", "*": "factor", "/": "divisor"}.get(operator)
    for kept, extra in ((node.left, node.right), (node.right, node.left)):
        change = ((source.span(node), f"({source.of(kept)})"),)
        if operator in "+-" and kept is node.left and source.of(extra) == "1":
            yield Edit("off_by_one", 4.5, "{} is off by one", source.span(node), change)
        elif role and (kept is node.left or operator in "+*"):
            words = f"the {role} {{}} does not belong there"
            yield Edit("extra_term", 5, words, source.span(extra), change)
        elif kept is node.left:
            words = "{} is raised to a power, and should not be"
            yield Edit("extra_power", 4, words, source.span(kept), change)
        elif source.of(extra) in ("1", "1.0"):
            words = "{} is the complement of what is wanted: the other tail, or the other outcome"
            if operator == "/":
                words = "{} is one over what is wanted, as when a rate is taken for a scale"
            yield Edit("inverted", 4, words, source.span(node), change)


def _weighted_log(source: Source, node: ast.BinOp, log: str) -> Iterator[Edit]:
    words = "{} multiplies a log density by a probability. On the log scale, the two logs add"
    for weight, density in itertools.permutations((node.left, node.right)):
        if symbol(node) == "*" and re.search("_lp[dm]f|logp[dm]f", source.of(density)):
            new = f"{log}({source.of(weight)}) + {source.of(density)}"
            yield source.swap(node, new, "log_scale", 4, words)


def _chain(source: Source, node: ast.expr) -> list[Span]:
    """The operators of a formula that no bracket encloses."""
    if not isinstance(node, ast.BinOp):
        return []
    at = source.between(node.left, node.right)
    found = [at]
    if ")" not in source.text[source.span(node.left)[1] : at[0]]:
        found = _chain(source, node.left) + found
    if "(" not in source.text[at[1] : source.span(node.right)[0]]:
        found += _chain(source, node.right)
    return found


def _brackets(source: Source, node: ast.BinOp) -> Iterator[Edit]:
    operators, (start, end) = _chain(source, node), source.span(node)
    parent = source.parents[node]
    if isinstance(parent, ast.BinOp):
        if operators[0] in _chain(source, parent):
            return
        opening, closing = source.text.rindex("(", 0, start), source.text.index(")", end)
        changes = (((opening, opening + 1), " "), ((closing, closing + 1), " "))
        yield Edit("brackets", 5, BRACKETS, source.span(parent), changes)
    starts, ends = [start, *(at[1] for at in operators)], [*(at[0] for at in operators), end]
    words = "{} lacks a pair of brackets, so its terms are not grouped as the formula's are"
    for first, last in itertools.combinations(range(min(len(starts), 9)), 2):
        if (first, last) != (0, len(operators)):
            span = starts[first], ends[last]
            change = ((span, f"({source.at(span)})"),)
            place = (start, end) if end - start <= LONGEST_QUOTE else span
            yield Edit("brackets", 4.5, words, place, change)


def _reach(source: Source, call: ast.Call) -> Iterator[Edit]:
    """A function applied to too much, to too little, or before one that should come first."""
    inner, parent, name = subject(call), source.parents[call], callee(call)
    if inner is None:
        return
    if isinstance(parent, ast.BinOp):
        new = source.around(call, inner, source.around(parent, call, source.of(inner)))
        words = f"`{name}` is applied to only part of what it should cover in {{}}"
        yield source.swap(parent, new, "brackets", 5, words)
    # The log of 1 is nothing, so an edit that leaves it would pass by deleting the function.
    if isinstance(inner, ast.BinOp) and not (name == "log" and "1" in _sides(source, inner)):
        words = f"`{name}` is applied to more than it should cover in {{}}"
        sides = [source.around(call, inner, source.of(s)) for s in (inner.left, inner.right)]
        for side, applied in zip((inner.left, inner.right), sides, strict=True):
            yield source.swap(call, source.around(inner, side, applied), "brackets", 5, words)
        operator = source.at(source.between(inner.left, inner.right))
        yield source.swap(call, operator.join(sides), "brackets", 6, words)
    if isinstance(inner, ast.Call) and (core := subject(inner)):
        new = source.around(inner, core, source.around(call, inner, source.of(core)))
        words = f"{{}} applies `{callee(inner)}` first and then `{name}`, and the order matters"
        yield source.swap(call, new, "steps_out_of_order", 4, words)


def _sides(source: Source, node: ast.BinOp) -> tuple[str, str]:
    return source.of(node.left), source.of(node.right)


def _order(
    source: Source, node: ast.expr, items: list[ast.expr], mistake: str, words: str
) -> Iterator[Edit]:
    for a, b in itertools.combinations(items[:5], 2):
        changes = ((source.span(a), source.of(b)), (source.span(b), source.of(a)))
        yield Edit(mistake, 4, words, source.span(node), changes)


def _numbers(
    source: Source, node: ast.Constant, value: float, numbers: Collection[float]
) -> Iterator[Edit]:
    parent = source.parents[node]
    outer = parent if isinstance(parent, ast.expr) else source.parents.get(parent)
    place = source.span(outer if isinstance(outer, ast.expr) else node)
    guesses = dict.fromkeys(numbers, 8.0 if value in (0, 1) else 7.0)
    guesses |= dict.fromkeys([value * 10, value / 10], 8.0)
    if isinstance(value, int):
        guesses |= dict.fromkeys([value - 1, value + 1], 6.0)
    elif 0 < value < 1:
        guesses |= dict.fromkeys([round(1 - value, 9), value / 2], 7.0)
        constants = (other.value for other in source.values if isinstance(other, ast.Constant))
        for other in constants:  # it may be meant as 1 minus another
            if isinstance(other, float) and other < 1:
                guesses.setdefault(round(1 - other, 9), 5.5)
    words = "{} is not the right number"
    if outer:
        words = f"the {source.of(node)} in {words}"
    for new, cost in guesses.items():
        if new != value:
            is_off_by_one = isinstance(value, int) and abs(new - value) == 1
            mistake = "off_by_one" if is_off_by_one else "wrong_number"
            yield Edit(mistake, cost, words, place, ((source.span(node), f"({new:.12g})"),))
