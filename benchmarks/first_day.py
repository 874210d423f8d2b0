"""What a new student waits for: the install, and the first Stan fit. Nothing is cached."""

import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from nbformat.v4 import new_code_cell

from benchmarks.common import duration, run
from course.files import PACKAGES
from tests.support import lab, notebooks

READING = 60  # seconds
INSTALLS = {
    "make lab": f"make lab PYTHON={sys.executable} ARGS='{{}}'",
    "pip install, then bayes-course lab": f"{sys.executable} -m venv .venv && "
    ".venv/bin/pip install --quiet . && .venv/bin/bayes-course lab {}",
}


def _to_the_first_page(command: str) -> float:
    """In a new clone, with an empty home folder."""
    with tempfile.TemporaryDirectory() as home:
        run(Path(home), "git", "clone", str(PACKAGES), "clone")
        port, token, log = lab.free_port(), secrets.token_hex(), Path(home, "log")
        env = {name: value for name, value in os.environ.items() if "PYTHON" not in name}
        began = time.perf_counter()
        with log.open("w") as output:
            shell = subprocess.Popen(
                command.format(f"--no-browser --ip=127.0.0.1 --port={port}"),
                shell=True,
                cwd=Path(home, "clone"),
                env=env | {"HOME": home, "JUPYTER_TOKEN": token, "MAKEFLAGS": ""},
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            while "is running at" not in log.read_text():
                if shell.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.05)
            urllib.request.urlopen(f"http://127.0.0.1:{port}/lab?token={token}").close()
            return time.perf_counter() - began
        finally:
            os.killpg(shell.pid, signal.SIGKILL)
            shell.wait()


def _first_fit(reading: float) -> float:
    """Lesson 8 as far as its first fit, which comes this long after the setup cell."""
    notebook = notebooks.read("lessons", "08-stan")
    setup, *rest = (cell for cell in notebook.cells if cell.cell_type == "code")
    fitting = rest[: 1 + next(i for i, cell in enumerate(rest) if ".sample(" in cell.source)]
    notebook.cells = [setup, new_code_cell(f"import time; time.sleep({reading})"), *fitting]
    with tempfile.TemporaryDirectory() as home:
        notebooks.execute(notebook, home, BAYES_COURSE_CACHE=home, HOME=home, CMDSTAN="")
    if errors := notebooks.errors(notebook):
        raise RuntimeError(errors)
    return sum(map(duration, fitting))


def measure() -> Iterator[str]:
    for label, command in INSTALLS.items():
        yield f"{label}, to the first page: {_to_the_first_page(command):.1f} s"
    for reading in (READING, 0):
        yield f"the first Stan fit, {reading} s after the setup cell: {_first_fit(reading):.1f} s"
