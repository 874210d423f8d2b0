"""Answers as plain data: None, text, float arrays, the classes below, and lists and dicts of these.

Only this form leaves a student's process, as JSON, so reading it runs none of their code.
"""

import base64
import json
import numbers
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from course.require import Array

MAX_NUMBERS = 2_000_000
LEVELS = np.array([0.001, 0.02, 0.11, 0.27, 0.73, 0.89, 0.98, 0.999])


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that has no plain form. It equals nothing."""

    what: str


@dataclass(frozen=True)
class Series:
    values: Any
    rows: list[str]


@dataclass(frozen=True)
class Frame:
    columns: dict[str, Any]
    rows: list[str]  # empty if they are only numbered


@dataclass(frozen=True)
class Distribution:
    """Known by what it does, so that `expon(scale=2)` is `gamma(1, scale=2)`."""

    label: str
    median: Array
    offsets: Array  # of the quantiles at LEVELS, from the median
    shares: Array  # below each of those quantiles, which tells discrete distributions apart


CLASSES = {kind.__name__: kind for kind in (Opaque, Series, Frame, Distribution)}


def plain(value: Any) -> Any:
    """Lists, tuples, Series and NumPy scalars of the same numbers all give the same array."""
    if value is None or isinstance(value, (str, *CLASSES.values())):
        return value
    if value is ...:
        return Opaque("`...`, the placeholder")
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "iloc"):
        return _table(value)
    if hasattr(value, "dist") and hasattr(value, "ppf"):
        return _distribution(value)
    if isinstance(value, Iterator | range):
        value = list(islice(value, MAX_NUMBERS + 1))
    if isinstance(value, list | tuple | numbers.Number) or hasattr(value, "__array__"):
        return _sequence(value)
    return Opaque(f"a `{type(value).__name__}`")


def _sequence(value: Any) -> Any:
    is_list = isinstance(value, list | tuple)
    if is_list and any(hasattr(item, "columns") for item in value[:100]):
        return [plain(item) for item in value]
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        return [plain(item) for item in value]
    if array.size > MAX_NUMBERS:
        return Opaque(f"an array of {array.size:,} values")
    if array.dtype.kind in "biuf" or all(map(_is_real, array.flat)):
        return array.astype(float)
    if is_list or (array.ndim and array.dtype.kind in "OUT"):
        return [plain(item) for item in value]
    return Opaque(f"a `{type(value).__name__}`")


def _is_real(item: object) -> bool:
    return isinstance(item, numbers.Number) and not isinstance(item, complex)


def _table(table: Any) -> Any:
    """Rows are taken by their labels, or in order if they have only row numbers."""
    index = table.index
    is_default = (getattr(index, "start", None), getattr(index, "step", None)) == (0, 1)
    numbered = is_default or (table.ndim == 2 and index.dtype.kind in "iu")
    named = index.is_unique and (index.name is not None or not numbered)
    rows = [f"{row:.12g}" if isinstance(row, float) else str(row) for row in index if named]
    if table.ndim == 2:
        return Frame({str(name): plain(column.to_numpy()) for name, column in table.items()}, rows)
    return Series(plain(table.to_numpy()), rows) if rows else plain(table.to_numpy())


def _distribution(frozen: Any) -> Distribution:
    median = np.asarray(frozen.median(), dtype=float)
    quantiles = frozen.ppf(LEVELS.reshape(-1, *[1] * median.ndim))
    given = [np.array2string(np.asarray(value), threshold=6) for value in frozen.args]
    given += [f"{name}={np.round(value, 6)}" for name, value in frozen.kwds.items()]
    label = f"{frozen.dist.name}({', '.join(given)})"
    return Distribution(label, median, quantiles - median, frozen.cdf(quantiles))


def unlabelled(value: Any) -> Any:
    """With each Series and each frame of numbers as the array that NumPy would make of it."""
    match value:
        case Series():
            return value.values
        case Frame(columns) if columns and all(isinstance(c, np.ndarray) for c in columns.values()):
            return np.column_stack(list(columns.values()))
        case Frame():
            return value.columns
        case dict():
            return {key: unlabelled(item) for key, item in value.items()}
        case list():
            return plain([unlabelled(item) for item in value])
    return value


def parts(value: Any) -> list[Any]:
    """Everything in a plain value that is compared, with a dict's in the order of its keys."""
    match value:
        case Series():
            return parts(value.values)
        case Frame():
            return [" ".join(value.rows), *parts(value.columns)]
        case Distribution():
            return [value.median, value.offsets, value.shares]
        case dict():
            return parts([value[key] for key in sorted(value)])
        case list():
            return [part for item in value for part in parts(item)]
    return [value]


def arrays(value: Any) -> list[Array]:
    return [part for part in parts(value) if isinstance(part, np.ndarray)]


def dumps(value: Any) -> bytes:
    def encode(item: Any) -> dict[str, Any]:
        if isinstance(item, np.random.Generator):
            return {"<rng>": True}
        if type(item) in CLASSES.values():
            return {"<class>": type(item).__name__, **vars(item)}
        array = np.asarray(item)
        kind = "<i8" if array.dtype.kind in "iu" else "<f8"
        data = base64.b64encode(array.astype(kind).tobytes()).decode()
        return {"<array>": data, "shape": array.shape, "whole": kind == "<i8"}

    return json.dumps(value, default=encode).encode()


def loads(data: bytes) -> Any:
    def decode(item: dict[str, Any]) -> Any:
        if "<array>" in item:
            kind = "<i8" if item["whole"] else "<f8"
            content = bytearray(base64.b64decode(item["<array>"]))
            return np.frombuffer(content, kind).reshape(item["shape"])
        if "<class>" in item:
            return CLASSES[item.pop("<class>")](**item)
        return np.random.default_rng(0) if "<rng>" in item else item

    return json.loads(data, object_hook=decode)
