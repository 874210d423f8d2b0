import pytest

from autograde.assignment.cells import Cell
from autograde.student.needs import to_run

SOURCES = [
    "%load_ext autograde\nimport numpy as np",
    "def scaled(x):\n    return x * step",
    "slow = np.linalg.inv(np.eye(9000))",
    "step = 0.1",
    "def half_written(:",
    "values = []",
    "values.append(1)",
    "answer = scaled(values[0])",
    "step = 5",
]
ANSWER = 7
NEEDED = [0, 1, 3, 5, 6]


def plan(ran=(), **options):
    cells = [Cell("code", source) for source in SOURCES]
    history = [SOURCES[one] if isinstance(one, int) else one for one in ran]
    return to_run(cells, [ANSWER], history, **options)


def test_a_new_kernel_runs_the_setup_and_what_is_read_and_nothing_slow_besides():
    assert plan() == NEEDED
    assert plan(everything=True) == list(range(ANSWER))


@pytest.mark.parametrize(
    ("ran", "failed", "expected"),
    [
        (NEEDED, [], []),
        ([0, 1, 3], [], [5, 6]),
        (NEEDED, [5], [5, 6]),  # and what builds on it
        ([0, 1, "step = 0.2", 5, 6], [], [3]),  # it has been edited since
        ([*NEEDED, 8], [], [3]),  # a later cell has taken its name
    ],
)
def test_what_has_run_is_run_again_only_if_it_no_longer_holds(ran, failed, expected):
    assert plan(ran, failed=failed) == expected


@pytest.mark.parametrize("everything", [False, True])
@pytest.mark.parametrize("line", ["my notes.py", "-a 'my notes.py' "])
def test_a_file_is_written_only_if_it_is_missing(tmp_path, line, everything):
    cells = [Cell("code", f"%%writefile {line}\nx = 1"), Cell("code", "answer = 1")]
    assert to_run(cells, [1], [], everything=everything, folder=tmp_path) == [0]
    (tmp_path / "my notes.py").write_text("edited since")
    assert to_run(cells, [1], [], everything=everything, folder=tmp_path) == []
