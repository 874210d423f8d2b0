"""Brightspace: `<user id>-<folder id> - <name> - <date and time> - <file>`, or that as a folder."""

from dateutil import parser

from autograde.classroom.intake.downloads import Entry
from autograde.classroom.intake.lms.claims import Claim, Context, matching
from autograde.classroom.marks.deadlines import to_utc
from autograde.errors import Refusal

NAME = "Brightspace"
ENTRY = (
    r"(?P<stem>(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<date>[^-]+ \d{4}) "
    r"(?P<hour>\d{1,2})(?P<minute>\d\d)(?P<half>\s?[AP]M)?)(?: - (?P<file>.+))?"
)


def read(entries: list[Entry], context: Context) -> list[Claim]:
    claims = []
    for entry, m, file in matching(ENTRY, entries):
        try:  # the month is in words, so "Feb 1, 2027" and "1 February, 2027" are both clear
            moment = parser.parse(f"{m['date']} {m['hour']}:{m['minute']}{m['half'] or ''}")
        except (ValueError, OverflowError):
            raise Refusal(
                f"The date in {m['stem']} cannot be read. Set Brightspace to English and download "
                "again."
            ) from None
        return_to = m["stem"] + (" - " if m["file"] else "/")
        time = to_utc(moment, context.zone)
        claims.append(Claim(entry, m["id"], file, m["name"], time, return_to=return_to))
    return claims


def feedback_name(return_to: str, notebook: str) -> str:
    return f"{return_to}{notebook}.html"
