"""What must hold for every shipped notebook."""

import re
import shutil
import subprocess

import nbformat
import pytest

from autograde.assignment import catalog
from course.files import shipped
from tests.support import notebooks
from tests.support.catalog import ASSIGNMENTS

NOTEBOOKS = catalog.notebooks()
every = pytest.mark.parametrize("assignment", NOTEBOOKS)


def declared(assignment):
    return catalog.of(assignment).exercises if assignment in ASSIGNMENTS else {}


def test_each_notebook_has_its_declarations():
    for folder in ("solutions", "lessons"):
        found = sorted(
            path.relative_to(shipped(folder)).as_posix()
            for path in shipped(folder).glob("*/*.ipynb")
        )
        assert found == [f"{name}/{name}.ipynb" for name in NOTEBOOKS]
    assert set(NOTEBOOKS) - set(ASSIGNMENTS) == {"project"}


def test_lessons_are_what_nbgrader_generates(tmp_path):
    shutil.copytree(shipped("solutions"), tmp_path / "solutions")
    shutil.copy(shipped("jupyter_config.py"), tmp_path / "nbgrader_config.py")
    subprocess.run(["nbgrader", "generate_assignment", "*", "--no-db"], cwd=tmp_path, check=True)
    for name in NOTEBOOKS:
        fresh = nbformat.read(tmp_path / "lessons" / name / f"{name}.ipynb", 4)
        assert fresh == notebooks.read("lessons", name), "Run `make lessons`."
        assert [file.name for file in (tmp_path / "lessons" / name).iterdir()] == [f"{name}.ipynb"]


@every
def test_structure(assignment):
    notebook = notebooks.read("solutions", assignment)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    graded = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("grade")]
    checks = [cell.source for cell in graded if not cell.metadata.nbgrader.solution]
    assert checks == [f"%check {name}" for name in declared(assignment)]
    for name in declared(assignment):
        assert "BEGIN SOLUTION" in notebooks.cell_named(notebook, f"{name}_answer").source
        assert notebooks.cell_named(notebook, name).metadata.nbgrader.points > 0
    if assignment not in ASSIGNMENTS:
        released = notebooks.read("lessons", assignment)
        for cell in graded:
            stub = notebooks.cell_named(released, cell.metadata.nbgrader.grade_id).source
            assert re.fullmatch(r"YOUR ANSWER HERE|(#|%%stan) .*\n(#|//) YOUR CODE HERE", stub)
    elif not catalog.of(assignment).is_lesson:
        written = [
            cell.metadata.nbgrader.grade_id for cell in graded if cell.cell_type == "markdown"
        ]
        assert len(checks) >= 6 and written
        released = notebooks.read("lessons", assignment)
        assert {notebooks.cell_named(released, name).source for name in written} == {
            "YOUR ANSWER HERE"
        }
    elif not assignment.startswith("00"):
        assert len(checks) >= 7


@every
def test_links_between_notebooks_lead_somewhere(assignment):
    text = "\n".join(cell.source for cell in notebooks.read("lessons", assignment).cells)
    links = re.findall(r"\]\((\.\./[^)#]+)", text)
    assert [link for link in links if not (shipped("lessons") / assignment / link).exists()] == []


@every
def test_the_setup_cell_prepares_the_programs_that_are_compiled(assignment):
    notebook = notebooks.read("lessons", assignment)
    setup = next(cell.source for cell in notebook.cells if cell.cell_type == "code")
    compiled = [f'"{name}"' for name in notebooks.compiled_programs(notebook)]
    assert "".join(re.findall(r"stan\.prepare\((.*)\)", setup)) == ", ".join(compiled)


@every
def test_solution_passes_every_check(assignment, tmp_path):
    ran = notebooks.execute(
        notebooks.read("solutions", assignment), tmp_path, NBGRADER_EXECUTION="autograde"
    )
    assert notebooks.errors(ran) == []
    assert notebooks.card_states(ran) == dict.fromkeys(declared(assignment), "passed")


@every
def test_student_copy_runs_to_the_end_unattempted(assignment, tmp_path):
    ran = notebooks.execute(notebooks.read("lessons", assignment), tmp_path)
    assert notebooks.errors(ran) == []
    assert notebooks.card_states(ran) == dict.fromkeys(declared(assignment), "unattempted")
