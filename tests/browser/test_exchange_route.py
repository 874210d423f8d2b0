"""A student hands in, and an instructor grades and marks, all in the browser."""

import getpass
import json
import re

from playwright.sync_api import expect

from tests.support import classes
from tests.support.classes import Work, command
from tests.support.lab import Lab

ATTACK = "window.attacked = true"
ACTIVE_TEXT = (
    f'Area one, as $a<b$. <img src=x onerror="{ATTACK}"><script>{ATTACK}</script>\n\n'
    f"[link](javascript:{ATTACK.replace(' ', '')})"
)
ACTIVE_OUTPUTS = f"""from IPython.display import *
display(HTML('<script>{ATTACK}</script>'), Javascript('{ATTACK}'))
display(Markdown('<script>{ATTACK}</script>'))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="{ATTACK}"/>'))
raise ValueError('<script>{ATTACK}</script>')"""


def test_from_the_release_to_the_export(tmp_path, chromium):
    folder = classes.new_class(tmp_path, release=["--due", "2099-01-01 12:00"])
    home = tmp_path / "student"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(f"c.Exchange.root = {str(folder / 'exchange')!r}")

    with Lab(home, chromium) as student:
        student.goto("/lab")
        expect(student.panel.locator(".course-lesson")).to_have_text(
            [re.compile("Quiz.*Due.*Jan 1")]
        )
        work = Work(folder).set("why", ACTIVE_TEXT).insert(2, ACTIVE_OUTPUTS)
        work.cells.append(
            {"cell_type": "raw", "metadata": {}, "source": f"<script>{ATTACK}</script>"}
        )
        (fetched,) = home.glob("*/quiz/quiz.ipynb")
        assert json.loads(fetched.read_text()) == json.loads(work.blank)
        fetched.write_text(work.text())
        student.panel.get_by_role("button", name="Hand in").click()
        dialog = student.page.get_by_role("dialog")
        expect(dialog).to_contain_text("Not done yet: make_grid")
        dialog.get_by_role("button", name="Hand in").click()
        expect(student.panel).to_contain_text("Handed in")
        student.command("nbgrader:open-assignment-list")
        expect(student.page.locator("#submitted_assignments_list")).to_contain_text("quiz")
        assert "1 from the exchange" in command(folder, "collect", "quiz")

        with Lab(folder, chromium) as instructor:
            page = instructor.page
            instructor.goto("/lab")
            page.wait_for_function(
                "window.jupyterapp?.commands.hasCommand('nbgrader:open-formgrader')"
            )
            instructor.goto("/formgrader/manage_submissions/quiz")
            page.locator("td.autograde a").click()
            expect(page.locator("#success-modal")).to_be_visible()
            assert classes.exported(folder)[getpass.getuser()]["status"] == "unmarked"
            instructor.goto("/formgrader/gradebook/quiz/quiz")
            page.get_by_text("Submission #1").click()
            page.wait_for_function(
                "window.formgrader?.grades?.loaded && formgrader.comments.loaded"
            )
            expect(page.locator(".nbgrader_cell").last).to_contain_text("Area one")
            for field, text in (("input#why", "12"), ("#why-comment", "Nicely put.")):
                with page.expect_response(lambda response: response.request.method == "PUT"):
                    page.locator(field).fill(text)
                    page.locator(field).blur()
            assert page.evaluate("window.attacked") is None
            assert page.locator("#notebook a[href^=javascript]").count() == 0
            moved = page.request.put(
                f"{instructor.url}/formgrader/api/assignment/quiz?token={instructor.token}",
                data={"duedate_notimezone": "2099-02-03 12:00"},
            )
            assert moved.ok

        row = classes.exported(folder)[getpass.getuser()]
        assert (row["score"], row["why"], row["status"]) == ("27", "12", "graded")
        assert "1 is on the exchange" in command(folder, "return", "quiz")
        student.goto("/lab")
        expect(student.panel).to_contain_text(re.compile("Due.*Feb 3"))
        student.panel.get_by_role("button", name="Feedback").click()
        shown = student.page.frame_locator(".jp-HTMLViewer iframe").locator("body")
        expect(shown).to_contain_text("27 of 31")

    (returned,) = home.glob("*/quiz/feedback/*/quiz.html")
    page = chromium.new_page()
    page.goto(returned.as_uri())
    expect(page.locator("body")).to_contain_text("27 of 31")
    expect(page.locator("body")).to_contain_text("Nicely put.")
    assert page.evaluate("window.attacked") is None


def test_unsaved_work_follows_a_notebook_that_is_released_again_under_another_name(
    tmp_path, chromium
):
    folder = classes.new_class(tmp_path, release=["--due", "2020-01-01 12:00"])
    home = tmp_path / "student"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(f"c.Exchange.root = {str(folder / 'exchange')!r}")
    with Lab(home, chromium) as student:
        (fetched,) = home.glob("*/quiz/quiz.ipynb")
        student.open(fetched.relative_to(home).as_posix())
        expect(student.panel).to_contain_text("Due for the class")
        student.type("def make_grid", "make_grid = 'unsaved'")
        (released,) = folder.glob("exchange/*/outbound/quiz/quiz.ipynb")
        released.rename(released.with_name("week-1.ipynb"))
        student.panel.get_by_role("button", name="Get the new version").click()
        student.page.get_by_role("dialog").get_by_role("button", name="Update").click()
        expect(student.page.get_by_role("tab", name="quiz.ipynb")).to_have_count(0)
        assert "'unsaved'" in fetched.with_name("week-1.ipynb").read_text()
        expect(student.panel).not_to_contain_text("late")
