"""Where the files that ship beside the packages are."""

from pathlib import Path

# A checkout has them at its top. An install has them in share/, somewhere above site-packages.
_ABOVE = Path(__file__).resolve().parents
PACKAGES = _ABOVE[1]  # the folder that holds `course` and `autograde`
_PLACES = [PACKAGES, *(folder / "share/bayes-course" for folder in _ABOVE)]
_ROOT = next(
    (place for place in _PLACES if (place / "stan/gaussian_mixture.stan").exists()), _PLACES[0]
)


def shipped(name: str) -> Path:
    """The path of `lessons`, `solutions`, `stan`, `starter` or `jupyter_config.py`."""
    return _ROOT / name
