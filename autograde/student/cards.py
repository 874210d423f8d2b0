"""The cards that the magics show, as HTML for either theme and as plain text."""

import os
import re
import textwrap
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from autograde.checker.verdict import Verdict
from autograde.student.overview import Row
from autograde.templates import render

# The sign and the words carry the meaning; the colour only repeats it.
LOOKS = {
    "passed": ("✓", "Correct", "#009E73"),
    "failed": ("✗", "Not yet", "#D55E00"),
    "unattempted": ("○", "Not attempted", "#8A8A8A"),
    "recorded": ("●", "Answer recorded", "#0072B2"),
    "unjudged": ("!", "Could not be checked", "#E69F00"),
}
NOTE = "#0072B2"
# Numbered lines of a program with a caret under them, or the rows of an array.
ALIGNED = re.compile(
    r"((?:^[ \t]*(?:\d+:.*|\^+[ \t]*|-{5,}[ \t]*|\[.*\],?\n[ \t]+\[.*)\n?)+)", re.M
)


def card(
    title: str,
    name: str,
    paragraphs: list[str],
    *,
    color: str = NOTE,
    state: str = "note",
    details: dict[str, str] | None = None,
    picture: str = "",
    footer: str = "",
    hints: Sequence[str] = (),
    solution: tuple[str, str] | None = None,
) -> dict[str, Any]:
    """A MIME bundle. The `hints`, and then the solution's words and code, unfold one by one."""
    details, paragraphs = details or {}, list(filter(None, paragraphs))
    parts = [f"{label}:\n{textwrap.indent(text, '    ')}" for label, text in details.items()]
    html = render(
        "card.html",
        title=title,
        name=name,
        paragraphs=paragraphs,
        color=color,
        state=state,
        details={label: _blocks(text) for label, text in details.items()},
        picture=picture,
        footer=footer,
        hints=hints,
        solution=solution,
    )
    stuck = f"Stuck? Run `%hint {name}` in a new cell." if hints else ""
    text = "\n".join(filter(None, [f"{title}: {name}", *paragraphs, *parts, footer, stuck]))
    return {"text/html": html, "text/plain": text}


def _blocks(text: str) -> list[tuple[str, bool]]:
    """Its parts, and whether each may wrap. A row of numbers wraps at the card's edge alone."""
    text = re.sub(r"(?<=[^\]]),\n +(?=-?\d|nan|-?inf|\.\.\.|True|False)", ", ", text)
    parts = enumerate(ALIGNED.split(text))
    return [(part.strip("\n"), number % 2 == 0) for number, part in parts if part.strip()]


def verdict_card(name: str, verdict: Verdict, footer: str = "", **helps: Any) -> dict[str, Any]:
    sign, words, color = LOOKS[verdict.state]
    return card(
        f"{sign} {words}",
        name,
        [verdict.message],
        color=color,
        state=verdict.state,
        details=verdict.details,
        picture=verdict.picture,
        footer=footer,
        **helps,
    )


def progress_card(rows: list[Row], here: Path) -> dict[str, Any]:
    """With links that work from a notebook in the folder `here`."""
    done, total = sum(row.done for row in rows), sum(len(row.questions) for row in rows)
    table = [(row, _link(row.notebook, here), _standing(row)) for row in rows]
    lines = [
        f"{row.notebook.stem:<26}{row.done:>3} of {len(row.questions):<3} {standing}"
        for row, _, standing in table
    ]
    return {
        "text/html": render("progress.html", table=table, done=done, total=total),
        "text/plain": "\n".join([*lines, f"{done} of {total} exercises done"]),
    }


def _link(notebook: Path, here: Path) -> str:
    return Path(os.path.relpath(notebook, here)).as_posix() if notebook.exists() else ""


def _standing(row: Row) -> str:
    notes = ["not started"]
    if row.is_started:
        notes = [f"next: {row.left[0].name}" if row.left else "✓ done"]
    if row.handout.due:
        notes.append(f"due {datetime.fromisoformat(row.handout.due):%a %d %b %H:%M %Z}")
    if row.handout.has_update:
        notes.append("has a new version: run bayes-course lab --update")
    return "; ".join(notes)
