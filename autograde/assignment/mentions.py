"""Which files a cell asks for. A file leaves an assignment's folder only if it is asked for."""

import ast
import fnmatch
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from autograde.assignment.cells import Cell
from autograde.assignment.declarations import is_declarations
from autograde.assignment.ipython_syntax import magic_lines
from autograde.assignment.names import parse

ANSWER_MARKERS = re.compile(r'BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|"solution":\s*true')
TAKES_A_PATH = re.compile(r"(read|load|open|glob|from(txt|file)|Path|join|dir|walk|path\.)\w*$")
LIKE_A_PATH = re.compile(r"\w\.[A-Za-z]|[*}]\.\w|/")
WRITES = re.compile(r"\b(to_(?!datetime|numeric)|save|write|dump|print)\w*$")
WRITE_MODE = re.compile(r"\bopen\(.*'[wx]b?\+?'")
LINK = re.compile(r"""\]\(<?([^)>"]+)|\b(?:src|href)=["']([^"']+)|^\[[^]]+\]: *(\S+)""", re.M)
UNSEEN = re.compile(r"<!--.*?-->", re.DOTALL)
CODE = (".py", ".stan", ".ipynb")


def asked_for(cell: Cell) -> str:
    """Text links to a file or code uses it. "Save it as table.csv" asks for no file."""
    return inputs(cell.source) if cell.kind == "code" else links(cell.source)


def links(text: str) -> str:
    return "\n".join("".join(target) for target in LINK.findall(UNSEEN.sub("", text)))


def inputs(code: str) -> str:
    """Its imports, magics and strings, but for those that say where something is to be written."""
    if (tree := parse(code)) is None:
        return code
    found = [line for line in magic_lines(code) if "%%writefile" not in line]
    nodes: list[tuple[ast.AST, bool]] = [(tree, False)]
    for node, is_a_path in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            found.append(ast.unparse(node))
        elif isinstance(node, ast.Constant | ast.JoinedStr):
            text = ast.unparse(node)
            if is_a_path or LIKE_A_PATH.search(text):
                found.append(text)
            continue
        elif isinstance(node, ast.Call):
            is_a_path = bool(TAKES_A_PATH.search(ast.unparse(node.func)))
        writes = _writes(node)
        children = (c for c in ast.iter_child_nodes(node) if not (writes and _is_text(c)))
        nodes += [(child, is_a_path) for child in children]
    return "\n".join(found)


def outputs(code: str) -> str:
    """Where it writes."""
    calls = (node for node in ast.walk(parse(code) or ast.Pass()) if _writes(node))
    places = [
        ast.unparse(child)
        for call in calls
        for child in ast.iter_child_nodes(call)
        if _is_text(child) and not ast.unparse(call).startswith("print")
    ]
    return "\n".join(places + [line for line in magic_lines(code) if "%%writefile" in line])


def _writes(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    name = ast.unparse(node.func)
    return bool(WRITES.search(name) or (name == "open" and WRITE_MODE.match(ast.unparse(node))))


def _is_text(node: ast.AST) -> bool:
    node = node.value if isinstance(node, ast.keyword) else node
    return isinstance(node, ast.Constant | ast.JoinedStr)


def spelled_out(text: str, files: Iterable[str]) -> list[str]:
    """Those whose whole path is in it."""
    text = re.sub(r"(?<![\w./])\./", "", unquote(text))
    return [f for f in files if re.search(rf"(?<![\w./-]){re.escape(f)}(?![\w~-]|\.\w)", text)]


def named_in(text: str, files: Iterable[str]) -> list[str]:
    """By its path, by a quoted folder or pattern such as "data/*.csv", or by an import."""
    quoted = {w.removeprefix("./") for w in re.findall(r"""(?<=["'])[^"'\n]+(?=["'])""", text)}
    folders = {words.rstrip("/") for words in quoted}
    wildcards = (re.sub(r"\{.*?\}", "*", words) for words in quoted)
    patterns = [w for w in wildcards if "*" in w and re.search(r"\.[A-Za-z]\w*$|\w/", w)]
    imports = re.findall(r"(?m)^\W*(?:from +(\w+)|import +([\w., ]+))", text)
    modules = {word for line in imports for word in re.findall(r"\w+", " ".join(line))}
    by_path = set(spelled_out(text, files))

    def is_named(file: str) -> bool:
        path = PurePosixPath(file)
        return (
            file in by_path
            or not folders.isdisjoint(map(str, path.parents[:-1]))
            or any(fnmatch.fnmatchcase(file, pattern) for pattern in patterns)
            or (path.suffix == ".py" and path.parts[0].removesuffix(".py") in modules)
        )

    return list(filter(is_named, files))


def needed_by(text: str, files: dict[str, Path]) -> dict[str, bytes]:
    """The named files and those that they ask for, but none that holds answers."""
    readers = {".py": inputs, ".md": links, ".html": links, ".stan": str}
    found: dict[str, bytes] = {}
    left, texts = dict(files), [text]
    for text in texts:
        for name in named_in(text, left):
            content = left.pop(name).read_bytes()
            words = content.decode(errors="replace")
            if not (is_declarations(words) or ANSWER_MARKERS.search(words)):
                found[name] = content
                if reader := readers.get(PurePosixPath(name).suffix):
                    texts.append(reader(words))
    return dict(sorted(found.items()))
