"""Guesses at a misused NumPy or SciPy function."""

import ast
import builtins
import itertools
import re
from collections.abc import Collection, Iterator

from autograde.selfcheck.source import REDUCTIONS, Edit, Source, callee, subject

LOG_SCALE = "{} is not on the right scale: a density and its log have been mixed up"
TAIL = "{} is not the right function of the distribution: density, either tail, or quantile"
# Functions that get mistaken for one another, the likeliest pairs first.
CONFUSED = [
    ("log_scale", LOG_SCALE, "pdf logpdf"),
    ("log_scale", LOG_SCALE, "pmf logpmf"),
    ("wrong_tail", "{} gives the probability of the other tail", "cdf sf"),
    ("wrong_tail", "{} gives the probability of the other tail", "logcdf logsf"),
    ("wrong_function", TAIL, "cdf sf ppf pdf pmf"),
    ("wrong_function", "{} confuses a density with a mass function", "logpdf logpmf"),
    ("sd_or_variance", "{} confuses the standard deviation with the variance", "std var"),
    ("sum_or_mean", "{} confuses a total with an average", "sum mean"),
    ("sum_or_product", "{} confuses a sum with a product", "sum prod"),
    ("position_or_value", "{} confuses a value with its position", "max argmax"),
    ("position_or_value", "{} confuses a value with its position", "min argmin"),
    ("position_or_value", "{} confuses values with their positions", "sort argsort"),
    ("wrong_extreme", "{} picks the wrong extreme", "max min"),
    ("wrong_extreme", "{} picks the wrong extreme", "argmax argmin"),
    ("wrong_extreme", "{} picks the wrong extreme", "maximum minimum"),
    ("wrong_function", "{} confuses the largest of one array with that of two", "max maximum"),
    ("wrong_function", "{} confuses the smallest of one array with that of two", "min minimum"),
    ("log_base", "{} is not the natural log", "log log10 log2"),
    ("percent_for_share", "{} confuses shares with percentages", "quantile percentile"),
    ("rounding", "{} rounds the wrong way", "floor round ceil rint"),
    ("rounding", "{} rounds the wrong way", "int round"),
    ("wrong_direction", "{} goes the wrong way between two scales", "expit logit"),
    ("wrong_direction", "{} goes the wrong way between two scales", "exp log"),
    ("wrong_distribution", "{} draws from the wrong distribution", "normal uniform"),
    ("wrong_distribution", "{} draws from the wrong distribution", "standard_normal random"),
    ("wrong_function", "{} is not the kind of interval that is needed", "interval hdi"),
    ("wrong_function", "{} is not the summary that is needed", "mean median mode"),
    ("wrong_function", "{} is not the summary that is needed", "sum mean median max cumsum"),
]
OPTIONS = {  # for each keyword: the functions that take it, its values, and the words
    "axis": (
        REDUCTIONS | {"logsumexp", "softmax", "quantile", "median", "trapezoid"},
        ["0", "1", "None"],
        "{} does not work along the right axis",
    ),
    "keepdims": (
        {"sum", "max", "mean", "logsumexp"},
        ["True"],
        "{} drops an axis, so its result lines up with the wrong one afterwards",
    ),
    "ddof": ({"std", "var"}, ["0", "1"], "{} has the wrong divisor: check n against n − 1"),
    "indexing": ({"meshgrid"}, ["'ij'", "'xy'"], "{} puts its two axes the wrong way round"),
    "replace": ({"choice"}, ["True"], "{} draws without replacement"),
    "endpoint": ({"linspace"}, ["True"], "{} leaves out its end"),
    "side": ({"searchsorted"}, ["'left'", "'right'"], "{} gets the case of equal values wrong"),
}
BY_NAME = {  # arguments that come later than one expects
    "trapezoid": ["dx"],
    "choice": ["p"],
    "average": ["weights"],
    "std": ["ddof"],
    "var": ["ddof"],
    "rvs": ["size", "random_state"],
    "normal": ["size"],
    "gamma": ["size"],
}
FILLED = {"zeros", "ones"}  # whatever they are given, so they would only hide it
DENSITIES = {"pdf", "logpdf", "cdf", "sf", "ppf", "rvs", "logcdf", "logsf", "interval"}


def edits(source: Source, known: Collection[str]) -> Iterator[Edit]:
    """`known` are the functions that a right answer calls."""
    for node in source.values:
        if isinstance(node, ast.Call):
            yield from _other_functions(source, node, known)
            yield from _other_formulas(source, node)
            yield from _options(source, node)
            yield from _scales(source, node)
            yield from _needless(source, node)


def _renamed(
    source: Source, call: ast.Call, new: str, mistake: str, cost: float, words: str
) -> Edit:
    end = source.span(call.func)[1]
    return Edit(mistake, cost, words, source.span(call), (((end - len(callee(call)), end), new),))


def _other_functions(source: Source, call: ast.Call, known: Collection[str]) -> Iterator[Edit]:
    name, function = callee(call), source.of(call.func)
    tried = {name}
    for mistake, words, family in CONFUSED:
        members = family.split()
        for other in members:
            if name in members and other not in tried:
                tried.add(other)
                new = f"np.{other}" if function == name and not hasattr(builtins, other) else other
                yield _renamed(source, call, new, mistake, 2 + len(members), words)
    for other in sorted(set(known) - tried - FILLED):
        if name and other.isidentifier():
            words = f"`{name}` is not the function that belongs in {{}}"
            yield _renamed(source, call, other, "wrong_function", 9, words)
    if named := re.match(r"stats\.(\w+)", function):
        at = source.span(call)[0] + named.start(1), source.span(call)[0] + named.end(1)
        for other in sorted(name for name in known if name.startswith("stats.")):
            words = f"{{}} is the wrong distribution: the task does not ask for `{named[1]}` there"
            change = ((at, other.removeprefix("stats.")),)
            yield Edit("wrong_distribution", 6, words, source.span(call), change)
    if function in ("sum", "max", "min", "round") or function.startswith("math."):
        words = f"Python's own `{function}` in {{}} does not treat an array as NumPy's functions do"
        for new in (name, f"{name}imum") if name in ("max", "min") else (name,):
            change = ((source.span(call.func), f"np.{new}"),)
            yield Edit("not_numpy", 4, words, source.span(call), change)


def _other_formulas(source: Source, call: ast.Call) -> Iterator[Edit]:
    """Slips that another function's name alone would not mend."""
    name, function = callee(call), source.of(call.func)
    if name in ("sum", "max") and (logs := subject(call)):
        rest = "".join(f", {source.of(keyword)}" for keyword in call.keywords)
        new = f"_imported('special').logsumexp({source.of(logs)}{rest})"
        words = "{} adds up logs, which multiplies the values behind them. It is those that add"
        if name == "max":
            words = "{} keeps only the largest term, where they all contribute"
        cost = 3.5 if re.search("log|lp", source.of(logs)) else 6
        yield source.swap(call, new, "logs_summed", cost, words)
    if name == "logsumexp" and len(call.args) == 1 and not call.keywords:
        words = "{} pools every observation, where each needs its own before they are added up"
        for axis in (0, 1):
            new = f"np.sum({source.of(call)[:-1]}, axis={axis}))"
            yield source.swap(call, new, "wrong_axis", 5, words)
    if function == "np.outer":
        words = "{} multiplies each pair, where they should be added, as logs are"
        yield _renamed(source, call, "add.outer", "wrong_operator", 4, words)
    if name == "mean" and isinstance(weighted := subject(call), ast.BinOp):
        words = "{} divides by the number of values. A weighted mean divides by the weights' total"
        for weights in (weighted.left, weighted.right):
            new = f"{source.of(call)} / np.mean({source.of(weights)})"
            yield source.swap(call, new, "weights_not_normalised", 5, words)
    if name == "len" and call.args:
        words = "{} counts along the first axis, which is not the count that is needed"
        for new in ("np.size({})", "np.shape({})[-1]"):
            yield source.swap(call, new.format(source.of(call.args[0])), "wrong_count", 6, words)
        words = (
            "{} counts all the entries, where their total, or the number that are true, is needed"
        )
        yield source.swap(call, f"np.sum({source.of(call.args[0])})", "wrong_count", 6, words)
    if name == "log" and callee(product := subject(call) or call) == "prod":
        new = f"np.sum(np.log({source.of(subject(product) or product)}))"
        words = "{} takes the log of a product that has already underflowed. Take the logs first"
        yield source.swap(call, new, "underflow", 2, words)


def _options(source: Source, call: ast.Call) -> Iterator[Edit]:
    given, (start, end) = {k.arg: k for k in call.keywords}, source.span(call)
    bare = source.text[start : end - 1].rstrip()
    for option, (functions, values, words) in OPTIONS.items():
        if callee(call) not in functions:
            continue
        for value in values:
            comma = "" if bare.endswith(("(", ",")) else ", "
            change = (end - 1, end), f"{comma}{option}={value})"
            if option in given:
                change = source.span(given[option].value), value
            cost = 3 if option in given else 5.5
            yield Edit(f"wrong_{option}", cost, words, (start, end), (change,))
    is_across = "axis" in given and source.of(given["axis"].value) != "1"
    if is_across and "keepdims" not in given and callee(call) in OPTIONS["keepdims"][0]:
        change = source.span(given["axis"].value), "1, keepdims=True"
        yield Edit("wrong_axis", 5, OPTIONS["axis"][2], (start, end), (change,))
    for keyword in call.keywords:
        name, at = keyword.arg or "", source.span(keyword)[0]
        if name in OPTIONS:
            continue
        for other in sorted({"loc", "scale"} - {name}):
            words = f"{{}} passes a value as `{name}`, which is not the argument that it should be"
            yield Edit("wrong_keyword", 6, words, (start, end), (((at, at + len(name)), other),))
    every: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    for before, extra in itertools.pairwise(sorted(every, key=source.span)):
        cut = source.text.index(",", source.span(before)[1]), source.span(extra)[1]
        words = f"{{}} does not belong among the arguments of `{callee(call)}`"
        yield Edit("extra_argument", 6.5, words, source.span(extra), ((cut, ""),))
    if len(call.args) > 1:
        last = call.args[-1]
        at = source.span(last)[0]
        for name in BY_NAME.get(callee(call), ()):
            words = f"{{}} is passed by position, and lands on another argument of `{callee(call)}`"
            yield Edit("wrong_keyword", 4, words, source.span(last), (((at, at), f"{name}="),))


def _scales(source: Source, call: ast.Call) -> Iterator[Edit]:
    """SciPy's last arguments are a location and then a scale, and there is never a rate."""
    of_scipy = callee(call) in DENSITIES or source.of(call.func).startswith("stats.")
    rates = [k for k in call.keywords if k.arg in ("scale", "rate", "loc")]
    for keyword in rates:
        change = ((source.span(keyword), f"scale=1/{source.atom(keyword.value)}"),)
        words = (
            "{} gives a rate where a scale is taken, or a scale for a rate: one is 1 / the other"
        )
        yield Edit("rate_for_scale", 4, words, source.span(call), change)
    if of_scipy and call.args and not any(k.arg == "scale" for k in rates):
        last = call.args[-1]
        words = (
            f"SciPy reads the `{source.of(last)}` in {{}} as `loc`, a shift. It takes a scale only "
            "in the place after that, or by name"
        )
        for new, more in (("{}", ""), ("1/{}", ", and it never takes a rate")):
            change = ((source.span(last), f"scale={new.format(source.atom(last))}"),)
            yield Edit("taken_as_loc", 2, words + more, source.span(call), change)


def _needless(source: Source, call: ast.Call) -> Iterator[Edit]:
    if inner := subject(call):
        name = callee(call)
        mistake, words = "extra_function", f"the `{name}` in {{}} should not be there"
        if name in REDUCTIONS - {"cumsum"}:
            mistake = "reduced_too_early"
            words = f"`{name}` in {{}} boils many values down to one, where each is still needed"
        elif name in ("round", "int"):
            mistake, words = "rounded", "{} rounds, which loses digits that are needed"
        yield source.swap(call, source.of(inner), mistake, 5, words)
