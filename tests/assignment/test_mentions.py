import pytest

from autograde.assignment.mentions import named_in

FILES = [
    *("a.csv", "a.csv~", "old/a.csv", "data/b.csv", "data/c.csv", "answers.txt"),
    *("helper.py", "tools/__init__.py", "my plot.png"),
]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("The data are in a.csv.", ["a.csv"]),
        ('read("./a.csv")', ["a.csv"]),
        ('read("data/b.csv")', ["data/b.csv"]),
        ('glob("data/*.csv")', ["data/b.csv", "data/c.csv"]),
        ('read(f"data/{site}.csv")', ["data/b.csv", "data/c.csv"]),
        ('Path("data") / name', ["data/b.csv", "data/c.csv"]),
        ("![A plot](my%20plot.png)", ["my plot.png"]),
        ("import os, helper\nfrom tools import f", ["helper.py", "tools/__init__.py"]),
        ('Write your answers, with the data and a helper. print(f"{x}", "*", f"{a}/{b}")', []),
    ],
)
def test_which_files_a_text_names(text, named):
    assert named_in(text, FILES) == named
