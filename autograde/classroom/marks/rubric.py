"""A question's rubric, and what a marker enters against it."""

from dataclasses import dataclass, field
from typing import Any

from autograde.classroom.marks.record import HandMark, Item, Record, total
from autograde.errors import Refusal

MAX_TEXT = 20_000


@dataclass(frozen=True)
class Entry:
    """A mark as the marking page has it. It stays the same when an item's points change."""

    typed: float | None = None  # a score that overrules the items
    ticked: tuple[str, ...] = ()  # the items' ids, sorted
    comment: str = ""

    @classmethod
    def read(cls, given: Any) -> "Entry":
        match given:
            case {"typed": typed, "ticked": [*ticked], "comment": str(comment)}:
                score = None if typed is None else read_points(typed)
                return cls(score, tuple(sorted(set(map(str, ticked)))), read_text(comment))
        raise Refusal("That is not a mark.")

    @classmethod
    def of(cls, mark: HandMark) -> "Entry":
        ticked = tuple(sorted(item.id for item in mark.ticked))
        return cls(None if mark.follows_items else mark.score, ticked, (mark.comment or "").strip())


def read_points(value: Any) -> float:
    if type(value) not in (int, float) or not abs(value) < 1e9:
        raise Refusal(f"{value!r:.40} is not a number of points.")
    return float(value)


def read_text(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise Refusal(f"The text is over the limit of {MAX_TEXT:,} characters.")
    return text.encode(errors="replace").decode().strip()


@dataclass
class Rubric:
    items: list[Item] = field(default_factory=list)
    guide: list[Item] = field(default_factory=list)  # as the marking guide last had them
    decisions: dict[str, Entry] = field(default_factory=dict)  # by the group of code answers
    # For each marked answer or group, and each browser: the last mark imported, and its number.
    imported: dict[str, dict[str, tuple[int, Entry]]] = field(default_factory=dict)

    def mark(self, entry: Entry, group: str = "") -> HandMark:
        ticked = tuple(item for item in self.items if item.id in entry.ticked)
        score = total(ticked) if ticked and entry.typed is None else entry.typed
        return HandMark(score, comment=entry.comment or None, ticked=ticked, group=group)

    def settle(self, record: Record, key: str) -> None:
        """Give an answer its group's decision, unless it was marked on its own.

        Credit for a mistake goes once the test has stopped finding it and gives as much.
        """
        if (question := record.result.questions.get(key)) is None:
            return
        mark, group = record.hand_mark(key), record.group(key)
        given = question.points if mark.score is None else mark.score
        if record.is_with_group(key) or (mark.group and (question.score or 0) >= given):
            decision = self.decisions.get(group)
            if decision or record.given(key):
                record.give(key, self.mark(decision, group) if decision else None)

    def describe(self, entry: Entry) -> str:
        numbers = [str(n) for n, item in enumerate(self.items, 1) if item.id in entry.ticked]
        score = self.mark(entry).score
        words = "no score" if score is None else f"{score:g}"
        words += f" (items {', '.join(numbers)})" if numbers else ""
        return words + (f" “{entry.comment[:60]}”" if entry.comment else "")
