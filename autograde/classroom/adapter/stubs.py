"""Stubs for the student version that let Run All reach the end."""

import ast
import re

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

from autograde.assignment.cells import STAN_LINE
from autograde.checker.stan.programs import STUB


class RunnableStubs(ClearSolutions):  # type: ignore[misc]
    """Inside a function, nbgrader's own stub. For a value, `name = ...`. In Stan, a comment."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        if cell.cell_type != "code" or language != "python":
            return bool(super()._replace_solution_region(cell, language))
        begin, end = map(re.escape, (self.begin_solution_delimeter, self.end_solution_delimeter))
        region = re.compile(rf"^([ \t]*)\S.*{begin}.*\n((?:.*\n)*?).*{end}.*$", re.MULTILINE)
        before, is_stan = cell.source, bool(STAN_LINE.match(cell.source))
        cell.source = region.sub(lambda match: _stub(match, is_stan), before)
        return bool(super()._replace_solution_region(cell, language) or cell.source != before)


def _stub(region: re.Match[str], is_stan: bool) -> str:
    indent, solution = region.groups()
    if is_stan:
        return indent + STUB
    try:
        statements = [] if indent else ast.parse(solution).body
    except SyntaxError:  # a magic
        statements = []
    assignments = [node for node in statements if isinstance(node, ast.Assign)]
    if not assignments:
        return region[0]
    targets = ast.walk(assignments[-1].targets[0])
    names = " = ".join(node.id for node in targets if isinstance(node, ast.Name))
    return f"# YOUR CODE HERE\n{names} = ..." if len(statements) > 1 else f"{names} = ..."
