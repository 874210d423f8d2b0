import pytest

from autograde.assignment.mentions import inputs, links, named_in

FILES = [
    *("a.csv", "a.csv~", "old/a.csv", "data/b.csv", "data/c.csv", "answers.txt"),
    *("helper.py", "tools/__init__.py", "my plot.png"),
]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('read("./a.csv")', ["a.csv"]),
        ('read("data/b.csv")', ["data/b.csv"]),
        ('glob("data/*.csv")', ["data/b.csv", "data/c.csv"]),
        ('read(f"data/{site}.csv")', ["data/b.csv", "data/c.csv"]),
        ('Path("data") / name', ["data/b.csv", "data/c.csv"]),
        ("%run helper.py\nfile = 'a.csv'", ["a.csv", "helper.py"]),
        ('t.to_csv("a.csv"); savefig(f"{name}.png"); open("answers.txt", "w")  # helper.py', []),
        ('read("a.csv").to_csv(path_or_buf="data/b.csv")', ["a.csv"]),
        ('x = {"data": 1}; print("Save it as a.csv")', []),
        ("import os, helper\nfrom tools import f", ["helper.py", "tools/__init__.py"]),
        ('print(f"{x}", "*", f"{a}/{b}")', []),
    ],
)
def test_which_files_code_asks_for(text, named):
    assert named_in(inputs(text), FILES) == named


def test_text_asks_only_for_what_it_links_to():
    text = """Save it as a.csv, not "data", and work
from helper to helper. ![A plot](my%20plot.png) <a href="data/b.csv"> <!-- [x](answers.txt) -->"""
    assert named_in(links(text), FILES) == ["data/b.csv", "my plot.png"]
