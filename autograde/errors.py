"""The error for anything that the person at the command line can put right."""


class Refusal(Exception):
    """Its message is one line that names the cause. Nothing has been changed."""


def printable(line: str) -> str:
    """Names and errors come from students, so nothing in them may steer a terminal."""
    return "".join(c if c.isprintable() else " " for c in line)
