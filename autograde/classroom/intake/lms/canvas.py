"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`, for the current attempt only."""

import re
from collections import defaultdict

from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Claim, Setting, matching

NAME = "Canvas"
# A name may hold underscores, and may end in a number, as "team_1" does.
IDS = r"(?P<late>LATE_)?(?P<anon>anon_)?(?P<id>(?(anon)[^_]+|\d+))_(?P<number>\d+)_(?P<file>.+)"
NOT_A_DATE = r"(?!20[2-4]\d[01]\d[0-3]\d_\d{4,6}_)"  # in a name that a student chose
SHORT = rf"(?:(?P<name>\w*?)_)??{NOT_A_DATE}{IDS}"
LONG = rf"(?P<name>\w*?_\d+)_{IDS}"


def read(entries: list[Entry], setting: Setting) -> list[Claim]:
    pairs = [(_claim(*found), _other_reading(*found)) for found in matching(SHORT, entries)]
    claims = [_decide(short, long, pairs, setting) if long else short for short, long in pairs]
    names = defaultdict(set)
    for claim in claims:
        names[claim.student].add("" if claim.doubt else claim.name)
    if any(len(group - {""}) > 1 for group in names.values()):
        return []  # such as ann_2027_01_hw and bo_2027_01_hw
    seen = set()
    for claim in sorted(claims, key=lambda claim: -(claim.number or 0)):
        if (claim.student, claim.file) in seen:  # two downloads were unpacked into one folder
            claim.attempt = str(claim.number)
        seen.add((claim.student, claim.file))
    return claims


def _claim(entry: Entry, match: re.Match[str], file: str) -> Claim:
    name = match["name"] or ""
    # An upload's first two numbers are taken for the ids, so the name may not supply one.
    label = re.sub(r"_(?=\d+$)|(?<=\d)_", "", name) if not name.isdigit() else ""
    ids = match.string[match.end("name") + 1 if name else 0 : match.end("number")]
    return Claim(
        entry,
        match["id"],
        file,
        name,
        number=int(match["number"]),
        late=bool(match["late"]),
        return_to=f"{label}_{ids}".lstrip("_"),
    )


def _other_reading(entry: Entry, match: re.Match[str], file: str) -> Claim | None:
    """With three numbers in a row, the first may end the name or the last may start the file."""
    other = re.fullmatch(LONG, match.string)
    if not other or not match["name"] or other.start("id") != match.start("number"):
        return None
    return None if match["late"] else _claim(entry, other, file.partition("_")[2])


def _decide(
    short: Claim, long: Claim, pairs: list[tuple[Claim, Claim | None]], setting: Setting
) -> Claim:
    """By the ids that the class knows, the ids of the clear entries, or how the names repeat."""
    clear = [one for one, other in pairs if not other and one.student.isdigit()]
    ids_by_name = defaultdict(set)
    for one, _ in pairs:
        ids_by_name[one.name].add(one.student)
    shared = [len(ids) > 1 for ids in ids_by_name.values()]
    for fits in (
        lambda claim: claim.student in {*setting.known, *(one.student for one in clear)},
        lambda claim: bool(clear) and _is_like(claim, clear),
        lambda claim: all(shared) if claim is long else len(shared) > 2 and not any(shared),
    ):
        if len(fitting := list(filter(fits, (short, long)))) == 1:
            return fitting[0]
    short.doubt = (
        f"it could be user {short.student}'s or user {long.student}'s. Take the underscore out of "
        "the name before the user id, or the number off the file's own name, and collect again"
    )
    return short


def _is_like(claim: Claim, clear: list[Claim]) -> bool:
    """Canvas counts both kinds of id up, so those in one download are of a size."""
    users, attachments = [int(one.student) for one in clear], [one.number or 0 for one in clear]
    return (
        min(users) / 10 <= int(claim.student) <= max(users) * 10
        and min(attachments) / 2 <= (claim.number or 0) <= max(attachments) * 2
    )


def is_anonymous(return_to: str) -> bool:
    return return_to.startswith(("anon_", "LATE_anon_"))


def feedback_name(return_to: str, notebook: str) -> str:
    return f"{return_to}_{notebook}.html"
