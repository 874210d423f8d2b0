"""Reading and running the shipped notebooks."""

import os
import re

import nbformat
from nbclient import NotebookClient

from course.files import shipped


def read(folder, assignment):
    return nbformat.read(shipped(folder) / assignment / f"{assignment}.ipynb", 4)


def cell_named(notebook, grade_id):
    return next(
        c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == grade_id
    )


def compiled_programs(notebook):
    """The names of the shipped programs that its cells give to CmdStan, in order."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return list(dict.fromkeys(re.findall(r'stan\.model\("(\w+)"', code)))


def fill_in(folder, **answers):
    """Save these answers in the notebook of an assignment's folder."""
    file = folder / f"{folder.name}.ipynb"
    notebook = nbformat.read(file, 4)
    for cell in notebook.cells:
        if (label := cell.metadata.get("nbgrader", {})).get("solution"):
            cell.source = answers.pop(label["grade_id"].removesuffix("_answer"), cell.source)
    assert not answers
    nbformat.write(notebook, file)


def pause_after(notebook, cell, seconds):
    """The kernel is idle meanwhile, as it is while a student reads."""
    pause = nbformat.v4.new_code_cell(f"import asyncio\nawait asyncio.sleep({seconds})")
    notebook.cells.insert(notebook.cells.index(cell) + 1, pause)


def execute(notebook, folder, **env):
    """Run All in a real kernel, going on past errors."""
    client = NotebookClient(notebook, timeout=900, allow_errors=True, store_widget_state=False)
    return client.execute(cwd=str(folder), env=os.environ | {"XDG_DATA_HOME": str(folder)} | env)


def errors(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [f"{out.ename}: {out.evalue}" for out in outputs if out.output_type == "error"]


def card_states(notebook):
    """The state shown by each %check cell, by exercise."""
    return {
        cell.source.split()[1]: re.search(r"course-card course-(\w+)", str(cell.outputs))[1]
        for cell in notebook.cells
        if cell.cell_type == "code" and cell.source.startswith("%check")
    }
