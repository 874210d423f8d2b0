"""A valid Stan program's statements: where each stands, and which names it sets and reads."""

import functools
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from course.stan.layout import blank, blocks, closing, without_comments

NAME = re.compile(r"(?<![\w.])[A-Za-z]\w*+(?!\s*\()")  # a variable, a type or a keyword
HEADER = re.compile(r"(for|if|while|profile)\s*\(")
DENSITY = re.compile(r"\w+_lu?p[dm]f\s*\(")
BOUNDS = re.compile(r"<\s*(lower|upper|offset|multiplier)\s*=[^>]*>")


@dataclass(frozen=True)
class Statement:
    """One that ends in a semicolon, or the header of a loop or a branch."""

    block: str
    start: int
    text: str
    line: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_header(self) -> bool:
        return not self.text.endswith(";")

    @property
    def adds_density(self) -> bool:
        return "~" in self.text or bool(re.match(r"(target|jacobian)\s*\+=|\w+_lp\s*\(", self.text))

    @property
    def states_distribution(self) -> bool:
        return self.adds_density and ("~" in self.text or bool(DENSITY.search(self.text)))

    @property
    def equals(self) -> int | None:
        """The position in its text of the `=` that gives a value, if it gives one."""
        found = re.search(
            r"(?<![<>=!])=(?!=)", BOUNDS.sub(lambda bounds: blank(bounds[0]), self.text)
        )
        return found.start() if found and not self.is_header else None

    @functools.cached_property
    def names(self) -> frozenset[str]:
        return frozenset(NAME.findall(self.text))

    @functools.cached_property
    def sets(self) -> frozenset[str]:
        """The variables that it declares or assigns."""
        if self.is_header or self.adds_density or re.match(r"(break|continue)\b", self.text):
            return frozenset()
        bare, count = self.text, 1
        while count:
            bare, count = re.subn(r"\[[^][]*\]|\([^()]*\)|\{[^{}]*\}", " ", bare)
        parts = BOUNDS.sub(" ", bare).split(",")
        targets = (re.search(r"(\w+)\s*(\.?[-+*/]?=|;|$)", part) for part in parts)
        return frozenset(target[1] for target in targets if target)


@functools.lru_cache(maxsize=256)
def statements(text: str) -> tuple[Statement, ...]:
    """Those outside the `functions` block."""
    code = without_comments(text)
    return tuple(
        Statement(block, start, code[start:end], code.count("\n", 0, start) + 1)
        for block, body in blocks(text).items()
        if block != "functions"
        for start, end in _spans(code, body)
    )


def _spans(code: str, body: range) -> Iterator[tuple[int, int]]:
    between, end = re.compile(r"([\s{};]|else\b)*"), body.start
    while (start := between.match(code, end).end()) < body.stop:  # type: ignore[union-attr]
        header = HEADER.match(code, start)
        end = closing(code, header.end() - 1) if header else code.find(";", start) + 1 or body.stop
        yield start, end


def behind(names: Iterable[str], text: str) -> set[str]:
    """These names, and every name that their values are computed from."""
    found = set(names)
    computed = [s for s in statements(text) if s.block not in ("data", "parameters")]
    while more := {n for s in computed if s.sets & found for n in s.names} - found:
        found |= more
    return found


def reduced(text: str, kept: Collection[Statement], reference: str) -> str:
    """With only these statements and what they need, each on its own line as before.

    The parameters get the reference's bounds, since those also add to the density.
    """
    program = [s for s in statements(text) if not s.block.endswith("data")]
    needed = behind((n for s in program if s in kept or s.is_header for n in s.names), text)
    for s in (s for s in program if s.block != "parameters" and s not in kept):
        if s.adds_density or (s.sets and not s.sets & needed):
            text = text[: s.start] + blank(s.text[:-1]) + text[s.end - 1 :]
    own, theirs = (blocks(one).get("parameters", range(0)) for one in (text, reference))
    bounds = " ".join(without_comments(reference[theirs.start : theirs.stop]).split())
    return (
        text[: own.start] + bounds + "\n" * text.count("\n", own.start, own.stop) + text[own.stop :]
    )


def setting(name: str, text: str) -> list[Statement]:
    return [statement for statement in statements(text) if name in statement.sets]


def line_of(name: str, text: str) -> int | None:
    """Where a variable is last given a value, or else declared."""
    return max((statement.line for statement in setting(name, text)), default=None)
