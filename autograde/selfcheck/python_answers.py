"""What a wrong Python answer's own text shows about it."""

import ast
import re
import time
from dataclasses import dataclass, replace
from typing import Any

from autograde.assignment.declarations import Declared
from autograde.checker import Value
from autograde.checker.diagnosis.results import WRONG_VALUE, impossible
from autograde.checker.diagnosis.stops import STOPPED
from autograde.checker.exercise import PERHAPS
from autograde.checker.observe import Observation
from autograde.checker.verdict import Verdict, failed
from autograde.selfcheck.apart import restrain
from autograde.selfcheck.cell import Run
from autograde.selfcheck.facts import facts
from autograde.selfcheck.program import Program, essential
from autograde.selfcheck.search import Repair, Search
from autograde.selfcheck.source import Source, mending, quoted, told
from autograde.selfcheck.trials import CERTAIN, Trials

SLOW = 0.08  # seconds for the cell itself, above which it is not run again whole
EDIT_MEGABYTES = 150  # an edit may pair every draw with every other
CAUSES = ("argument_unused", "notebook_variable", "underflow")  # facts that a graft does not tell
STALE = failed(
    "Your cell gives the right answer when it is run now, so a variable has changed since it last "
    "ran. Run it again.",
    mistake="not_run_again",
)


@dataclass(frozen=True)
class Answer:
    run: Run
    namespace: dict[str, Any]  # the variables that its cell reads, and those that it sets
    seen: Observation


def examine(
    declared: Declared, name: str, answer: Answer, verdict: Verdict, seconds: float
) -> Verdict:
    deadline, exercise = time.process_time() + seconds, declared.exercises[name]
    run, namespace, seen = answer.run, answer.namespace, answer.seen
    is_slow = run.seconds > SLOW and not run.failure
    before = namespace if is_slow else namespace | run.before
    trials = Trials(declared, exercise, before, seen.outputs, run.seconds > SLOW)
    code = essential(run.code, exercise.id, namespace if is_slow else None)
    search = Search(trials, Program(code, exercise.id, before))
    if isinstance(exercise, Value) and trials.accepts(search.root.trace.result, trials.probe):
        return verdict if seen.stop else STALE
    restrain(EDIT_MEGABYTES)
    if exercise.declares(verdict.mistake):
        repair = search.repair(deadline)
        if repair is None:
            return verdict
        mended = _said(repair, run.code, trials)
        if not _refutes(repair, verdict):
            return replace(verdict, line=mended.line, edit=mended.edit)
        return replace(verdict, **_finding(mended))
    if isinstance(exercise, Value) and seen.outputs:
        fact = impossible(exercise.id, seen.outputs[0], trials.expected[0], namespace)
        verdict = verdict.then(fact if fact and fact.message not in verdict.notes else None)
    found = facts(search.root, Source(run.code))
    if repair := search.repair(deadline):
        mended = _said(repair, run.code, trials)
        if any(edit.mistake in ("wrong_part", "") for edit, _ in repair.edits):
            found = [
                mended,
                *(
                    f
                    for f in found
                    if not mended.mistake or (f.mistake in CAUSES and len(repair.edits) == 1)
                ),
            ]
        else:
            found = [mended]
        if seen.stop:
            is_said = verdict.mistake in (mended.mistake, "unknown_name")
            found.insert(0, failed(" ".join([STOPPED, *([] if is_said else verdict.notes)])))
        else:
            found += map(failed, verdict.notes)
        return replace(verdict, **_finding(*found))
    if seen.stop and found:  # what the code reads is likelier the cause than where it broke
        verdict = replace(verdict, mistake=None)
    rest = verdict.message.removeprefix(WRONG_VALUE.message).strip()
    if found and rest != verdict.message:
        return replace(verdict, **_finding(*found, failed(rest)))
    return replace(verdict, **_finding(verdict, *found))


def _finding(*said: Verdict) -> dict[str, Any]:
    """Their words in order, and the first mistake, line and edit among them."""
    firsts = {
        key: next(filter(None, (getattr(one, key) for one in said)), getattr(WRONG_VALUE, key))
        for key in ("mistake", "line", "edit")
    }
    return {"message": " ".join(one.message for one in said).strip(), **firsts}


def _refutes(repair: Repair, verdict: Verdict) -> bool:
    """Whether a known mistake matched only loosely, while a slip explains the result exactly."""
    is_slip = repair.evidence >= CERTAIN and not any(edit.is_graft for edit, _ in repair.edits)
    return is_slip and verdict.message.startswith(PERHAPS)


def _said(repair: Repair, code: str, trials: Trials) -> Verdict:
    places = sorted(
        ((program.source.line_at(edit.place[0]), edit, program) for edit, program in repair.edits),
        key=lambda place: place[0],
    )
    sentences = [told(edit, program.source, code) for _, edit, program in places]
    if len(sentences) == 2:
        sentences.insert(0, "Two changes are needed.")
    verdict = failed(" ".join(sentences), mistake=places[0][1].mistake or None)
    return replace(verdict, line=places[0][0], edit=_hint(repair, trials))


def _hint(repair: Repair, trials: Trials) -> str:
    """The lines that change, as they would then be."""
    before, after = repair.edits[0][1].source, Source(_spelt_out(repair.text, trials))
    old, new = _by_line(before), _by_line(after)
    changes = []
    for line, (column, code) in new.items():
        old_column, old_code = old.get(line, (column, ""))
        if code != old_code:
            change = f"change line {line} to {quoted(code, longest=300)}"
            changes.append(f"delete line {line}" if code == "pass" else change)
        elif column != old_column:
            changes.append(f"indent line {line} by {column} spaces")
    return mending(changes)


def _by_line(source: Source) -> dict[int, tuple[int, str]]:
    """The indentation and the tidied code of each line that starts a statement."""
    found: dict[int, tuple[int, str]] = {}
    for node in sorted((n for n in source.nodes if isinstance(n, ast.stmt)), key=source.span):
        column, code = found.get(node.lineno, (node.col_offset, ""))
        head = ast.unparse(node).partition("\n")[0]
        found[node.lineno] = column, f"{code}{'; ' if code[-1:] not in ':' else ' '}{head}".strip()
    return found


def _spelt_out(text: str, trials: Trials) -> str:
    """With the worked answer's code for each of its values, in terms of the task's own names."""

    def code(node: ast.expr, depth: int = 0) -> str:
        assert trials.worked
        source = trials.worked.source

        def inlined(name: re.Match[str]) -> str:
            values = source.feeds.get(name[0], [])
            is_plain = len(values) == 1 and values[0] in source.assigned and depth < 5
            return f"({code(values[0], depth + 1)})" if is_plain else name[0]

        return re.sub(r"(?<![\w.'\"])[A-Za-z_]\w*(?![\w=])", inlined, ast.unparse(node))

    def spelt(graft: re.Match[str]) -> str:
        key = ast.literal_eval(graft[1])
        if isinstance(key, str):
            return key
        if key < 0:
            return re.sub(r"\W+", "_", trials.steps[~key].name)
        assert trials.worked
        return f"({code(trials.worked.source.nodes[key])})"

    return re.sub(r"_imported\('(\w+)'\)", r"\1", re.sub(r"_right\((.*?)\)", spelt, text))
