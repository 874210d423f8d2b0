"""Where the comments, brackets and blocks are in a Stan program's text."""

import functools
import re

UNREAD = re.compile(r'//[^\n]*|/\*.*?\*/|(?<=")[^"\n]*(?=")', re.S)  # comments and strings


def blank(text: str) -> str:
    """Spaces in its place, so that what follows keeps its line and position."""
    return re.sub(r"[^\n]", " ", text)


def closing(text: str, opening: int) -> int:
    """The position just past the bracket that closes the one at `opening`."""
    depth = 0
    for bracket in re.compile(r"[(){}\[\]]").finditer(text, opening):
        depth += 1 if bracket[0] in "([{" else -1
        if not depth:
            return bracket.end()
    return len(text)


@functools.lru_cache(maxsize=256)
def blocks(text: str) -> dict[str, range]:
    """The positions between each block's braces."""
    code, found, at = without_comments(text), {}, 0
    while (brace := code.find("{", at)) >= 0:
        name, at = " ".join(code[at:brace].split()), closing(code, brace)
        found[name] = range(brace + 1, at - 1)
    return found


def without_comments(text: str) -> str:
    return UNREAD.sub(lambda match: blank(match[0]), text)
