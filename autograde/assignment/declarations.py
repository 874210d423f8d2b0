"""An assignment's `exercises.py`: making it stand alone, and loading it."""

import contextlib
import dataclasses
import functools
import re
import tempfile
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograde.assignment.cells import STAN_LINE, Cell, stan_line_first
from autograde.assignment.digests import digest
from autograde.assignment.given import with_given_code
from autograde.assignment.names import answers_to
from autograde.assignment.parts import find_parts
from autograde.errors import Refusal

if TYPE_CHECKING:  # commands that only read marks never import the checker, or NumPy with it
    from autograde.checker import Exercise

FILE = "exercises.py"
ANSWER_CELLS = "_ANSWER_CELLS"  # the variable that holds them in a file that stands alone
STUBS = "_STUBS"  # likewise for what students start from, where that is a Stan program
SOLUTION = re.compile(r"BEGIN SOLUTION.*?END SOLUTION", re.DOTALL)
MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Declared:
    exercises: dict[str, "Exercise"]
    is_lesson: bool  # then choices are judged at once, and solutions are shown
    answer_cells: dict[str, str]
    source: str = ""
    folder: Path | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads it afresh: its functions belong to no module."""
        return load, (self.source, self.folder)

    def as_students_check(self, name: str) -> "Exercise":
        from autograde.checker import Choice

        exercise = self.exercises[name]
        if isinstance(exercise, Choice) and not self.is_lesson:
            return exercise.concealed()
        return exercise


def is_declarations(text: str) -> bool:
    """A file called exercises.py may be something else."""
    return "EXERCISES" in text and "autograde" in text


def text_in(folder: Path) -> str:
    """The folder's declarations. Empty if it has none."""
    text = (folder / FILE).read_text(encoding="utf-8-sig") if (folder / FILE).is_file() else ""
    return text if is_declarations(text) else ""


def source_in(folder: Path) -> str:
    """The same, with what they take from the folder's notebooks."""
    text = text_in(folder)
    return text if not text or ANSWER_CELLS in text else standing_alone(text, find_parts(folder))


def standing_alone(text: str, parts: dict[str, list[Cell]]) -> str:
    answers = {
        name: "\n\n".join(cell.source for cell in answers_to(test, cells))
        for cells in parts.values()
        for test in cells
        for name in test.checks
    }
    stubs = {
        name: SOLUTION.sub("", cell)
        for name, cell in answers.items()
        if STAN_LINE.match(cell) and SOLUTION.search(cell)
    }
    answers = {name: MARKER.sub("", cell) for name, cell in answers.items()}
    every_cell = [cell for cells in parts.values() for cell in cells]
    return (
        f"{with_given_code(text, every_cell)}\n{ANSWER_CELLS} = {answers!r}\n{STUBS} = {stubs!r}\n"
    )


@functools.lru_cache(maxsize=64)
def load(source: str, folder: Path | None) -> Declared:
    """`folder` holds the data files."""
    from autograde.checker.exercise import working_in

    namespace: dict[str, Any] = {"__name__": "exercises", "__file__": str(Path(folder or "", FILE))}
    with working_in(folder):
        exec(compile(source, FILE, "exec"), namespace)
    cells, exercises = namespace.get(ANSWER_CELLS, {}), {}
    for exercise in namespace["EXERCISES"]:
        if exercise.id in exercises:
            raise ValueError(f"{exercise.id} is declared twice")
        stub = namespace.get(STUBS, {}).get(exercise.id, "")
        solved = exercise.with_solution(stan_line_first(cells.get(exercise.id, "")), stub)
        exercises[exercise.id] = dataclasses.replace(solved, folder=folder)
    return Declared(exercises, bool(namespace.get("LESSON")), cells, source, folder)


@contextlib.contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turn an error in an author's code into a refusal that gives its line."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == FILE]
        where = f" in line {lines[-1]} of {FILE}" if lines else ""
        raise Refusal(f"{what} stops with {type(error).__name__}{where}: {error}") from None


@dataclass(frozen=True)
class Declarations:
    """As they are frozen, and as they travel to a worker: with the data that they read."""

    source: str
    files: dict[str, bytes] = field(default_factory=dict)

    @functools.cached_property
    def _digest(self) -> str:
        return digest(self.files)

    def load(self) -> Declared:
        if self.files and self._digest not in _unpacked:
            folder = tempfile.TemporaryDirectory(prefix="bayes-course-")
            unpack(self.files, Path(folder.name))
            _unpacked[self._digest] = folder
        return load(self.source, Path(_unpacked[self._digest].name) if self.files else None)


_unpacked: dict[str, tempfile.TemporaryDirectory[str]] = {}  # each is removed when Python exits


def unpack(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
