"""Sliders and dropdowns, and the box beside a slider in which its number can be typed."""

import math
from collections.abc import Callable
from typing import Any

import ipywidgets

from course.data import notation

SLIDERS = (ipywidgets.IntSlider, ipywidgets.FloatSlider, ipywidgets.FloatLogSlider)


def slider(label: str, value: float, low: float, high: float, step: float) -> Any:
    """A linear slider. Whole-number arguments give whole-number values."""
    whole = all(isinstance(number, int) for number in (value, low, high, step))
    kind = ipywidgets.IntSlider if whole else ipywidgets.FloatSlider
    return kind(value, min=low, max=high, step=step, description=label)


def log_slider(label: str, value: float, low: float, high: float) -> Any:
    """A slider for a positive number that spans orders of magnitude."""
    ends = {"min": round(math.log10(low), 2), "max": round(math.log10(high), 2)}
    control = ipywidgets.FloatLogSlider(value, **ends, step=0.01, description=label)
    return control.add_class("course-log")


def choice(label: str, *options: str) -> Any:
    return ipywidgets.Dropdown(options=options, description=label)


def _as_shown(control: Any, value: Any) -> Any:
    if isinstance(control, ipywidgets.FloatLogSlider):
        value = float(f"{value:.3g}")
        return value if value % 1 else int(value)
    return round(value, 6) if isinstance(value, float) else value


def ends(control: Any) -> tuple[float, float]:
    low, high = control.min, control.max
    if isinstance(control, ipywidgets.FloatLogSlider):
        low, high = control.base**low, control.base**high
    return _as_shown(control, low), _as_shown(control, high)


def typed_number(control: Any, text: str) -> float:
    """A comma marks thousands, or else decimals if only that gives a number on the slider."""
    low, high = ends(control)
    for mark in ".,":
        number = float(notation.values([text], mark)[0])
        if low <= number <= high and not (isinstance(control.value, int) and number % 1):
            return number
    kind = "whole number" if isinstance(control.value, int) else "number"
    raise ValueError(f"For {control.description}, type a {kind} from {low:,} to {high:,}.")


class Row:
    """A control, with a box for its number: a slider's own readout would take "30,000" for 30."""

    def __init__(
        self, control: Any, changed: Callable[[], None], complain: Callable[[str], None]
    ) -> None:
        self.control, self.changed, self.complain = control, changed, complain
        self.asked = control.value
        self.box = ipywidgets.Text(
            description=control.description,  # for a screen reader alone
            style={"description_width": "0"},
            layout={"width": "8em"},
            continuous_update=False,
        )
        control.style.description_width, control.layout.width = "9em", "30em"
        self.widget = ipywidgets.HBox([control])
        if isinstance(control, SLIDERS):
            control.readout = False
            self.widget.children += (self.box,)
            self._show()
            self.box.observe(self._read, "value")
        control.observe(self._moved, "value")

    @property
    def value(self) -> Any:
        """The browser moves a log slider to its nearest step, which is not to change 30,000."""
        control, value = self.control, self.control.value
        is_log = isinstance(control, ipywidgets.FloatLogSlider)
        if is_log and abs(math.log(value / self.asked, control.base)) <= (control.step or 0) / 2:
            value = self.asked
        return _as_shown(control, value)

    def set(self, value: Any) -> None:
        self.asked, is_there = value, value == self.control.value
        self.control.value = value
        if is_there:
            self._moved()

    def _moved(self, _: object = None) -> None:
        self.changed()
        self._show()

    def _show(self) -> None:
        if isinstance(self.control, SLIDERS):
            self.box.value = f"{self.value:,}"

    def _read(self, _: object) -> None:
        if self.box.value != f"{self.value:,}":
            try:
                self.set(typed_number(self.control, self.box.value))
            except ValueError as error:
                self.complain(str(error))
                self._show()
