"""A figure that is drawn once, and then only where it moves.

A move restores the saved background and draws the few artists that change. When a curve outgrows
its axis the axis is doubled, and that background is saved too.
"""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import StepPatch
from PIL import Image

from course.require import Array

# A density may be infinite at an end. To follow it further would flatten every other curve.
MOST_FOR_AN_END = 4

Limits = tuple[tuple[float, float], ...]  # of each y axis


def heights(artist: Line2D | StepPatch) -> Array:
    """Those of a curve or of bars, as far as they lie between the ends of the x axis."""
    ax = artist.axes
    if isinstance(artist, StepPatch):
        return np.asarray(artist.get_data()[0])
    if ax is None or artist.get_transform() is not ax.transData:
        return np.empty(0)
    x, y = np.asarray(artist.get_xydata()).T
    left, right = sorted(ax.get_xlim())
    return np.asarray(y[(left <= x) & (x <= right) & np.isfinite(y)])


def _doubled(ratio: float) -> float:
    return float(2 ** math.ceil(math.log2(max(ratio, 1))))


class Picture:
    def __init__(self, figure: Figure, moving: Sequence[Artist]) -> None:
        self.figure, self.moving = figure, moving
        self.canvas: Any = FigureCanvasAgg(figure)
        self.curves: dict[Axes, list[Any]] = {}
        for artist in moving:
            artist.set_animated(True)
            ax = artist.axes
            if isinstance(artist, Line2D | StepPatch) and isinstance(ax, Axes):
                self.curves.setdefault(ax, []).append(artist)
        self.limits = {
            ax: ax.get_ylim()
            for ax in self.curves
            if ax.get_yscale() == "linear" and not ax.yaxis_inverted()
        }
        self.backgrounds: dict[Limits, Any] = {}
        self.shown: Limits | None = None

    def draw(self) -> bytes:
        """As a PNG."""
        wanted = tuple(map(self._fitting, self.limits))
        if wanted != self.shown:
            self._stretch(wanted)
        self.canvas.restore_region(self.backgrounds[wanted][0])
        for artist in self.moving:
            self.figure.draw_artist(artist)
        png = io.BytesIO()
        pixels = Image.frombuffer("RGBA", self.canvas.get_width_height(), self.canvas.buffer_rgba())
        pixels.convert("RGB").save(png, "png", compress_level=1)
        return png.getvalue()

    def cut_off(self) -> list[str]:
        """The labels of the curves that still leave the top."""
        return [
            "curve" if curve.get_label().startswith("_") else curve.get_label()
            for ax in self.limits
            for curve in self.curves[ax]
            if (heights(curve) > ax.get_ylim()[1]).any()
        ]

    def _stretch(self, wanted: Limits) -> None:
        for ax, limits in zip(self.limits, wanted, strict=True):
            ax.set_ylim(limits)
        if wanted not in self.backgrounds:
            self.canvas.draw()
            places = [ax.get_position() for ax in self.figure.axes]
            self.backgrounds[wanted] = self.canvas.copy_from_bbox(self.figure.bbox), places
        for ax, place in zip(self.figure.axes, self.backgrounds[wanted][1], strict=True):
            ax.set_position(place)  # longer tick labels move the axes
            ax.set_in_layout(True)
        self.shown = wanted

    def _fitting(self, ax: Axes) -> tuple[float, float]:
        """It grows from zero if it shows zero, and otherwise from its middle."""
        low, high = self.limits[ax]
        centre = 0 if low <= 0 < high else (low + high) / 2
        factor = 1.0
        for y in filter(len, map(heights, self.curves[ax])):
            needed = _doubled((y.max() - centre) / (high - centre))
            if centre:
                needed = max(needed, _doubled((centre - y.min()) / (centre - low)))
            elif y.argmax() in (0, len(y) - 1):
                needed = min(needed, MOST_FOR_AN_END)
            factor = max(factor, needed)
        return centre + factor * (low - centre), centre + factor * (high - centre)
