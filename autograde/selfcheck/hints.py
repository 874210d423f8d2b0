"""The hint that shows a Python repair."""

import ast
import re

from autograde.selfcheck.repair import Repair
from autograde.selfcheck.source import Source, mending, quoted
from autograde.selfcheck.trials import Trials


def hint(repair: Repair, trials: Trials) -> str:
    """The lines that change, as they would then be."""
    before, after = repair.edits[0][1].source, Source(_spelt_out(repair.text, trials))
    old, new = _by_line(before), _by_line(after)
    changes = []
    for line, (column, code) in new.items():
        old_column, old_code = old.get(line, (column, ""))
        if code != old_code:
            change = f"change line {line} to {quoted(code, longest=300)}"
            changes.append(f"delete line {line}" if code == "pass" else change)
        elif column != old_column:
            changes.append(f"indent line {line} by {column} spaces")
    return mending(changes)


def _by_line(source: Source) -> dict[int, tuple[int, str]]:
    """The indentation and the tidied code of each line that starts a statement."""
    found: dict[int, tuple[int, str]] = {}
    for node in sorted((n for n in source.nodes if isinstance(n, ast.stmt)), key=source.span):
        column, code = found.get(node.lineno, (node.col_offset, ""))
        head = ast.unparse(node).partition("\n")[0]
        if code:
            code += " " if code.endswith(":") else "; "
        found[node.lineno] = column, code + head
    return found


def _spelt_out(text: str, trials: Trials) -> str:
    """With the worked answer's code for each of its values, in terms of the task's own names."""

    def code(node: ast.expr, depth: int = 0) -> str:
        assert trials.worked
        source = trials.worked.source

        def inlined(name: re.Match[str]) -> str:
            values = source.feeds.get(name[0], [])
            is_plain = len(values) == 1 and values[0] in source.assigned and depth < 5
            return f"({code(values[0], depth + 1)})" if is_plain else name[0]

        return re.sub(r"(?<![\w.'\"])[A-Za-z_]\w*(?![\w=])", inlined, ast.unparse(node))

    def spelt(graft: re.Match[str]) -> str:
        key = ast.literal_eval(graft[1])
        if isinstance(key, str):
            return key
        if key < 0:
            return re.sub(r"\W+", "_", trials.steps[~key].name)
        assert trials.worked
        return f"({code(trials.worked.source.nodes[key])})"

    return re.sub(r"_imported\('(\w+)'\)", r"\1", re.sub(r"_right\((.*?)\)", spelt, text))
