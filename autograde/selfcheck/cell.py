"""One run of an answer cell, and what it shows before the answer itself is looked at."""

import ast
import asyncio
import difflib
import functools
import linecache
import re
import textwrap
import time
from dataclasses import dataclass, field, replace
from typing import Any

from autograde.assignment.cells import STAN_LINE
from autograde.assignment.ipython_syntax import as_python
from autograde.assignment.names import names, parse, top_level
from autograde.assignment.slicing import statement
from autograde.checker.diagnosis.stops import stopped
from autograde.checker.observe import Observation, Overrun, Request, quiet, stopped_by
from autograde.checker.stan.programs import program_in
from autograde.checker.verdict import Verdict, failed

STAN = re.compile(STAN_LINE.pattern + r"%%stan[ \t]*(\w*).*\n?")

LINES = re.compile(r"\blines? \d+((, | and )\d+)*")


@dataclass(frozen=True)
class Run:
    source: str
    before: dict[str, Any] = field(default_factory=dict)  # the old values of what it rebinds
    failure: Observation | None = None
    seconds: float = 0  # of processor time
    cell_id: str | None = None
    bound: frozenset[str] = frozenset()  # the variables that it gave new values
    held: dict[str, int] = field(default_factory=dict)  # while it runs: which object each had
    began: float = 0

    @property
    def skipped(self) -> int:
        """How many of the cell's lines come before the one that Python or Stan calls line 1."""
        stan = STAN.match(self.source)
        lead = stan[0].rstrip() if stan else self.source[: -len(self.source.lstrip())]
        return lead.count("\n")

    @property
    def lines(self) -> list[str]:
        """From that line on."""
        return self.source.split("\n")[self.skipped :]

    @functools.cached_property
    def code(self) -> str:
        return as_python(textwrap.dedent("\n".join(self.lines)))

    def placed(self, verdict: Verdict) -> Verdict:
        """With its lines counted as the editor counts them, and the faulty one quoted."""

        def shifted(place: re.Match[str]) -> str:
            return re.sub(r"\d+", lambda number: str(int(number[0]) + self.skipped), place[0])

        if not verdict.line or verdict.line > len(self.lines):
            return replace(verdict, line=None)
        line, text = verdict.line + self.skipped, self.lines[verdict.line - 1].strip()
        details = {f"Line {line}": text} | verdict.details
        if details.get("Your code", "").endswith(text):
            details.pop("Your code", None)
        message, edit = (LINES.sub(shifted, words) for words in (verdict.message, verdict.edit))
        return replace(verdict, message=message, edit=edit, line=line, details=details)

    @property
    def defines(self) -> list[str]:
        """Even if it is not valid Python."""
        if stan := STAN.match(self.source):
            return [stan[1]]
        if parse(self.code):
            return sorted(names(self.code).defines)
        return [
            "".join(found) for found in re.findall(r"(?m)^def +(\w+)|^(\w+) *=(?!=)", self.source)
        ]

    def misspelling_of(self, name: str) -> str | None:
        folded = {other.casefold(): other for other in self.defines}
        close = difflib.get_close_matches(name.casefold(), folded, 1, cutoff=0.85)
        return folded[close[0]] if close and abs(len(close[0]) - len(name)) <= 2 else None

    def fault(self, name: str) -> Verdict | None:
        """Why this run did not give the answer a new value, if it did not."""
        if name in self.bound and not self.shows(name):
            return None
        if name not in self.defines and (self.misspelling_of(name) or not self.failure):
            return self._misnamed(name)
        body = top_level(self.code)
        ends = [node.end_lineno or 0 for node in body if name in statement(node).changes]
        if self.failure and not (ends and self.failure.rows and self.failure.rows[0] > ends[-1]):
            return stopped(name, self.failure, Request())
        return None

    def shows(self, name: str) -> bool:
        """Whether the answer is set by the cell's own lines, and not by `%run` or a cell magic."""
        is_magic = self.source.lstrip().startswith("%%") and not STAN.match(self.source)
        return name in self.defines and not is_magic

    def ended(self, namespace: dict[str, Any], failure: Observation | None) -> "Run":
        bound = frozenset(n for n, value in namespace.items() if self.held.get(n) != id(value))
        seconds = time.process_time() - self.began
        return replace(self, failure=failure, bound=bound, held={}, seconds=seconds)

    def _misnamed(self, name: str) -> Verdict:
        other = self.misspelling_of(name) or (self.defines[0] if len(self.defines) == 1 else None)
        if not other and parse(self.source) and not top_level(self.source):
            return Verdict("unattempted", f"The cell is empty. It should define `{name}`.")
        if not other:
            words = f"Your cell never defines `{name}`, the name that the check looks for."
            return failed(words, mistake="misnamed")
        words = f"Your cell defines `{other}`, but the check looks for `{name}`. Use that name."
        line = next((n for n, text in enumerate(self.lines, 1) if other in text), None)
        return replace(failed(words, mistake="misnamed"), line=line)


def start(source: str, namespace: dict[str, Any], cell_id: str | None = None) -> Run:
    """For a cell that is about to run."""
    found, held = names(source), {name: id(value) for name, value in namespace.items()}
    before = {name: namespace[name] for name in found.defines & found.reads & held.keys()}
    return Run(source, before, cell_id=cell_id, held=held, began=time.process_time())


def only_defines(source: str) -> bool:
    """Whether running the cell computes nothing."""
    body = top_level(textwrap.dedent(source))
    harmless = ast.FunctionDef | ast.Import | ast.ImportFrom
    return bool(STAN.match(source)) or all(isinstance(node, harmless) for node in body)


def execute(run: Run, namespace: dict[str, Any]) -> Observation | None:
    """As a kernel would, but for magics other than `%%stan`. Returns how it failed, if it did."""
    if stan := STAN.match(run.source):
        namespace[stan[1]] = program_in(run.source[stan.end() :])
        return None
    file = f"<cell {hash(run.code):x}>"
    linecache.cache[file] = (len(run.code), None, run.code.splitlines(keepends=True), file)
    if "display" in names(run.code).needs:
        namespace.setdefault("display", lambda *_, **__: None)  # a kernel has it built in
    try:
        with quiet():
            code = compile(run.code, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            if awaited := eval(code, namespace):
                asyncio.run(awaited)
    except (Exception, SystemExit, Overrun) as error:
        return stopped_by(error, [])
    return None
