"""One exercise of each kind, on made-up counts of calls. See docs/writing-exercises.md."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from autograde.assignment import given
from autograde.checker import (
    Case,
    Challenge,
    Choice,
    Function,
    Mistake,
    Sampler,
    StanProgram,
    Step,
    Value,
)
from course.goal import Goal, now
from course.require import Array

CALLS, HOURS = given("calls", "hours")  # as the notebook reads them


def gamma_update(a: float, b: float, calls: Array, hours: Array) -> tuple[float, float]:
    return a + calls.sum(), b + hours.sum()


def shifts(rng: np.random.Generator) -> Iterator[Case]:
    for size in (2, 5, 30):
        hours = rng.uniform(1.5, 4, size).round(1)
        a, b = rng.uniform(1, 4, 2).round(1)
        yield {"a": a, "b": b, "calls": rng.poisson(3 * hours), "hours": hours}


def predicted_calls(a: float, b: float, hours: float, size: int, rng: np.random.Generator) -> Array:
    return np.asarray(rng.poisson(rng.gamma(a, 1 / b, size) * hours))


def forecasts(rng: np.random.Generator) -> Iterator[Case]:
    for hours in (4, 10):
        a, b = round(rng.uniform(2, 5), 1), round(rng.uniform(0.5, 1.5), 1)
        yield {"a": a, "b": b, "hours": hours, "size": 20_000, "rng": rng.spawn(1)[0]}


def data_sets(rng: np.random.Generator) -> Iterator[Case]:
    for case in shifts(rng):
        yield {"n": len(case["calls"]), "calls": case["calls"], "hours": case["hours"]}


def belief(a: float, b: float) -> dict[str, bool]:
    low, high = stats.gamma.ppf([0.05, 0.95], a, scale=1 / b)
    return {
        f"The 5% point is between 0.8 and 1.2 {now(low, 2, 0.8, 1.2)}": 0.8 <= low <= 1.2,
        f"The 95% point is between 5.5 and 6.5 {now(high, 2, 5.5, 6.5)}": 5.5 <= high <= 6.5,
    }


GOAL = Goal("managers_prior", belief)  # the notebook imports this for its sliders

EXERCISES = [
    Function(
        "gamma_update",
        reference=gamma_update,
        cases=shifts,
        hints=["The shape counts calls, and the rate counts hours."],
        explanation="The prior acts as `a` calls in `b` hours, and the data add to both.",
        other_answers=[lambda a, b, calls, hours: [sum(calls) + a, sum(hours) + b]],
        mistakes=[
            Mistake(
                "shifts_for_hours",
                lambda a, b, calls, hours: (a + calls.sum(), b + len(hours)),
                "You added the number of shifts. They differ in length, so add their *hours*.",
            ),
        ],
    ),
    Value(
        "mean_rate",
        reference=lambda: (2 + CALLS.sum()) / (1 + HOURS.sum()),
        steps=[  # a check says which is the last of these that the student got right
            Step("the posterior's shape", lambda: 2 + CALLS.sum()),
            Step("the posterior's rate", lambda: 1 + HOURS.sum()),
        ],
        hints=["The mean of Gamma(a, b) is a / b."],
        mistakes=[
            Mistake(
                "prior_left_out",
                lambda: CALLS.sum() / HOURS.sum(),
                "This is the rate in the data alone. The prior counts too.",
                credit=0.5,  # its share of the points
            ),
        ],
    ),
    Sampler(
        "predicted_calls",
        reference=predicted_calls,
        cases=forecasts,
        hints=["Draw a rate for each prediction, and then a count."],
        other_answers=[lambda a, b, t, size, rng: rng.negative_binomial(a, b / (b + t), size)],
        mistakes=[
            Mistake(
                "mean_plugged_in",
                lambda a, b, hours, size, rng: rng.poisson(a / b * hours, size),
                "You used one rate for every draw, as if it were known.",
            ),
        ],
    ),
    Challenge(
        "managers_prior",
        goal=GOAL,
        hints=["The ratio a / b sets the centre. Raising both narrows the curve."],
    ),
    StanProgram(  # the reference is the notebook's answer cell
        "rate_program",
        cases=data_sets,
        quantities=["minutes_between"],
        weights={"likelihood": 2},  # for partial credit: "priors" and each quantity weigh 1
        hints=["A shift's expected count is the rate times its hours."],
        mistakes=[
            Mistake(
                "hours_left_out",
                {"rate * hours": "rate"},
                "Your model expects as many calls in a short shift as in a long one.",
            ),
        ],
    ),
    Choice(  # the right letter is the one in the notebook's answer cell
        "longer_record",
        hints=["Which of the two uncertainties can more data remove?"],
        mistakes=[
            Mistake("noise_forgotten", "a", "Counts vary even when the rate is known exactly."),
            Mistake("nothing_learned", "c", "More data do pin down the rate."),
        ],
    ),
]
