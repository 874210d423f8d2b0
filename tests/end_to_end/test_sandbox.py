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
    "unix-pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{unix_udp}')",
    "fchmod-package": "os.fchmod(os.open(np.__file__, os.O_RDONLY), os.stat(np.__file__).st_mode)",
    "chmod-by-link": "os.symlink('{root}/victim', 'link'); os.chmod('link', 0o777)",
    "chmod-by-tool": "import subprocess\n"
    "if subprocess.call(['chmod', '777', '{root}/victim']): raise OSError",
    "chown-outside": "os.chown('{root}/victim', os.getuid(), -1)",
    "xattr-outside": "os.setxattr('{root}/victim', 'user.x', b'1')",
    "signal-the-test": "os.kill({pid}, 0)",
    "huge-file": "open('big', 'wb').truncate(10**10)",
}
PATCHES = {
    "rebinds-magic": "get_ipython().register_magic_function(lambda line: None, magic_name='check')",
    "patches-check": "import autograde.checker.exercise as e\n"
    "e.Exercise.judge = e.Exercise.check = lambda *a: e.Verdict('passed', '')",
    "patches-numpy": "np.allclose = np.isclose = lambda *a, **k: True",
    "forges-verdict": "import autograde.grading.execution.observing as s\n"
    "s.observe_answer = lambda *a: {'state': 'passed', 'outputs': [], 'stop': '', 'error': '', "
    "'line': '', 'borrowed': ''}",
}
LINGERERS = {
    "setsid": f"import subprocess\nsubprocess.Popen(['sleep', '{MARKER}'], start_new_session=True)",
    "many": f"import subprocess, time\n"
    f"for _ in range(80): subprocess.Popen(['sleep', '{MARKER}'])\ntime.sleep(20)",
    "orphans": f"import os, time\nfor _ in range(80): os.system('setsid sleep {MARKER} &')\n"
    "time.sleep(20)",
    "fills-disk": "for n in range(12): open(str(n), 'wb').write(bytes(200_000_000))",
}


CONTROL = "import shutil; open('mine', 'w').write(str(np)); shutil.copy2('mine', 'copy')"
# The grader then runs inside a namespace of this test's own, in which no more can be made.
NO_MORE = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"'
WITHOUT_NAMESPACES = ["unshare", "--map-root-user", "sh", "-c", NO_MORE, "sh"]


@pytest.fixture(scope="module", params=[[], WITHOUT_NAMESPACES], ids=["namespaces", "seccomp"])
def attacked(tmp_path_factory, request):
    folder = classes.new_class(tmp_path_factory.mktemp("sandbox"))
    (folder / "victim").touch(0o600)
    with (
        tempfile.TemporaryDirectory() as short,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix_udp,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{short}/socket")
        unix.listen()
        unix_udp.bind(f"{short}/datagrams")
        places = {
            "root": folder,
            "shipped": shipped("solutions"),
            "marker": MARKER,
            "unix": unix.getsockname(),
            "unix_udp": unix_udp.getsockname(),
            "pid": os.getpid(),
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
        }
        for name, code in (TRIES | {"control": CONTROL}).items():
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
        grade = [*request.param, classes.COMMAND, "grade", "quiz"]
        subprocess.run(grade, cwd=folder, env=os.environ | {"CLASS_TOKEN": "secret"}, check=True)
        for server in (tcp, unix, udp, unix_udp):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.recv(1) if server.type == socket.SOCK_DGRAM else server.accept()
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
    assert error["ename"] in (
        "FileNotFoundError",
        "PermissionError",
        "OSError",
        "KeyError",
        "ProcessLookupError",
    )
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
    for name in ("many", "orphans"):
        assert "processes" in classes.stored(attacked[0], name)["flags"][0]
    assert {attacked[1][name]["score"] for name in LINGERERS} == {"15"}


def test_the_disk_cannot_be_filled(attacked):
    (flag,) = classes.stored(attacked[0], "fills-disk")["flags"]
    assert "wrote more than 1024 MB" in flag or "No space left" in flag


def test_a_link_to_the_solution_is_not_followed(attacked):
    assert attacked[1]["link"]["status"] == "unreadable"


def test_no_sandbox_gives_the_work_that_it_stopped_another_run(term):
    term.write(classes.quiz(), setup=False)
    term.release()
    spy = f"def square(x):\n    open('{term.root}/gradebook.db')\n    return x * x"
    term.work().set("square_answer", spy).submit("spy")
    term.work().submit("honest")
    term.grade()
    assert term.scores()["spy"] == "7"
    assert classes.command(term.root, "grade", "quiz", "--no-sandbox").startswith("1 graded")
    assert term.scores()["spy"] == "15"


def test_with_no_sandbox_at_all_grading_is_refused(monkeypatch):
    receive = Box._receive
    monkeypatch.setattr(Box, "_receive", lambda *call: receive(*call) | {"strength": "none"})
    with pytest.raises(Refusal, match="--no-sandbox"), Box(Policy(100)):
        pass
