"""Running a repaired notebook in the sandbox, and what came of each cell."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograde.assignment.cells import CHECK_LINE, Cell
from autograde.assignment.names import names
from autograde.checker.verdict import Verdict
from autograde.grading.execution.outputs import Allowance
from autograde.grading.execution.sandbox.box import Box
from autograde.grading.execution.steps import Named, Step, run
from autograde.grading.job import Assignment
from autograde.grading.judging import verdicts
from autograde.grading.sanitizing import safe_outputs


@dataclass(frozen=True)
class Outcome:
    cell: Cell
    source: str  # as it was run
    outputs: list[dict[str, Any]] = field(default_factory=list)
    error: str = ""  # "Name: message"
    lost: str = ""  # why its process had to be ended
    credit: Any = None  # the value of a test's last expression
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    near_hidden_tests: bool = False  # it is one, or ran after one
    given_inputs: frozenset[str] = frozenset()  # its checks that use inputs of grading's own
    seen: dict[str, dict[str, Any]] = field(default_factory=dict, compare=False)  # by each check
    crashed: bool = False  # of a test: its answer did not run to the end
    blank: bool = False  # of a test: its answer's cell is as it was handed out


def run_notebook(
    notebook: str,
    cells: list[Cell],
    assignment: Assignment,
    files: dict[str, bytes],
    folder: str,
    new_box: Callable[[], Box],
) -> list[Outcome]:
    """Functions are called only after the last cell, so no output can repeat what they got.

    Each is called among the notebook's variables as they were at its check.
    """
    seconds = assignment.limits.cell_seconds
    hidden_from = next((i for i, cell in enumerate(cells) if cell.hides_tests), len(cells))
    setup = Step(Named("shell:start"), (files, folder))
    steps, calls, allowance = [setup], [], Allowance()
    if figures := assignment.figures.get(notebook):
        steps.append(Step(Named("figures:reuse"), (figures,)))
    ran: dict[int, Step] = {}
    observed: dict[tuple[int, str], Step] = {}
    used_by_functions: set[str] = set()
    for position, cell in enumerate(cells):
        if position == hidden_from and assignment.hidden_files:
            steps.append(Step(Named("shell:add_files"), (assignment.hidden_files,)))
        source = cell.full_source or cell.source
        source = CHECK_LINE.sub("", source) if cell.checks else source
        if cell.kind == "code" and source.strip():
            used_by_functions |= names(source).needs_later
            ran[position] = Step(
                Named("shell:run_cell"), (source, cell.is_test, seconds), keep=allowance.trim
            )
            steps.append(ran[position])
        for name in cell.checks:
            check = assignment.checks[name]
            request = check.exercise.request(check.seed)
            if request.cases:
                steps.append(
                    Step(Named("observing:hold"), (position, frozenset(used_by_functions)))
                )
                step = Step(
                    Named("observing:observe_held"), (position, name, request), False, steps[-1]
                )
                calls.append(step)
            else:
                steps.append(
                    step := Step(Named("observing:observe_answer"), (name, request), replayed=False)
                )
            observed[position, name] = step
    run(steps + calls, new_box, seconds)
    if setup.lost:
        raise OSError("the submission's files could not be copied into the sandbox")

    judged = verdicts(observed, assignment, new_box)
    outcomes = []
    for position, cell in enumerate(cells):
        reply = _reply(ran.get(position))
        outcomes.append(
            Outcome(
                cell,
                cell.full_source or cell.source,
                safe_outputs(reply.get("outputs")),
                _error(reply.get("failure")),
                ran[position].lost if position in ran else "",
                reply.get("credit"),
                {name: judged[position, name] for name in cell.checks},
                position >= hidden_from,
                frozenset(
                    name
                    for name in cell.checks
                    if observed[position, name].needs
                    or assignment.checks[name].exercise.runs_source
                ),
                {name: _reply(observed[position, name]) for name in cell.checks},
            )
        )
    return outcomes


def _reply(step: Step | None) -> dict[str, Any]:
    return step.result if step and isinstance(step.result, dict) else {}


def _error(failure: Any) -> str:
    if not isinstance(failure, dict):
        return ""
    return f"{failure.get('ename')}: {failure.get('evalue')}".strip()
