"""Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, with a `.txt` receipt beside it."""

import contextlib
import os
import re
from collections.abc import Collection
from datetime import datetime

from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Claim, Context, matching
from autograde.classroom.marks.deadlines import to_utc

NAME = "Blackboard"
ENTRY = r"(?P<stem>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"


def read(entries: list[Entry], context: Context) -> list[Claim]:
    """The assignment's title and the username may both hold underscores."""
    found = list(matching(ENTRY, entries))
    shared = os.path.commonprefix([match["stem"] for _, match, _ in found])  # noqa: RUF071  # no paths
    title = shared.rpartition("_")[0]
    people = {}
    for entry, match, _ in found:
        if not match["file"] and (person := _in_receipt(entry, match["stem"])):
            people[match["stem"]] = person
    claims = []
    for entry, match, file in found:
        stem = match["stem"]
        student, name = people.get(stem) or (_username(stem, title, context.known), "")
        with contextlib.suppress(ValueError):
            time = to_utc(datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"), context.zone)
            claims.append(Claim(entry, student, file, name, time))
    return claims


def _in_receipt(entry: Entry, stem: str) -> tuple[str, str] | None:
    """The student's username and name."""
    with entry.open() as receipt:
        text = receipt.read(2000).decode(errors="replace")
    line = re.search(r"Name: (?P<name>.*) \((?P<username>.+)\)", text)
    if line and stem.endswith(f"_{line['username']}"):
        return line["username"], line["name"]
    return None


def _username(stem: str, title: str, known: Collection[str]) -> str:
    """What follows the title, or a longer ending of the stem if the class knows that id."""
    after_title, words = stem.removeprefix(f"{title}_"), stem.split("_")
    for start in range(1, len(words)):
        ending = "_".join(words[start:])
        if ending in known and ending.endswith(after_title):
            return ending
    return after_title


def feedback_name(return_to: str, notebook: str) -> str:
    """We know of no upload of many files, so each student has a folder to attach from."""
    return f"{return_to}/{notebook}.html"
