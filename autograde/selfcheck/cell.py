"""One run of an answer cell, and what it shows before the answer itself is looked at."""

import ast
import difflib
import functools
import linecache
import re
import warnings
from dataclasses import dataclass, field, replace
from typing import Any

from autograde.assignment.names import as_python, names, parse
from autograde.assignment.slicing import statement
from autograde.checker.diagnosis.stops import stopped
from autograde.checker.observe import Observation, Overrun, Request, quiet, stopped_by
from autograde.checker.stan.programs import program_in
from autograde.checker.verdict import Verdict, failed

STAN = re.compile(r"(?:\s*(?:#|//).*\n)*?\s*%%stan\b[ \t]*(\w*).*\n?")

LINES = re.compile(r"\blines? \d+((, | and )\d+)*")


@dataclass(frozen=True)
class Run:
    source: str
    before: dict[str, Any] = field(default_factory=dict)  # the old values of what it rebinds
    failure: Observation | None = None
    seconds: float = 0  # of processor time
    cell_id: str | None = None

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
        text = "\n".join(self.lines)
        return text if _is_python(text) else as_python(text)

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
        if parse(self.source):
            return sorted(names(self.source).defines)
        return ["".join(found) for found in re.findall(r"(?m)^def +(\w+)|^(\w+) *=", self.source)]

    def misspelling_of(self, name: str) -> str | None:
        folded = {other.casefold(): other for other in self.defines}
        close = difflib.get_close_matches(name.casefold(), folded, 1, cutoff=0.85)
        return folded[close[0]] if close and abs(len(close[0]) - len(name)) <= 2 else None

    def fault(self, name: str) -> Verdict | None:
        """Why this run did not give the answer a new value, if it did not."""
        if name not in self.defines and (self.misspelling_of(name) or not self.failure):
            return self._misnamed(name)
        if self.failure and self.failure.row <= self._last_line_to_set(name):
            return stopped(name, self.failure, Request())
        return None

    def _last_line_to_set(self, name: str) -> float:
        tree = parse(self.code)
        setting = [s for s in getattr(tree, "body", []) if name in statement(s).changes]
        return (setting[-1].end_lineno or 0) if setting else float("inf")

    def _misnamed(self, name: str) -> Verdict:
        other = self.misspelling_of(name) or (self.defines[0] if len(self.defines) == 1 else None)
        if not (other or getattr(parse(self.source), "body", True)):
            return Verdict("unattempted", f"The cell is empty. It should define `{name}`.")
        if not other:
            words = f"Your cell never defines `{name}`, the name that the check looks for."
            return failed(words, mistake="misnamed")
        words = f"Your cell defines `{other}`, but the check looks for `{name}`. Use that name."
        line = next((n for n, text in enumerate(self.lines, 1) if other in text), None)
        return replace(failed(words, mistake="misnamed"), line=line)


def _is_python(text: str) -> bool:
    """And so has no magics."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return bool(ast.parse(text))
    except (SyntaxError, ValueError):
        return False


def start(source: str, namespace: dict[str, Any]) -> Run:
    """For a cell that is about to run."""
    found = names(source)
    return Run(source, {n: namespace[n] for n in found.defines & found.reads if n in namespace})


def only_defines(source: str) -> bool:
    """Whether running the cell computes nothing."""
    body = getattr(parse(source), "body", [])
    harmless = ast.FunctionDef | ast.Import | ast.ImportFrom
    return bool(STAN.match(source)) or all(isinstance(node, harmless) for node in body)


def execute(run: Run, namespace: dict[str, Any]) -> Observation | None:
    """As a kernel would, but for magics other than `%%stan`. Returns how it failed, if it did."""
    if stan := STAN.match(run.source):
        namespace[stan[1]] = program_in(run.source[stan.end() :])
        return None
    file = f"<cell {hash(run.code):x}>"
    linecache.cache[file] = (len(run.code), None, run.code.splitlines(keepends=True), file)
    try:
        with quiet():
            exec(compile(run.code, file, "exec"), namespace)
    except (Exception, SystemExit, Overrun) as error:
        return stopped_by(error, [])
    return None
