"""Whose attempt each file of a download is, read from the names that each LMS gives them."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from autograde.assignment.cells import is_notebook
from autograde.classroom.folder import simplify
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.marks.deadlines import to_utc
from autograde.errors import Refusal

PATTERNS = {
    "Moodle": r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)",
    "Blackboard": r"(?P<id>.+_.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)",
    "Brightspace": r"(?P<id>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<time>\w{3})\w*\.? (?P<rest>\d+, \d{4} \d{3,4}\s[AP]M)(?: - (?P<file>.+))?",
    "Canvas": r"(?:(?!LATE_|anon_)(?P<name>[^_]*)_)?(?P<late>LATE_)?(?P<anon>anon_)?"
    r"(?!20[2-4]\d[01]\d[0-3]\d_\d{4,6}_)"  # a date and a time, in a name that a student chose
    r"(?P<id>(?(anon)[^_]+|\d+))_(?P<order>\d+)_(?P<file>.+)",
}


@dataclass
class Attempt:
    student: str
    name: str = ""
    time: datetime | None = None  # in UTC
    number: int | None = None  # where there is no time: larger for a later attempt
    late: bool = False
    return_to: str = ""
    files: dict[str, Entry] = field(default_factory=dict)

    @property
    def order(self) -> float | None:
        return self.time.replace(tzinfo=UTC).timestamp() if self.time else self.number


Found = list[tuple[Entry, dict[str, str]]]


def attempts(
    entries: list[Entry], released: Iterable[str], zone: ZoneInfo, known: Iterable[str] = ()
) -> tuple[str, list[Attempt], list[Entry]]:
    """The kind of download, its attempts, and the files that belong to none."""
    found = {kind: _matches(pattern, entries) for kind, pattern in PATTERNS.items()}
    names: dict[str, set[str]] = {}
    for _, fields in found["Canvas"]:
        names.setdefault(fields["id"], set()).add(fields.get("name", ""))
    if any(len(group) > 1 for group in names.values()):  # ann_2027_01_hw and bo_2027_01_hw
        found["Canvas"] = []
    kind = max(found, key=lambda kind: len(found[kind]))
    matched = found[kind]
    notebooks = sum(is_notebook(entry.path.name) for entry in entries)
    if not matched or 2 * sum(is_notebook(entry.path.name) for entry, _ in matched) < notebooks:
        kind, matched = "a plain folder", _plain(entries, list(released))
    elif kind == "Blackboard":
        _blackboard_ids(matched, set(known))
    elif kind == "Canvas":
        matched = _canvas_attempts(matched)

    grouped: dict[tuple[str, ...], Attempt] = {}
    placed = set()
    for entry, fields in matched:
        key = (
            fields["id"],
            fields.get("time", ""),
            fields.get("rest", ""),
            fields.get("attempt", ""),
        )
        try:
            attempt = grouped.get(key) or Attempt(
                fields["id"], fields.get("name", ""), _time(fields, zone)
            )
        except ValueError:
            continue
        file = fields.get("file") or "receipt.txt"
        if attempt.student.strip(". ") == attempt.student != "" and file not in attempt.files:
            grouped[key], attempt.files[file] = attempt, entry
            placed.add(entry.path)
            attempt.late = attempt.late or "late" in fields
            if "order" in fields:
                attempt.number = max(attempt.number or 0, int(fields["order"]))
            if kind == "Moodle":
                attempt.return_to = f"{attempt.name}_{attempt.student}_assignsubmission_file_"
    index = {"index.html"} if kind == "Brightspace" else set()
    return (
        kind,
        list(grouped.values()),
        [e for e in entries if e.path not in placed and e.path.name not in index],
    )


def _matches(pattern: str, entries: list[Entry]) -> Found:
    """The pattern may name a file or a folder, at any depth."""
    found = []
    for entry in entries:
        for depth, part in enumerate(entry.path.parts):
            if match := re.fullmatch(pattern, part):
                fields = {key: value for key, value in match.groupdict().items() if value}
                file = PurePosixPath(fields.pop("file", ""), *entry.path.parts[depth + 1 :])
                if ".." not in file.parts:
                    found.append((entry, fields | ({"file": str(file)} if file.parts else {})))
                break
    return found


def _time(fields: dict[str, str], zone: ZoneInfo) -> datetime | None:
    if "rest" in fields:
        day, year, clock, half = fields["rest"].split()
        text = f"{fields['time']} {day} {year} {clock:0>4} {half}"
        return to_utc(datetime.strptime(text, "%b %d, %Y %I%M %p"), zone)
    return (
        to_utc(datetime.strptime(fields["time"], "%Y-%m-%d-%H-%M-%S"), zone)
        if "time" in fields
        else None
    )


def _blackboard_ids(found: Found, known: set[str]) -> None:
    """Split "<Assignment>_<username>", either of which may hold underscores."""
    shared = os.path.commonprefix([fields["id"] for _, fields in found])  # noqa: RUF071  # no paths
    title = shared.rpartition("_")[0]
    people = {}
    for entry, fields in found:
        if "file" not in fields:
            with entry.open() as receipt:
                line = re.search(
                    r"Name: (.*) \((.+)\)", receipt.read(2000).decode(errors="replace")
                )
            if line and fields["id"].endswith(f"_{line[2]}"):
                people[fields["id"]] = {"name": line[1], "id": line[2]}
    for _, fields in found:
        words = fields["id"].split("_")
        endings = ("_".join(words[start:]) for start in range(1, len(words)))
        guess = fields["id"].removeprefix(f"{title}_")
        guess = next((end for end in endings if end in known and end.endswith(guess)), guess)
        fields |= people.get(fields["id"], {"id": guess})


def _canvas_attempts(found: Found) -> Found:
    """hw-1.ipynb is a later upload of hw.ipynb, which then counts as an earlier attempt."""
    seen = set()
    for _, fields in sorted(found, key=lambda item: -int(item[1]["order"])):
        original = re.sub(r"-\d{1,2}(?=\.\w+$)", "", fields["file"])
        if is_notebook(original) and (fields["id"], original) in seen:
            fields["attempt"] = fields["order"]
        seen.add((fields["id"], original))
    return found


def _plain(entries: list[Entry], released: list[str]) -> Found:
    """`ann.ipynb`, `ann_hw1.ipynb` or `ann/hw1.ipynb`, perhaps inside a wrapping folder."""
    work = [e.path for e in entries if is_notebook(e.path.name) or e.path.suffix == ".zip"]
    wrapper = PurePosixPath(os.path.commonpath([path.parent for path in work]) if work else "")
    if all(
        simplify(path.stem) in map(simplify, released) and path.parent == wrapper for path in work
    ):
        wrapper = wrapper.parent  # the one folder is a student's
    titles = "|".join(map(re.escape, sorted(released, key=len, reverse=True)))

    def owner(path: PurePosixPath) -> str:
        stem = re.sub(r"(\.ipynb)?\.\w+$", "", path.name)
        stem = re.sub(rf"(?<![^\W_])({titles})(?![^\W_])| ?\(\d+\)$", "", stem, flags=re.IGNORECASE)
        return path.parts[0].strip() if len(path.parts) > 1 else stem.strip("-_ ")

    students = {owner(path.relative_to(wrapper)) for path in work}
    stems = {student: set[str]() for student in students}
    for path in work:
        stems[owner(path.relative_to(wrapper))].add(owner(PurePosixPath(path.name)))
    if len(stems) > 1 and all(len(found) > 1 and "" not in found for found in stems.values()):
        raise Refusal(
            f"Each of the folders {', '.join(sorted(stems)[:3])} holds several notebooks, so they "
            "may be groups and not students. Collect one folder at a time."
        )
    inside = ((e, e.path.relative_to(wrapper)) for e in entries if e.path.is_relative_to(wrapper))
    return [
        (entry, {"id": owner(path), "file": "/".join(path.parts[1:]) or path.name})
        for entry, path in inside
        if owner(path) in students or len(path.parts) > 1
    ]
