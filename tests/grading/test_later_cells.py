"""A right answer keeps its points, whatever the cells around it do."""

from nbformat.v4 import new_code_cell

from tests.support.term import exercise

DECLARED = 'EXERCISES = [Function("f", reference=lambda x: x**2, cases=lambda rng: [{"x": 3}])]'
# The answer, and what a later cell does.
CHANGES = {
    "nested": ("cfg = {'p': [2]}\ndef f(x): return x ** cfg['p'][0]", "cfg['p'][0] = 3"),
    "attribute": ("class C: pass\nc = C(); c.p = 2\ndef f(x): return x**c.p", "c.p = 3"),
    "default": ("w = np.array([2])\ndef f(x, w=w): return x ** w[0]", "w += 1"),
    "file": (
        "np.savetxt('p.txt', [2])\ndef f(x): return x ** np.loadtxt('p.txt')",
        "np.savetxt('p.txt', [3])",
    ),
    "package": (
        "import no_such_styles\nopen('its-style')\nimport math\ndef f(x): return math.pow(x, 2)",
        "",
    ),
}


def test_a_function_is_judged_as_it_was_at_its_check(term):
    term.write([*exercise("f", "def f(x): return x**2"), new_code_cell("")], DECLARED)
    term.release()
    for student, (code, later) in CHANGES.items():
        term.work().set("f_answer", code).insert(99, later).submit(student)
    term.grade()
    assert term.scores() == dict.fromkeys(CHANGES, "4")
