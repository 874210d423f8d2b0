"""Running a repaired notebook. When a step kills its process, start again without that step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograde.grading.execution.sandbox.box import Box, Lost

MAX_RESTARTS = 10


@dataclass(eq=False)
class Step:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    replayed: bool = True  # whether later steps may depend on what it did
    done: bool = False
    result: Any = None
    lost: str = ""


def run(steps: list[Step], new_box: Callable[[], Box], seconds: float) -> None:
    """Fill in each step's `result`, or why it was `lost`."""
    skipped: set[Step] = set()
    for _ in range(MAX_RESTARTS + 1):
        if all(step.done for step in steps):
            return
        with new_box() as box:
            for step in steps:
                if step in skipped or (step.done and not step.replayed):
                    continue
                try:
                    result = box.call(step.function, *step.arguments, seconds=seconds)
                    if _out_of_memory(result):  # what it took may still be held
                        raise Lost(f"used more than {box.policy.memory_mb} MB of memory")
                except Lost as lost:
                    skipped.add(step)
                    step.lost, step.done = "" if step.done else str(lost), True
                    break
                if not step.done:
                    step.result, step.done = result, True
    for step in steps:
        if not step.done:
            step.lost = f"was not run, because {MAX_RESTARTS} cells before it had to be stopped"


def _out_of_memory(result: Any) -> bool:
    failure = result.get("failure") if isinstance(result, dict) else None
    return isinstance(failure, dict) and str(failure.get("ename")).endswith("MemoryError")
