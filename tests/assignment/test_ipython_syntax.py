import subprocess
import sys

import pytest

from autograde.assignment.ipython_syntax import as_python, magic_lines
from autograde.assignment.mentions import inputs, named_in, outputs
from autograde.assignment.names import names, parse


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("\n\n%matplotlib inline\nx = 1\n", "\n\npass\nx = 1\n"),
        ("if x:\n    !echo don't (\n    %time y = f(x)", "if x:\n    pass\n    y = f(x)"),
        ("!ls \\\n  -l\nx = 1", "pass\n\nx = 1"),
        ("%time x = 1 + \\\n  y", "x = 1 + \\\n  y"),
        ("a, b = !ls\nc = %pwd\nd = %time f(a)", "a, b = None\nc = None\nd = f(a)"),
        ("np.mean?\n??np.mean", "pass\npass"),
        ("%%time\nx = 1", "pass\nx = 1"),
        ("%check f --withheld\nassert f", "f\nassert f"),
        ("!ls\n%check f", "pass\nf"),
        ("// Mine\n%%stan coin\nmodel {}", "coin = '\\nmodel {}'"),
        ("!ls\nif x:\n    a\n  b", "pass\nif x:\n    a\n  b"),
    ],
)
def test_magics_become_python_with_the_same_names_on_the_same_lines(cell, python):
    assert as_python(cell) == python


@pytest.mark.parametrize("magic", ["", "%check f", "%load_ext autograde", "!ls"])
@pytest.mark.parametrize(
    "code",
    [
        'text = """\n%time is short\n!important\n%check g\nx = !y\nWhy?\n"""',
        'text = """\n%check g\n"""',
        "rest = (a\n%b)",
        "differs = [a\n!= b, c\n%time ]",
    ],
)
def test_strings_and_brackets_are_left_alone(code, magic):
    cell = f"{magic}\n{code}"
    assert as_python(cell).partition("\n")[2] == code
    assert magic_lines(cell) == magic.splitlines()


def test_a_remainder_on_a_line_of_its_own_is_read():
    assert names("%cd data\nrest = (a\n%b)").needs == {"a", "b"}


@pytest.mark.parametrize(
    "text", ["Is it not the median?", ", 50%", "/half 50%", 'x = %"""', "  %pwd"]
)
def test_sentences_and_broken_code_do_not_become_python(text):
    assert parse(text) is None


def test_a_very_long_run_of_magics_is_given_up_on():
    assert parse(f"!echo '{'a' * 200}'\n" * 900) is None


def test_only_real_magics_name_files():
    assert named_in(inputs('print("""\n!cat a.csv\n""")\n!cat b.csv'), ["a.csv", "b.csv"]) == [
        "b.csv"
    ]
    assert outputs("%%writefile a.txt\n    one\n  two") == "%%writefile a.txt"


def test_ordinary_cells_are_read_without_importing_ipython():
    cells = ["x = 5 % 2", "x = (", "%load_ext autograde\nimport os", "%check f", "%%stan m\n"]
    script = (
        "import sys\nfrom autograde.assignment.names import names\n"
        f"list(map(names, {cells!r}))\nassert 'IPython' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
