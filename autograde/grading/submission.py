"""Grading one submission from start to finish. Local and Dask workers both call this."""

from autograde.assignment.cells import Unreadable
from autograde.errors import Refusal
from autograde.grading import faults, saved, scoring
from autograde.grading.answers import answer_digests, own_files
from autograde.grading.execution.stan_builds import boxes
from autograde.grading.job import Assignment, Submission, has_hand_marked_code
from autograde.grading.notebook import as_notebook
from autograde.grading.repair.choosing import choose
from autograde.grading.repair.rebuild import Repaired
from autograde.grading.result import Graded, Result
from autograde.grading.running import Outcome, run_notebook
from autograde.grading.secrecy import for_student


def grade_submission(assignment: Assignment, submission: Submission) -> Graded:
    """Never raises for anything in the submission."""
    try:
        return _grade(assignment, submission)
    except Unreadable as error:
        flag = f"Unreadable: {error}."
        return Graded(Result("unreadable", flags=[flag], notices=[flag]))
    except Refusal:
        raise
    except Exception as error:
        flag = f"The grader failed with {type(error).__name__}: {error}"
        return Graded(Result("ungraded", flags=[flag]))


def _grade(assignment: Assignment, submission: Submission) -> Graded:
    chosen, flags = choose(assignment.notebooks, submission)
    graded = Graded(Result("graded", flags=list(flags), notices=list(flags)))
    for name, work in chosen.items():
        files = _files(assignment, submission, work.folder)
        with boxes(assignment) as new_box:
            outcomes = run_notebook(name, work.cells, assignment, files, work.folder, new_box)
        if has_hand_marked_code(work.cells) and work.file:
            outcomes, notes = saved.with_saved_outputs(outcomes, submission.files[work.file])
            work.flags += notes
        beside = {file.removeprefix(f"{work.folder}/"): data for file, data in files.items()}
        _add(graded, assignment, name, work, faults.with_crashes(outcomes, work), beside)
        own = own_files(submission, work, assignment.files)
        graded.result.answers |= answer_digests(name, work, assignment.notebooks[name], own)
    return graded


def _files(assignment: Assignment, submission: Submission, folder: str) -> dict[str, bytes]:
    """The student's own, with the instructor's in place of any of the same name by the notebook."""
    files = dict(submission.files)
    for name, content in assignment.files.items():
        beside = f"{folder}/{name}".lstrip("/")
        if name not in assignment.student_files or beside not in files:
            files[beside] = content
    return files


def _add(
    graded: Graded,
    assignment: Assignment,
    notebook: str,
    work: Repaired,
    outcomes: list[Outcome],
    files: dict[str, bytes],
) -> None:
    result, public = graded.result, list(map(for_student, outcomes))
    result.repairs += work.repairs
    result.flags += work.flags
    result.notices += work.flags
    for outcome, shown in zip(outcomes, public, strict=True):
        cell, obstacles = outcome.cell, scoring.obstacles(outcome)
        key = f"{notebook}/{cell.name}"
        result.hit_a_limit |= bool(obstacles)
        result.flags += obstacles + scoring.doubts(outcome)
        result.notices += scoring.obstacles(shown)
        if cell.is_test:
            question = scoring.score_test(shown)
            result.questions[key] = faults.described(question, outcome, assignment.checks)
            graded.causes[key] = scoring.cause(outcome)
            continue
        if cell.is_scored:
            result.questions[key] = scoring.score_by_hand(shown, cell.name in work.answers)
        if cell.is_answer and cell.name not in work.answers:
            result.unanswered.append(key)
        if (outcome.error or outcome.lost) and not cell.may_raise:
            graded.errors.append((cell, outcome.error or f"an error: it {outcome.lost}"))
    graded.notebooks[notebook] = as_notebook(outcomes, public, files)
