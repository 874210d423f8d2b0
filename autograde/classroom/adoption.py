"""Taking over releases and marks that have no snapshot or record: nbgrader's, and format 1's."""

import contextlib

from autograde.assignment import declarations
from autograde.assignment.cells import Unreadable, is_notebook
from autograde.assignment.declarations import ANSWER_CELLS, FILE
from autograde.assignment.digests import digest
from autograde.assignment.freezing import declarations_for, with_the_rest
from autograde.assignment.parts import find_parts
from autograde.assignment.snapshot import Release
from autograde.checker import withheld
from autograde.classroom import format_1
from autograde.classroom.adapter.gradebook import Rows
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.record import Record
from autograde.grading.answers import answer_digests, own_files
from autograde.grading.job import Submission
from autograde.grading.repair.choosing import choose
from autograde.grading.result import Result


def release_from(
    folder: ClassFolder,
    name: str,
    handout: dict[str, bytes],
    sources: dict[str, dict[str, str]],
    was_withheld: bool,
) -> Release:
    files = folder.files("source", name) | folder.files("release", name)
    sent = folder.exchange and (folder.exchange / "outbound" / name / withheld.FILE).exists()
    checks = Release(name, handout, sources, []).checks
    release = Release(
        name,
        handout,
        sources,
        declarations_for(checks, _own_declarations(folder, name), files),
        withheld=was_withheld or withheld.FILE in handout or bool(sent),
    )
    return with_the_rest(release, files)


def _own_declarations(folder: ClassFolder, name: str) -> str:
    """Those that were handed out, or the draft's if they were withheld."""
    for step in ("release", "source"):
        text = declarations.text_in(folder.path(step, name))
        if text and ANSWER_CELLS not in text:
            with declarations.blaming(FILE):
                return declarations.standing_alone(text, find_parts(folder.path("source", name)))
    return ""


def answers_as_marked(ledger: Ledger, student: str) -> dict[str, str]:
    """The digests of the answers in `autograded/`, which is what a marker has seen."""
    files = ledger.folder.files("autograded", ledger.name, student)
    notebooks = {name: path.read_bytes() for name, path in files.items() if is_notebook(name)}
    handed_in = load_submission(ledger.folder, ledger.name, student).files
    others = {name: content for name, content in handed_in.items() if not is_notebook(name)}
    return _answers(ledger.release, Submission(student, notebooks | others))


def _answers(release: Release, submission: Submission) -> dict[str, str]:
    found: dict[str, str] = {}
    with contextlib.suppress(Unreadable):
        for name, work in choose(release.notebooks, submission)[0].items():
            own = own_files(submission, work, release.files)
            found |= answer_digests(name, work, release.notebooks[name], own)
    return found


def take_results(ledger: Ledger) -> None:
    """Make records of the gradebook's marks and extensions, and of any results of format 1."""
    current = format_1.current_digests(ledger)
    for student, (record, rows) in ledger.records().items():
        grading = format_1.read(ledger, student)
        if grading and _is_in_gradebook(grading.result, rows):
            _take_grading(ledger, student, record, grading, grading.assignment in current)
        ledger.save(student, record, rows)


def _is_in_gradebook(result: Result, rows: Rows) -> bool:
    return all(
        key in rows.grades and rows.grades[key].auto_score == question.score
        for key, question in result.questions.items()
    )


def _take_grading(
    ledger: Ledger, student: str, record: Record, grading: format_1.Grading, is_current: bool
) -> None:
    result = grading.result
    if result.status == "graded":
        submission = load_submission(ledger.folder, ledger.name, student)
        if digest(submission) == grading.submission:
            result.answers = _answers(ledger.release, submission)
        else:
            result.answers = answers_as_marked(ledger, student)
    record.tie_marks_to(result.answers)
    release = ledger.release.digest if is_current else "an earlier one"
    record.regrade(result, grading.submission, release, "")
    record.ran = grading.ran
    record.reported = ledger.standing(student, record, ledger.time(student)).tally
