"""Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, with a `.txt` receipt beside it."""

import contextlib
import os
import re
from datetime import datetime

from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Claim, Setting, matching
from autograde.classroom.marks.deadlines import to_utc

NAME = "Blackboard"
ENTRY = r"(?P<stem>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"


def read(entries: list[Entry], setting: Setting) -> list[Claim]:
    """The assignment's title and the username may both hold underscores."""
    found = list(matching(ENTRY, entries))
    shared = os.path.commonprefix([match["stem"] for _, match, _ in found])  # noqa: RUF071  # no paths
    title = shared.rpartition("_")[0]
    people = {}
    for entry, match, _ in found:
        if not match["file"]:
            with entry.open() as receipt:
                text = receipt.read(2000).decode(errors="replace")
            line = re.search(r"Name: (.*) \((.+)\)", text)
            if line and match["stem"].endswith(f"_{line[2]}"):
                people[match["stem"]] = line[2], line[1]
    claims = []
    for entry, match, file in found:
        words, guess = match["stem"].split("_"), match["stem"].removeprefix(f"{title}_")
        endings = ("_".join(words[start:]) for start in range(1, len(words)))
        guess = next(
            (end for end in endings if end in setting.known and end.endswith(guess)), guess
        )
        student, name = people.get(match["stem"], (guess, ""))
        with contextlib.suppress(ValueError):
            time = to_utc(datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"), setting.zone)
            claims.append(Claim(entry, student, file, name, time))
    return claims


def feedback_name(return_to: str, notebook: str) -> str:
    """We know of no upload of many files, so each student has a folder to attach from."""
    return f"{return_to}/{notebook}.html"
