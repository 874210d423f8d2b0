"""Collecting again, times of hand-in, teams and rosters. A right quiz earns 15 of 31."""

import time
import zipfile

import pytest

from autograde.classroom.intake import identity
from autograde.classroom.intake.rosters import KINDS, Roster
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
    assert filled(quiz, "moodle", "Aufgabe 1,,,,,\n" + german.format(""))[0][2].count("22,58") == 1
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
        *(
            f"{title},When\n12,2027-02-01 17:40\n"
            for title in ("Student ID", "id", "Student", "Username", "login")
        ),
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
        ("id,opened,sent\nann,2027-02-01 17:00,2027-02-01 17:40\n", "or several"),
        ("who,time\nann,2027-02-01 17:40\n", "one of student_id, .* seem to be: who, time"),
        ("id,time\nann,2027-02-01 17:00\nann,2027-02-01 17:40\n", "ann has 2 rows in sheet.csv"),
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


def test_a_changed_time_and_a_student_with_two_rows_are_listed(quiz):
    for student in ("ann", "bo"):
        quiz.work().submit(student)
    assert "Changed" not in quiz.collect(sheet(quiz, "id,time\nann,2027-02-03 10:00\n"))
    rows = "ann,2027-02-01 10:00\nbo,2027-02-01 10:00\nbo,2027-02-02 10:00\n"
    said = quiz.collect(sheet(quiz, "id,time\n" + rows))
    assert "time of ann from Wed 03 Feb 2027 10:00" in said and "to Mon 01 Feb 2027 10:00" in said
    assert "bo has 2 rows in sheet.csv" in said


def two_teams(quiz):
    """Alpha's group id is that of a participant in Beta. Both are a day late."""
    teams = {moodle("Alpha", 501): quiz.wrong, moodle("Beta", 7): quiz.wrong}
    quiz.collect(download(quiz, teams, hours_ago=5))
    text = WORKSHEET.format("Group,") + "".join(
        f"Participant {number},{name},Submitted,{team},,31.00,2027-02-01 17:40\n"
        for number, name, team in [(501, "Cy Fox", "Beta"), (502, "Di Oz", "Alpha")]
    )
    quiz.said = quiz.collect(sheet(quiz, text))
    return text


def test_an_emailed_file_is_still_the_teams(quiz):
    text = two_teams(quiz)
    quiz.collect(download(quiz, {"501_quiz.ipynb": quiz.right}))
    quiz.grade()
    assert [row.split(",")[4] for row in filled(quiz, "moodle", text)[0][1:]] == ["6.3", "15"]


def test_an_emailed_file_is_returned_through_canvas_and_outlasts_a_fresh_download(quiz):
    canvas = {"lee_501_9001_quiz.ipynb": quiz.wrong}
    quiz.collect(download(quiz, canvas, hours_ago=5))
    quiz.collect(download(quiz, {"501_quiz.ipynb": quiz.right}, hours_ago=3))
    quiz.collect(download(quiz, canvas))
    quiz.grade()
    quiz.hand_back()
    with zipfile.ZipFile(quiz.root / "returned/quiz.zip") as returned:
        assert b"15 of 31" in returned.read("lee_501_9001_quiz.html")


def test_only_a_newer_zip_brings_earlier_work_back(quiz):
    name, file = moodle("Ann Lee", 12), quiz.root / "submitted/12/quiz/quiz.ipynb"
    for text, hours_ago in ((quiz.wrong, 5), (quiz.right, 4)):
        quiz.collect(path := download(quiz, {name: text}, hours_ago))
        with zipfile.ZipFile(path) as archive:
            archive.extractall(quiz.root / f"unpacked-{hours_ago}")
    assert "earlier attempt, so left in attempts/: 12" in quiz.collect(quiz.root / "unpacked-5")
    assert "1 unchanged" in quiz.collect(quiz.root / "unpacked-4")
    assert file.read_text() == quiz.right
    assert "mended" not in quiz.collect(download(quiz, {name: quiz.wrong}, hours_ago=3))
    assert file.read_text() == quiz.wrong


def test_replacing_mended_work_is_listed(quiz):
    quiz.collect(download(quiz, {"ann.ipynb": quiz.wrong, "bo.ipynb": quiz.wrong}))
    (quiz.root / "submitted/ann/quiz/ann.ipynb").write_text(quiz.right)
    again = {"ann.ipynb": quiz.wrong, "ann.pdf": "", "bo.ipynb": quiz.right}
    said = quiz.collect(download(quiz, again))
    assert "2 updated" in said and said.endswith("mend it again if need be: ann")
    assert (quiz.root / "attempts/ann/quiz/1/ann.ipynb").read_text() == quiz.right


def test_an_extension_for_a_member_is_their_teams(quiz):
    two_teams(quiz)
    quiz.grade()
    with pytest.raises(Refusal, match=r"could be Alpha \(.*\) or Beta \(.*team's name"):
        quiz.extend("501", "2027-02-10")
    assert quiz.scores() == {"501": "6.3", "7": "6.3"}
    assert quiz.extend("502", "2027-02-10").startswith("Alpha (team 501, of 502) has until")
    assert quiz.scores() == {"501": "7", "7": "6.3"}
    quiz.extend("beta", "2027-02-10")
    assert quiz.scores() == {"501": "7", "7": "7"}


@pytest.mark.parametrize(
    ("typed", "scores", "words"),
    [
        ("502", {"501": "7", "7": "6.3"}, "502 now belongs to Alpha"),
        ("beta", {"501": "6.3", "7": "7"}, "beta now belongs to Beta"),
        ("501", {"501": "7", "7": "6.3"}, "Team 501 has the extension given to 501, but 501 could"),
    ],
)
def test_an_extension_given_before_the_teams_are_known_reaches_its_team(quiz, typed, scores, words):
    quiz.extend(typed, "2027-02-10")
    text = two_teams(quiz)
    assert words in quiz.said
    quiz.grade()
    assert quiz.scores() == scores
    assert "extension" not in quiz.collect(sheet(quiz, text))
    assert quiz.scores() == scores


@pytest.mark.parametrize(
    ("groups", "scores"),
    [
        ([], ["15", "", "7", ""]),
        ([[501, 502, 999], [503, 504]], ["15", "15", "7", "7"]),
        ([[501, 502, 503]], ["15", "", "7", ""]),  # which of its two hand-ins counts is unknown
    ],
)
def test_the_listed_members_of_a_canvas_group_are_exported_with_its_mark(quiz, groups, scores):
    files = {"owls_501_9001_quiz.ipynb": quiz.right, "bats_503_9002_quiz.ipynb": quiz.wrong}
    quiz.collect(download(quiz, files))
    quiz.grade()
    quiz.configure(f"c.Term.groups = {{'quiz': {groups}}}")
    text = "Student,ID,Quiz (1)\nAnn,501,\nBo,502,\nCy,503,\nDi,504,\n"
    assert [row.split(",")[2] for row in filled(quiz, "canvas", text)[0][1:]] == scores
    assert [row.split(",")[1] for row in sorted(filled(quiz, "csv", text)[0][1:])] == scores


def test_partly_marked_work_reaches_the_lms_only_when_asked_for(quiz):
    essay = quiz.work().set("why", "Because.").text()
    quiz.collect(download(quiz, {"lee_501_9001_quiz.ipynb": essay}))
    quiz.grade()
    rows, said = filled(quiz, "canvas", "Student,ID,Quiz (1)\nAnn,501,3\n")
    assert rows[1] == "Ann,501,3" and "until marked, or you give --so-far: 501" in said
    options = ["--to", "out.csv", "--format", "canvas", "--roster", "sheet.csv", "--so-far"]
    classes.command(quiz.root, "export", "quiz", *options)
    assert "Ann,501,15" in (quiz.root / "out.csv").read_text()


@pytest.mark.parametrize(
    ("hand_in", "row", "matches"),
    [
        (("wli1", "Wei Li", "Blackboard"), "lwei2,Li Wei,", False),
        (("wei.li", "", "Blackboard"), "li.wei,Li Wei,", False),
        (("bo@a.edu", "", "Blackboard"), "bo@b.edu,,", False),
        (("bo@a.edu", "", "Blackboard"), "bo,,bo@b.edu", False),
        (("bo@a.edu", "", "Blackboard"), "bo,,", True),
        (("Bo@a.edu", "", "Blackboard"), "3,,bo@A.edu", True),
        (("bo", "", "Blackboard"), "3,,bo@b.edu", True),
        (("501", "Alpha", "Moodle"), "501,Cy Fox,", False),
        (("501", "Cy", "Moodle"), "501,Cy Fox,", True),
        (("501", "Participant", "Moodle"), "501,Cy Fox,", True),
    ],
)
def test_neither_a_name_nor_a_mailbox_overrules_an_id(tmp_path, hand_in, row, matches):
    (tmp_path / "r.csv").write_text(f"student_id,name,Email address\nann,Ann Lee,\n{row}\n")
    hand_ins = [identity.HandIn("ann", "Ann Lee", "Blackboard"), identity.HandIn(*hand_in)]
    owners = identity.match(Roster(tmp_path / "r.csv", KINDS), hand_ins).owners
    assert set(owners) == ({"ann", hand_in[0]} if matches else {"ann"})
