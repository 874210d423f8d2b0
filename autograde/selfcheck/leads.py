"""Edits that mend one expression, whether or not they mend the answer.

Only that expression is computed again, so this is quick even where the whole answer is slow, and it
sees one of two mistakes being mended while the other still spoils the result.
"""

import ast
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograde.selfcheck.apart import within
from autograde.selfcheck.edits.grafts import Grafts
from autograde.selfcheck.program import FAILURES, copied, fingerprint
from autograde.selfcheck.source import Edit, edited, symbol

SECONDS = 0.02  # for one expression


def leads(grafts: Grafts, guesses: list[Edit], until: float) -> Iterator[Edit]:
    """Those after which an expression has a value of the worked answer's that it had not."""
    source, trace, donors = grafts.source, grafts.trace, grafts.donors
    wanted = {
        key
        for key, donor in donors.by_value.items()
        if key not in grafts.reached and not isinstance(donor.node, ast.Constant)
    }
    # Calls and whole formulas, smallest first, that gave a wrong value the one time that they ran.
    suspects = [
        node
        for node in sorted(trace.prints, key=lambda node: len(source.of(node)))
        if isinstance(node, ast.Call) or (symbol(node) and not symbol(source.parents[node]))
        if trace.times[node] == 1 and node not in grafts.innocent
    ]
    common = grafts.program.before[0] | {"_right": donors.trials.right(donors.trials.probe)}
    for edit in guesses:
        (first, _), (_, last) = min(edit.changes)[0], max(edit.changes)[0]
        around = (n for n in suspects if source.span(n)[0] <= first and last <= source.span(n)[1])
        for node in list(around)[:2]:
            if time.process_time() > until:
                return
            start = source.span(node)[0]
            changes = tuple(((a - start, b - start), new) for (a, b), new in edit.changes)
            names = (n for n in ast.walk(node) if isinstance(n, ast.Name) and n in trace.held)
            variables = common | {name.id: copied(trace.held[name]) for name in names}
            try:
                with within(SECONDS):
                    text = edited(source.of(node), [replace(edit, changes=changes)])
                    value = eval(f"({text})", variables)
            except FAILURES:
                break
            is_luck = isinstance(value, int | np.integer) and edit.cost > 4  # small counts recur
            if not is_luck and (key := fingerprint(value)) in wanted:
                wanted.remove(key)
                yield edit
                break
