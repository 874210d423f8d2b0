"""Rosters and grade sheets from an LMS, and which of our students each row is."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from autograde.classroom.folder import simplify
from autograde.classroom.marks.standing import Standing
from autograde.errors import Refusal
from course.data.tables import Table, fold, read_table

# The columns by which each kind is known. The first holds the id.
KINDS = {
    "canvas": ("ID", "Student"),
    "moodle": ("Identifier", "Grade"),
    "csv": ("student_id",),
}
OTHER_IDS = ("SIS Login ID", "SIS User ID", "ID number", "Email address")
NAMES = ("Student", "Full name", "name")


@dataclass
class Person:
    id: str
    name: str
    row: list[str]
    standing: Standing | None = None


class Roster:
    def __init__(self, path: Path, kinds: list[str]) -> None:
        problems = []
        for kind in kinds:
            try:
                self.table: Table = read_table(path, KINDS[kind])
                self.rows = [row for _, row in self.table.records()]
            except ValueError as error:
                problems.append(str(error))
            else:
                self.kind = kind
                break
        else:
            raise Refusal(min(problems, key=lambda problem: "no header" in problem))
        ids = (self.cell(row, KINDS[self.kind][0]) for row in self.rows)
        ids = (
            re.sub(r"^\D+\s(?=\d+$)", "", text) if self.kind == "moodle" else text for text in ids
        )
        self.people = [
            Person(i, self.cell(row, *NAMES), row)
            for i, row in zip(ids, self.rows, strict=True)
            if i
        ]

    def cell(self, row: list[str], *titles: str) -> str:
        """From the first of these columns that the file has."""
        header = list(map(fold, self.table.header))
        return next((row[header.index(fold(t))].strip() for t in titles if fold(t) in header), "")

    def match(self, standings: list[Standing]) -> list[Standing]:
        """Give each person their standing, and return the standings that are no one's.

        Surer keys go first, and a key that two people or two standings share matches neither.
        """

        def ids(person: Person) -> list[str]:
            return [person.id, *(self.cell(person.row, title) for title in OTHER_IDS)]

        left = list(standings)
        for theirs, ours in (
            (lambda p: [p.id], lambda r: r.student),
            (ids, lambda r: r.student),
            (lambda p: map(_loosely, ids(p)), lambda r: _loosely(r.student)),
            (lambda p: [_words(p.name)], lambda r: _words(r.name or r.student)),
        ):
            people, students = defaultdict(list), defaultdict(list)
            for person in self.people:
                for key in set(theirs(person)):
                    people[key].append(person)
            for standing in left:
                students[ours(standing)].append(standing)
            left = []
            for key, group in students.items():
                if key and len(group) == len(people[key]) == 1 and not people[key][0].standing:
                    people[key][0].standing = group[0]
                else:
                    left += group
        unmatched = "".join(p.id + p.name for p in self.people if not p.standing)
        if left and re.search("[\udc80-\udcff]", unmatched):
            raise Refusal(
                f"{self.table.path.name} has accents that cannot be read. Save it as CSV UTF-8."
            )
        return left

    def as_bytes(self) -> bytes:
        """The file as it came, but for the cells that were filled in."""
        original = self.table.path.read_bytes()
        text = io.StringIO()
        ending = "\r\n" if b"\r\n" in original else "\n"
        csv.writer(text, delimiter=self.table.delimiter, lineterminator=ending).writerows(
            self.table.rows
        )
        encoding = "utf-8-sig" if original.startswith(b"\xef\xbb\xbf") else "utf-8"
        return text.getvalue().encode(encoding, errors="surrogateescape")


def _loosely(identifier: str) -> str:
    """Spreadsheets drop leading zeros, and a login is often the start of an address."""
    return identifier.casefold().partition("@")[0].removesuffix(".0").lstrip("0")


def _words(name: str) -> str:
    """The same for "Núñez, Ana" and "ana_nunez"."""
    return " ".join(
        sorted(
            filter(None, map(simplify, re.split(r"[\s,._-]+", unicodedata.normalize("NFKD", name))))
        )
    )
