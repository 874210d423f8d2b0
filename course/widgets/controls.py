"""Sliders and dropdowns, and the box beside a slider in which its number can be typed."""

import math
from collections.abc import Callable
from typing import Any

import ipywidgets

from course.data import notation


def slider(label: str, value: float, low: float, high: float, step: float) -> Any:
    """A linear slider. Whole-number arguments give whole-number values."""
    whole = all(isinstance(number, int) for number in (value, low, high, step))
    kind = ipywidgets.IntSlider if whole else ipywidgets.FloatSlider
    return kind(value, min=low, max=high, step=step, description=label)


def log_slider(label: str, value: float, low: float, high: float) -> Any:
    """A slider for a positive number that spans orders of magnitude."""
    ends = {"min": round(math.log10(low), 2), "max": round(math.log10(high), 2)}
    return ipywidgets.FloatLogSlider(value, **ends, step=0.01, description=label)


def choice(label: str, *options: str) -> Any:
    return ipywidgets.Dropdown(options=options, description=label)


def as_shown(control: Any, value: Any) -> Any:
    if isinstance(control, ipywidgets.FloatLogSlider):
        value = float(f"{value:.3g}")
        return value if value % 1 else int(value)
    return round(value, 6) if isinstance(value, float) else value


def ends(control: Any) -> tuple[float, float]:
    low, high = control.min, control.max
    if isinstance(control, ipywidgets.FloatLogSlider):
        low, high = control.base**low, control.base**high
    return as_shown(control, low), as_shown(control, high)


def typed_number(control: Any, text: str) -> float:
    """A comma marks thousands, or else decimals if only that gives a number on the slider."""
    low, high = ends(control)
    for mark in ".,":
        number = float(notation.values([text], mark)[0])
        if low <= number <= high and not (isinstance(control.value, int) and number % 1):
            return number
    kind = "whole number" if isinstance(control.value, int) else "number"
    raise ValueError(f"For {control.description}, type a {kind} from {low:,} to {high:,}.")


def row(control: Any, complain: Callable[[str], None]) -> Any:
    """A slider's own readout would take "30,000" for 30, so it gets a box that Python reads."""
    control.style.description_width = "9em"
    control.layout.width = "30em"
    if not isinstance(
        control, ipywidgets.IntSlider | ipywidgets.FloatSlider | ipywidgets.FloatLogSlider
    ):
        return control
    control.readout = False
    box = ipywidgets.Text(
        description=control.description,  # for a screen reader alone
        style={"description_width": "0"},
        layout={"width": "8em"},
        continuous_update=False,
    )

    def text() -> str:
        return f"{as_shown(control, control.value):,}"

    def show(_: object = None) -> None:
        box.value = text()

    def read(_: object) -> None:
        if box.value != text():
            try:
                control.value = typed_number(control, box.value)
            except ValueError as error:
                complain(str(error))
            show()

    show()
    control.observe(show, "value")
    box.observe(read, "value")
    return ipywidgets.HBox([control, box])
