"""Who may have work that is kept under another id, so that no hand-in need not mean no work."""

import re
from collections import defaultdict
from itertools import permutations

from autograde.classroom.intake import lms
from autograde.classroom.intake.identity import HandIn
from autograde.classroom.intake.lms import moodle
from autograde.classroom.intake.people import People
from autograde.classroom.intake.rosters import Person

LIKE_A_GROUP = re.compile(r"\d|group|team")


def group_work(names: dict[str, dict[str, str]]) -> set[str]:
    """The assignments that look like it, from the name in Canvas's download for each user id.

    Canvas puts a group's name with the id of one member, and says nothing else of groups.
    """
    found = {
        assignment
        for assignment, ours in names.items()
        if 2 * sum(bool(LIKE_A_GROUP.search(name)) for name in ours.values()) > len(ours)
    }
    for (assignment, ours), (_, theirs) in permutations(names.items(), 2):
        both = ours.keys() & theirs.keys()
        renamed = 2 * sum(ours[user] != theirs[user] for user in both) > len(both)
        came, went = ({one[user] for user in one.keys() - both} for one in (ours, theirs))
        if (renamed and len(ours) <= len(theirs)) or came & went:
            found.add(assignment)
    return found


def possibly_theirs(
    people: People, hand_ins: dict[str, list[HandIn]]
) -> dict[tuple[Person, str], list[str]]:
    """For someone with nothing in for an assignment, the hand-ins that may yet be theirs.

    Two ids of one kind are two people, and so are two who handed in the same assignment.
    """
    sources = {(name, one.student): one.source for name, all_ in hand_ins.items() for one in all_}
    kinds: dict[Person, set[str]] = defaultdict(set)
    for person, _ in people.participants:
        kinds[person].add("worksheet")
    for person, work in people.work.items():
        for name, students in work.items():
            kinds[person] |= {_kind(sources[name, student], name) for student in students}
    found: dict[tuple[Person, str], list[str]] = defaultdict(list)
    for name in hand_ins:
        present = [person for person, work in people.work.items() if work.get(name)]
        for person in (p for p, work in people.work.items() if kinds[p] and not work.get(name)):
            done = [assignment for assignment, ids in people.work[person].items() if ids]
            for other in present:
                theirs = people.work[other]
                if kinds[person].isdisjoint(kinds[other]) and not any(map(theirs.get, done)):
                    found[person, name] += sorted(theirs[name])
    return dict(found)


def _kind(source: str, assignment: str) -> str:
    if source == moodle.NAME:  # whose ids last for one assignment
        return f"{source} {assignment}"
    return source if source in lms.SYSTEMS else "the class's own"
