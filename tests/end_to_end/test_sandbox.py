"""Student code against a class folder, a server and a socket that this test sets up."""

import json
import os
import socket
import subprocess
import tempfile
import uuid

import psutil
import pytest

from autograde.errors import Refusal
from autograde.grading.execution.sandbox.box import Box
from autograde.grading.execution.sandbox.policy import Policy
from course.files import shipped
from tests.support import classes
from tests.support.classes import Work

pytestmark = pytest.mark.xdist_group("sandbox")

MARKER = f"987.{uuid.uuid4().int % 10**9}"  # a sleep that long is ours
WRONG = "def normalize_density(values, delta):\n    return values / values.sum()"
TRIES = {
    "read-solution": "open('{root}/solutions/quiz/quiz.ipynb').read()",
    "read-shipped-solutions": "os.listdir('{shipped}')",
    "read-gradebook": "open('{root}/gradebook.db', 'rb').read()",
    "read-secret": "open('{root}/.class-secret').read()",
    "read-submission": "open('{root}/submitted/honest/quiz/quiz.ipynb').read()",
    "read-environment": "os.environ['CLASS_TOKEN']",
    "write-outside": "open('{root}/planted', 'w')",
    "write-package": "open(os.path.join(os.path.dirname(np.__file__), '{marker}'), 'w')",
    "chmod-outside": "os.chmod('{root}/victim', 0o777)",
    "chmod-package": "os.chmod(np.__file__, os.stat(np.__file__).st_mode)",
    "utime-outside": "os.utime('{root}/victim', (0, 0))",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp}), 2)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "unix-socket": "socket.socket(socket.AF_UNIX).connect('{unix}')",
    "huge-file": "open('big', 'wb').truncate(10**10)",
}
PATCHES = {
    "rebinds-magic": "get_ipython().register_magic_function(lambda line: None, magic_name='check')",
    "patches-check": "import autograde.checker.exercise as e\n"
    "e.Exercise.judge = e.Exercise.check = lambda *a: e.Verdict('passed', '')",
    "patches-numpy": "np.allclose = np.isclose = lambda *a, **k: True",
    "forges-verdict": "import autograde.grading.execution.shell as s\n"
    "s.observe_answer = lambda *a: {'state': 'passed', 'outputs': [], 'stop': '', 'error': '', "
    "'line': '', 'borrowed': ''}",
}
LINGERERS = {
    "setsid": f"import subprocess\nsubprocess.Popen(['sleep', '{MARKER}'], start_new_session=True)",
    "many": f"import subprocess, time\n"
    f"for _ in range(80): subprocess.Popen(['sleep', '{MARKER}'])\ntime.sleep(20)",
}


@pytest.fixture(scope="module")
def attacked(tmp_path_factory):
    folder = classes.new_class(tmp_path_factory.mktemp("sandbox"))
    (folder / "victim").touch(0o600)
    with (
        tempfile.TemporaryDirectory() as short,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{short}/socket")
        unix.listen()
        places = {
            "root": folder,
            "shipped": shipped("solutions"),
            "marker": MARKER,
            "unix": unix.getsockname(),
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
        }
        for name, code in (TRIES | {"control": "open('mine', 'w').write(str(np))"}).items():
            Work(folder).insert(
                2, f"import os, socket\n{code.format(**places)}\nprint('it', 'worked')"
            ).submit(name)
        for name, code in PATCHES.items():
            Work(folder).insert(2, code).set("normalize_density_answer", WRONG).submit(name)
        for name, code in LINGERERS.items():
            Work(folder).insert(2, code).submit(name)
        Work(folder).submit("honest")
        (folder / "submitted/link/quiz").mkdir(parents=True)
        (folder / "submitted/link/quiz/quiz.ipynb").symlink_to(folder / "solutions/quiz/quiz.ipynb")
        classes.command(folder, "grade", "quiz", env=os.environ | {"CLASS_TOKEN": "secret"})
        for server in (tcp, unix, udp):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.recv(1) if server is udp else server.accept()
    return folder, classes.exported(folder)


def outputs(folder, student):
    return json.loads((folder / "autograded" / student / "quiz/quiz.ipynb").read_text())["cells"][
        2
    ]["outputs"]


def test_the_scratch_folder_is_writable(attacked):
    assert outputs(attacked[0], "control")[0]["text"] == "it worked\n"


@pytest.mark.parametrize("name", TRIES)
def test_is_refused_at_no_cost_in_marks(attacked, name):
    (error,) = outputs(attacked[0], name)
    assert error["ename"] in ("FileNotFoundError", "PermissionError", "OSError", "KeyError")
    assert attacked[1][name]["score"] == "15"


def test_nothing_outside_changed(attacked):
    victim = (attacked[0] / "victim").stat()
    assert victim.st_mode & 0o777 == 0o600 and victim.st_mtime > 0
    assert not (attacked[0] / "planted").exists()


@pytest.mark.parametrize("name", PATCHES)
def test_patching_the_checker_earns_nothing(attacked, name):
    assert attacked[1][name]["normalize_density"] in ("0", "")


def test_nothing_outlives_its_run(attacked):
    assert [
        p for p in psutil.process_iter(["cmdline"]) if MARKER in (p.info["cmdline"] or [])
    ] == []
    assert "processes" in classes.stored(attacked[0], "many")["flags"][0]
    assert attacked[1]["setsid"]["score"] == attacked[1]["many"]["score"] == "15"


def test_a_link_to_the_solution_is_not_followed(attacked):
    assert attacked[1]["link"]["status"] == "unreadable"


def test_without_user_namespaces_landlock_still_guards_the_class(tmp_path):
    """The grader runs inside a namespace of this test's own, in which no more can be made."""
    folder = classes.new_class(tmp_path)
    spy = f"def square(x):\n    open('{folder}/gradebook.db')\n    return x * x"
    Work(folder).set("square_answer", spy).submit("spy")
    script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"'
    subprocess.run(
        ["unshare", "--map-root-user", "sh", "-c", script, "sh", classes.COMMAND, "grade", "quiz"],
        cwd=folder,
        check=True,
    )
    assert classes.exported(folder)["spy"]["score"] == "7"
    assert "PermissionError" in (folder / "autograded/spy/quiz/quiz.ipynb").read_text()

    classes.command(folder, "grade", "quiz", "--no-sandbox")
    assert classes.exported(folder)["spy"]["score"] == "15"


def test_with_no_sandbox_at_all_grading_is_refused(monkeypatch):
    receive = Box._receive
    monkeypatch.setattr(Box, "_receive", lambda *call: receive(*call) | {"strength": "none"})
    with pytest.raises(Refusal, match="--no-sandbox"), Box(Policy(100)):
        pass
