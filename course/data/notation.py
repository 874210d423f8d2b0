"""How a cell spells its number: the decimal mark, thousands, a unit, or a word such as TRUE."""

import re
from collections.abc import Iterable

import numpy as np

from course.require import Array

MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"]
WORDS = {"true": "1", "false": "0", "yes": "1", "no": "0"}
UNIT = re.compile(r"[%€$£¥]")
SPACE = re.compile(r"[\t\r\u00a0\u202f'’]")  # as between the thousands of 1 000 or 1'000
PATTERNS = {
    decimal: re.compile(
        rf"[+-]?(?=[{decimal}]?\d)(\d*|[1-9]\d{{0,2}}([{other} ]\d{{3}})+)"
        rf"([{decimal}]\d*)?([eE][+-]?\d+)?"
    )
    for decimal, other in (".,", ",.")
}


def _bare(text: str) -> str:
    return UNIT.sub("", SPACE.sub(" ", text.replace("−", "-")))


def units(cells: list[str]) -> dict[str, int]:
    """Each unit that the cells have, which may be none, and the first cell to have it."""
    if not UNIT.search("".join(cells)):
        return {"": 0} if cells else {}
    found = ["".join(UNIT.findall(cell)) for cell in cells]
    return {unit: found.index(unit) for unit in set(found)}


def values(cells: list[str], decimal: str | None) -> Array:
    """The number in each cell. It is NaN if missing, and infinite if there is something else.

    With no decimal mark, only a number that needs none can be read. For speed, the cells are
    worked on together, as the lines of one text.
    """
    if not cells:
        return np.empty(0)
    text = _bare("\n".join(cells))
    if text.count("\n") >= len(cells):  # a cell has a line break of its own
        return values([cell.replace("\n", " ") for cell in cells], decimal)
    number = PATTERNS[decimal].pattern if decimal else r"[+-]?\d+"
    text = re.sub(rf"(?m)^(?! *{number} *$).*$", lambda other: _not_a_number(other[0]), text)
    thousands = "." if decimal == "," else ","
    text = text.replace(thousands, "").replace(" ", "").replace(",", ".")
    return np.array(text.split("\n"), dtype=float)


def _not_a_number(cell: str) -> str:
    return "nan" if cell.strip() in MISSING else WORDS.get(cell.strip().casefold(), "inf")


def _possible_marks(cell: str) -> str:
    """The decimal marks under which this is a number: "." for 1.5, but ".," for 1.500 or 15."""
    text = _bare(cell).strip()
    return "".join(mark for mark, pattern in PATTERNS.items() if pattern.fullmatch(text))


def proven_marks(cells: Iterable[str]) -> list[str]:
    """The decimal mark of each cell that can be read in only one way."""
    return [marks for marks in map(_possible_marks, cells) if len(marks) == 1]


def unclear(cells: Iterable[str]) -> list[str]:
    """The cells that are different numbers under the two marks."""
    return [cell for cell in cells if re.search("[.,]", cell) and len(_possible_marks(cell)) == 2]


def only_groups_thousands(mark: str, content: bytes) -> bool:
    """Whether each `mark` in a file stands as in 12.345.678. pandas would drop it anywhere."""
    leading_zero = "|".join(rf"(?<=(?<![\d{mark}])0\d{{{more}}}.)" for more in range(3))
    misplaced = rf"[{mark}](?:(?!\d{{3}}(?!\d))|(?<!\d.)|(?<=\d{{4}}.)|{leading_zero})"
    return not re.search(misplaced.encode(), content)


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
    hundreds = any(re.fullmatch(r"[+-]?\d{3}", _bare(cell).strip()) for cell in column)
    if unclear(column) and only_usual and not hundreds and in_file != {delimiter}:
        return usual
    return None
