"""No LMS: `ann.ipynb`, `ann_hw1.ipynb` or `ann/hw1.ipynb`, perhaps inside a wrapping folder."""

import os
import re
from collections import defaultdict
from pathlib import PurePosixPath

from autograde.assignment.cells import is_notebook
from autograde.classroom.folder import simplify
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Claim, Context, taken_as
from autograde.errors import Refusal

NAME = "a plain folder"
WORDS = r"v(ersion)?[ .]?\d\d?|copy ?\d*|final|fixed|corrected|updated|resubmi[a-z]+|\(\d+\)"
VERSION = re.compile(rf"([-_ .]+({WORDS})|\(\d+\))+$", re.IGNORECASE)
COPY = re.compile(r"[- ]\d\d?$")  # as a browser or a file manager numbers a second one


def read(entries: list[Entry], context: Context) -> list[Claim]:
    work = [e.path for e in entries if is_notebook(e.path.name) or e.path.suffix == ".zip"]
    wrapper = PurePosixPath(os.path.commonpath([path.parent for path in work]) if work else "")
    titles = "|".join(map(re.escape, sorted(context.titles, key=len, reverse=True)))
    title = re.compile(rf"(?<![^\W_])(?:{titles})(?![^\W_])", re.IGNORECASE)

    def stem(path: PurePosixPath) -> str:
        return VERSION.sub("", _without_suffix(path))

    def named(path: PurePosixPath) -> str:
        """Its top folder's name, or for a loose file its own name without the title."""
        if len(path.parts) > 1:
            return path.parts[0].strip()
        return title.sub("", stem(path)).strip("-_ ")

    wanted = set(map(simplify, context.titles))
    if all(simplify(stem(path)) in wanted and path.parent == wrapper for path in work):
        wrapper = wrapper.parent  # the one folder is a student's
    work = [path.relative_to(wrapper) for path in work]
    known = {student.casefold() for student in context.known}

    def person(path: PurePosixPath) -> str:
        """Whom a file's own name is for, if it is clearly for someone."""
        name = named(PurePosixPath(path.name)).casefold()
        return name if title.search(stem(path)) or name in known else ""

    inside: dict[str, set[str]] = defaultdict(set)
    people: dict[str, set[str]] = defaultdict(set)
    for path in work:
        inside[named(path)].add(named(PurePosixPath(path.name)).casefold())
        if name := person(path):
            people[named(path)].add(name)
    _refuse_groups(inside, people)

    ids = known | {named(path).casefold() for path in work}

    def owner(path: PurePosixPath) -> str:
        """In lee_hw1_new.ipynb or lee-1.ipynb, the ending is a remark if there is a student lee."""
        if len(path.parts) > 1 or named(path).casefold() in known:
            return named(path)
        shorter = title.split(stem(path))[0].strip("-_ "), COPY.sub("", named(path)).strip("-_ ")
        others = ids - {"", named(path).casefold()}
        return next((name for name in shorter if name.casefold() in others), named(path))

    students, claims = {owner(path).casefold() for path in work}, []
    for entry in entries:
        if not entry.path.is_relative_to(wrapper):
            continue
        path = entry.path.relative_to(wrapper)
        student, file = owner(path), "/".join(path.parts[1:])
        if file:
            plainly = path not in work or person(path) in ("", student.casefold())
        elif student.casefold() in students:
            plainly = student == named(path) and stem(path) == _without_suffix(path)
        else:
            continue
        note = "" if plainly or not student else taken_as(entry, student)
        claims.append(Claim(entry, student, file or path.name, note=note))
    return claims


def _without_suffix(path: PurePosixPath) -> str:
    return re.sub(r"(\.ipynb)?\.\w+$", "", path.name)


def _refuse_groups(inside: dict[str, set[str]], people: dict[str, set[str]]) -> None:
    """For each folder: what its notebooks are named, and which of those names are people's."""
    if len(inside) > 1 and all(len(found) > 1 and "" not in found for found in inside.values()):
        raise Refusal(
            f"Each of the folders {', '.join(sorted(inside)[:3])} holds several notebooks, so they "
            "may be groups and not students. Collect one folder at a time."
        )
    for folder, found in people.items():
        if len(found) > 1 and inside[folder].isdisjoint(["", folder.casefold()]):
            raise Refusal(
                f"The folder {folder} holds notebooks named for {', '.join(sorted(found)[:3])}, so "
                "it may be a group and not a student. Move them out of it, or if they are one "
                f"student's, call the one that counts {folder}.ipynb."
            )


def feedback_name(return_to: str, notebook: str) -> str:
    return f"{return_to}/{notebook}.html"
