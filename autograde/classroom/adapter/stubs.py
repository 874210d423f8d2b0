"""Stubs for the student version that let Run All reach the end."""

import ast
import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

from autograde.assignment.cells import STAN_LINE, cells_from
from autograde.assignment.names import names
from autograde.checker.stan.programs import STUB


class RunnableStubs(ClearSolutions):  # type: ignore[misc]
    """Inside a function, nbgrader's own stub. For a value, `name = ...`. In Stan, a comment.

    Code that is marked by hand also gets only a comment, unless a given cell uses its names.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        code = [cell for cell in cells_from(nb.cells) if cell.kind == "code"]
        self.needed = {n for cell in code if not cell.is_answer for n in names(cell.source).reads}
        return super().preprocess(nb, resources)

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        if cell.cell_type != "code" or language != "python":
            return bool(super()._replace_solution_region(cell, language))
        begin, end = map(re.escape, (self.begin_solution_delimeter, self.end_solution_delimeter))
        region = re.compile(rf"^([ \t]*)\S.*{begin}.*\n((?:.*\n)*?).*{end}.*$", re.MULTILINE)
        before, is_stan = cell.source, bool(STAN_LINE.match(cell.source))
        is_needed = not self.needed.isdisjoint(names(before).defines)
        is_standalone = cells_from([cell])[0].is_scored and not is_needed
        cell.source = region.sub(lambda match: _stub(match, is_stan, is_standalone), before)
        return bool(super()._replace_solution_region(cell, language) or cell.source != before)


def _stub(region: re.Match[str], is_stan: bool, is_standalone: bool) -> str:
    indent, solution = region.groups()
    if is_stan:
        return indent + STUB
    if is_standalone and not indent:
        return "# YOUR CODE HERE"
    try:
        statements = [] if indent else ast.parse(solution).body
    except SyntaxError:  # a magic
        statements = []
    assignments = [node for node in statements if isinstance(node, ast.Assign)]
    if not assignments:
        return region[0]
    targets = ast.walk(assignments[-1].targets[0])
    variables = " = ".join(node.id for node in targets if isinstance(node, ast.Name))
    return f"# YOUR CODE HERE\n{variables} = ..." if len(statements) > 1 else f"{variables} = ..."
