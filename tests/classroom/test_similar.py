"""Finding copies. The answers here are model-written and model-labelled."""

import csv
import json
import random
import re
import shutil

import pytest

from autograde.classroom.demo import simulation, writing
from autograde.classroom.marks.similarity.matching import InstructorTexts, find
from autograde.classroom.marks.similarity.phrases import Answer
from autograde.classroom.publish.report import report
from autograde.classroom.publish.similar import similar
from tests.support import classes
from tests.support.term import Term

NAME = "hw1-grid"
HONEST = [
    "The system runs about 68 hours between failures on average, with a 90% interval of 45 to 90 "
    "hours. I would not recommend scheduled overhauls, since the probability that the shape is "
    "above 1.2 is only 10%. We assumed that repairs make the system as good as new. Maintenance "
    "records in date order would let us check this.",
    "On average the air conditioning lasts roughly 68 hours (90% interval: 45 to 90 hours). There "
    "is only a 10% probability that it wears enough for overhauls to pay, so I do not recommend "
    "them. One assumption is that the times are independent, which could be checked with the "
    "dates of the failures.",
    "We expect a failure every 68 hours or so, and we are 90% sure the true mean is between 45 and "
    "90 hours. Scheduled overhauls are not worth it: the chance that k is above 1.2 is about 0.10. "
    "The analysis assumes each repair leaves the system as good as new, which might be wrong. "
    "Repair logs would show whether times get shorter.",
    "Dear manager, your unit typically works for just under three days of flying before breaking. "
    "That figure could be off by a day either way. Nothing suggests old units break more, so save "
    "your money; I put the odds of being wrong at one in ten. Summer heat may matter, and route "
    "data would tell.",
    "The mean time between failures is about 68 hours, with a 90% interval of 45 to 90 hours. The "
    "posterior probability of marked wear is 0.10, so the system should not be overhauled on a "
    "schedule. We assumed a Weibull model, and records from other aircraft would let us check it.",
    "Mean time to failure: 63 hours (mode), 90% HDI 45 to 90. P(k > 1.2) = 0.10, so overhauls "
    "probably do not pay for themselves, but with only 24 failures we cannot rule out mild wear. "
    "Repairs may not make the system as good as new. To check, I would want the failure times in "
    "date order.",
]
REWORDED = (
    "Dear Sir, nothing indicates old units break more, so keep your money; I put the odds of being "
    "mistaken at one in ten. Your unit usually works for a bit under three days of flying before "
    "it breaks. This figure might be off by a day either way. Summer heat could matter, and route "
    "data would show it."
)
LOOPS = """def mean_time_posterior(mu, hours, median, spread):
    out = np.zeros(len(mu))
    for i in range(len(mu)):
        total = np.log(stats.lognorm.pdf(mu[i], spread, scale=median))
        for h in hours:
            total += -np.log(mu[i]) - h / mu[i]
        out[i] = total
    best = max(out)
    out = np.array([np.exp(value - best) for value in out])
    return out / np.trapezoid(out, mu)"""

DISTINCTIVE = [
    "upper = lower = 0\nfor data, model in zip(mu, density):\n"
    "    upper += model * math.exp(-t / data)\n    lower += model\nx = upper / lower",
    "z = np.power(np.divide(hours, scale), shape)\nx = math.fsum(np.log(shape * z / hours) - z)",
]


@pytest.fixture(scope="module")
def found(empty_class, tmp_path_factory):
    term = Term(shutil.copytree(empty_class, tmp_path_factory.mktemp("similar") / "class"))
    term.release(NAME)
    solution = simulation.read("solutions", NAME)
    model = next(
        "".join(c["source"]) for c in solution["cells"] if simulation.label(c) == "overhaul_advice"
    )
    disguised = writing.renamed(LOOPS, "", random.Random(0))
    popular = LOOPS.replace("mean_time_posterior", "helper").replace("hours:", "hours[::-1]:")
    answers = {f"honest{n}": {"overhaul_advice": text} for n, text in enumerate(HONEST)} | {
        "reworder": {"overhaul_advice": f"{REWORDED} <script>alert(1)</script>"},
        "coder": {"mean_time_posterior": LOOPS},
        "renamer": {"mean_time_posterior": disguised},
        "guide": {"overhaul_advice": model[model.index("- Gives") :]},
        "model": {
            "overhaul_advice": writing.reworded(model[: model.index("**Mark")], random.Random(0))
        },
        **{f"tutorial{n}": {"chance_of_lasting": popular} for n in range(5)},
        **{
            f"blank{n}": dict.fromkeys(["mean_time_posterior", "overhaul_advice"]) for n in range(2)
        },
    }
    notebooks = {student: simulation.worked(NAME, theirs) for student, theirs in answers.items()}
    for student, notebook in (notebooks | {"shipped": solution, "cut": None}).items():
        classes.hand_in(term.root, student, {f"{NAME}.ipynb": json.dumps(notebook)}, NAME)

    def listed():
        said = similar(term.folder, NAME, term.root / "similar.csv")
        assert "Unreadable, so not compared: cut" in said
        with (term.root / "similar.csv").open() as file:
            return {
                (row.pop("student_id"), row.pop("other_id")): row for row in csv.DictReader(file)
            }

    before = listed()
    term.grade(NAME, students=["honest3", "reworder", "guide", "shipped"])
    gradebook = (term.root / "gradebook.db").read_bytes()
    assert listed().keys() == before.keys()
    assert (term.root / "gradebook.db").read_bytes() == gradebook
    return term, before


def test_the_copies_are_listed_and_no_one_else(found):
    assert {pair: row["questions"] for pair, row in found[1].items() if "shipped" not in pair} == {
        ("honest3", "reworder"): "overhaul_advice",
        ("coder", "renamer"): "mean_time_posterior",
        ("guide", "solution"): "overhaul_advice",
        ("model", "solution"): "overhaul_advice",
    }
    assert [pair for pair in found[1] if "shipped" in pair] == [("shipped", "solution")]
    assert found[1]["coder", "renamer"]["score"] == found[1]["shipped", "solution"]["score"] == "1"


def test_grading_flags_the_solution_for_the_instructor_and_leaves_the_mark(found):
    term = found[0]
    said = term.grade(NAME, students=["honest3", "guide", "shipped"])
    flagged = re.findall(r"(\w+): It has text of the solution", said)
    assert flagged == ["guide", "shipped"]
    assert term.scores(NAME)["shipped"] == "14"
    assert "text of the solution" not in classes.feedback(term.root, "shipped", NAME)


@pytest.mark.parametrize("size", [30, 150])
@pytest.mark.parametrize("code", DISTINCTIVE)
def test_one_short_distinctive_answer_is_found_under_new_names(code, size):
    rng = random.Random(size)
    usual = "x = {np.sum(a * b)|(a * b).sum()|a @ b} / {b.sum()|np.sum(b)|sum(b)}"
    texts = [code, *(writing.renamed(code, "", rng) for _ in range(2))]
    texts += [writing.chosen(usual, rng) for _ in range(size)]
    work = {f"{n:03}": {"x": Answer(text, True)} for n, text in enumerate(texts)}
    pairs = find(work, InstructorTexts({}, frozenset(), frozenset()))
    assert [(p.student, p.other, p.score) for p in pairs] == [
        ("000", "001", 1),
        ("000", "002", 1),
        ("001", "002", 1),
    ]


def test_the_report_shows_a_pair_side_by_side_as_text(found):
    page = report(found[0].folder, NAME).read_text()
    pair = page[page.index("honest3 and reworder") :].partition("</details>")[0]
    assert pair.count("be off by a day either way") == 2 and "<mark>" in pair
    assert "<script" not in page and "shipped and the solution" in page


def test_a_stan_program_is_the_same_under_new_names_and_comments():
    one = "%%stan m\ndata { int N; vector[N] y; }\nmodel { y ~ normal(mu, 1.0); } // mine"
    other = "%%stan m\ndata {\n  int n;\n  vector[n] obs; /* data */\n}\nmodel {obs~normal(m, 1);}"
    assert Answer(one, True).phrases == Answer(other, True).phrases
    assert Answer(one, True).phrases != Answer(one.replace("normal", "cauchy"), True).phrases
