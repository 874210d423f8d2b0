"""A plain value's names and shapes without its content, and both in words."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from autograde.checker.plain import Distribution, Frame, Opaque, Series

Form = dict[str, Any]  # JSON, because a withheld test hands its forms out


def form(value: Any) -> Form:
    """Two values of one form can be compared part by part."""
    match value:
        case np.ndarray():
            return {"numbers": list(value.shape) if value.size != 1 else []}
        case Series():
            return form(value.values)
        case Frame():
            return {"columns": {name: form(column) for name, column in value.columns.items()}}
        case Distribution():
            return {"distributions": value.median.size}
        case dict():
            return {"keys": {key: form(item) for key, item in value.items()}}
        case list():
            return {"items": list(map(form, value))}
        case Opaque():
            return {"other": value.what}
    return {"other": "nothing" if value is None else "text"}


def in_words(shape: Form) -> str:
    def named(forms: dict[str, Form]) -> str:
        return ", ".join(f"`{key}` ({in_words(forms[key])})" for key in sorted(forms))

    match shape:
        case {"numbers": []}:
            return "a single number"
        case {"numbers": [length]}:
            return f"{length:,} numbers"
        case {"numbers": lengths}:
            return f"an array of shape {tuple(lengths)}"
        case {"columns": columns}:
            return f"a data frame with the columns {named(columns)}"
        case {"distributions": count}:
            return "a SciPy distribution" if count == 1 else f"{count:,} SciPy distributions in one"
        case {"keys": keys}:
            return f"a dict with {named(keys)}"
        case {"items": items}:
            return f"a sequence of {len(items)} items ({', '.join(map(in_words, items[:6]))})"
    return str(shape["other"])


def listed(words: Iterable[str], last: str = "and") -> str:
    *others, final = words
    return f"{', '.join(others)} {last} {final}" if others else final


def describe(value: Any) -> str:
    return in_words(form(value))


def show(value: Any) -> str:
    """A short rendering of an input or a plain value."""
    match value:
        case np.random.Generator():
            return "a random generator"
        case np.ndarray() if value.ndim:
            number = {"float_kind": lambda x: f"{x:.{6 if value.size <= 12 else 4}g}"}
            text = np.array2string(
                value,
                88,
                threshold=12,
                edgeitems=3,
                separator=", ",
                formatter=number,  # type: ignore[arg-type]
            )
            size = " × ".join(f"{length:,}" for length in value.shape)
            return text + (f"  ({size} values)" if value.size > 12 else "")
        case float() | np.ndarray():
            return f"{float(value):.6g}"
        case Series(content, rows) | Frame(content, rows):
            return show(content) + (f" for the rows {show(rows)}" if rows else "")
        case Distribution():
            return value.label
        case Opaque():
            return value.what.replace("`", "")
        case dict():
            return "{" + ", ".join(f"{key!r}: {show(item)}" for key, item in value.items()) + "}"
        case list() | tuple():
            return f"({', '.join(map(show, value[:6]))}{', ...' if len(value) > 6 else ''})"
    if callable(value):
        return (value.__doc__ or "a function").splitlines()[0]
    return repr(value.item() if isinstance(value, np.generic) else value)[:200]
