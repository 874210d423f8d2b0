"""The base of every widget: controls over one matplotlib figure, with a caption.

Numbers go in the caption, because matplotlib is slow at text.
"""

import html
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from course.goal import Goal, checklist
from course.grid_edges import GridWarning
from course.plots.style import STYLE
from course.widgets.controls import Row, choice, log_slider, slider
from course.widgets.picture import Picture

__all__ = ["Explorer", "choice", "log_slider", "panels", "slider"]

ANSWER_LINE = (
    '<input readonly aria-label="Line for the answer cell" value="{}" onfocus="this.select()" '
    'style="font-family:monospace;width:100%;box-sizing:border-box;color:inherit;background:none;'
    'border:1px solid #8A8A8A;padding:.3em;line-height:1.6">'
)


def panels(columns: int = 1, height: float = 2.8, **options: Any) -> tuple[Figure, Any]:
    """A figure that pyplot does not track, and its axes."""
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(6.8, height))
        return figure, figure.subplots(ncols=columns, **options)


class Explorer(ipywidgets.VBox):  # type: ignore[misc]
    """Calls `update` with the controls' values, by name, whenever one moves.

    `update` changes the `moving` artists and returns a caption. With a `goal`, the widget shows
    which conditions are met and the line for the answer cell. With `refits`, it waits for the
    slider to be let go. `visible` takes the values and names the controls that apply to them.
    """

    def __init__(
        self,
        figure: Figure,
        moving: Sequence[Artist],
        update: Callable[..., str],
        controls: dict[str, Any],
        *,
        goal: Goal | None = None,
        refits: bool = False,
        visible: Callable[..., Sequence[str]] | None = None,
    ) -> None:
        self.figure, self.update, self.controls = figure, update, controls
        self.goal, self.refits, self.visible = goal, refits, visible
        self.start = {name: control.value for name, control in controls.items()}
        self.paused = False

        self.drawing = Picture(figure, moving)
        size = {"width": "680px", "max_width": "100%"}
        self.picture = ipywidgets.Image(format="png", layout=size).add_class("course-result")
        self.caption = ipywidgets.HTML().add_class("course-result")
        self.complaint = ipywidgets.Label()
        self.rows = {name: Row(one, self.redraw, self._complain) for name, one in controls.items()}
        for control in controls.values():
            if control.has_trait("continuous_update"):
                control.continuous_update = not refits

        reset = ipywidgets.Button(description="Reset", layout={"width": "6em"})
        reset.on_click(lambda _: self.move(**self.start))
        buttons = [reset]
        if goal:  # the JupyterLab extension shows the button, and acts on its message
            use = ipywidgets.Button(description="Use these values", layout={"display": "none"})
            use.on_click(lambda _: self.send({"answer": goal.answer, "line": self._line(goal)}))
            buttons.insert(0, use.add_class("course-use"))
        bar = ipywidgets.HBox([*buttons, self.complaint])
        super().__init__(
            [*(row.widget for row in self.rows.values()), bar, self.picture, self.caption]
        )
        self.add_class("course-explorer")
        self.redraw()

    @property
    def values(self) -> dict[str, Any]:
        """The values as the controls show them, so that an answer is the one on screen."""
        return {name: row.value for name, row in self.rows.items()}

    def move(self, **values: Any) -> None:
        """Set several controls and redraw once."""
        self.paused = True
        try:
            for name, value in values.items():
                self.rows[name].set(value)
        finally:
            self.paused = False
        self.redraw()

    def redraw(self) -> None:
        if self.paused:
            return
        values = self.values
        self._complain("")
        if self.visible:
            for name, row in self.rows.items():
                row.widget.layout.display = None if name in self.visible(**values) else "none"
        try:
            with warnings.catch_warnings(action="ignore", category=GridWarning):
                words, challenge = self.update(**values), self._challenge()
        except ValueError as error:
            caption = f"<b>No picture for these values.</b> {html.escape(str(error))}"
            self.picture.layout.display = "none"
        else:
            self.picture.value, self.picture.layout.display = self.drawing.draw(), None
            cut = (f"\nThe {label} rises beyond the plot." for label in self.drawing.cut_off())
            caption = html.escape(words + "".join(cut)) + challenge
        self.caption.value = f'<div style="white-space:pre-line;line-height:1.6">{caption}</div>'

    def _complain(self, words: str) -> None:
        self.complaint.value = words

    def _chosen(self, goal: Goal) -> dict[str, Any]:
        return {name: self.values[name] for name in goal.parameters}

    def _line(self, goal: Goal) -> str:
        return f"{goal.answer} = {self._chosen(goal)}".replace("'", '"')

    def _challenge(self) -> str:
        if not self.goal:
            return ""
        conditions = self.goal.conditions(**self._chosen(self.goal))
        state = "Target met" if all(conditions.values()) else "Target not met yet"
        line = ANSWER_LINE.format(html.escape(self._line(self.goal)))
        return f"\n<b>{state}</b>\n{html.escape(checklist(conditions))}\n{line}"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and a still picture for viewers without a kernel."""
        still = {"image/png": bytes(self.picture.value), "text/plain": "Run this cell for sliders."}
        return dict(super()._repr_mimebundle_(**options)) | still
