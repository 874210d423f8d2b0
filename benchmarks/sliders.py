"""Every slider in the kernel, one against rebuilding its figure, and one in the browser."""

import io
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from benchmarks.common import seconds
from course import binomial, plots
from course.goals.priors import THETA
from course.widgets import priors
from tests.support import catalog, lab

KEY_TO_PICTURE = """async image => {
    const handle = image.closest('.widget-vbox').querySelector('.noUi-handle'), times = []
    for (let press = 0; press < 21; press++) {
        const began = performance.now(), loaded = new Promise(done => image.onload = done)
        handle.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}))
        await loaded
        times.push(performance.now() - began)
        await new Promise(done => setTimeout(done, 100))
    }
    return times
}"""
# The floor: a slider that only swaps two pictures which are already drawn.
READY_MADE = """import ipywidgets, course.widgets.priors as priors
ours, pictures = priors.overrule(), []
for a in (2, 3):
    ours.move(a=a)
    pictures.append(ours.picture.value)
slider, image = ipywidgets.IntSlider(), ipywidgets.Image(value=pictures[0])
slider.observe(lambda change: setattr(image, "value", pictures[change.new % 2]), "value")
ipywidgets.VBox([slider, image])"""


def _sweep(widget: Any, name: str) -> list[float]:
    """The time of each redraw, as one control goes over its range."""
    control = widget.controls[name]
    if hasattr(control, "options"):
        values = [*control.options[1:], control.options[0]] * 3
    else:
        values = np.linspace(control.min, control.max, 7).tolist()
        values = [10**value for value in values] if hasattr(control, "base") else values
    widget.move(**widget.start)
    return [seconds(partial(setattr, control, "value", value)) for value in values]


def _rebuild() -> None:
    """What ipywidgets.interact does on each move."""
    cases = {"prior": (0, 0, 5, 10), "likelihood": (7, 50, 1, 1), "posterior": (7, 50, 5, 10)}
    curves: Any = {role: binomial.grid_posterior(THETA, *case) for role, case in cases.items()}
    plots.curves(THETA, **curves)
    plt.savefig(io.BytesIO(), format="png", bbox_inches="tight")
    plt.close()


def measure() -> Iterator[str]:
    for name, make in catalog.widgets().items():
        widget = make()
        sweeps = [_sweep(widget, control) for control in widget.controls]
        median, worst = max(map(statistics.median, sweeps)), max(map(max, sweeps))
        yield (
            f"{name}: slowest control {1000 * median:.1f} ms, slowest move {1000 * worst:.1f} ms"
            + " (refit)" * widget.refits
        )
    plots.use_style()
    ours, rebuilt = statistics.median(_sweep(priors.overrule(), "a")), seconds(_rebuild, 15)
    yield (
        f"redraw {1000 * ours:.1f} ms, rebuild {1000 * rebuilt:.0f} ms: {rebuilt / ours:.0f} "
        f"times faster"
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.browser() as chromium,
        lab.Lab(Path(folder), chromium) as student,
    ):
        student.open("02-grid-approximation/02-grid-approximation.ipynb")
        student.run("%load_ext autograde")
        for label, source in {"ours": None, "ipywidgets alone": READY_MADE}.items():
            picture = student.run("priors.overrule()", source).locator("img.widget-image")
            picture.wait_for()
            student.page.wait_for_timeout(2000)  # for the page to finish loading the widgets
            median = statistics.median(picture.evaluate(KEY_TO_PICTURE))
            yield f"key press to picture in Chromium, {label}: median {median:.0f} ms"
