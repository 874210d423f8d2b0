"""The JupyterLab extension in Chromium: Check on a warm kernel, and the panel at the start."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tests.support import lab

LESSON = "02-grid-approximation/02-grid-approximation.ipynb"
HEAD = "def normalize_density(values, delta): return values / values.sum()"
ANSWERS = {"a right answer": f"{HEAD} / delta", "a diagnosed mistake": HEAD}

# Each waits for the first frame in which the thing is there to see.
CLICK_TO_CARD = """async cell => {
    const frame = () => new Promise(requestAnimationFrame), times = []
    const button = cell.querySelector('.course-footer button')
    const card = () => cell.nextElementSibling.querySelector('.course-card')
    for (let click = 0; click < 15; click++) {
        await new Promise(done => setTimeout(done, 600))
        const old = card(), began = performance.now()
        button.click()
        while (!card() || card() == old) await frame()
        times.push(performance.now() - began)
        while (button.textContent != 'Check') await frame()
    }
    return times
}"""
READY_TO_PANEL = """window.filled = (async () => {
    const frame = () => new Promise(requestAnimationFrame)
    while (!window.jupyterapp) await frame()
    await jupyterapp.restored
    const ready = performance.now()
    while (!document.querySelector('.course-lesson')?.checkVisibility()) await frame()
    return performance.now() - ready
})()"""


def _summary(times: list[float]) -> str:
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"


def measure() -> Iterator[str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.browser() as chromium,
        lab.Lab(Path(folder), chromium) as student,
    ):
        student.page.add_init_script(READY_TO_PANEL)
        times = []
        for _ in range(5):
            student.open(LESSON)
            times.append(student.page.evaluate("filled"))
        yield f"Lab ready to a full panel: {_summary(times)}"
        for what, source in ANSWERS.items():
            student.check("def normalize_density", source)
            times = student.cell("def normalize_density").evaluate(CLICK_TO_CARD)
            yield f"Check to card, for {what}: {_summary(times)}"
