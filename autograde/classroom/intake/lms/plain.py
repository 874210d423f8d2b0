"""No LMS: `ann.ipynb`, `ann_hw1.ipynb` or `ann/hw1.ipynb`, perhaps inside a wrapping folder."""

import os
import re
from pathlib import PurePosixPath

from autograde.assignment.cells import is_notebook
from autograde.classroom.folder import simplify
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Claim, Setting
from autograde.errors import Refusal

NAME = "a plain folder"
WORDS = r"v(ersion)?[ .]?\d+|copy ?\d*|final|fixed|corrected|updated|resubmi[a-z]+|\(\d+\)"
VERSION = re.compile(rf"([-_ .]+({WORDS})|\(\d+\))+$", re.IGNORECASE)


def read(entries: list[Entry], setting: Setting) -> list[Claim]:
    work = [e.path for e in entries if is_notebook(e.path.name) or e.path.suffix == ".zip"]
    wrapper = PurePosixPath(os.path.commonpath([path.parent for path in work]) if work else "")
    titles = "|".join(map(re.escape, sorted(setting.titles, key=len, reverse=True)))
    title = re.compile(rf"(?<![^\W_])(?:{titles})(?![^\W_])", re.IGNORECASE)

    def stem(path: PurePosixPath) -> str:
        return VERSION.sub("", re.sub(r"(\.ipynb)?\.\w+$", "", path.name))

    def named(path: PurePosixPath) -> str:
        return path.parts[0].strip() if path.parts[1:] else title.sub("", stem(path)).strip("-_ ")

    wanted = set(map(simplify, setting.titles))
    if all(simplify(stem(path)) in wanted and path.parent == wrapper for path in work):
        wrapper = wrapper.parent  # the one folder is a student's
    work = [path.relative_to(wrapper) for path in work]
    _refuse_groups({(named(path), named(PurePosixPath(path.name))) for path in work})

    spellings: dict[str, str] = {}
    for student in (*setting.known, *sorted(map(named, work), key=str.swapcase)):
        spellings.setdefault(student.casefold(), student)

    def owner(path: PurePosixPath) -> str:
        """In lee_hw1_new.ipynb, what follows the title is a remark if there is a student lee."""
        if named(path) in setting.known:
            return named(path)
        before = "" if path.parts[1:] else title.split(stem(path))[0].strip("-_ ").casefold()
        return spellings.get(before or "/") or spellings.get(named(path).casefold(), named(path))

    students, claims = set(map(owner, work)), []
    for entry in (entry for entry in entries if entry.path.is_relative_to(wrapper)):
        path = entry.path.relative_to(wrapper)
        if (student := owner(path)) in students or path.parts[1:]:
            note = "" if student == named(path) else f"{path} was taken as {student}'s."
            claims.append(Claim(entry, student, "/".join(path.parts[1:]) or path.name, note=note))
    return claims


def _refuse_groups(notebooks: set[tuple[str, str]]) -> None:
    """Each pair is a folder and whom a notebook in it is named for."""
    inside: dict[str, set[str]] = {}
    for folder, student in notebooks:
        inside.setdefault(folder, set()).add(student)
    if len(inside) > 1 and all(len(found) > 1 and "" not in found for found in inside.values()):
        raise Refusal(
            f"Each of the folders {', '.join(sorted(inside)[:3])} holds several notebooks, so they "
            "may be groups and not students. Collect one folder at a time."
        )


def feedback_name(return_to: str, notebook: str) -> str:
    return f"{return_to}/{notebook}.html"
