"""Stan source text: finding it, checking it, and loading it into the stanli interpreter."""

import functools
import os
import re
import warnings
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from course.files import shipped
from course.stan.layout import blocks, without_comments


class StanError(Exception):
    """A problem with a Stan program, its data or the toolchain."""

    def _render_traceback_(self) -> list[str]:
        """In a notebook, show the message alone: Python's frames would only bury it."""
        return [f"StanError: {self}"]


class NeedsCompiler(StanError):
    """The program is valid Stan, but stanli cannot run it."""


@functools.cache
def _shipped() -> dict[str, str]:
    files = shipped("stan").glob("*.stan")
    return {file.stem: file.read_text(encoding="utf-8") for file in files}


def program(name: str) -> str:
    """The text of a program in `stan/`, such as `program("gaussian_mixture")`."""
    if name not in _shipped():
        names = ", ".join(sorted(_shipped()))
        raise StanError(f"There is no program called {name!r}. Choose from {names}.")
    return _shipped()[name]


def is_shipped(text: str) -> bool:
    return text in _shipped().values()


def text_of(source: str | Path) -> str:
    """The program, given its text, a path to a .stan file, or the name of a shipped one."""
    if isinstance(source, Path) or re.fullmatch(r"[^{\n]*\.stan", source):
        return Path(source).read_text(encoding="utf-8-sig")
    return program(source) if re.fullmatch(r"[\w-]+", source) else source


@functools.lru_cache(maxsize=64)
def parse(text: str) -> str:
    """Stan's intermediate form of the program. An error quotes the line at fault."""
    import stanli

    try:
        return str(stanli.stan_to_mir(text))
    except RuntimeError as error:
        raise StanError(str(error).replace("in 'string', ", "in ").strip()) from None


def declared(text: str, block: str) -> list[str]:
    """The names in the `data` or `parameters` block of a valid program."""
    body = blocks(text).get(block, range(0))
    bare, count = without_comments(text)[body.start : body.stop], 1
    while count:  # sizes, bounds and tuple types, from the inside out
        bare, count = re.subn(r"\[[^][]*\]|\([^()]*\)", " ", bare)
    return re.findall(r"(\w+)\s*[,;]", re.sub(r"<[^;]*>", " ", bare))


def require_data(text: str, given: Collection[str]) -> None:
    if missing := [name for name in declared(text, "data") if name not in given]:
        raise StanError(
            f"The program declares {' and '.join(missing)} as data, "
            f"but the data are {', '.join(given) or 'empty'}."
        )


def interpret(text: str, data: Mapping[str, Any]) -> Any:
    """A `stanli.Model` of the program on this data, ready in milliseconds."""
    import stanio
    import stanli

    # stanli 0.24 turns a loop into one call even where that changes the model: it runs
    # `for (i in 1:N) y ~ normal(mu[i], 1)` as if it said y[i]. This is its switch for that pass.
    os.environ["STANLI_NO_REROLL"] = "1"
    arrays = {name: list(v) if isinstance(v, tuple) else v for name, v in data.items()}
    try:
        with warnings.catch_warnings(action="always", record=True) as notes:
            model = stanli.Model(mir=parse(text), data=stanio.dump_stan_json(arrays))
    except RuntimeError as error:
        require_data(text, data)  # only now, since an empty array may be left out
        message = re.sub(r"stanli [\w ]+: ", "", str(error))
        # Whatever stanli itself could not translate is left for CmdStan to decide.
        if str(error).startswith("stanli compile") and "out of bounds" not in message:
            raise NeedsCompiler(message) from None
        raise StanError(message) from None
    # stanli only warns of a generated quantity that it could not compute at any point.
    for note in notes:
        if index := re.search(
            r"every probe point .*?: (index .*? out of bounds.*?)\)", str(note.message)
        ):
            raise StanError(f"In generated quantities: {index[1]}. Stan counts from 1.")
    return model
