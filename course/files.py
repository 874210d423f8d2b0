"""Where the files that ship beside the packages are."""

from pathlib import Path

PACKAGES = Path(__file__).resolve().parents[1]  # the folder that holds `course` and `autograde`


def _find_root() -> Path:
    """A checkout has them at its top. An install has them in share/, above site-packages."""
    shared = [folder / "share/bayes-course" for folder in (PACKAGES, *PACKAGES.parents)]
    for place in (PACKAGES, *shared):
        if (place / "stan/gaussian_mixture.stan").exists():
            return place
    return PACKAGES


_ROOT = _find_root()


def shipped(name: str) -> Path:
    """The path of `lessons`, `solutions`, `stan`, `starter` or `jupyter_config.py`."""
    return _ROOT / name
