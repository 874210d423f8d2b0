"""Grading one submission from start to finish. Local and Dask workers both call this."""

import hashlib
import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from autograde import exercises
from autograde.checker.verdict import Verdict
from autograde.errors import Refusal
from autograde.grading import scoring
from autograde.grading.execution import shell
from autograde.grading.execution.sandbox.box import Box
from autograde.grading.execution.stan_builds import Builds
from autograde.grading.execution.steps import Step, run
from autograde.grading.judging import verdicts
from autograde.grading.model import (
    CHECK_LINE,
    Assignment,
    Cell,
    Question,
    Result,
    Submission,
    is_notebook,
)
from autograde.grading.reading import Unreadable
from autograde.grading.repair.choosing import choose
from autograde.grading.repair.rebuild import Repaired, repair
from autograde.grading.sanitizing import safe_markdown, safe_outputs
from autograde.student.cards import verdict_card

GRACE_SECONDS = 2  # after a cell is interrupted, before its process is ended


def grade_submission(assignment: Assignment, submission: Submission) -> Result:
    """Never raises for anything in the submission."""
    try:
        return _grade(assignment, submission)
    except Unreadable as error:
        return Result("unreadable", flags=[f"Unreadable: {error}."])
    except Refusal:
        raise
    except Exception as error:
        return Result("ungraded", flags=[f"The grader failed with {type(error).__name__}: {error}"])


def _grade(assignment: Assignment, submission: Submission) -> Result:
    chosen, flags = choose(assignment, submission)
    result = Result("graded", flags=flags)
    own = {name: data for name, data in submission.files.items() if not is_notebook(name)}
    files = own | assignment.files | {n: own[n] for n in assignment.student_files & own.keys()}
    for name, released in assignment.notebooks.items():
        work = chosen.get(name) or Repaired(repair(released, released).cells)
        result.has_hidden_tests |= any(cell.hides_tests for cell in released)
        with tempfile.TemporaryDirectory() as folder:
            builds = Builds(Path(folder), assignment.memory_mb, assignment.confined)
            _grade_notebook(
                name, work, assignment, files, partial(Box, builds.policy, builds), result
            )
    return result


def _grade_notebook(
    name: str,
    work: Repaired,
    assignment: Assignment,
    files: dict[str, bytes],
    new_box: Callable[[], Box],
    result: Result,
) -> None:
    steps, ran, observed = _plan(work.cells, assignment)
    setup = Step(shell.start, (files,))
    run([setup, *steps], new_box, assignment.cell_seconds + GRACE_SECONDS)
    if setup.lost:
        raise OSError("the submission's files could not be copied into the sandbox")
    judged = verdicts(observed, assignment, new_box)

    result.repairs += work.repairs
    result.flags += work.flags
    result.unanswered[name] = [
        c.name for c in work.cells if c.is_answer and c.name not in work.answers
    ]
    questions = result.questions[name] = {}
    cells, secret = [], False
    for position, cell in enumerate(work.cells):
        step = ran.get(position)
        checks = {check: judged[position, check] for check in cell.checks}
        secret = secret or cell.hides_tests
        concerns = [step.lost or scoring.concern(scoring.failure(step))] if step else []
        concerns += [observed[position, check].lost for check in checks]
        concerns += [scoring.concern(v.details.get("Error", "")) for v in checks.values()]
        result.flags += [f"{_label(cell)} {concern}." for concern in concerns if concern]
        if cell.is_test:
            questions[cell.name], doubt = scoring.score(cell, step, list(checks.values()), secret)
            result.flags += [f"{cell.name}: {doubt}"] * bool(doubt)
        elif cell.is_scored:
            answer = work.answers.get(cell.name if cell.is_answer else "", "")
            blank = cell.is_answer and not answer
            digest = hashlib.sha256(answer.encode()).hexdigest()[:16]
            questions[cell.name] = Question(
                0 if blank else None,
                "No answer was found." * blank,
                "not_attempted" if blank else None,
                digest,
            )
        cells.append(_as_json(cell, position, _outputs(step, checks), secret))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    result.notebooks[name] = json.dumps(notebook).encode()


def _plan(
    cells: list[Cell], assignment: Assignment
) -> tuple[list[Step], dict[int, Step], dict[tuple[int, str], Step]]:
    """All steps in order, then those that run a cell, then those that observe an answer."""
    steps, ran, observed = [], {}, {}
    for position, cell in enumerate(cells):
        source = cell.full_source or cell.source
        source = CHECK_LINE.sub("", source) if cell.checks else source
        if cell.kind == "code" and (source.strip() or (cell.is_test and not cell.checks)):
            ran[position] = Step(shell.run_cell, (source, cell.is_test, assignment.cell_seconds))
            steps.append(ran[position])
        for name in cell.checks:
            request = exercises.locate(name, assignment.declarations)[1].request(
                assignment.seeds[name]
            )
            observed[position, name] = Step(shell.observe_answer, (name, request), replayed=False)
            steps.append(observed[position, name])
    return steps, ran, observed


def _label(cell: Cell) -> str:
    return cell.name or f"The cell that starts “{cell.source.strip().splitlines()[0][:40]}”"


def _outputs(step: Step | None, checks: dict[str, Verdict]) -> list[dict[str, Any]]:
    outputs = []
    if step and step.lost:
        outputs = safe_outputs([{"ename": "Stopped", "traceback": [f"This cell {step.lost}."]}])
    elif step and isinstance(step.result, dict):
        outputs = safe_outputs(step.result.get("outputs"))
    for name, verdict in checks.items():
        if verdict.state == "unattempted":
            verdict = Verdict("unattempted", scoring.NO_ANSWER)
        outputs.append(
            {
                "output_type": "display_data",
                "data": verdict_card(name, verdict),
                "metadata": {},
            }
        )
        if not verdict.passed:  # formgrader finds failed tests by their error output
            outputs.append(
                {"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": []}
            )
    return outputs


def _as_json(
    cell: Cell, position: int, outputs: list[dict[str, Any]], secret: bool
) -> dict[str, Any]:
    metadata: dict[str, Any] = {"nbgrader": cell.nbgrader} if cell.nbgrader else {}
    common = {"id": f"cell-{position}", "metadata": metadata}
    if cell.kind != "code":
        return common | {"cell_type": "markdown", "source": safe_markdown(cell)}
    if secret:  # what the feedback page shows in place of this cell and its outputs
        metadata["shown_to_student"] = cell.source
    source = cell.full_source or cell.source
    return common | {
        "cell_type": "code",
        "source": source,
        "outputs": outputs,
        "execution_count": None,
    }
