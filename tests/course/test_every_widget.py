import itertools
import re

import numpy as np
import pytest

from course.widgets import controls, picture
from course.widgets.base import Explorer, panels, slider
from tests.support import notebooks
from tests.support.catalog import ASSIGNMENTS, widgets

every = pytest.mark.parametrize("name", widgets())
CHALLENGES = [name for name, make in widgets().items() if "Challenge" in make.__doc__]


def made(name):
    return widgets()[f"course.widgets.{name}"]()


def parts(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from parts(child)


def extremes(widget):
    """Each end of each slider, under each option of a dropdown."""
    menus = {k: c.options for k, c in widget.controls.items() if hasattr(c, "options")}
    for options in itertools.product(*menus.values()):
        for key, control in widget.controls.items():
            for end in () if key in menus else controls.ends(control):
                yield widget.start | dict(zip(menus, options, strict=True)) | {key: end}


def require_sound(widget):
    pictures = set()
    for values in extremes(widget):
        widget.move(**values)
        caption = widget.caption.value
        is_empty = values.get("family") == "uniform" and values["low"] >= values["high"]
        assert ("No picture" in caption) == is_empty, caption
        assert not re.search(r"\b(nan|inf)\b", caption, re.IGNORECASE), caption
        for ax, curves in widget.drawing.curves.items():
            low, high = ax.get_ylim()
            for y in filter(len, map(picture.heights, () if is_empty else curves)):
                is_pole = y.argmax() in (0, len(y) - 1) and "rises beyond the plot" in caption
                assert low <= y.min() and (y.max() <= high or is_pole), values
        pictures.add(bytes(widget.picture.value))
    assert len(pictures) > 1


@every
def test_survives_the_ends_of_every_control_and_resets(name):
    widget = widgets()[name]()
    first = widget.picture.value
    require_sound(widget)
    next(part for part in parts(widget) if getattr(part, "description", "") == "Reset").click()
    assert widget.picture.value == first


@pytest.mark.parametrize(
    "at_the_end", [lambda: int("x"), lambda: "mean nan, sd 1", lambda: "(inf)"]
)
def test_a_widget_that_raises_or_prints_no_number_is_found_out(at_the_end):
    figure, ax = panels()
    (line,) = ax.plot([0, 1], [0, 9])

    def update(a):
        line.set_ydata([0, a])
        return at_the_end() if a == 9 else "fine"

    with pytest.raises(AssertionError, match=r"No picture|nan|inf"):
        require_sound(Explorer(figure, [line], update, {"a": slider("a", 5, 1, 9, 1)}))


@every
def test_has_a_still_picture_and_starts_short_of_its_goal(name):
    widget = widgets()[name]()
    assert widget._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")
    assert ("Target not met yet" in widget.caption.value) == bool(widget.goal)
    assert all(ax.get_xlabel() for ax in widget.figure.axes)


def test_each_is_in_a_lesson():
    text = "".join(c.source for name in ASSIGNMENTS for c in notebooks.read("lessons", name).cells)
    assert [name for name in widgets() if f"{name}(" not in text] == []


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("priors.families", {"family": "normal", "mean": 0.5, "sd": 0.01}),
        ("priors.families", {"family": "uniform", "low": 0.2, "high": 0.6}),
        ("mixtures.sigma_prior", {"a": 100, "b": 1}),
        ("mixtures.sigma_prior", {"a": 100, "b": 3.98}),
    ],
)
def test_the_axis_grows_with_the_curves_of_a_guided_experiment(name, values):
    widget = made(name)
    ax = widget.figure.axes[0]
    before = ax.get_ylim()[1]
    widget.move(**values)
    tallest = max(np.max(line.get_ydata()) for line in ax.lines)
    assert before < tallest <= ax.get_ylim()[1] <= 2 * tallest


def test_values_with_no_picture_hide_the_old_one():
    widget = made("priors.families")
    widget.move(family="uniform", low=0.7)
    assert "No picture" in widget.caption.value and widget.picture.layout.display == "none"
    widget.move(low=0.1)
    assert "No picture" not in widget.caption.value and widget.picture.layout.display is None


@pytest.mark.parametrize(
    ("name", "key", "typed", "value", "complaint"),
    [
        ("sampling.two_digits", "draws", "30,000", 30_000, ""),
        ("sampling.two_digits", "draws", "30 000", 30_000, ""),
        ("sampling.two_digits", "draws", "3e4", 30_000, ""),
        ("sampling.two_digits", "draws", "lots", 1000, "a number from 100 to 1,000,000"),
        ("sampling.two_digits", "draws", "30", 1000, "a number from 100 to 1,000,000"),
        ("priors.reconcile", "n", "1,500", 1500, ""),
        ("priors.overrule", "a", "2.5", 1, "a whole number from 1 to 60"),
        ("beliefs.elicit", "mean", "0,12", 0.12, ""),
    ],
)
def test_a_typed_number_is_read_as_people_write_it(name, key, typed, value, complaint):
    widget = made(name)
    box = widget.rows[key].box
    box.value = typed
    assert (widget.values[key], box.value) == (value, f"{value:,}")
    assert complaint in widget.complaint.value and bool(complaint) == bool(widget.complaint.value)


@pytest.mark.parametrize("name", CHALLENGES)
def test_a_condition_never_reads_the_same_when_met_and_when_missed(name):
    """Halving the way between two settings finds the very edge of each condition."""
    widget = widgets()[name]()
    rng, edges = np.random.default_rng(0), 0

    def conditions(point):
        whole = [
            round(x) if key == "n" else x for key, x in zip(widget.controls, point, strict=True)
        ]
        return list(widget.goal.conditions(*whole).items())

    low, high = np.array([controls.ends(c) for c in widget.controls.values()], float).T
    points = low + (high - low) * rng.random((12, len(low))) ** 3
    for pair, number in itertools.product(itertools.pairwise(points), range(len(conditions(low)))):
        ends = {conditions(point)[number][1]: point for point in pair}
        if len(ends) == 2 and "(now" in conditions(low)[number][0]:
            for _ in range(20):
                middle = (ends[True] + ends[False]) / 2
                ends[conditions(middle)[number][1]] = middle
            assert conditions(ends[True])[number][0] != conditions(ends[False])[number][0]
            edges += 1
    assert edges
