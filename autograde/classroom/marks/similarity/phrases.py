"""An answer as overlapping phrases, which stay the same under the usual disguises."""

import functools
import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

CODE_LENGTH, PROSE_LENGTH = 6, 2  # a phrase's tokens
TOKEN = r"(?P<name>[^\W\d]\w*)|(?P<number>\.?\d[\d._]*(?:e-?\d+)?)|"
TOKEN += r"""(?P<text>"[^"\n]*"|'[^'\n]*')|[^\s;]"""
PYTHON = re.compile(rf"""(?P<comment>#.*|"{{3}}(?s:.*?)"{{3}}|'{{3}}(?s:.*?)'{{3}})|{TOKEN}""")
STAN = re.compile(rf"(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))|{TOKEN}")
STAN_WORDS = """data parameters model transformed generated quantities functions real int vector
matrix array simplex ordered lower upper target"""
FIXED = {PYTHON: {*keyword.kwlist}, STAN: {*STAN_WORDS.split(), "for", "in", "if", "else", "while"}}
WORD = re.compile(r"[⺀-鿿]|\w+(?:[.,'’]\w+)*")  # Chinese and Japanese have no spaces
SMALL_WORDS = {"a", "an", "the", "that", "so", "very", "also", "just", "quite", "really"}


@dataclass(frozen=True)
class Answer:
    text: str
    is_code: bool

    @functools.cached_property
    def _places(self) -> list[tuple[int, int, int]]:
        """Each phrase, with where it starts and ends."""
        tokens = list(_code(self.text) if self.is_code else _prose(self.text))
        length = CODE_LENGTH if self.is_code else PROSE_LENGTH
        words = [word for word, _, _ in tokens]
        return [
            (hash(tuple(words[at : at + length])), tokens[at][1], tokens[at + length - 1][2])
            for at in range(len(tokens) - length + 1)
        ]

    @functools.cached_property
    def phrases(self) -> frozenset[int]:
        return frozenset(phrase for phrase, _, _ in self._places)

    def spans(self, shared: Collection[int]) -> list[tuple[str, bool]]:
        """The text in pieces, each with whether it lies in one of these phrases."""
        inside = {i for phrase, a, b in self._places if phrase in shared for i in range(a, b)}
        runs = groupby(enumerate(self.text), lambda pair: pair[0] in inside)
        return [("".join(letter for _, letter in run), is_inside) for is_inside, run in runs]


def phrases_of(texts: Iterable[Answer]) -> frozenset[int]:
    return frozenset[int]().union(*(text.phrases for text in texts))


def _code(text: str) -> Iterator[tuple[str, int, int]]:
    """Without comments, spacing or the names of variables. What is called keeps its name."""
    own = set(re.findall(r"\bdef (\w+)|(\w+) *= *lambda", text))
    defined = {name for pair in own for name in pair}
    language = STAN if text.lstrip().startswith("%%stan") else PYTHON
    for token in language.finditer(text):
        word, (start, end) = token[0], token.span()
        if token.lastgroup == "name":
            is_called = text[end : end + 9].lstrip(" ").startswith("(") and word not in defined
            is_fixed = word in FIXED[language] or text[start - 1 : start] == "."
            word = word if is_called or is_fixed else "_"
        elif token.lastgroup == "number":
            word = re.sub(r"\.0*$|^0(?=\.\d)|_", "", word)
        elif token.lastgroup == "text":
            word = re.sub(r"\{[^{}]*\}", "{}", word[1:-1])  # an f-string names variables
        if token.lastgroup != "comment":
            yield word, start, end


def _prose(text: str) -> Iterator[tuple[str, int, int]]:
    """Without case, punctuation, the smallest words or most endings."""
    for token in WORD.finditer(text):
        word = unicodedata.normalize("NFKC", token[0]).casefold().replace("’", "'")
        if word not in SMALL_WORDS:
            yield word[:5] if len(word) > 4 else word.removesuffix("s"), *token.span()
