"""A student's course folder."""

import shutil
from pathlib import Path

from course.files import shipped

FOLDER = "my-course"
PROGRESS = ".progress"
START_PAGE = "00-start-here/00-start-here.ipynb"


def prepare(folder: Path) -> list[str]:
    """Copy in whatever files are missing, and name the assignments that gained any."""
    (folder / PROGRESS).mkdir(parents=True, exist_ok=True)
    added = []
    for source in sorted(shipped("lessons").glob("*/*.*")):
        target = folder / source.parent.name / source.name
        if source.is_file() and not target.exists():
            target.parent.mkdir(exist_ok=True)
            partial = target.with_name(f".{target.name}.part")  # an interrupted copy is no lesson
            shutil.copyfile(source, partial)
            partial.replace(target)
            added.append(source.parent.name)
    return list(dict.fromkeys(added))
