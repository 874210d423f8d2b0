"""Which files some text asks for. A file leaves an assignment's folder only if it is named."""

import ast
import fnmatch
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from autograde.assignment.declarations import is_declarations
from autograde.assignment.names import parse

ANSWER_MARKERS = re.compile(r'BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|"solution":\s*true')
READS = re.compile(r"(read|load|open|glob|from(txt|file))\w*$")
UNSEEN = re.compile(r"<!--.*?-->", re.DOTALL)
CODE = (".py", ".stan", ".ipynb")
LINKING = (*CODE, ".md", ".html")  # files that may name others in turn


def named_in(text: str, files: Iterable[str]) -> list[str]:
    """By its path, by a quoted folder or pattern such as "data/*.csv", or by an import."""
    text = re.sub(r"(?<![\w./])\./", "", unquote(text))
    quoted = set(re.findall(r"""(?<=["'])[^"'\n]+(?=["'])""", text))
    folders = {words.rstrip("/") for words in quoted}
    wildcards = (re.sub(r"\{.*?\}", "*", words) for words in quoted)
    patterns = [w for w in wildcards if "*" in w and re.search(r"\.[A-Za-z]\w*$|\w/", w)]
    imports = re.findall(r"(?m)^\W*(?:from +(\w+)|import +([\w., ]+))", text)
    modules = {word for line in imports for word in re.findall(r"\w+", " ".join(line))}

    def is_named(file: str) -> bool:
        path = PurePosixPath(file)
        return bool(
            re.search(rf"(?<![\w./-]){re.escape(file)}(?![\w~-]|\.\w)", text)
            or not folders.isdisjoint(map(str, path.parents[:-1]))
            or any(fnmatch.fnmatchcase(form, p) for p in patterns for form in (file, f"./{file}"))
            or (path.suffix == ".py" and path.parts[0].removesuffix(".py") in modules)
        )

    return list(filter(is_named, files))


def read_by(code: str) -> str:
    """The calls in it that open a file for reading. A solution may also write its answers out."""
    calls = (node for node in ast.walk(parse(code) or ast.Pass()) if isinstance(node, ast.Call))
    texts = [ast.unparse(call) for call in calls if READS.search(ast.unparse(call.func))]
    return "\n".join(text for text in texts if not re.search(r"[,=] ?'[wax]b?\+?'", text))


def needed_by(text: str, files: dict[str, Path]) -> dict[str, bytes]:
    """The named files and those that they name, but none that holds answers."""
    found: dict[str, bytes] = {}
    left, texts = dict(files), [text]
    for text in texts:
        for name in named_in(text, left):
            content = left.pop(name).read_bytes()
            words = content.decode(errors="replace")
            if not (is_declarations(words) or ANSWER_MARKERS.search(words)):
                found[name] = content
                if name.endswith(LINKING):
                    texts.append(words.replace('\\"', '"'))
    return dict(sorted(found.items()))
