"""Edits that make an answer pass, and whether to believe that they show its mistake."""

from dataclasses import dataclass, replace

from autograde.selfcheck.program import Program
from autograde.selfcheck.source import Edit
from autograde.selfcheck.trials import CERTAIN

# The dearest edit to believe, by the number of edits and whether the result is exact. Many odd
# edits give a result that is near, and many odd pairs amount to the right formula.
DEAREST = {(1, True): float("inf"), (1, False): 6, (2, True): 7, (2, False): 4}
COMPENSATE = {"sign", "wrong_order", "complement", "inverted", "fixed_number"}  # for another edit
DESTROYS = {"extra_term", "wrong_number", "off_by_one", "wrong_part"}  # may clear room for a graft
CLEARS = (COMPENSATE | DESTROYS) - {"off_by_one"}  # that one is too common a slip to doubt
# Edits that can make up for a wrong term by changing a sound one.
ALGEBRA = {
    *("complement", "inverted", "off_by_one", "sign", "wrong_operator", "wrong_function"),
    *("wrong_order", "argument_order"),
    *("not_normalised", "sum_missing", "mean_missing", "square_missing", "root_missing"),
}


@dataclass(frozen=True)
class Repair:
    edits: list[tuple[Edit, Program]]  # each with the code that it was made to
    text: str
    evidence: float

    @property
    def may_cancel(self) -> bool:
        """Whether one change may only be getting rid of a part that the other then supplies."""
        lines = {program.source.line_at(edit.place[0]) for edit, program in self.edits}
        supplies = len(self.edits) == 2 and bool(self.kinds & {"missing_term", "not_normalised"})
        return supplies and (len(lines) == 1 or "extra_term" in self.kinds)

    @property
    def is_far_fetched(self) -> bool:
        """Whether a graft, if there is one with a name, would be the better account."""
        return self.may_cancel or (self.kinds == {"off_by_one"} and self.cost > 7)

    @property
    def kinds(self) -> set[str]:
        return {edit.mistake for edit, _ in self.edits}

    def is_credible(self, is_random: bool) -> bool:
        """Whether passing tells of the student's mistake, and is not luck or algebra."""
        is_exact = self.evidence >= CERTAIN
        dearest = max((edit.cost for edit, _ in self.edits if not edit.is_graft), default=0)
        if dearest > DEAREST[len(self.edits), is_exact and not is_random]:
            return False
        grafts = [edit.cost for edit, _ in self.edits if edit.is_graft]
        slips = {edit.mistake for edit, _ in self.edits if not edit.is_graft}
        if (grafts and slips & CLEARS) or (len(grafts) == 2 and max(grafts) > 7):
            return False
        if len(self.edits) == 2 and self.second_alone is None:  # both change the same text
            second = self.edits[1][0]
            is_replaced = second.is_graft and second.mistake != "missing_term"
            if is_replaced or not is_exact or self.kinds & COMPENSATE:
                return False
        return self.evidence >= self.cost and self.kinds != {"sign", "log_missing"}

    @property
    def second_alone(self) -> Edit | None:
        (first, before), (second, after) = self.edits
        return second if after is before else _moved_back(second, first)

    @property
    def merit(self) -> float:
        return min(self.evidence, CERTAIN) - 2 * self.cost

    @property
    def cost(self) -> float:
        return sum(max(edit.cost, 4) for edit, _ in self.edits)


def _moved_back(second: Edit, first: Edit) -> Edit | None:
    """The second edit as an edit of the code before the first, if the two do not meet."""
    changes = []
    for (start, end), new in second.changes:
        shift = 0
        for (a, b), text in sorted(first.changes):
            if a + shift + len(text) <= start:
                shift += len(text) - (b - a)
            elif a + shift < end:
                return None
        changes.append(((start - shift, end - shift), new))
    return replace(second, changes=tuple(changes), place=changes[0][0])
