"""A real `bayes-course mark`, its page in Chromium, and a small class to mark."""

import contextlib
import re
import subprocess

from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from autograde.classroom.marks.marking.server import Marking
from tests.support.classes import written
from tests.support.lab import COMMAND, PATIENCE
from tests.support.term import exercise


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
            server.terminate()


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


class Page:
    """The requests that the page makes, with no browser or socket."""

    def __init__(self, term, name="quiz"):
        self.marking = Marking(term.folder, name)
        self.load()

    def load(self):
        self.data = self.marking.answer({"do": "load"})
        return self

    def question(self, label):
        return next(q for q in self.data["questions"] if q["label"] == label)

    def alias(self, student):
        return next(a for a, one in self.data["students"].items() if one["id"] == student)

    def unit(self, label, student):
        units, alias = self.question(label)["units"], self.alias(student)
        return next(u for u in units if any(m["alias"] == alias for m in u["members"]))

    def groups(self, label):
        ids = {alias: one["id"] for alias, one in self.data["students"].items()}
        return sorted(
            ("".join(sorted(ids[m["alias"]][0] for m in unit["members"])), unit["title"])
            for unit in self.question(label)["units"]
        )

    def change(self, label, student, *numbers, typed=None, comment=""):
        unit, items = self.unit(label, student), self.question(label)["items"]
        ticked = [items[number - 1]["id"] for number in numbers]
        entry = {"typed": typed, "ticked": ticked, "comment": comment}
        return {"target": unit["target"], "was": unit["entry"], "entry": entry}

    def mark(self, label, student, *numbers, **rest):
        change = self.change(label, student, *numbers, **rest)
        reply = self.marking.answer({"do": "mark"} | change)
        self.unit(label, student)["entry"] = change["entry"]
        return float(reply["totals"][self.alias(student)])

    def item(self, label, number, **changes):
        question = self.question(label)
        item = question["items"][number - 1]
        request = {"do": "item", "question": question["key"], "was": [item["text"], item["points"]]}
        reply = self.marking.answer(request | item | changes)
        question["items"] = reply["items"]
        return " ".join(reply["notes"])

    def shown(self, label, student):
        work = self.marking.answer({"do": "show", "alias": self.alias(student)})
        return "".join(work["pieces"][at] for at in work["places"][self.question(label)["key"]])


GUIDE = """**Model answer.** A density has area one, so that its integrals are probabilities.

**Marking guide.** One point each.

- Says that the area is one.
- Links area to $P(a < x < b)$.
- Gives an example (2 points)
"""
DECLARED = """doubled = Mistake("doubled", lambda: 4, "It is twice too large.")
EXERCISES = [Value("x", reference=lambda: 2, mistakes=[doubled])]"""
VALUES = {
    "ann": "x = 2",
    "bo": "x = 4",
    "cy": "x = 2 + 2",
    "di": "x = 0.7",
    "ed": "x = 0.1 * 7",
    "flo": "x = (2",
    "gus": "x = ...",
}


def write_quiz(term, guide=GUIDE, points=4, declared=DECLARED):
    """A value of 4 points, and an essay."""
    task = new_markdown_cell("Why normalise $p(x)$?")
    cells = [*exercise("x", "x = 2"), task, written("why", guide, points)]
    term.write(cells, declared)


def hand_in(term, student, value="x = 2", essay=None):
    essay = f"It is so, thinks {student[::-1]}." if essay is None else essay
    term.work().set("x_answer", value).set("why", essay).submit(student)
