"""Sharing the marking: a page for each assistant, and taking their files of marks back."""

import contextlib
import json
from collections import defaultdict
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.marks import moves, tables
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.marking import contents, guides
from autograde.classroom.marks.marking.contents import Json
from autograde.classroom.marks.marking.desk import Desk, Target, alias
from autograde.classroom.marks.marking.server import page
from autograde.classroom.marks.notebooks import layouts_of
from autograde.classroom.marks.rubric import Entry
from autograde.errors import Refusal

FORMAT, MAX_BYTES = 1, 20_000_000


def split(folder: ClassFolder, name: str, parts: int) -> list[str]:
    """Each gets an even share of every question's unmarked answers and undecided groups."""
    with snapshots.opened(folder, name) as ledger:
        lines, everything = guides.follow(ledger), contents.contents(ledger)
        shares: list[dict[str, list[Json]]] = [defaultdict(list) for _ in range(parts)]
        turns = cycle(shares)
        for question in sorted(everything["questions"], key=lambda question: question["isCode"]):
            for unit in filter(_is_open, question["units"]):
                next(turns)[question["key"]].append(unit)
        if not shares[-1]:
            left = sum(map(bool, shares))
            raise Refusal(f"{name} has {left} answers left to mark, too few for {parts} files.")
        with folder.staging() as staging:
            for number, share in enumerate(shares, 1):
                file = f"{name}-{number}-of-{parts}"
                write(
                    Path(staging, f"{file}.html"),
                    page(name, _share(ledger, everything, share, file)),
                )
                count = sum(map(len, share.values()))
                lines.append(f"Wrote {Path('marking', name, file)}.html, with {count} to mark.")
            target = folder.root / "marking" / name
            target.mkdir(parents=True, exist_ok=True)
            for earlier in target.glob("*-of-*.html"):
                earlier.unlink()
            for new in Path(staging).iterdir():
                new.rename(target / new.name)
    if everything["leftOut"]:
        lines.append(f"Left out: {everything['leftOut']}.")
    return [
        *lines,
        "They hold the model answers, so keep them from students. Take the marks back with "
        f"`bayes-course mark {name} --import FILE...`.",
    ]


def _is_open(unit: Json) -> bool:
    is_unmarked = unit["entry"]["typed"] is None and not unit["entry"]["ticked"]
    return bool(unit["inDoubt"] or (unit["needed"] and is_unmarked))


def _class_id(ledger: Ledger) -> str:
    return alias(ledger, "")


def _share(ledger: Ledger, everything: Json, units: dict[str, list[Json]], file: str) -> Json:
    """With no names, ids or totals. What students have in common is in it once."""
    members = {m["alias"] for chosen in units.values() for u in chosen for m in u["members"]}
    layouts, pieces, work = layouts_of(ledger.release), dict[str, int](), {}
    for short in sorted(members):
        student = everything["students"][short]["id"]
        record = tables.load(ledger.db, ledger.sheet.id, student)[student]
        shown = contents.work(ledger, layouts, student, record)
        numbers = [pieces.setdefault(piece, len(pieces)) for piece in shown["pieces"]]
        work[short] = shown | {"pieces": numbers}
    return {
        "header": {"format": FORMAT, "assignment": ledger.name, "class": _class_id(ledger)},
        "file": file,
        "questions": [
            q | {"units": units[q["key"]]} for q in everything["questions"] if q["key"] in units
        ],
        "students": {short: {} for short in work},
        "work": work,
        "pieces": list(pieces),
    }


@dataclass(frozen=True)
class Offer:
    """One mark in an assistant's file."""

    target: Target
    was: Entry  # what it had when it was handed out
    entry: Entry
    browser: str
    number: int  # larger for a later change in that browser
    file: str


def take_back(folder: ClassFolder, name: str, files: list[Path]) -> list[str]:
    with snapshots.opened(folder, name) as ledger:
        newest: dict[Target, dict[str, Offer]] = defaultdict(dict)
        offered = [offer for file in files for offer in _read(ledger, file)]
        for offer in sorted(offered, key=lambda offer: offer.number):
            newest[offer.target][offer.browser] = offer
        lines, current = guides.follow(ledger), ledger.current()
        desk = Desk(ledger, {alias(ledger, student): student for student in current})
        applied, already_in, problems = 0, 0, []
        for target, offers in newest.items():
            student, rubric = desk.students.get(target.alias), desk.rubrics[target.question]
            try:
                if student and current[student].result.status == "ungraded":
                    raise Refusal("It has changed since it was graded. Grade, and import again.")
                if _take(desk, target, list(offers.values())):
                    applied += 1
                else:
                    already_in += 1
            except Refusal as refusal:
                marks = (f"{rubric.describe(o.entry)} in {o.file}" for o in offers.values())
                whose = f"the group “{target.group}”" if target.group else student or target.alias
                question = target.question.partition("/")[2]
                problems.append(f"  {question} of {whose}, {' and '.join(marks)}: {refusal}")
        desk.save()
        ledger.db.commit()
        summary = f"{applied} applied, {already_in} already in, {len(problems)} not applied"
        if applied:
            moves.log(folder, name, f"Imported {', '.join(f.name for f in files)}: {summary}.")
        waiting = sum(mark.waiting for one in ledger.everyone() for mark in one.marks)
    left = f"{waiting} answers are still to mark." if waiting else "No answer is left to mark."
    return [*lines, f"Marks: {summary}{':' if problems else '.'}", *sorted(problems), left]


def _take(desk: Desk, target: Target, offers: list[Offer]) -> bool:
    """Whether a mark changed. What has been taken once is never taken again."""
    rubric = desk.rubrics[target.question]
    taken = rubric.imported.get(target.id, {})
    fresh = [o for o in offers if o.browser not in taken or o.number > taken[o.browser][0]]
    # A mark that was made and cleared between two files is no mark.
    fresh = [o for o in fresh if o.entry != o.was or o.browser in taken]
    if not fresh:
        return False
    entry = fresh[0].entry
    if any(offer.entry != entry for offer in fresh):
        raise Refusal("The files disagree.")
    seen = [o.was for o in fresh] + [taken[o.browser][1] for o in fresh if o.browser in taken]
    is_new = desk.enter(target, entry, over=[Entry(), *seen])
    rubric.imported[target.id] = taken | {o.browser: (o.number, entry) for o in fresh}
    return is_new


def _read(ledger: Ledger, file: Path) -> list[Offer]:
    if file.stat().st_size > MAX_BYTES:
        raise Refusal(
            f"{file.name} is over the limit of {MAX_BYTES // 10**6} MB for a file of marks."
        )
    content: Any = None
    with contextlib.suppress(ValueError, RecursionError):
        content = json.loads(file.read_bytes())
    match content:
        case {"format": int(version)} if version > FORMAT:
            raise Refusal(f"{file.name} is from a newer bayes-course. Upgrade to go on.")
        case {"assignment": str(other)} if other != ledger.name:
            raise Refusal(f"{file.name} has marks for {other}, not for {ledger.name}.")
        case {"class": str(other)} if other != _class_id(ledger):
            raise Refusal(f"{file.name} has marks for another class.")
        case {"class": str(), "marks": [*marks]}:
            try:
                return [_offer(mark, file.name) for mark in marks]
            except Refusal as refusal:
                raise Refusal(f"{file.name} is damaged. {refusal}") from None
    raise Refusal(
        f"{file.name} is not a whole file of marks. Ask for the .json file that the page's "
        "Save marks button gives."
    )


def _offer(mark: Any, file: str) -> Offer:
    match mark:
        case {"target": t, "was": was, "entry": entry, "browser": str(browser), "number": int(n)}:
            return Offer(Target.read(t), Entry.read(was), Entry.read(entry), browser, n, file)
    raise Refusal("That is not a mark.")
