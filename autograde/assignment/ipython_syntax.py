"""Reading a cell that holds magics, shell commands or requests for help."""

import ast
import functools
import re
import warnings

from autograde.assignment.cells import CHECK_LINE, stan_line_first

MAX_TOKENIZED = 1_000_000  # characters: IPython reads the whole cell again for each magic
TIME = re.compile(r"%time[ \t]+")


def parse_python(text: str) -> ast.Module | None:
    """None unless it is plain Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@functools.lru_cache(maxsize=256)
def as_python(source: str) -> str:
    """The cell as Python that binds and reads the same names, each on the same line.

    `%%stan`, `%check` and `%time` bind or read names. Any other magic does nothing, and the body
    of a cell magic is taken for Python.
    """
    if not any(sign in source for sign in "%!?") or parse_python(source):
        return source
    source = stan_line_first(source)
    if stan := re.match(r"%%stan[ \t]+(\w+)", source):
        return f"{stan[1]} = {source[stan.end() :]!r}"
    return _without_our_magics(source) or _without_any_magics(source)


def magic_lines(source: str) -> list[str]:
    """The lines that are IPython's own syntax."""
    source = stan_line_first(source)
    pairs = zip(source.split("\n"), as_python(source).split("\n"), strict=False)
    return [line for line, python in pairs if line != python]


def _without_our_magics(source: str) -> str | None:
    """For a setup cell or a test, which need not wait for IPython to be imported."""
    lines, changed = source.split("\n"), set()
    for row, line in enumerate(lines):
        if CHECK_LINE.match(line) or line == "%load_ext autograde":
            lines[row] = _stand_in("", line)
            changed.add(row + 1)
    python = "\n".join(lines)
    tree = parse_python(python)
    if tree and changed <= {node.lineno for node in tree.body}:  # none is in a string or brackets
        return python
    return None


def _without_any_magics(source: str) -> str:
    lines = [f"{line}\n" for line in source.split("\n")]
    for _ in range(1 + MAX_TOKENIZED // len(source)):
        if not (found := _first_magic(lines)):
            break
        row, column, length = found
        before, magic = lines[row][:column], lines[row][column:]
        if timed := TIME.match(magic):
            lines[row] = before + magic[timed.end() :]
        else:
            lines[row : row + length] = [f"{_stand_in(before, magic)}\n"] + ["\n"] * (length - 1)
    return "".join(lines).removesuffix("\n")


def _first_magic(lines: list[str]) -> tuple[int, int, int] | None:
    """Its row, its column, and how many lines it takes."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    try:
        is_changed, transformed = TransformerManager().do_one_token_transform(lines)
    except IndentationError as error:
        return _first_magic(lines[: (error.lineno or 1) - 1])
    except IndexError:  # as on `x = %` before a string that is never closed
        return None
    if not is_changed:
        return None
    row = next(row for row, line in enumerate(transformed) if line != lines[row])
    column = transformed[row].find("get_ipython().")
    magic = lines[row][column:]
    # IPython would also run a sentence that ends in "?", or a line that starts with "," or "/".
    if column < 0 or not (magic.startswith(("%", "!", "?")) or len(magic.split()) == 1):
        return None
    return row, column, len(lines) - len(transformed) + 1


def _stand_in(before: str, magic: str) -> str:
    """`before` is the magic's indentation, or the assignment that takes its result."""
    if before.strip():
        return f"{before}None"
    check = CHECK_LINE.match(magic)
    return before + (check[1] if check else "pass")
