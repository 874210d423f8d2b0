"""Which rows of a roster each hand-in belongs to. Where that is not certain, it is no one's."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from autograde.classroom.folder import simplify
from autograde.classroom.intake.lms.moodle import NAME as MOODLE
from autograde.classroom.intake.rosters import Person, Roster
from autograde.errors import Refusal
from course.data.tables import fold

UNDECODED = re.compile("[\udc80-\udcff]")  # what stands for a byte that was not UTF-8


@dataclass(frozen=True)
class HandIn:
    student: str
    name: str
    source: str  # the LMS, if it came from one


@dataclass
class Matches:
    owners: dict[str, list[Person]] = field(default_factory=dict)  # by the hand-in's student id
    teams: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def others(self, roster: Roster) -> list[Person]:
        """Those who have no hand-in."""
        taken = {person for people in self.owners.values() for person in people}
        return [person for person in roster.people if person not in taken]


def match(roster: Roster, hand_ins: list[HandIn]) -> Matches:
    """Teams first, then surer keys before looser ones."""
    found = Matches()
    individuals = _match_teams(roster, hand_ins, found)
    ids_agree = _match_ids(roster, individuals, found)
    named = [one for one in individuals if not _has_the_rosters_kind_of_id(one, roster, ids_agree)]
    _match_names(roster, named, found)
    unmatched = "".join(person.id + person.name for person in found.others(roster))
    if len(found.owners) < len(hand_ins) and UNDECODED.search(unmatched):
        raise Refusal(f"{roster.name} has accents that cannot be read. Save it as CSV UTF-8.")
    return found


def called(people: Collection[Person], typed: str) -> list[Person]:
    """Those whom an instructor may mean by this id, address or name."""
    fits = [p for p in people if fold(typed) in map(fold, (p.id, *p.other_ids))]
    return fits or [p for p in people if fold(typed) == fold(p.name)]


def share(roster: Roster, found: Matches, groups: list[list[str]]) -> None:
    """A group's one hand-in is also that of its other members in the roster."""
    for group in groups:
        fits = (called(roster.people, typed) for typed in group)
        members = list(dict.fromkeys(people[0] for people in fits if len(people) == 1))
        theirs = [s for s, owners in found.owners.items() if not set(members).isdisjoint(owners)]
        if len(theirs) == 1:
            found.owners[theirs[0]] = list(dict.fromkeys([*found.owners[theirs[0]], *members]))
            found.teams.add(theirs[0])


def _match_ids(roster: Roster, hand_ins: list[HandIn], found: Matches) -> set[str]:
    """Returns the sources whose ids turned out to be in the roster."""
    # Moodle's ids are new for each assignment, so they mean nothing in Canvas's gradebook.
    candidates = [one for one in hand_ins if (one.source, roster.kind) != (MOODLE, "canvas")]
    for keys_of_person, key_of_hand_in in (
        (lambda p: [p.id], lambda h: h.student),
        (lambda p: p.other_ids, lambda h: h.student),
        (_loose_ids, lambda h: _loosely(h.student)),
        # A login is often the start of an address, but two addresses must agree in full.
        (_mailboxes, lambda h: _loosely(h.student)),
        (lambda p: [] if _mailboxes(p) else _loose_ids(p), lambda h: _mailbox(h.student)),
    ):
        for one, person in _pairs(roster, candidates, keys_of_person, key_of_hand_in, found):
            if _is_someone_else(one, person):
                candidates.remove(one)
                found.notes.append(
                    f"Not matched: {one.student} is {one.name} in the download, but {person.name} "
                    "in the roster."
                )
            else:
                found.owners[one.student] = [person]

    ids_agree = {one.source for one in hand_ins if one.student in found.owners}
    rows = Counter(_loosely(person.id) for person in roster.people)
    for one in candidates:
        count = rows[_loosely(one.student)]
        if one.student not in found.owners and count > 1:
            ids_agree.add(one.source)
            found.notes.append(
                f"Not matched: {one.student} has {count} rows in {roster.name}. "
                "Keep the one that counts."
            )
    return ids_agree


def _match_names(roster: Roster, hand_ins: list[HandIn], found: Matches) -> None:
    for one, person in _pairs(
        roster, hand_ins, lambda p: [_words(p.name)], lambda h: _words(h.name or h.student), found
    ):
        found.owners[one.student] = [person]
        note = f"Matched by name: {one.student} {one.name} to {person.id} {person.name}"
        found.notes.append(note.replace("  ", " "))


def _is_someone_else(one: HandIn, person: Person) -> bool:
    """Moodle uses its ids again, also for teams. In blind marking everyone is "Participant"."""
    label, identifier = (simplify(re.sub(r"\d", "", text)) for text in (one.name, person.row[0]))
    if one.source != MOODLE or (label and label in ("participant", identifier)):
        return False
    ours, theirs = (set(_words(name).split()) for name in (one.name, person.name))
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _has_the_rosters_kind_of_id(one: HandIn, roster: Roster, ids_agree: set[str]) -> bool:
    """Then its id has said that it is no one here, and a name may not overrule that."""
    if one.source.casefold() == roster.kind or one.source in ids_agree:
        return True
    numbered = one.student.isdigit() and all(person.id.isdigit() for person in roster.people)
    return numbered and roster.kind == "csv" and one.source != MOODLE


def _match_teams(roster: Roster, hand_ins: list[HandIn], found: Matches) -> list[HandIn]:
    """Returns the hand-ins that are not a team's."""
    moodles = [one for one in hand_ins if one.source == MOODLE]
    names = [simplify(one.name) for one in moodles]
    for column in roster.group_columns():
        members = defaultdict(list)
        for person in roster.people:
            members[simplify(person.row[column])].append(person)
        for one, name in zip(moodles, names, strict=True):
            spellings = {person.row[column] for person in members.get(name, [])}
            if name and spellings:
                found.teams.add(one.student)
            if name and len(spellings) == names.count(name) == 1:
                found.owners[one.student] = members[name]
    # In a download of teams, every id is a group's, even that of a team with no one listed.
    return [one for one in hand_ins if not (found.teams and one.source == MOODLE)]


def _pairs(
    roster: Roster,
    hand_ins: list[HandIn],
    keys_of_person: Callable[[Person], Iterable[str]],
    key_of_hand_in: Callable[[HandIn], str],
    found: Matches,
) -> list[tuple[HandIn, Person]]:
    """Among those still free. A key that two people or two hand-ins share matches neither."""
    people, students = defaultdict(list), defaultdict(list)
    free = set(found.others(roster))
    for person in roster.people:
        for key in set(keys_of_person(person)):
            people[key].append(person)
    for one in hand_ins:
        if one.student not in found.owners:
            students[key_of_hand_in(one)].append(one)
    pairs = []
    for key, group in students.items():
        if key and len(group) == len(people[key]) == 1 and people[key][0] in free:
            free.remove(people[key][0])
            pairs.append((group[0], people[key][0]))
    return pairs


def _loosely(identifier: str) -> str:
    """Spreadsheets drop leading zeros."""
    return identifier.casefold().removesuffix(".0").lstrip("0")


def _loose_ids(person: Person) -> list[str]:
    return [_loosely(identifier) for identifier in (person.id, *person.other_ids)]


def _mailbox(identifier: str) -> str:
    return _loosely(identifier.partition("@")[0]) if "@" in identifier else ""


def _mailboxes(person: Person) -> list[str]:
    return list(filter(None, map(_mailbox, [person.id, *person.other_ids])))


def _words(name: str) -> str:
    """The same for "Núñez, Ana" and "ana_nunez"."""
    words = re.split(r"[\s,._-]+", unicodedata.normalize("NFKD", name))
    return " ".join(sorted(filter(None, map(simplify, words))))
