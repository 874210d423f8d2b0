"""The project and the last homework, from a new class to its exported marks."""

import html
import io
import re
import zipfile

import nbformat
import numpy as np
import pytest
from PIL import Image

from autograde.classroom import setup
from tests.support import notebooks
from tests.support.classes import Work, command
from tests.support.marking import Page
from tests.support.term import Term

pytestmark = pytest.mark.xdist_group("in_a_class")

PROJECT, HOMEWORK, FIGURE = "project", "hw5-models", '<img alt="A figure"'
MINUTES = np.random.default_rng(1).normal(25, 4, 40)  # simulated
CSV = "Day;Minutes\n" + "".join(f"{i};{m:.1f}\n" for i, m in enumerate(MINUTES)).replace(".", ",")
PROGRAM = """%%stan project_program
data { int n; vector[n] y; }
parameters { real mu; real<lower=0> sigma; }
model { mu ~ normal(30, 15); sigma ~ exponential(0.1); y ~ normal(mu, sigma); }
"""
BLANK = "The box of project_sensitivity is empty or gone, but its answer may be elsewhere."
QUICK = "fit = course.stan.quick_fit(project_program, data, seed=1)"
COMPILED = (
    "fit = course.stan.Fit.from_cmdstan(course.stan.model(project_program).sample(data, seed=1))"
)


def project(folder, fit, first=""):
    """A student's work. They leave the sensitivity analysis blank."""
    work = Work(folder, PROJECT)
    answers = {
        "question": "How long is my ride to work? ![the route](route.png)",
        "data": "y = course.data.load_columns('my rides.csv', 'Minutes')['Minutes']\n"
        "data = {'n': len(y), 'y': y}\nplt.plot(y)\nprint(len(y), 'rides')",
        "model": r"Times are $\text{Normal}(\mu, \sigma)$, as many small delays add up.",
        "program": PROGRAM,
        "prior_check": "plt.hist(np.random.default_rng(1).normal(30, 15, 500))\nplt.show()",
        "recovery": f"fake = data | {{'y': y + 50}}\n{QUICK.replace('data', 'fake')}\n{first}",
        "fit": f"{fit}\ncourse.plots.trace(fit.columns('mu'))\nplt.show()",
        "predictive_check": "print(f\"a ride takes {fit['mu'].mean():.0f} minutes\")",
        "report": "Allow half an hour.",
    }
    for stage, source in answers.items():
        work.set(f"project_{stage}", source)
    below = work.at("project_fit") + 1
    work.insert(below, "The chains overlap nicely.", "markdown")
    return work.insert(below, "plt.plot(fit['mu'])\ncourse.draws.table(fit.columns())")


def run_at_home(work, home):
    (home / "my rides.csv").write_text(CSV)
    ran = notebooks.execute(nbformat.from_dict(work.notebook), home)
    assert notebooks.errors(ran) == []
    return nbformat.writes(ran)


def collect(folder, assignment, files):
    with zipfile.ZipFile(download := folder.parent / f"{assignment}.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    Term(folder).collect(download, assignment)


def flags(summary, student):
    return re.search(rf"(?m)^  {student}: (.*)", summary)[1]


def returned(folder, assignment, student):
    Term(folder).hand_back(assignment)
    with zipfile.ZipFile(folder / "returned" / f"{assignment}.zip") as archive:
        (name,) = (name for name in archive.namelist() if name.startswith(student))
        return archive.read(name).decode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    setup.init(root := tmp_path_factory.mktemp("term") / "class", "Europe/Helsinki")
    return root


@pytest.fixture(scope="module")
def summary(folder, tmp_path_factory):
    """What `grade` says of the projects."""
    Term(folder).configure("c.Execute.timeout = 1")
    assert "(project.ipynb)" in Term(folder).release(PROJECT)
    Image.new("RGB", (40, 30), "green").save(picture := io.BytesIO(), "PNG")
    beside = {"my rides.csv": CSV, "route.png": picture.getvalue()}
    home = tmp_path_factory.mktemp("home")
    # A file that only their own machine has, in the cell that would replace an earlier `fit`.
    stale = project(folder, fit=f"open({str(home / 'my rides.csv')!r}).close()\n{QUICK}")
    saved = run_at_home(stale, home)
    slow = "import time\ntime.sleep(3)\nprint('all', 'done')"
    hand_ins = {
        "ann": project(folder, fit=COMPILED, first=slow).text(),
        "bo": saved,  # without its data
        "di": saved,
        "ed": Work(folder, PROJECT).text(),
    }
    files = {f"{student}/project.ipynb": text for student, text in hand_ins.items()}
    files |= {f"{s}/{name}": data for s in ("ann", "di") for name, data in beside.items()}
    collect(folder, PROJECT, files)
    return Term(folder).grade(PROJECT)


@pytest.fixture
def page(folder, summary):
    return Page(Term(folder), PROJECT)


def test_students_see_the_rubric_that_markers_tick(page):
    assert page.data["outOf"] == 35
    cells = notebooks.read("lessons", PROJECT).cells
    for question in page.data["questions"]:
        task = cells[cells.index(next(c for c in cells if c.id == question["label"])) - 1]
        promised = re.findall(r"(?m)^- (.+)", task.source.partition("What earns marks")[2])
        assert [(item["text"], item["points"]) for item in question["items"]] == [
            (text, 1) for text in promised
        ]
        assert len(promised) == question["points"]


def test_the_marker_sees_code_figures_and_text_with_their_stage(page, summary):
    assert flags(summary, "ann") == BLANK
    assert 'src="data:image/png' in page.shown("project_question", "ann")
    assert "<math" in page.shown("project_model", "ann")
    assert "y ~ normal(mu, sigma)" in page.shown("project_program", "ann")
    data = page.shown("project_data", "ann")
    assert "load_columns" in data and "40 rides" in data and FIGURE in data
    fit = page.shown("project_fit", "ann")
    assert "course.stan.model" in fit and "rhat" in fit and "The chains overlap nicely." in fit
    assert fit.count(FIGURE) == 2 and "was saved" not in fit
    assert "a ride takes 25 minutes" in page.shown("project_predictive_check", "ann")


def test_a_slow_fit_is_not_held_to_the_limit_for_checked_work(page, summary):
    assert flags(summary, "ann") == BLANK
    assert "all done" in page.shown("project_recovery", "ann")


def test_work_whose_data_were_left_behind_is_shown_as_it_was_saved(page, summary):
    assert "my rides.csv" in flags(summary, "bo") and "From project_data on" in flags(summary, "bo")
    assert "40 rides" in page.shown("project_data", "bo")
    fit = page.shown("project_fit", "bo")
    assert fit.count(FIGURE) == 2 and "rhat" in fit and "was saved" in fit


def test_after_a_cell_that_fails_only_in_grading_no_stale_result_is_shown(page):
    assert "was saved" not in page.shown("project_data", "di")
    assert "FileNotFoundError" in page.shown("project_fit", "di")
    later = page.shown("project_predictive_check", "di")
    assert "a ride takes 25 minutes" in later and "75 minutes" not in later


def test_marks_reach_the_feedback_and_the_export(folder, page):
    assert Term(folder).rows(PROJECT)["ann"]["status"] == "unmarked"
    for question in page.data["questions"]:
        ticks = {"project_sensitivity": [], "project_report": [1, 2]}.get(
            question["label"], range(1, len(question["items"]) + 1)
        )
        page.mark(question["label"], "ann", *ticks, typed=None if ticks else 0, comment="Tidy.")
    rows = Term(folder).rows(PROJECT)
    assert [(float(rows[s]["score"]), rows[s]["status"]) for s in ("ann", "ed")] == [
        (29, "graded"),
        (0, "graded"),
    ]
    feedback = html.unescape(returned(folder, PROJECT, "ann"))
    assert "29 of 35" in feedback and "Tidy." in feedback and feedback.count(FIGURE) == 4
    assert "cherry" not in feedback


def test_a_mark_is_set_aside_when_a_cell_added_under_its_answer_changes(folder, page):
    for stage in ("project_data", "project_fit"):
        page.mark(stage, "bo", 1)
    file = folder / "submitted/bo/project/project.ipynb"
    file.write_text(file.read_text().replace("overlap nicely", "do not agree"))
    said = Term(folder).grade(PROJECT, students=["bo"])
    assert "project_fit: 1 to unmarked" in said and "project_data: 1" not in said


def test_the_homework_is_graded_with_no_compiler(term, monkeypatch, tmp_path_factory):
    folder, cache = term.root, tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("BAYES_COURSE_CACHE", str(cache))
    term.configure("c.Execute.timeout = 10")
    command(folder, "release", HOMEWORK)
    right, wrong = Work(folder, HOMEWORK), Work(folder, HOMEWORK)
    for name, old, new in [
        ("herd_program_answer", "z ~ normal(0, 1)", "z ~ normal(0, tau)"),
        ("treatments_to_stock_answer", ".mean(axis=1)", ".sum(axis=1)"),
    ]:
        wrong.set(name, wrong.cells[wrong.at(name)]["source"].replace(old, new))
    right.set("insulation_saving", "The second winter was colder.")
    collect(folder, HOMEWORK, {"ann.ipynb": right.text(), "bo.ipynb": wrong.text()})
    assert "0 need a look" in command(folder, "grade", HOMEWORK, "--jobs", 1)
    assert not list(cache.rglob("*.stan"))

    Page(term, HOMEWORK).mark("insulation_saving", "ann", 1)
    rows = term.rows(HOMEWORK)
    assert [float(rows[student]["score"]) for student in ("ann", "bo")] == [26, 25 - 2 - 0.5]
    assert "also multiplies it" in returned(folder, HOMEWORK, "bo")
