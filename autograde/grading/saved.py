"""The outputs that a student saved, for code that a person marks and grading could not run.

Their data may be missing, or their model too large. No score depends on what they saved.
"""

import json
import re
from collections import defaultdict, deque
from dataclasses import replace
from typing import Any

from autograde.assignment.cells import cells_from
from autograde.grading.execution.outputs import Allowance, Outputs
from autograde.grading.repair.matching import squeeze
from autograde.grading.running import Outcome
from autograde.grading.sanitizing import safe_outputs

NOTE = "[This output was saved with the notebook.\nGrading could not repeat the run.]"
COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def with_saved_outputs(outcomes: list[Outcome], notebook: bytes) -> tuple[list[Outcome], list[str]]:
    """From the first cell that fails only in grading, with a flag if that changes anything.

    A later cell that does run may use a stale variable, so its new output is not trusted either.
    """
    saved, allowance = _by_source(notebook), Allowance()
    shown, failed = list[Outcome](), None
    for outcome in outcomes:
        copies = saved[squeeze(outcome.source)]
        if outcome.cell.kind != "code" or outcome.cell.is_test:
            shown.append(outcome)
            continue
        items = copies.popleft() if copies else []
        if (outcome.error or outcome.lost) and not any("traceback" in item for item in items):
            failed = failed or outcome.cell
        if failed and items:
            kept = allowance.trim({"outputs": items})["outputs"]
            errors = [output for output in outcome.outputs if output["output_type"] == "error"]
            outputs = [*errors, *safe_outputs([{"text": NOTE}, *kept])]
            shown.append(replace(outcome, outputs=outputs))
        else:
            shown.append(outcome)
    if not failed or shown == outcomes:
        return outcomes, []
    return shown, [f"From {failed.label} on, the outputs shown are those saved with the notebook."]


def _by_source(notebook: bytes) -> dict[str, deque[list[dict[str, Any]]]]:
    """Cells with the same code have their outputs in order."""
    written = [cell for cell in json.loads(notebook)["cells"] if isinstance(cell, dict)]
    found: dict[str, deque[list[dict[str, Any]]]] = defaultdict(deque)
    for cell, raw in zip(cells_from(written), written, strict=True):
        if cell.kind == "code" and isinstance(raw.get("outputs"), list):
            found[squeeze(cell.source)].append(_items(raw["outputs"]))
    return found


def _items(saved: list[Any]) -> list[dict[str, Any]]:
    """As a running cell would have reported them, and within the same limits."""
    outputs = Outputs()
    for one in (one for one in saved if isinstance(one, dict)):
        if isinstance(one.get("data"), dict):
            outputs.display({kind: _text(value) for kind, value in one["data"].items()})
        elif one.get("output_type") == "error":
            name, message = (_text(one.get(key))[:2000] for key in ("ename", "evalue"))
            error = {"ename": name, "evalue": message, "traceback": [f"{name}: {message}"]}
            outputs.items.append(error)
        else:
            outputs.write(_text(one.get("name")), COLOUR.sub("", _text(one.get("text"))))
    return outputs.items


def _text(value: Any) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return text.encode(errors="replace").decode()
