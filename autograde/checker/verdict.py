"""What a check concludes."""

from dataclasses import dataclass, field, replace
from typing import Literal

# recorded: the answer is there, but is judged only in grading.
# unjudged: the checker could not decide, through no fault of the answer.
State = Literal["passed", "failed", "unattempted", "recorded", "unjudged"]


@dataclass(frozen=True)
class Verdict:
    state: State
    message: str  # inline Markdown
    mistake: str | None = None
    details: dict[str, str] = field(default_factory=dict)  # plain text under each label
    picture: str = ""  # SVG
    gist: str = ""  # the message with nothing in it that came from the inputs or the results
    line: int | None = None  # of the answer cell, from 1, if the fault is located
    credit: float = 0  # the share of the points that the answer earns
    edit: str = ""  # inline Markdown: the change that mends the answer. Only lessons give one
    notes: list[str] = field(default_factory=list)  # what it says that holds whatever the cause

    @property
    def passed(self) -> bool:
        return self.state == "passed"

    def then(self, more: "Verdict | None") -> "Verdict":
        """With the words of another after its own."""
        if more is None:
            return self
        message, gist = f"{self.message} {more.message}", f"{self.gist} {more.gist}".strip()
        return replace(self, message=message, gist=gist, notes=[*self.notes, *more.notes])

    @property
    def in_full(self) -> str:
        return " ".join([self.message, *(f"{key}: {text}" for key, text in self.details.items())])


def fact(gist: str, message: str = "", mistake: str | None = None) -> Verdict:
    """A failure whose words are still worth saying once the cause is found."""
    return replace(failed(gist, message, mistake), notes=[message or gist])


def failed(gist: str, message: str = "", mistake: str | None = None) -> Verdict:
    """`gist` is fixed text. `message` takes its place wherever the inputs are no secret."""
    return Verdict("failed", message or gist, mistake, gist=gist)
