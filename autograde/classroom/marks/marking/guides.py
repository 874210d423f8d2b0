"""Rubrics from marking guides, and keeping marks in step when an item changes."""

import re
from dataclasses import replace

from rapidfuzz import fuzz, process

from autograde.assignment.cells import Cell
from autograde.assignment.digests import digest
from autograde.classroom.marks import moves
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.notebooks import model_cells
from autograde.classroom.marks.record import Item
from autograde.classroom.marks.rubric import Rubric
from autograde.errors import Refusal

WORDS = {"half a": 0.5, "a half": 0.5, "½": 0.5, "a": 1, "one": 1, "two": 2, "three": 3, "four": 4}
NUMBER = rf"(?<![\w.,])([-−+]?\d+(?:[.,]\d+)?|{'|'.join(WORDS)})"
POINTS = rf"{NUMBER} ?(?:points?|pts?|marks?|p)\b"
HEADING = re.compile(r"(?im)^\W*(?:(?:marking|grading) (?:guide|scheme)|mark scheme|rubric)\b")
COMMENTS = re.compile(r"(?m)(?:^[ \t]*(?:#|//)(?!.*(?:BEGIN|END) SOLUTION).*\n?)+")
BULLET = re.compile(r"(?m)^ ?(?:[-*+]|\d+[.)]) +(.+(?:\n(?! ?(?:[-*+]|\d+[.)]) |===).+)*)")
EACH = re.compile(rf"(?i){POINTS} (?:each|for each|per)\b")
# An item's own points stand first, or last in brackets.
STATED = re.compile(
    rf"(?i)^[(\[*]*{POINTS}(?:[)\]*:.]+(?: for\b)?| for\b| [-–—])|"
    rf"[(\[]{POINTS}[)\]]\W*$|: {POINTS}\.?$"
)
CLAUSE = re.compile(
    rf"(?is){POINTS} for (?!each).+?(?=[.;,]\s+(?:and )?{POINTS} for |\n\n|\n===|\Z)"
)


def items_in(text: str, points: float) -> list[Item]:
    """The guide's list, or else its sentences that start like "1 point for"."""
    heading = HEADING.search(text)
    guide = text[heading.end() :] if heading else text
    texts = BULLET.findall(guide) or [found[0] for found in CLAUSE.finditer(guide)]
    texts = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    stated, each = [STATED.search(text) for text in texts], EACH.search(guide)
    if not (heading or each or any(stated)):
        return []  # a list in a model answer
    left = max(0, points - sum(_number(found) for found in stated if found))
    share = _number(each) if each else left / (stated.count(None) or 1)
    items = []
    for text, found in zip(texts, stated, strict=True):
        words = STATED.sub("", text, count=1).strip(" :–—") or text
        items.append(Item(digest(text)[:8], words, _number(found) if found else share))
    return items


def _number(found: re.Match[str]) -> float:
    text = next(filter(None, found.groups())).lower()
    return WORDS.get(text) or float(text.replace(",", ".").replace("−", "-"))


def guide_in(cell: Cell) -> str:
    """An answer's cell holds its guide, as comments if it is code.

    A task has it between nbgrader's two lines.
    """
    if cell.is_answer:
        if cell.kind != "code":
            return cell.source
        for block in COMMENTS.findall(cell.source):
            text = re.sub(r"(?m)^[ \t]*(#+|//) ?", "", block)
            if heading := HEADING.search(text):
                return text[heading.start() :].strip()
    schemes = re.findall(r"(?s)BEGIN MARK SCHEME[^\n]*\n(.*?)\n[^\n]*END MARK SCHEME", cell.source)
    return "\n\n".join(["**Marking guide.**", *schemes]) if schemes else ""


def follow(ledger: Ledger) -> list[str]:
    """Bring each rubric up to the released guide, and commit. Returns what that changed."""
    ledger.hold()
    lines, rubrics = [], ledger.rubrics()
    for notebook in ledger.release.notebooks:
        for cell in model_cells(ledger.folder, ledger.release, notebook):
            key = f"{notebook}/{cell.name}"
            if key in ledger.blank and (ledger.release.solutions or key not in rubrics):
                new = items_in(guide_in(cell), ledger.blank[key].points)
                lines += _follow(ledger, key, rubrics[key], new)
    ledger.db.commit()
    return lines


def _follow(ledger: Ledger, key: str, rubric: Rubric, guide: list[Item]) -> list[str]:
    """What a marker has changed stays, unless the guide has changed the same thing."""
    if [(i.text, i.points) for i in guide] == [(i.text, i.points) for i in rubric.guide]:
        return []
    lines, left, texts = [], {item.id: item for item in rubric.guide}, {i.text for i in guide}
    rubric.guide = []
    for new in guide:
        free = {i.id: i.text for i in left.values() if i.text == new.text or i.text not in texts}
        match = process.extractOne(new.text, free, scorer=fuzz.ratio, score_cutoff=60)
        old = left.pop(match[2]) if match else None
        new = replace(new, id=old.id) if old else new
        rubric.guide.append(new)
        item = next((item for item in rubric.items if item.id == new.id), None)
        if old and item:
            changes = {name: v for name, v in vars(new).items() if v != getattr(old, name)}
            lines += set_item(ledger, key, rubric, replace(item, **changes))
        elif not (old or item):
            rubric.items.append(new)
    for item in [item for item in rubric.items if item.id in left]:
        try:
            remove_item(ledger, key, rubric, item.id)
        except Refusal:
            lines.append(
                f"{_called(ledger, key, item)} has left the guide. It stays, as it is in use."
            )
    ledger.save_rubric(key, rubric)
    return lines


def set_item(ledger: Ledger, key: str, rubric: Rubric, new: Item) -> list[str]:
    """Add an item or change one, also in the marks that are set aside. Returns what moved."""
    old = next((item for item in rubric.items if item.id == new.id), None)
    if old is None:
        rubric.items.append(new)
        return []
    if old == new:
        return []
    rubric.items = [new if item is old else item for item in rubric.items]
    moved, typed = 0, 0
    for student, (record, rows) in ledger.records().items():
        marks, before = record.by_hand.get(key, {}), record.hand_mark(key)
        if any(old in mark.ticked for mark in marks.values()):
            if old in before.ticked and not (record.given(key) or before).follows_items:
                typed += 1
            record.by_hand[key] = {answer: mark.with_item(new) for answer, mark in marks.items()}
            if record.hand_mark(key).score != before.score:
                moved += 1
            ledger.save(student, record, rows)
    if old.points == new.points:
        return []
    line = (
        f"{_called(ledger, key, new)} went from {old.points:g} to {new.points:g}: {moved} rescored"
    )
    line += f", and {typed} kept a typed score." if typed else "."
    moves.log(ledger.folder, ledger.name, line)
    return [line]


def remove_item(ledger: Ledger, key: str, rubric: Rubric, unwanted: str) -> None:
    for record, _ in ledger.records().values():
        marks = record.by_hand.get(key, {}).values()
        if any(item.id == unwanted for mark in marks for item in mark.ticked):
            raise Refusal(
                "That item is ticked for someone. Give it 0 points if it should not count."
            )
    rubric.items = [item for item in rubric.items if item.id != unwanted]


def _called(ledger: Ledger, key: str, item: Item) -> str:
    return f"In {ledger.blank[key].name}, “{item.text[:50]}”"
