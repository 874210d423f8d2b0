"""Checking an answer cell against an exercise whose declared mistakes have been taken away."""

import dataclasses
import functools
import textwrap

import numpy as np
from scipy import special, stats

import course
from autograde.assignment import catalog
from autograde.selfcheck.judging import run_and_judge


@functools.cache
def undeclared(assignment):
    declared = catalog.of(assignment)
    bare = {n: dataclasses.replace(e, mistakes=()) for n, e in declared.exercises.items()}
    return dataclasses.replace(declared, exercises=bare)


def notebook(**variables):
    return {"np": np, "stats": stats, "special": special, "course": course, **variables}


def check(name, source, **variables):
    source = textwrap.dedent(source).strip("\n")
    return run_and_judge(undeclared(catalog.home_of(name, [])), name, source, notebook(**variables))


def stan_cell(name, old="", new=""):
    """The solution cell, with one change."""
    cell = catalog.of(catalog.home_of(name, [])).answer_cells[name].strip("\n")
    assert old in cell
    return cell.replace(old, new)


def line_with(text, cell):
    return next(number for number, line in enumerate(cell.split("\n"), 1) if text in line)
