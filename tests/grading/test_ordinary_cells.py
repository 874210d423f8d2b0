"""Cells that students really write must do in grading what they do in a kernel."""

import json
import os
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from autograde.assignment.cells import Cell
from autograde.grading.job import Assignment, Limits, Submission
from autograde.grading.submission import grade_submission
from course import stan
from tests.support import classes, notebooks

pytestmark = pytest.mark.xdist_group("cells")

UTILS = nbformat.writes(new_notebook(cells=[new_code_cell("from_utils = 1")])).encode()
FILES = {
    "work/utils.ipynb": UTILS,
    "work/helper.py": b"k = 2",
    "work/script.py": b"from_script = 3",
    "data.csv": b"4",
    "work/h.stan": stan.program("handedness").encode(),
}
# What each gives is the text of its last expression.
CELLS = {
    "run-notebook": "%run utils.ipynb\nfrom_utils",
    "run-script": "%run script.py\nfrom_script",
    "helper": "import helper\nhelper.k",
    "file-above": "open('../data.csv').read()",
    "instructors-file": "open('given.txt').read()",
    "autosave": "%autosave 60\n1",
    "clear": "%clear\n1",
    "pager": "%less helper.py\nlen?\n1",
    "store": "stored = 1\n%store stored\n%store -d stored\nstored",
    "autoreload": "%load_ext autoreload\n%autoreload 2\n1",
    "retina": "%config InlineBackend.figure_format = 'retina'\n1",
    "shell-magics": "%ls\n%pwd\n%env A=1\n%mkdir made\n%cd made\n%cd ..\n%who\n%history\n1",
    "timing": "%timeit -n1 -r1 pass\n%time t = 1\nt",
    "user": "import getpass, pathlib, platform, socket\n"
    "all([getpass.getuser(), pathlib.Path.home(), platform.platform(), socket.gethostname()])",
    "loop": "import asyncio\nasyncio.get_running_loop().is_running()",
    "task": "task = asyncio.create_task(asyncio.sleep(0, 5))",
    "await": "await task",
    "threads": "from concurrent.futures import ThreadPoolExecutor\n"
    "sum(ThreadPoolExecutor(2).map(abs, [-1, -2]))",
    "subprocess": "import subprocess, sys\n"
    "subprocess.check_output([sys.executable, '-c', 'print(1)'])",
    "copying": "import shutil, tempfile\nshutil.copytree('made', tempfile.mkdtemp() + '/x')\n"
    "open(shutil.copy('helper.py', 'made')).read()",
    "progress-bar": "from tqdm.auto import tqdm\nsum(tqdm(range(3)))",
    "display": "from IPython.display import clear_output\ndisplay(1, display_id=True).update(2)\n"
    "clear_output(wait=True)\n1",
    "logging": "import logging\nlogging.warning('w')\nsys.stdout.flush()\nsys.stdout.isatty()",
    "time-zone": "import datetime, zoneinfo\n"
    "str(datetime.datetime(2027, 1, 1, tzinfo=zoneinfo.ZoneInfo('Asia/Tokyo')))",
    "pandas": "import pandas as pd\npd.DataFrame({'a': [1]}).to_csv('t.csv')\n"
    "int(pd.read_csv('t.csv').a.sum())",
    "cmdstanpy": "from cmdstanpy import CmdStanModel\nCmdStanModel(stan_file='h.stan').name",
    "an-error": "1 / 0",
}


def graded(sources, tests=(), seconds=30):
    def checked(number, source):
        return Cell(
            "code",
            source,
            "",
            {"grade_id": str(number), "grade": True, "points": 1},
            full_source=source,
        )

    released = [Cell("markdown", "# Title"), *(checked(*test) for test in enumerate(tests))]
    job = Assignment(
        {"n": released}, {}, {"given.txt": b"5"}, {}, frozenset(), Limits(seconds, 2048, True)
    )
    cells = [
        {"cell_type": "markdown", "source": "# Title"},
        *({"cell_type": "code", "source": s} for s in (*sources, *tests)),
    ]
    work = FILES | {"work/n.ipynb": json.dumps({"cells": cells}).encode()}
    return grade_submission(job, Submission("s", work))


def ending(cell):
    outputs = [out for out in cell["outputs"] if out["output_type"] != "stream"]
    return (outputs[-1].get("ename") or outputs[-1]["data"]["text/plain"]) if outputs else None


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    home = tmp_path_factory.mktemp("kernel")
    (home / "work").mkdir()
    for name, content in (FILES | {"work/given.txt": b"5"}).items():
        (home / name).write_bytes(content)
    cmdstan, built = stan.compiler.build(stan.program("handedness"))
    (home / "work/h").write_bytes(built.with_suffix("").read_bytes())  # it spares a compilation
    (home / "work/h").chmod(0o755)
    notebook = new_notebook(cells=list(map(new_code_cell, CELLS.values())), metadata=classes.KERNEL)
    kernel = notebooks.execute(notebook, home / "work", CMDSTAN=str(cmdstan), IPYTHONDIR=str(home))
    ours = json.loads(graded(CELLS.values()).notebooks["n"])["cells"][1:]
    return dict(
        zip(CELLS, zip(map(ending, ours), map(ending, kernel.cells), strict=True), strict=True)
    )


@pytest.mark.parametrize("name", CELLS)
def test_a_cell_ends_as_it_does_in_a_kernel(both, name):
    ours, kernels = both[name]
    assert ours == kernels and str(kernels).endswith("Error") == (name == "an-error")


def scores(result):
    return [question.score for question in result.questions.values()]


def test_a_missing_package_costs_only_the_answers_that_use_it():
    setup = "import absent as sns, math\nfrom math import gone, pi\nsns.set()\nthree = int(pi)"
    uses = "stale = 1\nax = sns.plot()\nax.set()\nstale = ax.value\nfour = 4"
    tests = [
        "assert three == math.floor(pi)",
        "assert four == 4",
        "assert stale",
        "import absent",
        "assert after",
    ]
    result = graded([setup, uses, "1 / 0\nafter = 1"], tests).result
    assert scores(result) == [1, 1, 0, 0, 0]
    assert "No module named 'absent'" in " ".join(result.flags)


@pytest.mark.parametrize(
    ("cell", "score"),
    [
        ("import time\nwhile time.process_time() < end: pass", 1),
        (
            "import threading, time\ndef spin():\n    while time.process_time() < end: pass\n"
            "(t := threading.Thread(target=spin)).start(); t.join()",
            1,
        ),
        ("while True: pass", 0),
        ("import asyncio\nawait asyncio.sleep(60)", 0),
    ],
)
def test_a_busy_machine_changes_no_mark(cell, score):
    """On one core with seven others, 0.4 s of work takes longer than the limit."""
    core = max(os.sched_getaffinity(0))
    spin = (
        f"import os, time\nos.sched_setaffinity(0, [{core}])\nwhile time.process_time() < 3: pass"
    )
    others = [subprocess.Popen([sys.executable, "-S", "-c", spin]) for _ in range(7 * score)]
    start = f"import os, time\nos.sched_setaffinity(0, [{core}])\nend = time.process_time() + 0.4"
    try:
        result = graded([start, f"{cell}\nx = 1"], ["assert x", "assert end"], seconds=1).result
    finally:
        for other in others:
            other.kill()
            other.wait()
    assert scores(result) == [score, 1]


def test_a_notebooks_output_is_capped_in_all():
    image = "import os, IPython\nbig = IPython.display.Image(os.urandom(3_000_000), format='png')"
    found = graded([image, *(f"big  # {n}" for n in range(60)), "x = 1"], ["assert x", "1 / 0"])
    assert scores(found.result) == [1, 0]
    assert 5e6 < len(found.notebooks["n"]) < 16e6 and b"over the limit" in found.notebooks["n"]
