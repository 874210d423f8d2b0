"""Deciding which of a student's files is their work on each released notebook."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from autograde.assignment.cells import Cell, Unreadable, is_notebook, read_cells
from autograde.grading.job import Submission
from autograde.grading.repair.matching import resemblance
from autograde.grading.repair.rebuild import Repaired, repair

BELONGS, FAMILIAR = 1 / 3, 1 / 2  # shares of the release that a notebook must have


@dataclass
class Candidate:
    file: str
    likeness: float
    repaired: Repaired


def choose(
    notebooks: dict[str, list[Cell]], submission: Submission
) -> tuple[dict[str, Repaired], list[str]]:
    """The repaired work for each released notebook, and what else deserves a look.

    Raises Unreadable if work may be in a file that cannot be read.
    """
    faults = [f"{file} {why}" for file, why in submission.refused.items() if is_notebook(file)]
    flags = [f"{file} {why}." for file, why in submission.refused.items() if not is_notebook(file)]
    strangers = []
    candidates: dict[str, list[Candidate]] = {}
    for file in sorted(filter(is_notebook, submission.files)):
        try:
            cells = read_cells(submission.files[file])
        except Unreadable as error:
            faults.append(f"{file} {error}")
            continue
        likeness = {name: resemblance(cells, released) for name, released in notebooks.items()}
        fit = {name: sum(shares) for name, shares in likeness.items()}
        for name in notebooks:
            if file == f"{name}.ipynb":
                fit[name] += BELONGS
        name = max(fit, key=lambda name: fit[name])
        if max(likeness[name]) < BELONGS:
            strangers.append(f"{file} is not this assignment's notebook")
        else:
            repaired = repair(cells, notebooks[name])
            candidates.setdefault(name, []).append(Candidate(file, likeness[name][0], repaired))

    chosen = {name: _best(name, found) for name, found in candidates.items()}
    all_worked = all(name in chosen and chosen[name].answers for name in notebooks)
    if not chosen or (faults and not all_worked):
        others = ", ".join(PurePosixPath(file).name for file in list(submission.files)[:5])
        nothing = f"there is no notebook, only {others}" if others else "there is no notebook"
        raise Unreadable("; ".join(faults + strangers) or nothing)
    for name, released in notebooks.items():
        if name not in chosen:
            faults.append(f"{name}.ipynb was not handed in")
            chosen[name] = Repaired(repair(released, released).cells)
    if not all_worked:
        faults += strangers
    return {name: chosen[name] for name in notebooks}, flags + [f"{text}." for text in faults]


def _best(name: str, found: list[Candidate]) -> Repaired:
    best = max(found, key=lambda c: (len(c.repaired.answers), c.file == f"{name}.ipynb"))
    work = best.repaired
    work.file = best.file
    rivals = [c.file for c in found if not c.repaired.answers.items() <= work.answers.items()]
    if rivals:
        work.flags.append(f"{best.file} was graded, but {' and '.join(rivals)} has other answers.")
    if best.file != f"{name}.ipynb":
        work.repairs.insert(0, f"{best.file} was graded as {name}.ipynb.")
    if best.likeness < FAMILIAR:
        work.flags.append(f"{best.file} is very unlike the released notebook.")
    if not work.answers and any(cell.is_answer for cell in work.cells):
        work.flags.append(f"{best.file} has no answers. It may be the wrong copy.")
    return work
