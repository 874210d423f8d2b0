"""Simulated written answers to hw1-grid, and the disguises of a simulated copier."""

import ast
import contextlib
import random
import re
from collections.abc import Sequence

ASSIGNMENT = "hw1-grid"
# Each point that an answer may make, in several wordings. {a|b} is a choice within one.
POINTS = {
    "overhaul_advice": [
        [
            "{On average|Typically|In the long run} the {system|unit|air conditioning} "
            "{runs|lasts|keeps going|works} for {about|roughly|around|some} {68|67|65|70} hours "
            "{between failures|before it breaks|after a repair}, and {the 90% interval is|I am 90% "
            "sure that the mean lies in|a credible range is} {45 to 90|44 to 91|46–89} hours.",
            "{My|Our|The} {best estimate|estimate|posterior mean} {of|for} the mean time is "
            "$\\mu \\approx {68|63|67.6}$ hours, {give or take|plus or minus|within} {20|22|25}.",
            "{Expect|You should plan for|The records point to} a {failure|breakdown|fault} every "
            "{64|60|70} {flying hours|hours|hours in the air}{| or so|, though runs vary a lot}.",
        ],
        [
            "I {would not|do not|cannot} {recommend|advise|justify} {scheduled|regular|routine} "
            "overhauls, {because|since|as} {the chance|the probability} that they {pay off|are "
            "worth it|save money} is {only|just|no more than} {10%|0.10|one in ten}.",
            "{With|Given} $P(k > 1.2) = {0.10|0.1|0.098}$, {a schedule|planned maintenance|an "
            "overhaul programme} {would probably waste money|is hard to defend|looks a poor bet}.",
            "{Overhaul it|Service it|Replace the parts} {every 50 hours|monthly|before hour 60}, "
            "{to be safe|to stay ahead of failures|as a precaution}.",
        ],
        [
            "{Wear|Ageing|Wearing out} is {unlikely|improbable|not supported}, {but|although|yet} "
            "{24 failures|so few data|two dozen records} cannot {rule it out|exclude it}.",
            "The {data|records|times} {prove|show|confirm} that it {does not wear out|never "
            "ages|fails purely at random}.",
            "{Failures|Breakdowns} {look|seem|appear} random {so far|in this sample|to me}; {a "
            "slight|some|a mild} {rise in risk|decline with age} {remains possible|could hide}.",
        ],
        [
            "{We|I} {assumed|took it|supposed} that {each|every|a} repair {makes it as good as "
            "new|resets its age|is perfect}, which {dated logs|the times in order|maintenance "
            "records} {would test|could check|might contradict}.",
            "{One|A|The main} {weak spot|doubt|risk} is {independence|the Weibull form|a constant "
            "climate}: {ask for|look at|collect} {other aircraft|route and season|workshop notes}.",
        ],
    ],
    "exponential_claim": [
        [
            "A {peak|mode|maximum} {says nothing about|hides|does not measure} {uncertainty|the "
            "spread|how sure we are}, so {nothing has been shown|the claim is too strong|it is "
            "no proof}.",
            "{My colleague|This|The sentence} {confuses|mixes up|mistakes} {the likeliest|the "
            "best|a plausible} {value|shape|guess} {with|and} {certainty|the only one|the truth}.",
            "{I agree|That seems right|It is fine}, {since|because} $k = 1$ {is|gives|means} the "
            "exponential {model|case|distribution}.",
        ],
        [
            "{The|A|My} {90%|95%|central} interval for {$k$|the shape} {runs from|is|spans} "
            "{0.76 to 1.27|0.7 to 1.3|0.72 to 1.33}, {which allows|leaving room for|including} "
            "{mild wear|a rising or a falling risk|both directions}.",
            "{Shapes|Values} {between|from} {0.8 and 1.2|0.75 and 1.25} {all fit|are credible|"
            "remain possible}{| too| on the plot}.",
        ],
        [
            "I would {write|say|put it}: {consistent with|compatible with|not far from} "
            "{exponential times|a constant risk|random failure}{|, for now|, on 24 failures}.",
        ],
    ],
}
CHOICE = re.compile(r"\{([^{}]*\|[^{}]*)\}")
FILLERS = ("", "basically", "overall", "indeed", "here", "clearly", "perhaps", "rather", "actually")


def chosen(wording: str, rng: random.Random) -> str:
    return CHOICE.sub(lambda found: rng.choice(found[1].split("|")), wording)


def essay(question: str, rng: random.Random) -> str:
    made = [point for point in POINTS[question] if rng.random() < 0.85] or POINTS[question]
    return " ".join(chosen(rng.choice(wordings), rng) for wordings in made)


def reworded(
    text: str, rng: random.Random, share: float = 0.15, others: Sequence[str] = FILLERS
) -> str:
    """With its sentences in another order, and this share of its words dropped or replaced."""
    sentences = re.split(r"(?<=\.) ", text)
    words = " ".join(rng.sample(sentences, len(sentences))).split()
    plain = [at for at, word in enumerate(words) if word.isalpha()]
    for at in rng.sample(plain, min(len(plain), round(share * len(words)))):
        words[at] = rng.choice(others)
    return " ".join(filter(None, words))


def renamed(code: str, keep: str, rng: random.Random) -> str:
    """With new names for all variables but `keep`, new spacing and new comments."""
    with contextlib.suppress(SyntaxError):
        tree = ast.parse(code)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        own = {node.id for node in names if isinstance(node.ctx, ast.Store)} - {keep}
        new = {
            name: f"{rng.choice(('tmp', 'val', 'my'))}_{n}" for n, name in enumerate(sorted(own))
        }
        for node in names:
            node.id = new.get(node.id, node.id)
        code = ast.unparse(tree)
    return "\n".join(f"{line}  # step {n}" for n, line in enumerate(code.splitlines(), 1))
