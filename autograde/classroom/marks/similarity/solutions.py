"""The instructor's texts that hand-ins are compared with."""

from autograde.assignment.cells import Cell, read_cells
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.marking.guides import HEADING, guide_in
from autograde.classroom.marks.notebooks import layouts_of, model_cells
from autograde.classroom.marks.similarity.matching import InstructorTexts
from autograde.classroom.marks.similarity.phrases import Answer, phrases_of
from course.files import shipped


def known(ledger: Ledger) -> InstructorTexts:
    """The release and the shipped solution both count."""
    release, models = ledger.release, dict[str, list[Answer]]()
    for notebook, layout in layouts_of(release).items():
        public = shipped("solutions") / ledger.name / f"{notebook}.ipynb"
        cells = model_cells(ledger.folder, release, notebook)
        if public.exists():
            cells += read_cells(public.read_bytes())
        for question, names in layout.answers.items():
            found = [model for cell in cells if cell.name in names for model in _models(cell)]
            models[layout.label(question)] = list(dict.fromkeys(found))
    given = [Answer(cell.source, cell.kind == "code") for cell in release.cells]
    given += [
        Answer(text.decode(errors="replace"), True)
        for file, text in release.files.items()
        if file.endswith((".py", ".stan"))
    ]
    declared = [Answer(one.source, True) for one in release.declarations]
    return InstructorTexts(models, phrases_of(given), phrases_of(declared))


def _models(cell: Cell) -> list[Answer]:
    """The model answer and the marking guide are each enough."""
    if cell.kind == "code" and cell.is_answer:
        return [Answer(cell.source, True)]
    text = guide_in(cell)
    heading = HEADING.search(text)
    cut = heading.start() if heading else 0
    return [Answer(part.strip(), False) for part in (text[:cut], text[cut:]) if part.strip()]
