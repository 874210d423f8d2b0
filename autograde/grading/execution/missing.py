"""Going on past a package that the grading machine lacks, so that only its users are lost."""

import ast
import copy
import dis
from types import CodeType
from typing import Any


class OneNameEach(ast.NodeTransformer):
    """`import a, b` becomes two statements, since IPython runs a cell statement by statement."""

    def visit_Module(self, node: ast.Module) -> ast.Module:
        body: list[ast.stmt] = []
        for statement in node.body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                body += [_importing(statement, name) for name in statement.names]
            else:
                body.append(statement)
        node.body = body
        return node


def _importing(statement: ast.Import | ast.ImportFrom, name: ast.alias) -> ast.stmt:
    alone = copy.copy(statement)
    alone.names = [name]
    return alone


class Missing:
    def __init__(self) -> None:
        self.names: set[str] = set()

    def excuses(
        self, error: Any, statement: CodeType, variables: dict[str, Any], after_one: bool
    ) -> bool:
        """Whether it failed for want of a package, or of a name that was to come from one.

        `after_one` has in the same cell, any error may be due to that, as an import can register
        a style or an accessor. What it would have set is then undefined, and not left at an
        older value.
        """
        follows = isinstance(error, NameError) and error.name in self.names
        follows |= after_one and isinstance(error, Exception) and not isinstance(error, MemoryError)
        if not (follows or isinstance(error, ImportError)):
            return False
        steps = list(dis.get_instructions(statement))
        is_import = any(step.opname == "IMPORT_NAME" for step in steps)
        for name in (step.argval for step in steps if step.opname == "STORE_NAME"):
            self.names.add(name)
            if not is_import:  # `import numpy.gone` takes nothing from an earlier `import numpy`
                variables.pop(name, None)
        return True
