"""What `release` refuses: each time with the cell and the cause, and with nothing changed."""

import pytest
from nbformat.v4 import new_code_cell

from autograde.errors import Refusal
from tests.support import classes
from tests.support.classes import answer, function, graded
from tests.support.term import exercise, solved

TWO = exercise("x", "x = 2")
IS_TWO = 'EXERCISES = [Value("x", reference=lambda: 2, {})]'
DOUBLE = (
    'EXERCISES = [Function("f", reference=lambda n: 2 * n, cases=lambda rng: [{{"n": 2}}], {})]'
)
F = exercise("f", "f = lambda n: n + n")
PROGRAM = 'EXERCISES = [StanProgram("p", cases=lambda rng: [{{}}], {})]'


def stan(code):
    return [answer("p", f"%%stan p\n{solved(code)}"), graded("p", "%check p", 1)]


NORMAL = stan("parameters { real a; }\nmodel { a ~ std_normal(); }")

# name: (cells, declarations, words)
FAULTS = {
    "opaque": (
        TWO,
        'EXERCISES = [Value("x", reference=object)]',
        "x gives a `object`, which cannot",
    ),
    "no-return": (F, DOUBLE.format("also=[lambda n: None]"), "reference of f returns nothing"),
    "reference-raises": (
        TWO,
        '\nEXERCISES = [Value("x", reference=lambda: 1 / 0)]',
        "in line 7 of",
    ),
    "bad-syntax": (TWO, "EXERCISES = [", "(exercises.py, line 6)"),
    "declared-twice": (TWO, IS_TWO.format("") + " * 2", "x is declared twice"),
    "mistake-passes": (
        F,
        DOUBLE.format('mistakes=[Mistake("squared", lambda n: n * n, "")]'),
        "the mistake squared of f passes",
    ),
    "mistake-raises": (
        F,
        DOUBLE.format('mistakes=[Mistake("typo", lambda n: m, "")]'),
        "mistake typo of f does not run. NameError",
    ),
    "right-letter-as-mistake": (
        exercise("c", 'c = "b"'),
        'EXERCISES = [Choice("c", mistakes=[Mistake("m", "B", "")])]',
        "the mistake m of c passes",
    ),
    "no-letter": (
        exercise("c", "c = chr(98)"),
        'EXERCISES = [Choice("c")]',
        "c has no right letter",
    ),
    "choice-in-a-loop": (
        exercise("c1", 'c1 = "b"'),
        'EXERCISES = [Choice(f"c{i}", right="b") for i in [1]]',
        "with its id written out",
    ),
    "other-answer-fails": (
        TWO,
        IS_TWO.format("other_answers=[lambda: 3]"),
        "other answer 1 of x fails",
    ),
    "stan-mistake-passes": (
        NORMAL,
        PROGRAM.format('mistakes=[Mistake("m", {"std_normal()": "normal(0, 1)"}, "")]'),
        "the mistake m of p passes",
    ),
    "stan-edit-is-absent": (
        NORMAL,
        PROGRAM.format('mistakes=[Mistake("m", {"gamma": "beta"}, "")]'),
        "'gamma' is not in the reference of p",
    ),
    "stan-quantity-absent": (NORMAL, PROGRAM.format('quantities=["b"]'), "p does not define b"),
    "stan-syntax": (
        stan("parameters { real a; }\nmodel { a ~ }"),
        PROGRAM.format('reference="parameters { real a; } model { a ~ std_normal(); }"'),
        "Syntax error in line 4",
    ),
    "solution-is-wrong": (
        exercise("x", "x = 3"),
        IS_TWO.format(""),
        "solution fails x. The result",
    ),
    "plain-solution-is-wrong": (
        [TWO[0], graded("t", "assert x == 3", 1)],
        "EXERCISES = []",
        "solution fails t",
    ),
    "blank-passes": (
        [TWO[0], graded("t", "assert x", 1)],
        "EXERCISES = []",
        "the blank copy earns marks for t",
    ),
    "unknown": (
        [graded("t", "%check no_such_thing", 1)],
        None,
        "no exercise called 'no_such_thing'",
    ),
    "unlabelled-answer": (
        [new_code_cell(function("g()", "pass"))],
        None,
        "“def g():”: Solution region",
    ),
    "same-id-twice": ([*TWO, graded("x", "", 1)], IS_TWO.format(""), "Duplicate grade id"),
    "unscored-check": (
        [TWO[0], new_code_cell("%check x")],
        IS_TWO.format(""),
        "“%check x” has a %check that is not scored",
    ),
    "copied-check": (
        [*TWO, F[0], graded("f", "%check x", 1)],
        IS_TWO.format("") + "\n" + DOUBLE.format("").replace("=", "+=", 1),
        "the test f holds %check x, and not its own",
    ),
    "no-test": (TWO[:1], IS_TWO.format(""), "no test cell has %check x"),
    "goal-of-another-name": (
        exercise("g", 'g = {"a": 1}'),
        'from course.goal import Goal\nEXERCISES = [Challenge("g", goal=Goal("h", lambda a: {}))]',
        "has students set h instead",
    ),
    "mistake-is-no-function": (TWO, IS_TWO.format('mistakes=[Mistake("m", 3, "")]'), "lambda: 3"),
    "indented-check": (
        [TWO[0], graded("x", "if True:\n    %check x", 1)],
        IS_TWO.format(""),
        "x has a %check that is not scored",
    ),
    "given-cell-crashes": (
        [new_code_cell("1 / 0"), *TWO],
        IS_TWO.format(""),
        "“1 / 0” stops with Zero",
    ),
    "given-cell-needs-the-solution": (
        [*exercise("x", "half = 1\nx = 2 * half"), new_code_cell("print(half)")],
        IS_TWO.format(""),
        "“print(half)” stops with NameError",
    ),
    "given-cell-needs-the-declarations": (
        [new_code_cell("import exercises"), *TWO],
        IS_TWO.format(""),
        "No module named 'exercises'",
    ),
    "given-cell-imports-the-exercises": (
        [new_code_cell("from exercises import FIRST"), *TWO],
        IS_TWO.format("") + "\nFIRST = EXERCISES[0]",
        "imports FIRST from exercises.py, and that would hand out EXERCISES",
    ),
    "file-is-not-named": (
        [new_code_cell("open('notes' + '.txt')"), *TWO],
        IS_TWO.format(""),
        "Kept back: notes.txt",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_assignment_is_refused_and_the_last_release_stands(term, name):
    cells, declarations, words = FAULTS[name]
    term.write(TWO, IS_TWO.format(""))
    term.release()
    term.write(cells, declarations, {"notes.txt": ""})
    before = classes.snapshot(term.root)
    with pytest.raises(Refusal) as refusal:
        term.release(due="2027-03-01")
    assert words in str(refusal.value)
    assert classes.snapshot(term.root) == before


@pytest.mark.parametrize("setup", [[], [answer("s", solved("%load_ext autograde"))]])
def test_a_missing_setup_cell_is_refused(term, setup):
    term.write([*setup, *TWO], IS_TWO.format(""), setup=False)
    with pytest.raises(Refusal, match="x uses %check with no setup cell"):
        term.release()


def test_a_cell_may_try_out_an_unwritten_function_or_fail_on_purpose(term):
    on_purpose = new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]})
    cells = [answer("f", function("f(n)", "return 2 * n")), new_code_cell("f(1)"), F[1], on_purpose]
    term.write(cells, DOUBLE.format(""))
    assert term.release().startswith("Released")


def test_a_slider_may_not_bring_a_withheld_reference_with_it(term):
    source = (
        'def two(): return 2\ndef curve(): return two()\nEXERCISES = [Value("x", reference=two)]'
    )
    term.write([new_code_cell("from exercises import curve"), *TWO], source)
    with pytest.raises(Refusal, match="would hand out two"):
        term.release(self_check=False)
