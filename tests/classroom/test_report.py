"""The class report, and what feedback makes of a marker's decisions."""

import io
import re
from dataclasses import replace

from PIL import Image

from autograde.classroom import snapshots
from autograde.classroom.publish.report import report
from tests.support import classes
from tests.support.marking import VALUES, Page, hand_in


def part(term, pattern):
    page = report(term.folder, "quiz").read_text()
    return " ".join(re.sub(r"<[^>]*>", " ", re.search(pattern, page, re.DOTALL)[1]).split())


def test_questions_are_ranked_by_mean_and_what_went_wrong_stays_counted(to_mark):
    questions = r'id="questions">.*?</tr>(.*?)</table>'
    assert part(to_mark, questions).endswith("why not marked yet 7 to mark")
    page = Page(to_mark)
    for student in VALUES:
        page.mark("why", student, typed=3.5)
    page.mark("x", "bo", typed=4)
    assert part(to_mark, questions) == (
        "x 1.71 of 4 (43%) 3 full marks, 2 diagnosed, 2 undiagnosed, 1 crashed, 1 not attempted "
        "why 3.5 of 4 (88%)"
    )
    assert "Doubled in x It is twice too large. 2 bo ; cy" in part(to_mark, "mistakes(.*)Strugg")


def test_each_student_is_listed_and_unmarked_work_makes_no_one_a_struggler(to_mark):
    classes.mark(to_mark.root, "di", "why", 4)
    classes.mark(to_mark.root, "bo", "x", 2)
    assert part(to_mark, 'id="struggling">.*?: (.*?)</div>') == "cy ; ed ; flo ; gus"
    students = part(to_mark, 'id="students">(.*?)</table>')
    students = students.replace(", no known time of hand-in", "").removesuffix(
        " no known time of hand-in"
    )
    assert "gus 0 struggling, answers still to mark bo 2 answers still to mark" in students
    assert students.endswith("di 4")


def test_every_link_leads_to_the_marks_as_they_are_now(to_mark):
    classes.mark(to_mark.root, "ann", "why", 3, "Since grading.")
    hand_in(to_mark, "bo", essay="Not graded yet.")
    page = report(to_mark.folder, "quiz").read_text()
    assert all(f'id="{link[1:]}"' in page for link in re.findall(r'href="(.*?)"', page))
    hers = part(to_mark, "Feedback for +ann(.*?)</section>")
    assert "7 of 8" in hers and "Since grading." in hers and "thinks nna" in hers
    assert not re.search("Feedback for +bo", page)


def test_an_answer_that_did_not_run_was_attempted(to_mark):
    hand_in(to_mark, "ann", "y = 2")
    hand_in(to_mark, "bo", "x = 1 / 0")
    hand_in(to_mark, "cy", "x = ...  # no idea")
    to_mark.grade()
    for student, words in {
        "ann": "does not set <code>x</code>",
        "bo": "stopped with <code>ZeroDivisionError",
        "flo": "stopped with <code>SyntaxError",
        "cy": "Not attempted",
    }.items():
        said = classes.feedback(to_mark.root, student)
        assert words in said and ("Not attempted" in said) == (student == "cy")


def test_a_card_goes_from_the_feedback_when_a_marker_says_the_opposite(to_mark):
    for student, score in {"ann": 1, "bo": 4, "cy": 2}.items():
        classes.mark(to_mark.root, student, "x", score)
    to_mark.hand_back()
    ann, bo, cy = (classes.feedback(to_mark.root, student) for student in ("ann", "bo", "cy"))
    assert "Correct" not in ann and "x: 1 / 4, given by a marker" in ann
    assert "Not yet" not in bo and "twice too large" not in bo
    assert "Not yet" in cy and "twice too large" in cy


def test_a_picture_beside_the_notebook_reaches_the_marker_and_the_feedback(to_mark):
    def hand_in_picture(colour):
        Image.new("RGB", (9, 9), colour).save(picture := io.BytesIO(), "PNG")
        classes.hand_in(to_mark.root, "ann", {"sketch.png": picture.getvalue()})
        to_mark.grade()

    hand_in(to_mark, "ann", essay="![Mine](figures/sketch.png)")
    hand_in_picture("red")
    page = Page(to_mark)
    (address,) = re.findall('src="(data:image/png.*?)"', page.shown("why", "ann"))
    assert address in classes.feedback(to_mark.root, "ann")
    assert address in (to_mark.root / "autograded/ann/quiz/quiz.ipynb").read_text()
    page.mark("why", "ann", 1)
    hand_in_picture("blue")
    assert to_mark.rows()["ann"]["status"] == "unmarked"


def test_one_students_message_is_not_put_down_to_all_who_share_its_name(to_mark):
    with snapshots.opened(to_mark.folder, "quiz") as ledger:
        record, rows = ledger.record("cy")
        questions = record.result.questions
        questions["quiz/x"] = replace(questions["quiz/x"], message="In line 7.")
        ledger.save("cy", record, rows)
        ledger.db.commit()
    assert "twice too large. (Said to 1 of them." in part(to_mark, "mistakes(.*)Strugg")
