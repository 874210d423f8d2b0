"""The order and deadlines of a class's releases, in a file that its students read."""

import json
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

FILE = "schedule.json"


def read(exchange: Path, released: Collection[str]) -> dict[str, str]:
    """Each release in order, with its deadline or "". Those that the file lacks come last."""
    try:
        stored = json.loads((exchange / FILE).read_bytes())
        listed = {
            name: due and datetime.fromisoformat(due).isoformat()
            for name, due in stored.items()
            if name in released
        }
    except (OSError, ValueError, TypeError, AttributeError):
        listed = {}
    return listed | {name: "" for name in sorted(released) if name not in listed}
