"""An answer cell that can be run with edits, or with every value that it computes kept."""

import ast
import bisect
import contextlib
import copy
import importlib
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from autograde.assignment.slicing import needed, statement
from autograde.checker.observe import Case, Overrun, call
from autograde.checker.plain import MAX_NUMBERS, plain
from autograde.selfcheck.apart import within
from autograde.selfcheck.source import Edit, Source, edited
from course.stan.layout import blank

CRASHED = object()
FAILURES = (Exception, SystemExit, Overrun)
IMPORTED = {"special": "scipy.special", "stats": "scipy.stats", "math": "math", "pd": "pandas"}
LOOPS = (ast.For, ast.While, ast.comprehension)


class Fingerprint(NamedTuple):
    size: int
    total: str  # of the absolute values, to eight digits
    largest: str


@dataclass
class Trace:
    held: dict[ast.expr, Any] = field(default_factory=dict)  # first values, in order of time
    times: Counter[ast.expr] = field(default_factory=Counter)
    result: Any = CRASHED
    seconds: list[float] = field(default_factory=list)  # of each statement, and then of the call
    prints: dict[ast.expr, Fingerprint] = field(default_factory=dict)


def as_numbers(value: Any) -> np.ndarray | None:
    if isinstance(value, int | float | list | tuple) or hasattr(value, "dtype"):
        with contextlib.suppress(ValueError, TypeError, OverflowError):
            return np.asarray(value, dtype=float)
    return None


def fingerprint(value: Any) -> Fingerprint | None:
    """The same for the same numbers in any shape or order."""
    if (numbers := as_numbers(value)) is None or numbers.size > MAX_NUMBERS:
        return None
    finite = numbers[np.isfinite(numbers)]
    total, largest = np.abs(finite).sum(), finite.max(initial=-np.inf)
    return Fingerprint(numbers.size, f"{total:.8g}", f"{largest:.8g}")


def copied(value: Any) -> Any:
    """Of whatever code is likely to change in place."""
    if isinstance(value, np.random.Generator):
        return copy.deepcopy(value)
    return copy.copy(value) if isinstance(value, np.ndarray | list | dict) else value


def _imported(name: str) -> Any:
    return importlib.import_module(IMPORTED[name])


def essential(text: str, name: str, kept_results: dict[str, Any] | None = None) -> str:
    """With blanks for the statements that the answer does not depend on, such as prints.

    A cell that is slow gives `kept_results`, the variables that it left. Then its fits and loops
    are blanked too, with all before them, and their results stand.
    """
    source = Source(text)
    program = [statement(node) for node in source.body]
    kept = needed([name], program)
    if kept_results:
        functions = {node.name for node in source.body if isinstance(node, ast.FunctionDef)}
        for position in sorted(kept)[:-1]:
            made = [kept_results.get(variable, 0) for variable in program[position].changes]
            has_loop = any(isinstance(node, LOOPS) for node in ast.walk(source.body[position]))
            if has_loop or program[position].reads & functions or any(map(is_fit, made)):
                kept = {later for later in kept if later > position}
    for position, node in enumerate(source.body):
        if position not in kept:
            start, end = source.span(node)
            text = text[:start] + "0" + blank(text[start + 1 : end]) + text[end:]
    return text


def is_test(value: object) -> bool:
    return getattr(value, "dtype", None) == np.bool_


def is_fit(value: Any) -> bool:
    return as_numbers(value) is None and not (callable(value) or isinstance(value, dict | str))


class Program:
    def __init__(
        self, text: str, name: str, namespace: dict[str, Any], cells_own: Iterable[str] = ()
    ) -> None:
        """`cells_own` are variables that the cell sets, though the text may leave that out."""
        self.cells_own = set(cells_own)
        self.source, self.name, self.namespace = Source(text), name, namespace
        self.reads = {node.id for node in self.source.nodes if isinstance(node, ast.Name)}
        self.starts = [0, *(self.source.span(node)[0] for node in self.source.body[1:])]
        self.variables: dict[str, Any] = {}  # one dict throughout: it is its functions' globals
        given = {"np": np, "_imported": _imported, **namespace, "_seen": lambda _, value: value}
        self.before = [given]  # the variables before each statement that the trace reached

    def _copies(self, variables: dict[str, Any]) -> dict[str, Any]:
        return variables | {n: copied(variables[n]) for n in self.reads & variables.keys()}

    def _rewind(self, position: int, **more: Any) -> None:
        self.variables.clear()
        self.variables.update(self._copies(self.before[position]), **more)

    def _result(self, case: Case, repeats: int) -> Any:
        answer = self.variables[self.name]
        if repeats > 1:
            return call(answer, case, repeats)
        return plain(answer(*map(copied, case.values())) if case else answer)

    def first_changed(self, edits: Sequence[Edit]) -> int:
        """The statement from which the cell has to run again."""
        spans = [span for edit in edits for span, _ in edit.changes]
        # An insertion belongs to the statement that it follows.
        at = min((start - 1 if start == end else start for start, end in spans), default=0)
        return min(max(bisect.bisect(self.starts, at), 1), len(self.before)) - 1

    def run(
        self,
        edits: Sequence[Edit],
        case: Case,
        repeats: int,
        seconds: float,
        right: Callable[[int | str], Any] | None = None,
    ) -> Any:
        """The plain result, or CRASHED. `right` gives the values that grafts refer to."""
        first = 0 if case else self.first_changed(edits)
        try:
            with within(seconds):
                code = edited(self.source.text, edits)[self.starts[first] :]
                self._rewind(first, _right=right)
                exec(code, self.variables)
                return self._result(case, repeats)
        except FAILURES:
            return CRASHED

    def trace(
        self, case: Case, seconds: float, right: Callable[[int | str], Any] | None = None
    ) -> Trace:
        trace = Trace()

        def seen(index: int, value: Any) -> Any:
            node = self.source.values[index]
            trace.times[node] += 1
            if node not in trace.held:
                trace.held[node] = copied(value)
            return value

        del self.before[1:]
        self._rewind(0, _seen=seen, _right=right)
        began = time.process_time()
        try:
            with within(seconds):
                for node in self._watched(inside_functions=bool(case)).body:
                    began = time.process_time()
                    exec(compile(ast.Module([node], []), "<answer>", "exec"), self.variables)
                    trace.seconds.append(time.process_time() - began)
                    self.before.append(self._copies(self.variables))
                began = time.process_time()
                trace.result = self._result(case, 1)
        except FAILURES:
            pass
        trace.seconds.append(time.process_time() - began)
        trace.prints = {n: key for n, v in trace.held.items() if (key := fingerprint(v))}
        return trace

    def _watched(self, inside_functions: bool) -> ast.Module:
        """A copy of the tree in which every value passes through `_seen`."""
        tree = ast.parse(self.source.text)
        twins = dict(zip(self.source.nodes, ast.walk(tree), strict=True))
        index = {twins[node]: position for position, node in enumerate(self.source.values)}

        class Watch(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                if isinstance(node, ast.FunctionDef | ast.Lambda) and not inside_functions:
                    return node
                self.generic_visit(node)
                if node not in index:
                    return node
                arguments: list[Any] = [ast.Constant(index[node]), node]
                return ast.Call(ast.Name("_seen", ast.Load()), arguments, [])

        Watch().visit(tree)
        return ast.fix_missing_locations(tree)
