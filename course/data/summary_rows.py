"""Telling rows of totals, means and the like from rows of data.

A row gives itself away by its label, by standing apart from the others, or by its arithmetic.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from course.data.tables import fold
from course.require import Array

Mask = NDArray[np.bool_]
EDGE = 10  # summaries other than subtotals lie this near the top or the bottom
TOTAL = re.compile(r"(.+ )?(sub-?)?totals?|sum|summe|gesamt|insgesamt|somme|totale|totaal")
AVERAGE = re.compile(r"(overall |grand )?(mean|average|avg|median)|mittelwert|moyenne")
# These are also people, states and answers, so they need the arithmetic to agree.
STATISTIC = re.compile(
    r"(total|sum|mean|average|std|st\.? ?dev|standard)\b.*|sd|se|sem|var(iance)?"
    r"|(min|max)(imum)?|range|count|n|all|overall"
)


@dataclass
class Others:
    """The numbers of one column that a row might summarise."""

    column: Array
    rows: Mask

    @cached_property
    def values(self) -> Array:
        return self.column[self.rows & np.isfinite(self.column)]

    def has_statistic(self, value: float) -> bool:
        """Whether the value is one of their usual statistics, perhaps rounded."""
        x = self.values
        if len(x) < 2:
            return False
        sd = x.std(ddof=1)
        spreads = [sd, sd**2, x.std(), sd / np.sqrt(len(x)), np.ptp(x)]
        exact = np.array([x.sum(), x.mean(), np.median(x), x.min(), x.max(), len(x), *spreads])
        rounded = [exact.round(digits) for digits in range(16)]
        return bool(np.isclose(value, rounded, rtol=1e-3, atol=0).any())

    def has_sum(self, value: float, tolerance: float = 1e-9) -> bool:
        return bool(abs(value - self.values.sum()) <= tolerance * abs(value))

    def dwarfed_by(self, value: float, factor: float) -> bool:
        return len(self.values) > 2 and bool(abs(value) > factor * np.abs(self.values).max())


def find(ends: pd.DataFrame, columns: list[Array], filled: Mask) -> list[int]:
    """The positions of the summary rows, among those that are `filled` in the numeric `columns`.

    `ends` has all the cells of the table's first and last rows as text, indexed by position.
    """
    clues = _clues(ends, filled)
    data = filled.copy()
    data[clues.index[clues["total"]]] = False
    for towards_an_end in (clues, clues.iloc[::-1]):
        edge = towards_an_end.tail(min(EDGE, len(clues) // 2))
        data[_at_edge(edge, columns, data)] = False
    return [int(row) for row in np.flatnonzero(filled & ~data)]


def _clues(ends: pd.DataFrame, filled: Mask) -> pd.DataFrame:
    """What each row's looks suggest."""
    cells = ends.map(lambda cell: fold(cell).rstrip(":."))
    words = set(cells.to_numpy().flat)
    total, average, statistic = (
        cells.isin(list(filter(pattern.fullmatch, words)))
        for pattern in (TOTAL, AVERAGE, STATISTIC)
    )
    once = cells.apply(lambda column: ~column.duplicated(keep=False))  # or "Average" is a rating

    # A row stands apart if it lacks what all inner rows have, or follows a rare empty row.
    inner = slice(EDGE, -EDGE) if len(cells) > 3 * EDGE else slice(1, max(2, len(cells) // 2))
    traits = pd.concat([cells != "", cells.map(lambda cell: cell[:1].isdigit())], axis=1)
    lacking = ~traits.loc[:, traits.iloc[inner].all().to_numpy()].all(axis=1)
    after_gap = np.flatnonzero(~filled[:-1] & filled[1:]) + 1
    return pd.DataFrame(
        {
            "total": total.loc[:, ~total.all()].any(axis=1),  # in every row, it is a name
            "average": (average & once).any(axis=1),
            "statistic": (statistic & once).any(axis=1),
            "apart": lacking | cells.index.isin(after_gap if len(after_gap) < 3 else []),
        }
    )


def _at_edge(edge: pd.DataFrame, columns: list[Array], data: Mask) -> list[int]:
    """The summaries among the rows at one end, which are listed from the inside outwards."""
    inside = data.copy()
    inside[edge.index] = False
    sums = [column.sum(where=inside & np.isfinite(column)) for column in columns]
    for row, clue in edge.iterrows():
        numbers = np.array([column[row] for column in columns])
        if clue.any() or np.isclose(sums, numbers, rtol=0.01, atol=0).any():
            others = [Others(column, inside) for column in columns]
            if found := _starting_block(edge.loc[row:], others):
                return found
        if data[row]:
            inside[row] = True
            sums += np.nan_to_num(numbers, posinf=0, neginf=0)
    return []


def _starting_block(block: pd.DataFrame, others: list[Others]) -> list[int]:
    """The block's summary rows, if its first row is one."""

    def cells(row: int) -> list[tuple[Others, float]]:
        return [(each, each.column[row]) for each in others if np.isfinite(each.column[row])]

    def is_statistic(row: int) -> bool:
        return bool(cells(row)) and all(each.has_statistic(value) for each, value in cells(row))

    first, clue, rows = block.index[0], block.iloc[0], list(block.index)
    numbers = cells(first)
    # Data hardly ever hold a huge value that is also the sum. 512 after 1, 2, 4, ... is not huge.
    if any(each.dwarfed_by(value, 2.5) and each.has_sum(value, 0.005) for each, value in numbers):
        return rows
    # A lesser sum must be exact in every column, with enough numbers to rule out chance.
    summed = (
        all(each.has_sum(value) for each, value in numbers)
        and any(each.dwarfed_by(value, 1) or value % 1 for each, value in numbers)
        and sum(len(each.values) for each, _ in numbers) >= 6
    )
    # A rating or a 0 or 1 often equals the median or the maximum by chance.
    commonplace = all(value % 1 == 0 and value in each.values for each, value in numbers)
    complete = len(numbers) == len(others)  # or its gap is all that sets it apart
    suspect = clue["statistic"] or (clue["apart"] and complete and not commonplace)
    named = clue["total"] or clue["average"]
    if not (named or summed or (suspect and is_statistic(first))):
        return []
    if all(block.loc[row].any() or is_statistic(row) for row in rows):
        return rows
    return [first] if named else []
