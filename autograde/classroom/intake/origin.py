"""Where a submission came from: `collected.json`, in its folder."""

import glob
import json
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.intake.lms import canvas, moodle

FILE = "collected.json"


@dataclass(frozen=True)
class Origin:
    digest: str = ""  # of the attempt as it arrived, so that later fixes by hand are kept
    order: float | None = None  # a time, or a whole number: larger for a later attempt
    late: bool = False  # by the LMS's own word
    return_to: str = ""  # what the LMS needs in the name of a feedback file
    source: str = ""  # the LMS
    saved: float = 0  # when its newest file was written, or put in the download
    notebooks: list[str] = field(default_factory=list)  # as the student named them
    members: dict[str, str] = field(default_factory=dict)  # of a Moodle team: names by id
    contents: str = ""  # a digest of its folder as collected, to tell whether it was mended
    format: int = 2

    def save(self, submission: Path) -> None:
        write(submission / FILE, json.dumps(vars(self)))


def load(folder: ClassFolder, assignment: str, student: str) -> Origin:
    return read(folder.path("submitted", assignment, student))


def is_moodle_id(folder: ClassFolder, student: str) -> bool:
    """Moodle gives a new id for each assignment, so an old one is no one who is missing."""
    places = glob.glob(str(folder.path("submitted", "*", glob.escape(student))))  # noqa: PTH207
    return any(read(Path(place)).source == moodle.NAME for place in places)


def read(submission: Path) -> Origin:
    try:
        found = Origin(**json.loads((submission / FILE).read_bytes()))
    except (OSError, ValueError, TypeError):  # put there by hand, or by nbgrader in a plain course
        return Origin()
    if found.format == 1 and isinstance(found.order, int):  # only Canvas numbers its attempts
        return_to = f"{submission.parent.name}_{found.order}"
        return replace(found, source=canvas.NAME, return_to=return_to)
    if found.format == 1 and found.return_to:
        return replace(found, source=moodle.NAME)
    return found
