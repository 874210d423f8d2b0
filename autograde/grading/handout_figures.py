"""The figures that the blank handout draws, for submissions that make the same ones.

No student's code runs here, and no solution or hidden test, so they can be shown to anyone.
"""

from autograde.assignment.cells import Cell
from autograde.grading.execution.stan_builds import boxes
from autograde.grading.execution.steps import Named, Step, run
from autograde.grading.job import Assignment


def draw(assignment: Assignment) -> dict[str, dict[str, str]]:
    """For each notebook."""
    return {name: _draw(cells, assignment) for name, cells in assignment.notebooks.items()}


def _draw(cells: list[Cell], assignment: Assignment) -> dict[str, str]:
    seconds = assignment.limits.cell_seconds
    given = (cell for cell in cells if cell.kind == "code" and not cell.is_test)
    steps = [
        Step(Named("shell:start"), (assignment.files, "")),
        Step(Named("figures:reuse"), ({},)),
        *(
            Step(Named("shell:run_cell"), (cell.source, False, seconds), keep=bool)
            for cell in given
        ),
        Step(Named("figures:drawn"), ()),
    ]
    with boxes(assignment) as new_box:
        run(steps, new_box, seconds)
    return dict(steps[-1].result or {})
