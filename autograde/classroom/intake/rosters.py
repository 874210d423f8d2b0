"""Rosters and grade sheets from an LMS: which kind a file is, and who is in it."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from autograde.errors import Refusal
from course.data.tables import HEADER_WITHIN, NUMBER, Table, fold, read_table

LOOSE_IDS = ("Student ID", "id", "username", "login", "student")
# The columns by which each kind is known. The first holds the id.
HEADERS = [
    ("canvas", ("ID", "Student")),
    ("canvas", ("ID", "LastName", "FirstName")),
    ("moodle", ("Identifier", "Grade")),
    ("csv", ("student_id",)),
    ("moodle", ()),  # in another language, it is known by its layout
    *(("csv", (title,)) for title in LOOSE_IDS),
]
KINDS = ["canvas", "moodle", "csv"]
OTHER_IDS = ("SIS Login ID", "SIS User ID", "ID number", "Email address", "username", "login")
PARTICIPANT = re.compile(r"\D+(\d+)")
ADDRESS = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass(eq=False)
class Person:
    id: str
    name: str
    row: list[str]
    other_ids: list[str]


def _read_unnamed(path: Path) -> Table:
    """A spreadsheet pads a title to the table's width, so the header is the first full row."""
    table = read_table(path, ())
    rows = enumerate(table.rows[:HEADER_WITHIN])
    full = (i for i, row in rows if len(row) == len(table.header) and all(map(str.strip, row)))
    table.header_index = next(full, table.header_index)
    return table


def _why_unread(path: Path, kinds: list[str], problems: list[str]) -> str:
    problem = min(problems, key=lambda problem: "no header" in problem)
    if len(kinds) == 1 or "no header" not in problem:
        return problem
    return (
        f"{path.name} is not Canvas's gradebook or Moodle's worksheet, and has no header row with "
        f"one of student_id, {', '.join(LOOSE_IDS)}. "
        + problem.removeprefix(path.name).partition(". ")[2]
    )


class Roster:
    def __init__(self, path: Path, kinds: list[str]) -> None:
        problems = []
        for kind, columns in HEADERS:
            if kind not in kinds:
                continue
            try:
                self.table: Table = read_table(path, columns) if columns else _read_unnamed(path)
                self.rows = [row for _, row in self.table.records()]
            except ValueError as error:
                if columns:
                    problems.append(str(error))
                continue
            self.kind, self.in_english, self.name = kind, bool(columns), path.name
            if kind == "moodle":  # a row such as "Total" is no participant
                at = self.column("Identifier") or 0
                self.rows = [row for row in self.rows if re.search(r"\d", row[at])]
            if columns or self._has_moodles_layout():
                break
        else:
            raise Refusal(_why_unread(path, kinds, problems))
        people = (self._person(row, columns[0] if columns else "") for row in self.rows)
        self.people = [person for person in people if person.id]

    def _person(self, row: list[str], id_title: str) -> Person:
        identifier = self.cell(row, id_title) if self.in_english else row[0].strip()
        name = self.cell(row, "Student", "Full name", "name")
        if name == identifier and " " not in name:  # a column `student` that holds ids
            name = ""
        name = name or f"{self.cell(row, 'FirstName')} {self.cell(row, 'LastName')}".strip()
        if self.kind == "moodle" and (participant := PARTICIPANT.fullmatch(identifier)):
            identifier = participant[1]
        if not self.in_english and self.grade_column() > 2:  # blind marking leaves the name out
            name = row[1].strip()
        return Person(identifier, name, row, [self.cell(row, title) for title in OTHER_IDS])

    def column(self, *titles: str) -> int | None:
        """The first of these that the file has."""
        header = list(map(fold, self.table.header))
        return next((header.index(fold(title)) for title in titles if fold(title) in header), None)

    def cell(self, row: list[str], *titles: str) -> str:
        column = self.column(*titles)
        return "" if column is None else row[column].strip()

    def _has_moodles_layout(self) -> bool:
        words = {re.sub(r"\d+$", "", row[0].strip()) for row in self.rows}
        numbered = all(PARTICIPANT.fullmatch(row[0].strip()) for row in self.rows)
        return len(words) == 1 and numbered and self.maximum_column() is not None

    def maximum_column(self) -> int | None:
        """In a Moodle worksheet: the one with the maximum, or a scale's steps, in every row."""
        if self.in_english:
            return self.column("Maximum grade", "Scale")
        fits = []
        for column in range(2, len(self.table.header)):
            cells = {row[column].strip() for row in self.rows}
            if len(cells) != 1:
                continue
            text = cells.pop()
            if "\n" in text or (NUMBER.fullmatch(text) and len(text) > 3):
                fits.append(column)
        return next((column for column in fits if column + 1 not in fits), None)

    def grade_column(self) -> int:
        """In a Moodle worksheet."""
        if self.in_english and (column := self.column("Grade")) is not None:
            return column
        return (self.maximum_column() or 0) - 1  # it stands just before the maximum

    def group_columns(self) -> list[int]:
        """Where a Moodle worksheet may name each person's team."""
        if not self.in_english:
            return list(range(2, self.grade_column()))
        column = self.column("Group")
        return [column] if column and self.kind == "moodle" else []

    def lasting_ids(self, person: Person) -> list[str]:
        """In a Moodle worksheet: the ID number and the email address, as far as it shows them."""
        addresses = (cell.strip() for cell in person.row if ADDRESS.fullmatch(cell.strip()))
        found = self.cell(person.row, "ID number"), next(addresses, "")
        return [one for one in found if one.strip("-")]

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


class ClassList(Roster):
    """People who were gathered from several sheets."""

    def __init__(self, people: list[Person]) -> None:
        self.kind, self.name, self.people = "csv", "the class's worksheets", people

    def group_columns(self) -> list[int]:
        return []
