"""Guesses at the slips that belong to statistics: intervals, random draws and averages."""

import ast
import itertools
import re
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from autograde.selfcheck.dependence import DRAWN
from autograde.selfcheck.program import is_test
from autograde.selfcheck.source import Edit, Source, callee, subject


def edits(source: Source, held: dict[ast.expr, Any], known: Collection[float]) -> Iterator[Edit]:
    """`known` are the numbers in a right answer."""
    yield from _tails(source, known)
    yield from _plug_in(source)
    yield from _ends(source)
    yield from _splits(source)
    yield from _matrix_products(source, held)
    for node in source.values:
        match node:
            case ast.Call() if DRAWN.match(source.of(node.func)):
                yield from _draws(source, node, held)
            case ast.Call() if callee(node) in ("argmax", "argmin", "searchsorted"):
                words = "{} is a position in an array, where the value at that position is needed"
                for name in (*source.arguments, *source.feeds):
                    new = f"{name}[{source.of(node)}]"
                    yield source.swap(node, new, "position_or_value", 5.5, words)
            case ast.Call() if callee(node) == "mean" and (values := subject(node)):
                words = (
                    "{} averages over the grid's points. An integral is their sum times the step"
                )
                for grid in source.arguments:
                    total = f"{source.atom(values)} * len({grid}) * ({grid}[1] - {grid}[0])"
                    new = source.around(node, values, total)
                    yield source.swap(node, new, "mean_for_integral", 4, words)
            case ast.Call() if callee(node) == "histogram":
                words = "{} gives the bins' edges, and there must be one more edge than bins"
                for bins in (*node.args[1:2], *(k.value for k in node.keywords if k.arg == "bins")):
                    new = "np.append({0}, 2 * {0}[-1] - {0}[-2])".format(source.atom(bins))
                    yield source.swap(bins, new, "edge_missing", 2, words)
            case ast.BinOp(value, ast.Sub(), ast.Subscript(points, ast.Constant(0))):
                new = f"np.searchsorted({source.of(points)}, {source.of(value)})"
                words = "{} is a position only if the values are exactly 1 apart"
                yield source.swap(node, new, "spacing_assumed", 4, words)
            case ast.BinOp(spread, ast.Div(), count) if callee(spread) == "std":
                words = "{} lacks a square root: an error falls with the root of the sample size"
                yield source.swap(count, f"np.sqrt({source.of(count)})", "root_missing", 3, words)
            case ast.Call(_, [_, stop, step]) if callee(node) == "arange":
                new = source.around(node, stop, f"{source.atom(stop)} + {source.atom(step)} / 2")
                yield source.swap(node, new, "end_left_out", 4, "{} stops before its end")
            case ast.Compare(_, _, [ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right), _]):
                (start, end), (a, b) = source.span(node), source.between(left, right)
                new = f"({source.text[start:a]}){source.text[a:b]}({source.text[b:end]})"
                words = "each comparison in {} needs brackets: `&` and `|` bind more tightly"
                yield source.swap(node, new, "conditions_without_brackets", 0, words)
            case ast.Subscript(_, condition) if is_test(held.get(condition)):
                words = (
                    "{} picks out the values that meet the condition. A probability is the share "
                    "that meets it, and not their average or total"
                )
                yield source.swap(node, source.of(condition), "values_for_share", 4, words)
            case ast.BinOp(ast.BinOp(_, ast.Pow(), k), ast.Mult(), ast.BinOp(_, ast.Pow(), rest)):
                ways = f"{source.atom(k)} + {source.atom(rest)}, {source.of(k)}"
                new = f"_imported('special').comb({ways}) * {source.of(node)}"
                words = (
                    "{} is the chance of the outcomes in one particular order. It leaves out the "
                    "number of orders in which they can come"
                )
                yield source.swap(node, new, "orders_not_counted", 3, words)
            case ast.BinOp(left, ast.Add(), right):
                new = f"np.sqrt({source.atom(left)}**2 + {source.atom(right)}**2)"
                words = "{} adds standard deviations. It is variances that add"
                cost = 4 if re.search("sigma|sd|tau", source.of(node)) else 7
                yield source.swap(node, new, "sds_added", cost, words)


def _tails(source: Source, known: Collection[float]) -> Iterator[Edit]:
    fixed = [
        n for n in source.values if isinstance(n, ast.Constant) and type(n.value) in (int, float)
    ]
    tails = {
        0.05,
        *(p for p in known if 0 < p < 0.5),
        *((1 - p) / 2 for p in known if 0.5 <= p < 1),
    }
    for low, high in itertools.combinations(sorted(fixed, key=source.span), 2):
        a, b = (float(source.of(node)) for node in (low, high))
        whole = round(a + b, 9)
        if not (whole in (1, 100) and 0 < a < b) or a / whole in known:
            continue
        for tail in sorted(tails):
            ends = ((source.span(low), tail * whole), (source.span(high), (1 - tail) * whole))
            words = (
                f"the quantiles {{}} and `{source.of(high)}` enclose {(b - a) / whole:.0%}, which "
                "is not the interval that the task asks for"
            )
            changes = tuple((span, f"{level:.6g}") for span, level in ends)
            yield Edit("interval_mass", 1 if tail == 0.05 else 2, words, source.span(low), changes)


def _plug_in(source: Source) -> Iterator[Edit]:
    """Averaging the draws first, where each should have gone through the calculation."""
    means = [
        n for n in source.values if isinstance(n, ast.Call) and callee(n) in ("mean", "median")
    ]
    pairs = [(mean, subject(mean)) for mean in means]
    results = [n.value for n in source.nodes if isinstance(n, ast.Return) and n.value]
    results = results or [n.value for n in source.body if isinstance(n, ast.Assign)]
    early = tuple(
        (source.span(mean), f"({source.of(draws)})")
        for mean, draws in pairs
        if draws and not isinstance(draws, ast.Compare) and mean not in results[-1:]
    )
    words = (
        "{} averages the draws before the calculation, which throws their uncertainty away. A "
        "function of an average is not the average of the function"
    )
    for mean in means:
        fixed = "{} takes from the data a centre that the model fixes beforehand"
        yield source.swap(mean, "0", "centre_estimated", 7, fixed)
    if early and results:
        start, end = source.span(results[-1])
        averaged = ((start, start), "np.mean("), ((end, end), ")")
        yield Edit("plug_in", 5.5, words, early[0][0], early)
        yield Edit("plug_in", 4, words, early[0][0], (*early, *averaged))


def _ends(source: Source) -> Iterator[Edit]:
    """The first and the last of some values, where the smallest and the largest are needed."""
    picks = [node for node in source.values if isinstance(node, ast.Subscript)]
    for first, last in itertools.permutations(picks, 2):
        values = source.of(first.value)
        if (source.of(first), source.of(last)) == (f"{values}[0]", f"{values}[-1]"):
            words = (
                f"{{}} and `{source.of(last)}` are the first and the last in the order of "
                f"`{values}`, which are not its smallest and its largest"
            )
            changes = (source.span(first), f"min({values})"), (source.span(last), f"max({values})")
            yield Edit("unsorted", 2, words, source.span(first), changes)


def _splits(source: Source) -> Iterator[Edit]:
    """Two comparisons that share out some values, with the equal ones on the wrong side."""
    tests = {}
    for node in source.values:
        match node:
            case ast.Compare(left, _, [right]):
                at = source.between(left, right)
                tests[source.of(left), source.at(at), source.of(right)] = node, at
    for (values, sign, limit), (node, at) in tests.items():
        other, *new = {"<=": (">", "<", ">="), "<": (">=", "<=", ">")}.get(sign, [""])
        if rival := tests.get((values, other, limit)):
            words = "{} and its opposite put the equal values on the wrong side"
            changes = tuple(zip((at, rival[1]), new, strict=True))
            yield Edit("boundary", 2, words, source.span(node), changes)


def _matrix_products(source: Source, held: dict[ast.expr, Any]) -> Iterator[Edit]:
    """The code may have stopped at the first, so one that was never reached may be another."""
    ranks = {node: getattr(value, "ndim", 0) for node, value in held.items()}
    products = [
        node
        for node in sorted(source.values, key=source.span)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        if ranks.get(node.left, 2) * ranks.get(node.right, 2) >= 2
        if not any(isinstance(side, ast.Constant) for side in (node.left, node.right))
    ]
    words = "the `*` in {} multiplies entry by entry, where a matrix product is needed"
    if not products:
        return
    for group in [*([node] for node in products), products]:
        changes = tuple((source.between(node.left, node.right), "@") for node in group)
        yield Edit("not_a_matrix_product", 3, words, source.span(group[0]), changes)


def _draws(source: Source, call: ast.Call, held: dict[ast.expr, Any]) -> Iterator[Edit]:
    place = _, end = source.span(call)
    if np.isscalar(held.get(call)):
        words = "{} draws a single number, which every element then shares. Each needs its own draw"
        for name, form in itertools.product(source.arguments, ("np.shape({})", "{}")):
            size = f"{', ' if call.args or call.keywords else ''}size={form.format(name)})"
            yield Edit("one_draw_for_all", 1, words, place, (((end - 1, end), size),))
    rows = [node for node in call.args if getattr(held.get(node), "ndim", 0) == 1]
    if rows and any(isinstance(k.value, ast.Tuple) for k in call.keywords):
        words = "{} runs along the last axis of `size`, and should be a column"
        changes = tuple((source.span(node), f"{source.atom(node)}[:, None]") for node in rows)
        yield Edit("not_a_column", 2, words, changes[0][0], changes)
    variable = source.assigned.get(call)
    uses = sorted((use for use in source.variables if use.id == variable), key=source.span)
    for use in uses[1:]:
        words = "{} uses the same random numbers again, where independent ones are needed"
        yield source.swap(use, source.of(call), "draw_reused", 3, words)
    if callee(call) == "gamma" and len(call.args) > 1:
        rate = call.args[1]
        words = "{} is a rate, and NumPy's `gamma` takes a scale"
        yield source.swap(rate, f"1 / {source.atom(rate)}", "rate_for_scale", 3, words)
    if callee(call) == "normal" and len(call.args) == 1:
        at = source.span(call.args[0])[0]
        words = "{} takes its first argument as the mean, and not as the standard deviation"
        yield Edit("taken_as_loc", 2, words, place, (((at, at), "0, "),))
    if callee(call) == "normal" and call.args:
        words = "{} adds random scatter that is no part of the quantity asked for"
        cost = 4 if isinstance(source.parents[call], ast.Return) else 3
        yield source.swap(call, source.of(call.args[0]), "extra_noise", cost, words)
