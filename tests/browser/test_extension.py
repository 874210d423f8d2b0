"""The JupyterLab extension. The tests share a server, and each has a notebook of its own."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.utils import compute_checksum
from playwright.sync_api import expect

from autograde.assignment import catalog
from autograde.student import workspace
from tests.support import classes
from tests.support.lab import Lab, card_under
from tests.support.notebooks import fill_in, read

pytestmark = pytest.mark.xdist_group("extension-in-browser")
GRID = "def make_grid(a, b, delta):\n    return np.linspace(a, b, round((b - a) / delta) + 1)"


def path(name):
    return f"{name}/{name}.ipynb"


@pytest.fixture(scope="module")
def server(tmp_path_factory, chromium):
    with Lab(tmp_path_factory.mktemp("lab") / "course", chromium) as lab:
        lab.goto("/lab")
        expect(lab.panel).to_contain_text("Start here")
        yield lab


@pytest.fixture
def lab(server):
    yield server
    server.close_all()


def own_notebook(lab, name, *cells):
    setup = new_code_cell("%load_ext autograde\nimport numpy as np\nimport course")
    (lab.folder / name).mkdir()
    nbformat.write(
        new_notebook(cells=[setup, *cells], metadata=classes.KERNEL), lab.folder / path(name)
    )
    lab.show(path(name))


def exercise(name, source):
    answer = classes.answer(name, source)
    answer.metadata.nbgrader.checksum = compute_checksum(answer)  # as in a student's copy
    return answer, classes.graded(name, f"%check {name}", 1)


def question(lab, name):
    return lab.panel.get_by_title(name, exact=True)


def test_the_panel_needs_no_kernel_and_follows_checks_edits_and_written_answers(lab):
    titles = lab.panel.locator(".course-lesson")
    expect(titles).to_have_count(len(catalog.notebooks()))
    expect(titles.nth(5)).to_contain_text("Homework 1")
    assert lab.page.request.get(f"{lab.url}/api/kernels?token={lab.token}").json() == []

    lesson = titles.filter(has_text="Homework 1")
    lesson.get_by_role("button").click()
    lab.wait_for(path("hw1-grid"))
    question(lab, "times_outside_interval").click()
    expect(lab.page.locator(".course-answer .cm-focused")).to_contain_text("times_outside_interval")
    lab.page.keyboard.press("Control+a")
    lab.page.keyboard.insert_text('times_outside_interval = "a"')
    expect(question(lab, "times_outside_interval")).to_contain_text("not checked")
    lab.page.keyboard.press("Control+Shift+Enter")
    expect(question(lab, "times_outside_interval")).to_contain_text("recorded")
    expect(lesson).to_contain_text("1 of 9")
    card = lab.check("times_outside_interval =", "times_outside_interval = 7")
    expect(question(lab, "times_outside_interval")).to_contain_text("not yet")
    expect(lesson).to_contain_text("0 of 9")
    expect(card).to_contain_text("Hint 1")
    expect(card).not_to_contain_text("Solution")

    lab.panel.locator(".course-questions button").last.click()
    expect(lab.page.locator(".jp-MarkdownCell .cm-focused")).to_contain_text("YOUR ANSWER")
    lab.page.keyboard.insert_text("Because it wears out. ")
    expect(lesson).to_contain_text("1 of 9")


def test_hints_open_one_at_a_time_and_the_line_at_fault_is_marked(lab):
    own_notebook(lab, "hints", *exercise("make_grid", "make_grid = ..."))
    answer, given = lab.cell("make_grid = "), lab.cell("%load_ext")
    for cell, width in ((answer, "5px"), (given, "1px")):
        expect(cell.locator(".jp-InputArea-editor")).to_have_css("border-left-width", width)
    card = lab.check(
        "make_grid = ", "def make_grid(low, high, delta):\n    n = 3\n    return n / 0"
    )
    expect(answer.locator(".course-fault")).to_have_text("return n / 0")

    folds = card.locator("summary:visible")
    expect(folds).to_have_text([re.compile("Hint 1 of")])
    folds.last.click()
    expect(folds).to_have_text([re.compile("Hint 1 of"), re.compile("Hint 2 of")])
    lab.type("def make_grid", "def make_grid(low, high, delta):\n    return [low, high]")
    expect(answer.locator(".course-fault")).to_have_count(0)
    lab.check("def make_grid")
    expect(folds).to_have_count(2)  # the hint that they were using is still open
    for hint in card.locator(".course-hint > summary").all()[1:]:
        expect(card.get_by_text("Solution", exact=True)).to_be_hidden()
        hint.click()
    card.get_by_text("Solution", exact=True).click()
    expect(card.locator(".course-solution pre")).to_be_visible()

    lab.check("def make_grid", "# a second try\ndef make_grid(:")
    expect(card).to_contain_text("SyntaxError")
    expect(answer.locator(".course-fault")).to_have_text("def make_grid(:")


def test_after_a_restart_check_and_run_all_step_over_a_half_written_answer(lab):
    lab.show(path("01-bayes-formula"))
    lab.type("raise NotImplementedError", "def half_written(:")
    lab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 0")
    lab.restart()
    lab.run_all()
    sliders = lab.cell("beliefs.elicit()")
    expect(sliders).to_contain_text("Target not met yet")

    lab.restart()
    expect(sliders.get_by_role("button", name="Start the sliders")).to_be_visible()
    expect(sliders.get_by_role("slider")).to_have_count(0)
    expect(lab.banner).to_contain_text("The kernel is new")
    lab.banner.get_by_role("button", name="Run to here").click()
    expect(lab.banner).to_contain_text("stops with an error, and was stepped over")
    lab.banner.get_by_role("button", name="Show it").click()
    expect(lab.page.locator(".cm-focused")).to_contain_text("half_written")

    lab.restart()
    test = lab.run("%check stated_belief_prior")
    lab.banner.get_by_role("button", name="Run what it needs").click()
    expect(test).to_contain_text("Not attempted")


def test_catching_up_shows_progress_and_both_it_and_a_check_can_be_stopped(lab):
    slow = new_code_cell("import time\nprint('begun', flush=True)\ntime.sleep(600)\nsteps = 3")
    endless = (
        "def make_grid(low, high, delta):\n    open('called', 'w').close()\n    time.sleep(600)"
    )
    own_notebook(lab, "stopping", slow, *exercise("make_grid", f"{GRID}\nsteps"))
    answer = lab.cell("def make_grid")
    answer.get_by_role("button", name="Check").click()
    expect(lab.cell("begun").locator(".jp-OutputArea")).to_contain_text("begun")
    expect(lab.banner).to_contain_text("2 of 2")
    lab.banner.get_by_role("button", name="Stop").click()
    expect(lab.banner).to_contain_text("Stopped before")
    expect(card_under(answer)).to_have_count(0)

    lab.type("begun", "import time")
    lab.type("def make_grid", endless).get_by_role("button", name="Check").click()
    while not (lab.folder / "stopping/called").exists():
        expect(answer.get_by_role("button", name="Stop")).to_be_visible()
    answer.get_by_role("button", name="Stop").click()
    expect(card_under(answer)).to_contain_text("stopped before it finished")
    expect(answer.get_by_role("button", name="Check")).to_be_visible()
    expect(lab.check("def make_grid", GRID)).to_contain_text("Correct")


def test_a_challenge_takes_typed_values_and_is_not_frozen_by_a_busy_kernel(lab):
    lab.show(path("05-sampling"))
    lab.type("draws_for_two_digits = ", "# my guess was 5000\ndraws_for_two_digits = 5000")
    sliders = lab.cell("two_digits()")
    lab.command("bayes-course:check")
    box = sliders.get_by_role("textbox", name="draws in a run")
    box.fill("30,000")
    box.press("Enter")
    sliders.get_by_role("button", name="Use these values").click()
    answer = lab.cell("draws_for_two_digits = ")
    expect(card_under(answer)).to_contain_text("Correct")
    lines = ["# my guess was 5000", 'draws_for_two_digits = {"draws": 30000}']
    expect(answer.locator(".cm-line")).to_have_text(lines)

    lab.page.evaluate(
        "void jupyterapp.shell.currentWidget.sessionContext.session.kernel"
        ".requestExecute({code: 'import time; time.sleep(600)'})"
    )
    expect(sliders.get_by_text("Target met")).to_be_hidden()
    sliders.get_by_role("slider").press("Home")
    expect(sliders.get_by_role("slider")).to_have_attribute("aria-valuetext", "about 100")
    expect(sliders.get_by_text("Target met")).to_be_hidden()
    lab.command("notebook:interrupt-kernel")
    expect(sliders.get_by_text("Target not met yet")).to_be_visible()


def tab_to(control, key="Tab"):
    for _ in range(100):
        if control.evaluate("control => control == document.activeElement"):
            return
        control.page.keyboard.press(key)
    pytest.fail(f"Tab does not reach {control}")


def answer_by_keys(lab, name, text, words):
    expect(lab.page.locator(".course-answer .cm-focused")).to_contain_text(name)
    lab.page.keyboard.press("Control+a")
    lab.page.keyboard.insert_text(text)
    lab.page.keyboard.press("Control+Shift+Enter")
    expect(question(lab, name)).to_contain_text(words)


def test_a_lesson_is_finished_by_keyboard_alone(tmp_path, chromium):
    name = "01-bayes-formula"
    solutions = {
        label["grade_id"].removesuffix("_answer"): cell.source
        for cell in read("solutions", name).cells
        if (label := cell.metadata.get("nbgrader", {})).get("solution")
    }
    with Lab(tmp_path / "course", chromium) as lab:
        lab.open(workspace.START_PAGE)
        lesson = lab.panel.locator(".course-lesson").nth(1)
        tab_to(lesson.get_by_role("button"), "Shift+Tab")
        lab.page.keyboard.press("Enter")
        lab.wait_for(path(name))
        tab_to(question(lab, "bayes_update"), "Shift+Tab")
        lab.page.keyboard.press("Enter")
        for exercise_id, solution in solutions.items():
            answer_by_keys(lab, exercise_id, solution, "correct")
            lab.page.keyboard.press("Alt+Shift+N")
        expect(lesson).to_contain_text("✓ 10 of 10")


def test_the_keyboard_reaches_the_panel_the_hints_and_the_sliders(lab):
    keys, start = lab.page.keyboard, lab.panel.locator(".course-lesson").first
    tab_to(start.get_by_role("button"))
    keys.press("Enter")
    lab.wait_for(workspace.START_PAGE)
    tab_to(question(lab, "six_in_four_rolls"), "Shift+Tab")
    keys.press("Enter")
    answer_by_keys(lab, "six_in_four_rolls", "six_in_four_rolls = 4 / 6", "not yet")
    keys.press("Alt+Shift+H")
    keys.press("Escape")
    second = lab.page.get_by_text("Hint 2 of")
    expect(second).to_be_visible()
    tab_to(second)
    keys.press("Enter")
    expect(lab.page.locator(".course-hint[open]")).to_have_count(2)
    for name, text in {
        "six_in_four_rolls": "six_in_four_rolls = 1 - (5 / 6) ** 4",
        "weights_to_probabilities": "def weights_to_probabilities(w): return w / np.sum(w)",
        "two_headed_coin": "two_headed_coin = 'b'",
    }.items():
        keys.press("Alt+Shift+N")
        answer_by_keys(lab, name, text, "correct")
    expect(start).to_contain_text("✓ 3 of 3")

    calls = ("course.widgets.priors.families()", "course.widgets.priors.reconcile()")
    cells = exercise("reconciling_sample", "reconciling_sample = ...")
    own_notebook(lab, "keys", *map(new_code_cell, calls), *cells)
    for _ in range(3):
        keys.press("Shift+Enter")
    menu = lab.page.get_by_role("combobox", name="prior")
    line = lab.page.get_by_role("textbox", name="Line for the answer cell")
    expect(line).to_be_visible()
    for _ in range(2):
        keys.press("ArrowUp")
    tab_to(menu)
    keys.press("ArrowDown")
    expect(menu).to_be_focused()
    expect(lab.page.get_by_role("slider", name="sd")).to_be_visible()
    tab_to(lab.page.get_by_role("slider", name="people, n"))
    keys.press("ArrowRight")
    expect(line).to_have_value('reconciling_sample = {"n": 100}')
    tab_to(lab.page.get_by_role("button", name="Use these values"))
    keys.press("Enter")
    expect(question(lab, "reconciling_sample")).to_contain_text("not yet")
    tab_to(line)


def test_stan_is_coloured_unclicked_and_cards_keep_arrays_and_carets_in_line(lab):
    show = """from autograde.student.cards import card
from autograde.checker.forms import show
error = "Syntax error in line 2: " + "words " * 40 + "\\n  2:  " + "x + " * 60 + "\\n      ^"
details = {"Returned": show(np.arange(12) / 7e5), "Stan says": error}
display(card("Not yet", "x", [], details=details), raw=True)"""
    own_notebook(lab, "looks", new_code_cell("# mine\n%%stan p\nmodel { }"), new_code_cell(show))
    lab.run_all()
    blocks = lab.page.locator(".course-card pre")
    expect(blocks).to_have_count(3)
    numbers, words, excerpt = blocks.evaluate_all(
        """all => all.map(block => ({
            text: block.textContent,
            overflows: block.scrollWidth > block.clientWidth,
            lines: Math.round(block.clientHeight / parseFloat(getComputedStyle(block).lineHeight)),
        }))"""
    )
    assert "\n" not in numbers["text"] and not numbers["overflows"]
    assert words["lines"] > 1 and not words["overflows"]
    assert excerpt["lines"] == 2 and excerpt["overflows"]
    expect(lab.page.locator(".jp-CodeCell .cm-content").nth(1)).not_to_have_attribute(
        "data-language", "python"
    )
    kinds = "jupyterapp.shell.currentWidget.content.widgets.map(cell => cell.model.mimeType)"
    assert lab.page.evaluate(kinds) == ["text/x-ipython", "text/x-stan", "text/x-ipython"]


def test_validate_does_not_call_a_recorded_choice_a_pass(lab):
    name = "times_outside_interval"
    own_notebook(lab, "validated", *exercise(name, f'{name} = "a"'))
    lab.page.get_by_role("button", name="Validate").click()
    dialog = lab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("only recorded")
    expect(dialog).not_to_contain_text("passes all")
    dialog.get_by_role("button").click()


def test_a_saved_lesson_is_picked_up_on_a_new_server_and_takes_a_correction(lab, chromium):
    name = "02-grid-approximation"
    lab.show(path(name))
    expect(lab.check("def make_grid", GRID)).to_contain_text("Correct")
    expect(lab.run("priors.overrule()")).to_contain_text("Target not met")
    lab.command("docmanager:save")
    lab.close_all()
    lab.show(path(name))  # this server trusts the notebook, and the next will not
    sliders = lab.cell("priors.overrule()")
    expect(sliders.get_by_text("Error displaying widget")).to_be_attached()
    expect(sliders.get_by_text("Error displaying widget")).to_be_hidden()
    expect(sliders.get_by_role("img")).to_have_accessible_name(re.compile("still picture"))
    lab.close_all()
    for folder in (lab.folder, lab.folder / workspace.OURS / "given"):  # as an older version had it
        file = folder / path(name)
        file.write_text(file.read_text().replace("Five candidates", "Five candidats"))
    fill_in(lab.folder / name, seedling_posterior="seedling_posterior = rate * counts.sum()")

    with Lab(lab.folder, chromium, dark=True) as later:
        later.goto("/")
        later.wait_for(path(name))
        expect(question(later, "make_grid")).to_contain_text("correct")
        sliders = later.cell("priors.overrule()")
        expect(sliders.get_by_role("img", name="still picture")).to_be_visible()
        expect(sliders.locator("img:visible")).to_have_count(1)
        sliders.get_by_role("button", name="Start the sliders").click()
        expect(sliders.get_by_role("slider", name="a")).to_be_visible()
        expect(sliders.get_by_role("img", name="still picture")).to_have_count(0)
        expect(later.check("seedling_posterior = ")).to_contain_text("Your answer")

        later.type("halved_step = ", "halved_step = 'unsaved'")
        later.panel.get_by_role("button", name="Get the new version").click()
        later.page.get_by_role("dialog").get_by_role("button", name="Update").click()
        expect(later.page.get_by_role("heading", name="Five candidates")).to_be_attached()
        expect(later.panel.get_by_role("button", name="Get the new version")).to_have_count(0)
        expect(question(later, "make_grid")).to_contain_text("correct")
        expect(later.check("halved_step = 'unsaved'")).to_contain_text("Not yet")
    (kept,) = (lab.folder / workspace.EARLIER / name).iterdir()
    assert "candidats" in kept.read_text() and "unsaved" in kept.read_text()
