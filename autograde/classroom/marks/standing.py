"""What a student's record comes to: a score for each question, a status and a late penalty."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from autograde.classroom.folder import ClassFolder
from autograde.classroom.marks.record import BLANK, Item, Record, Tally
from autograde.errors import Refusal
from autograde.grading.result import Question

Penalty = Callable[[float], float]  # what lateness takes from a notebook's score


@dataclass(frozen=True)
class Mark:
    notebook: str
    name: str
    label: str  # the name, with the notebook's too if there are several
    points: float
    score: float | None = None
    waiting: bool = False  # for a marker
    message: str = ""
    mistake: str | None = None  # it stays, whatever credit a marker gives
    automatic: float | None = None  # the grader's own score
    crashed: bool = False
    ticked: tuple[Item, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.notebook}/{self.name}"

    @property
    def is_reversed(self) -> bool:
        """Whether a marker's score contradicts what the grader said."""
        if self.automatic is None or self.score is None:
            return self.score is not None
        if self.mistake == BLANK:
            return self.score > 0
        return (self.score >= self.points) != (self.automatic >= self.points)


@dataclass
class Standing:
    student: str
    name: str
    status: str  # graded, unmarked, unreadable, ungraded or missing
    marks: list[Mark]
    comments: dict[str, str] = field(default_factory=dict)  # by the cell's key
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    seconds_late: float | None = 0  # None: there is a deadline, but no known time
    penalties: dict[str, float] = field(default_factory=dict)  # by notebook
    ran: dict[str, str] = field(default_factory=dict)  # digests of the notebooks as run

    @property
    def penalty(self) -> float:
        return sum(self.penalties.values())

    @property
    def score(self) -> float | None:
        if self.status not in ("graded", "unmarked"):
            return None
        return sum(mark.score or 0 for mark in self.marks) - self.penalty

    @property
    def max_score(self) -> float:
        return sum(mark.points for mark in self.marks)

    @property
    def tally(self) -> Tally:
        scores = {} if self.score is None else {mark.label: mark.score for mark in self.marks}
        return Tally(self.status, self.score, self.max_score, scores, self.penalty)


def marks_of(questions: dict[str, Question], record: Record) -> list[Mark]:
    several = len({key.partition("/")[0] for key in questions}) > 1
    marks = []
    for key, question in questions.items():
        hand = record.hand_mark(key)
        score = question.score if hand.score is None else hand.score
        marks.append(
            Mark(
                key.partition("/")[0],
                question.name,
                key if several else question.name,
                question.points,
                None if score is None else score + (hand.extra or 0),
                record.result.status == "graded" and (score is None or hand.in_doubt),
                question.message,
                question.mistake,
                question.score,
                question.crashed,
                hand.ticked,
            )
        )
    return marks


def standing(
    student: str, name: str, record: Record, blank: dict[str, Question], penalty: Penalty
) -> Standing:
    """`blank` has the released questions, which are listed when there is no result."""
    result = record.result
    found = Standing(student, name, result.status, marks_of(blank, Record()))
    found.repairs, found.flags, found.notices = result.repairs, list(result.flags), result.notices
    if result.status != "graded":
        return found
    found.ran, found.marks = record.ran, marks_of(result.questions, record)
    found.status = "unmarked" if any(mark.waiting for mark in found.marks) else "graded"
    found.comments = {
        key: text for key in result.answers if (text := record.hand_mark(key).comment)
    }
    scores: dict[str, float] = defaultdict(float)
    for mark in found.marks:
        scores[mark.notebook] += mark.score or 0
        if (earlier := record.set_aside(mark.key)) is not None:
            found.flags.append(
                f"{mark.label} was marked by hand, and its answer has changed since. "
                f"That mark, {earlier:g}, no longer counts."
            )
        elif record.hand_mark(mark.key).in_doubt:
            found.flags.append(f"{mark.label} has a mark by hand that awaits a marker's check.")
    found.penalties = {part: max(0, min(penalty(score), score)) for part, score in scores.items()}
    return found


def outstanding(standings: list[Standing]) -> list[str]:
    """What an instructor should know before marks go out, a line for each kind."""
    notes = {
        "unmarked": "with answers still to mark, whose scores are not final",
        "ungraded": "not graded yet, with no score (run `bayes-course grade`)",
        "unreadable": "unreadable, with no score",
        "missing": "with nothing handed in, and no score",
    }
    groups = {note: [s for s in standings if s.status == status] for status, note in notes.items()}
    groups["with a late penalty"] = [s for s in standings if s.penalty]
    groups["with no known time of hand-in, so not penalised"] = [
        s for s in standings if s.seconds_late is None
    ]
    lines = [
        f"{len(group)} {note}: {some([s.student for s in group])}"
        for note, group in groups.items()
        if group
    ]
    if waiting := dict.fromkeys(mark.label for s in standings for mark in s.marks if mark.waiting):
        lines.insert(1, f"Still unmarked: {', '.join(waiting)}. Run `bayes-course mark`.")
    return lines


def not_collected(name: str) -> Refusal:
    return Refusal(f"No one has handed in {name}. Run `bayes-course collect {name}` first.")


def not_graded(folder: ClassFolder, name: str) -> Refusal:
    if not folder.students(name):
        return not_collected(name)
    return Refusal(
        f"Nothing of {name} is graded as it now stands. Run `bayes-course grade {name}`."
    )


def number(value: float | None, otherwise: str = "") -> str:
    return otherwise if value is None else f"{round(value, 2):g}"


def some(names: list[str], most: int = 12) -> str:
    return "; ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
