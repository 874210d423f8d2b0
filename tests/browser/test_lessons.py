"""The lessons as a student meets them."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from tests.support.catalog import widgets
from tests.support.classes import KERNEL
from tests.support.lab import Lab

pytestmark = pytest.mark.xdist_group("lessons-in-browser")
LESSON = "02-grid-approximation/02-grid-approximation.ipynb"


@pytest.fixture(scope="module")
def lab(tmp_path_factory, chromium):
    with Lab(tmp_path_factory.mktemp("lab") / "my cóurse", chromium) as lab:
        yield lab


def move_a_slider(cell):
    picture, handle = cell.locator("img.widget-image"), cell.locator(".noUi-handle:visible").first
    expect(picture).to_have_attribute("src", re.compile("blob:"))
    before, pixels = picture.get_attribute("src"), picture.screenshot()
    at_the_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
    handle.press("PageDown" if at_the_top else "PageUp")
    expect(picture).not_to_have_attribute("src", before)
    picture.evaluate("image => image.decode()")
    assert picture.screenshot() != pixels


def test_the_start_page_links_to_each_lesson_and_hides_the_instructors_tools(lab):
    lab.goto("/")
    lab.wait_for("00-start-here/00-start-here.ipynb")
    commands = lab.page.evaluate("jupyterapp.commands.listCommands()")
    assert (
        "nbgrader:open-assignment-list" in commands and "nbgrader:open-formgrader" not in commands
    )
    lab.run_all()
    lab.page.locator(".course-progress").first.get_by_text("02-grid-approximation").click()
    lab.wait_for(LESSON)


def test_a_wrong_answer_is_diagnosed_a_right_one_passes_and_a_slider_moves_the_plot(lab):
    lab.open(LESSON)
    lab.run("%load_ext autograde")
    for body, words in (
        ("values / values.sum()", "divide by the sum times the step"),
        ("values / values.sum() / delta", "Correct"),
    ):
        lab.run("def normalize_density", f"def normalize_density(values, delta): return {body}")
        expect(lab.run("%check normalize_density").locator(".course-card")).to_contain_text(words)
    move_a_slider(lab.run("priors.overrule()"))


def test_every_widget_follows_its_slider(lab):
    cells = [
        new_code_cell(source) for source in ("import course", *(f"{name}()" for name in widgets()))
    ]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), lab.folder / "widgets.ipynb")
    lab.open("widgets.ipynb")
    lab.run_all()
    for name in widgets():
        cell = lab.cell(f"{name}()")
        move_a_slider(cell)
        for handle in cell.get_by_role("slider").all():
            expect(handle).to_have_accessible_name(re.compile(r"\w"))
