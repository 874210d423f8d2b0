"""One assignment: finding it, working out what students get, verifying it and freezing it."""

from autograde.assignment.given import given

__all__ = ["given"]
