"""The course's data sets, and a reader for your own. docs/data.md credits each source."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from course.data.tables import TableError as TableError

if TYPE_CHECKING:
    import pandas as pd

    from course.require import Array

FOLDER = Path(__file__).parent


def load(name: str) -> "pd.DataFrame":
    """A shipped data set, such as `load("penguins")`."""
    import pandas as pd

    names = sorted(path.stem for path in FOLDER.glob("*.csv"))
    if name not in names:
        raise ValueError(
            f"There is no data set called {name!r}. Choose from {', '.join(names)}. "
            "For a file of your own, use course.data.load_columns."
        )
    return pd.read_csv(FOLDER / f"{name}.csv")


def load_columns(
    path: str | Path,
    *names: str,
    missing: Literal["stop", "skip"] = "stop",
    summaries: Literal["stop", "skip", "keep"] = "stop",
    decimal: Literal[".", ","] | None = None,
) -> dict[str, "Array"]:
    """The named columns of numbers in your own CSV file, however a spreadsheet saved it.

    80.2% is read as 80.2, and TRUE and FALSE as 1 and 0. Anything unclear stops with a message:

    - `missing="skip"` leaves out each row that lacks a value in one of these columns.
    - `summaries="skip"` leaves out rows that look like totals or means. "keep" takes them as data.
    - `decimal` says which mark is the decimal one, in a file where 1.687 could be either.
    """
    # These load NumPy and pandas, which a class command that only reads a roster does without.
    from course import require
    from course.data import columns

    require.one_of("missing", missing, ["stop", "skip"])
    require.one_of("summaries", summaries, ["stop", "skip", "keep"])
    require.one_of("decimal", decimal, [".", ",", None])
    if not names or not all(isinstance(name, str) for name in names):
        raise TableError('Name each column that you want, as in load_columns(path, "x", "y").')
    return columns.load(Path(path), list(dict.fromkeys(names)), missing, summaries, decimal)


def load_expression(path: str | Path | None = None, **options: Any) -> "Array":
    """Expression of the gene ZNF304 in 189 samples, or the Expression column of your own CSV.

    The options are those of `load_columns`.
    """
    source = FOLDER / "expression.csv" if path is None else path
    return load_columns(source, "Expression", **options)["Expression"]
