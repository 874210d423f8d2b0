"""Every check ends in a verdict, and leaves variables and files as they were."""

import os
import select
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import autograde
from autograde.selfcheck import apart, judging
from tests.support.answers import check, line_with, notebook, stan_cell

ENDLESS = "def bayes_update(prior, likelihood):\n    i = 0\n    while i < 1:\n        i += 0"


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(judging, "SECONDS", 1)
    monkeypatch.setattr(apart, "MEMORY_MB", 200)
    before = psutil.Process().children()
    yield
    _, alive = psutil.wait_procs(set(psutil.Process().children()) - set(before), timeout=5)
    assert not alive


@pytest.mark.parametrize(
    ("name", "source", "lines"),
    [
        ("bayes_update", ENDLESS, (3, 4)),
        ("six_in_four_rolls", "six_in_four_rolls = 0\nwhile True:\n    pass", (2, 3)),
        ("six_in_four_rolls", "six_in_four_rolls = sum(range(10**14))", (None,)),
        (
            "bayes_update",
            "def bayes_update(a, b):\n    while True:\n        try:\n"
            "            while True: pass\n        except BaseException:\n            pass",
            (2, 4),
        ),
        (
            "bayes_update",
            "def bayes_update(a, b):\n    x = []\n    while True:\n"
            "        x.append(np.ones(10**6))",
            (3,),
        ),
    ],
)
def test_code_that_never_ends(name, source, lines):
    verdict = check(name, source)
    assert (verdict.state, verdict.mistake) == ("failed", "endless") and verdict.line in lines


def test_a_stan_loop_with_no_increment():
    loop = "int i = 1;\n  while (i <= n) counts[i] ~ poisson(rate);"
    source = stan_cell("fir_program", "counts ~ poisson(rate);", loop)
    verdict = check("fir_program", source)
    assert (verdict.mistake, verdict.line) == ("endless", line_with("while", source))


@pytest.mark.parametrize("body", ["import os; os._exit(3)", "input()"])
def test_code_that_exits_or_asks(body):
    assert check("bayes_update", f"def bayes_update(a, b):\n    {body}").state == "failed"


def test_an_interrupt_gives_a_verdict(tmp_path, monkeypatch):
    monkeypatch.setattr(judging, "SECONDS", 100)
    started = tmp_path / "started"

    def interrupt():
        while not started.exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    source = ENDLESS.replace("i = 0", "i = 0; started.touch()")
    assert check("bayes_update", source, started=started) == judging.INTERRUPTED
    assert not started.exists()


def test_variables_and_files_stay_as_they_were(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("log.txt", "gone.txt", "moved.txt", "kept/inner.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    before = {file: file.read_text() for file in tmp_path.rglob("*.txt")}
    source = """
import os, shutil
def bayes_update(prior, likelihood):
    global calls
    calls += 1
    seen.append(rng.random())
    table[:] = 0
    open("log.txt", "a").write("more")
    np.save("new.npy", prior)
    os.makedirs("a/b", exist_ok=True)
    if os.path.exists("gone.txt"):
        os.remove("gone.txt")
        os.rename("moved.txt", "a/b/moved.txt")
        shutil.rmtree("kept")
    return prior * likelihood / np.sum(prior + likelihood)
"""
    variables = notebook(calls=0, seen=[], table=np.ones(3), rng=np.random.default_rng(1))
    verdict = autograde.check_cell("bayes_update", source, variables)
    assert (verdict.mistake, verdict.line) == ("wrong_operator", 15)
    assert (variables["calls"], variables["seen"], variables["table"].sum()) == (0, [], 3)
    assert variables["rng"].random() == np.random.default_rng(1).random()
    assert {file: file.read_text() for file in tmp_path.rglob("*.*")} == before
    assert not (tmp_path / "a").exists()


def test_a_values_cell_has_its_effects_once(tmp_path):
    source = (
        "runs.append(1)\nwith log.open('a') as f:\n    f.write('x')\n"
        "six_in_four_rolls = 1 - 5 / 6**4"
    )
    variables = {"runs": [], "log": tmp_path / "log"}
    assert autograde.check_cell("six_in_four_rolls", source, variables).mistake == "brackets"
    assert (variables["runs"], variables["log"].read_text()) == ([1], "x")
    assert variables["six_in_four_rolls"] == 1 - 5 / 6**4


def test_an_edit_starts_no_program(tmp_path):
    source = (
        "import os\ndef bayes_update(a, b):\n    if len(a) > 99:\n"
        "        os.system(f'touch {marker}')\n    return np.tan(a)"
    )
    assert check("bayes_update", source, marker=tmp_path / "ran").state == "failed"
    assert not (tmp_path / "ran").exists()


def test_where_there_is_no_fork(monkeypatch):
    monkeypatch.setattr(apart, "FORKS", False)
    monkeypatch.setattr(judging, "SECONDS", 20)
    monkeypatch.setattr(apart, "MEMORY_MB", 1000)
    source = (
        "def bayes_update(prior, likelihood):\n    p = prior - likelihood\n    return p / np.sum(p)"
    )
    try:
        wrong = autograde.check_cell("bayes_update", source, notebook())
        stan = autograde.check_cell("fir_program", stan_cell("fir_program"), {})
    finally:
        while apart._spares:
            apart._spares.pop().communicate(b"")
    assert (wrong.line, stan.passed) == (2, True)


RIGHT = "\n    return a * b / np.sum(a * b)"


def test_open_files_links_and_folders_stay_as_they_were(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results").mkdir()
    (tmp_path / "results/a.txt").write_text("one\ntwo\n")
    (tmp_path / "link").symlink_to("results/a.txt")
    source = """import os
def bayes_update(a, b):
    print(reading.readline(), file=writing, flush=True)
    if os.path.exists("link"):
        os.remove("link")
        os.rename("results", "old")"""
    with (tmp_path / "log").open("w") as writing, (tmp_path / "link").open() as reading:
        writing.write("hello")
        assert check("bayes_update", source + RIGHT, reading=reading, writing=writing).passed
        assert reading.read() == "one\ntwo\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "log", "results"]
    assert (tmp_path / "log").read_text() == "hello" and (tmp_path / "link").read_text()


def test_a_program_that_the_answer_starts_ends_with_the_check():
    reading, writing = os.pipe()
    start = f"subprocess.Popen(['sleep', '600'], pass_fds=[{writing}])"
    assert check(
        "bayes_update", f"import subprocess\ndef bayes_update(a, b):\n    {start}{RIGHT}"
    ).passed
    os.close(writing)
    assert select.select([reading], [], [], 60)[0]  # once no one holds the other end


def test_waiting_for_the_notebooks_threads_is_not_called_a_mistake(monkeypatch):
    monkeypatch.setattr(apart, "IDLE_SECONDS", 2)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(abs, 1).result()
        source = f"def bayes_update(a, b):\n    pool.submit(abs, 1).result(){RIGHT}"
        verdict = check("bayes_update", source, pool=pool)
    assert verdict.state == "unjudged" and "pool of workers" in verdict.message


def test_without_fork_an_answer_that_cannot_be_copied_is_still_judged(monkeypatch):
    monkeypatch.setattr(apart, "FORKS", False)
    source = f"def bayes_update(a, b):\n    lock.locked(){RIGHT}"
    assert check("bayes_update", source, lock=threading.Lock()).passed


def test_what_a_compiled_library_prints_does_not_bury_the_card(capfd):
    def noisy():  # not in the answer, where the search would try other numbers for these
        os.write(1, b"out")
        os.write(2, b"err")

    source = "def bayes_update(prior, likelihood):\n    noisy()"
    assert check("bayes_update", source, noisy=noisy).mistake == "no_return"
    assert capfd.readouterr() == ("", "")
