"""A reference's own code as an answer cell, for an exercise whose solution cell is not at hand."""

import ast
import inspect
from typing import Any


def own_code(reference: Any, name: str, source: str, is_called: bool) -> tuple[str, dict[str, Any]]:
    """A cell that gives the answer by the reference's text, and the variables that it needs."""
    if not inspect.isfunction(reference):
        return "", {}
    if reference.__module__ != "exercises":
        source = inspect.getsource(inspect.getmodule(reference))  # type: ignore[arg-type]
    first_line = reference.__code__.co_firstlineno
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.Lambda) and node.lineno == first_line:
            variables = reference.__globals__ | dict(inspect.getclosurevars(reference).nonlocals)
            return _as_cell(node, name, is_called), variables
    return "", {}


def _as_cell(node: ast.FunctionDef | ast.Lambda, name: str, is_called: bool) -> str:
    if isinstance(node, ast.Lambda):
        return f"{name} = {ast.unparse(node if is_called else node.body)}"
    if is_called:
        return f"{ast.unparse(node)}\n{name} = {node.name}"
    # A value's steps are traced only outside functions, so the body becomes the cell.
    *steps, last = node.body
    given = zip(reversed(node.args.args), reversed(node.args.defaults), strict=False)
    lines = [f"{argument.arg} = {ast.unparse(default)}" for argument, default in given]
    if not (isinstance(last, ast.Return) and last.value):
        return ""
    return "\n".join([*lines, *map(ast.unparse, steps), f"{name} = {ast.unparse(last.value)}"])
