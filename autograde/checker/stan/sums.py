"""Rewriting a Stan program so that each density has a statement of its own, on the same line."""

import itertools
import re

from autograde.checker.stan import statements as stan
from course.stan.layout import closing, without_comments

BRACKET_OR_SIGN = re.compile(r"[(\[]|(?<=[\w)\]])(?<!\de)\s*[-+]")  # a sign between two terms


def with_sums_apart(text: str, every_term: bool = False) -> str:
    """`target += a + b` is split before each further density, or else before every term."""
    for statement in reversed(stan.statements(text)):
        if not (lead := re.match(r"target\s*\+=", statement.text)) or "?" in statement.text:
            continue
        formula, cuts, at = statement.text[lead.end() :], [0], 0
        while found := BRACKET_OR_SIGN.search(formula, at):
            if found[0] in "([":
                at = closing(formula, found.start())
                continue
            at = found.end()
            follows_density = stan.DENSITY.search(formula, cuts[-1], at)
            if every_term or (follows_density and stan.DENSITY.match(formula[at:].lstrip())):
                cuts.append(at - 1)
        if len(cuts) > 1:
            pieces = (formula[a:b] for a, b in itertools.pairwise([*cuts, -1]))
            apart = " ".join(f"target += {piece};" for piece in pieces)
            text = f"{text[: statement.start]}{{ {apart} }}{text[statement.end :]}"
    return text


def without_totals(text: str) -> str:
    """What is added up in a variable for `target += total` is added to `target` at once."""
    for name in re.findall(r"target\s*\+=\s*([A-Za-z]\w*)\s*;", without_comments(text)):
        uses = [statement for statement in stan.statements(text) if name in statement.names]
        adding = rf"(real\s+{name}\s*=?|{name}\s*\+?=|target\s*\+=\s*{name})"
        leads = [re.match(adding, statement.text) for statement in uses]
        is_plain = all(len(re.findall(rf"\b{name}\b", use.text)) == 1 for use in uses)
        if all(leads) and is_plain and all(use.block == "model" for use in uses):
            for use, lead in reversed(list(zip(uses, leads, strict=True))):
                rest = use.text[lead.end() if lead else 0 :]
                new = rest if rest.strip() == ";" else f"target += {rest}"
                text = text[: use.start] + new + text[use.end :]
    return text
