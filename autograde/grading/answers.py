"""What counts as "the answer" that a marker's mark or comment is given for."""

from collections.abc import Container
from itertools import takewhile

from autograde.assignment.cells import Cell, is_notebook
from autograde.assignment.digests import digest
from autograde.assignment.mentions import asked_for, inputs, links, named_in
from autograde.assignment.names import answers_to, names
from autograde.assignment.slicing import needed_for
from autograde.grading import pictures
from autograde.grading.job import Submission, is_project
from autograde.grading.repair.rebuild import Repaired


def answer_digests(
    notebook: str, work: Repaired, released: list[Cell], files: dict[str, bytes]
) -> dict[str, str]:
    """For each cell of a repaired notebook that can take a mark or a comment.

    Each changes with that answer, the student's code that it calls and those of their own `files`
    that it uses, but not with other answers, the tests, the given cells' text or spacing. In a
    project, the cells that they added under an answer are part of it.
    """
    cells, blank = work.cells, {(c.name, c.source) for c in released if c.is_answer}
    as_given = {cell.source for cell in released if not cell.is_answer}

    def is_own(cell: Cell) -> bool:
        return cell.is_answer or not (cell.name or cell.source in as_given)

    def content(chosen: list[Cell], above: list[Cell]) -> str:
        code = [cell for cell in chosen if cell.kind == "code"]
        needs = (name for cell in code for name in names(cell.source).reads)
        helpers = (c.source for c in above if c.kind == "code" and is_own(c) and c not in chosen)
        texts = [(_without_spacing(cell), cell.attachments) for cell in chosen]
        called = needed_for(needs, helpers)
        used = [line for line in called.splitlines() if not _is_import(line)]
        elsewhere = [
            work.answers.get(c.name, "").split() for c in chosen if (c.name, c.source) in blank
        ]
        asked = "\n".join([*map(asked_for, chosen), inputs(called)]) if files else ""
        linked = (line for c in chosen if c.kind != "code" for line in links(c.source).splitlines())
        shown = filter(None, (pictures.find(link, files) for link in linked))
        uses = dict.fromkeys([*named_in(asked, files), *shown])
        return digest([texts, used, elsewhere, [files[file] for file in uses]])[:16]

    found = {}
    for position, cell in enumerate(cells):
        if cell.is_test:
            found[cell.name] = content(answers_to(cell, cells), cells[:position])
        elif cell.is_answer:
            below = cells[position + 1 :] if is_project(released) else []
            added = takewhile(lambda later: is_own(later) and not later.name, below)
            worked = [cell, *(later for later in added if later.source.strip())]
            found[cell.name] = content(worked, cells[:position])
        elif cell.is_scored:  # a task: the work under it, or else all of the student's
            under = takewhile(lambda later: not later.is_scored, cells[position + 1 :])
            found[cell.name] = content(
                list(filter(is_own, under)) or list(filter(is_own, cells)), []
            )
    return {f"{notebook}/{name}": value for name, value in found.items()}


def own_files(submission: Submission, work: Repaired, given: Container[str]) -> dict[str, bytes]:
    """The student's files by their paths from the notebook, without those that they were given."""
    files = {
        f.removeprefix(f"{work.folder}/"): data for f, data in sorted(submission.files.items())
    }
    return {f: data for f, data in files.items() if f not in given and not is_notebook(f)}


def _without_spacing(cell: Cell) -> list[str]:
    if cell.kind != "code":
        return cell.source.split()
    return [line.rstrip() for line in cell.source.splitlines() if line.strip()]


def _is_import(line: str) -> bool:
    return line.startswith(("import ", "from "))
