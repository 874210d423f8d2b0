"""Causal graphs: named variables, with an arrow from each cause to its effect."""

import numpy as np
from matplotlib.axes import Axes

from course.plots.style import COLORS


def draw(arrows: str, *, ax: Axes | None = None, **places: tuple[float, float]) -> Axes:
    """Draw `arrows`, such as "age -> height, age -> weight", with each variable at its (x, y).

    The first arrow is the effect in question, and is drawn heavier.
    """
    import matplotlib.pyplot as plt

    pairs = [[name.strip() for name in arrow.split("->")] for arrow in arrows.split(",")]
    for pair in pairs:
        if len(pair) != 2:
            raise ValueError(f'Write each arrow as "cause -> effect", not {" -> ".join(pair)!r}.')
        for name in pair:
            if name not in places:
                raise ValueError(f"Say where {name!r} goes, as in {name}=(0, 1).")

    ax = ax or plt.subplots(figsize=(4.6, 2.6))[1]
    box = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": COLORS["exact"]}
    labels = {
        name: ax.text(x, y, name, ha="center", va="center", bbox=box)
        for name, (x, y) in places.items()
    }
    for number, (cause, effect) in enumerate(pairs):
        color, width = (COLORS["posterior"], 2.5) if number == 0 else (COLORS["exact"], 1)
        arrow = {
            "arrowstyle": "-|>",
            "mutation_scale": 16,
            "color": color,
            "linewidth": width,
            "patchA": labels[cause].get_bbox_patch(),
            "patchB": labels[effect].get_bbox_patch(),
        }
        # After the labels, whose boxes have no size until they are drawn.
        ax.annotate("", places[effect], places[cause], arrowprops=arrow, zorder=4)
    points = np.array(list(places.values()))
    (left, bottom), (right, top) = points.min(axis=0), points.max(axis=0)
    ax.set(xlim=(left - 0.45, right + 0.45), ylim=(bottom - 0.2, top + 0.2))
    ax.set_axis_off()
    return ax
