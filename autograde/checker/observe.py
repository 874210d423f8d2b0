"""Running an answer on given inputs. This is all of a check that happens in a student's process."""

import contextlib
import copy
import inspect
import os
import pickle
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from autograde.checker.plain import dumps, plain
from course.files import PACKAGES

Case = dict[str, Any]
Limit = Callable[[], contextlib.AbstractContextManager[None]]
MISSING = object()  # the answer's name is not defined


class Overrun(BaseException):
    """Raised inside code that has had its time. `except Exception` does not catch it."""


@dataclass(frozen=True)
class Request:
    """The calls to make. With no cases, the answer is a value and is only read."""

    cases: list[Case] = field(default_factory=list)
    repeats: int = 1
    forbidden: frozenset[str] = frozenset()  # "module.function" for each that does the whole job
    integers: tuple[str, ...] = ()  # keys of the result that must hold whole numbers


@dataclass(frozen=True)
class Observation:
    outputs: list[Any] = field(default_factory=list)  # plain data, one for each case that ran
    stop: str = ""  # why the rest did not: missing, blank, signature, error or endless
    error: str = ""
    line: str = ""
    borrowed: str = ""  # a forbidden function that was called
    flaw: str = ""  # what plain data cannot show: other_randomness, rng_unused or not_integers
    rows: tuple[int, ...] = ()  # the lines of the answer's cell that were running, outermost first


def observe(answer: Any, request: Request, limit: Limit = contextlib.nullcontext) -> Observation:
    """`limit` is entered for each case."""
    if answer is MISSING or answer is ...:
        return Observation(stop="missing" if answer is MISSING else "blank")
    if request.cases and not takes_arguments(answer, len(request.cases[0])):
        return Observation(stop="signature")
    outputs: list[Any] = []
    borrowed: list[str] = []
    try:
        with quiet():
            if not request.cases:
                outputs.append(plain(answer))
            for case in request.cases:
                with limit():
                    with _watch(request.forbidden if not outputs else frozenset(), borrowed):
                        result = call(answer, case)
                    if request.repeats > 1:  # unwatched, since that would double their time
                        result = call(answer, case, request.repeats)
                outputs.append(result)
            flaw = _flaw(answer, request, outputs[0]) if request.cases else ""
    except (Exception, SystemExit, Overrun) as error:
        return stopped_by(error, outputs)
    return Observation(outputs, borrowed=borrowed[0] if borrowed else "", flaw=flaw)


def stopped_by(error: BaseException, outputs: list[Any]) -> Observation:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_own(frame)]
    text = traceback.format_exception_only(error)[-1 if isinstance(error, SyntaxError) else 0]
    line = f"line {frames[-1].lineno}, in {frames[-1].name}: {frames[-1].line}" if frames else ""
    rows = [frame.lineno or 0 for frame in frames if frame.filename == frames[0].filename]
    if isinstance(error, SyntaxError) and not frames:
        rows = [error.lineno or 0]
    if isinstance(error, NotImplementedError) and not str(error) and len(frames) <= 1:
        stop = "blank"
    elif isinstance(error, Overrun | KeyboardInterrupt):
        stop = "endless"
    else:
        stop = "error"
    return Observation(outputs, stop, text.strip()[:1000], line, rows=tuple(rows))


def _flaw(answer: Callable[..., Any], request: Request, first: Any) -> str:
    """From one more call, on the first case."""
    case = copy.deepcopy(request.cases[0])
    generators = [value for value in case.values() if isinstance(value, np.random.Generator)]
    if not (generators or request.integers):
        return ""
    unused = pickle.dumps(generators)
    result = answer(*case.values())
    if generators and dumps(plain(result)) != dumps(first[0] if request.repeats > 1 else first):
        return "other_randomness"
    if generators and pickle.dumps(generators) == unused:
        return "rng_unused"
    with contextlib.suppress(LookupError, TypeError, ValueError):  # then its form is at fault
        if any(np.asarray(result[key]).dtype.kind == "f" for key in request.integers):
            return "not_integers"
    return ""


def call(function: Callable[..., Any], case: Case, repeats: int = 1) -> Any:
    """The plain result, or a list of them. Each call gets its own copy of the arguments."""
    case = copy.deepcopy(case)
    if repeats == 1:
        return plain(function(*case.values()))
    return [plain(function(*map(_anew, case.values()))) for _ in range(repeats)]


def _anew(argument: Any) -> Any:
    """A generator is shared, so that it moves on from one repeat to the next."""
    is_shared = isinstance(argument, (np.random.Generator, int, float, FunctionType))
    return argument if is_shared else copy.deepcopy(argument)


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Drop prints and warnings: neither makes an answer wrong."""
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        contextlib.redirect_stdout(nowhere),
        contextlib.redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield


def takes_arguments(answer: Any, count: int) -> bool:
    try:
        inspect.signature(answer).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a built-in with no signature to read
        pass
    return True


def _is_own(frame: traceback.FrameSummary) -> bool:
    """Whether the frame is the student's, and not a library's or ours."""
    libraries = (
        PACKAGES / "autograde",
        PACKAGES / "course",
        Path(inspect.__file__).resolve().parent,
    )
    path = Path(frame.filename)
    in_library = "site-packages" in path.parts or any(map(path.resolve().is_relative_to, libraries))
    return not in_library and path.suffix != ".pyx"


@contextlib.contextmanager
def _watch(forbidden: frozenset[str], called: list[str]) -> Iterator[None]:
    """Note calls of the forbidden functions, under whatever name they were imported."""
    names = {name.rpartition(".")[2] for name in forbidden}

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_name in names:
            name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"
            if name in forbidden:
                called.append(name)

    before = sys.gettrace()
    if forbidden:  # a trace function that returns None hears of calls only, so it costs little
        sys.settrace(note)
    try:
        yield
    finally:
        sys.settrace(before)
