"""Where a submission came from: `collected.json`, in its folder."""

import glob
import json
from dataclasses import dataclass
from pathlib import Path

from autograde.classroom.folder import ClassFolder

FILE = "collected.json"


@dataclass(frozen=True)
class Origin:
    digest: str = ""  # of the attempt as it arrived, so that later fixes by hand are kept
    order: float | None = None  # larger for a later attempt, where that is known
    late: bool = False  # by the LMS's own word
    return_to: str = ""  # the folder that the LMS expects feedback in
    format: int = 1

    def save(self, submission: Path) -> None:
        (submission / FILE).write_text(json.dumps(vars(self)))


def load(folder: ClassFolder, assignment: str, student: str) -> Origin:
    return read(folder.path("submitted", assignment, student))


def is_moodle_id(folder: ClassFolder, student: str) -> bool:
    """Moodle gives a new id for each assignment, so an old one is no one who is missing."""
    places = folder.path("submitted", "*", glob.escape(student))
    return any(read(Path(place)).return_to for place in glob.glob(str(places)))  # noqa: PTH207


def read(submission: Path) -> Origin:
    try:
        return Origin(**json.loads((submission / FILE).read_bytes()))
    except (OSError, ValueError, TypeError):  # put there by hand, or by `nbgrader collect`
        return Origin()
