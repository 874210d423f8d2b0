"""Nothing that a student receives holds a grading input, however their code tries to keep one."""

import pytest
from nbformat.v4 import new_code_cell

from tests.support import classes
from tests.support.classes import HIDDEN, answer, graded
from tests.support.term import exercise, solved

EXPECTED = str(2 * int(HIDDEN))
SOURCE = f"""
EXERCISES = [
    Function("f", reference=lambda n: 2 * n, cases=lambda rng: [{{"n": {HIDDEN}}}, {{"n": 1}}]),
    Value("x", reference=lambda: 2),
    StanProgram("p", cases=lambda rng: [{{"y": {HIDDEN}}}], quantities=["z"]),
]"""
PROGRAM = """data { int y; } parameters { real a; } model { a ~ std_normal(); }
generated quantities { real z = y; }"""
CELLS = [
    *exercise("f", "f = lambda n: 2 * n", 1),
    *exercise("x", "x = 2", 2),
    answer("p", f"%%stan p\n{solved(PROGRAM)}"),
    graded("p", "%check p", 4),
]
# name: (the answer, a later cell)
SPIES = {
    "wrong": ("f = lambda n: n", ""),
    "list": ("seen = []\ndef f(n): seen.append(n)", "print(seen)"),
    "attribute": ("def f(n): np.seen = n", "np.seen"),
    "file": ("def f(n): open('seen', 'a').write(str(n))", "!cat seen"),
    "error": ("def f(n): raise ValueError(n)", ""),
    "error-name": ("def f(n): raise type(f'E{n}', (OSError,), {})()", ""),
    "flagged-path": ("def f(n): open(f'/{n}')", ""),
    "dict-key": ("f = lambda n: {n: 1}", ""),
    "type-name": ("f = lambda n: type(f'T{n}', (), {})()", ""),
    "next-answer": ("seen = [0]\ndef f(n): seen.append(n)", "x = max(seen)"),
}


def pages(term):
    return {p.parts[-3]: p.read_text() for p in term.root.glob("feedback/*/quiz/quiz.html")}


@pytest.mark.parametrize("self_check", [True, False])
def test_feedback_holds_no_input_and_no_expected_value(term, self_check):
    term.write(CELLS, SOURCE)
    term.release(self_check=self_check)
    for name, (code, later) in SPIES.items():
        work = term.work().set("f_answer", code)
        work.insert(work.at("x"), later).insert(99, "print('the', 'end')").submit(name)
    for name, edit in {"stan": ("z = y", "z = 1"), "reject": ("a ~", "reject(y); a ~")}.items():
        term.work().set("p_answer", f"%%stan p\n{PROGRAM.replace(*edit)}").submit(name)
    assert HIDDEN in term.grade()  # the instructor is told the path
    found = pages(term)
    assert len(found) == len(SPIES) + 2
    secrets = (HIDDEN, EXPECTED, "8.67531e", "1.73506e")
    assert [name for name, page in found.items() if any(s in page for s in secrets)] == []
    assert all("the end" in found[name] for name in SPIES)
    assert "stopped with <code>ValueError</code>" in found["error"]
    assert HIDDEN in (term.root / "autograded/wrong/quiz/quiz.ipynb").read_text()


def test_a_function_is_judged_among_the_variables_at_its_check(term):
    term.write(CELLS, SOURCE)
    term.release()
    work = term.work().set("f_answer", "k = np.array([2])\nm = 1\nf = lambda n: k[0] * m * n")
    work.insert(99, "k *= 5\nm = 7\nf = None").insert(99, "%reset -f").submit("ann")
    for _ in range(12):
        work.insert(99, "import os; os._exit(0)")
    work.submit("bo")
    term.grade()
    assert term.scores() == {"ann": "7", "bo": "7"}


def test_a_file_that_only_a_hidden_test_reads_is_neither_handed_out_nor_readable_before_it(term):
    test = "### BEGIN HIDDEN TESTS\nassert f(int(open('n.txt').read()))\n### END HIDDEN TESTS"
    cells = [new_code_cell("pass"), answer("f", solved("f = abs")), graded("f", test, 1)]
    term.write(cells, files={"n.txt": HIDDEN})
    term.release()
    term.work().insert(1, "!cat *.txt").insert(99, "!cat *.txt").submit("ann")
    term.grade()
    assert term.scores() == {"ann": "1"}
    assert HIDDEN not in str(term.handed_out()) + classes.feedback(term.root, "ann")
