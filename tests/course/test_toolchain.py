"""Installing and compiling, each from a cache of its own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course import stan
from course.stan import download, toolchain
from tests.support import notebooks

PROGRAM = "// μ, ρ\nparameters { real x; } model { x ~ normal(3, 1); }"
FIT = """
import glob, os, course
fit = course.stan.model(glob.glob("my m*del.stan")[0]).sample(seed=1, chains=1, show_progress=False)
assert "CXX" not in os.environ and "CONDA_PREFIX" not in os.environ
print("mean", round(fit.stan_variable("x").mean()))
"""
PREPARE = """
import glob, threading, course
course.stan.prepare(glob.glob("my m*del.stan")[0])
print("returned")
"""
WAIT = """
for thread in threading.enumerate():
    if "_compile_each" in thread.name:
        thread.join()
"""
ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


def python(code, folder, **env):
    bare = {k: v for k, v in os.environ.items() if k not in ("CMDSTAN", "CXX", "CONDA_PREFIX")}
    env = bare | {"HOME": str(folder), "BAYES_COURSE_CACHE": str(folder.parent / "cache")} | env
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen([sys.executable, "-uc", code], cwd=folder, env=env, **pipes)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mes leçons").mkdir()
    (tmp_path / "mes leçons/my módel.stan").write_text(PROGRAM, encoding="utf-8")
    return tmp_path / "mes leçons"


def test_two_kernels_at_once_after_an_interrupted_install(folder):
    first, cache = python(FIT, folder), folder.parent / "cache"
    while not (cache / "toolchain/env/bin").exists():
        assert first.poll() is None, first.stdout.read()
        time.sleep(0.01)
    first.send_signal(signal.SIGKILL)
    first.communicate()
    assert not (cache / "toolchain/env/complete").exists()

    ahead = python(PREPARE + WAIT, folder)
    lines = iter(ahead.stdout)
    assert "returned\n" in lines and any("Installing Stan" in line for line in lines)
    said = [python(FIT, folder).communicate()[0]]
    assert "Waiting for Stan to be installed" in said[0]
    news = ahead.stdout.read()
    assert ahead.wait() == 0 and news.endswith("Stan is ready.\n")
    assert python(PREPARE, folder).communicate()[0] == "returned\n"
    # A third names the same cache by a relative path, on a system that does not default to UTF-8.
    said.append(python(FIT, folder, BAYES_COURSE_CACHE="../cache", **ASCII).communicate()[0])
    assert all("mean 3" in text for text in said), said
    assert not any("Installing Stan" in text for text in said)
    assert sum("Compiling" in text for text in [news, *said]) == 1
    shutil.rmtree(cache)  # nearly a gigabyte


def test_with_nowhere_to_install_from_one_message_says_what_to_do(folder):
    said = python(FIT, folder, BAYES_COURSE_CHANNEL=(folder / "no-channel").as_uri()).communicate()[
        0
    ]
    assert "Connect to the internet" in said.splitlines()[-1] and "During handling" not in said


def test_a_failed_preparation_is_shown_under_its_cell_and_stops_nothing(folder):
    cells = [new_code_cell(PREPARE), new_code_cell(WAIT)]
    settings = {
        "BAYES_COURSE_CACHE": str(folder.parent / "cache"),
        "BAYES_COURSE_CHANNEL": (folder / "no-channel").as_uri(),
        "CMDSTAN": "",
        "HOME": str(folder),
    }
    ran = notebooks.execute(new_notebook(cells=cells), folder, **settings)
    (line,) = (out.data["text/plain"] for out in ran.cells[0].outputs if "data" in out)
    assert "first fit will try again" in line and "Connect to the internet" in line
    assert ran.cells[1].outputs == []


def test_the_cache_avoids_a_path_that_make_cannot_take(monkeypatch, folder):
    monkeypatch.setenv("BAYES_COURSE_CACHE", str(folder))
    assert str(toolchain.cache()).isascii() and " " not in str(toolchain.cache())


def test_a_users_own_cmdstan_comes_first_if_it_is_new_enough(monkeypatch, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/stanc").touch()
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    for version, used in (("2.37.0", True), ("2.36.0", False)):
        (tmp_path / "makefile").write_text(f"CMDSTAN_VERSION := {version}\n")
        assert (list(toolchain.available())[:1] == [toolchain.Toolchain(tmp_path)]) == used


def test_an_error_quotes_the_line_before_anything_compiles():
    with pytest.raises(stan.StanError, match=r"(?s)line 2, column.*2: +model \{ y ~"):
        stan.model("parameters { real x; }\nmodel { y ~ normal(0, 1); }")


def test_a_relative_cache_is_the_same_from_every_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for spelling in ("stan", "./stan", "~/stan"):
        monkeypatch.setenv("BAYES_COURSE_CACHE", spelling)
        assert toolchain.cache() == tmp_path / "stan"


@pytest.fixture
def silent_server():
    """It accepts connections, and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server, f"http://127.0.0.1:{server.getsockname()[1]}/channel"


def test_a_stalled_download_says_so_and_stops_at_the_first_interrupt(folder, silent_server):
    server, channel = silent_server
    heed = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    kernel = python(heed + FIT, folder, BAYES_COURSE_CHANNEL=channel)
    try:
        with server.accept()[0]:
            assert any("list of packages (no news for" in line for line in kernel.stdout)
            kernel.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in kernel.communicate(timeout=60)[0]
    finally:
        kernel.kill()


def test_a_stalled_download_gives_up(monkeypatch, tmp_path, silent_server):
    monkeypatch.setenv("BAYES_COURSE_CACHE", str(tmp_path))
    monkeypatch.setenv("BAYES_COURSE_CHANNEL", silent_server[1])
    monkeypatch.setattr(download, "PATIENCE", 0.5)
    with pytest.raises(toolchain.ToolchainError, match="nothing arrived"):
        toolchain.install()


def test_windows_gets_our_libraries_on_its_path_once(monkeypatch, tmp_path):
    monkeypatch.setenv("BAYES_COURSE_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", "before")
    monkeypatch.setattr(toolchain, "WINDOWS", True)
    libraries = tmp_path / "toolchain/env/Library/bin"
    for cmdstan in (tmp_path / "own/cmdstan", libraries / "cmdstan", libraries / "cmdstan"):
        toolchain.expose_libraries(cmdstan)
    assert os.get_exec_path() == [str(libraries), "before"]


def test_macos_is_told_of_apples_tools_before_any_download(monkeypatch, tmp_path):
    (tmp_path / "xcode-select").write_text("#!/bin/sh\nexit 2\n")
    (tmp_path / "xcode-select").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("BAYES_COURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(toolchain, "MACOS", True)
    with pytest.raises(stan.StanError, match="xcode-select --install"):
        stan.model(PROGRAM)
