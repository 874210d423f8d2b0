"""An nbgrader course that has never heard of this project, graded by stock nbgrader and by us."""

import json
import shutil
import subprocess

from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from tests.support import classes
from tests.support.classes import Work, answer, function, graded

CONFIG = """
c.CourseDirectory.source_directory = "master"
c.CourseDirectory.submitted_directory = "handed-in"
c.ExecutePreprocessor.timeout = 8
"""
AUTOTESTS = """
python3:
    setup: ""
    hash: '{{snippet}}'
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == \"\"\"{{value}}\"\"\", \"\"\"{{message}}\"\"\"'
    success: "print('Success!')"
    templates:
        default:
            - test: "{{snippet}}"
              fail: "wrong"
"""
COMMON_CELLS = [
    "!echo from a shell",
    "lines = !ls data.txt\nlines",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    "%%capture caught\nprint('hidden')",
    "caught.stdout",
    "%%writefile helper.py\nvalue = 7",
    "import helper\nhelper.value",
    "_ + 1",
    "import asyncio\nawait asyncio.sleep(0)\ndisplay(1, 2)",
    "import pandas as pd\npd.DataFrame({'a': [1]})",
    "import multiprocessing\nwith multiprocessing.get_context('fork').Pool(2) as pool:\n"
    "    print(pool.map(abs, [-1]))",
    "%%bash\necho from bash",
]


def visible(cell):
    """What a cell showed, without what differs from one run to the next."""
    return [
        out.get("ename")
        or "".join(out.get("text") or out["data"]["text/plain"])
        .replace("\r", "")
        .split(" of size")[0]
        .split(" size ")[0]
        for out in cell["outputs"]
        if out.get("text") not in ("", [])
    ]


def test_scores_and_outputs_agree_with_stock_nbgrader(tmp_path):
    stock, ours = tmp_path / "stock", tmp_path / "ours"
    cells = [
        *map(new_code_cell, COMMON_CELLS),
        answer("total", function("total(path)", "return sum(map(int, open(path)))")),
        graded(
            "hidden",
            "assert total('data.txt') > 0\n### BEGIN HIDDEN TESTS\n"
            "assert total('data.txt') == 6\n### END HIDDEN TESTS",
            1,
        ),
        graded("partial", "2 if total('data.txt') == 6 else 0.5", 2),
        graded("auto", "### AUTOTEST total('data.txt')", 4),
        graded(
            "by_stderr", "import sys\nif total('data.txt') != 6: print('no', file=sys.stderr)", 8
        ),
    ]
    classes.author(stock, "ps1", cells, source="master")
    (stock / "nbgrader_config.py").write_text(CONFIG)
    (stock / "autotests.yml").write_text(AUTOTESTS)
    (stock / "master/ps1/data.txt").write_text("1\n2\n3\n")
    subprocess.run(["nbgrader", "generate_assignment", "ps1"], cwd=stock, check=True)
    slow = "import time; time.sleep(20)"
    for student, body in {"right": None, "wrong": "return 5", "slow": f"return 6\n{slow}"}.items():
        work = Work(stock, "ps1", "master", "release")
        work = work.set("total_answer", f"def total(path):\n    {body}") if body else work
        work.insert(99, "input()").insert(99, "def broken(:")
        classes.hand_in(stock, student, {"ps1.ipynb": work.text(), "data.txt": "5\n"}, "ps1")
    (stock / "submitted").rename(stock / "handed-in")
    shutil.copytree(stock, ours)

    subprocess.run(["nbgrader", "autograde", "ps1"], cwd=stock, check=True)
    assert "stopped after 8 seconds" in classes.command(ours, "grade", "ps1")

    def scores(folder):
        with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
            return {s.student_id: s.score for s in book.assignment_submissions("ps1")}

    def outputs(folder):
        notebook = json.loads((folder / "autograded/right/ps1/ps1.ipynb").read_text())
        return [visible(cell) for cell in notebook["cells"]]

    assert scores(ours) == scores(stock) == {"right": 15, "wrong": 0.5, "slow": 15}
    assert outputs(ours) == outputs(stock)
    assert classes.slow_imports(ours, "export", "ps1", "--to", "out.csv") == set()
