"""Partial credit, from a release to the export and the feedback."""

import json
import zipfile

from tests.support import classes
from tests.support.classes import answer, graded
from tests.support.term import exercise, solved

SOURCE = """
def draws(rng):
    return rng.normal(size=3000)

EXERCISES = [
    Value("v", reference=lambda: (2, 1, 3), mistakes=[Mistake("m", lambda: (4, 2, 6), "No.", 0.5)]),
    Sampler("s", reference=draws, cases=lambda rng: [{"rng": rng.spawn(1)[0]}]),
    StanProgram("p", cases=lambda rng: [{"y": 1.5}], quantities=["ratio"]),
]"""
MODEL = "data { real y; } parameters { real a; } model { a ~ std_normal(); y ~ normal(a, 1); }"
CELLS = [
    *exercise("v", "v = 2, 1, 3", 3),
    *exercise("s", "s = lambda rng: rng.normal(size=3000)", 4),
    answer("p", f"%%stan p\n{solved(MODEL + ' generated quantities { real ratio = exp(a); }')}"),
    graded("p", "%check p", 9),
]
WORK = {
    "mean-only": {"v": "v = 2, 0, 9"},
    "known": {"v": "v = 4, 2, 6"},
    "own-generator": {"s": "s = lambda rng: np.random.default_rng(1).normal(size=3000)"},
    "no-ratio": {"p": f"%%stan p\n{MODEL}"},
}


def hand_in_and_grade(term):
    for student, answers in WORK.items():
        work = term.work()
        for name, code in answers.items():
            work.set(f"{name}_answer", code)
        work.submit(student)
    term.grade()


def test_right_parts_and_known_mistakes_earn_their_share(term):
    term.write(CELLS, SOURCE)
    term.release()
    hand_in_and_grade(term)
    assert term.scores() == {
        "mean-only": "14",
        "known": "14.5",
        "own-generator": "15",
        "no-ratio": "13",
    }
    assert "the first is right" in classes.feedback(term.root, "mean-only")


def test_a_release_from_before_partial_credit_keeps_its_rules_until_it_is_released_again(term):
    term.write(CELLS, SOURCE)
    term.release()
    snapshot = term.root / "snapshots/quiz.zip"
    with zipfile.ZipFile(snapshot) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files["release.json"])
    del manifest["partial_credit"]
    with zipfile.ZipFile(snapshot, "w") as archive:
        for name, content in (files | {"release.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    hand_in_and_grade(term)
    assert term.scores() == {
        "mean-only": "13",
        "known": "13",
        "own-generator": "16",
        "no-ratio": "7",
    }
    term.release()
    term.grade()
    assert term.scores()["known"] == "14.5"
