"""Times as they are typed and shown, in the class's time zone."""

import re
import warnings
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from dateutil import parser
from nbgrader.utils import parse_utc

from autograde.classroom.folder import ClassFolder
from autograde.errors import Refusal


def to_utc(moment: datetime, zone: ZoneInfo) -> datetime:
    """As nbgrader stores times: UTC, with no zone attached."""
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def show(utc: datetime, zone: ZoneInfo) -> str:
    return f"{utc.replace(tzinfo=UTC).astimezone(zone):%a %d %b %Y %H:%M} ({zone.key})"


def stamp(utc: datetime) -> str:
    """As nbgrader writes timestamp.txt."""
    return f"{utc:%Y-%m-%d %H:%M:%S.%f} UTC"


def parse(text: str, zone: ZoneInfo) -> datetime:
    """A deadline as typed. A date alone means the end of that day."""
    example = "Write it like 2027-02-01 17:00, with an offset such as +02:00 if you need one."
    midnight = datetime.now(zone).replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
    typed = re.sub(r"(UTC|GMT)(?=[+-])", "", text)  # dateutil reads UTC+2 as two hours west
    try:
        with warnings.catch_warnings(action="error"):  # it only warns of a zone it does not know
            moment: datetime = parser.parse(typed, default=midnight)
            day_first = parser.parse(typed, default=midnight, dayfirst=True)
            has_time = moment == parser.parse(typed, default=midnight.replace(hour=1))
    except (ValueError, OverflowError, Warning):
        raise Refusal(f"{text!r} is not a date and time that can be read. {example}") from None
    if moment != day_first and not re.match(r"\s*\d{4}", text):
        raise Refusal(f"{text!r} could be {moment:%d %B} or {day_first:%d %B}. {example}")
    moment = moment if has_time else moment.replace(hour=23, minute=59, second=59)
    if to_utc(moment, zone) != to_utc(moment.replace(fold=1), zone):
        raise Refusal(f"The clocks change at {text} in {zone.key}. Choose another time.")
    return to_utc(moment, zone)


def handed_in(folder: ClassFolder, assignment: str, student: str) -> datetime | None:
    """From timestamp.txt. With no zone it is in the class's, or else in UTC as in nbgrader."""
    file = folder.path("submitted", assignment, student) / "timestamp.txt"
    try:
        text = file.read_text(encoding="utf-8-sig").strip()
        if re.fullmatch(r"\d{4}-\d\d-\d\d [\d:.]+ [A-Za-z/_]+", text):
            time: datetime = parse_utc(text)
            return time
        return parse(text, folder.timezone if folder.settings.timezone else ZoneInfo("UTC"))
    except (OSError, ValueError, OverflowError, Refusal):
        return None
