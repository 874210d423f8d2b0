"""What each LMS's module works with: a claim says whose work one file of a download is."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from autograde.classroom.intake.downloads import Entry


@dataclass(frozen=True)
class Context:
    """What the class knows that helps to read a file's name."""

    titles: list[str]  # the assignment's name and its notebooks'
    zone: ZoneInfo
    known: Collection[str] = ()  # the class's student ids


@dataclass
class Claim:
    entry: Entry
    student: str
    file: str  # its name in the student's folder
    name: str = ""
    time: datetime | None = None  # in UTC
    number: int | None = None  # where there is no time: larger for a later attempt
    attempt: str = ""  # tells attempts apart where the time does not
    late: bool = False
    return_to: str = ""  # what the LMS needs in the name of a feedback file
    note: str = ""  # how the student was recognised, if that needs saying
    doubt: str = ""  # why it cannot be placed after all


def taken_as(entry: Entry, student: str) -> str:
    return f"{entry.path} was taken as {student}'s."


def matching(pattern: str, entries: list[Entry]) -> Iterator[tuple[Entry, re.Match[str], str]]:
    """Each entry with a file or folder name that fits, and its path from the group `file` on."""
    for entry in entries:
        for depth, part in enumerate(entry.path.parts):
            if match := re.fullmatch(pattern, part):
                file = PurePosixPath(match["file"] or "", *entry.path.parts[depth + 1 :])
                if ".." not in file.parts:
                    yield entry, match, str(file) if file.parts else "receipt.txt"
                break
