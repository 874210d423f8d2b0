"""The parts of a result, and the share of the points that the right ones earn."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from autograde.checker.compare import Comparison, agree, arranged
from autograde.checker.forms import form
from autograde.checker.observe import Case
from autograde.checker.plain import Frame, Series

Part = str | int  # a key, a label or a position
MOST_PARTS = 6  # a longer array is one thing, such as a curve


def share(right: Mapping[Any, float], weights: Mapping[Part, float]) -> float:
    """Each part weighs 1 unless `weights` says otherwise."""
    total = sum(weights.get(part, 1) for part in right)
    return sum(weights.get(part, 1) * right[part] for part in right) / total if total else 0


def parts_of(value: Any) -> dict[Part, Any]:
    match value:
        case dict():
            return value
        case Frame():
            return dict(value.columns.items())
        case Series():
            return dict(zip(value.rows, parts_of(value.values).values(), strict=False))
        case list() if len(value) <= MOST_PARTS:
            return dict(enumerate(value))
        case np.ndarray() if value.ndim == 1 and value.size <= MOST_PARTS:
            return dict(enumerate(map(np.asarray, value)))
    return {}


def right_parts(got: Any, expected: Any, case: Case, compare: Comparison) -> dict[Part, bool]:
    """Whether each part of the expected result is there and right."""
    wanted, yours = parts_of(expected), parts_of(arranged(got, expected))
    if isinstance(expected, Series) and form(got) == form(expected) and 0 in yours:
        yours = dict(zip(wanted, yours.values(), strict=True))
    if 0 in wanted and len(yours) != len(wanted):  # there is no telling which is which
        yours = {}
    numbers = expected.values if isinstance(expected, Series) else expected

    def is_right(part: Part) -> bool:
        if part not in yours or form(arranged(yours[part], wanted[part])) != form(wanted[part]):
            return False
        if not isinstance(numbers, np.ndarray):
            return agree(yours[part], wanted[part], case, compare)
        # A comparison may need the whole array, so the one number is put among right ones.
        mixed = np.array(list((wanted | {part: yours[part].reshape(())}).values()))
        return compare(mixed, numbers, case)

    return {part: is_right(part) for part in wanted}
