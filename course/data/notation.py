"""How a cell spells its number: the decimal mark, thousands, a unit, or a word such as TRUE."""

import math
import re
from collections.abc import Iterable

MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"]
WORDS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
UNIT = re.compile(r"[%€$£¥]")
SPELLING = str.maketrans("−\u00a0\u202f'’", "-    ")  # a space can stand between thousands
PATTERNS = {
    decimal: re.compile(
        rf"[+-]?(?=[{decimal}]?\d)(\d*|[1-9]\d{{0,2}}([{other} ]\d{{3}})+)"
        rf"([{decimal}]\d*)?([eE][+-]?\d+)?"
    )
    for decimal, other in (".,", ",.")
}


def _bare(cell: str) -> str:
    return UNIT.sub("", cell.translate(SPELLING)).strip()


def unit(cell: str) -> str:
    return "".join(UNIT.findall(cell))


def value(cell: str, decimal: str | None) -> float:
    """The number in a cell. It is NaN if missing, and infinite if there is something else.

    With no decimal mark, only a number that needs none can be read.
    """
    text = _bare(cell)
    if cell.strip() in MISSING:
        return math.nan
    if decimal is None and ("." in text or "," in text):
        return math.inf
    if not PATTERNS[decimal or "."].fullmatch(text):
        return WORDS.get(text.casefold(), math.inf)
    thousands = "." if decimal == "," else ","
    return float(text.replace(thousands, "").replace(" ", "").replace(",", "."))


def _possible_marks(cell: str) -> str:
    """The decimal marks under which this is a number: "." for 1.5, but ".," for 1.500 or 15."""
    text = _bare(cell)
    return "".join(mark for mark, pattern in PATTERNS.items() if pattern.fullmatch(text))


def proven_marks(cells: Iterable[str]) -> list[str]:
    """The decimal mark of each cell that can be read in only one way."""
    return [marks for marks in map(_possible_marks, cells) if len(marks) == 1]


def unclear(cells: Iterable[str]) -> list[str]:
    """The cells that are different numbers under the two marks."""
    return [cell for cell in cells if re.search("[.,]", cell) and len(_possible_marks(cell)) == 2]


def usual_mark(delimiter: str, width: int) -> str:
    """Spreadsheets separate cells with semicolons where the comma marks decimals."""
    return "," if delimiter == ";" and width > 1 else "."


def decimal_mark(column: list[str], in_file: set[str], usual: str, delimiter: str) -> str | None:
    """A column's decimal mark, if it or the marks proven in the rest of its file settle it."""
    if own := proven_marks(column):
        return max(".,", key=own.count)
    if len(in_file) == 1 and in_file != {delimiter}:  # between commas, "1,2" may be a list
        return next(iter(in_file))
    only_usual = all(usual in cell for cell in unclear(column))
    # 861 beside 1.687 and 1.815 suggests thousands, whatever is usual.
    hundreds = any(re.fullmatch(r"[+-]?\d{3}", _bare(cell)) for cell in column)
    if unclear(column) and only_usual and not hundreds and in_file != {delimiter}:
        return usual
    return None
