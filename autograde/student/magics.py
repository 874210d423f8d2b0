"""%check, %hint, %solution and %progress."""

import os
import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, line_magic, magics_class
from IPython.display import display

from autograde.assignment import catalog
from autograde.assignment.declarations import Declared
from autograde.checker import Exercise, withheld
from autograde.checker.verdict import Verdict
from autograde.student import overview
from autograde.student.cards import card, progress_card, verdict_card
from autograde.student.checking import Checks
from autograde.student.progress import Progress, course_folder
from autograde.student.rehearsal import rehearsal, when_idle
from autograde.student.stan_magic import words


class CheckFailed(Exception):
    """nbgrader gives full marks to any test cell that does not raise."""

    def _render_traceback_(self) -> list[str]:
        return [f"CheckFailed: {self}"]


@magics_class
class CourseMagics(Magics):
    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self.folder = Path.cwd()
        self.checks = Checks(shell)
        self.hints_seen: Counter[str] = Counter()
        if not os.environ.get("NBGRADER_EXECUTION"):
            names = catalog.assignments().get(self.folder.name, [])
            when_idle(rehearsal(self._locate(name)[1] for name in names))

    def _locate(self, line: str) -> tuple[Declared, Exercise]:
        if len(words(line)) != 1:
            raise UsageError("Give the name of one exercise, as in: %hint grid_posterior")
        try:
            declared = catalog.locate(words(line)[0], self.folder)
        except catalog.UnknownExercise as error:
            raise UsageError(str(error)) from None
        return declared, declared.exercises[words(line)[0]]

    def _is_withheld(self, line: str) -> bool:
        return " ".join(words(line)) in withheld.outlines(self.folder)

    def _hints(self, exercise: Exercise) -> list[str]:
        return list(filter(None, [*exercise.hints, self.checks.edits.get(exercise.id)]))

    def _helps(self, declared: Declared, exercise: Exercise, verdict: Verdict) -> dict[str, Any]:
        """What unfolds in the card."""
        helps: dict[str, Any] = {}
        if verdict.state in ("failed", "unattempted"):
            helps["hints"] = self._hints(exercise)
        if declared.is_lesson and verdict.state != "unjudged":
            reason = "" if verdict.passed else exercise.explanation
            helps["solution"] = reason, _worked_answer(declared, exercise)
        return helps

    @line_magic
    def check(self, line: str) -> None:
        """%check NAME: judge your answer, and say what is wrong with it."""
        execution = os.environ.get("NBGRADER_EXECUTION")
        grading = execution == "autograde"
        name, *options = words(line) or [""]
        helps = {}
        if options == [withheld.FLAG]:
            verdict = self.checks.look_over(name, withheld.outlines(self.folder).get(name, {}))
        else:
            declared, exercise = self._locate(line)
            if not grading:
                exercise = declared.as_students_check(name)
            verdict = self.checks.judge(declared, exercise)
            helps = {} if execution else self._helps(declared, exercise, verdict)
        marks = {"bayes-course": {"exercise": name, "line": verdict.line}}  # for JupyterLab
        display(verdict_card(name, verdict, **helps), raw=True, metadata=marks)
        if not execution:
            Progress(self.folder).record(name, verdict, self.checks.sources[name])
        elif not verdict.passed and (grading or verdict.state != "recorded"):
            raise CheckFailed(verdict.message)

    @line_magic
    def hint(self, line: str) -> None:
        """%hint NAME: one more hint each time."""
        if self._is_withheld(line):
            _show(card("No hints", line, ["Your instructor has turned hints off for this test."]))
            return
        declared, exercise = self._locate(line)
        every = self._hints(exercise)
        if not every:
            _show(card("No hints", exercise.id, ["This exercise has none."]))
            return
        self.hints_seen[exercise.id] += 1
        shown = every[: self.hints_seen[exercise.id]]
        footer = "Run this cell again for another."
        if len(shown) == len(every):
            footer = "That was the last hint."
            if declared.is_lesson:
                footer += f" `%solution {exercise.id}` shows a worked answer."
        hints = [f"**{number}.** {hint}" for number, hint in enumerate(shown, 1)]
        _show(card(f"Hint {len(shown)} of {len(every)}", exercise.id, hints, footer=footer))

    @line_magic
    def solution(self, line: str) -> None:
        """%solution NAME: a worked answer, for lessons only."""
        if not self._is_withheld(line):
            declared, exercise = self._locate(line)
            if declared.is_lesson:
                code = {"Answer": _worked_answer(declared, exercise)}
                _show(card("Solution", exercise.id, [exercise.explanation], details=code))
                return
        _show(card("No solution", line, ["This is marked work, so its solution is not shown."]))

    @line_magic
    def progress(self, line: str) -> None:
        """%progress: how far you are in each lesson."""
        course = course_folder(self.folder) or self.folder.parent
        _show(progress_card(overview.rows(course), self.folder))


def _worked_answer(declared: Declared, exercise: Exercise) -> str:
    return textwrap.dedent(declared.answer_cells.get(exercise.id, "")).rstrip()


def _show(bundle: dict[str, Any]) -> None:
    display(bundle, raw=True)
