"""Joining code that was split across cells in the middle of a statement."""

import ast
import dataclasses
import re
import textwrap

from autograde.assignment.cells import STAN_LINE, Cell
from autograde.assignment.names import parse

LONGEST_SPLIT = 8  # pieces


def rejoin(cells: list[Cell]) -> list[Cell]:
    """A Stan program counts as one statement."""
    joined: list[Cell] = []
    position = 0
    while position < len(cells):
        cell, taken = cells[position], 1
        for count in range(2, LONGEST_SPLIT + 1):
            pieces = cells[position : position + count]
            labels = {piece.name for piece in pieces} - {""}
            if len(pieces) < count or len(labels) > 1 or {p.kind for p in pieces} != {"code"}:
                break
            if not _continues(cell.source, pieces[-1].source):
                break
            source = "\n".join(piece.source for piece in pieces)
            if parse(source) and not _stand_alone(pieces):
                labelled = next((piece for piece in pieces if piece.name), cell)
                cell, taken = dataclasses.replace(labelled, source=source), count
        joined.append(cell)
        position += taken
    return joined


def _continues(code: str, more: str) -> bool:
    if more.lstrip().startswith("%%"):
        return False
    if STAN_LINE.match(code):
        bare = re.sub(r"//.*", "", code)
        opens_block = re.match(r"(\s|//.*\n)*[a-z ]+\{", more)
        return bool(
            bare.count("{") > bare.count("}") or opens_block or more.lstrip().startswith("//")
        )
    return parse(code) is None or bool(
        re.match(r"(\s*\n)*([ \t]+\S|(else|elif|except|finally)\b)", more)
    )


def _stand_alone(pieces: list[Cell]) -> bool:
    """IPython runs a cell that is merely indented, so a new one of that kind continues nothing."""
    last = parse(textwrap.dedent(pieces[-1].source))
    if last is None or not parse(pieces[0].source) or pieces[0].source.lstrip().startswith("%%"):
        return False
    returns = any(isinstance(node, ast.Return | ast.Yield) for node in ast.walk(last))
    return not returns and not (pieces[0].name and pieces[0].name == pieces[-1].name)
