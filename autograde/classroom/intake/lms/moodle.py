"""Moodle: `<name>_<id>_assignsubmission_file[_]/<file>`, or flat with `_` for the slash.

A team has its group's name and id there, and the default group has no id.
"""

import re

from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Claim, Context, matching

NAME = "Moodle"
# The first id counts: the file's own name may be another download's.
ENTRY = r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)"


def read(entries: list[Entry], context: Context) -> list[Claim]:
    return [
        Claim(entry, m["id"] or m["name"], file, m["name"], return_to=folder(m["name"], m["id"]))
        for entry, m, file in matching(ENTRY, entries)
    ]


def folder(name: str, participant: str | None) -> str:
    """Moodle splits this at its underscores, and takes the second piece for the participant."""
    words = re.sub(r"[_/\\]", " ", name)
    return "_".join(filter(None, [words or "Participant", participant, "assignsubmission_file_"]))


def name_in(return_to: str) -> str:
    return re.sub(r"(_\d+)?_assignsubmission_file_$", "", return_to)


def feedback_name(return_to: str, notebook: str) -> str:
    return f"{return_to}/{notebook}.html"
