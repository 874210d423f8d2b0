"""What reaches students in a release, and what never does."""

import base64
import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograde.classroom.setup import new_assignment
from autograde.errors import Refusal
from tests.support import classes
from tests.support.classes import HIDDEN, answer, graded, written
from tests.support.term import exercise, solved

SECRET = f'EXERCISES = [Value("x", reference=lambda: {HIDDEN})]'
CELLS = exercise("x", f"x = {HIDDEN}")


def states(cards):
    return {name: card.partition(":")[0][2:] for name, card in cards.items()}


def assert_nothing_leaks(term):
    assert set(term.handed_out()) == {"quiz.ipynb", "sample_inputs.json"}
    assert HIDDEN not in str(term.handed_out())


def test_a_test_stays_withheld_after_formgraders_generate_and_a_moved_copy(term):
    term.write(CELLS, SECRET)
    term.release(self_check=False)
    assert term.formgrader().generate_assignment("quiz")["success"]
    assert_nothing_leaks(term)
    term.release()
    assert_nothing_leaks(term)
    for place in (term.root / "lessons/quiz", *term.root.glob("exchange/*/outbound/quiz")):
        shutil.rmtree(place)
    assert "without self-checks" in term.release()
    assert_nothing_leaks(term)
    shutil.rmtree(term.root / "snapshots")
    with pytest.raises(Refusal, match="Give --self-check or --no-self-check"):
        term.release()
    term.release(self_check=True)
    assert HIDDEN in term.handed_out()["exercises.py"]


def test_a_request_to_withhold_outlasts_a_refused_release(term):
    term.write(exercise("x", "x = 1"), SECRET)
    with pytest.raises(Refusal, match="Not released"):
        term.release(self_check=False)
    term.write(CELLS, SECRET)
    term.release()
    assert_nothing_leaks(term)


def test_a_pattern_does_not_reach_what_a_hidden_test_reads(term):
    hidden = "### BEGIN HIDDEN TESTS\nassert x < np.loadtxt('expected.csv')\n### END HIDDEN TESTS"
    given = new_code_cell("site = 'north'\ndata = np.loadtxt(f'{site}.csv')")
    cells = [given, answer("x", solved("x = data")), graded("x", f"assert x\n{hidden}", 4)]
    term.write(cells, files={"north.csv": "1", "expected.csv": HIDDEN})
    term.release()
    assert set(term.handed_out()) == {"quiz.ipynb", "north.csv"}


def test_a_draft_with_questions_is_no_part_until_the_notebook_names_it(term):
    term.write(CELLS, SECRET)
    classes.author(term.root, "quiz", [written("later", "Because.", 2)], notebook="makeup")
    with pytest.raises(Refusal, match=r"makeup\.ipynb has questions, but quiz\.ipynb does not"):
        term.release()
    term.write([*CELLS, new_markdown_cell("Go on to makeup.ipynb.")], SECRET)
    assert "makeup.ipynb" in term.release()


def test_a_key_that_holds_a_choices_letter_is_not_handed_out(term):
    declared = """KEY = {"q": "c", "x": 2}
EXERCISES = [Choice("q", right=KEY["q"]), Value("x", reference=lambda: KEY["x"])]"""
    term.write(exercise("q", 'q = "c"') + exercise("x", "x = 2"), declared)
    with pytest.raises(Refusal, match="the right letter of q comes from KEY"):
        term.release()


def test_earlier_work_keeps_what_it_imported_from_an_earlier_release(term):
    test = graded("x", "from exercises import TOTAL\nassert x == TOTAL", 4)
    declared = "HALF = 2\nTOTAL = 4\nEXERCISES = []"
    term.write(
        [answer("x", "from exercises import HALF\n" + solved("x = 2 * HALF")), test], declared
    )
    term.release()
    term.work().set("x_answer", "from given_code import HALF\nx = 2 * HALF").submit("ann")
    term.write([answer("x", solved("x = 4")), test], declared)
    for _ in range(2):
        term.release()
        term.grade()
        assert term.scores() == {"ann": "4"}


def test_no_file_with_answers_goes_out_whatever_it_is_called(term):
    linked = ("exercises.py", "backup.dat", "worked.ipynb", "rates.csv", "helper.py", "key.csv")
    names = " ".join(f"[this]({name})" for name in linked) + " Hand in quiz.pdf."
    cells = exercise("x", f"np.savetxt('key.csv', [1])\nopen('key.csv', 'w')\nx = {HIDDEN}")
    term.write([new_markdown_cell(names), *cells], SECRET)
    place = term.root / "solutions/quiz"
    for copy in ("exercises-Copy1.py", "exercises.py~", "backup.dat", ".#exercises.py"):
        shutil.copy(place / "exercises.py", place / copy)
    for copy in ("quiz-Copy1.ipynb", "worked.ipynb", "quiz.html"):
        shutil.copy(place / "quiz.ipynb", place / copy)
    classes.author(term.root, "quiz", [new_code_cell(f"x = {HIDDEN}")], notebook="Untitled")
    for name, text in {
        "key.csv": HIDDEN,
        "quiz.pdf": HIDDEN,
        "rates.csv": "1",
        "helper.py": "open('more.txt')",
        "more.txt": "",
    }.items():
        (place / name).write_text(text)
    said = term.release(self_check=False)
    assert set(term.handed_out()) == {
        *("quiz.ipynb", "sample_inputs.json", "rates.csv", "helper.py", "more.txt")
    }
    assert HIDDEN not in str(term.handed_out())
    assert "Kept back: " in said and "key.csv" in said and "Untitled.ipynb" in said


def test_two_versions_of_a_notebook_are_not_guessed_between(term):
    for notebook in ("exam", "exam-v2"):
        classes.author(term.root, "quiz", classes.quiz(), notebook=notebook)
    with pytest.raises(Refusal, match=r"exam.ipynb and exam-v2.ipynb have the same questions"):
        term.release()


def test_a_marked_choices_answer_reaches_neither_folder_nor_card(term, tmp_path):
    source = """
KEY = "q"  # the answer is q
def ask(name, letter): return Choice(name, right=letter, explanation="Because of q.")
EXERCISES = [ask("c", KEY), Choice("d", hints=["Think."], mistakes=[Mistake("m", "z", "Not z.")])]
"""
    term.write([*exercise("c", 'c = "q"'), *exercise("d", 'd = "y"')], source)
    term.release()
    handed = term.handed_out()["exercises.py"]
    assert "Think." in handed
    assert [words for words in ("'q'", " q", "'y'", "'z'", "Not z") if words in handed] == []
    wrong = term.work().set("c_answer", 'c = "a"').set("d_answer", 'd = "z"')
    cards = term.cards(wrong, tmp_path / "home")
    assert cards == term.cards(term.work(), tmp_path / "home")
    assert set(states(cards).values()) == {"Answer recorded"}
    wrong.submit("ann")
    term.work().submit("bo")
    term.grade()
    assert term.scores() == {"ann": "0", "bo": "8"}


def test_a_picture_in_a_model_answer_is_left_out(term):
    def with_pictures(cell, *names):
        cell.attachments = {n: {"image/png": base64.b64encode(n.encode()).decode()} for n in names}
        return cell

    scheme = "=== BEGIN MARK SCHEME ===\n![a](attachment:model.png)\n=== END MARK SCHEME ==="
    task = written("plot", f"Draw this: ![q](attachment:task.png)\n{scheme}", 2)
    task.metadata.nbgrader |= {"grade": False, "solution": False, "task": True, "locked": True}
    essay = written("why", "![a](attachment:model.png)", 2)
    term.write([with_pictures(task, "task.png", "model.png"), with_pictures(essay, "model.png")])
    term.release()
    cells = json.loads((term.root / "lessons/quiz/quiz.ipynb").read_text())["cells"]
    assert [list(cell.get("attachments", {})) for cell in cells] == [[], ["task.png"], []]


@pytest.mark.parametrize("self_check", [True, False])
def test_the_starter_works_for_students_and_in_grading(term, tmp_path, self_check):
    """It has all six kinds, a CSV that a Value reads, and a slider that imports its goal."""
    new_assignment(term.folder, "calls")
    term.release("calls", self_check=self_check)
    assert ("exercises.py" in term.handed_out("calls")) == self_check
    found = states(term.cards(term.work("calls"), tmp_path / "home"))
    assert found.pop("longer_record") == "Answer recorded" and len(found) == 5
    assert set(found.values()) == {"Correct" if self_check else "Answer recorded"}
    blank = term.work("calls")
    blank.notebook = nbformat.reads(blank.blank, 4)
    assert set(states(term.cards(blank, tmp_path / "home")).values()) == {"Not attempted"}
    term.work("calls").set("poisson_doubts", "Bursts.").submit("ann")
    assert "0 need a look" in term.grade("calls")
    assert term.rows("calls")["ann"].items() >= {"score": "10", "status": "unmarked"}.items()
    with pytest.raises(Refusal, match="already in use"):
        new_assignment(term.folder, "calls")


def test_a_value_reads_its_csv_and_stan_takes_pythons_markers(term, tmp_path):
    source = """
from pathlib import Path
FACTOR = Path(__file__).with_name("k.txt")
EXERCISES = [
    Value("x", reference=lambda: pd.read_csv("d.csv").y.sum() * int(FACTOR.read_text())),
    StanProgram("p", cases=lambda rng: [{}]),
]"""
    program = solved("parameters { real a; }\nmodel { a ~ std_normal(); }")
    cells = exercise("x", "x = np.loadtxt('d.csv', skiprows=1).sum()")
    cells += [answer("p", f"%%stan p\ndata {{}}\n{program}"), graded("p", "%check p", 1)]
    term.write(cells, source, {"d.csv": "y\n1\n2\n", "k.txt": "1"})
    term.release(self_check=False)
    assert set(term.handed_out()) == {"quiz.ipynb", "sample_inputs.json", "d.csv"}
    term.work().submit("ann")
    shutil.rmtree(term.root / "solutions")
    term.grade()
    assert term.scores() == {"ann": "5"}


def test_an_edited_shipped_assignment_carries_its_own_declarations(term, tmp_path):
    name = "00-start-here"
    term.release(name)
    assert set(term.handed_out(name)) == {f"{name}.ipynb"}
    for file in (term.root / "solutions" / name).glob("*.*"):
        text = file.read_text().replace("ROLLS = 1 / 6, 4", "ROLLS = 1 / 6, 5")
        text = re.sub(r"other_answers=\[six_in.*", "", text)
        file.write_text(text.replace("(5 / 6) ** 4", "(5 / 6) ** 5"))
    term.release(name)
    work = term.work(name).set("two_headed_coin_answer", 'two_headed_coin = "a"')
    cards = term.cards(work, tmp_path / name)
    assert states(cards)["six_in_four_rolls"] == "Correct"
    assert "the probability *before* the toss" in cards["two_headed_coin"]
    assert "(5 / 6) ** 5" in term.handed_out(name)["exercises.py"]


def test_a_release_that_fails_halfway_leaves_the_last_one(term):
    term.write(CELLS, SECRET)
    term.release(due="2027-02-01")
    before = classes.snapshot(term.root)
    term.write([new_markdown_cell("New."), *CELLS], SECRET)
    (outbound,) = term.root.glob("exchange/*/outbound")
    outbound.rename(outbound.with_name("away"))
    outbound.touch()
    with pytest.raises(OSError):
        term.release(due="2027-03-01")
    after = classes.snapshot(term.root)
    for file in ("gradebook.db", "lessons/quiz/quiz.ipynb"):
        assert after[term.root / file] == before[term.root / file]
    term.work().submit("ann")
    term.grade()
    assert "New." not in classes.feedback(term.root, "ann")


def test_a_failed_generate_in_formgrader_leaves_the_last_release(term):
    term.write(CELLS, SECRET)
    term.release()
    term.write(exercise("x", "x = 1"), SECRET)
    before = classes.snapshot(term.root)
    assert "the solution fails x" in term.formgrader().generate_assignment("quiz")["log"]
    assert classes.snapshot(term.root) == before
