import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from autograde.assignment import catalog
from autograde.assignment.cells import read_cells
from autograde.assignment.names import names
from autograde.checker import Choice
from autograde.checker.verdict import Verdict
from autograde.student import overview, workspace
from autograde.student.cards import progress_card, verdict_card
from course.files import shipped
from tests.support import notebooks
from tests.support.catalog import ASSIGNMENTS
from tests.support.classes import KERNEL

LESSON = "02-grid-approximation"


def shown(folder, *sources, **env):
    """The text that each cell shows, in a new kernel."""
    cells = [new_code_cell(source) for source in ("%load_ext autograde", *sources)]
    ran = notebooks.execute(new_notebook(cells=cells), folder, **env)

    def text(output):
        return output.get("text") or output.get("ename") or output.data["text/plain"]

    return ["\n".join(map(text, cell.outputs)) for cell in ran.cells[1:]]


@pytest.fixture
def lesson(tmp_path):
    workspace.prepare(tmp_path)
    return tmp_path / LESSON


def test_hints_solutions_and_stan_cells(lesson):
    first, second, solution, typo, _, stored, imported = shown(
        lesson,
        "%hint make_grid",
        "%hint make_grid",
        "%solution make_grid",
        "%check make_gird",
        "%%stan p\nnot checked",
        "print(p.split())",
        "import sys; 'nbgrader' in sys.modules",
    )
    assert "Hint 1 of 3" in first and "fence" not in first and "fence" in second
    assert "np.linspace(low, high, steps + 1)" in solution and "SOLUTION" not in solution
    assert "Did you mean make_grid?" in typo
    assert (stored, imported) == ("['not', 'checked']\n", "False")


def test_references_are_checked_while_the_student_reads_and_nothing_shows(lesson):
    wait = """
import asyncio, os
from autograde.checker import functions
for _ in range(600):
    if functions._results.cache_info().currsize < 2:
        await asyncio.sleep(0.1)
functions._results.cache_info().currsize >= 2, os.path.basename(os.getcwd())"""
    assert shown(lesson, wait) == [repr((True, LESSON))]
    assert not list(lesson.parent.glob(".progress/**/*.json"))


def test_homework_gives_nothing_away(lesson):
    choice = next(e for e in catalog.of("hw1-grid").exercises.values() if isinstance(e, Choice))
    cells = [f"{choice.id} = {letter!r}\n%check {choice.id}" for letter in "abcde"]
    for env in ({}, {"NBGRADER_EXECUTION": "validate"}):
        *cards, solution = shown(lesson, *cells, f"%solution {choice.id}", **env)
        assert len(set(cards)) == 1 and "Answer recorded" in cards[0]
        assert "not shown" in solution


@pytest.mark.parametrize(("answer", "said"), [("'a'", "No check failed"), ("7", "FAILED ON 1")])
def test_the_validate_command_does_not_call_a_recorded_choice_a_pass(tmp_path, answer, said):
    name = "times_outside_interval"
    cells = [
        new_code_cell(f"%load_ext autograde\n{name} = {answer}"),
        notebooks.cell_named(notebooks.read("lessons", "hw1-grid"), name),
    ]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), tmp_path / "work.ipynb")
    output = subprocess.check_output(
        [sys.executable, "-m", "nbgrader", "validate", "work.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"JUPYTER_CONFIG_PATH": str(shipped("jupyter_config.py").parent)},
        text=True,
    )
    assert said in output and "passes all" not in output


def test_under_nbgrader_a_failure_raises(lesson):
    wrong, right = shown(
        lesson,
        *(f"halved_step = '{x}'\n%check halved_step" for x in "aC"),
        NBGRADER_EXECUTION="autograde",
    )
    assert wrong.endswith("CheckFailed") and right.startswith("✓ Correct")


def test_progress_survives_restarts_and_two_kernels_at_once(lesson):
    answers = [
        "halved_step = 'c'\n%check halved_step",
        "rising_at_the_edge = 'b'\n%check rising_at_the_edge",
    ]
    with ThreadPoolExecutor() as kernels:
        list(kernels.map(lambda answer: shown(lesson, answer), answers))
    wrong = "halved_step = 'a'\n%check halved_step"
    _, before, _, after = shown(lesson, "%check halved_step", "%progress", wrong, "%progress")
    assert f"{LESSON} 2 of 9 next: make_grid" in " ".join(before.split())
    assert f"{LESSON} 1 of 9 next: make_grid" in " ".join(after.split())
    table = progress_card(overview.rows(lesson.parent), lesson.parent / "00-start-here")
    assert f'href="../{LESSON}/{LESSON}.ipynb"' in table["text/html"]


def test_a_verdict_is_kept_for_the_cell_that_last_tried_to_give_the_answer(lesson):
    broken = "halved_step = int('c')"
    *_, card = shown(lesson, "halved_step = 'c'", broken, "%check halved_step")
    notebooks.fill_in(lesson, halved_step=broken)
    (row,) = (row for row in overview.rows(lesson.parent) if row.handout.name == LESSON)
    assert "Not yet" in card and (row.done, row.questions[2].state) == (0, "failed")


def test_the_verdict_on_a_misnamed_answer_lapses_when_it_is_mended(lesson):
    misnamed = "halved_stp = 'c'"
    *_, card = shown(lesson, misnamed, "%check halved_step")
    notebooks.fill_in(lesson, halved_step="halved_step = 'c'")
    (row,) = (row for row in overview.rows(lesson.parent, {}) if row.handout.name == LESSON)
    assert "Not yet" in card and row.questions[2].state == "unchecked"


def test_the_grading_shell_does_not_load_the_search_for_repairs():
    loaded = "import sys, autograde.grading.execution.shell; print(*sys.modules)"
    assert "selfcheck" not in subprocess.check_output([sys.executable, "-c", loaded], text=True)


def test_an_unknown_name_is_met_with_the_names_in_this_lesson(lesson):
    (said,) = shown(lesson.parent / "03-summaries", "%check hdi")
    assert ", ".join(catalog.assignments()["03-summaries"]) in said
    assert re.search(r"Did you mean \w*hdi", said)


def test_comments_may_stand_above_a_stan_line_and_lines_keep_their_numbers(lesson):
    cell = "# mine\n\n// second try\n%%stan fir_program\nmodel { oops }"
    ran, card = shown(lesson, cell, "%check fir_program")
    assert ran == "" and "Line 5:\n    model { oops }" in card
    assert names(cell).defines == {"fir_program"}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_solution_uses_only_given_names_and_those_that_exercises_ask_for(assignment):
    known = set(catalog.assignments()[assignment])
    cells = read_cells((shipped("solutions") / assignment / f"{assignment}.ipynb").read_bytes())
    for cell in (cell for cell in cells if cell.kind == "code"):
        found = names(cell.source)
        if cell.is_answer:
            assert (found.needs | found.needs_later) - found.defines <= known, cell.name
        else:
            known |= found.defines


def test_cards_fold_in_hints_and_only_a_lesson_a_solution(lesson):
    def html(name, **env):
        cells = [new_code_cell(source) for source in ("%load_ext autograde", f"%check {name}")]
        ran = notebooks.execute(new_notebook(cells=cells), lesson, **env)
        return ran.cells[1].outputs[0].data["text/html"]

    card = html("make_grid")
    assert card.index("Hint 3 of 3") < card.index("steps + 1)</pre>") < card.index("</details>")
    assert " open" not in re.sub(r">[^<]*", "", card)
    homework = html(catalog.assignments()["hw1-grid"][0])
    assert "Hint 1 of" in homework and "Solution" not in homework
    assert "<details" not in html("make_grid", NBGRADER_EXECUTION="validate")


def test_preparing_again_adds_what_is_missing_and_keeps_work(lesson):
    (lesson / f"{LESSON}.ipynb").write_text("my work")
    (lesson.parent / workspace.START_PAGE).unlink()
    assert workspace.prepare(lesson.parent) == ["00-start-here"]
    assert (lesson / f"{LESSON}.ipynb").read_text() == "my work"


def test_a_students_text_stays_text_on_a_card():
    card = verdict_card(
        "x", Verdict("failed", "<b>[a](javascript:1)", details={"Error": "<script>"})
    )
    assert (
        "<script>" not in card["text/html"]
        and "<a" not in card["text/html"]
        and "&lt;b&gt;" in card["text/html"]
    )


def test_numerical_modules_load_no_plotting_widgets_or_stan():
    code = (
        "import sys, course; course.binomial, course.mixture, course.draws, course.data; "
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"matplotlib", "ipywidgets", "cmdstanpy", "stanli", "pandas"}.isdisjoint(loaded)
