"""Finding the table in a CSV file as spreadsheets save it: any separator, a title, empty rows."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

MAX_BYTES = 200_000_000
HEADER_WITHIN = 50
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


class TableError(ValueError):
    """A file that cannot be read without guessing."""

    def _render_traceback_(self) -> list[str]:
        """In a notebook, show the message alone: Python's frames would only bury it."""
        return [f"TableError: {self}"]


def fold(text: str) -> str:
    """Text as it is compared: without regard to case or spacing."""
    return " ".join(text.split()).casefold()


@dataclass
class Table:
    """A file's cells as text, just as they came."""

    path: Path
    delimiter: str
    rows: list[list[str]]  # from the top of the file, with any title and empty rows
    header_index: int

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_index]

    def column(self, name: str) -> int:
        found = [i for i, title in enumerate(self.header) if fold(title) == fold(name)]
        if len(found) != 1:
            raise TableError(f"{self.path.name} has {len(found)} columns called {name}, not one.")
        return found[0]

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each row of data with its number in a spreadsheet, padded to the header's width."""
        for number, row in enumerate(self.rows[self.header_index + 1 :], self.header_index + 2):
            if any(cell.strip() for cell in row[len(self.header) :]):
                raise self.too_wide(number)
            if any(cell.strip() for cell in row) and row != self.header:
                row += [""] * (len(self.header) - len(row))
                yield number, row

    def too_wide(self, row: int | str) -> TableError:
        return TableError(
            f"{self.path.name}, row {row}: more cells than the header has. "
            f"A cell that contains {self.delimiter!r} needs quotes."
        )


def read_table(path: Path, columns: Sequence[str], limit: int | None = None) -> Table:
    """The table in `path` whose header row names all of `columns`, or its first `limit` rows."""
    if limit is None and path.stat().st_size > MAX_BYTES:
        raise TableError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
    wanted = set(map(fold, columns))
    candidates = [
        (row, delimiter, index)
        for delimiter in ";\t,|"
        for index, row in enumerate(_rows(path, delimiter, HEADER_WITHIN))
    ]
    headers = [found for found in candidates if wanted <= set(map(fold, found[0]))]
    if not headers:
        raise TableError(
            f"{path.name} has no header row with {' and '.join(columns)}. "
            + _columns_found([row for row, _, _ in candidates], wanted)
        )
    _, delimiter, index = max(headers, key=lambda found: len(found[0]))
    return Table(path, delimiter, _rows(path, delimiter, limit), index)


def _columns_found(rows: list[list[str]], wanted: set[str]) -> str:
    """The names in the likeliest header: it has most of those wanted, and then most words."""

    def likeness(row: list[str]) -> tuple[int, int]:
        words = [cell for cell in row if cell.strip().lstrip('"(_')[:1].isalpha()]
        return len(wanted & set(map(fold, row))), len(words)

    titles = [" ".join(cell.split()) for cell in max(rows, key=likeness, default=[])]
    names = ", ".join(filter(None, titles))
    if names and names.isprintable():
        return f"Its columns seem to be: {names[:1000]}."
    return "Check the column names, and that it was saved as CSV UTF-8."


def _rows(path: Path, delimiter: str, limit: int | None) -> list[list[str]]:
    # surrogateescape keeps bytes that are not UTF-8, so that they can be written back unchanged.
    with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        try:
            return list(islice(csv.reader(file, delimiter=delimiter), limit))
        except csv.Error as error:
            raise TableError(f"{path.name} is not a readable CSV file: {error}.") from None
