"""Starting the zygote. This module is light, so the zygote can warm up while the caller does."""

import atexit
import functools
import os
import socket
import subprocess
import sys
from pathlib import Path

from autograde.errors import Refusal
from course.files import PACKAGES

KEPT_VARIABLES = ("HOME", "LANG", "TZ", "XDG_CACHE_HOME", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
PROGRAM = "from autograde.grading.execution.sandbox import zygote; zygote.main()"
WARM_UP = "autograde.grading.execution.shell"


@functools.cache
def zygote() -> socket.socket:
    """The socket to this process's zygote, which ends when the socket closes."""
    if sys.platform == "win32":
        raise Refusal("Running student code needs Linux or macOS. On Windows, use WSL.")
    env = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ} | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), "/usr/bin", "/bin"]),
        "PYTHONPATH": str(PACKAGES),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
        "TERM": "dumb",
        "OMP_NUM_THREADS": "1",
        "PIP_NO_INDEX": "1",  # so that `pip install` fails at once, or finds what is installed
    }
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", PROGRAM, str(theirs.fileno()), WARM_UP],
            env=env,
            cwd="/",
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the grader, which then hangs up
        )
    atexit.register(_end, process, ours)
    return ours


def _end(process: subprocess.Popen[bytes], ours: socket.socket) -> None:
    """If it was never needed it is still warming up, and would keep a caller's pipe open."""
    ours.close()
    process.kill()
    process.wait()
