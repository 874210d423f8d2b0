"""Telling whether something has changed by its content, never by its time stamps."""

import hashlib
import json
from typing import Any


def digest(value: Any) -> str:
    """Class folders store these, so the same value must give the same digest in every version."""

    def encode(part: Any) -> Any:
        if isinstance(part, bytes):
            return hashlib.sha256(part).hexdigest()
        return sorted(part) if isinstance(part, frozenset) else vars(part)

    return hashlib.sha256(json.dumps(value, default=encode, sort_keys=True).encode()).hexdigest()
