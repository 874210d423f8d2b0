"""Making a notebook's student version, with the preprocessors that the class configures."""

import contextlib
import copy
import logging
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, ComputeChecksums, SaveCells
from traitlets.utils.importstring import import_item

from autograde.assignment.cells import Cell
from autograde.assignment.freezing import Generated
from autograde.classroom.folder import ClassFolder
from autograde.errors import Refusal

QUIET = logging.Logger("generate", logging.CRITICAL)


def generate(folder: ClassFolder, name: str, file: Path, edit: Callable[[str], str]) -> Generated:
    """`edit` gives a code cell's source as students are to have it."""
    config = copy.deepcopy(folder.config)
    config.ClearMarkScheme.check_attachment_leakage = False  # they are taken out below
    steps = GenerateAssignment(folder.coursedir, config=config).preprocessors
    resources = {
        "metadata": {"path": str(file.parent)},
        "nbgrader": {"assignment": name, "notebook": file.stem, "student": "."},
    }
    solution, sources = b"", {}
    try:
        notebook = nbformat.reads(file.read_text(encoding="utf-8-sig"), 4)
        for step in steps:
            if isinstance(step, str):
                step = import_item(step)
            if issubclass(step, ClearSolutions):
                for cell in notebook.cells:
                    if cell.cell_type == "code":
                        cell.source = edit(cell.source)
                solution = _as_bytes(notebook)
            if issubclass(step, SaveCells):
                sources = {_cell(c).name: c.source for c in notebook.cells if _is_labelled(c)}
                step = ComputeChecksums  # in its place, since it would write to the gradebook
            with contextlib.chdir(folder.root):  # a header's path starts there
                notebook, resources = step(config=config, log=QUIET)(notebook, resources)
    except Exception as error:
        raise Refusal(_cause(file.name, error)) from None
    _drop_leftovers(notebook)
    return Generated(solution, _as_bytes(notebook), sources)


def _as_bytes(notebook: Any) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def _cell(cell: Any) -> Cell:
    return Cell(cell.cell_type, cell.source, nbgrader=cell.metadata.get("nbgrader", {}))


def _is_labelled(cell: Any) -> bool:
    return _cell(cell).is_answer or _cell(cell).is_locked


def _drop_leftovers(notebook: Any) -> None:
    """Pictures that only a model answer showed, and the saved state of the author's sliders."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for picture in list(cell.get("attachments", {})):
            if f"attachment:{picture}" not in unquote(cell.source) + cell.source:
                del cell.attachments[picture]


def _cause(file: str, error: BaseException) -> str:
    """nbgrader's errors name no cell, but the step that failed has it in a variable."""
    while error.__context__:
        error = error.__context__
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][1:]
    cells = [frame.f_locals.get("cell") for frame in frames]
    labels = [_cell(cell).label for cell in cells if isinstance(cell, nbformat.NotebookNode)]
    words = " ".join(str(getattr(error, "message", error)).split())
    return f"nbgrader cannot use {', '.join([file, *labels[-1:]])}: {words}"
