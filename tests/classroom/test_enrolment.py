"""What a student is given where a class has an exchange."""

import shutil

import nbformat
import pytest

from autograde.assignment.cells import read_cells
from autograde.classroom import setup
from autograde.classroom.adapter.enrolment import enrolment
from autograde.errors import Refusal
from autograde.student import workspace
from autograde.student.panel import Panel
from tests.support.classes import command
from tests.support.notebooks import fill_in

pytestmark = pytest.mark.xdist_group("enrolment")
START, LESSON = "00-start-here", "03-summaries"


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """Lesson 3 is edited and released first, and nothing else but the start page."""
    folder = tmp_path_factory.mktemp("taught") / "stats"
    setup.init(folder, "Europe/Helsinki")
    file = folder / f"solutions/{LESSON}/{LESSON}.ipynb"
    notebook = nbformat.read(file, 4)
    notebook.cells[0].source = "# <b>Our own</b> summaries"
    nbformat.write(notebook, file)
    command(folder, "release", LESSON, "--due", "2099-02-01 17:00")
    command(folder, "release", START)
    return folder


@pytest.fixture
def exchange(taught, tmp_path):
    return shutil.copytree(taught / "exchange", tmp_path / "exchange")


@pytest.fixture
def home(exchange, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    workspace.create(tmp_path / "home")
    (tmp_path / "home/nbgrader_config.py").write_text(f"c.Exchange.root = {str(exchange)!r}")
    return tmp_path / "home"


def opened(home):
    panel = Panel(home, home, enrolment(home))
    panel.refresh()
    return panel


def listed(panel, key="place"):
    return [entry.get(key) for entry in panel.view()["notebooks"]]


def test_lab_gives_the_released_versions_in_order_with_deadlines_and_nothing_else(home):
    assert f"{LESSON}, {START}" in command(home, "lab", home, "--copy-only")
    assert {file.stem for file in home.rglob("*.ipynb")} == {LESSON, START}
    panel = opened(home)
    assert listed(panel, "title") == ["<b>Our own</b> summaries", "Start here"]
    assert listed(panel, "due") == ["2099-02-01T17:00:00+02:00", ""]


def test_the_instructor_sets_the_order_and_names_nothing_unreleased(taught, tmp_path):
    folder = shutil.copytree(taught, tmp_path / "stats")
    config = folder / "jupyter_config.py"
    config.write_text(f"{config.read_text()}c.BayesCourse.order = ['hw1-grid', {START!r}]\n")
    command(folder, "release", START)
    schedule = (folder / "exchange/stats/schedule.json").read_text()
    assert schedule.index(START) < schedule.index(LESSON) and "hw1" not in schedule
    config.write_text(config.read_text().replace("hw1-grid", "hw1-gird"))
    assert "Did you mean hw1-grid?" in command(folder, "release", START, ok=False)


def test_a_release_that_is_taken_back_leaves_the_list_but_not_the_disk(home, exchange):
    opened(home)
    shutil.rmtree(exchange / "stats/outbound" / LESSON)
    assert listed(opened(home)) == [f"stats/{START}"]
    assert (home / f"stats/{LESSON}/{LESSON}.ipynb").exists()


def test_an_exchange_from_before_schedules_is_listed_by_name(home, exchange):
    (exchange / "stats/schedule.json").unlink()
    assert listed(opened(home)) == [f"stats/{START}", f"stats/{LESSON}"]


def test_an_exchange_out_of_reach_is_said_and_brings_no_shipped_lessons(home, exchange):
    away = exchange.rename(exchange.with_name("away"))
    assert "exchange could not be used" in command(home, "lab", home, "--copy-only")
    assert not list(home.rglob("*.ipynb")) and listed(opened(home)) == []
    away.rename(exchange)
    panel = opened(home)
    exchange.rename(away)
    panel.refresh()
    assert len(listed(panel)) == 2 and str(exchange) in panel.problem
    with pytest.raises(Refusal, match="exchange could not be used"):
        panel.hand_in(f"stats/{LESSON}")


def test_answers_in_a_shipped_copy_come_along_into_the_classs_version(home):
    workspace.prepare(home)
    fill_in(home / LESSON, grid_mode="grid_mode = max")
    assert len(listed(opened(home))) == 2
    cells = read_cells((home / f"stats/{LESSON}/{LESSON}.ipynb").read_bytes())
    assert "Our own" in cells[0].source and "grid_mode = max" in [cell.source for cell in cells]


def test_of_several_classes_only_those_joined_are_copied(home, exchange):
    shutil.copytree(exchange / "stats", exchange / "other")
    panel = opened(home)
    assert (listed(panel), panel.other_classes) == ([], ["other", "stats"])
    with pytest.raises(Refusal, match="no class called"):
        panel.join("../elsewhere")
    panel.join("stats")
    assert (set(listed(panel, "group")), panel.other_classes) == ({"stats"}, ["other"])


def test_a_change_to_a_renamed_notebook_is_a_change_since_the_hand_in(home):
    panel, folder = opened(home), home / "stats" / START
    mine = (folder / f"{START}.ipynb").rename(folder / "mine.ipynb")
    panel.refresh()
    panel.hand_in(f"stats/{START}")
    assert listed(panel, "handIn")[1]["isCurrent"]
    mine.write_text(mine.read_text().replace("two_headed_coin = ", "two_headed_coin = 'b' # "))
    assert not listed(panel, "handIn")[1]["isCurrent"]


def test_a_hand_in_is_shown_with_whether_the_work_has_changed_since(home, exchange):
    panel = opened(home)
    panel.hand_in(f"stats/{START}")
    assert len(list(exchange.glob(f"stats/inbound/*+{START}+*/{START}.ipynb"))) == 1
    assert [sent and sent["isCurrent"] for sent in listed(panel, "handIn")] == [None, True]
    fill_in(home / "stats" / START, two_headed_coin='two_headed_coin = "b"')
    assert not listed(panel, "handIn")[1]["isCurrent"]
    with pytest.raises(Refusal, match="not released to you"):
        panel.hand_in("stats/hw1-grid")
