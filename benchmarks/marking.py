"""Marking and finding copies with 1,000 students, beside Formgrader on the same class."""

import contextlib
import csv
import json
import random
import re
import statistics
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

from nbgrader.api import Gradebook

from autograde.assignment import catalog
from autograde.assignment.cells import Cell
from autograde.classroom import batch
from autograde.classroom.demo import simulation, writing
from autograde.classroom.folder import ClassFolder
from autograde.grading import submission
from autograde.grading.running import Outcome, run_notebook
from benchmarks.common import our_class, run, seconds
from tests.support import lab
from tests.support.marking import Marker, served

ASSIGNMENT, STUDENTS, COPIERS = writing.ASSIGNMENT, 1000, 15  # of each kind
RUN = 10  # notebooks, by each worker
# Honest code: the ways in which students write each answer. {a|b} is a choice.
CODE = {
    "three_mean_times": [
        "p = np.array([0.2, 0.3, 0.5])\nlik = {np.array|np.asarray}([{np.prod(stats.expon.pdf("
        "hours, scale=m))|stats.expon(scale=m).pdf(hours).prod()|np.exp(-hours.sum() / m) / m**24}"
        " for m in {[45, 70, 100]|(45, 70, 100)}])\n"
        "three_mean_times = {p * lik|lik * p} / {np.sum(p * lik)|(p * lik).sum()|np.dot(p, lik)}",
        "out = []\nfor m, p in {zip([45, 70, 100], [0.2, 0.3, 0.5])|[(45, .2), (70, .3), (100, "
        ".5)]}:\n    out.append(p * {np.prod(np.exp(-hours / m) / m)|np.exp(stats.expon.logpdf("
        "hours, scale=m).sum())})\nthree_mean_times = {np.array(out) / sum(out)|[w / sum(out) for "
        "w in out]}",
    ],
    "mean_time_posterior": [
        "def mean_time_posterior(mu, hours, median, spread):\n"
        "    prior = {stats.lognorm.logpdf(mu, spread, scale=median)|np.log(stats.lognorm.pdf(mu, "
        "spread, scale=median))|stats.lognorm(spread, scale=median).logpdf(mu)}\n"
        "    lik = {-len(hours) * np.log(mu) - np.sum(hours) / mu|np.array([stats.expon.logpdf("
        "hours, scale=m).sum() for m in mu])|sum(-np.log(mu) - t / mu for t in hours)}\n"
        "    post = {prior + lik|lik + prior}\n"
        "    post = np.exp(post - {post.max()|np.max(post)|max(post)})\n"
        "    return post / {np.sum(post)|post.sum()|sum(post)} / {(mu[1] - mu[0])|np.diff(mu)[0]}"
    ],
    "chance_of_lasting": [
        "def chance_of_lasting(mu, density, t):\n    return {np.trapezoid(density * np.exp(-t / "
        "mu), mu)|np.average(np.exp(-t / mu), weights=density)|density @ np.exp(-t / mu) / "
        "density.sum()}",
        "def chance_of_lasting(mu, density, t):\n    step = {mu[1] - mu[0]|np.diff(mu)[0]}\n"
        "    alive = {np.exp(-t / mu)|stats.expon.sf(t, scale=mu)|1 - stats.expon.cdf(t, scale=mu)}"
        "\n    return {np.sum(alive * density) * step|(alive * density * step).sum()}",
    ],
    "wear_log_likelihood": [
        "def wear_log_likelihood(hours, shape, scale):\n    return {np.sum|sum}({stats.weibull_min."
        "logpdf(hours, c=shape, scale=scale)|stats.weibull_min(shape, scale=scale).logpdf(hours)|"
        "np.log(shape / scale) + (shape - 1) * np.log(hours / scale) - (hours / scale) ** shape})"
    ],
    "marked_wear_probability": [
        "marked_wear_probability = {joint[shape > 1.2].sum()|np.sum(joint[shape > 1.2, :])} / "
        "{joint.sum()|np.sum(joint)}",
        "m = {joint.sum(axis=1)|np.sum(joint, axis=1)|joint.sum(1)}\nm = m / {m.sum()|np.sum(m)}\n"
        "marked_wear_probability = {m[shape > 1.2].sum()|1 - m[shape <= 1.2].sum()|sum(m[90:])}",
    ],
}
# What students add to try their answer out. NAME is a variable, and N a number of their own.
TRIALS = (
    "NAME = {np.round|np.around}({hours.mean()|np.median(hours)|hours.std()|hours[N % 24]}, N % 4)",
    "NAME = np.{linspace|geomspace}(N, N * 5, {N|N + 1|200})",
    "print({len|np.shape|np.size}(hours), {np.sum|np.max|np.ptp}(hours {>|<|+} N))",
    "assert {np.all|np.any|all}(hours {+|*} N > 0), {'sign'|'check'|'positive'}",
    "NAME = stats.expon.{pdf|cdf|sf|logpdf}({N|hours|hours[:N]}, scale=N)",
)
# What each kind of copier takes, and the share of the words that they change.
KINDS = {
    "everything, renamed and 15% reworded": ({*CODE, *writing.POINTS}, 0.15),
    "everything, renamed and 30% reworded": ({*CODE, *writing.POINTS}, 0.3),
    "one written answer, 15% reworded": ({"overhaul_advice"}, 0.15),
    "only the code, renamed": (set(CODE), 0),
}
# From the key to the frame after the answer is in the page.
NEXT = """() => new Promise(done => {
    const answer = document.getElementById('answer'), began = performance.now()
    new MutationObserver((_, observer) => {
        observer.disconnect()
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)))
    }).observe(answer, {attributeFilter: ['data-alias']})
    document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'n', bubbles: true}))
})"""


def _code(name: str, own: float, rng: random.Random) -> str:
    lines = [writing.chosen(rng.choice(CODE[name]), rng)]
    while rng.random() < 2 * own:
        trial = writing.chosen(rng.choice(TRIALS), rng).replace("NAME", "trial")
        lines.append(re.sub(r"\bN\b", lambda _: str(rng.randint(1, 100)), trial))
    return "\n".join(lines)


def simulated(size: int, own_words: float) -> tuple[dict[str, str], dict[str, set[frozenset[str]]]]:
    """The notebooks by student, and for each kind of copying, the pairs who did it.

    An honest answer is stock sentences, with a share of its words drawn from the lessons' prose.
    With that share at 25%, honest code has on average one further line of the student's own.
    """
    cells = (c for name in catalog.assignments() for c in simulation.read("lessons", name)["cells"])
    prose = " ".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    words = [word for word in prose.split() if word.isalpha()]
    rng, honest = random.Random(size), size - COPIERS * len(KINDS)
    work = [
        {name: _code(name, own_words, rng) for name in CODE}
        | {
            name: writing.reworded(writing.essay(name, rng), rng, own_words, words)
            for name in writing.POINTS
        }
        for _ in range(size)
    ]
    copies: dict[str, set[frozenset[str]]] = {kind: set() for kind in KINDS}
    for number, kind in enumerate([*KINDS] * COPIERS):
        taken, share = KINDS[kind]
        for name in sorted(taken):
            text = work[number][name]
            work[honest + number][name] = (
                writing.renamed(text, name, rng)
                if name in CODE
                else writing.reworded(text, rng, share)
            )
        copies[kind].add(frozenset((f"{number:05}", f"{honest + number:05}")))
    notebooks = (simulation.worked(ASSIGNMENT, dict(answers)) for answers in work)
    return {f"{number:05}": json.dumps(one) for number, one in enumerate(notebooks)}, copies


def _grade(folder: Path) -> None:
    """Everyone's own notebook is graded, but only the first few are run, and lend their outputs.

    Running them all would take most of this benchmark's time, and `scale` measures that.
    """
    ran: list[list[Outcome]] = []

    def outcomes(name: str, cells: list[Cell], *rest: Any) -> list[Outcome]:
        if len(ran) < RUN:
            ran.append(run_notebook(name, cells, *rest))
            return ran[-1]
        ran.append(ran.pop(0))
        lent = zip(cells, ran[-1], strict=True)
        return [replace(o, cell=c, source=c.source if c.is_answer else o.source) for c, o in lent]

    with contextlib.chdir(folder), mock.patch.object(submission, "run_notebook", outcomes):
        summary = batch.grade(ClassFolder.here(), ASSIGNMENT, jobs=None)
    if summary.graded != STUDENTS:
        raise RuntimeError("\n".join(summary.lines()[:5]))


def _similar(folder: Path, size: int, own_words: float, is_graded: bool) -> Iterator[str]:
    work, copies = simulated(size, own_words)
    our_class(folder, ASSIGNMENT, work)
    if is_graded:
        _grade(folder)
    took = run(folder, "bayes-course", "similar", ASSIGNMENT, "--to", "similar.csv")
    with (folder / "similar.csv").open() as file:
        listed = {frozenset((row["student_id"], row["other_id"])) for row in csv.DictReader(file)}
    state = "graded" if is_graded else "not yet graded"
    yield f"similar, {size} students, {own_words:.0%} own words, {state}: {took:.1f} s"
    for kind, pairs in copies.items():
        yield f"  copied {kind}: found {len(pairs & listed)} of {len(pairs)}"
    honest = size * (size - 1) // 2 - sum(map(len, copies.values()))
    yield f"  honest pairs accused: {len(listed.difference(*copies.values()))} of {honest:,}"


def _ours(folder: Path, chromium: Any) -> tuple[list[float], float]:
    """Each answer is marked, and the next is asked for at once, while that is being saved."""
    with served(folder, ASSIGNMENT) as (address, _):
        marker, times = Marker(chromium, address), []
        for _ in range(40):
            marker.page.keyboard.press("1")
            times.append(marker.page.evaluate(NEXT))
            marker.settle()
        return times, seconds(lambda: marker.press("1"), 9)


def _formgrader(folder: Path, chromium: Any) -> list[float]:
    ready = "window.formgrader?.grades?.loaded && formgrader.comments.loaded"
    with lab.Lab(folder, chromium) as server:
        server.goto("/formgrader")  # to log in
        with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
            first = min(one.id for one in book.notebook_submissions(ASSIGNMENT, ASSIGNMENT))
        server.goto(f"/formgrader/submissions/{first}/")
        server.page.wait_for_function(ready)

        def follow() -> None:
            with server.page.expect_navigation(wait_until="commit"):
                server.page.click("li.next a")
            server.page.wait_for_function(ready)

        return [1000 * seconds(follow) for _ in range(3)]


def measure() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "class")
        yield from _similar(Path(name, "stock-phrases"), STUDENTS, 0, is_graded=False)
        yield from _similar(folder, STUDENTS, 0.25, is_graded=True)
        with lab.browser() as chromium:
            (ours, saving), theirs = _ours(folder, chromium), _formgrader(folder, chromium)
        median, stock = statistics.median(ours), statistics.median(theirs)
        yield f"next answer: median {median:.0f} ms, slowest {max(ours):.0f} ms of {len(ours)}"
        yield f"Formgrader's next submission: median {stock:.0f} ms ({stock / median:.0f}×)"
        yield f"saving a mark: {1000 * saving:.0f} ms"
        for command in (f"mark {ASSIGNMENT} --split 4", f"report {ASSIGNMENT}", "term --to t.csv"):
            yield f"{command}: {run(folder, 'bayes-course', *command.split()):.1f} s"
