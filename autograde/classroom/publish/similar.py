"""The list of hand-ins that are alike."""

from pathlib import Path

from autograde.classroom import snapshots
from autograde.classroom.folder import ClassFolder, write
from autograde.classroom.marks.similarity import handed_in, matching, solutions
from autograde.classroom.marks.standing import not_collected, some
from autograde.classroom.publish.export import as_csv, require_csv


def similar(folder: ClassFolder, name: str, to: Path) -> list[str]:
    require_csv(to)
    with snapshots.opened(folder, name, only_reading=True) as ledger:
        if not (records := ledger.current()):
            raise not_collected(name)
        answers = handed_in.answers(ledger, records)
        pairs = matching.find(answers, solutions.known(ledger))
    rows = [(p.student, p.other or "solution", "; ".join(p.questions), p.score) for p in pairs]
    write(to, as_csv([("student_id", "other_id", "questions", "score"), *rows]))
    solved = sum(not pair.other for pair in pairs)
    lines = [
        f"Wrote {to}. Among {len(answers)} hand-ins, pairs that are alike: {len(pairs) - solved}. "
        f"Like the solution: {solved}."
    ]
    if unread := [student for student in records if student not in answers]:
        lines.append(f"Unreadable, so not compared: {some(unread)}")
    if pairs:
        lines.append(f"No mark has changed. `bayes-course report {name}` shows them side by side.")
    return lines
