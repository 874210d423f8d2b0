"""Which edits are likelier: those that near a right answer's words, and slips that are repeated."""

import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from autograde.selfcheck.source import Edit, Source

TOKEN = re.compile(r"[A-Za-z_]\w*|\d*\.?\d+(?:e-?\d+)?|\*\*|[<>=]=|[-+*/<>^&|]")
COMMON = {"np", "_imported", "pass"}


@functools.lru_cache(maxsize=4096)
def _tokens(text: str) -> Counter[str]:
    found = TOKEN.findall(re.sub(r"#.*", "", text))
    return Counter(f"{float(t):.12g}" if t[0] in ".0123456789" else t for t in found)


class Guide:
    def __init__(self, text: str, right: str, yours: str = "", own: Iterable[str] = ()) -> None:
        """`yours` is the part of the text that does the job of `right`, if not all of it does."""
        self.text, self.right, yours = text, _tokens(right), yours or text
        self.wanted = self.right - _tokens(yours)
        self.surplus = _tokens(yours) - self.right
        self.ignored = {*COMMON, *own}  # their own variables' names are a matter of taste
        self.numbers = [float(token) for token in self.right if token[0].isdigit()]
        self.keys = set(re.findall(r"""(?<=\[)["']\w+["'](?=\])""", right))
        self.names = {token for token in self.right if token.isidentifier()}
        self.functions = set(re.findall(r"(\w+)\(", right)) & self.wanted.keys()
        self.functions |= set(re.findall(r"stats\.\w+", right))

    def priced(self, edit: Edit) -> Edit:
        if not self.right:
            return edit
        old = _tokens(" ".join(self.text[start:end] for (start, end), _ in edit.changes))
        new = _tokens(" ".join(text for _, text in edit.changes))
        added = [t for t, count in new.items() if count > old[t] and t not in COMMON]
        removed = [t for t, count in old.items() if count > new[t] and t not in self.ignored]
        change = 0.0
        if added and all(token in self.wanted for token in added):
            change -= 2.5 if any(token[0].isalnum() for token in added) else 1.5
        elif any(token not in self.right and token not in self.surplus for token in added):
            change += 1
        if removed and all(token in self.surplus for token in removed):
            change -= 1 if any(token in self.right for token in removed) else 1.5
        elif any(token[0].isdigit() and token not in self.surplus for token in removed):
            change += 2  # a right answer has this number too
        return replace(edit, cost=edit.cost + change) if change else edit


def repeated(source: Source, edits: Iterable[Edit]) -> list[Edit]:
    """Each change that fits several places, made in all that read the same or in two alike."""
    same, alike = defaultdict(list), defaultdict(list)
    for edit in edits:
        if edit.cost < 9.5:
            texts = tuple((source.at(span), new) for span, new in edit.changes)
            same[edit.mistake, texts].append(edit)
        if len(edit.changes) == 1 and edit.cost < 8 and not edit.is_graft:
            (((start, end), new),) = edit.changes
            around = source.text[max(start - 2, 0) : end]
            alike[edit.mistake, re.sub(r"[\w.]+", "_", around), _beside(new, around)].append(edit)
    pairs = (pair for g in alike.values() if len(g) <= 4 for pair in itertools.combinations(g, 2))
    found = []
    for group, more in (*((g, 1) for g in same.values()), *((pair, 2) for pair in pairs)):
        if len(group) > 1 and not any(a.overlaps(b) for a, b in itertools.combinations(group, 2)):
            first = min(group, key=lambda edit: edit.place)
            words = f"{first.words.rstrip('?')}. The same slip comes again further on"
            changes = tuple(change for edit in group for change in edit.changes)
            found.append(replace(first, cost=first.cost + more, words=words, changes=changes))
    return found


def _beside(new: str, old: str) -> str:
    """The new text, with a blank for each word or number that it takes from the old."""
    return re.sub(r"[\w.]+", lambda word: "_" if word[0] in old else word[0], new)
