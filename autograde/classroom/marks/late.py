"""How late work is, and what that costs."""

import math
from datetime import datetime

DAY = 86_400


def seconds_late(
    handed_in: datetime | None, due: datetime | None, until: datetime | None
) -> float | None:
    """None if there is a deadline but no known time. An extension never shortens the deadline."""
    if due is None:
        return 0
    if handed_in is None:
        return None
    return max(0, (handed_in - max(due, until or due)).total_seconds())


def share_lost(seconds: float, percent_per_day: float, grace_minutes: float) -> float:
    if seconds <= 60 * grace_minutes:
        return 0
    return min(1, math.ceil(seconds / DAY) * percent_per_day / 100)
