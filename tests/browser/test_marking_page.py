"""A lecturer and two assistants mark the demo class in Chromium."""

import os
import re
import sqlite3
import urllib.error
import urllib.request
from contextlib import closing

import pytest
from playwright.sync_api import expect

from autograde.classroom.publish.report import report
from tests.browser.test_exchange_route import ACTIVE_OUTPUTS, ACTIVE_TEXT
from tests.support import classes
from tests.support.classes import command
from tests.support.lab import Lab
from tests.support.marking import Marker, hand_in, served
from tests.support.term import Term

NAME = "hw1-grid"


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def totals_everywhere(term, marker, lab):
    """The export's, once the page, Formgrader, the feedback and the report have agreed with it."""
    exported = {student: float(score) for student, score in term.scores(NAME).items() if score}
    marker.page.reload()
    marker.settle()
    marker.page.check("#names")
    seen = {}
    for _ in exported:
        student, total = re.fullmatch(r"(\S+) · Total (\S+) of 20", marker.text("who")).groups()
        seen[student] = float(total)
        marker.page.keyboard.press("ArrowRight")
    assert seen == exported
    url = f"{lab.url}/formgrader/api/submissions/{NAME}?token={lab.token}"
    rows = {row["student"]: round(row["score"], 2) for row in lab.page.request.get(url).json()}
    assert {student: rows[student] for student in exported} == exported
    term.hand_back(NAME)
    listed = report(term.folder, NAME).read_text().partition('id="students"')[2]
    for student, total in exported.items():
        assert f"<b>{total:g} of 20</b>" in classes.feedback(term.root, student, NAME)
        assert f'>{student}</a></td><td class="number">{total:g}<' in listed
    return exported


def test_the_demo_class_is_marked_shared_and_regraded_to_the_same_totals(
    tmp_path, chromium, monkeypatch
):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    command(tmp_path, "demo", "class")
    term = Term(tmp_path / "class")
    before = term.rows(NAME)
    copies = (term.root / "similar.csv").read_text()
    assert re.findall(r"(?m)^simulated-(\d+),([\w-]+)", copies) == [
        ("26", "solution"),
        ("08", "simulated-17"),
    ]
    with served(term.root, NAME) as (address, _), Lab(term.root, chromium) as lab:
        lecturer = Marker(chromium, address)
        assert "simulated-" not in lecturer.text("page")
        expect(lecturer.page.locator("#task")).to_contain_text("advise the airline")
        for _ in range(9):
            lecturer.press("1", "3", "n")
        lecturer.choose("chance_of_lasting")
        size = int(re.search(r"(\d+) answers", lecturer.text("title"))[1])
        lecturer.write("s", "1,5")
        lecturer.write("c", "Average $e^{-t/\\mu}$.")

        command(term.root, "mark", NAME, "--split", 2)
        files = []
        for page in sorted(term.root.glob("marking/*/*.html")):
            assistant = Marker(chromium, page.rename(tmp_path / page.name).as_uri())
            assistant.press("1", "2")
            assistant.page.reload()
            assistant.settle()
            expect(assistant.page.locator("#score")).to_have_value("2")
            assistant.press("n")
            while "to mark" in assistant.text("question"):
                assistant.press("1", "2", "n")
            expect(assistant.page.locator("#notice")).to_contain_text("Press n again")
            files.append(assistant.save_marks(tmp_path))
            assert all(url.startswith(("file:", "data:", "blob:")) for url in assistant.requests)
            assert files[-1].stat().st_size < 10_000
        assert "49 applied, 0 already in, 0 not" in command(
            term.root, "mark", NAME, "--import", *files
        )
        assert "0 applied, 49 already in, 0 not" in command(
            term.root, "mark", NAME, "--import", *files
        )

        lecturer.page.reload()
        lecturer.settle()
        lecturer.choose("overhaul_advice")
        lecturer.page.click("#edit")
        lecturer.page.locator(".editor input").nth(2).fill("0.5")
        lecturer.press("Enter")
        expect(lecturer.page.locator("#notice")).to_contain_text("from 1 to 0.5: 9 rescored")
        after = [row for row in term.rows(NAME).values() if row["score"]]
        assert sorted(row["overhaul_advice"] for row in after) == ["1.5"] * 9 + ["2"] * 20
        assert {(row["exponential_claim"], row["status"]) for row in after} == {("2", "graded")}
        moved = [
            r
            for r in after
            if r["chance_of_lasting"] != before[r["student_id"]]["chance_of_lasting"]
        ]
        assert [row["chance_of_lasting"] for row in moved] == ["1.5"] * size
        totals = totals_everywhere(term, lecturer, lab)

        draft = term.root / "solutions" / NAME / f"{NAME}.ipynb"
        draft.write_text(draft.read_text().replace("An airline recorded", "An airline noted"))
        term.release(NAME)
        assert term.grade(NAME, jobs=None).startswith("29 graded")
        assert totals_everywhere(term, lecturer, lab) == totals
        assert all(url.startswith((address, "data:")) for url in lecturer.requests)

        student = moved[0]["student_id"]
        lab.goto(f"/lab/tree/reports/{NAME}.html")
        lab.page.route("**/files/**", lambda route: route.abort())  # a hub will not frame these
        viewer = lab.page.frame_locator(".jp-HTMLViewer iframe")
        viewer.locator("#students").get_by_role("link", name=student).click()
        expect(viewer.locator(".student:visible .lead")).to_have_text(f"{totals[student]:g} of 20")
        expect(viewer.locator(".student:visible .comment math")).to_be_visible()

        # As on a hub, the Jupyter server passes the page on.
        lab.goto("/lab")
        relayed = f"{lab.url}/bayes-course/mark?{address.partition('?')[2]}"
        assert lab.page.request.get(f"{relayed}0").status == 503
        lab.page.goto(relayed)
        expect(lab.page.locator("#saving")).to_have_text("✓ Saved")
        with lab.page.expect_response(lambda r: '"mark"' in (r.request.post_data or "")) as saved:
            lab.page.keyboard.type("s0.25\n")
        assert saved.value.ok
        assert [row["three_mean_times"] for row in term.rows(NAME).values()].count("0.25") > 0

        lecturer.page.set_viewport_size({"width": 375, "height": 700})
        assert fits(lecturer.page)
        for file in (f"reports/{NAME}.html", f"feedback/{student}/{NAME}/{NAME}.html"):
            lecturer.page.goto((term.root / file).as_uri())
            lecturer.page.evaluate(
                "document.querySelectorAll('details').forEach(d => d.open = true)"
            )
            assert fits(lecturer.page), file


def test_a_failed_save_stops_the_page_until_it_is_saved_or_given_up(to_mark, chromium):
    with served(to_mark.root, "quiz") as (address, server):
        marker = Marker(chromium, address)
        page, failure = marker.page, marker.page.locator("#failure")
        marker.find("ann")
        with closing(sqlite3.connect(to_mark.root / "gradebook.db")) as other:
            other.execute("begin immediate")
            page.keyboard.press("1")
            expect(failure).to_contain_text("database is locked")
            page.keyboard.press("2")  # which it does not take
        marker.settle()
        expect(failure).to_be_hidden()
        assert to_mark.rows()["ann"]["why"] == "1"

        classes.mark(to_mark.root, "ann", "why", 4)
        page.keyboard.press("3")
        expect(failure).to_contain_text("marked elsewhere")
        page.click("#dismiss")
        expect(page.locator("#score")).to_have_value("4")

        page.keyboard.type("s40\n")
        expect(failure).to_contain_text("from 0 to 4")
        with page.expect_response(lambda r: '"load"' in (r.request.post_data or "")):
            page.click("#dismiss")

        page.click("#edit")
        page.click("#add")
        page.keyboard.type("Too long")
        page.keyboard.press("Tab")
        page.keyboard.type("-1\n")
        marker.settle()
        page.click("#edit")
        marker.find("di")
        marker.press("f", "4")
        assert to_mark.rows()["di"]["why"] == "3"
        marker.press("x")
        assert to_mark.rows()["di"]["status"] == "unmarked"

        marker.choose("x")
        marker.find("bo")
        marker.press("1")
        page.click("#alone")
        marker.press("3")
        assert [to_mark.rows()[student]["x"] for student in ("bo", "cy")] == ["3", "1"]

        server.kill()
        server.wait()
        page.keyboard.press("2")
        expect(failure).to_contain_text("The server does not answer")
        assert to_mark.rows()["ann"]["why"] == "4"


def test_students_text_stays_inert_and_the_server_wants_its_token(to_mark, chromium):
    hand_in(to_mark, "<img src=x onerror=attacked=1>", essay=f"{ACTIVE_TEXT}</script><!--")
    to_mark.work().set("why", ACTIVE_TEXT).insert(99, ACTIVE_OUTPUTS).submit("ann")
    to_mark.grade()
    command(to_mark.root, "mark", "quiz", "--split", 1)
    on_a_hub = os.environ | {"JUPYTERHUB_SERVICE_PREFIX": "/user/kim/"}
    with served(to_mark.root, "quiz", on_a_hub) as (address, _):
        assert address.startswith("/user/kim/bayes-course/mark?mark_token=")
    with served(to_mark.root, "quiz") as (address, _):
        assert address.startswith("http://127.0.0.1:")
        for wrong in (address.partition("?")[0], f"{address}0"):
            for body in (None, b'{"do": "load"}'):
                with pytest.raises(urllib.error.HTTPError, match="403"):
                    urllib.request.urlopen(wrong, body)
        for url in (address, next(to_mark.root.glob("marking/*/*")).as_uri()):
            marker, seen = Marker(chromium, url), ""
            if url == address:
                marker.page.check("#names")
            for _ in range(8):
                marker.press("ArrowRight")
                seen += marker.text("work")
                assert not marker.page.locator("#work :is(script, [onerror], [href^=java])").count()
            assert seen.count("Area one") == 2 and marker.page.evaluate("window.attacked") is None
