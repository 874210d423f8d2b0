"""Trying a release as students and the grader will meet it, before anyone gets it."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from autograde.assignment.cells import Cell, read_cells
from autograde.assignment.declarations import FILE, Declarations, blaming
from autograde.assignment.ipython_syntax import magic_lines
from autograde.assignment.snapshot import Release
from autograde.checker import Challenge, Choice, Exercise, plain, withheld
from autograde.checker.exercise import SELF_CHECK_SEED, working_in
from autograde.checker.observe import Observation, observe
from autograde.errors import Refusal

if TYPE_CHECKING:
    from autograde.grading.result import Graded

Grader = Callable[[dict[str, bytes]], "Graded"]  # of a hand-in's files
OUR_MAGIC = re.compile(r"\s*(%%stan|%check|%hint|%solution|%progress)\b")
SETUP = re.compile(r"%(re)?load_ext +autograde\b")


def verify(release: Release, seed: Callable[[str], int], grade: Grader) -> None:
    """Raises a Refusal that names the cell and the cause."""
    for cells in release.notebooks.values():
        _layout(cells)
    _pairing(release)
    for name in release.checks:
        exercise = release.exercise(name)
        with blaming(f"the declaration of {name}"), working_in(exercise.folder):
            _declaration(exercise, SELF_CHECK_SEED)
            if exercise.runs_source or exercise.request(SELF_CHECK_SEED).cases:
                _declaration(exercise, seed(name))
            _self_check(release, exercise)
    _solution(grade({file: worked(release, file) for file in release.solutions}))
    _blank(grade({file: release.handout[file] for file in release.solutions}))


def worked(release: Release, file: str) -> bytes:
    """The student's copy, with the solution's answers typed in."""
    answers = {cell.name: cell.source for cell in read_cells(release.solutions[file])}
    notebook = json.loads(release.handout[file])
    for cell in notebook["cells"]:
        if (label := cell["metadata"].get("nbgrader", {})).get("solution"):
            cell["source"] = answers[label["grade_id"]]
    return json.dumps(notebook).encode()


def _layout(cells: list[Cell]) -> None:
    loaded = False
    for cell in (cell for cell in cells if cell.kind == "code"):
        loaded = loaded or any(map(SETUP.match, magic_lines(cell.source)))
        lines = magic_lines(cell.full_source or cell.source)
        magics = [found[1] for line in lines if (found := OUR_MAGIC.match(line))]
        if magics and not loaded:
            raise Refusal(
                f"{cell.label} uses {magics[0]} with no setup cell above it. Start the notebook "
                "with a cell that holds `%load_ext autograde`."
            )
        if magics.count("%check") > len(cell.checks):
            raise Refusal(
                f"{cell.label} has a %check that is not scored. Put it on a line of its own in an "
                "Autograder tests cell."
            )


def _pairing(release: Release) -> None:
    """A cell that was copied and not renamed would mark one question by another's answer."""
    declared = {name for one in release.declarations for name in one.load().exercises}
    tested = {*release.checks, *(cell.name for cell in release.cells if cell.is_test)}
    for cell in release.cells:
        if cell.checks and cell.name in declared - set(cell.checks):
            raise Refusal(f"the test {cell.name} holds %check {cell.checks[0]}, and not its own.")
        name = cell.name.removesuffix("_answer")
        if cell.is_answer and not cell.is_scored and name in declared - tested:
            raise Refusal(f"{cell.name} asks for {name}, but no test cell has %check {name}.")


def _declaration(exercise: Exercise, seed: int) -> None:
    if isinstance(exercise, Choice) and not exercise.check(exercise.right.upper()).passed:
        raise Refusal(f'{exercise.id} has no right letter. Its answer cell should be like x = "b".')
    if isinstance(exercise, Challenge) and exercise.goal.answer != exercise.id:
        raise Refusal(f"the Goal of {exercise.id} has students set {exercise.goal.answer} instead.")
    if why := exercise.unsound(seed):
        raise Refusal(f"the reference of {exercise.id} {why}.")
    # All are run before any is judged, since judging one runs the others.
    wrong = [
        (m.name, _run(exercise, f"mistake {m.name}", m.wrong, seed)) for m in exercise.mistakes
    ]
    for what, written in _right_answers(exercise).items():
        seen = _run(exercise, what, written, seed)
        if not (verdict := exercise.judge(seen, seed)).passed:
            raise Refusal(f"the {what} of {exercise.id} fails. {verdict.in_full}")
    for name, seen in wrong:
        if exercise.judge(seen, seed).passed:
            raise Refusal(
                f"the mistake {name} of {exercise.id} passes: it is right, or the cases and the "
                "tolerance do not show it."
            )


def _right_answers(exercise: Exercise) -> dict[str, Any]:
    found = {}
    if declared := exercise.right_answers():
        found["reference"] = declared[0]
    for number, written in enumerate(exercise.other_answers, 1):
        found[f"other answer {number}"] = written
    return found


def _run(exercise: Exercise, what: str, written: Any, seed: int) -> Observation:
    """Through JSON, as in grading. An author's own answer may call the reference."""
    with blaming(f"the {what} of {exercise.id}"):
        seen = observe(exercise.answer(written), exercise.request(seed))
    if seen.stop:
        why = seen.error or "It does not take the arguments of the cases."
        raise Refusal(f"the {what} of {exercise.id} does not run. {why}")
    return Observation(**plain.loads(plain.dumps(vars(seen) | {"borrowed": ""})))


def _self_check(release: Release, exercise: Exercise) -> None:
    """With nothing but the files that students get, `%check` must accept the reference."""
    name, right = exercise.id, exercise.right_answers()
    if not right:
        return
    if release.withheld:
        outline = plain.loads(release.handout[withheld.FILE])[name]
        verdict = withheld.check(name, exercise.answer(right[0]), outline)
    elif FILE in release.handout and release.declaring(name) is release.declarations[0]:
        theirs = Declarations(release.handout[FILE].decode(), release.files).load()
        verdict = theirs.exercises[name].check(exercise.answer(right[0]))
    else:
        return
    if verdict.state not in ("passed", "recorded") and verdict.mistake != "uses_reference":
        raise Refusal(f"in the students' copy, %check {name} fails. {verdict.in_full}")


def _require_graded(which: str, graded: "Graded") -> None:
    if graded.result.status != "graded":
        raise Refusal(f"the {which} could not be graded. {' '.join(graded.result.flags)}")


def _solution(graded: "Graded") -> None:
    _require_graded("solution", graded)
    if graded.errors:
        cell, error = graded.errors[0]
        raise Refusal(f"in the students' copy, even when solved, {cell.label} stops with {error}")
    for key, question in graded.result.questions.items():
        if key in graded.causes and (graded.causes[key] or question.score != question.points):
            raise Refusal(f"the solution fails {question.name}. {graded.causes[key]}")


def _blank(graded: "Graded") -> None:
    _require_graded("blank copy", graded)
    for cell, error in graded.errors:
        if not cell.is_answer and not error.startswith("NotImplementedError"):
            raise Refusal(
                f"in the students' copy, {cell.label} stops with {error.rstrip('.')}. A given "
                "cell has to run before the answers are written."
            )
    for question in graded.result.questions.values():
        if question.score:
            raise Refusal(f"the blank copy earns marks for {question.name}.")
