"""Finding an exercise by its id: beside the notebook, or else among the shipped assignments."""

import difflib
import functools
from pathlib import Path

from autograde.assignment import declarations
from autograde.assignment.declarations import Declared
from autograde.assignment.parts import find_parts
from course.files import shipped


class UnknownExercise(LookupError):
    pass


def notebooks() -> list[str]:
    """The name of every shipped assignment, including any that is marked by hand alone."""
    folders = shipped("solutions").glob("*/")
    return sorted(f.name for f in folders if (f / f"{f.name}.ipynb").is_file())


@functools.cache
def assignments() -> dict[str, list[str]]:
    """Those that have checked exercises, each with their ids."""
    found = {}
    for assignment in notebooks():
        parts = find_parts(shipped("solutions") / assignment).values()
        found[assignment] = [name for part in parts for cell in part for name in cell.checks]
    return {assignment: names for assignment, names in found.items() if names}


@functools.cache
def source(assignment: str) -> str:
    return declarations.source_in(shipped("solutions") / assignment)


def of(assignment: str) -> Declared:
    return declarations.load(source(assignment), shipped("solutions") / assignment)


def home_of(name: str, own: list[str]) -> str:
    """The shipped assignment that has this exercise. `own` are the ids of the one at hand."""
    for assignment, names in assignments().items():
        if name in names:
            return assignment
    known = [*own, *(known for names in assignments().values() for known in names)]
    advice = f"One of your instructor's own needs their {declarations.FILE} beside the notebook."
    guesses = (
        difflib.get_close_matches(name, own)
        or [one for one in own if name in one]
        or difflib.get_close_matches(name, known)
    )
    if guesses:
        advice = f"Did you mean {guesses[0]}?"
    if own:
        advice += f" This assignment has: {', '.join(own)}."
    raise UnknownExercise(f"There is no exercise called {name!r}. {advice}")


def locate(name: str, folder: Path) -> Declared:
    """The declarations that hold this exercise, for a notebook in this folder."""
    text = declarations.source_in(folder)
    own = declarations.load(text, folder) if text else Declared({}, False, {})
    if name in own.exercises:
        return own
    return of(home_of(name, list(own.exercises) or assignments().get(folder.name, [])))
