"""Collecting again, times of hand-in, teams and rosters. A right quiz earns 15 of 31."""

import time
import zipfile

import pytest

from autograde.errors import Refusal
from tests.support import classes

WRONG = "def square(x):\n    return 4"
WORKSHEET = 'Identifier,"Full name",Status,{}Grade,"Maximum grade","Last modified (submission)"\n'


@pytest.fixture
def quiz(term):
    term.configure("c.DailyPenalty.percent_per_day = 10")
    term.write(classes.quiz(), setup=False)
    term.release(due="2027-02-01 17:00")
    term.right, term.wrong = term.work().text(), term.work().set("square_answer", WRONG).text()
    return term


def download(term, files, hours_ago=0):
    path = term.root / f"download-{len(list(term.root.glob('*.zip')))}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(
                zipfile.ZipInfo(name, time.localtime(time.time() - 3600 * hours_ago)[:6]), text
            )
    return path


def moodle(name, number):
    return "_".join(filter(None, [name, str(number), "assignsubmission_file/quiz.ipynb"]))


def sheet(term, text):
    (term.root / "sheet.csv").write_text(text, encoding="utf-8")
    return term.root / "sheet.csv"


def filled(term, kind, text):
    said = term.export(kind, sheet(term, text))
    return (term.root / "out.csv").read_text(encoding="utf-8").splitlines(), said


@pytest.mark.parametrize("name", [moodle("Ann Lee", 12), "12.ipynb"])
@pytest.mark.parametrize(("hours_ago", "seen_before"), [(0, True), (5, True), (5, False)])
def test_an_older_download_replaces_neither_newer_nor_mended_work(
    quiz, name, hours_ago, seen_before
):
    older, newer = download(quiz, {name: quiz.wrong}, hours_ago), download(quiz, {name: quiz.right})
    for each in [older, newer] if seen_before else [newer]:
        quiz.collect(each)
    (file,) = quiz.root.glob("submitted/12/quiz/*.ipynb")
    file.write_text(quiz.right + " ")
    assert "only kept in attempts/: 12" in quiz.collect(older)
    assert "1 unchanged" in quiz.collect(newer)
    assert file.read_text() == quiz.right + " "
    assert [kept.read_text() for kept in quiz.root.glob("attempts/12/quiz/*/*.ipynb")] == [
        quiz.wrong
    ]


def test_work_put_there_by_hand_outlasts_an_older_download(quiz):
    quiz.work().submit("12")
    quiz.collect(download(quiz, {moodle("Ann Lee", 12): quiz.wrong}, hours_ago=5))
    quiz.grade()
    assert quiz.scores() == {"12": "15"}


def test_another_spelling_of_a_known_student_is_that_student_and_is_listed(quiz):
    quiz.collect(download(quiz, {"ann.ipynb": quiz.wrong}, hours_ago=5))
    said = quiz.collect(download(quiz, {"Ann_quiz_v2.ipynb": quiz.right, f"{'x' * 246}.ipynb": ""}))
    assert "Ann_quiz_v2.ipynb was taken as ann's" in said and "over the limit of 128" in said
    quiz.grade()
    assert quiz.scores() == {"ann": "15"}


def test_every_member_of_a_moodle_team_gets_its_mark_and_feedback_and_no_one_else(quiz):
    teams = {moodle("Team Red", 12): quiz.right, moodle("Team Blue", 13): quiz.wrong}
    quiz.collect(download(quiz, teams | {moodle("Default group", ""): quiz.right}))
    quiz.grade()
    people = [(11, "Ann Lee", "Team_Red"), (12, "Cy Fox", "Team Green"), (13, "Di Oz", "Team_Red")]
    people += [(14, "Bo Ek", "Team Blue"), (15, "Ed Yu", "Default group")]
    text = WORKSHEET.format("Group,") + "".join(
        f"Participant {number},{name},Submitted,{team},,31.00,-\n" for number, name, team in people
    )
    rows, _ = filled(quiz, "moodle", text)
    assert [row.split(",")[4] for row in rows[1:]] == ["15", "", "15", "7", "15"]
    rows, _ = filled(quiz, "csv", text)
    assert sorted(row.split(",")[:2] for row in rows[1:]) == [
        *(["11", "15"], ["12", ""], ["13", "15"], ["14", "7"], ["15", "15"])
    ]
    assert "Not returned, as their members are unknown" in quiz.hand_back()
    assert not (quiz.root / "returned/quiz.zip").exists()
    assert "members of 3 teams" in quiz.collect(sheet(quiz, text))
    quiz.hand_back()
    with zipfile.ZipFile(quiz.root / "returned/quiz.zip") as returned:
        assert {
            name.split("_")[1]: b"15 of 31" in returned.read(name) for name in returned.namelist()
        } == {"11": True, "13": True, "14": False, "15": True}
    with pytest.raises(Refusal, match="12 is Team Red in the download, but Cy Fox in the roster"):
        filled(quiz, "moodle", WORKSHEET.format("") + "Participant 12,Cy Fox,Submitted,,31.00,-\n")


@pytest.mark.parametrize(
    ("kind", "text", "score", "words"),
    [
        (
            "moodle",
            WORKSHEET.format("") + "Participant 502,Li Wei,-,,31,-\nParticipant 7,Bo Ek,-,,31,-",
            "",
            "not in the roster (1): 501",
        ),
        (
            "canvas",
            'Student,ID,Quiz (1)\n"Li, Wei",502,\n"Ek, Bo",501,',
            "15",
            "Matched by name: 501 Wei Li to 502 Li, Wei",
        ),
    ],
)
def test_a_name_never_overrules_an_id_of_the_same_kind_and_is_listed(
    quiz, kind, text, score, words
):
    quiz.collect(
        download(quiz, {moodle("Wei Li", 501): quiz.right, moodle("Bo Ek", 7): quiz.wrong})
    )
    quiz.grade()
    rows, said = filled(quiz, kind, text)
    grades = [row.split(",")[3] for row in rows[1:]]
    assert grades == [score, "7"] and words in said


def test_worksheets_on_a_scale_and_in_another_language(quiz):
    quiz.collect(download(quiz, {moodle("Ann Lee", 12): quiz.wrong}))
    quiz.grade()
    header = "ID,Vollständiger Name,Status,Bewertung,{},Bewertung kann geändert werden\n"
    german = header.format("Bestwertung") + 'Teilnehmer/in12,Ann Lee,Abgegeben,{},"100,00",Ja\n'
    rows, _ = filled(quiz, "moodle", "\ufeff" + german.format('"50,00"'))
    assert rows == ("\ufeff" + german.format('"22,58"')).splitlines()
    for title in (header.format("Skala"), "Identifier,Full name,Status,Grade,Scale,Can\n"):
        with pytest.raises(Refusal, match=r"graded on a scale \(Fail, Pass\)"):
            filled(quiz, "moodle", title + 'Participant 12,Ann Lee,-,Pass,"Fail\nPass",Yes\n')


def test_canvas_with_split_names_and_with_anonymous_ids(quiz):
    text = "LastName,FirstName,ID,Quiz (77)\n    Points Possible,,,62.00\nLee,Ann,501,\n"
    quiz.collect(download(quiz, {"anon_aB3xQ_9001_quiz.ipynb": quiz.right}))
    quiz.grade()
    with pytest.raises(Refusal, match="anonymous, and Canvas's gradebook has no anonymous ids"):
        filled(quiz, "canvas", text)
    quiz.collect(download(quiz, {"leeann_501_9002_quiz.ipynb": quiz.right}))
    quiz.grade()
    assert filled(quiz, "canvas", text)[0][-1] == "Lee,Ann,501,30"
    quiz.hand_back()
    with zipfile.ZipFile(quiz.root / "returned/quiz.zip") as returned:
        assert "leeann_501_9002_quiz.html" in returned.namelist()


@pytest.mark.parametrize(
    "text",
    [
        WORKSHEET.format("") + 'Participant 12,Ann Lee,-,,31,"Monday, 1 February 2027, 5:40 PM"\n'
        "Participant 13,Bo Ek,-,,31,-\n",
        "Hand-ins\nStudent_ID;Submitted at\n\n12;2027-02-01 17:40\n13;\n",
        "student_id,time\n12,2027-02-01T15:40:00Z\n",
    ],
)
def test_times_come_from_a_worksheet_or_any_csv(quiz, text):
    quiz.collect(
        download(quiz, {moodle("Ann Lee", 12): quiz.right, moodle("Bo Ek", 13): quiz.right})
    )
    quiz.grade()
    assert "Still with no time: 13" in quiz.collect(sheet(quiz, text))
    assert quiz.scores() == {"12": "13.5", "13": "15"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("student_id,time\nann,2027-02-01 17:40\nbo,01/02/2027 17:40\n", "row of bo: .* could be"),
        ("student_id,time\nann,2027-02-01\n", "needs both a date and a time"),
        ("student_id,time\nann,17:40\n", "needs both a date and a time"),
        ("student_id,grade\nann,1\n", "no column of times"),
        ("student_id,time\ncy,2027-02-01 17:40\n", "No one in sheet.csv"),
    ],
)
def test_unclear_times_are_refused_and_change_nothing(quiz, text, words):
    for student in ("ann", "bo"):
        quiz.work().submit(student)
    with pytest.raises(Refusal, match=words):
        quiz.collect(sheet(quiz, text))
    assert list(quiz.root.rglob("timestamp.txt")) == []
