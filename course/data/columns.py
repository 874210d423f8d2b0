"""Columns of numbers from a CSV file of any size. pandas parses it, a piece at a time."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course.data import notation, summary_rows
from course.data.tables import Table, TableError, read_table
from course.require import Array

SAMPLE = 2000  # the rows at each end in which decimal marks and labels are looked for
PIECE = 500_000  # cells
Positions = list[int] | NDArray[np.intp]  # of rows, counted from 0 under the header


class Column:
    """One column's numbers, with NaN where one is missing and infinity where there is text."""

    def __init__(self, table: Table, name: str, decimal: str | None) -> None:
        self.name, self.place, self.decimal = name, table.column(name), decimal
        self.pieces: list[Array] = []
        self.unreadable: dict[int, str] = {}  # the first few such cells, by position
        self.units: dict[str, int] = {}  # the first position of each

    def add(self, cells: pd.Series) -> None:
        if cells.dtype.kind in "fiu":  # pandas has read them all
            values = cells.to_numpy(float)
            units = {"": cells.first_valid_index()} if cells.count() else {}
        else:  # read each different text once
            codes, different = pd.factorize(cells.to_numpy(object), use_na_sentinel=False)
            texts = list(map(str, different))
            numbers = notation.values(texts, self.decimal)
            values, read = numbers[codes], np.flatnonzero(np.isfinite(numbers))
            found = notation.units(np.array(texts, object)[read].tolist())
            units = {unit: cells.index[np.argmax(codes == read[i])] for unit, i in found.items()}
        self.pieces.append(values)
        self.unreadable |= cells[np.isinf(values)].head(50).astype(str).to_dict()
        self.units = units | self.units

    def joined(self) -> Array:
        values, self.pieces = np.concatenate(self.pieces), []
        return values


def load(
    path: Path, names: list[str], missing: str, summaries: str, decimal: str | None
) -> dict[str, Array]:
    """See `course.data.load_columns`."""
    table = read_table(path, names, limit=SAMPLE)
    columns = [Column(table, name, decimal) for name in names]
    if decimal is None:
        _choose_marks(table, columns)
    filled, ends = _parse(table, columns)
    values = [column.joined() for column in columns]

    keep = filled.copy()
    found = [] if summaries == "keep" else summary_rows.find(ends, values, filled)
    if found and summaries == "stop":
        raise TableError(
            f"{_where(table, found)}: this looks like a total or another summary, not data. Remove "
            'it, or pass summaries="skip". If it is data, pass summaries="keep".'
        )
    keep[found] = False
    for column, numbers in zip(columns, values, strict=True):
        _require_numbers(table, column, np.flatnonzero(keep & np.isinf(numbers)), found)
    gaps = {
        name: np.flatnonzero(keep & np.isnan(numbers))
        for name, numbers in zip(names, values, strict=True)
    }
    places = [f"{_rows(table, rows)}, column {name}" for name, rows in gaps.items() if len(rows)]
    if places and missing == "stop":
        raise TableError(
            f"{path.name}, {'; '.join(places)}: the cell is empty or marked as missing. "
            'Fill it in, or pass missing="skip" to leave such rows out.'
        )
    for rows in gaps.values():
        keep[rows] = False
    if not keep.any():
        raise TableError(f"{path.name} has no rows with a number in {' and '.join(names)}.")
    return {name: values.pop(0)[keep] for name in names}  # pop frees each column once it is copied


def _choose_marks(table: Table, columns: list[Column]) -> None:
    records = [row for _, row in table.records()]
    in_file = set(notation.proven_marks({cell for row in records for cell in row}))
    usual = notation.usual_mark(table.delimiter, len(table.header))
    for column in columns:
        cells = [row[column.place] for row in records]
        column.decimal = notation.decimal_mark(cells, in_file, usual, table.delimiter)
        if column.decimal is None and (unclear := notation.unclear(cells)):
            number = next(n for n, row in table.records() if row[column.place] == unclear[0])
            place = f"{table.path.name}, row {number}, column {column.name}"
            raise TableError(f"{place}: {_two_ways(unclear[0])}")


def _parse(table: Table, columns: list[Column]) -> tuple[summary_rows.Mask, pd.DataFrame]:
    """Fill the columns. Return which rows hold anything, and the first and last of those."""
    width, filled = len(table.header), []
    head: list[pd.DataFrame] = []
    tail: list[pd.DataFrame] = []
    for piece in _pieces(table, columns):
        beyond = piece.iloc[:, width:].dropna(how="all")
        too_wide = beyond.index[~_is_blank(beyond)]
        if len(too_wide):
            raise table.too_wide(_row_number(table, too_wide[0]))
        piece = piece.iloc[:, :width]
        for column in columns:
            column.add(piece[column.place])
        # Only a row with no number in it can be empty, or the header over again.
        latest = np.array([column.pieces[-1] for column in columns])
        doubtful = piece[~np.isfinite(latest).any(axis=0)]
        is_header = (doubtful.astype(object).fillna("") == table.header).all(axis=1)
        filled.append(~piece.index.isin(doubtful.index[_is_blank(doubtful) | is_header]))
        rows = piece[filled[-1]]
        if not head:
            head = [rows.head(SAMPLE).copy()]
        tail = [*tail[-1:], rows.tail(SAMPLE).copy()]  # two, since the last piece may be short
    if not any(mask.any() for mask in filled):
        raise TableError(f"{table.path.name} has no rows under its header.")
    ends = pd.concat(part.astype(object) for part in head + tail).fillna("").astype(str)
    return np.concatenate(filled), ends[~ends.index.duplicated()]


def _pieces(table: Table, columns: list[Column]) -> Iterator[pd.DataFrame]:
    """The rows under the header. A column that is not plain numbers arrives as text."""
    usual = notation.usual_mark(table.delimiter, len(table.header))
    marks = {column.place: column.decimal or usual for column in columns}
    decimal = marks[columns[0].place]
    as_text = [place for place, mark in marks.items() if mark != decimal or mark == table.delimiter]
    other = "," if decimal == "." else "."
    grouped = (
        all(column.decimal for column in columns)
        and table.delimiter not in ".,"
        and notation.only_groups_thousands(other, table.path.read_bytes())
    )
    width = max(map(len, table.rows[table.header_index :])) + 1  # one over, to notice a stray cell
    try:
        with pd.read_csv(
            table.path,
            sep=table.delimiter,
            skiprows=table.header_index + 1,
            names=range(width),
            index_col=False,
            dtype=dict.fromkeys(as_text, object),
            decimal="." if decimal == table.delimiter else decimal,
            thousands=other if grouped else None,
            na_values=[""],
            keep_default_na=False,
            skip_blank_lines=False,
            encoding_errors="replace",
            low_memory=False,
            chunksize=max(SAMPLE, PIECE // width),
        ) as reader:
            yield from reader
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise table.too_wide(line[1]) from None
        raise TableError(f"{table.path.name} is not a readable CSV file: {error}") from None


def _is_blank(rows: pd.DataFrame) -> pd.Series:
    return rows.map(lambda cell: pd.isna(cell) or not str(cell).strip()).all(axis=1)


def _require_numbers(
    table: Table, column: Column, unreadable: Positions, left_out: list[int]
) -> None:
    if len(unreadable):
        cell = column.unreadable.get(unreadable[0], "the cell")
        problem = f"{cell!r} is not a number. Correct it, or empty it if the value is missing."
        if notation.proven_marks([cell]) or notation.unclear([cell]):
            problem = _two_ways(cell)
        raise TableError(f"{_where(table, unreadable)}, column {column.name}: {problem}")
    units = {unit: row for unit, row in column.units.items() if row not in left_out}
    if len(units) > 1:
        raise TableError(
            f"{_where(table, sorted(units.values()))}, column {column.name}: the units differ "
            f"({' and '.join(unit or 'none' for unit in units)}). Write every value in one unit."
        )


def _two_ways(cell: str) -> str:
    return (
        f"the mark in {cell!r} could stand for decimals or thousands. Write the whole column in "
        'one way, and say which mark is the decimal one with decimal="." or decimal=",".'
    )


def _where(table: Table, positions: Positions) -> str:
    return f"{table.path.name}, {_rows(table, positions)}"


def _rows(table: Table, positions: Positions) -> str:
    numbers = ", ".join(str(_row_number(table, position)) for position in positions[:20])
    more = f" and {len(positions) - 20:,} more" if len(positions) > 20 else ""
    return f"row {numbers}" if len(positions) == 1 else f"rows {numbers}{more}"


def _row_number(table: Table, position: int) -> int:
    """The number that a spreadsheet shows for a position under the header."""
    return table.header_index + 2 + position
