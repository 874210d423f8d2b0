"""A student's course folder: the assignments that it is given, and its list of them."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from autograde.files import write
from autograde.student.copies import Copy
from autograde.student.progress import PROGRESS
from course.files import shipped

FOLDER = "my-course"
EARLIER = "earlier-versions"
OURS = ".bayes-course"
START_PAGE = "00-start-here/00-start-here.ipynb"


@dataclass(frozen=True)
class Handout:
    """An assignment that is on offer."""

    name: str
    source: str  # the folder that it is copied from
    place: str  # where it goes in the course folder
    notebooks: list[str] = field(default_factory=list)
    group: str = ""  # the class that released it
    due: str = ""  # an ISO time with its offset
    has_update: bool = False  # a new version is waiting, as their copy is worked on or open


def notebooks_in(source: Path) -> list[str]:
    files = sorted(source.glob("*.ipynb"), key=lambda file: (file.stem != source.name, file.name))
    return [file.name for file in files]


def shipped_course() -> list[Handout]:
    """The start page, then those on its map in that order, then any others by name."""
    start = shipped("lessons") / START_PAGE
    links = re.findall(r"\(\.\./([^/)]+)/", start.read_text(encoding="utf-8"))
    order = [start.parent.name, *links, *sorted(f.name for f in shipped("lessons").glob("*/"))]
    folders = [shipped("lessons") / name for name in dict.fromkeys(order)]
    return [Handout(f.name, str(f), f.name, notebooks_in(f)) for f in folders if notebooks_in(f)]


def contents(folder: Path) -> list[Handout]:
    """What the folder was last given."""
    try:
        return [Handout(**one) for one in json.loads((folder / OURS / "list.json").read_bytes())]
    except (OSError, ValueError, TypeError):
        return shipped_course()


def create(folder: Path) -> None:
    for ours in (PROGRESS, OURS):
        (folder / ours).mkdir(parents=True, exist_ok=True)


def prepare(
    folder: Path,
    handouts: list[Handout] | None = None,
    in_use: Collection[str] = (),
    accepted: Collection[str] = (),
) -> list[str]:
    """Add what is missing and replace what is untouched. Names the assignments that changed.

    `handouts` are by default the shipped ones. A place that is `in_use` is not changed under its
    reader. One that is `accepted` gets its new version whatever work there is to carry over.
    """
    create(folder)
    changed, listed = [], []
    with FileLock(folder / OURS / "lock"):
        for one in shipped_course() if handouts is None else handouts:
            copy = Copy(
                Path(one.source),
                folder / one.place,
                originals=folder / OURS / "given" / one.group / one.name,
                earlier=folder / EARLIER / one.group / one.name,
            )
            begun = [folder / one.name, folder / FOLDER / one.name] if one.group else []
            added, outdated = copy.add_missing(begun), copy.outdated()
            is_held = one.place not in accepted and (one.place in in_use or any(outdated.values()))
            if outdated and not is_held:
                copy.update()
            if added or (outdated and not is_held):
                changed.append(one.name)
            listed.append(replace(one, has_update=bool(outdated) and is_held))
        write(folder / OURS / "list.json", json.dumps(list(map(vars, listed))))
    return changed
