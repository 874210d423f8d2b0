"""Rebuilding a student's notebook on the released one, with all of their work kept."""

import dataclasses
from dataclasses import dataclass, field

from autograde.assignment.cells import CHECK_LINE, Cell
from autograde.assignment.names import additions, names
from autograde.grading.repair.definitions import with_definitions
from autograde.grading.repair.matching import answer_names, match, squeeze, untouched
from autograde.grading.repair.splits import rejoin


@dataclass
class Repaired:
    """Each labelled cell of the release stands once in `cells`, with the release's label."""

    cells: list[Cell] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # the text of each one attempted
    file: str = ""  # the notebook's path among the student's files, if they handed it in

    @property
    def folder(self) -> str:
        return self.file.rpartition("/")[0]


def _own(cell: Cell) -> Cell:
    return Cell(cell.kind, cell.source, attachments=cell.attachments, may_raise=cell.may_raise)


def repair(submitted: list[Cell], released: list[Cell]) -> Repaired:
    out = Repaired()
    cells = rejoin([_without_tests(cell, released) for cell in submitted])
    if len(cells) < len(submitted):
        out.repairs.append("Code that was split across cells was joined again.")
    places = match(cells, released)
    _notice_second_versions(cells, places, released, out)
    if any(cell.name for cell in released) and not any(cell.name for cell in cells):
        out.repairs.append("The cells had lost their labels, and were matched by their content.")
    found = [place for place in places if place is not None]
    if found != sorted(found):
        out.repairs.append("Cells that had been moved were put back in the released order.")
    _rebuild(cells, places, released, out)
    _notice_stray_answers(cells, places, released, out)
    return out


def _rebuild(
    cells: list[Cell], places: list[int | None], released: list[Cell], out: Repaired
) -> None:
    # A loose cell stays under the released cell that it followed.
    groups: dict[int, list[tuple[Cell, bool]]] = {}
    above = -1
    for cell, place in zip(cells, places, strict=True):
        above = above if place is None else place
        groups.setdefault(above, []).append((cell, place is not None))

    out.cells = [_own(cell) for cell, _ in groups.get(-1, [])]
    expected, spare = list[Cell](), list[Cell]()
    for position, original in enumerate(released):
        group = groups.get(position, [])
        pieces = [cell for cell, is_piece in group if is_piece]
        if original.is_answer:
            kept = _answer(pieces, original, out)
        elif original.is_locked:
            kept = _locked(pieces, original, out)
            edits = [additions(p.source, original.source) for p in pieces if p.kind == "code"]
            added = [Cell("code", edit) for edit in edits if edit]
            if original.is_test:  # it runs only if it is needed, as it may disturb later tests
                spare += added
            else:
                kept[0] += added
        else:
            kept = [[_own(piece)] for piece in pieces]
            if not pieces and original.kind == "code":
                spare.append(_own(original))
        expected += [cell for replacement in kept for cell in replacement]
        replacements = iter(kept)
        if not pieces:
            out.cells += next(replacements, [])
        for cell, is_piece in group:
            out.cells += next(replacements, []) if is_piece else [_own(cell)]
    supplied = with_definitions(out.cells, expected, spare)
    if len(supplied) > len(out.cells):
        out.repairs.append("A definition that was deleted, or comes too late, was copied in.")
    out.cells = supplied


def _without_tests(cell: Cell, released: list[Cell]) -> Cell:
    """A test that was merged into another cell runs as released, and not a second time."""
    for test in (test for test in released if test.is_test and test.source.strip()):
        if cell.kind == "code" and cell.source.strip().endswith(f"\n{test.source.strip()}"):
            source = cell.source.rstrip().removesuffix(test.source.strip())
            cell = (
                Cell("code", source)
                if cell.name == test.name
                else dataclasses.replace(cell, source=source)
            )
    return cell


def _notice_second_versions(
    cells: list[Cell], places: list[int | None], released: list[Cell], out: Repaired
) -> None:
    for name, position in answer_names(released).items():
        label = released[position].name
        pairs = list(zip(cells, places, strict=True))
        graded = {squeeze(cell.source) for cell, place in pairs if place == position}
        copies = (cell for cell, place in pairs if place is None and cell.name == label)
        if any(name in names(c.source).defines and squeeze(c.source) not in graded for c in copies):
            out.flags.append(f"There are two versions of {label}. The one by its test was graded.")


def _answer(pieces: list[Cell], original: Cell, out: Repaired) -> list[list[Cell]]:
    """What takes the place of each piece."""
    worked = [piece for piece in pieces if not untouched(piece, original)]
    if original.kind == "code":  # beside a code cell, a raw one is a version that was switched off
        worked = [piece for piece in worked if piece.kind == "code"] or worked
    if not pieces and not original.is_scored:
        out.flags.append(f"The cell {original.name} is gone, and no other takes its place.")
    if not worked:
        return [[dataclasses.replace(original)]]
    out.answers[original.name] = "\n\n".join(piece.source for piece in worked)
    if len(pieces) > 1:
        out.repairs.append(
            f"{original.name} was in {len(pieces)} cells. All of your work was kept."
        )
    if original.kind != "code":
        prose = dict.fromkeys(piece.source for piece in worked)
        images = {name: image for piece in worked for name, image in piece.attachments.items()}
        return [[dataclasses.replace(original, source="\n\n".join(prose), attachments=images)]]
    kept: list[list[Cell]] = []
    for piece in pieces:
        if piece in worked:
            kept.append([Cell("code", piece.source)])
        else:
            kept.append([] if untouched(piece, original) else [_own(piece)])
    kept[pieces.index(worked[0])][0].nbgrader = original.nbgrader
    written = {name for piece in worked for name in names(piece.source).defines}
    if len(worked) < len(pieces) and names(original.source).defines - written:
        kept[0].insert(0, _own(original))  # the stub also defines something that is still needed
    return kept


def _as_written(cell: Cell) -> str:
    """A test that has since been withheld is no edit of the student's."""
    return squeeze(CHECK_LINE.sub(r"%check \1", cell.source))


def _locked(pieces: list[Cell], original: Cell, out: Repaired) -> list[list[Cell]]:
    what = f"The {'test' if original.is_test else 'read-only cell'} {original.name}"
    if not pieces:
        out.repairs.append(f"{what} was missing, and was put back.")
    elif len(pieces) > 1 or _as_written(pieces[0]) != _as_written(original):
        out.repairs.append(f"{what} differed from the released one, which was used instead.")
    # Prose typed into the cell is kept for the marker.
    prose = [_own(p) for p in pieces if p.kind != "code" and not untouched(p, original)]
    return [[dataclasses.replace(original), *prose]]


def _notice_stray_answers(
    cells: list[Cell], places: list[int | None], released: list[Cell], out: Repaired
) -> None:
    """A hand-marked box earns 0 only if it is plainly empty, with no answer lying elsewhere."""
    prose, code = list[str](), list[str]()
    for cell, place in zip(cells, places, strict=True):
        if place is None and cell.source.strip():
            (code if cell.kind == "code" else prose).append(cell.source)
        elif place is not None and cell.kind != "code" and not released[place].is_answer:
            new = set(cell.source.split()) - set(released[place].source.split())
            if len(new) > 3 and place > 0:  # the title may gain a name
                prose.append(cell.source)
    for position, box in enumerate(released):
        stray = prose + code if box.kind == "code" else prose
        is_empty = box.is_answer and box.is_scored and box.name not in out.answers
        if is_empty and (stray or position not in places):
            out.answers[box.name] = "\n".join(stray) or "missing"
            out.flags.append(
                f"The box of {box.name} is empty or gone, but its answer may be elsewhere."
            )
