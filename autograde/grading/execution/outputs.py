"""Collecting what a cell prints and displays, within limits."""

import base64
import io
import json
from collections.abc import Callable
from typing import Any

KEPT_TEXT, KEPT_DISPLAYS = 50_000, 5_000_000  # characters for each cell
KEPT_IN_ALL = 15_000_000  # and for a notebook
MAX_TEXT, MAX_WRITES = 100_000_000, 5_000_000
KEPT_TYPES = (
    "text/plain",
    "text/html",
    "text/markdown",
    "text/latex",
    "image/png",
    "image/jpeg",
    "image/svg+xml",
)


class TooMuchOutput(BaseException):
    """Not an Exception, so that `except Exception` in an endless loop does not swallow it."""


class Outputs:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.text = self.displayed = self.writes = 0

    def _count(self, characters: int) -> None:
        self.text += characters
        self.writes += 1
        if self.text > MAX_TEXT or self.writes > MAX_WRITES:
            raise TooMuchOutput("This cell was stopped because it printed without end.")

    def write(self, name: str, text: str) -> None:
        room = KEPT_TEXT - self.text
        self._count(len(text))
        if room > 0:
            text = text if len(text) < room else text[:room] + "\n[The rest is left out.]\n"
            if not self.items or self.items[-1].get("name") != name:
                self.items.append({"name": name, "text": ""})
            self.items[-1]["text"] += text

    def display(self, bundle: dict[str, Any]) -> None:
        self._count(0)
        data = {
            kind: base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
            for kind, value in bundle.items()
            if kind in KEPT_TYPES
        }
        had_room = self.displayed < KEPT_DISPLAYS
        self.displayed += 100 + sum(map(len, data.values()))
        if self.displayed < KEPT_DISPLAYS:
            self.items.append({"data": data})
        elif had_room:
            self.items.append({"text": "[This cell's other figures and tables are left out.]"})


class Allowance:
    """What is left of KEPT_IN_ALL. The supervisor keeps count, as the process is not trusted to."""

    def __init__(self) -> None:
        self.left = KEPT_IN_ALL

    def trim(self, reply: Any) -> Any:
        size = len(json.dumps(reply, default=str))
        if size <= max(self.left, 1000):
            self.left -= size
            return reply
        failed = isinstance(reply, dict) and isinstance(reply.get("failure"), dict)
        return {
            "outputs": [
                {"text": "[The notebook's output is over the limit, so this is left out.]"}
            ],
            "failure": {k: str(reply["failure"].get(k))[:300] for k in ("ename", "evalue")}
            if failed
            else None,
            "credit": reply.get("credit") if isinstance(reply, dict) else None,
        }


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, write: Callable[[str], None]) -> None:
        self.sink = write

    def write(self, text: str) -> int:
        self.sink(text)
        return len(text)

    def fileno(self) -> int:
        """Leads nowhere, but lets `subprocess.run(..., stdout=sys.stdout)` work."""
        return 1

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later cells still need it."""
