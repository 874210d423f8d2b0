"""Compiling a lesson's programs while its reader reads."""

import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from course.stan import compiler
from course.stan.source import StanError, text_of

WORKER = "from course.stan.background import work; work()"


def prepare(*sources: str | Path) -> None:
    """Install Stan if need be and compile these programs, in the background and in this order.

    A line under the cell says how far it is. `model` then finds a program ready, or waits for it.
    """
    if texts := [text for text in map(text_of, sources) if compiler.would_compile(text)]:
        from IPython.display import Pretty, display

        line = display(Pretty("Preparing Stan in the background. Read on."), display_id=True)
        show = (lambda news: line.update(Pretty(news))) if line else print
        threading.Thread(target=_compile_each, args=(texts, show), daemon=True).start()


def _compile_each(texts: list[str], show: Callable[[str], object]) -> None:
    """Each in a process of its own, since a check forks this one, and would copy its locks."""
    for number, text in enumerate(texts, 1):
        command, news = [sys.executable, "-P", "-X", "utf8", "-c", WORKER, text], ""
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        ) as worker:
            for news in filter(None, map(str.strip, worker.stdout or ())):
                show(f"Read on while program {number} of {len(texts)} is prepared.\n{news}")
        if worker.returncode:
            show(f"Stan could not be prepared, and the first fit will try again.\n{news}")
            return
    show("Stan is ready.")


def work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter's Stop is meant for the running cell
    try:
        compiler.build(sys.argv[1])
    except StanError as error:
        sys.exit(str(error).partition("\n")[0])
