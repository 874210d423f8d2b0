"""An instructor and two students on a real JupyterHub, set up by the manual: `make test-hub`.

It runs as root, because it makes three Unix accounts. They, and all else, are removed at the end.
"""

import contextlib
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import classes
from tests.support.lab import PATIENCE

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/jupyterhub.md").read_text()
HUB = """
c.JupyterHub.bind_url = "http://127.0.0.1:{0}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.Authenticator.allowed_users = {users!r}
c.Spawner.args = ["--LabApp.expose_app_in_browser=True"]
c.Spawner.http_timeout = 120
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Account:
    def __init__(self, role, top, stack):
        self.name, self.password = f"bayes-{role}-{secrets.token_hex(3)}", secrets.token_hex()
        self.home, self.path = top / self.name, f"{top}/env/bin:/usr/bin:/bin"
        run("useradd", "--create-home", "--user-group", "--home-dir", self.home, self.name)
        stack.callback(run, "userdel", "--force", self.name)
        run("chpasswd", input=f"{self.name}:{self.password}")
        # A student's home is private, as on most systems. The class folder must not rely on that.
        self.home.chmod(0o755 if role == "teacher" else 0o700)

    def shell(self, line, where="."):
        """Under a strict umask, which once made feedback unreadable."""
        return subprocess.run(
            ["sh", "-c", line],
            cwd=self.home / where,
            env={"PATH": self.path, "HOME": str(self.home), "LANG": "C.UTF-8"},
            user=self.name,
            group=self.name,
            extra_groups=[],
            umask=0o027,
            capture_output=True,
            text=True,
        )

    def types(self, line, where="."):
        done = self.shell(line, where)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def log_in(self, chromium, url):
        context = chromium.new_context(viewport={"width": 1280, "height": 900})
        context.set_default_timeout(PATIENCE)
        self.page, self.url = context.new_page(), f"{url}/user/{self.name}"
        self.page.goto(f"{url}/hub/login")
        self.page.fill("#username_input", self.name)
        self.page.fill("#password_input", self.password)
        self.page.click("#login_submit")
        self.page.wait_for_function(
            "window.jupyterapp?.commands.hasCommand('nbgrader:open-assignment-list')"
        )
        self.page.evaluate("jupyterapp.restored")
        return self.page.evaluate("jupyterapp.commands.listCommands()")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
        )


@pytest.fixture(scope="module")
def hub():
    assert os.geteuid() == 0, "This makes accounts, so it needs root."
    assert shutil.which("configurable-http-proxy"), "JupyterHub needs configurable-http-proxy."
    with contextlib.ExitStack() as stack:
        top = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/var/tmp")))
        top.chmod(0o755)
        # From the system's Python, since the tests' own may be where other accounts cannot read.
        run("/usr/bin/python3", "-m", "venv", top / "env", umask=0o022)
        run(top / "env/bin/pip", "install", "--quiet", "jupyterhub>=5,<7", ROOT, umask=0o022)
        teacher, *students = people = [Account(r, top, stack) for r in ("teacher", "ann", "bo")]

        init, set_up, release = re.findall(r"^\$ (.*bayes-course .*)", MANUAL, re.MULTILINE)
        teacher.types(init)
        set_up = set_up.removeprefix("sudo ").replace("/home/you", str(teacher.home))
        run(
            *set_up.split(), "--exchange", top / "exchange", env={"PATH": teacher.path}, umask=0o027
        )
        teacher.types(release, "stats-101")

        with contextlib.ExitStack() as probes:
            sockets = [
                probes.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)
            ]
            ports = [probe.getsockname()[1] for probe in sockets]
        (top / "hub").mkdir(mode=0o700)
        (top / "hub/jupyterhub_config.py").write_text(
            HUB.format(*ports, users={p.name for p in people})
        )
        log = top / "hub/log"
        server = subprocess.Popen(
            [top / "env/bin/jupyterhub"],
            cwd=top / "hub",
            # Debian's proxy keeps its modules where only Debian's own Node looks by default.
            env={
                "PATH": f"{teacher.path}:{os.environ['PATH']}",
                "LANG": "C.UTF-8",
                "NODE_PATH": "/usr/share/nodejs",
            },
            stdout=stack.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
        )
        stack.callback(lambda: print(log.read_text()[-20_000:]))
        stack.callback(server.wait)
        stack.callback(server.terminate)
        while "JupyterHub is now running" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{ports[0]}", top / "exchange", teacher, students


def answer_and_submit(student, answer):
    page, panel = student.page, student.page.get_by_role("region", name="Course")
    expect(panel.locator(".course-lesson")).to_have_text([re.compile("Homework 1.*Due .*Feb")])
    panel.get_by_role("button", name="Continue").click()
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate(
        """() => {
            const notebook = jupyterapp.shell.currentWidget.content
            notebook.activeCellIndex = notebook.widgets.findIndex(cell =>
                cell.model.sharedModel.getSource().includes('times_outside_interval = ...'))
        }"""
    )
    student.command("notebook:enter-edit-mode")
    page.locator(".jp-Cell.jp-mod-active .cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(f'times_outside_interval = "{answer}"')
    panel.get_by_role("button", name="Hand in").click()
    page.get_by_role("dialog").get_by_role("button", name="Hand in").click()
    expect(panel).to_contain_text("Handed in")
    student.command("nbgrader:open-assignment-list")
    expect(page.locator("#submitted_assignments_list")).to_contain_text("hw1-grid")


def test_a_round_from_fetching_to_feedback_in_which_no_one_sees_anothers_work(hub, chromium):
    url, exchange, teacher, (ann, bo) = hub
    for student, answer in ((ann, "d"), (bo, "a")):
        assert "nbgrader:open-formgrader" not in student.log_in(chromium, url)
        answer_and_submit(student, answer)
        assert not list(student.home.rglob("00-start-here*"))

    assert "nbgrader:open-formgrader" in teacher.log_in(chromium, url)
    page = teacher.page
    for path, button in (
        ("manage_assignments", "tr:has-text('hw1-grid') td.collect a"),
        ("manage_submissions/hw1-grid", f"tr:has-text('{ann.name}') td.autograde a"),
        ("manage_submissions/hw1-grid", f"tr:has-text('{bo.name}') td.autograde a"),
        ("manage_assignments", "tr:has-text('hw1-grid') td.release-feedback a"),
    ):
        page.goto(f"{teacher.url}/formgrader/{path}")
        page.locator(button).click()
        expect(page.locator("#success-modal, #error-modal")).to_be_visible()
        assert page.locator("#success-modal").count(), page.locator("#error-modal").inner_text()

    for student, score in ((ann, "1 of 20"), (bo, "0 of 20")):
        student.page.get_by_role("region", name="Course").get_by_text("Feedback").click()
        shown = student.page.frame_locator(".jp-HTMLViewer iframe").locator("body")
        expect(shown).to_contain_text(f"Feedback for {student.name}")
        expect(shown).to_contain_text(score)
    assert "2 unchanged" in teacher.types("bayes-course grade hw1-grid", "stats-101")

    # Everything that a student can find and read, in all the places that the others have touched.
    for student, other in ((ann, bo), (bo, ann)):
        places = f"{exchange} {teacher.home}/stats-101 {other.home}"
        readable = student.shell(f"find {places} -type f -readable").stdout.splitlines()
        public = ("outbound/hw1-grid/hw1-grid.ipynb", "schedule.json")
        assert sorted(readable) == [f"{exchange}/stats-101/{file}" for file in public]
        assert student.shell(f"grep -rl {other.name} {places}").stdout == ""
        assert student.shell(f"mv {exchange}/stats-101 {exchange}/moved").returncode
        assert student.page.request.get(f"{other.url}/api/contents").status in (401, 403)
        assert student.page.request.get(f"{teacher.url}/formgrader/api/students").status in (
            401,
            403,
        )
    blank = json.loads((exchange / "stats-101/outbound/hw1-grid/hw1-grid.ipynb").read_text())
    assert "BEGIN SOLUTION" not in json.dumps(blank)
    assert classes.stored(teacher.home / "stats-101", ann.name, "hw1-grid")["status"] == "graded"
