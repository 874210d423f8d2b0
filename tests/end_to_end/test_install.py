"""Installed outside the checkout, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from autograde.files import read_all
from tests.support.lab import Lab

ROOT = Path(__file__).parents[2]
RUN_LESSON = """
import course, nbclient, nbformat, sys
path = course.files.shipped("solutions") / "09-gaussian-mixture/09-gaussian-mixture.ipynb"
assert path.is_relative_to(sys.prefix) and course.__file__.startswith(sys.prefix)
nbclient.execute(nbformat.read(path, 4))
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(place):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", place, ROOT)
    return next(place.glob("*.whl"))


def git_url(place):
    """A repository of the files as they are now, committed or not."""
    left_out = shutil.ignore_patterns(".*", "__pycache__", "my-course", "node_modules")
    shutil.copytree(ROOT, place, ignore=left_out)
    who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*who, "commit", "-m", "Test"]):
        run("git", *step, cwd=place)
    return f"git+{place.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_commands_and_a_stan_lesson_work(source, tmp_path, chromium, monkeypatch):
    """The dependencies are borrowed from this environment; the project itself is not."""
    prefix = tmp_path / "env"
    venv.create(prefix, symlinks=True)
    python, command = prefix / "bin/python", prefix / "bin/bayes-course"
    tools = tmp_path / "tools"  # for installing and for JupyterLab, with no Node among them
    tools.mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    usual = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(tools))
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        source(tmp_path / "source"),
    )
    (next(prefix.glob("lib/*/site-packages")) / "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    monkeypatch.chdir(tmp_path)
    shared = (str(Path(top, "share/jupyter")) for top in (prefix, sys.prefix))
    monkeypatch.setenv("JUPYTER_PATH", os.pathsep.join(shared))
    monkeypatch.setenv("JUPYTERLAB_DIR", str(Path(sys.prefix, "share/jupyter/lab")))
    monkeypatch.setenv("PATH", f"{prefix / 'bin'}{os.pathsep}{usual}")

    said = run(command, "demo", "demo")  # init, release, collect, grade, return, export and report
    assert "29 graded" in said and "4 need a look" in said
    assert "Commonest mistakes" in (tmp_path / "demo/reports/hw1-grid.html").read_text()
    assert "FAILED" not in run(command, "doctor")
    run(python, "-c", RUN_LESSON, env=os.environ | {"NBGRADER_EXECUTION": "autograde"})
    bundle = prefix / "share/jupyter/labextensions/bayes-course"
    assert read_all(bundle) == read_all(ROOT / "lab/bundle")
    monkeypatch.setenv("PATH", str(tools))
    with Lab(tmp_path / "mine", chromium, command=command) as lab:
        lab.open("00-start-here/00-start-here.ipynb")
        card = lab.check("six_in_four_rolls = ", "six_in_four_rolls = 0.518")
        expect(card).to_contain_text("Correct")
        expect(lab.panel).to_contain_text("1 of 3")
