"""Importing nbgrader's gradebook without the second that the rest of nbgrader takes."""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

NEEDED = ["nbgrader.api", "nbgrader.coursedir", "nbgrader.plugins"]
# Those import these, but only call them, and on paths that few commands take.
PUT_OFF = [
    "nbformat.notebooknode",
    "nbgrader.server_extensions.assignment_list",
    "nbgrader.server_extensions.course_list",
    "nbgrader.server_extensions.formgrader",
    "nbgrader.server_extensions.validate_assignment",
    "requests",
    "setuptools.archive_util",
]


class _ImportedOnCall(ModuleType):
    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("__"):
            raise AttributeError(name)

        def call(*arguments: Any, **options: Any) -> Any:
            return getattr(importlib.import_module(self.__name__), name)(*arguments, **options)

        return call


def skip_iri_grammar() -> None:
    """jsonschema would spend a second on this optional module, which nothing here needs."""
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]


def import_nbgrader() -> None:
    """No stand-in is left in `sys.modules`, so any later import gets the real module."""
    skip_iri_grammar()
    stand_ins = {name: _ImportedOnCall(name) for name in PUT_OFF if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        for name in NEEDED:
            importlib.import_module(name)
    finally:
        for name in stand_ins:
            del sys.modules[name]
