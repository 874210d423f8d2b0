"""Second runs, interrupted runs, changed tests, clusters, and nbgrader's own commands."""

import os
import subprocess
import time

import psutil
import pytest
from distributed import Client, LocalCluster

from tests.support import classes
from tests.support.classes import Work, command, exported
from tests.support.lab import COMMAND

WRONG = "def square(x):\n    return 4"


@pytest.fixture
def folder(tmp_path):
    return classes.new_class(tmp_path)


def crowd(folder, size=12):
    """Every third student is wrong, and each takes a moment."""
    for number in range(size):
        work = Work(folder).insert(2, f"import time; time.sleep(0.3)  # {number}")
        (work if number % 3 else work.set("square_answer", WRONG)).submit(f"s{number:02}")
    return {f"s{number:02}": "15" if number % 3 else "7" for number in range(size)}


def scores(folder):
    return {student: row["score"] for student, row in exported(folder).items()}


def start_grading(folder, *options):
    """Returns once some students are done and others are not."""
    grader = subprocess.Popen(
        [COMMAND, "grade", "quiz", *options], cwd=folder, stdout=subprocess.PIPE, text=True
    )
    while len(list(folder.glob("feedback/*/quiz/quiz.html"))) < 3:
        assert grader.poll() is None
        time.sleep(0.02)
    return grader


def test_a_second_run_grades_only_what_changed_and_repeats_itself(folder):
    lucky = (
        "width = 2 if np.random.default_rng().random() + np.random.rand() < 1 else 0\n"
        "print(np.random.default_rng().random())"
    )
    for student in ("ann", "bo"):
        Work(folder).set("width_answer", lucky).submit(student)
    assert command(folder, "grade", "quiz").startswith("2 graded, 0 unchanged")
    first = classes.feedback(folder, "ann")
    (folder / "submitted/ann/quiz/quiz.ipynb").touch()
    Work(folder).submit("bo")
    assert exported(folder)["bo"]["status"] == "ungraded"
    assert command(folder, "grade", "quiz").startswith("1 graded, 1 unchanged")
    assert command(folder, "grade", "quiz", "--force", "--jobs", 1).startswith("2 graded")
    assert classes.feedback(folder, "ann") == first


def test_a_second_grader_refuses_and_a_killed_one_resumes(folder):
    expected = crowd(folder, 24)
    grader = start_grading(folder, "--jobs", "2")
    psutil.Process(grader.pid).suspend()
    assert "Another bayes-course command" in command(folder, "grade", "quiz", ok=False)
    family = psutil.Process(grader.pid).children(recursive=True)
    grader.kill()
    grader.communicate()
    alive = psutil.wait_procs(family, timeout=30)[1]
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    halfway = scores(folder)
    assert "" in halfway.values() and all(halfway[s] in ("", expected[s]) for s in expected)
    assert ", 0 unchanged" not in command(folder, "grade", "quiz")
    assert scores(folder) == expected


def test_tests_fixed_and_added_after_hand_in_keep_manual_marks(folder):
    Work(folder).set("why", "Area one.").submit("ann")
    command(folder, "grade", "quiz")
    classes.mark(folder, "ann", "why", 10, "Say <why>.")
    cells = classes.quiz()
    cells[10].source = "width == 2.0 and len(points) == 5"
    classes.author(
        folder, "quiz", [*cells, classes.graded("negative", "assert square(-3) == 9", 32)]
    )
    command(folder, "release", "quiz")
    assert command(folder, "grade", "quiz").startswith("1 graded")
    assert (exported(folder)["ann"]["score"], exported(folder)["ann"]["status"]) == ("57", "graded")
    assert "Say &lt;why&gt;." in classes.feedback(folder, "ann")

    classes.author(folder, "quiz", cells[:-1])
    assert "marks or comments" in command(folder, "release", "quiz", ok=False)
    Work(folder).set("why", "A new answer.").submit("ann")
    assert "marked by hand, and its answer has changed" in command(folder, "grade", "quiz")


def test_a_dask_cluster_gives_the_same_marks_when_a_worker_stops(folder):
    expected = crowd(folder, 20)
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        workers = list(client.run(os.getpid).values())
        grader = start_grading(folder, "--scheduler", cluster.scheduler_address)
        psutil.Process(workers[0]).kill()
        assert grader.communicate()[0].startswith("20 graded")
    assert scores(folder) == expected


def test_nbgraders_own_commands_use_the_same_repair_and_sandbox(folder):
    spy = f"def square(x):\n    open('{folder}/gradebook.db')\n    return x * x"
    classes.hand_in(
        folder, "ann", {"quiz (1).ipynb": "\ufeff" + Work(folder).duplicate("square").text()}
    )
    Work(folder).set("square_answer", spy).submit("bo")
    for step in ("autograde", "generate_feedback"):
        subprocess.run(["nbgrader", step, "quiz"], cwd=folder, check=True)
    assert scores(folder) == {"ann": "15", "bo": "7"}
    assert "Write <code>square</code>" in classes.feedback(folder, "bo")
    assert classes.HIDDEN not in classes.feedback(folder, "bo")
    assert command(folder, "grade", "quiz").startswith("0 graded, 2 unchanged")
