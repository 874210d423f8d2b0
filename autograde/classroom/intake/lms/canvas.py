"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, for the current attempt only."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from autograde.assignment.cells import is_notebook
from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Claim, Context, matching

NAME = "Canvas"
# A name may hold underscores and numbers, as "team_1" does, and so may the file's own.
NOT_A_DATE = r"(?!20[2-4]\d[01]\d[0-3]\d_\d{4,6}_)"  # in a name that a student chose
IDS = re.compile(
    rf"(?<![^_]){NOT_A_DATE}"
    r"(?P<ids>(?P<late>LATE_)?(?P<anon>anon_)?(?P<id>(?(anon)[^_]+|\d+))_(?P<number>\d+))_(?=.)"
)
ENTRY = rf"(?P<file>(?=\w*?{IDS.pattern}).+)"
YEAR = r"20[2-4]\d"
OWN_NUMBER = re.compile(rf"\d\d?|{YEAR}")  # a part or a year, and no attachment id
RENAMED = re.compile(r"(?P<stem>[^/]+)-\d+(?P<ending>\.\w+)")


def read(entries: list[Entry], context: Context) -> list[Claim]:
    readings = [_readings(entry, file) for entry, _, file in matching(ENTRY, entries)]
    clear = [first for first, *others in readings if not others]
    firsts = {(found[0].name, found[0].student) for found in readings}
    if not clear and len(firsts) > 1 and len({name for name, _ in firsts}) == 1:
        readings = [found[1:] for found in readings]  # team_1, team_2: not all are called "team"
    claims = [_decide(found, clear, context.known) for found in readings]
    names = defaultdict(set)
    for claim in claims:
        if claim.name and not claim.doubt:
            names[claim.student].add(claim.name)
    if any(len(group) > 1 for group in names.values()):
        return []  # such as ann_2027_01_hw and bo_2027_01_hw
    seen = set()
    for claim in sorted(claims, key=lambda claim: -(claim.number or 0)):
        if (claim.student, claim.file) in seen:  # two downloads were unpacked into one folder
            claim.attempt = str(claim.number)
        seen.add((claim.student, claim.file))
    return claims + _under_their_own_names(claims)


def _readings(entry: Entry, path: str) -> list[Claim]:
    """One for each pair of adjacent numbers that could be the two ids."""
    top = path.partition("/")[0]
    starts = range(len(re.split(r"\W", top)[0]))
    pairs = [match for start in starts if (match := IDS.match(top, start))]
    likely = [match for match in pairs if not OWN_NUMBER.fullmatch(match["number"])]
    if likely:
        pairs = likely
    elif re.fullmatch(YEAR, pairs[0]["id"]):  # the numbers are one date
        pairs = pairs[:1]
    if pairs[0]["late"] or pairs[0]["anon"]:  # Canvas's own words show where the name ends
        pairs = pairs[:1]
    by_student: dict[str, Claim] = {}
    for match in pairs:
        by_student.setdefault(match["id"], _claim(entry, match, path))
    return list(by_student.values())


def _claim(entry: Entry, match: re.Match[str], path: str) -> Claim:
    name = path[: match.start()].removesuffix("_")
    # An upload's first two numbers are taken for the ids, so the name may not supply one.
    label = name.replace("_", "") if re.search(r"\d", name) else name
    return Claim(
        entry,
        match["id"],
        path[match.end() :],
        name,
        number=int(match["number"]),
        late=bool(match["late"]),
        return_to=f"{'' if label.isdigit() else label}_{match['ids']}".lstrip("_"),
    )


def _decide(readings: list[Claim], clear: list[Claim], known: Collection[str]) -> Claim:
    """By the class's ids and by the entries that have one reading, unless they disagree."""
    if len(readings) == 1:
        return readings[0]
    names = {one.student: one.name for one in clear}  # a download has one name for each user
    possible = [one for one in readings if names.get(one.student, one.name) == one.name]
    numbers = [one.number for one in clear if one.number]
    # Canvas counts attachments up, so those of one assignment are of a size.
    least, most = min(numbers, default=0) / 2, max(numbers, default=0) * 2
    verdicts = (
        [one for one in possible if one.student in known or one.student in names],
        [one for one in possible if least < (one.number or 0) < most],
    )
    chosen = {found[0].student: found[0] for found in verdicts if len(found) == 1}
    if len(chosen) == 1:
        return chosen.popitem()[1]
    if len(possible) == 1:
        return possible[0]
    users = " or ".join(f"user {one.student}'s" for one in readings)
    return replace(
        readings[0],
        doubt=f"it has several pairs of numbers, so it could be {users}. Rename it to "
        "<name>_<user id>_<attachment id>_<file> with no other numbers, and collect again. One "
        "such name usually settles the rest",
    )


def _under_their_own_names(claims: list[Claim]) -> list[Claim]:
    """Canvas calls a second upload of helper.py helper-1.py. A student may too, so both stay."""
    taken, copies = {(claim.student, claim.attempt, claim.file) for claim in claims}, []
    for claim in sorted(claims, key=lambda claim: -(claim.number or 0)):
        match = RENAMED.fullmatch(claim.file)
        if not match or claim.doubt or is_notebook(claim.file) or match["ending"] == ".zip":
            continue
        file = match["stem"] + match["ending"]
        if (claim.student, claim.attempt, file) not in taken:
            taken.add((claim.student, claim.attempt, file))
            copies.append(replace(claim, file=file))
    return copies


def is_anonymous(return_to: str) -> bool:
    return return_to.startswith(("anon_", "LATE_anon_"))


def name_in(return_to: str) -> str:
    return re.sub(r"_?(LATE_)?\d+_\d+$", "", return_to)


def feedback_name(return_to: str, notebook: str) -> str:
    return f"{return_to}_{notebook}.html"
