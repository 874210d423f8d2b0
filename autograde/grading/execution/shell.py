"""A kernel's behaviour without a kernel. This runs in the student's process."""

import asyncio
import builtins
import contextlib
import getpass
import importlib
import inspect
import numbers
import os
import pkgutil
import random
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from ipykernel.zmqshell import KernelMagics
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.extensions import ExtensionManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.page import as_hook, display_page
from matplotlib.figure import Figure
from traitlets.config import Config

import course
from autograde.assignment.declarations import unpack
from autograde.grading.execution import stan_requests
from autograde.grading.execution.figures import png
from autograde.grading.execution.missing import Missing, OneNameEach
from autograde.grading.execution.outputs import Outputs, Stream
from autograde.student.stan_magic import StanMagics

PRELOADED = [
    "scipy.stats",
    "pandas",
    "ipywidgets",
    "stanli",
    "arviz_stats.base",
    "cloudpickle",
    "autograde.grading.execution.observing",
]
# This loads the fonts, the inline backend, and the lazy parts of matplotlib and pandas.
FIRST_FIGURE = """
import course, matplotlib.pyplot as plt
with plt.rc_context(course.plots.style.STYLE):
    course.plots.curves([0, 1], prior=[0, 1], posterior=[1, 0], xlabel="θ")
    plt.colorbar(plt.pcolormesh([[0, 1], [1, 2]]), label="density")
    plt.contour([[0, 1], [1, 2]])
    plt.show()
birds = course.data.load("penguins").query("sex == 'male'")
birds.groupby("species")["year"].mean().plot.bar()
plt.show()
display(birds.head())
del birds, course, matplotlib, plt
"""
outputs = Outputs()


class CellTimeout(KeyboardInterrupt):
    pass


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        outputs.display(data)

    def clear_output(self, wait: bool = False) -> None:
        outputs.items.clear()


class _Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        outputs.display(format_dict)


class _Extensions(ExtensionManager):
    def load_extension(self, module_str: str) -> Any:
        """Our own is not loaded, since checks are made from outside."""
        return None if module_str == "autograde" else super().load_extension(module_str)


class Shell(InteractiveShell):
    test_files: set[str] = set()  # noqa: RUF012  # the names under which test cells were compiled
    folder: Path
    in_test = False
    failure: dict[str, Any] | None = None
    loop: asyncio.AbstractEventLoop
    missing = Missing()
    excused: BaseException | None = None  # the cell's first error that a missing package explains

    def init_extension_manager(self) -> None:
        self.extension_manager = _Extensions(shell=self, parent=self)  # type: ignore[no-untyped-call]

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """One statement. Returns whether the cell stops there."""
        if not await super().run_code(code_obj, result, async_=async_):  # type: ignore[no-untyped-call]
            return False
        error = result and result.error_in_exec
        if self.in_test or not self.missing.excuses(
            error, code_obj, self.user_ns, bool(self.excused)
        ):
            return True
        self.excused = self.excused or error
        return False

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")  # type: ignore[no-untyped-call]

    def ask_exit(self) -> None:
        pass

    def system(self, command: str) -> None:
        pipes: dict[str, Any] = {
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
            "errors": "replace",
        }
        with subprocess.Popen(self.var_expand(command, depth=1), shell=True, **pipes) as process:
            try:
                for chunk in iter(lambda: process.stdout.read(4096), ""):  # type: ignore[union-attr]
                    sys.stdout.write(chunk)
                self.user_ns["_exit_code"] = process.wait()
            finally:
                process.kill()

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Plain and quick: IPython's own formatting takes longer than most notebooks."""
        error = (exc_tuple or sys.exc_info())[1]
        lines = _frames(error) + traceback.format_exception_only(error)
        self.failure = {
            "ename": _kind(error),
            "evalue": lines[-1].partition(": ")[2][:2000],
        }
        outputs.items.append(self.failure | {"traceback": [line.rstrip()[:2000] for line in lines]})

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()


def _kind(error: Any) -> str:
    """Its public name: Python 3.13 has a private SyntaxError for a bracket left open."""
    return next(kind.__name__ for kind in type(error).__mro__ if not kind.__name__.startswith("_"))


def _frames(error: Any) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<ipython-input")]
    return [f"line {frame.lineno}, in {frame.name}: {frame.line}" for frame in own[-10:]]


def _shell() -> Any:
    return Shell.instance()


def warm_up() -> None:
    """Do once, before any fork, all that every notebook would otherwise do for itself."""
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Minimal"  # it formats each traceback for its history too
    with tempfile.TemporaryDirectory() as folder:
        shell: Any = Shell.instance(
            config=config, ipython_dir=folder, displayhook_class=_Hook, display_pub_class=_Publisher
        )
    shell.register_magics(StanMagics(shell), KernelMagics(shell))
    shell.ast_transformers.append(OneNameEach())
    shell.set_hook("show_in_pager", as_hook(display_page), 90)
    shell.extension_manager.load_extension("storemagic")
    for name in ("check", "hint", "solution", "progress"):
        shell.register_magic_function(lambda line: None, magic_name=name)
    for name in PRELOADED:
        importlib.import_module(name)
    for module in pkgutil.iter_modules(course.__path__, "course."):
        importlib.import_module(module.name)
    stan_requests.delegate()
    shell.run_cell("import matplotlib.pyplot\nmatplotlib.pyplot.close(matplotlib.pyplot.figure())")
    shell.display_formatter.formatters["image/png"].for_type(Figure, png)
    shell.run_cell(FIRST_FIGURE)


def _no_input(*_: object) -> NoReturn:
    raise StdinNotImplementedError("input() cannot be answered during grading.")


def _write_stderr(text: str) -> None:
    """A test fails by writing to stderr, as in nbgrader, but not when the student's code does."""
    outputs.write("stderr", text)
    shell, frame = _shell(), inspect.currentframe()
    while shell.in_test and frame:
        file = frame.f_code.co_filename
        in_a_cell = file.startswith("<ipython-input") and not any(
            mark in file for mark in shell.test_files
        )
        if in_a_cell or file.startswith(sys.path[0]) or Path(file).stem.endswith("warnings"):
            return
        frame = frame.f_back
    if shell.in_test and text.strip():
        shell.failure = shell.failure or {"ename": "stderr", "evalue": text[:2000]}


def add_files(files: dict[str, bytes]) -> None:
    unpack(files, _shell().folder)


def start(files: dict[str, bytes], folder: str) -> None:
    """`folder` is the one among the files in which the notebook was."""
    unpack(files, Path.cwd())
    os.chdir(folder or ".")
    shell = _shell()
    shell.folder, shell.loop, shell.db = Path.cwd(), asyncio.new_event_loop(), {}
    asyncio.set_event_loop(shell.loop)
    sys.path.insert(0, str(Path.cwd()))
    sys.stdout = Stream(lambda text: outputs.write("stdout", text))
    sys.stderr = Stream(_write_stderr)
    builtins.input = getpass.getpass = _no_input  # type: ignore[assignment]
    # Fixed seeds, also for generators made without one, so that regrading repeats itself.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    np.random.bit_generator.randbits = random.Random(1).getrandbits  # type: ignore[attr-defined]


@contextlib.contextmanager
def _interruptible(seconds: float) -> Iterator[None]:
    """Interrupt as nbgrader does, which keeps what the cell had defined by then."""

    def interrupt(*_: object) -> NoReturn:
        raise CellTimeout(f"This cell was stopped after {seconds:g} seconds.")

    signal.signal(signal.SIGALRM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)


async def _execute(source: str) -> tuple[Any, BaseException | None]:
    """As a kernel does: inside a running event loop, on which a cell may await."""
    shell, code = _shell(), ""
    if "await" in source or "async" in source:
        with contextlib.suppress(Exception):  # run_cell reports it
            code = shell.transform_cell(source)
    if code and shell.should_run_async(source, transformed_cell=code):
        result = await shell.run_cell_async(source, store_history=True, transformed_cell=code)
        shell.events.trigger("post_execute")
        shell.events.trigger("post_run_cell", result)
    else:
        result = shell.run_cell(source, store_history=True)
    return result.result, result.error_before_exec or result.error_in_exec


def run_cell(source: str, is_test: bool, seconds: float) -> dict[str, Any]:
    shell = _shell()
    outputs.reset()
    shell.in_test, shell.failure, shell.excused = is_test, None, None
    if is_test:
        shell.test_files.add(f"<ipython-input-{shell.execution_count}-")
    task = shell.loop.create_task(_execute(source))
    try:
        with _interruptible(seconds):
            value, error = shell.loop.run_until_complete(task)
    except CellTimeout as timeout:  # while the cell was awaiting something
        task.cancel()
        shell.loop.run_until_complete(asyncio.wait([task], timeout=0.1))
        value, error = None, timeout
    if error := shell.excused or error:
        shell.failure = {"ename": _kind(error), "evalue": str(error)[:2000]}
    credit = _credit(value) if is_test else None
    return {"outputs": outputs.items, "failure": shell.failure, "credit": credit}


def _credit(value: Any) -> bool | float | None:
    """What a test's last expression says: a truth value, a number of points, or nothing."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype == bool:
            return bool(value.all())
        value = value.item() if value.size == 1 else None
    return (
        value
        if isinstance(value, bool)
        else float(value)
        if isinstance(value, numbers.Real)
        else None
    )
