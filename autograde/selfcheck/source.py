"""An answer's text with its syntax tree, and small edits to it."""

import ast
import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Span = tuple[int, int]
LONGEST_QUOTE = 70  # characters
ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp)
SYMBOLS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
REDUCTIONS = {"sum", "mean", "prod", "max", "min", "std", "var", "argmax", "argmin", "cumsum"}
METHODS = REDUCTIONS | {"round", "astype", "ravel", "flatten", "reshape", "argsort", "any", "all"}


@dataclass(frozen=True)
class Edit:
    """A guess at a mistake, with the change that would undo it."""

    mistake: str
    cost: float  # how unlikely the guess is, roughly in bits
    words: str  # for the student: never the new code. "{}" stands for the code at `place`
    place: Span
    changes: tuple[tuple[Span, str], ...]

    @property
    def is_graft(self) -> bool:
        return any("_right(" in new for _, new in self.changes)

    def overlaps(self, other: "Edit") -> bool:
        pairs = itertools.product(self.changes, other.changes)
        return any((a[0] < b[1] and b[0] < a[1]) or a == b for (a, _), (b, _) in pairs)


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Every line keeps its number."""
    for (start, end), new in sorted((c for e in edits for c in e.changes), reverse=True):
        lost = "\n" * (text.count("\n", start, end) - new.count("\n"))
        new = f"{new[:-1]}{lost})" if new.endswith(")") else new + lost
        text = text[:start] + new + text[end:]
    return text


class Source:
    def __init__(self, text: str, tree: ast.AST | None = None) -> None:
        """A `tree` parsed from other text must have the positions of this."""
        self.text, self.tree = text, tree or ast.parse(text)
        self.lines = text.split("\n")
        self.starts = [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]
        self.nodes = list(ast.walk(self.tree))
        self.parents = {child: n for n in self.nodes for child in ast.iter_child_nodes(n)}
        self.body: list[ast.stmt] = getattr(self.tree, "body", [])
        self.arguments = [node.arg for node in self.nodes if isinstance(node, ast.arg)]
        self.span = functools.cache(self._span)

    def _span(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        def position(line: int, column: int) -> int:  # Python counts columns in bytes
            return self.starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

        return (
            position(node.lineno, node.col_offset),
            position(node.end_lineno or 0, node.end_col_offset or 0),
        )

    def at(self, span: Span) -> str:
        return self.text[span[0] : span[1]]

    def of(self, node: ast.expr | ast.stmt | ast.keyword) -> str:
        return self.at(self.span(node))

    def atom(self, node: ast.expr) -> str:
        """Its text, in brackets if it needs them to be an operand."""
        return self.of(node) if isinstance(node, ATOMS) else f"({self.of(node)})"

    def line_at(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def above(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def between(self, left: ast.expr, right: ast.expr) -> Span:
        """The operator between two operands."""
        start, end = self.span(left)[1], self.span(right)[0]
        gap = re.sub(r"#.*", lambda comment: " " * len(comment[0]), self.text[start:end])
        found = re.search(r"[^\s()\\]+", gap)
        assert found
        return start + found.start(), start + found.end()

    @functools.cached_property
    def values(self) -> list[ast.expr]:
        """The expressions that stand for a value: no targets, slices or names of functions."""
        return [node for node in self.nodes if isinstance(node, ast.expr) and self._is_value(node)]

    @functools.cached_property
    def variables(self) -> list[ast.Name]:
        """Each use of a variable as a value."""
        return [node for node in self.values if isinstance(node, ast.Name)]

    @functools.cached_property
    def feeds(self) -> dict[str, list[ast.expr]]:
        """For each variable that the code sets, the expressions that it gets its value from."""
        found = defaultdict(list)
        for node in self.nodes:
            match node:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    pairs = list(zip(targets, values, strict=False))
                case ast.Assign(targets, value):
                    pairs = [(target, value) for target in targets]
                case ast.AugAssign(target, _, value):
                    pairs = [(target, value)]
                case ast.For(target, value) | ast.comprehension(target, value):
                    pairs = [(target, value)]
                case ast.Expr(ast.Call(ast.Attribute(target, "append"), [value])):
                    pairs = [(target, value)]
                case _:
                    pairs = []
            for target, value in pairs:
                for name in ast.walk(getattr(target, "value", target)):
                    if isinstance(name, ast.Name):
                        found[name.id].append(value)
        return dict(found)

    @functools.cached_property
    def assigned(self) -> dict[ast.expr, str]:
        """Each expression that is the whole value of a variable, with that variable's name."""
        pairs = [(value, name) for name, values in self.feeds.items() for value in values]
        counts = Counter(value for value, _ in pairs)
        return {
            value: name
            for value, name in pairs
            if counts[value] == 1 and isinstance(self.parents[value], ast.Assign | ast.Tuple)
        }

    def _is_value(self, node: ast.expr) -> bool:
        parent = self.parents[node]
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return False
        if isinstance(node, ast.Slice | ast.Starred | ast.Lambda | ast.JoinedStr):
            return False
        if isinstance(node, ast.Tuple) and isinstance(parent, ast.Subscript):
            return False
        if isinstance(parent, ast.Call) and parent.func is node:
            return False
        unread = ast.JoinedStr | ast.arg | ast.pattern | ast.Raise | ast.Assert
        return not any(isinstance(outer, unread) for outer in self.above(node))

    def swap(self, node: ast.expr, new: str, mistake: str, cost: float, words: str) -> Edit:
        place = node
        if isinstance(node, ast.Name) and self._repeats[node.lineno, node.id] > 1:
            # The name alone would not say which of its uses is meant.
            around = (n for n in self.above(node) if not isinstance(n, ast.Attribute | ast.keyword))
            if isinstance(outer := next(around), ast.expr) and not isinstance(outer, ast.Set):
                place, words = outer, words.replace("{}", f"`{self.of(node)}` in {{}}", 1)
        return Edit(mistake, cost, words, self.span(place), ((self.span(node), f"({new})"),))

    @functools.cached_property
    def _repeats(self) -> Counter[tuple[int, str]]:
        return Counter((use.lineno, use.id) for use in self.variables)

    def around(self, outer: ast.expr, inner: ast.expr, new: str) -> str:
        """The text of `outer`, with something else in place of `inner`."""
        (start, end), (cut, resume) = self.span(outer), self.span(inner)
        return f"{self.text[start:cut]}({new}){self.text[resume:end]}"


def quoted(code: str, longest: int = LONGEST_QUOTE) -> str:
    code = " ".join(code.replace("`", "'").split())
    return f"`{code}`" if len(code) <= longest else f"`{code[: longest - 25]} … {code[-22:]}`"


def told(edit: Edit, source: Source, original: str) -> str:
    """The sentence for the student. It quotes nothing that an earlier edit put there."""
    code = source.at(edit.place)
    words = edit.words.replace("{}", quoted(code) if code in original else "the expression", 1)
    end = "" if words.endswith("?") else "."
    return f"In line {source.line_at(edit.place[0])}, {words}{end}"


def mending(changes: list[str]) -> str:
    """The hint that shows a repair."""
    return f"To mend your own code, {', and '.join(changes)}." if changes else ""


def symbol(node: ast.AST) -> str:
    return SYMBOLS.get(type(getattr(node, "op", None)), "")


def callee(node: ast.AST) -> str:
    """The last part of the name of the function that a call calls."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def subject(call: ast.expr) -> ast.expr | None:
    """What a call works on: `x` in both `np.sum(x)` and `x.sum()`."""
    if not isinstance(call, ast.Call):
        return None
    if isinstance(call.func, ast.Attribute) and call.func.attr in METHODS:
        owner = call.func.value
        if not (isinstance(owner, ast.Name) and owner.id in ("np", "numpy", "math", "statistics")):
            return owner
    return call.args[0] if call.args and not isinstance(call.args[0], ast.Starred) else None
