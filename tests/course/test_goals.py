import subprocess
import sys

from autograde.checker import Challenge
from tests.support.catalog import exercises_of

JUDGE = """
import sys
from autograde.assignment import catalog
from autograde.assignment.declarations import Declarations

declared = [Declarations(catalog.source(name)).load() for name in catalog.assignments()]
goals = [e.goal for one in declared for e in one.exercises.values() if hasattr(e, "goal")]
for goal in goals:
    goal.conditions(*[1 if name in ("n", "draws") else 0.5 for name in goal.parameters])
print(len(goals), [name for name in sys.modules if "widgets" in name])
"""


def test_judging_a_challenge_imports_no_widget():
    ran = subprocess.run([sys.executable, "-c", JUDGE], capture_output=True, text=True, check=True)
    assert ran.stdout == f"{len(exercises_of(Challenge))} []\n"
