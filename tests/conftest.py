import os
import shutil
import sysconfig

import matplotlib as mpl
import pytest
from hypothesis import settings

from autograde.classroom import setup
from tests.support import lab, marking
from tests.support.term import Term

mpl.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")
os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already use every core


@pytest.fixture(scope="module")
def chromium():
    with lab.browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def empty_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty") / "class"
    setup.init(folder, "Europe/Helsinki")
    return folder


@pytest.fixture
def term(empty_class, tmp_path):
    return Term(shutil.copytree(empty_class, tmp_path / "clàss one"))


@pytest.fixture(scope="session")
def graded_class(empty_class, tmp_path_factory):
    root = tmp_path_factory.mktemp("graded") / "class"
    term = Term(shutil.copytree(empty_class, root, ignore=shutil.ignore_patterns("solutions")))
    marking.write_quiz(term)
    term.release(due="2027-02-01 17:00")
    for student, value in marking.VALUES.items():
        marking.hand_in(term, student, value)
    term.grade()
    return root


@pytest.fixture
def to_mark(graded_class, tmp_path):
    """Seven students whose code is graded, and whose essays await a marker."""
    return Term(shutil.copytree(graded_class, tmp_path / "clàss one"))
