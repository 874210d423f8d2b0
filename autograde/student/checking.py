"""Checking the answers that a kernel holds, each with the cell that last tried to set it."""

from collections import deque
from collections.abc import Callable
from functools import partial

from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
from IPython.utils.capture import capture_output

from autograde.assignment.declarations import Declared
from autograde.checker import Exercise, withheld
from autograde.checker.observe import MISSING, stopped_by
from autograde.checker.verdict import Verdict
from autograde.selfcheck import cell, judging
from autograde.selfcheck.apart import apart
from autograde.selfcheck.cell import Run

REMEMBERED = 1000  # runs of cells


class Checks:
    def __init__(self, shell: InteractiveShell) -> None:
        self.shell = shell
        self.edits: dict[str, str] = {}  # for each exercise, the edit that its last check found
        self.sources: dict[str, str] = {}  # and the cell that it judged, if that is known
        self.runs: deque[Run] = deque(maxlen=REMEMBERED)
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def _before(self, info: ExecutionInfo) -> None:
        run = cell.start(info.raw_cell or "", self.shell.user_ns, info.cell_id)
        for name in run.before:
            for earlier in self.runs:  # only the last of a variable's old values is worth holding
                earlier.before.pop(name, None)
        self.runs.append(run)

    def _after(self, result: ExecutionResult | None) -> None:
        if result and result.info and self.runs and self.runs[-1].source == result.info.raw_cell:
            error = result.error_before_exec or result.error_in_exec
            failure = stopped_by(error, []) if error else None
            self.runs[-1] = self.runs[-1].ended(self.shell.user_ns, failure)

    def judge(self, declared: Declared, exercise: Exercise) -> Verdict:
        judge = partial(judging.judge, declared, exercise, self.shell.user_ns)
        verdict = self._with_its_cell(exercise.id, judge)
        self.edits[exercise.id] = verdict.edit
        return verdict

    def look_over(self, name: str, outline: withheld.Outline) -> Verdict:
        work = partial(withheld.check, name, self.shell.user_ns.get(name, MISSING), outline)

        def looked_over(run: Run | None) -> Verdict:
            if run and (fault := run.fault(name)):
                return fault
            return apart(work, judging.SECONDS, or_here=True)

        return self._with_its_cell(
            name, lambda run: judging.ending_in_a_verdict(partial(looked_over, run), run)
        )

    def _with_its_cell(self, name: str, judge: Callable[[Run | None], Verdict]) -> Verdict:
        """That is the last to define it, unless a later one was meant to and has another name."""
        later: list[Run] = []  # the latest first
        own = None
        for run in reversed(self.runs):
            if name in run.defines or name in run.bound:
                own = run
                break
            later.append(run)
        rewritten = next((r for r in later if own and r.cell_id and r.cell_id == own.cell_id), None)
        judged = rewritten if rewritten and rewritten.misspelling_of(name) else own
        with capture_output(stdout=False, stderr=False):  # whatever the answer displays
            verdict = judge(judged)
            if verdict.state == "unattempted":
                meant = rewritten or next((r for r in later if r.misspelling_of(name)), None)
                if meant:
                    judged, verdict = meant, judge(meant)
        self.sources[name] = judged.source if judged else ""
        return verdict
