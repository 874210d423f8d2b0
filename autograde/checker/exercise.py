"""What every exercise declares, and the steps that all kinds share."""

import contextlib
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from autograde.checker.compare import incomparable
from autograde.checker.credit import Part
from autograde.checker.diagnosis.stops import borrowed, stopped
from autograde.checker.observe import Observation, Request, observe, quiet
from autograde.checker.verdict import Verdict

SELF_CHECK_SEED = 0
PERHAPS = "Your result is near what this mistake gives, so check for it first:"

_one_at_a_time = threading.RLock()  # the working folder and stdout are shared by Dask's threads


@contextlib.contextmanager
def working_in(folder: Path | None) -> Iterator[None]:
    """For running a declaration's code, which opens the files beside it by name."""
    with _one_at_a_time, quiet(), contextlib.chdir(folder) if folder else contextlib.nullcontext():
        yield


@dataclass(frozen=True)
class Mistake:
    """A wrong answer, written like the reference, and what to tell a student who gives it."""

    name: str
    wrong: Any
    message: str
    credit: float | None = None  # its share of the points; by default, that of its right parts
    within: float | None = None  # a value this near to it fails, though the tolerance would pass it

    def __post_init__(self) -> None:
        if self.credit is not None and not 0 <= self.credit <= 1:
            raise ValueError(f"the credit of {self.name} is a share of the points, from 0 to 1")

    def said_of(self, verdict: Verdict, is_sure: bool = True) -> Verdict:
        credit = verdict.credit if self.credit is None else self.credit
        words = self.message if is_sure else f"{PERHAPS} {self.message}"
        return replace(verdict, message=words, gist=words, mistake=self.name, credit=credit)


@dataclass(frozen=True)
class Step:
    """A quantity on the way to the answer, which a check looks for in the student's work."""

    name: str  # as in a sentence: "the number of failures"
    value: Callable[..., Any]  # called as the reference is
    up_to: Literal["", "constant", "factor", "chance"] = ""  # how a right one may differ from it


@dataclass(frozen=True, eq=False)
class Exercise:
    id: str  # the Python name of the answer
    _: KW_ONLY
    hints: Sequence[str] = ()
    explanation: str = ""  # why the right answer is right, shown on a pass and with the solution
    mistakes: Sequence[Mistake] = ()
    other_answers: Sequence[Any] = ()  # right ones, written like the reference, that must pass
    weights: Mapping[Part, float] = field(default_factory=dict)  # of its parts, 1 if not given
    folder: Path | None = None  # where its data files are; filled in when it is loaded

    runs_source: ClassVar[bool] = False  # judging executes the answer, so grading sandboxes it

    def with_solution(self, cell: str, stub: str) -> Self:
        """With whatever the declaration leaves to the notebook's answer cell, or its stub."""
        return self

    def request(self, seed: int) -> Request:
        """The inputs that the answer is to be run on."""
        return Request()

    def answer(self, written: Any) -> Any:
        """What a student would hand in, given a mistake or another answer as it is declared."""
        return written

    def right_answers(self) -> list[Any]:
        """As they are declared: the reference first, if there is one, then other conventions."""
        return []

    def accepted(self, seed: int) -> list[list[Any]]:
        """For each case, the plain result of each of those."""
        return []

    def accepts(self, got: Any, position: int, seed: int) -> bool:
        """Whether the plain result is right for one case."""
        return self.fault([got], seed) is None

    def mistaken(self, position: int, seed: int) -> list[Any]:
        """The plain result of each mistake for one case, where results are not random."""
        return []

    def declares(self, name: str | None) -> bool:
        return any(mistake.name == name for mistake in self.mistakes)

    def check(self, answer: Any, seed: int = SELF_CHECK_SEED) -> Verdict:
        return self.judge(observe(answer, self.request(seed)), seed)

    def judge(self, seen: Observation, seed: int) -> Verdict:
        """Decide from plain data alone, so that this can run far from the student's code."""
        if seen.stop:
            return stopped(self.id, seen, self.request(seed))
        with working_in(self.folder):
            if why := self.unsound(seed):
                return Verdict("unjudged", f"The reference of `{self.id}` {why}.")
            fault = self.fault(seen.outputs, seed) or self.blemish(seen.flaw, seed)
        if seen.borrowed:
            return replace(fault, credit=0) if fault else borrowed(seen.borrowed)
        return fault or Verdict("passed", self.explanation, gist=self.explanation, credit=1)

    def unsound(self, seed: int) -> str | None:
        """Why nothing can be judged against the reference, if that is so."""
        results = (result for results in self.accepted(seed) for result in results)
        return next(filter(None, map(incomparable, results)), None)

    def fault(self, outputs: list[Any], seed: int) -> Verdict | None:
        """What is wrong with the outputs, if anything."""
        raise NotImplementedError

    def blemish(self, flaw: str, seed: int) -> Verdict | None:
        """What is wrong with an answer whose outputs are right, if anything."""
        return None

    def diagnose(
        self,
        matches: Callable[[Mistake], bool],
        otherwise: Verdict,
        is_sure: bool = True,
        **rest: Any,
    ) -> Verdict:
        """A failure that names the first known mistake to match."""
        for mistake in self.mistakes:
            if matches(mistake):
                return replace(mistake.said_of(otherwise, is_sure), **rest)
        return replace(otherwise, **rest)
