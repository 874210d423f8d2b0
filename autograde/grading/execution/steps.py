"""Running a repaired notebook. When a step kills its process, start again without that step."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograde.grading.execution.sandbox.box import Box, Lost

MAX_RESTARTS = 10


@dataclass(frozen=True)
class Named:
    """It unpickles as the function, so the supervisor need not import IPython and matplotlib."""

    name: str  # as "module:function", in this package

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, (f"{__package__}.{self.name}",)


@dataclass(eq=False)
class Step:
    function: Callable[..., Any] | Named
    arguments: tuple[Any, ...]
    replayed: bool = True  # whether later steps may depend on what it did
    needs: "Step | None" = None  # an earlier step without which this one means nothing
    keep: Callable[[Any], Any] | None = None  # picks what is worth holding of its result
    done: bool = False
    result: Any = None
    lost: str = ""


def run(steps: list[Step], new_box: Callable[[], Box], seconds: float) -> None:
    """Fill in each step's `result`, or why it was `lost`."""
    skipped: set[Step] = set()
    while not all(step.done for step in steps):
        with new_box() as box:
            killer = _run_until_lost([s for s in steps if s not in skipped], box, seconds)
        if killer:
            skipped.add(killer)
        if sum(step.replayed for step in skipped) > MAX_RESTARTS:
            for step in steps:
                if not step.done and not step.needs:
                    step.lost = f"was not run, because {MAX_RESTARTS} cells had to be stopped"
                    step.done = True
                    skipped.add(step)


def _run_until_lost(steps: list[Step], box: Box, seconds: float) -> Step | None:
    for step in steps:
        if step.needs and step.needs.lost:
            step.lost, step.done = step.needs.lost, True
        if step.done and not step.replayed:
            continue
        try:
            result = box.call(step.function, *step.arguments, seconds=seconds)
            if _out_of_memory(result):  # what it took may still be held
                raise Lost(f"used more than {box.policy.memory_mb} MB of memory")
        except Lost as lost:
            step.lost, step.done = "" if step.done else str(lost), True
            return step
        if not step.done:
            step.result, step.done = step.keep(result) if step.keep else result, True
    return None


def _out_of_memory(result: Any) -> bool:
    failure = result.get("failure") if isinstance(result, dict) else None
    return isinstance(failure, dict) and str(failure.get("ename")).endswith("MemoryError")
