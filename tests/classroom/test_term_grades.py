import csv
import shutil
import zipfile

import pytest

from autograde.classroom.intake.doubts import group_work
from autograde.classroom.marks.term import total
from autograde.classroom.publish.term import term as term_grades
from autograde.errors import Refusal
from tests.support import classes
from tests.support.marking import hand_in
from tests.support.term import Term, exercise

HEADER = 'Identifier,"Full name","Email address",Status,Grade,"Maximum grade"\n'


@pytest.fixture(scope="module")
def released(empty_class, tmp_path_factory):
    root = tmp_path_factory.mktemp("term") / "class"
    term = Term(shutil.copytree(empty_class, root, ignore=shutil.ignore_patterns("solutions")))
    for name, points, due in (("hw", 10, "2020-01-10"), ("exam", 30, "2020-02-01")):
        declared = f'EXERCISES = [Value("{name}", reference=lambda: 2)]'
        term.write(exercise(name, f"{name} = 2", points), declared, name=name)
        term.release(name, due=due)
    return root


@pytest.fixture
def two(released, tmp_path):
    return Term(shutil.copytree(released, tmp_path / "class"))


def table(term):
    said = "\n".join(term_grades(term.folder, term.root / "term.csv"))
    with (term.root / "term.csv").open(newline="", encoding="utf-8") as file:
        return [",".join(row) for row in csv.reader(file)], said


def collect(term, name, values):
    """`values` has each hand-in's answer, by its folder in Moodle's download or by a plain id."""
    with zipfile.ZipFile(download := term.root / "download.zip", "w") as archive:
        for who, value in values.items():
            place = f"{who}_assignsubmission_file" if "_" in who else who
            text = term.work(name).set(f"{name}_answer", f"{name} = {value}").text()
            archive.writestr(f"{place}/{name}.ipynb", text)
    term.collect(download, name)
    term.grade(name)


def worksheet(term, name, text):
    (term.root / "sheet.csv").write_text(text, encoding="utf-8")
    return term.collect(term.root / "sheet.csv", name)


def rows(*people):
    return HEADER + "".join(f"Participant {person},Submitted,,100.00\n" for person in people)


@pytest.mark.parametrize(
    ("drop", "never", "expected"),
    [(0, [], 40), (1, [], 70), (1, ["exam"], 32.5), (9, [], 100), (9, ["exam"], 10)],
)
def test_dropping_the_lowest(drop, never, expected):
    shares, weights = {"a": 1, "b": 0.55, "exam": 0.1}, {"a": 1, "b": 2, "exam": 3}
    assert total(shares, weights, drop, never) == pytest.approx(expected)


def test_weights_dropping_and_excusing_come_from_the_configuration(two):
    collect(two, "hw", {"ann": 2, "bo": 2, "=cy": 0})
    collect(two, "exam", {"ann": 0, "=cy": 2})
    found, said = table(two)
    assert found == [
        "student_id,name,hw,exam,total",
        "'=cy,,0,30,75",
        "ann,,10,0,25",
        "bo,,10,missing,25",
    ]
    assert "1 missing exam, which counts as 0: bo" in said
    two.extend("bo", "2999-01-01", "exam")
    assert table(two)[0][3] == "bo,,10,extended,"
    two.configure('c.Term.weights = {"hw": 40, "exam": 60}\nc.Term.excused = {"bo": ["exam"]}')
    assert table(two)[0][1:] == ["'=cy,,0,30,60", "ann,,10,0,40", "bo,,10,excused,100"]
    two.configure('c.Term.drop_lowest = 1\nc.Term.never_drop = ["exam"]')
    assert table(two)[0][1:] == ["'=cy,,0,30,100", "ann,,10,0,0", "bo,,10,excused,100"]
    config = (two.root / "jupyter_config.py").read_text()
    for line, words in {
        'c.Term.weights = {"hw": 1}': "leaves out exam",
        'c.Term.weights = {"hw": 1, "exm": 1}': "Did you mean exam",
        'c.Term.weights = {"hw": -1, "exam": 1}': "configuration has an error",
        'c.Term.excused = {"bob": ["hw"]}': "'bob' is no one in the class",
        "c.Term.drop_lowests = 1": "not a setting",
    }.items():
        (two.root / "jupyter_config.py").write_text(f"{config}{line}\n")
        with pytest.raises(Refusal, match=words):
            table(two)


def test_work_with_no_final_mark_is_named_and_gives_no_total(to_mark):
    to_mark.configure("c.DailyPenalty.percent_per_day = 10")
    classes.mark(to_mark.root, "ann", "why", 1)
    classes.hand_in(to_mark.root, "ann", {"timestamp.txt": "2027-02-02 09:00"})
    classes.hand_in(to_mark.root, "bo", {"quiz.ipynb": "{"})
    to_mark.grade()
    hand_in(to_mark, "cy")
    found, said = table(to_mark)
    assert found[1:5] == ["ann,,4.5,56.25", "bo,,unreadable,", "cy,,ungraded,", "di,,unmarked,"]
    assert "4 with no total, as quiz has answers still to mark" in said


def test_a_person_is_one_row_though_moodle_gives_their_id_to_another(two):
    collect(two, "hw", {"Ann Lee_1": 2, "Ann Lee_2": 0, "Bo Ek_3": 2})
    collect(two, "exam", {"Ann Lee_3": 0, "Ann Lee_1": 2})
    with pytest.raises(Refusal, match="collect hw WORKSHEET"):
        table(two)
    first = rows("1,Ann Lee,a@x.edu", "2,Ann Lee,lee@x.edu", "3,Bo Ek,bo@x.edu", "4,Cy,cy@x.edu")
    worksheet(two, "hw", "Identifier,Grade\nParticipant 1,\n")  # as in blind marking
    with pytest.raises(Refusal, match=r"does not tell who participant 1 +is"):
        table(two)
    worksheet(two, "hw", f"{first}Total,,,,7,\n")
    with pytest.raises(Refusal, match="collect exam WORKSHEET"):
        table(two)
    german = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung\n" + "".join(
        f'Teilnehmer/in{person},Abgegeben,,"100,00"\n'
        for person in ("3,Ann Lee,A@x.edu", "1,Ann Lee,lee@x.edu", "2,Bo Lund,bo@x.edu")
    )
    assert "Took who is who" in worksheet(two, "exam", german)
    collect(two, "exam", {"bo": 2})  # by email
    assert table(two)[0][1:] == [
        "a@x.edu,Ann Lee,10,0,25",
        "bo@x.edu,Bo Ek,10,30,100",
        "cy@x.edu,Cy,missing,missing,0",
        "lee@x.edu,Ann Lee,0,30,75",
    ]
    collect(two, "exam", {"Bo Lund_2": 0})
    assert table(two)[0][2] == "bo@x.edu,Bo Ek,10,two hand-ins,"


def test_a_teams_mark_goes_to_each_member_and_a_worksheet_for_each_group_will_do(two):
    collect(two, "hw", {"Red_1": 2, "Blue_2": 0})
    teams = rows("2,Ann,a@x.edu,Red", "7,Bo,b@x.edu,Red", "1,Cy,c@x.edu,Blue")
    worksheet(two, "hw", teams.replace("Status", "Group,Status"))
    collect(two, "exam", {"Ann_11": 2, "Bo_12": 0, "Cy_13": 2})
    worksheet(two, "exam", rows("11,Ann,a@x.edu", "12,Bo,b@x.edu"))
    worksheet(two, "exam", rows("13,Cy,c@x.edu"))
    assert table(two)[0][1:] == [
        "a@x.edu,Ann,10,30,100",
        "b@x.edu,Bo,10,0,25",
        "c@x.edu,Cy,0,30,75",
    ]


def test_an_id_number_decides_unless_several_share_it_and_else_a_name(two):
    collect(two, "hw", {"Zoë_1": 2, "Bo_2": 0, "Cy_3": 2})
    collect(two, "exam", {"Zoë_3": 2, "Bo_1": 2, "Cy_2": 0})
    header = "Identifier,Full name,ID number,Grade\n"
    worksheet(two, "hw", f"{header}1,Zoë,007,\n2,Bo,n/a,\n3,Cy,n/a,\n")
    worksheet(two, "exam", f"{header}3,Zoe\u0308,7,\n1,Bo,n/a,\n2,Cy,n/a,\n")
    assert table(two)[0][1:] == ["007,Zoë,10,30,100", "Bo,Bo,0,30,75", "Cy,Cy,10,0,25"]


def from_canvas(term, name, values):
    """`values` has each hand-in's answer, by the name and the user id in the download."""
    with zipfile.ZipFile(download := term.root / "download.zip", "w") as archive:
        for number, (who, value) in enumerate(values.items(), 9001):
            text = term.work(name).set(f"{name}_answer", f"{name} = {value}").text()
            archive.writestr(f"{who}_{number}_{name}.ipynb", text)
    term.collect(download, name)
    term.grade(name)


def test_the_other_members_of_a_canvas_group_get_its_mark_and_never_a_zero(two):
    from_canvas(two, "hw", {"leeann_501": 2, "ekbo_502": 2, "ngcy_503": 0})
    from_canvas(two, "exam", {"owls_LATE_501": 2})
    found, said = table(two)
    assert found[2:] == ["502,ekbo,10,unmatched,", "503,ngcy,0,unmatched,"]
    assert "looks like group work" in said
    two.configure('c.Term.groups = {"exam": [[501, "502", 504]]}')
    found, said = table(two)
    assert found[2:] == ["502,ekbo,10,30,100", "503,ngcy,0,missing,0", "504,,missing,30,75"]
    assert "Known only from c.Term.groups: 504" in said


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"1": "lee", "2": "ek", "3": "ng"}, {"1": "lund", "2": "ek"}, set()),  # a new surname
        ({"1": "lee", "2": "lee"}, {"1": "lee"}, set()),
        ({"1": "owls", "3": "bats"}, {"2": "owls", "3": "bats"}, {"a", "b"}),
        ({"1": "project1"}, {}, {"a"}),
    ],
)
def test_group_work_is_told_by_its_names(first, second, expected):
    assert group_work({"a": first, "b": second}) == expected


def test_a_hand_in_that_is_no_ones_makes_no_zero_for_its_author(two):
    collect(two, "hw", {"Ann_1": 2, "Bo_2": 2})
    worksheet(two, "hw", rows("1,Ann,a@x.edu", "2,Bo,b@x.edu"))
    collect(two, "exam", {"Ann_11": 2, "Robert_12": 2})
    worksheet(two, "exam", rows("11,Ann,a@x.edu"))
    found, said = table(two)
    assert found[2:] == ["b@x.edu,Bo,10,unmatched,", "exam/12,Robert,unmatched,30,"]
    assert "could be theirs: 12." in said
    worksheet(two, "exam", rows("12,Robert,b@x.edu"))
    assert table(two)[0][2:] == ["b@x.edu,Bo,10,30,100"]


def test_ids_of_two_kinds_make_no_zeros_until_the_instructor_says_so(two):
    collect(two, "hw", {"ann": 2})
    from_canvas(two, "exam", {"leeann_501": 2})
    assert table(two)[0][1:] == ["501,leeann,unmatched,30,", "ann,,10,unmatched,"]
    two.configure('c.Term.groups = {"hw": [], "exam": []}')
    assert table(two)[0][1:] == ["501,leeann,missing,30,75", "ann,,10,missing,25"]
