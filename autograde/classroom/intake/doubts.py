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
    found = set()
    for assignment, ours in names.items():
        like_groups = [name for name in ours.values() if LIKE_A_GROUP.search(name)]
        if len(like_groups) > len(ours) / 2:
            found.add(assignment)
    for (assignment, ours), (_, theirs) in permutations(names.items(), 2):
        in_both = ours.keys() & theirs.keys()
        renamed = [user for user in in_both if ours[user] != theirs[user]]
        if len(renamed) > len(in_both) / 2 and len(ours) <= len(theirs):
            found.add(assignment)
        came = {ours[user] for user in ours.keys() - in_both}
        went = {theirs[user] for user in theirs.keys() - in_both}
        if came & went:  # one name under two ids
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
        for person, work in people.work.items():
            if work.get(name) or not kinds[person]:
                continue
            done = [assignment for assignment, ids in work.items() if ids]
            for other in present:
                theirs = people.work[other]
                if kinds[person].isdisjoint(kinds[other]) and not any(map(theirs.get, done)):
                    found[person, name] += sorted(theirs[name])
    return dict(found)


def _kind(source: str, assignment: str) -> str:
    if source == moodle.NAME:  # whose ids last for one assignment
        return f"{source} {assignment}"
    return source if source in lms.SYSTEMS else "the class's own"
