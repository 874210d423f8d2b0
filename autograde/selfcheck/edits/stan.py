"""Guesses at a slip in a Stan statement. Its formulas parse as Python's, or nearly."""

import ast
import re
from collections.abc import Iterator, Sequence

from autograde.checker.diagnosis.results import ORDINALS
from autograde.checker.stan import statements as stan
from autograde.checker.stan.statements import Statement
from autograde.selfcheck.edits import arithmetic
from autograde.selfcheck.edits.guidance import Guide
from autograde.selfcheck.source import Edit, Source, callee
from course.stan.layout import blank, without_comments

# Stan's symbols, each with Python's that is as long and will parse in its place.
AS_PYTHON = {
    "&&": "& ",
    "||": "& ",
    ".*": " *",
    "./": " /",
    "|": ",",
    "^": "@",
    "'": " ",
    "!(": "-(",
}
SUFFIX = re.compile(r"_(lu?p[dm]f|lc?cdf|rng)$")
UNDONE = [
    ("exp", 5, "{} is on the log scale, where the plain value belongs"),
    ("log", 5, "{} is on the plain scale, where its log belongs"),
    ("sqrt", 6, "{} lacks a root: Stan takes a standard deviation, not a variance"),
    ("square", 6, "{} lacks a square"),
    ("inv", 6, "{} is one over what belongs there, as when a scale is given for a rate"),
    ("inv_logit", 6, "{} is on the log-odds scale, where a probability belongs"),
    ("logit", 7, "{} is a probability, where its log odds belong"),
    ("sum", 7, "{} holds a value for each element, and they are not added up"),
    ("-", 6, "{} has the wrong sign"),
    ("1 - ", 8, "{} is the complement of what belongs there"),
]
LINKS = {"_log": "the log of its mean", "_logit": "log odds"}


def _formulas(statement: Statement) -> Iterator[tuple[int, int]]:
    """Where the expressions are in its text. A character that is not part of any follows each."""
    text = statement.text
    if loop := re.fullmatch(r"for\s*\(\s*\w+\s+in\b(.*?):(.*)\)", text, re.S):
        yield from (loop.span(1), loop.span(2))
    elif statement.is_header:
        yield text.index("(") + 1, len(text) - 1
    elif "~" in text:
        yield from ((0, text.index("~")), (text.index("~") + 1, len(text) - 1))
    elif statement.equals:
        if indexed := re.match(r"\w+\[.*\](?=\s*[-+*/]?=)", text):
            yield indexed.span()
        yield statement.equals + 1, len(text) - 1


def source_of(text: str, chosen: Sequence[Statement]) -> Source:
    """The program, with a tree that holds the formulas of these statements."""
    code = without_comments(text)
    python = list(blank(code))
    for statement in chosen:
        for start, end in _formulas(statement):
            formula = statement.text[start:end]
            for old, new in AS_PYTHON.items():
                formula = formula.replace(old, new)
            formula = re.sub(r"\blambda\b", "Lambda", formula)
            formula = re.sub(r"[?:]", ",", formula) if "?" in formula else formula
            try:
                ast.parse(f"({formula})")
            except SyntaxError:
                continue
            python[statement.start + start : statement.start + end + 1] = f"{formula},"
    python[len(code) - len(code.lstrip("\n"))], python[len(code.rstrip()) - 1] = "{", "}"
    return Source(code, ast.parse("".join(python)))


def edits(source: Source, own: Sequence[Statement], worked: Source, guide: Guide) -> Iterator[Edit]:
    yield from arithmetic.edits(source, guide.numbers, "log")
    names = {*map(source.of, source.variables), *map(worked.of, worked.variables)}
    indices = {source.of(n.slice) for n in source.values if isinstance(n, ast.Subscript)}
    for node in source.values:
        if isinstance(node, ast.Subscript):
            words = "{} is one element, where all of them are needed"
            yield source.swap(node, source.of(node.value), "part_for_whole", 6, words)
        if isinstance(node, ast.Call):
            yield from _calls(source, node, worked)
        if isinstance(node, ast.Set | ast.Dict) or _follows_tilde(source, node):
            continue
        for function, cost, words in UNDONE:
            rarer = 1.5 if isinstance(node, ast.Constant) else 0
            yield source.swap(node, f"{function}({source.of(node)})", "scale", cost + rarer, words)
        if isinstance(node, ast.Name | ast.Constant):
            words = "{} is not the variable that belongs there"
            if isinstance(node, ast.Constant):
                words = "{} is a fixed number, where a variable belongs"
            for name in sorted(names - {source.of(node)}):
                yield source.swap(node, name, "wrong_variable", 7, words)
        if isinstance(node, ast.Name):
            for index in re.findall(r"for\s*\(\s*(\w+)", source.text[: source.span(node)[0]])[-2:]:
                words = "{} is the whole array, though the loop is at one element of it"
                yield source.swap(node, f"{source.of(node)}[{index}]", "index_missing", 6, words)
            for index in sorted(indices):
                words = "{} is the whole array, and lacks the index that picks its elements"
                yield source.swap(node, f"{source.of(node)}[{index}]", "index_missing", 6.5, words)
            for step in ("+ 1", "- 1"):
                yield source.swap(
                    node, f"{source.of(node)} {step}", "off_by_one", 7, "{} is off by one"
                )
        if isinstance(node, ast.BinOp) and re.fullmatch(r"\d+\s*/\s*\d+", source.of(node)):
            words = "{} divides two integers, and Stan drops the remainder"
            yield source.swap(node, f"1.0 * {source.of(node)}", "integer_division", 0, words)
        yield from _grafts(source, node, worked)
    yield from _statements(source, own)


def _follows_tilde(source: Source, node: ast.expr) -> bool:
    return source.text[: source.span(node)[0]].rstrip().endswith("~")


def _family(call: ast.AST) -> str:
    return SUFFIX.sub("", callee(call))


def _arguments(call: ast.Call) -> list[ast.expr]:
    """A distribution's parameters, without the value that it is of."""
    return call.args[1:] if re.search(r"_l\w+f$", callee(call)) else call.args


def _is_distribution(source: Source, call: ast.expr) -> bool:
    return bool(SUFFIX.search(callee(call))) or _follows_tilde(source, call)


def _calls(source: Source, call: ast.Call, worked: Source) -> Iterator[Edit]:
    name, family, (start, end) = callee(call), _family(call), source.span(call)

    def renamed(new: str, cost: float, words: str) -> Edit:
        return Edit(
            "wrong_function", cost, words, (start, end), (((start, start + len(name)), new),)
        )

    others = [node for node in worked.values if isinstance(node, ast.Call)]
    if not _is_distribution(source, call):
        words = f"the `{name}` in {{}} should not be there"
        if call.args:
            yield source.swap(call, source.of(call.args[0]), "extra_function", 3, words)
        functions = {callee(other) for other in others if not _is_distribution(worked, other)}
        for function in sorted(functions - {name}):
            yield renamed(function, 6, f"`{name}` is not the function that belongs in {{}}")
        return
    suffix = name.removeprefix(family)
    for link, takes in LINKS.items():
        if family.endswith(link):
            words = f"`{family}` takes {takes}, and {{}} gives it the plain value"
            yield renamed(family.removesuffix(link) + suffix, 3, words)
        elif re.match(r"poisson|binomial|bernoulli|neg_binomial|categorical", family):
            words = f"{{}} gives `{family}` {takes}, where it takes the plain value"
            yield renamed(family + link + suffix, 4, words)
    if suffix.startswith("_l"):
        words = "{} confuses the density, the lower tail and the upper tail"
        for ending in ("_lpdf", "_lcdf", "_lccdf"):
            yield renamed(family + ending, 3.5, words)
    own = _arguments(call)
    for other in (c for c in others if _is_distribution(worked, c)):
        theirs = _arguments(other)
        inside = (source.span(own[0])[0], source.span(own[-1])[1]) if own else (end - 1, end - 1)
        given = (inside, ", ".join(map(worked.of, theirs)))
        if _family(other).removeprefix("std_") == family.removeprefix("std_"):
            words = "{} is the right distribution, but its arguments are not the task's"
            changes = *renamed(_family(other) + suffix, 0, "").changes, given
            yield Edit("wrong_part", 9, words, (start, end), changes)
        else:
            words = f"{{}} is the wrong distribution: the task does not ask for `{family}` there"
            edit = renamed(_family(other) + suffix, 5, words)
            yield edit
            yield Edit("wrong_part", 8.5, words, (start, end), (*edit.changes, given))


def _grafts(source: Source, node: ast.expr, worked: Source) -> Iterator[Edit]:
    """A formula of the reference's, in place of one of the student's or joined to it."""
    parent = source.parents[node]
    words, size = "{} is not the formula that belongs there", len(list(ast.walk(node))) ** 0.5
    if isinstance(parent, ast.Call) and _is_distribution(source, parent):
        own = _arguments(parent)
        words = "{} is not the quantity that has this distribution"
        if node in own:
            place = f"{ORDINALS[own.index(node)]} " if len(own) > 1 else ""
            words = f"the {place}argument of `{_family(parent)}`, {{}}, is not the task's"
    elif source.text[source.span(node)[1] :].lstrip().startswith("~"):
        words = "{} is not the quantity that has this distribution"
    for other in worked.values:
        if isinstance(other, ast.Set | ast.Dict) or _follows_tilde(worked, other):
            continue
        outer = worked.parents[other]
        alike = _family(outer) == _family(parent) and type(outer) is type(parent)
        if not isinstance(other, ast.Constant) or not isinstance(node, ast.Constant):
            cost = 6 + size + (0 if alike else 3)
            yield source.swap(node, worked.of(other), "wrong_part", cost, words)
        if isinstance(outer, ast.BinOp) and not isinstance(parent, ast.Subscript):
            rest = outer.left if other is outer.right else outer.right
            fits = ast.dump(rest) == ast.dump(node)
            sign = worked.at(worked.between(outer.left, outer.right))
            kind = "a term" if sign in "+-" else "a factor"
            given = sorted(set(stan.NAME.findall(worked.of(other))))
            about = f", one that involves `{given[0]}`" if given else ""
            if not fits and isinstance(parent, ast.BinOp):
                continue
            cost = 3 if fits else 9
            new = f"{source.atom(node)} {sign} {worked.atom(other)}"
            yield source.swap(node, new, "missing_term", cost, f"{{}} lacks {kind}{about}")


def _statements(source: Source, own: Sequence[Statement]) -> Iterator[Edit]:
    loops = [(s, m) for s in own if (m := re.match(r"for\s*\(\s*(\w+)\s+in\s*(\w+)\s*:", s.text))]
    stated = [s for s in own if s.adds_density]
    for statement in stated:
        place = statement.start, statement.end - 1
        if len(stated) > 1:
            words = "{} is one statement too many: it counts something twice, or does not belong"
            yield Edit("extra_statement", 4, words, place, ((place, ""),))
        for header, loop in loops:
            if header.start < statement.start and loop[1] not in statement.names:
                once = (place[0], place[0]), f"if ({loop[1]} == {loop[2]}) "
                words = "{} is inside a loop, so it is counted once for each pass"
                yield Edit("inside_loop", 0, words, place, (once,))
    for branch, _, after in zip(own, own[1:], own[2:], strict=False):
        if branch.text.startswith("if") and not after.is_header:
            words = "{} is not under an `else`, so it runs whether or not the condition above holds"
            start = len(source.text[: after.start].rstrip("{ \n"))  # before any brace of its own
            place, before = (after.start, after.end - 1), (start, start)
            yield Edit("else_missing", 1, words, place, ((before, " else "),))
    for statement in own:
        if found := re.search(r"(?<=[\w\]] )\+?=(?!=)", statement.text):
            at = statement.start + found.start(), statement.start + found.end()
            new = "=" if found[0] == "+=" else "+="
            words = "{} " + ("adds to the old value" if new == "=" else "overwrites the old value")
            yield Edit("overwritten", 4, words, (statement.start, statement.end - 1), ((at, new),))
