"""A real `bayes-course mark`, and its page in Chromium."""

import contextlib
import re
import signal
import subprocess

from playwright.sync_api import expect

from tests.support.lab import COMMAND, PATIENCE


@contextlib.contextmanager
def served(folder, assignment, env=None):
    """Gives the address that the command prints, and its process."""
    command = [COMMAND, "mark", assignment, "--no-browser"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, text=True, env=env
    ) as server:
        try:
            said = next(line for line in server.stdout if line.startswith("To mark"))
            yield re.search(r"open (\S+)", said)[1], server
        finally:
            server.send_signal(signal.SIGINT)


class Marker:
    """At the keyboard, in a browser of their own."""

    def __init__(self, chromium, address, width=1366, height=800):
        context = chromium.new_context(viewport={"width": width, "height": height})
        context.set_default_timeout(PATIENCE)
        self.page, self.errors, self.requests = context.new_page(), [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(address)
        self.settle()

    def settle(self):
        """Until all is saved and the answer is shown."""
        expect(self.page.locator("#saving")).to_contain_text("✓")
        expect(self.page.locator("#answer")).not_to_have_text("Loading…")
        assert self.errors == []

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def write(self, key, text):
        """Into the field that the key leads to."""
        self.page.keyboard.press(key)
        self.page.keyboard.type(text)
        self.press("Escape")

    def choose(self, question):
        labels = self.page.locator("#question option").all_inner_texts()
        self.page.select_option("#question", index=[t.split()[0] for t in labels].index(question))
        self.page.locator("#question").blur()
        self.settle()

    def find(self, student):
        self.page.check("#names")
        self.page.fill("#find", student)
        self.press("Enter")
        expect(self.page.locator("#who")).to_contain_text(student)

    def text(self, part):
        return self.page.locator(f"#{part}").inner_text()

    def save_marks(self, folder):
        with self.page.expect_download() as download:
            self.page.click("#download")
        download.value.save_as(file := folder / download.value.suggested_filename)
        return file
