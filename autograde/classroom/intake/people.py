"""Who is who over a term. Moodle's ids last for one assignment, so its worksheets have to tell."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake import identity, worksheets
from autograde.classroom.intake.identity import HandIn
from autograde.classroom.intake.lms import moodle
from autograde.classroom.intake.rosters import ClassList, Person, Roster
from autograde.classroom.marks.standing import some
from autograde.errors import Refusal
from course.data.tables import fold


def _key(text: str) -> str:
    """Spreadsheets drop leading zeros."""
    return fold(unicodedata.normalize("NFKC", text)).lstrip("0")


@dataclass
class People:
    # Each one's hand-ins: the ids that they are kept under, by assignment.
    work: dict[Person, dict[str, set[str]]] = field(default_factory=dict)
    # And the ids that Moodle gave them, whether or not they handed in.
    participants: dict[tuple[Person, str], str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _known: dict[str, Person] = field(default_factory=dict)  # by each lasting id

    def add(self, identifier: str, name: str) -> Person:
        person = Person(identifier, name, [""], [])
        self.work[person] = defaultdict(set)
        return person

    def ids(self, person: Person, assignment: str) -> set[str]:
        """Those that an extension may be kept under."""
        participant = self.participants.get((person, assignment))
        return {person.id, *person.other_ids, *filter(None, [participant])}

    def listed(self, sheet: Roster, assignment: str) -> dict[Person, Person]:
        """The person in each row: by ID number or email, or by name if the sheet has neither."""
        names = Counter(_key(row.name) for row in sheet.people)
        uses = Counter(_key(one) for row in sheet.people for one in sheet.lasting_ids(row))
        earlier = {
            number: p for (p, name), number in self.participants.items() if name == assignment
        }
        found = {row: earlier[row.id] for row in sheet.people if row.id in earlier}
        for row in sheet.people:
            if row in found:
                continue
            ids = [one for one in sheet.lasting_ids(row) if uses[_key(one)] == 1]  # not "n/a"
            if not ids and (names[_key(row.name)] > 1 or not row.name):
                raise Refusal(
                    f"The worksheet of {assignment} does not tell who participant {row.id} "
                    f"{row.name} is. Collect one that shows names and email addresses."
                )
            person = next((self._known[k] for k in map(_key, ids) if k in self._known), None)
            person = person or self._namesake(row, ids, names, assignment)
            person = person or self.add(ids[0] if ids else row.name, row.name)
            found[row] = person
            if ids and not person.other_ids:
                person.id = ids[0]
            person.other_ids += [one for one in ids if one not in person.other_ids]
            self._known |= dict.fromkeys(map(_key, ids), person)
            self.participants[person, assignment] = row.id
        return found

    def _namesake(
        self, row: Person, ids: list[str], names: Counter[str], assignment: str
    ) -> Person | None:
        """A name decides only where one side has no lasting id."""
        same = [
            p for p in self.work if not (ids and p.other_ids) and _key(p.name) == _key(row.name)
        ]
        if len(same) > 1 or (same and names[_key(row.name)] > 1):
            raise Refusal(
                f"Several people are called {row.name}, and the worksheets do not tell which "
                f"took {assignment}. Collect worksheets that show email addresses."
            )
        return same[0] if same else None


def who_is_who(
    folder: ClassFolder, hand_ins: dict[str, list[HandIn]], enrolled: dict[str, str]
) -> People:
    """`hand_ins` are by assignment. `enrolled` has the names of the class's other ids."""
    people = People()
    sheets = {assignment: worksheets.kept(folder, assignment) for assignment in hand_ins}
    left = {
        assignment: _place_by_worksheets(people, assignment, theirs, sheets[assignment])
        for assignment, theirs in hand_ins.items()
    }
    listed = ClassList(list(people.work))
    unlisted: dict[str, Person] = {}  # by id
    for assignment, theirs in left.items():
        moodles = [one for one in theirs if one.source == moodle.NAME]
        others = [one for one in theirs if one.source != moodle.NAME]
        owners = _owners(people, listed, moodles) | _owners(people, listed, others)
        if unknown := [f"{one.student} {one.name}" for one in moodles if one.student not in owners]:
            if not sheets[assignment]:
                raise Refusal(
                    f"Moodle gave new ids for {assignment}, and nothing tells who these are: "
                    f"{some(unknown)}. Download its grading worksheet, and run `bayes-course "
                    f"collect {assignment} WORKSHEET.csv`."
                )
            people.notes.append(
                f"In no worksheet of {assignment}, so on their own: {some(unknown)}"
            )
        for one in theirs:
            key = f"{assignment}/{one.student}" if one.source == moodle.NAME else one.student
            if one.student not in owners and key not in unlisted:
                unlisted[key] = people.add(key, one.name)
            person = owners.get(one.student) or unlisted[key]
            people.work[person][assignment].add(one.student)
            if key not in person.other_ids:
                person.other_ids.append(key)

    seen = {one.student for theirs in hand_ins.values() for one in theirs}
    seen |= set(people.participants.values())
    absent = [
        HandIn(student, name, "") for student, name in enrolled.items() if student not in seen
    ]
    owners = _owners(people, listed, absent)
    for one in absent:
        if one.student not in owners:
            people.add(one.student, one.name)
    return people


def _place_by_worksheets(
    people: People, assignment: str, hand_ins: list[HandIn], sheets: list[Roster]
) -> list[HandIn]:
    """Returns the hand-ins that no worksheet has."""
    moodles = [one for one in hand_ins if one.source == moodle.NAME]
    owners: dict[str, set[Person]] = {}
    for sheet in reversed(sheets):  # the newest counts
        person_in = people.listed(sheet, assignment)
        for student, rows in identity.match(sheet, moodles).owners.items():
            owners.setdefault(student, {person_in[row] for row in rows})
    for student, team in owners.items():
        for person in team:
            people.work[person][assignment].add(student)
    return [one for one in hand_ins if one.student not in owners]


def _owners(people: People, listed: ClassList, hand_ins: list[HandIn]) -> dict[str, Person]:
    """By the hand-in's student id. What there is to say of the matching goes in `people.notes`."""
    matches = identity.match(listed, hand_ins)
    people.notes += [note for note in matches.notes if note not in people.notes]
    return {student: found[0] for student, found in matches.owners.items()}
