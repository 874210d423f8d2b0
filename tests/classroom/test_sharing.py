"""Assistants' files. The page that writes them is tested in `tests/browser/`."""

import json
import re

import pytest

from autograde.classroom.marks.marking.sharing import split, take_back
from autograde.errors import Refusal
from tests.support import classes
from tests.support.marking import VALUES, Page, hand_in


def shares(term, parts):
    split(term.folder, "quiz", parts)
    texts = (file.read_text() for file in sorted(term.root.glob("marking/quiz/*")))
    return [json.loads(re.search(r"const share = (.*);\n", text)[1]) for text in texts]


@pytest.fixture
def sent(to_mark):
    """Writes a file of marks from a page's changes."""
    header = shares(to_mark, 1)[0]["header"]

    def write(name, *changes, number=1):
        marks = [change | {"browser": name[0], "number": number} for change in changes]
        (file := to_mark.root / f"{name}.json").write_text(json.dumps(header | {"marks": marks}))
        return file

    return write


def imported(term, *files):
    return "\n".join(take_back(term.folder, "quiz", list(files)))


def essays(term):
    return {student: row["why"] for student, row in term.rows().items() if row["why"]}


def test_each_unmarked_answer_goes_to_one_file_with_no_names(to_mark):
    shares(to_mark, 5)
    Page(to_mark).mark("why", "ann", 1)
    parts = shares(to_mark, 3)
    units = [[unit for q in share["questions"] for unit in q["units"]] for share in parts]
    assert list(map(len, units)) == [3, 3, 3]  # 6 essays, and 3 groups of wrong code
    assert len({json.dumps(unit["target"]) for part in units for unit in part}) == 9
    assert not re.search(rf"\b({'|'.join(VALUES)})\b", json.dumps(parts))
    with pytest.raises(Refusal, match="9 answers left to mark, too few for 10"):
        shares(to_mark, 10)


def test_importing_again_never_undoes_anything(to_mark, sent):
    page = Page(to_mark)
    monday = sent("a1", *(page.change("why", s, 1) for s in ("ann", "bo", "cy")))
    tuesday = sent("a2", page.change("why", "ann", 1, 2), page.change("x", "bo", typed=1), number=2)
    assert "3 applied, 0 already in, 0 not applied." in imported(to_mark, monday)
    classes.mark(to_mark.root, "bo", "why", 4)
    page.load().mark("why", "cy")
    page.item("why", 2, points=0.5)
    assert "2 applied, 2 already in, 0 not" in imported(to_mark, tuesday, monday, tuesday)
    assert "0 applied, 3 already in, 0 not" in imported(to_mark, monday)
    assert essays(to_mark) == {"ann": "1.5", "bo": "4"}
    assert to_mark.rows()["cy"]["x"] == "1"


def test_a_mark_that_is_stale_or_in_conflict_is_listed_and_not_applied(to_mark, sent):
    page = Page(to_mark)
    one = sent("a", *(page.change("why", s, 1) for s in VALUES), page.change("x", "flo", typed=2))
    other = sent("b", page.change("why", "di", 3), page.change("why", "ed", 1))
    classes.mark(to_mark.root, "ann", "why", 3)
    hand_in(to_mark, "bo", essay="Another essay.")
    hand_in(to_mark, "flo")  # the same essay, with its code mended
    to_mark.grade()
    hand_in(to_mark, "cy", essay="Not graded yet.")
    said = imported(to_mark, one, other)
    assert "3 applied, 0 already in, 5 not applied:" in said
    for line in (
        "why of ann, 1 (items 1) in a.json: It has been marked elsewhere, and keeps that mark: 3.",
        "why of bo, 1 (items 1) in a.json: The answer has changed",
        "why of cy, 1 (items 1) in a.json: It has changed since it was graded",
        "why of di, 1 (items 1) in a.json and 2 (items 3) in b.json: The files disagree.",
        "2 in a.json: The answers have changed",
    ):
        assert line in said
    assert essays(to_mark) == {"ann": "3", "ed": "1", "flo": "1", "gus": "1"}
    classes.mark(to_mark.root, "ann", "why", None)
    imported(to_mark, other)
    assert "why of di, 1 (items 1) in a.json: It has been marked" in imported(to_mark, one)
    assert [essays(to_mark)[student] for student in ("ann", "di")] == ["1", "2"]


def test_one_bad_file_stops_the_import_with_its_cause(to_mark, sent):
    good = sent("a", Page(to_mark).change("why", "ann", 1))
    text, bad = good.read_text(), to_mark.root / "bad.json"
    for content, words in {
        text[:80]: "not a whole file of marks",
        "<!doctype html>": "Save marks",
        text.replace('"assignment": "quiz"', '"assignment": "hw2"'): "for hw2, not for quiz",
        text.replace('"class": "', '"class": "0'): "another class",
        text.replace('"format": 1', '"format": 2'): "newer",
        text.replace('"typed": null', '"typed": "4"'): "damaged. '4' is not a number",
    }.items():
        bad.write_text(content)
        with pytest.raises(Refusal, match=f"bad.json .*{words}"):
            imported(to_mark, good, bad)
    assert essays(to_mark) == {}
    bad.write_text(text, encoding="utf-16")
    assert "1 applied" in imported(to_mark, bad)
