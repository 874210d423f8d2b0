"""Checking the answers that a kernel holds."""

from IPython.core.interactiveshell import InteractiveShell

from autograde.assignment.declarations import Declared
from autograde.checker import Exercise, withheld
from autograde.checker.observe import MISSING
from autograde.checker.verdict import Verdict


class Checks:
    def __init__(self, shell: InteractiveShell) -> None:
        self.shell = shell
        self.edits: dict[str, str] = {}  # for each exercise, the edit that its last check found

    def judge(self, declared: Declared, exercise: Exercise) -> Verdict:
        verdict = exercise.check(self.shell.user_ns.get(exercise.id, MISSING))
        self.edits[exercise.id] = verdict.edit
        return verdict

    def look_over(self, name: str, outline: withheld.Outline) -> Verdict:
        return withheld.check(name, self.shell.user_ns.get(name, MISSING), outline)
