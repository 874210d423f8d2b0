"""A target for a prior, which a widget shows live and an exercise can grade."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Goal:
    """`conditions` takes the chosen numbers by name and says which requirements they meet.

    Its keys are sentences such as "The posterior mean is above 0.25 (now 0.21)". It raises
    ValueError for numbers that make no sense. `answer` is the variable that holds the choice.
    """

    answer: str
    conditions: Callable[..., dict[str, bool]]

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.conditions).parameters)


def now(value: float, decimals: int, *limits: float) -> str:
    """Such as "(now 0.0504)", with more decimals wherever the value would look like a limit."""
    while decimals < 15 and value not in limits and round(value, decimals) in limits:
        decimals += 1
    return f"(now {value:.{decimals}f})"


def checklist(conditions: dict[str, bool]) -> str:
    return "\n".join(f"{'✓' if met else '✗'} {text}" for text, met in conditions.items())
