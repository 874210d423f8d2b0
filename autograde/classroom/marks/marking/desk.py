"""Entering the marking page's marks in the record."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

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
            case {"question": str(), "alias": str(), "answer": str(), "group": str()}:
                return cls(given["question"], given["alias"], given["answer"], given["group"])
        raise Refusal("That is not an answer.")

    @property
    def id(self) -> str:
        return self.group or f"{self.alias} {self.answer}"


def alias(ledger: Ledger, student: str) -> str:
    """It stands for a student in the page and in assistants' files, and tells nothing of them."""
    return f"{ledger.folder.seed(ledger.name, f'student {student}'):014x}"


class Desk:
    """Other writers wait from its making until the caller commits."""

    def __init__(self, ledger: Ledger, students: dict[str, str], only: str | None = None) -> None:
        """`students` has their ids, by alias. With `only`, it takes marks for that one alone."""
        ledger.hold()
        self.ledger, self.students, self.rubrics = ledger, students, ledger.rubrics()
        self.records = ledger.records(only)
        self.changed_students: set[str] = set()
        self.changed_questions: set[str] = set()

    def _whose(self, target: Target) -> dict[str, Record]:
        key = target.question
        if key not in self.ledger.blank:
            raise Refusal("The assignment no longer has that question.")
        students = self.records if target.group else [self.students.get(target.alias, "")]
        found = {}
        for student in students:
            if student not in self.records:
                continue
            record, _ = self.records[student]
            if key not in record.result.questions:
                continue
            if (target.group or target.answer) in (record.group(key), record.answer(key)):
                found[student] = record
        if not found:
            what = "answers have" if target.group else "answer has"
            raise Refusal(f"The {what} changed since this was shown.")
        return found

    def enter(self, target: Target, entry: Entry, over: Collection[Entry]) -> bool:
        """Unless it has a mark other than those that this may go `over`. Says if it is new."""
        key, records = target.question, self._whose(target)
        rubric, points = self.rubrics[key], self.ledger.blank[key].points
        if target.group:
            now = rubric.decisions.get(target.group, Entry())
        else:
            now = Entry.of(records[self.students[target.alias]].given(key) or HandMark())
        if now not in (entry, *over):
            kept = rubric.describe(now)
            raise Refusal(f"It has been marked elsewhere, and keeps that mark: {kept}.")
        if not set(entry.ticked) <= {item.id for item in rubric.items}:
            raise Refusal("It has an item that is no longer in the rubric.")
        if not 0 <= (entry.typed or 0) <= max(points, now.typed or 0):
            raise Refusal(f"The score must be from 0 to {points:g}, not {entry.typed:g}.")
        if target.group:
            decisions = rubric.decisions | {target.group: entry}
            rubric.decisions = {group: one for group, one in decisions.items() if one != Entry()}
        for record in records.values():
            if not target.group:
                mark = replace(rubric.mark(entry), extra=record.hand_mark(key).extra)
                record.give(key, None if mark == HandMark() else mark)
            rubric.settle(record, key)
        self.changed_students |= records.keys()
        self.changed_questions.add(key)
        return now != entry

    def save(self) -> dict[str, float | None]:
        """Returns the new total of each student concerned."""
        for key in self.changed_questions:
            self.ledger.save_rubric(key, self.rubrics[key])
        return {
            s: self.ledger.save(s, *self.records[s]).score for s in sorted(self.changed_students)
        }
