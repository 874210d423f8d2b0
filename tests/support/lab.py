"""A real `bayes-course lab`, driven by a real Chromium."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from autograde.files import write

COMMAND = str(Path(sysconfig.get_path("scripts"), "bayes-course"))
PATIENCE = 120_000  # milliseconds; the machine may be compiling Stan meanwhile
expect.set_options(timeout=PATIENCE)


@contextlib.contextmanager
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "The browser tests need Chromium on PATH, or its location in CHROMIUM."
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Lab(contextlib.ExitStack):
    def __init__(self, folder, chromium, dark=False, command=COMMAND):
        super().__init__()
        self.folder, self.chromium, self.dark, self.program = folder, chromium, dark, command

    def __enter__(self):
        home = Path(self.enter_context(tempfile.TemporaryDirectory()))
        themes = (
            "config/lab/user-settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings"
        )
        theme = f"JupyterLab {'Dark' if self.dark else 'Light'}"
        write(home / themes, json.dumps({"theme": theme}))
        port = free_port()
        self.token, self.url = secrets.token_hex(), f"http://127.0.0.1:{port}"
        self.log = home / "log"
        server = subprocess.Popen(
            [
                self.program,
                "lab",
                str(self.folder),
                "--no-browser",
                "--expose-app-in-browser",
                "--ip=127.0.0.1",
                f"--port={port}",
                "--ServerApp.port_retries=0",
            ],
            env=os.environ
            | {
                "JUPYTER_TOKEN": self.token,
                "JUPYTER_CONFIG_DIR": str(home / "config"),
                "XDG_DATA_HOME": str(home / "data"),
            },
            stdout=self.enter_context(self.log.open("w")),
            stderr=subprocess.STDOUT,
        )
        self.callback(server.wait)
        self.callback(server.terminate)
        while "is running at" not in self.log.read_text():
            assert server.poll() is None, self.log.read_text()
            time.sleep(0.1)
        context = self.enter_context(
            self.chromium.new_context(
                viewport={"width": 1280, "height": 720}, timezone_id="UTC", locale="en-US"
            )
        )
        context.set_default_timeout(PATIENCE)
        self.page = context.new_page()
        return self

    def goto(self, path):
        self.page.goto(f"{self.url}{path}?token={self.token}")

    def open(self, notebook):
        self.goto(f"/lab/tree/{notebook}")
        self.wait_for(notebook)

    def show(self, notebook):
        """Open it in the page that is already there."""
        self.command("docmanager:open", path=notebook)
        self.wait_for(notebook)

    def close_all(self):
        self.page.evaluate(
            """async () => {
                for (const widget of [...jupyterapp.shell.widgets('main')]) widget.dispose()
                await jupyterapp.serviceManager.sessions.shutdownAll()
            }"""
        )

    def wait_for(self, notebook):
        self.page.wait_for_function(
            """path => {
                const panel = window.jupyterapp?.shell.currentWidget
                const kernel = panel?.sessionContext?.session?.kernel
                return panel?.context?.path == path && kernel?.status == 'idle'
                    && kernel.connectionStatus == 'connected'
            }""",
            arg=notebook,
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name, **arguments):
        run = "async ([name, options]) => { await jupyterapp.commands.execute(name, options) }"
        self.page.evaluate(run, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def cell(self, text):
        """The last code cell whose source holds the text."""
        index = self.page.evaluate(
            """text => {
                const notebook = jupyterapp.shell.currentWidget.content
                return notebook.activeCellIndex = notebook.widgets.findLastIndex(cell =>
                    cell.model.type == 'code' && cell.model.sharedModel.getSource().includes(text))
            }""",
            text,
        )
        assert index >= 0, text
        panel = self.page.evaluate("jupyterapp.shell.currentWidget.id")
        cell = self.page.locator(f"[id='{panel}'] .jp-Cell").nth(index)
        cell.scroll_into_view_if_needed()
        return cell

    def type(self, text, source):
        """Type over the cell that holds the text."""
        cell = self.cell(text)
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(source)
        return cell

    def run(self, text, source=None):
        """Run the cell that holds the text, after typing `source` over it."""
        cell = self.cell(text) if source is None else self.type(text, source)
        self.command("notebook:run-cell")
        return cell

    def check(self, text, source=None):
        """Press its Check button and wait for the end. Gives the card below it."""
        cell = self.cell(text) if source is None else self.type(text, source)
        button = cell.locator(".course-footer button")
        button.click()
        expect(button).to_have_text("Check")
        return card_under(cell)

    def restart(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    @property
    def panel(self):
        return self.page.get_by_role("region", name="Course")

    @property
    def banner(self):
        return self.page.locator(".course-banner:visible")


def card_under(cell):
    return cell.locator("xpath=following-sibling::*[1]").locator(".course-card")
