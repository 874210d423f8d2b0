"""The kinds of exercise, and how each judges an answer. See docs/writing-exercises.md."""

from autograde.checker.compare import close
from autograde.checker.exercise import Exercise, Mistake, Step
from autograde.checker.functions import Function
from autograde.checker.observe import Case
from autograde.checker.samplers import Sampler
from autograde.checker.stan.programs import StanProgram
from autograde.checker.values import Challenge, Choice, Value

__all__ = [
    "Case",
    "Challenge",
    "Choice",
    "Exercise",
    "Function",
    "Mistake",
    "Sampler",
    "StanProgram",
    "Step",
    "Value",
    "close",
]
