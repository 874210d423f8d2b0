"""Making a release from an author's folder."""

import dataclasses
import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from autograde.assignment import catalog, declarations, handout, mentions
from autograde.assignment.cells import Cell, read_cells
from autograde.assignment.declarations import FILE, Declarations
from autograde.assignment.digests import digest
from autograde.assignment.names import names
from autograde.assignment.slicing import needed_for
from autograde.assignment.snapshot import Release
from autograde.checker import plain, withheld
from autograde.errors import Refusal
from course.files import PACKAGES


@dataclass(frozen=True)
class Generated:
    """One notebook, after nbgrader has made its student version."""

    solution: bytes
    student: bytes
    sources: dict[str, str]  # of its labelled cells, with their hidden parts


@functools.cache
def grader_digest() -> str:
    """Changes with any upgrade that could change a mark."""
    parts = ("course", "autograde/checker", "autograde/grading")
    return digest(
        [path.read_bytes() for part in parts for path in sorted((PACKAGES / part).rglob("*.py"))]
    )


def declarations_for(checks: list[str], own: str, files: dict[str, Path]) -> list[Declarations]:
    """The author's own, then each shipped assignment's that a check comes from."""
    found = [Declarations(own, mentions.needed_by(own, files))] if own else []
    with declarations.blaming(FILE):
        ids = [name for one in found for name in one.load().exercises]
    try:
        homes = {catalog.home_of(name, ids) for name in checks if name not in ids}
    except catalog.UnknownExercise as error:
        raise Refusal(str(error)) from None
    return found + [Declarations(catalog.source(home)) for home in sorted(homes)]


def freeze(
    name: str,
    notebooks: dict[str, Generated],
    own: str,
    files: dict[str, Path],
    is_withheld: bool,
    seed: Callable[[str], int],
) -> Release:
    """`own` is the author's declarations, and `files` are all the others in their folder."""
    bare = Release(
        name,
        handout={f"{part}.ipynb": made.student for part, made in notebooks.items()},
        sources={part: made.sources for part, made in notebooks.items()},
        declarations=[],
        solutions={f"{part}.ipynb": made.solution for part, made in notebooks.items()},
        withheld=is_withheld,
        partial_credit=True,
        grader=grader_digest(),
    )
    release = dataclasses.replace(bare, declarations=declarations_for(bare.checks, own, files))

    ours = {}
    if own and (code := handout.given_code(own, release.cells, is_withheld)):
        ours[f"{handout.GIVEN_CODE}.py"] = code
    if own and not is_withheld and not _is_shipped(name, release.declarations[0]):
        ours[FILE] = handout.self_checks(own, release.declarations[0].load())
    visible = "\n".join(
        [*map(mentions.asked_for, release.cells), *map(mentions.inputs, ours.values())]
    )
    if is_withheld:
        ours[withheld.FILE] = _outlines(release, seed)

    # Students need the data that the solution reads, even if the task does not name it.
    used = "\n".join(mentions.inputs(c.source) for c in _model_answers(release) if c.kind == "code")
    public = _without_secrets(release, files, f"{visible}\n{used}")
    data = {file: path for file, path in public.items() if not file.endswith(mentions.CODE)}
    out = mentions.needed_by(visible, public) | mentions.needed_by(used, data)
    out |= bare.handout | {file: text.encode() for file, text in ours.items()}
    return with_the_rest(dataclasses.replace(release, handout=out), files)


def with_the_rest(release: Release, files: dict[str, Path]) -> Release:
    """With the author's files that its cells name, but that it does not hand out."""
    visible = "\n".join(map(mentions.asked_for, release.cells))
    left = {name: path for name, path in files.items() if name not in release.handout}
    kept = mentions.needed_by(visible, _without_secrets(release, left, visible))
    hidden = mentions.needed_by(_tests(release), _without_results(release, left))
    hidden = {name: content for name, content in hidden.items() if name not in kept}
    return dataclasses.replace(release, kept_files=kept, hidden_files=hidden)


def with_earlier_imports(release: Release, last: Release | None) -> Release:
    """Work on an earlier release imports what that gave, which this one may no longer give."""
    file = f"{handout.GIVEN_CODE}.py"
    before, now = (one.files.get(file, b"").decode() if one else "" for one in (last, release))
    if not (gone := names(before).defines - names(now).defines):
        return release
    both = {file: f"{needed_for(sorted(gone), [before])}{now}".encode()}
    return dataclasses.replace(release, kept_files=release.kept_files | both)


def _is_shipped(name: str, own: Declarations) -> bool:
    """Then a student's kernel finds them in the package, where they follow upgrades."""
    return name in catalog.assignments() and own.source == catalog.source(name) and not own.files


def _model_answers(release: Release) -> list[Cell]:
    return [c for content in release.solutions.values() for c in read_cells(content) if c.is_answer]


def _tests(release: Release) -> str:
    return "\n".join(mentions.inputs(cell.full_source) for cell in release.cells)


def _without_results(release: Release, files: dict[str, Path]) -> dict[str, Path]:
    """Running the model answers may have left their results in the folder."""
    written = "\n".join(mentions.outputs(cell.source) for cell in _model_answers(release))
    results = mentions.spelled_out(written, files)
    return {name: path for name, path in files.items() if name not in results}


def _without_secrets(release: Release, files: dict[str, Path], asked: str) -> dict[str, Path]:
    """No folder or pattern in `asked` reaches what a hidden test reads or a marking guide shows."""
    guides = (mentions.links(c.source) for c in _model_answers(release) if c.kind != "code")
    secret = set(mentions.spelled_out("\n".join([_tests(release), *guides]), files))
    secret -= set(mentions.spelled_out(asked, files))
    return {n: path for n, path in _without_results(release, files).items() if n not in secret}


def _outlines(release: Release, seed: Callable[[str], int]) -> str:
    outlines = {}
    for name in release.checks:
        with declarations.blaming(f"the declaration of {name}"):
            outlines[name] = withheld.outline(release.exercise(name), seed(name))
    return plain.dumps(outlines).decode()
