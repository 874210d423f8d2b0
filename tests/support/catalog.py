"""Everything that the generic tests run over."""

import importlib
import inspect
import pkgutil

import pytest

import course.widgets
from autograde.assignment import catalog

ASSIGNMENTS = list(catalog.assignments())


def declared(assignment):
    return catalog.of(assignment).exercises


def exercises_of(kind=object):
    """Parameters named assignment/exercise, so that `-k 03-summaries` picks one lesson."""
    return [
        pytest.param(assignment, exercise, id=f"{assignment}/{exercise.id}")
        for assignment in ASSIGNMENTS
        for exercise in declared(assignment).values()
        if isinstance(exercise, kind)
    ]


def widgets():
    """Each widget's factory, by the name that a notebook calls it."""
    found = {}
    for info in pkgutil.iter_modules(course.widgets.__path__):
        module = importlib.import_module(f"course.widgets.{info.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            returns = function.__annotations__.get("return")
            if returns is course.widgets.base.Explorer and not name.startswith("_"):
                found[f"{function.__module__}.{name}"] = function
    return found
