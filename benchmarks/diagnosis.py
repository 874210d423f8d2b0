"""The answers in answers.json, each run and checked at its place in the solved notebook.

A model wrote them from the students' copies, without sight of the checker. `intent` is its own
account of each mistake.
"""

import contextlib
import dataclasses
import json
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

ANSWERS = Path(__file__).with_name("answers.json")


def verdicts(assignment: str, with_mistakes: bool) -> list[dict[str, Any]]:
    """This stands for one kernel, so it needs a process of its own."""
    import matplotlib as mpl
    from IPython.core.interactiveshell import InteractiveShell

    from autograde.assignment import catalog
    from autograde.assignment.names import answers_to
    from autograde.assignment.parts import find_parts
    from autograde.checker.observe import quiet
    from autograde.selfcheck.program import copied
    from autograde.student.checking import Checks
    from autograde.student.rehearsal import rehearsal
    from course.files import shipped

    mpl.use("agg")
    declared, shell = catalog.of(assignment), InteractiveShell.instance()
    if not with_mistakes:
        bare = {n: dataclasses.replace(e, mistakes=()) for n, e in declared.exercises.items()}
        declared = dataclasses.replace(declared, exercises=bare)
    (cells,) = find_parts(shipped("solutions") / assignment).values()
    starts = {answers_to(test, cells)[0].name: name for test in cells for name in test.checks}
    checks, answers, found = Checks(shell), json.loads(ANSWERS.read_bytes()), []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), quiet():
        setup, *rest = (cell for cell in cells if cell.kind == "code" and not cell.is_test)
        shell.run_cell(setup.source)
        list(rehearsal(declared.exercises.values()))  # as a kernel does while the student reads
        for cell in rest:
            for answer in (a for a in answers if a["exercise"] == starts.get(cell.name)):
                before = {name: copied(value) for name, value in shell.user_ns.items()}
                shell.run_cell(answer["source"])
                began = time.perf_counter()
                verdict = checks.judge(declared, declared.exercises[answer["exercise"]])
                found.append(answer | vars(verdict) | {"seconds": time.perf_counter() - began})
                shell.user_ns.clear()
                shell.user_ns.update(before)
            shell.run_cell(cell.source)
    return found


def every_verdict(with_mistakes: bool) -> list[dict[str, Any]]:
    assignments = sorted({answer["assignment"] for answer in json.loads(ANSWERS.read_bytes())})
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as kernels:
        each = kernels.map(verdicts, assignments, [with_mistakes] * len(assignments))
        return [verdict for found in each for verdict in found]


def measure() -> Iterator[str]:
    for with_mistakes in (True, False):
        every = every_verdict(with_mistakes)
        right, wrong = ([one for one in every if one["right"] == is_right] for is_right in (1, 0))
        quantiles = np.quantile([one["seconds"] for one in wrong], [0.5, 0.95, 1])
        yield (
            f"{'with' if with_mistakes else 'without'} declared mistakes: of {len(wrong)} wrong "
            f"answers, {np.mean([bool(one['mistake']) for one in wrong]):.1%} have their mistake "
            f"named, {np.mean([bool(one['line']) for one in wrong]):.1%} a line, and "
            f"{sum(one['state'] == 'passed' for one in wrong)} pass; "
            "median {:.2f} s, 95% within {:.2f} s, slowest {:.2f} s".format(*quantiles)
        )
        passing = sum(one["state"] == "passed" for one in right)
        times = 1000 * np.array([one["seconds"] for one in right])
        yield (
            f"of {len(right)} right answers, {passing} pass; "
            f"median {np.median(times):.0f} ms, {sum(times > 50)} over 50 ms, slowest "
            f"{times.max():.0f} ms"
        )
