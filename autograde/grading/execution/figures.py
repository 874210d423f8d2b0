"""Turning a figure into a picture, which is most of a light notebook's time."""

import io
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure


def png(figure: Figure) -> bytes:
    """Drawing is most of a light notebook's time, and IPython lays a figure out twice over."""
    image, engine = io.BytesIO(), figure.get_layout_engine()
    panels = [ax.name for ax in figure.axes if ax.get_label() != "<colorbar>"]
    crop: Any = None if engine else "tight"
    if panels == ["rectilinear"] and not (figure.legends or figure.texts):
        crop = figure.get_tightbbox().padded(0.1)  # nothing can collide, so measuring is enough
    elif engine:
        engine.execute(figure)
    with rc_context({"figure.constrained_layout.use": False, "figure.autolayout": False}):
        figure.set_layout_engine(None)
        try:
            figure.savefig(image, format="png", bbox_inches=crop, pil_kwargs={"compress_level": 1})
        finally:
            figure.set_layout_engine(engine)
    return image.getvalue()
