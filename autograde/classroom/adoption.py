"""Taking over releases and marks that have no snapshot or record: nbgrader's, and format 1's."""

import contextlib
import json
from typing import Any

from autograde.assignment import declarations
from autograde.assignment.cells import Unreadable, is_notebook, read_cells
from autograde.assignment.declarations import ANSWER_CELLS, FILE
from autograde.assignment.digests import digest
from autograde.assignment.freezing import declarations_for, with_the_rest
from autograde.assignment.parts import find_parts
from autograde.assignment.snapshot import Release
from autograde.checker import withheld
from autograde.classroom.folder import ClassFolder
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.record import Record
from autograde.grading.answers import answer_digests, own_files
from autograde.grading.job import Submission
from autograde.grading.repair.choosing import choose
from autograde.grading.result import Question, Result


def fit_together(handout: dict[str, bytes], sources: dict[str, dict[str, str]]) -> bool:
    """Whether the gradebook's tests are those of these notebooks."""
    try:
        cells = {name: read_cells(handout.get(f"{name}.ipynb", b"")) for name in sources}
    except Unreadable:
        return False
    return bool(cells) and all(c.name in sources[n] for n in cells for c in cells[n] if c.is_scored)


def release_from(
    folder: ClassFolder,
    name: str,
    handout: dict[str, bytes],
    sources: dict[str, dict[str, str]],
    was_withheld: bool,
) -> Release:
    """The declarations are those that were handed out, unless they were withheld."""
    files = folder.files("source", name) | folder.files("release", name)
    own = ""
    for text in (declarations.text_in(folder.path(step, name)) for step in ("source", "release")):
        own = text if text and ANSWER_CELLS not in text else own
    with declarations.blaming(FILE):
        own = own and declarations.standing_alone(own, find_parts(folder.path("source", name)))
    sent = folder.exchange and (folder.exchange / "outbound" / name / withheld.FILE).exists()
    checks = Release(name, handout, sources, []).checks
    release = Release(
        name,
        handout,
        sources,
        declarations_for(checks, own, files),
        withheld=was_withheld or withheld.FILE in handout or bool(sent),
    )
    return with_the_rest(release, files)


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
    """Make records of format 1's `results/<assignment>/<student>.json`, and of extensions."""
    current = _format_1_digests(ledger)
    for student, (record, rows) in ledger.records().items():
        file = ledger.folder.root / "results" / ledger.name / f"{student}.json"
        with contextlib.suppress(FileNotFoundError, ValueError):
            stored = json.loads(file.read_bytes())
            result = _result(stored["result"], ledger)
            scores = {
                key: rows.grades[key].auto_score for key in result.questions if key in rows.grades
            }
            if scores == {key: question.score for key, question in result.questions.items()}:
                _fill(record, result, stored, stored["assignment"] in current, ledger, student)
        ledger.save(student, record, rows)


def _fill(
    record: Record, result: Result, stored: Any, is_current: bool, ledger: Ledger, student: str
) -> None:
    submission = load_submission(ledger.folder, ledger.name, student)
    if result.status == "graded":
        unchanged = digest(submission) == stored["submission"]
        result.answers = (
            _answers(ledger.release, submission)
            if unchanged
            else answers_as_marked(ledger, student)
        )
    record.tie_marks_to(result.answers)
    release = ledger.release.digest if is_current else "an earlier one"
    record.regrade(result, stored["submission"], release, "")
    record.ran = stored["result"]["ran"]
    record.reported = ledger.standing(student, record, ledger.time(student)).tally


def _result(stored: Any, ledger: Ledger) -> Result:
    """Format 1's own messages and flags could quote grading's inputs, so students get neither."""
    questions = {}
    for key, blank in ledger.blank.items():
        if found := stored["questions"].get(key.partition("/")[0], {}).get(blank.name):
            message = found["message"] if found["mistake"] else ""
            questions[key] = Question(
                blank.name, blank.points, found["score"], message, found["mistake"]
            )
    notices = stored["flags"] if stored["status"] == "unreadable" else []
    return Result(
        stored["status"],
        questions,
        repairs=stored["repairs"],
        flags=stored["flags"],
        notices=notices,
    )


def _format_1_digests(ledger: Ledger) -> list[str]:
    """Format 1 graded from the draft, which either is still there or equalled the release."""
    notebooks, found = ledger.release.notebooks, []
    cells = [(c.kind, c.source, c.full_source, c.nbgrader) for n in notebooks.values() for c in n]
    if not (ledger.folder.root / "results" / ledger.name).exists():
        return []
    for step in ("source", "release"):
        own = declarations.text_in(ledger.folder.path(step, ledger.name))
        own = own or declarations.text_in(ledger.folder.path("source", ledger.name))
        ours = [withheld.FILE, FILE] if own else [withheld.FILE]
        files = {
            name: path.read_bytes()
            for name, path in ledger.folder.files(step, ledger.name).items()
            if not is_notebook(name) and name not in ours
        }
        found.append(digest([list(notebooks), cells, files, own]))
    return found
