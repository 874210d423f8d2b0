from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from course import data


def test_the_shipped_expression_data():
    assert data.load_expression().shape == (189,)
    assert data.load("expression").duplicated().sum() == 4


@pytest.mark.parametrize(
    "content",
    [
        b"Expression\n5.5\n6.25\n",
        b"\xef\xbb\xbfExpression,tissue\r\n5.5,a\r\n6.25,b\r\n",
        b"gene;EXPRESSION\nz;5,5\nz;6,25\n",
        b"Expression\n5,5\n6,25\n",
        b"Expression of ZNF304, 2027\n\nid\t expression \n1\t5.5\n\t\n2\t6.25\n\n",
        b'tissue,Expression\n"c\xf4lon, left",5.5\nfoie,"6.25"',
    ],
)
def test_reads_files_as_spreadsheets_save_them(tmp_path, content):
    (tmp_path / "mine.csv").write_bytes(content)
    assert data.load_expression(tmp_path / "mine.csv").tolist() == [5.5, 6.25]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"Level\n5\n", "no header row with Expression"),
        ("Expression\n5\n".encode("utf-16"), "CSV UTF-8"),
        (b"Expression\n", "no rows"),
        (b"Expression\n5\nlow\n", "row 3, column Expression: 'low' is not a number"),
        (b"id,Expression\n1,5\n2,\n", "row 3, column Expression: the cell is empty"),
        (b'id,Expression\n1,"1,234"\n', "decimals or thousands"),
        (b"id,Expression\n1,5,5\n", "more cells than the header"),
        (b"id,Expression\n1,5\n2,6\nTotal,11\n", "row 4: this looks like a total"),
        (b"Expression,expression\n1,2\n", "2 columns called"),
    ],
)
def test_names_the_cause(tmp_path, content, words):
    (tmp_path / "mine.csv").write_bytes(content)
    with pytest.raises(ValueError, match=words):
        data.load_expression(tmp_path / "mine.csv")


TABLES = Path(__file__).parent / "tables"
STUDY = "Hours studied", "Exam score"


def slope(file, *names, **options):
    return np.polyfit(*data.load_columns(TABLES / file, *names, **options).values(), 1)[0]


@pytest.fixture
def read(tmp_path):
    def read(text, *names, **options):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        columns = data.load_columns(tmp_path / "mine.csv", *names or ["y"], **options)
        return [value for column in columns.values() for value in column.tolist()]

    return read


@pytest.mark.parametrize(
    ("file", "rows"),
    [
        ("study_total_unlabelled.csv", "row 62"),
        ("study_mean_sd.csv", "rows 63, 64, 65"),
        ("study_total_top.csv", "row 2"),
    ],
)
def test_summary_rows_are_named_and_can_be_skipped(file, rows):
    with pytest.raises(data.TableError, match=f"{rows}: this looks like a total"):
        slope(file, *STUDY)
    assert (
        slope(file, *STUDY, summaries="skip") == slope("study.csv", *STUDY) == approx(2.1, abs=0.05)
    )
    assert slope(file, *STUDY, summaries="keep") == approx(6.57, abs=0.01)


def test_thousands_points_percentages_and_truth_values():
    assert slope("rent_de.csv", "Fläche", "Miete") == approx(10.7, abs=0.05)
    assert data.load_columns(TABLES / "flats_de.csv", "Price")["Price"][0] == 517_700
    assert slope("study_pct.csv", *STUDY) == slope("study.csv", *STUDY)
    assert data.load_columns(TABLES / "study.csv", "Passed")["Passed"][2:4].tolist() == [1, 0]


def test_every_blank_is_reported_at_once_and_can_be_skipped(read):
    text = "id,x,y\na,1,\nb,2,20\nc,NA,30\nd,4, \ne,7,50\n"
    with pytest.raises(data.TableError, match=r'row 4, column x; rows 2, 5, column y: .*="skip"'):
        read(text, "x", "y")
    assert read(text, "x", "y", missing="skip") == [2, 7, 20, 50]
    complete = pd.read_csv(TABLES / "study_blank.csv")[list(STUDY)].dropna().to_numpy()
    assert slope("study_blank.csv", *STUDY, missing="skip") == approx(np.polyfit(*complete.T, 1)[0])


def test_a_wrong_name_lists_the_columns_with_no_traceback():
    with pytest.raises(ValueError, match="Student, Date, Hours studied, Exam score, Passed") as e:
        slope("study.csv", "Hours", "Score")
    assert e.value._render_traceback_() == [f"TableError: {e.value}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n1,5;1.687\n2;861\n", [1687, 861]),
        ("x;y\n1.5;1.687\n2;1.861\n", [1.687, 1.861]),
        ("x;y\n1;1,687\n2;1,861\n", [1.687, 1.861]),
        ("x,y\n1,1.687\n2,1.861\n", [1.687, 1.861]),
        ('x,y\n1.5,"1,687"\n2,861\n', [1687, 861]),
        ('x,y\n1,"$1,234.50"\n2,-$3\n', [1234.5, -3]),
        ("x;y\n1;1.234,5 €\n2;−1\u00a0000 €\n", [1234.5, -1000]),
        ('x,y\n1,"5%\n"\n2,6 %\n', [5, 6]),
        ("x,y\n1,Yes\n2,no\n", [1, 0]),
        ("x,y\n1,5,,\nx,y\n2,7, \n", [5, 7]),
        ("x,y\n1,0.000000000000000000012\n2,1E3\n", [1.2e-20, 1000]),
    ],
)
def test_ways_to_spell_a_number(read, text, expected):
    assert read(text) == approx(expected, rel=1e-15, abs=0)


@pytest.mark.parametrize(
    "text", ["x;y\n1;1.687\n2;1.861\n", "y\n1.687\n861\n", 'x,y\n"1,5",1.687\n2,1.861\n']
)
def test_a_mark_that_could_mean_either_must_be_explained(read, text):
    with pytest.raises(data.TableError, match=r"row 2, column y: the mark in '1\.687'"):
        read(text)
    assert (read(text, decimal=".")[0], read(text, decimal=",")[0]) == (1.687, 1687)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y\n1,80%\n2,0.7\n", "rows 2, 3, column y: the units differ"),
        ("x;y\n1;1,5\n2;2,5\n3;3.5\n", "row 4, column y: the mark in '3.5'"),
        ("x,y\n1,5\n2,inf\n", "'inf' is not a number"),
        ('x,y\n1,5\n"2,6\n3,7\n', "not a readable CSV"),
    ],
)
def test_a_column_that_changes_its_notation_is_refused(read, text, words):
    with pytest.raises(data.TableError, match=words):
        read(text)


Y = [12.5, 31.0, 18.25, 27.5, 22.0, 40.5, 15.0, 29.25]  # sum 196, mean 24.5, sd 9.3
BODY = "".join(f"p{i},{y}\n" for i, y in enumerate(Y))


@pytest.mark.parametrize(
    "text",
    [
        f"id,y\n{BODY}Yhteensä,196\n",
        f"id,y\n{BODY},24.5\n",
        f"id,y\n{BODY},196\n,24.5\n,9.3\n",
        f"id,y\n{BODY}\nKeskiarvo,24.5\n",
        f"id,y\n{BODY}SD,9.3\nMax,40.5\nRange,28\n",
        f"id,y\nMean:,24.5\nSD,9.3\n{BODY}",
        f"id,y\n{BODY.replace('p3', 'A Total,61.75~p3')}B Total,134.25\n".replace("~", "\n"),
        "y\n" + "".join(f"{y}\n" for y in [*Y, 196, 24.5]),
    ],
)
def test_summaries_of_every_kind(read, text):
    with pytest.raises(data.TableError, match="looks like a total"):
        read(text)
    assert read(text, summaries="skip") == Y


@pytest.mark.parametrize(
    "text",
    [
        f"id,y\n{BODY}Max,33\nSD,21\n",
        f"id,y\n{BODY},33\n",
        "id,y\nAverage,3\nGood,4\nPoor,1\nAverage,3\n",
        "y\n" + "".join(f"{2**i}\n" for i in range(12)),
        "y\n0\n0\n1\n0\n0\n0\n1\n",
        "y\n1\n2\n3\n",
    ],
)
def test_data_that_only_resemble_a_summary(read, text):
    assert len(read(text)) == text.count("\n") - 1


@pytest.mark.parametrize("seed", range(10))
def test_random_data_pass_and_their_unlabelled_sums_do_not(read, seed):
    rng = np.random.default_rng(seed)
    rows = np.transpose([rng.normal(size=12).round(2), rng.lognormal(0, 2, 12).round(1)])
    text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)
    assert read(text, "x", "y") == rows.T.ravel().tolist()
    with pytest.raises(data.TableError, match="row 14: this looks like a total"):
        read(text + "{:.2f},{:.1f}\n".format(*rows.sum(axis=0)), "x", "y")


def test_every_shipped_column_reads_as_pandas_reads_it():
    for path in data.FOLDER.glob("*.csv"):
        frame = data.load(path.stem).select_dtypes("number")
        columns = data.load_columns(path, *frame)
        assert np.array_equal(np.transpose(list(columns.values())), frame), path.name


def test_faults_far_down_a_file_of_several_pieces(read, monkeypatch):
    monkeypatch.setattr("course.data.columns.PIECE", 1)
    body = "x;y\n" + "a;2\n" * 6500
    assert read(body + "b;2,5\n")[-2:] == [2, 2.5]
    for last, words in [
        ("b;1.687", "decimals or thousands"),
        ("b;5%", "units differ"),
        ("b;1;2", "more cells"),
        ("b;1;2;3;4", "more cells"),
        (";13000", "a total"),
    ]:
        with pytest.raises(data.TableError, match=f"6502.*{words}"):
            read(f"{body}{last}\n")


@pytest.mark.parametrize(
    "cell", ["1.5", "1.2345", "1234.567", "0.123", "012.345", ".123", "1,2.345"]
)
def test_a_misplaced_thousands_point_is_refused(tmp_path, cell):
    (tmp_path / "t.csv").write_text(f"x;y\n1,5;1.687\n2,5;{cell}\n9,5;12.000.345,5\n")
    with pytest.raises(ValueError, match="row 3, column y"):
        data.load_columns(tmp_path / "t.csv", "x", "y", decimal=",")
