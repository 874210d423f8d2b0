"""Entering the marking page's marks in the record."""

import functools
from dataclasses import dataclass, replace
from typing import Any

from autograde.classroom.adapter.gradebook import Rows
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.record import HandMark, Record
from autograde.classroom.marks.rubric import Entry
from autograde.errors import Refusal


@dataclass(frozen=True)
class Target:
    """What a mark is for: one student's answer as it was shown, or a group of code answers."""

    question: str
    alias: str = ""
    answer: str = ""  # its digest
    group: str = ""

    @classmethod
    def read(cls, given: Any) -> "Target":
        match given:
            case {"question": str(key), "alias": str(a), "answer": str(d), "group": str(group)}:
                return cls(key, a, d, group)
        raise Refusal("That is not an answer.")

    @property
    def id(self) -> str:
        return self.group or f"{self.alias} {self.answer}"


def alias(ledger: Ledger, student: str) -> str:
    """It stands for a student in the page and in assistants' files, and tells nothing of them."""
    return f"{ledger.folder.seed(ledger.name, f'student {student}'):014x}"


class Desk:
    """Other writers wait from its making until the caller commits."""

    def __init__(self, ledger: Ledger, students: dict[str, str]) -> None:
        """`students` has their ids, by alias."""
        ledger.hold()
        self.ledger, self.students, self.rubrics = ledger, students, ledger.rubrics()
        self.tests = {
            f"{notebook}/{cell.name}"
            for notebook, cells in ledger.release.notebooks.items()
            for cell in cells
            if cell.is_test
        }

    @functools.cached_property
    def _groups(self) -> dict[tuple[str, str], list[str]]:
        """The students in each, by question and group."""
        found: dict[tuple[str, str], list[str]] = {}
        for student, (record, _) in self.ledger.records().items():
            for key in self.tests & record.result.questions.keys():
                found.setdefault((key, record.group(key)), []).append(student)
        return found

    def _records(self, target: Target) -> dict[str, tuple[Record, Rows]]:
        key = target.question
        if key not in self.ledger.blank:
            raise Refusal("The assignment no longer has that question.")
        if target.group:
            if (key, target.group) not in self._groups:
                raise Refusal("The answers have changed since they were shown.")
            return {s: self.ledger.record(s) for s in self._groups[key, target.group]}
        if (student := self.students.get(target.alias)) is None:
            raise Refusal("The class has no such hand-in.")
        record, rows = self.ledger.record(student)
        if key not in record.result.questions or record.result.answers.get(key) != target.answer:
            raise Refusal("The answer has changed since it was shown.")
        return {student: (record, rows)}

    def entry(self, target: Target) -> Entry:
        """What it has now."""
        (record, _), *_ = self._records(target).values()
        if target.group:
            return self.rubrics[target.question].decisions.get(target.group, Entry())
        return Entry.of(record.given(target.question) or HandMark())

    def enter(self, target: Target, entry: Entry) -> dict[str, float | None]:
        """Returns the new total of each student concerned."""
        key, records = target.question, self._records(target)
        rubric, points = self.rubrics[key], self.ledger.blank[key].points
        if not set(entry.ticked) <= {item.id for item in rubric.items}:
            raise Refusal("It has an item that is no longer in the rubric.")
        if not 0 <= (entry.typed or 0) <= points:
            raise Refusal(f"The score must be from 0 to {points:g}, not {entry.typed:g}.")
        if target.group:
            rubric.decisions[target.group] = entry
            rubric.decisions = {g: e for g, e in rubric.decisions.items() if e != Entry()}
            self.ledger.save_rubric(key, rubric)
        totals = {}
        for student, (record, rows) in records.items():
            if not target.group:
                mark = replace(rubric.mark(entry), extra=record.hand_mark(key).extra)
                record.give(key, None if mark == HandMark() else mark)
            rubric.settle(record, key)
            totals[student] = self.ledger.save(student, record, rows).score
        return totals
