import os
import shutil
import sysconfig

import matplotlib as mpl
import pytest
from hypothesis import settings

from autograde.classroom import setup
from tests.support import lab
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
