"""Putting a grading's results into the records, and telling which marks have moved."""

from dataclasses import dataclass, field
from datetime import datetime

from autograde.assignment.digests import digest
from autograde.classroom.adapter.gradebook import Rows
from autograde.classroom.folder import write
from autograde.classroom.intake.submissions import load_submission
from autograde.classroom.marks import moves, tables
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.notebooks import as_run
from autograde.classroom.marks.record import Record, Tally
from autograde.classroom.marks.standing import Standing
from autograde.classroom.publish import feedback
from autograde.grading.job import Limits
from autograde.grading.result import Graded, Result


@dataclass
class Summary:
    name: str
    graded: int = 0
    unchanged: int = 0
    repaired: int = 0
    unmarked: int = 0
    failed: int = 0  # by a fault of the grader
    rubrics: list[str] = field(default_factory=list)  # how they followed a new marking guide
    moved: list[str] = field(default_factory=list)
    flagged: dict[str, list[str]] = field(default_factory=dict)

    def add(self, standing: Standing) -> None:
        self.repaired += bool(standing.repairs)
        self.unmarked += standing.status == "unmarked"
        self.failed += standing.status == "ungraded"
        if standing.flags:
            self.flagged[standing.student] = standing.flags

    def lines(self) -> list[str]:
        counts = f"{self.graded} graded, {self.unchanged} unchanged, {self.repaired} repaired"
        lines = [f"{counts}, {len(self.flagged)} need a look."]
        lines += [
            f"  {student}: {' '.join(flags)}" for student, flags in sorted(self.flagged.items())
        ]
        lines += self.rubrics
        lines.append(
            "Marks that moved, as logs/ also says:" if self.moved else "No earlier mark moved."
        )
        lines += [
            f"  {line}" for line in sorted(self.moved, key=lambda line: line.partition(": ")[0])
        ]
        if self.unmarked:
            lines.append(f"{self.unmarked} have answers to mark: `bayes-course mark {self.name}`")
        return lines


class Recorder:
    def __init__(self, ledger: Ledger, limits: Limits, force: bool) -> None:
        self.ledger, self.folder, self.name = ledger, ledger.folder, ledger.name
        self.notebooks, self.force = list(ledger.release.notebooks), force
        self.setting = ledger.release.digest, digest(limits)
        self.summary = Summary(self.name)

    def keep_unchanged(self, students: list[str]) -> list[str]:
        """Bring up to date those whose result stands. Returns the rest, who have to be run."""
        only = students[0] if len(students) == 1 else None
        saved = tables.load(self.ledger.db, self.ledger.sheet.id, only)
        same = [s for s in students if s in saved and self._stands(s, saved[s])]
        self.ledger.hold()  # only now, as a marker may be at work
        records = self.ledger.records(only)
        standings = [self._keep(student, *records[student]) for student in same]
        self.ledger.db.commit()
        for standing in standings:
            feedback.refresh(self.folder, self.name, self.notebooks, standing)
            self.summary.add(standing)
        return sorted(set(students) - set(same))

    def _stands(self, student: str, record: Record) -> bool:
        """If only a graded notebook is damaged, it is run again for its outputs alone."""
        if self._why_grade(record, digest(load_submission(self.folder, self.name, student))):
            return False
        return all(as_run(self.folder, self.name, student, name, record.ran) for name in record.ran)

    def _why_grade(self, record: Record, work: str) -> list[str]:
        reasons = record.why_grade(work, *self.setting)
        return ["--force was given"] if self.force and not reasons else reasons

    def _keep(self, student: str, record: Record, rows: Rows) -> Standing:
        self._catch_up(student, record, self.ledger.time(student))
        self.summary.unchanged += 1
        return self.ledger.save(student, record, rows)

    def store(self, student: str, work: str, graded: Graded) -> None:
        """`work` is the digest of the files that were graded."""
        record, rows = self.ledger.record(student)  # afresh, as a marker may be at work
        if record.by_hand and not record.release and not record.result.answers:
            from autograde.classroom import adoption

            record.tie_marks_to(adoption.answers_as_marked(self.ledger, student))
            self.ledger.save(student, record, rows)
            self.ledger.db.commit()  # before the notebook that told us is replaced
            record, rows = self.ledger.record(student)
        place = self.folder.path("autograded", self.name, student)
        for notebook in self.notebooks:
            if notebook in graded.notebooks:
                write(place / f"{notebook}.ipynb", graded.notebooks[notebook])
            else:
                (place / f"{notebook}.ipynb").unlink(missing_ok=True)
        feedback.copy_stamps(self.folder.path("submitted", self.name, student), place)
        record.ran = {
            name: digest(content) for name, content in graded.notebooks.items()
        } or record.ran
        if reasons := self._why_grade(record, work):
            self._regrade(student, record, rows, work, graded.result, reasons)
            standing = self.ledger.save(student, record, rows, flag=True)
            self.summary.graded += graded.result.status == "graded"
        else:
            standing = self._keep(student, record, rows)
        self.ledger.db.commit()
        feedback.save(self.folder, self.name, self.notebooks, standing)
        self.summary.add(standing)

    def withdraw(self, student: str) -> None:
        record, rows = self.ledger.record(student)
        if record.submission:
            self._regrade(
                student, record, rows, "", Result("ungraded"), ["the hand-in was removed"]
            )
            self.ledger.save(student, record, rows)
        self.ledger.db.commit()

    def _catch_up(self, student: str, record: Record, time: datetime | None) -> Tally:
        """Tell of what markers and deadlines have done since the last grading."""
        now = self.ledger.standing(student, record, time).tally
        if record.reported:
            self._tell(student, moves.between_gradings(record.reported, now))
        record.reported = now
        return now

    def _regrade(
        self,
        student: str,
        record: Record,
        rows: Rows,
        work: str,
        result: Result,
        reasons: list[str],
    ) -> None:
        is_first, earlier = record.reported is None, record.result
        before = self._catch_up(student, record, rows.work.timestamp if rows.work else None)
        record.regrade(result, work, *self.setting)
        for key, rubric in self.ledger.rubrics().items():
            rubric.settle(record, key)
        record.ran = record.ran if result.status == "graded" else {}
        record.reported = self.ledger.standing(student, record, self.ledger.time(student)).tally
        self._tell(student, moves.move(before, record.reported, reasons), aloud=not is_first)
        for line in moves.overruled(earlier, record):
            self._tell(student, line)

    def _tell(self, student: str, move: str | None, aloud: bool = True) -> None:
        if move:
            moves.log(self.folder, self.name, f"{student}: {move}")
        if move and aloud:
            self.summary.moved.append(f"{student}: {move}")
