"""A given cell prints and leaves the same, however often and whenever it runs again.

The cells are read and not run, so a change hidden inside a library call goes unseen.
"""

import ast
import itertools
import re
from collections import Counter

import pytest

from autograde.assignment import catalog
from autograde.assignment.names import names, parse
from autograde.assignment.slicing import statements
from tests.support import notebooks

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def uses(node):
    """("reads" or "binds", name), in the order in which Python does them."""
    if isinstance(node, ast.Name):
        yield "reads" if isinstance(node.ctx, ast.Load) else "binds", node.id
    elif isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.Import, ast.ImportFrom)):
        found = names(ast.unparse(node))
        yield from (("reads", name) for name in found.needs)
        if isinstance(node, ast.stmt):
            yield from (("binds", name) for name in found.defines)
    else:
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            yield "reads", node.target.id
        if isinstance(node, ast.ExceptHandler) and node.name:
            yield "binds", node.name
        first = getattr(node, "iter", None) or getattr(node, "value", None)
        for child in sorted(ast.iter_child_nodes(node), key=lambda child: child is not first):
            yield from uses(child)


def bound_and_taken(source):
    """The names that a cell binds, and those whose values it takes from other cells."""
    bound, taken = set(), set()
    for use, name in uses(parse(source)):
        if use == "binds":
            bound.add(name)
        elif name not in bound:
            taken.add(name)
    return bound, taken | (names(source).needs_later - bound)


def generators(source):
    """The names that hold a generator, and the functions that draw from such a name."""
    found = set()
    for node in parse(source).body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(maker)):
                if ast.unparse(maker).endswith("default_rng"):
                    found.add(name)
            case ast.FunctionDef(name) if found & names(ast.unparse(node)).needs_later:
                found.add(name)
    return found


def unseeded(source):
    for call in (node for node in ast.walk(parse(source)) if isinstance(node, ast.Call)):
        function, options = ast.unparse(call.func), {option.arg for option in call.keywords}
        if function.endswith("default_rng"):
            is_seeded = bool(call.args or options)
        elif function.endswith((".rvs", ".sample")):
            is_seeded = bool(options & {"seed", "random_state", None})  # None stands for **options
        else:
            is_seeded = not re.fullmatch(r"np\.random\.[a-z_]+", function)
        if not is_seeded:
            yield function


def faults(sources):
    """(the cell's source, what is wrong with it)"""
    cells = [(source, *bound_and_taken(source)) for source in sources]
    binders = Counter(name for _, bound, _ in cells for name in bound)
    drawing = set().union(*map(generators, sources))
    for source, bound, taken in cells:
        changed = set().union(*(statement.changes for statement in statements(source)))
        for name in sorted(taken):
            if name in drawing:
                yield source, f"draws from another cell's {name}"
            elif name in changed - bound or (name in bound and binders[name] > 1):
                yield source, f"changes another cell's {name}"
            elif binders[name] > 1:
                yield source, f"reads {name}, which several cells set"
        for function in unseeded(source):
            yield source, f"calls {function} without a seed"


@pytest.mark.parametrize("assignment", catalog.notebooks())
def test_given_cells_can_run_again(assignment):
    given = [
        cell.source
        for cell in notebooks.read("solutions", assignment).cells
        if cell.cell_type == "code" and not cell.metadata.get("nbgrader", {}).get("solution")
    ]
    starts = [i for i, source in enumerate(given) if source.startswith("%load_ext")]
    assert starts[0] == 0
    sittings = (given[a:b] for a, b in itertools.pairwise([*starts, None]))
    found = [f"`{cell.splitlines()[0]}` {why}" for one in sittings for cell, why in faults(one)]
    assert not found, "\n".join(found)


SEEDED = "rng = np.random.default_rng(1)"


@pytest.mark.parametrize(
    ("sources", "fault"),
    [
        ([SEEDED, "x = rng.normal()"], "draws from another cell's rng"),
        (["g = np.random.default_rng(1)", "fit.draw(9, g)"], "draws from another cell's g"),
        ([SEEDED, "def f(): return rng.normal()"], "draws from another cell's rng"),
        ([f"{SEEDED}\ndef f(): return rng.normal()", "f()"], "draws from another cell's f"),
        (["x = 1", "x = x + 1"], "changes another cell's x"),
        (["x = 1", "for i in range(3): x += i"], "changes another cell's x"),
        (["x = [1]", "x[0] *= 2"], "changes another cell's x"),
        (["x = [1]", "x.append(2)"], "changes another cell's x"),
        (["x = f()", "x.dropna(inplace=True)"], "changes another cell's x"),
        (["n = 1", "print(n)", "for n in (2, 3): pass"], "reads n, which several cells set"),
        (["np.random.default_rng()"], "calls np.random.default_rng without a seed"),
        (["np.random.normal()"], "calls np.random.normal without a seed"),
        (["model.sample(data)"], "calls model.sample without a seed"),
    ],
)
def test_each_kind_of_fault_is_found(sources, fault):
    assert [found for _, found in faults(sources)] == [fault]


@pytest.mark.parametrize(
    "sources",
    [
        [f"{SEEDED}\nx = rng.normal()", f"{SEEDED}\ny = rng.normal(x)"],
        [SEEDED, "def f(rng): return rng.normal()", f"{SEEDED}\nf(rng)"],
        ["x = [1]\nx.append(2)\nx += [3]", "print(x)"],
        ["for ax in panels: ax.plot()", "_, ax = plt.subplots()\nax.plot()"],
        ["try: f()\nexcept ValueError as error: print(error)"] * 2,
        ["x = np.random.default_rng(1).normal()", "model.sample(x, seed=1)"],
        ["n = 1", "[n for n in range(3)]", "print(n)"],
    ],
)
def test_cells_that_keep_to_themselves_pass(sources):
    assert list(faults(sources)) == []
