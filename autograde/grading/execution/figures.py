"""Turning a figure into a picture, which is most of a light notebook's time.

Much of a class makes the very figures that the handout makes, so those are drawn only once.
"""

import base64
import hashlib
import io
import pickle
import sys
from types import FunctionType, SimpleNamespace
from typing import Any

from matplotlib import rc_context, rcParams
from matplotlib.figure import Figure
from matplotlib.transforms import TransformNode

LIBRARIES = {"matplotlib", "mpl_toolkits", "cycler", "numpy", "pandas", *sys.stdlib_module_names}
MOST_KEPT = 5_000_000  # characters

_drawn: dict[str, str] | None = None  # in base64, by fingerprint; None if none is looked for


def reuse(pictures: dict[str, str]) -> None:
    """From now on, a figure that is among these, or has been drawn before, is not drawn again."""
    global _drawn
    _drawn = pictures


def drawn() -> dict[str, str] | None:
    return _drawn


def png(figure: Figure) -> bytes:
    if _drawn is None or (key := fingerprint(figure)) is None:
        return _draw(figure)
    if key in _drawn:
        return base64.b64decode(_drawn[key])
    picture = _draw(figure)
    if len(picture) + sum(map(len, _drawn.values())) < MOST_KEPT:
        _drawn[key] = base64.b64encode(picture).decode()
    return picture


def fingerprint(figure: Figure) -> str | None:
    """A digest of all that decides how it looks. None if that cannot be known."""
    found = hashlib.sha256()
    try:
        _Pickler(SimpleNamespace(write=found.update), 5).dump((figure, figure.dpi, rcParams))
    except Exception:  # whatever an object in the figure raises when it is pickled
        return None
    return found.hexdigest()


class _Pickler(pickle.Pickler):
    def reducer_override(self, part: Any) -> Any:
        # Code is pickled by its name alone, and a student's may do anything under that name.
        is_code = isinstance(part, type | FunctionType)
        if is_code and part.__module__.partition(".")[0] not in LIBRARIES:
            raise pickle.PicklingError
        if isinstance(part, TransformNode):
            state = {name: value for name, value in vars(part).items() if not _is_by_id(value)}
            return object.__new__, (type(part),), state
        return NotImplemented


def _is_by_id(value: Any) -> bool:
    """A transform lists its dependants by their addresses, which differ from run to run."""
    return isinstance(value, dict) and all(isinstance(key, int) for key in value)


def _draw(figure: Figure) -> bytes:
    """IPython's own way lays a figure out twice over."""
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
