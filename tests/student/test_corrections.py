"""A new version of an assignment reaches a folder that has the old one."""

import json
import shutil
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograde.files import read_all
from autograde.student import workspace
from autograde.student.carrying import carried_over
from autograde.student.workspace import Handout
from course.files import shipped
from tests.support.lab import COMMAND
from tests.support.notebooks import cell_named, fill_in

NAME = "02-grid-approximation"
FILE = f"{NAME}/{NAME}.ipynb"
MINE = 'halved_step = "c"  # mine'


class Course:
    def __init__(self, top, has_record):
        self.source, self.home = top / "source", top / "home"
        shutil.copytree(shipped("lessons") / NAME, self.source / NAME)
        (self.source / NAME / "data.csv").write_text("1")
        self.prepare()
        self.has_record = has_record
        if not has_record:
            shutil.rmtree(self.home / workspace.OURS)

    def prepare(self, **options):
        handout = Handout(NAME, str(self.source / NAME), NAME)
        return workspace.prepare(self.home, [handout], **options)

    def edit(self, top, change):
        notebook = nbformat.read(top / FILE, 4)
        change(notebook)
        nbformat.write(notebook, top / FILE)

    def correct(self):
        self.edit(self.source, lambda n: n.cells[2].update(source=f"{n.cells[2].source} Mended."))

    @property
    def is_offered(self):
        return workspace.contents(self.home)[0].has_update

    @property
    def earlier(self):
        return [path.read_bytes() for path in sorted(self.home.glob("earlier-versions/*/*"))]

    @property
    def notebook(self):
        notebook = nbformat.read(self.home / FILE, 4)
        nbformat.validate(notebook)
        return notebook


@pytest.fixture(params=[True, False], ids=["copied with a record", "copied with none"])
def course(tmp_path, request):
    return Course(tmp_path, request.param)


def test_an_untouched_copy_is_replaced_even_if_a_record_shows_that_it_was_only_run(course):
    if course.has_record:
        course.edit(course.home, lambda notebook: notebook.cells[1].update(execution_count=1))
    course.correct()
    assert course.prepare() == [NAME] and not course.is_offered
    assert read_all(course.home / NAME) == read_all(course.source / NAME)
    assert len(course.earlier) == (0 if course.has_record else 1)
    assert course.prepare() == []


def test_work_on_the_current_version_is_left_alone(course):
    fill_in(course.home / NAME, halved_step=MINE)
    course.edit(course.home, lambda notebook: notebook.cells.append(new_markdown_cell("A note")))
    before = read_all(course.home / NAME)
    assert course.prepare() == [] and not course.is_offered
    assert read_all(course.home / NAME) == before


def test_a_worked_copy_waits_and_is_then_carried_over_and_kept(course):
    half = "def make_grid(low, high, delta):\n    n = 3\n    raise NotImplementedError()"
    fill_in(course.home / NAME, halved_step=MINE, make_grid=half, rising_at_the_edge="gone = 'b'")
    course.edit(course.home, lambda notebook: notebook.cells.insert(4, new_code_cell("scratch")))
    before = (course.home / FILE).read_bytes()
    course.correct()
    course.edit(course.source, lambda n: n.cells.remove(cell_named(n, "rising_at_the_edge_answer")))
    course.edit(
        course.source, lambda n: cell_named(n, "grid_posterior_answer").update(source="new")
    )

    assert course.prepare() == [] and course.is_offered
    assert (course.home / FILE).read_bytes() == before
    assert course.prepare(accepted=[NAME]) == [NAME] and not course.is_offered
    new = course.notebook
    assert course.earlier == [before]
    assert new.cells[2].source.endswith("Mended.") and new.cells[4].source == "scratch"
    answers = {"halved_step": MINE, "make_grid": half, "grid_posterior": "new"}
    assert {name: cell_named(new, f"{name}_answer").source for name in answers} == answers
    assert [cell.metadata for cell in new.cells if cell.source == "gone = 'b'"] == [{}]
    assert len(new.cells) == len(nbformat.read(course.source / FILE, 4).cells) + 2
    assert course.prepare() == [] and not course.is_offered


def test_a_note_alone_is_work(course):
    course.edit(course.home, lambda notebook: notebook.cells.append(new_markdown_cell("A note")))
    course.correct()
    assert course.prepare() == [] and course.is_offered


def test_an_edit_of_a_given_cell_stays_unless_that_cell_is_corrected(tmp_path):
    course = Course(tmp_path, has_record=True)
    for position in (2, 3):
        course.edit(course.home, lambda n, at=position: n.cells[at].update(source="# edited"))
    course.correct()
    course.prepare(accepted=[NAME])
    assert [cell.source[-7:] for cell in course.notebook.cells[2:4]] == ["Mended.", " edited"]


def test_a_notebook_that_is_open_is_not_replaced_under_its_reader(course):
    course.correct()
    assert course.prepare(in_use=[NAME]) == [] and course.is_offered


def test_changed_data_and_a_damaged_notebook_are_kept_through_every_update(course):
    for version in "23":
        (course.home / NAME / "data.csv").write_text(f"my {version}")
        (course.home / FILE).write_text("{ cut short")
        (course.source / NAME / "data.csv").write_text(version)
        course.correct()
        assert course.prepare() == []
        course.prepare(accepted=[NAME])
        assert read_all(course.home / NAME) == read_all(course.source / NAME)
    assert course.earlier == [b"{ cut short", b"{ cut short", b"my 2", b"my 3"]


def test_a_file_that_the_new_version_drops_goes_too(tmp_path):
    course = Course(tmp_path, has_record=True)
    (course.home / NAME / "own.csv").write_text("mine")
    (course.source / NAME / "data.csv").unlink()
    course.prepare()
    assert [file.name for file in (course.home / NAME).glob("*.csv")] == ["own.csv"]


def test_the_command_tells_of_a_new_version_and_takes_it(tmp_path):
    course = Course(tmp_path, has_record=False)
    course.edit(course.home, lambda notebook: notebook.cells[2].update(source="## Five candidats"))
    fill_in(course.home / NAME, halved_step=MINE)

    def lab(option):
        return subprocess.check_output([COMMAND, "lab", course.home, option], text=True)

    assert f"{NAME} has a new version" in lab("--copy-only")
    assert f"{NAME} is now the new version" in lab("--update")
    assert "candidats" not in str(course.notebook) and MINE in [
        cell.source for cell in course.notebook.cells
    ]
    assert lab("--copy-only") == ""


def sources(course):
    return [cell.source for cell in course.notebook.cells]


def test_an_experiment_on_a_copy_of_a_given_cell_is_work(course):
    given = next(cell for cell in course.notebook.cells[3:] if len(cell.source.split()) > 20)
    mine = new_markdown_cell(f"{given.source} I doubt this.")
    course.edit(course.home, lambda notebook: notebook.cells.append(mine))
    course.correct()
    assert course.prepare() == [] and course.is_offered
    course.prepare(accepted=[NAME])
    assert sources(course)[-1] == mine.source


def test_an_edited_given_cell_that_was_run_is_not_replaced_unasked(course):
    def experiment(notebook):
        cell = next(c for c in notebook.cells if c.cell_type == "code" and not c.metadata)
        cell.update(source=f"{cell.source}\nprint('and with 50?')", execution_count=1)

    course.edit(course.home, experiment)
    before = read_all(course.home / NAME)
    course.prepare()
    assert read_all(course.home / NAME) == before


def test_a_worked_duplicate_of_a_blank_answer_becomes_the_answer(course):
    def duplicate(notebook):
        stub = cell_named(notebook, "halved_step_answer")
        twin = new_code_cell(MINE, metadata=stub.metadata)
        notebook.cells.insert(notebook.cells.index(stub) + 1, twin)

    course.edit(course.home, duplicate)
    course.correct()
    course.prepare(accepted=[NAME])
    assert cell_named(course.notebook, "halved_step_answer").source == MINE
    assert len(sources(course)) == len(nbformat.read(course.source / FILE, 4).cells)


def test_an_answer_is_kept_when_its_question_becomes_a_given_cell(course):
    def give(notebook):
        cell_named(notebook, "halved_step_answer").metadata.nbgrader.update(solution=False)

    fill_in(course.home / NAME, halved_step=MINE)
    course.edit(course.source, give)
    course.prepare(accepted=[NAME])
    assert MINE in sources(course)


def test_a_deleted_cell_comes_back_and_own_cells_keep_their_places(course):
    def rearrange(notebook):
        reminder = new_markdown_cell(notebook.cells[-1].source)
        notebook.cells[3:4] = [reminder, new_code_cell("scratch")]

    course.edit(course.home, rearrange)
    course.correct()
    course.prepare(accepted=[NAME])
    new = [cell.source for cell in nbformat.read(course.source / FILE, 4).cells]
    assert sources(course) == [*new[:3], new[-1], "scratch", *new[3:]]


def test_answers_follow_a_notebook_that_the_instructor_renames(tmp_path):
    course = Course(tmp_path, has_record=True)
    fill_in(course.home / NAME, halved_step=MINE)
    before = (course.home / FILE).read_bytes()
    (course.source / FILE).rename(course.source / NAME / "week-2.ipynb")
    course.prepare()
    assert course.is_offered
    course.prepare(accepted=[NAME])
    (renamed,) = (course.home / NAME).glob("*.ipynb")
    assert cell_named(nbformat.read(renamed, 4), "halved_step_answer").source == MINE
    assert (renamed.name, course.earlier) == ("week-2.ipynb", [before])


def test_a_notebook_that_the_student_renames_is_never_touched(course):
    fill_in(course.home / NAME, halved_step=MINE)
    mine = (course.home / FILE).rename(course.home / NAME / "mine.ipynb")
    before = mine.read_bytes()
    course.correct()
    course.prepare(accepted=[NAME])
    assert mine.read_bytes() == before and sources(course)[2].endswith("Mended.")


@pytest.mark.parametrize("minor", [4, 5])
def test_a_cell_that_is_not_valid_is_carried_over_all_the_same(minor):
    given = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": minor}
    note = {"cell_type": "markdown", "id": "a b", "source": "Mine", "attachments": {"a": "\ud800"}}
    mine, new = (json.dumps(one).encode() for one in (given | {"cells": [note]}, given))
    (cell,) = json.loads(carried_over(mine, new, new))["cells"]
    assert cell["source"] == "Mine" and "a" in cell["attachments"]
    assert ("id" in cell) == (minor == 5) and " " not in cell.get("id", "")
