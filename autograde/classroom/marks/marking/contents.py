"""What the marking page shows: the questions, whose answers there are, and each student's work."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from autograde.assignment.cells import Cell, read_cells
from autograde.assignment.digests import digest
from autograde.classroom.marks.ledger import Ledger
from autograde.classroom.marks.marking.desk import Target, alias
from autograde.classroom.marks.marking.guides import guide_in
from autograde.classroom.marks.notebooks import Layout, Shown, as_run, model_cells, shown
from autograde.classroom.marks.record import BLANK, PASSED, HandMark, Item, Record
from autograde.classroom.marks.rubric import Entry, Rubric
from autograde.classroom.marks.standing import not_graded, number, some
from autograde.errors import Refusal
from autograde.grading.pictures import ENDINGS, Pictures
from autograde.grading.sanitizing import remark_html, safe_markdown
from autograde.templates import render

Json = dict[str, Any]
SOLUTION_LINE = re.compile(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?")


def contents(ledger: Ledger) -> Json:
    """The students are in the order of their aliases, which is that of no class list."""
    current, rubrics = ledger.current(), ledger.rubrics()
    graded = {alias(ledger, s): s for s, one in current.items() if one.result.status == "graded"}
    if not graded:
        raise not_graded(ledger.folder, ledger.name)
    records, students = {}, {}
    for short, student in sorted(graded.items()):
        record = records[short] = current[student]
        standing = ledger.standing(student, record, ledger.time(student))
        students[short] = {
            "id": student,
            "name": standing.name,
            "total": number(standing.score),
            "version": digest(record.ran)[:8],
        }
    questions = [
        task | _answers(task["key"], task["isCode"], records, rubrics[task["key"]])
        for notebook in ledger.release.notebooks
        for task in _tasks(ledger, notebook)
    ]
    others = Counter(r.result.status for r in current.values() if r.result.status != "graded")
    return {
        "outOf": sum(question.points for question in ledger.blank.values()),
        "leftOut": some([f"{count} {status}" for status, count in others.items()]),
        "questions": questions,
        "students": students,
    }


def _tasks(ledger: Ledger, notebook: str) -> list[Json]:
    """A task is the last text before its answer. What came before that is its context."""
    release, folder = ledger.release, ledger.folder
    draft = folder.files("source", ledger.name)  # a guide's pictures are in no release
    drawn = {f: path.read_bytes() for f, path in draft.items() if f.lower().endswith(ENDINGS)}
    pictures = Pictures(drawn | release.files)
    models = {cell.name: cell for cell in model_cells(folder, release, notebook) if cell.name}
    layout, tasks = Layout(release, notebook), []
    above: list[Cell] = []  # the given cells since the last question

    def html(cells: list[Cell]) -> str:
        views = []
        for cell in cells:
            text = cell.source if cell.kind == "code" else safe_markdown(cell, pictures)
            views.append(Shown(cell.kind, text, []))
        return _html(views)

    for cell in release.notebooks[notebook]:
        if not (cell.is_answer or cell.is_test):
            above.append(cell)
        if cell.is_scored:
            last = max((i for i, one in enumerate(above) if one.kind != "code"), default=0)
            answers = [models[name] for name in layout.answers[cell.name] if name in models]
            tasks.append(
                {
                    "key": f"{notebook}/{cell.name}",
                    "label": layout.label(cell.name),
                    "points": cell.points,
                    "isCode": cell.is_test,
                    "context": html(above[:last]),
                    "task": html(above[last:]),
                    "model": html(list(map(_model, answers))),
                }
            )
            above = []
    return tasks


def _model(cell: Cell) -> Cell:
    if cell.kind == "code" and cell.is_answer:
        return replace(cell, source=SOLUTION_LINE.sub("", cell.source).rstrip())
    return replace(cell, kind="markdown", source=guide_in(cell))


def items(rubric: list[Item]) -> list[Json]:
    return [vars(item) | {"html": remark_html(item.text)} for item in rubric]


def _answers(key: str, is_code: bool, records: dict[str, Record], rubric: Rubric) -> Json:
    """A unit takes one decision. Groups that need one come first, the largest first."""
    units: dict[Target, Json] = {}
    for short, record in records.items():
        question, mark = record.result.questions[key], record.given(key) or HandMark()
        answer, group = record.answer(key), record.group(key) if is_code else ""
        together = is_code and record.is_with_group(key)
        target = Target(key, group=group) if together else Target(key, short, answer)
        taken = rubric.imported.get(target.id, {}).values()
        unit: Json = {
            "target": vars(target),
            "title": _title(record, key) if is_code else "",
            "entry": vars(Entry.of(mark)),
            "automatic": question.score,
            "extra": mark.extra,
            "needed": group not in (PASSED, BLANK) if is_code else question.score is None,
            "inDoubt": mark.in_doubt,
            "imported": max((last for last, _ in taken), default=0),
            "members": [],
        }
        units.setdefault(target, unit)["members"].append({"alias": short, "answer": answer})
    order = list(units.values())
    if is_code:
        order.sort(key=lambda unit: (not unit["needed"], -len(unit["members"])))
    return {"items": items(rubric.items), "units": order}


def _title(record: Record, key: str) -> str:
    question, kind = record.result.questions[key], record.group(key).partition(" ")[0]
    name = (question.mistake or "").replace("_", " ").capitalize()
    if question.mistake in (None, "stopped"):
        name = "Crashed" if question.crashed else "Undiagnosed"
    if kind == PASSED:
        return "Correct"
    return f"{name}, with one result" if kind == "result" else name


def work(ledger: Ledger, layouts: dict[str, Layout], student: str, record: Record) -> Json:
    """The HTML of each cell of a student's own, and which of them answer each question."""
    pieces, places = list[str](), dict[str, list[int]]()
    for notebook, layout in layouts.items():
        content = as_run(ledger.folder, ledger.name, student, notebook, record.ran)
        if content is None:
            raise Refusal(f"A graded notebook is gone. Run `bayes-course grade {ledger.name}`.")
        cells, numbers = read_cells(content), {}
        for at, (cell, view) in enumerate(zip(cells, shown(content), strict=True)):
            if not (layout.is_own(cell) or cell.is_test):  # a given cell may draw their result
                figures = [out for out in view.outputs if "image/png" in out.get("data", {})]
                view = Shown("code", "", figures)
            if view.source or view.outputs:
                numbers[at] = len(pieces)
                key = f"{notebook}/{cell.name}"
                remark = "" if key in ledger.blank else record.hand_mark(key).comment
                pieces.append(_html([view], remark_html(remark or "")))
        for question in layout.answers:
            own = layout.for_marker(question, cells)
            places[f"{notebook}/{question}"] = [numbers[at] for at in own if at in numbers]
    return {"pieces": pieces, "places": places}


def _html(cells: list[Shown], remark: str = "") -> str:
    return render("cells.html", cells=cells, remark=remark).strip()
