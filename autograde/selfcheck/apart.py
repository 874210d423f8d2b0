"""Running a student's code in a process of its own, which can be stopped and leaves no trace."""

import _thread
import builtins
import contextlib
import gc
import math
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NoReturn, TypeVar

import cloudpickle
import psutil
import traitlets.log

from autograde.checker.observe import Overrun, quiet
from autograde.selfcheck import undo

MEMORY_MB = 1000  # beyond what the kernel holds already
IDLE_SECONDS = 10
PATIENCE = 10  # seconds on the clock for each of processor time
FORKS = sys.platform == "linux"  # Windows cannot, and macOS's libraries do not survive it
OUTSIDE = (
    "os.system",
    "os.exec",
    "os.fork",
    "os.kill",
    "os.posix_spawn",
    "os.spawn",
    "os.startfile",
    "subprocess.",
    "socket.",
)
RESULT = "result"
T = TypeVar("T")

_deadline = math.inf  # on the child's processor clock
_spares: list["subprocess.Popen[bytes]"] = []


class Lost(Exception):
    """The process gave no result. The text says why, as in "used too much memory"."""

    def __init__(self, why: str, cause: Literal["limit", "crash", "idle"] = "limit") -> None:
        super().__init__(why)
        self.cause = cause


class Uncopyable(Exception):
    """The work refers to something, such as an open file, that only a fork could take along."""


def apart(work: Callable[[], T], seconds: float, or_here: bool = False) -> T:
    """Its result. `seconds` are of processor time, so that a busy machine changes nothing.

    With `or_here`, work that cannot be copied is done in this process, without limits.
    """
    with tempfile.TemporaryDirectory(prefix="bayes-check-") as name:
        folder = Path(name)
        try:
            child = psutil.Process((_fork if FORKS else _spawn)(work, folder, seconds))
        except Uncopyable:
            if not or_here:
                raise
            return work()
        try:
            _watch(child, folder / RESULT, seconds)
        finally:
            _end(child, is_done=(folder / RESULT).exists())
            undo.restore(folder)
        if not (folder / RESULT).exists():
            raise Lost("made Python crash or exit", "crash")
        result: T | RuntimeError = pickle.loads((folder / RESULT).read_bytes())
    if isinstance(result, RuntimeError):
        raise result
    return result


@contextlib.contextmanager
def within(seconds: float) -> Iterator[None]:
    """In the child: raise Overrun in Python code that takes longer than this."""
    global _deadline
    _deadline = time.process_time() + seconds
    try:
        yield
    finally:
        _deadline = math.inf


def restrain(megabytes: int) -> None:
    """In the child, before it runs code that the student never wrote.

    From now on no program is started and no connection made. Where the system can, an allocation
    of more than this fails at once.
    """

    def refuse(event: str, _: object) -> None:
        if event.startswith(OUTSIDE):
            raise PermissionError(event)

    sys.addaudithook(refuse)
    if sys.platform == "linux":
        import resource

        most = psutil.Process().memory_info().data + megabytes * 2**20
        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _watch(child: psutil.Process, result: Path, seconds: float) -> None:
    began, room = time.monotonic(), psutil.Process().memory_info().rss + MEMORY_MB * 2**20
    while True:
        for _ in range(50):
            if result.exists():
                return
            with contextlib.suppress(psutil.TimeoutExpired):
                child.wait(0.001)
                return
        with contextlib.suppress(psutil.NoSuchProcess):
            family = [child, *child.children(recursive=True)]
            if sum(process.memory_info().rss for process in family) > room:
                raise Lost(f"used more than {MEMORY_MB:,} MB of memory")
            used = sum(sum(process.cpu_times()[:2]) for process in family)
            waited = time.monotonic() - began
            if waited > IDLE_SECONDS and used < 0.02 * waited:
                raise Lost("kept waiting for something", "idle")
            if used > seconds or waited > PATIENCE * seconds:
                raise Lost("did not finish")


def _end(child: psutil.Process, is_done: bool) -> None:
    if is_done:  # it is leaving, but the system takes a while to free a copy of the kernel
        threading.Thread(target=child.wait, daemon=True).start()
    else:
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in [*child.children(recursive=True), child]:
                process.kill()
        child.wait()
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)  # whatever it left running


def _fork(work: Callable[[], object], folder: Path, seconds: float) -> int:
    with warnings.catch_warnings(action="ignore"):  # of threads, none of which the child needs
        pid = os.fork()
        if pid == 0:
            _serve(work, folder, seconds)
    return pid


def _spawn(work: Callable[[], object], folder: Path, seconds: float) -> int:
    """Two processes are kept waiting, with their imports done: a wrong answer needs both."""
    try:
        copy = cloudpickle.dumps(work)
    except Exception as error:  # each kind of object has an error of its own
        raise Uncopyable from error
    command = [sys.executable, "-P", "-c", f"import {__name__} as a; a.wait_for_work()"]
    while len(_spares) < 3:
        _spares.append(subprocess.Popen(command, stdin=subprocess.PIPE))
    spare = _spares.pop(0)
    assert spare.stdin
    with spare.stdin:
        pickle.dump((sys.path, Path.cwd(), folder, copy, seconds), spare.stdin)
    return spare.pid


def wait_for_work() -> None:
    import scipy.stats  # noqa: F401

    import autograde.selfcheck.judging  # noqa: F401

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # an interrupt is for the kernel to act on
    with contextlib.suppress(EOFError):
        sys.path, here, folder, work, seconds = pickle.load(sys.stdin.buffer)
        os.chdir(here)
        _serve(lambda: pickle.loads(work)(), folder, seconds)


def _serve(work: Callable[[], object], folder: Path, seconds: float) -> NoReturn:
    try:
        if sys.platform != "win32":
            os.setsid()
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(math.ceil(PATIENCE * seconds) + 1)  # should the kernel be killed meanwhile
        traitlets.log.get_logger().setLevel("ERROR")  # a widget would report each message as lost
        signal.signal(signal.SIGINT, _on_signal)
        threading.Thread(target=_keep_time, args=(psutil.Process().parent(),), daemon=True).start()
        gc.freeze()  # or the collector would copy every page that the kernel shares with it
        builtins.input = _no_input
        for stream in (1, 2):  # LAPACK and Stan write past Python, into the notebook
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        undo.record(folder)
        try:
            with quiet():
                result = work()
        except Exception:
            result = RuntimeError(traceback.format_exc())
        (folder / "unfinished").write_bytes(pickle.dumps(result))
        (folder / "unfinished").rename(folder / RESULT)
    finally:
        os._exit(0)


def _keep_time(parent: psutil.Process) -> None:
    while parent.is_running():
        for _ in range(50):
            time.sleep(0.01)
            if time.process_time() > _deadline:
                _thread.interrupt_main()
    os._exit(1)


def _on_signal(*_: object) -> None:
    global _deadline
    if time.process_time() > _deadline:
        _deadline += 0.1  # time to unwind, before code that catches everything hears it again
        raise Overrun


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() has no one to ask during a check")
