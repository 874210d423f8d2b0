"""The notebook as it was graded: whole for the marker, with the student's view in its metadata."""

import json
from typing import Any

from autograde.checker.verdict import Verdict
from autograde.grading.pictures import Pictures
from autograde.grading.running import Outcome
from autograde.grading.sanitizing import safe_markdown, safe_outputs
from autograde.grading.scoring import NO_ANSWER
from autograde.student.cards import verdict_card

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
SOURCE, OUTPUTS = "shown_to_student", "outputs_for_student"


def as_notebook(outcomes: list[Outcome], public: list[Outcome], files: dict[str, bytes]) -> bytes:
    """`files` are those beside the notebook, whose pictures its text may link to."""
    pairs, pictures = zip(outcomes, public, strict=True), Pictures(files)
    cells = [_cell(position, *pair, pictures) for position, pair in enumerate(pairs)]
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook).encode()


def students_view(cell: dict[str, Any]) -> tuple[str, list[dict[str, Any]]]:
    """A cell's source and outputs. Outputs that are not marked as fit to show are left out."""
    outputs = cell["metadata"].get(OUTPUTS, [])
    source = cell["metadata"].get(SOURCE, "".join(cell["source"]))
    return source, cell["outputs"] if outputs == "all" else outputs


def _cell(position: int, outcome: Outcome, public: Outcome, pictures: Pictures) -> dict[str, Any]:
    cell = outcome.cell
    metadata: dict[str, Any] = {"nbgrader": cell.nbgrader} if cell.nbgrader else {}
    common = {"id": f"cell-{position}", "metadata": metadata}
    if cell.kind != "code":
        return common | {"cell_type": "markdown", "source": safe_markdown(cell, pictures)}
    metadata[OUTPUTS] = "all" if public == outcome else _outputs(public)
    if public.near_hidden_tests:
        metadata[SOURCE] = public.source
    return common | {
        "cell_type": "code",
        "source": outcome.source,
        "outputs": _outputs(outcome),
        "execution_count": None,
    }


def _outputs(outcome: Outcome) -> list[dict[str, Any]]:
    outputs = list(outcome.outputs)
    if outcome.lost:
        stopped = {"ename": "Stopped", "traceback": [f"This cell {outcome.lost}."]}
        outputs = safe_outputs([stopped]) + outputs
    for name, verdict in outcome.verdicts.items():
        if verdict.state == "unattempted":
            verdict = Verdict("unattempted", NO_ANSWER)
        card = verdict_card(name, verdict)
        outputs.append({"output_type": "display_data", "data": card, "metadata": {}})
        if not verdict.passed:  # formgrader finds failed tests by their error output
            outputs.append(
                {"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": []}
            )
    return outputs
