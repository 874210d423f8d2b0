"""What commit 5e1870e stored must open whole.

`version-2.zip` is a class of three made-up students that was made by that commit, with its export
in `out.csv`. Of its two hand marks, one was still only in nbgrader's rows.
"""

import zipfile
from pathlib import Path

from tests.support.marking import Page
from tests.support.term import Term


def test_a_class_keeps_its_marks_and_can_be_marked_without_grading_again(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("version-2.zip")) as archive:
        archive.extractall(tmp_path)
    old = Term(tmp_path / "class")
    then = (old.root / "out.csv").read_bytes()
    assert old.scores() == {"ann": "27", "bo": "18", "cy": "13"}
    assert (old.root / "out.csv").read_bytes() == then
    page = Page(old)
    assert page.unit("why", "ann")["entry"] == {"typed": 12, "ticked": (), "comment": "Say why."}
    assert "tidy, says cy" in page.shown("why", "cy")
    page.mark("why", "cy", typed=1)
    page.mark("normalize_density", "cy", typed=1.5)
    assert old.grade().startswith("0 graded")
    old.grade(force=True)
    assert old.scores() == {"ann": "27", "bo": "19.5", "cy": "15.5"}
