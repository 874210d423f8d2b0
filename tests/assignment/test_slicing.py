import pytest

from autograde.assignment.cells import Cell
from autograde.assignment.given import with_given_code
from autograde.assignment.slicing import needed_for


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        (["a = 1  # note\nb = 2", "x = a"], "a = 1; x = a"),
        (["import plt\nx = [1]", "plt.plot(x)\nx.count(1)", "x.append(2)"], "x = [1]; x.append(2)"),
        (["x = {}\ny = {}", "x['k'] = 1\ny['k'] = 2"], "x = {}; x['k'] = 1"),
        (["rng = R()\na = f(rng)\nx = f(rng)"], "rng = R(); a = f(rng); x = f(rng)"),
        (["key = 'b'\nx = lambda key: key"], "x = lambda key: key"),
        (["max = 3\nx = max", "not Python"], "max = 3; x = max"),
        (["%matplotlib inline\n%time x = 1"], "x = 1"),
    ],
)
def test_a_slice_has_what_a_name_depends_on(cells, kept):
    assert "; ".join(needed_for(["x"], cells).splitlines()) == kept


def run(source, *cells):
    namespace = {}
    header = "from autograde.assignment import given\n"
    exec(with_given_code(header + source, list(cells)), namespace)
    return namespace["found"]


def test_given_runs_only_the_statements_that_it_needs_and_no_answer():
    cells = [
        Cell("code", "é = 2\nn = 1 / 0\nm = é + 1"),
        Cell("code", "m = 0", "", {"solution": True}),
    ]
    assert run('found = "é", given("m"), given(\n"é", "m",\n)', *cells) == ("é", 3, (2, 3))
    with pytest.raises(NameError, match="No given cell of the notebook defines k"):
        run('found = given("k")', *cells)
