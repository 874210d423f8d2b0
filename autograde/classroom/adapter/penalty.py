"""The late policy as an nbgrader plugin, so that a class can configure or replace it."""

from nbgrader.plugins import LateSubmissionPlugin
from traitlets import Float

from autograde.classroom.marks.late import share_lost


class DailyPenalty(LateSubmissionPlugin):  # type: ignore[misc]
    percent_per_day = Float(0, min=0, max=100, help="Of the score, for each day begun.").tag(
        config=True
    )
    grace_minutes = Float(15, min=0, help="Work this late counts as on time.").tag(config=True)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        return score * share_lost(total_seconds_late, self.percent_per_day, self.grace_minutes)
