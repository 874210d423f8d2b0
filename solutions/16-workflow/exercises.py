"""Lesson 16: censoring, the normal approximation, and testing a program on simulated data."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import stats

from autograde.checker import (
    Case,
    Challenge,
    Choice,
    Function,
    Mistake,
    Sampler,
    StanProgram,
    Step,
    close,
)
from course import approximation, calibration, survival
from course.goals import remissions
from course.require import Array

LESSON = True


def arms(rng: np.random.Generator) -> Iterator[Case]:
    """Each has both kinds of record, in unequal numbers."""
    for size, relapses in ((3, 2), (8, 3), (15, 11)):
        yield {
            "weeks": rng.choice(np.arange(2.0, 36), size, replace=False),
            "relapsed": rng.permutation((np.arange(size) < relapses).astype(int)),
        }


def arms_and_prior(rng: np.random.Generator) -> Iterator[Case]:
    for case in arms(rng):
        yield case | {"a": int(rng.integers(2, 5)), "b": int(rng.integers(20, 60))}


def arms_and_weibull(rng: np.random.Generator) -> Iterator[Case]:
    for case, shape in zip(arms(rng), (1.5, 0.7, 1.9), strict=True):
        yield case | {"shape": shape, "scale": int(rng.integers(14, 30)) + 0.5}


def designs(rng: np.random.Generator) -> Iterator[Case]:
    for shape in (1.8, 0.7):
        yield {
            "shape": shape,
            "scale": int(rng.integers(14, 20)),
            "follow_up": rng.integers(4, 36, 8000).astype(float),
            "rng": rng.spawn(1)[0],
        }


def recorded(result: Any, case: Case) -> dict[str, Array]:
    weeks, relapsed = np.asarray(result, dtype=float)
    share = np.round(weeks / case["follow_up"], 9)
    return {
        "weeks": weeks,
        "relapsed": relapsed,
        "weeks / follow_up": share,
        "relapsed × weeks / follow_up": relapsed * share,
    }


def peaks(rng: np.random.Generator) -> Iterator[Case]:
    """Skewed, so that the density's own mean and sd are not the answer."""
    for low, high in ((0.2, 0.4), (4, 8), (20, 40)):
        mode, power = rng.uniform(low, high), rng.uniform(2, 5)
        theta = np.linspace(0.01, 6 * high, 6000)
        yield {"theta": theta, "log_density": power * (np.log(theta) - theta / mode) - 30}


def trials(rng: np.random.Generator) -> Iterator[Case]:
    for case in list(arms(rng))[1:]:
        size = len(case["weeks"])
        yield {"N": size} | case | {"treated": np.arange(size) % 2}


def runs(rng: np.random.Generator) -> Iterator[Case]:
    """No truth ties with a draw. The square case shows a comparison along the wrong axis."""
    yield {"truths": rng.integers(2, 8, 3) + 0.5, "draws": rng.integers(0, 10, (3, 5)) * 1.0}
    for size, count in ((20, 20), (40, 99)):
        yield {"truths": rng.normal(size=size), "draws": rng.normal(size=(size, count))}


def posterior_draws(rng: np.random.Generator) -> Iterator[Case]:
    for size in (8, 200):
        yield {
            "alpha": rng.normal(2.5, 0.3, size).round(2),
            "beta": rng.normal(0.8, 0.6, size).round(2),
            "shape": rng.lognormal(0.3, 0.3, size).round(2),
        }


def terms(weeks: Any, relapsed: Any, shape: Any, scale: Any, censored: str = "logsf") -> Any:
    """Each patient's log likelihood, with the named method of SciPy's for the censored."""
    weibull = stats.weibull_min(shape, scale=scale)
    return np.where(relapsed, weibull.logpdf(weeks), getattr(weibull, censored)(weeks))


def picked(relapses: Any, censored: Any, shape: Any, scale: Any) -> Any:
    return terms(relapses, 1, shape, scale).sum() + terms(censored, 0, shape, scale).sum()


def times_not_cut(shape: Any, scale: Any, follow_up: Any, rng: np.random.Generator) -> Any:
    times = scale * rng.weibull(shape, len(follow_up))
    return times, times <= follow_up


def flags_reversed(*case: Any) -> Any:
    weeks, relapsed = survival.simulate(*case)
    return weeks, 1 - relapsed


def with_sd(theta: Any, log_density: Any, power: float = 1, factor: float = 1) -> Any:
    mode, sd = approximation.from_grid(theta, log_density)
    return mode, factor * sd**power


def moments(theta: Any, log_density: Any) -> Any:
    weights = np.exp(log_density - log_density.max())
    mean = np.average(theta, weights=weights)
    return mean, np.sqrt(np.average((theta - mean) ** 2, weights=weights))


# Right answers as students might write them.
def censored_rate_update__other(weeks: Any, relapsed: Any, a: Any, b: Any) -> Any:
    for time, seen in zip(weeks, relapsed, strict=True):
        a, b = a + seen, b + time
    return [a, b]


def censored_log_likelihood__other(weeks: Any, relapsed: Any, shape: Any, scale: Any) -> Any:
    hazard = shape / scale * (weeks / scale) ** (shape - 1)
    return np.sum(relapsed * np.log(hazard) - (weeks / scale) ** shape)


def censored_draws__other(shape: Any, scale: Any, follow_up: Any, rng: np.random.Generator) -> Any:
    times = scale * (-np.log(rng.random(len(follow_up)))) ** (1 / shape)
    return [np.where(times < follow_up, times, follow_up), times < follow_up]


def normal_at_peak__other(theta: Any, log_density: Any) -> Any:
    peak = np.argmax(log_density)
    return theta[peak], (-np.gradient(np.gradient(log_density, theta), theta)[peak]) ** -0.5


def normal_at_peak__parabola(theta: Any, log_density: Any) -> Any:
    near = np.argsort(log_density)[-3:]
    square, linear, _ = np.polyfit(theta[near], log_density[near], 2)
    return -linear / (2 * square), np.sqrt(-0.5 / square)


def calibration_ranks__other(truths: Any, draws: Any) -> Any:
    return [np.searchsorted(np.sort(row), truth) for truth, row in zip(truths, draws, strict=True)]


def median_gain_draws__other(alpha: Any, beta: Any, shape: Any) -> Any:
    return stats.weibull_min.median(shape, scale=np.exp(alpha)) * np.expm1(beta)


censored_lognormal_program__other = """
data { int N; vector[N] weeks; array[N] int relapsed; vector[N] treated; }
parameters { real<lower=0> sigma; real alpha; real beta; }
model {
  vector[N] mu = alpha + beta * treated;
  target += normal_lpdf(alpha | 3, 1) + std_normal_lpdf(beta) + lognormal_lpdf(sigma | 0, 0.5);
  for (i in 1:N) {
    if (relapsed[i]) weeks[i] ~ lognormal(mu[i], sigma);
    else target += normal_lccdf(log(weeks[i]) | mu[i], sigma);
  }
}
"""

SURVIVAL = "target += lognormal_lccdf(weeks[i] | mu, sigma);"
POSITIONS = (
    "`relapsed` holds integers, and NumPy reads those as *positions*. `~` turns them into −2 and "
    "−1, which are positions too. Pick out patients with `relapsed == 1` and `relapsed == 0`."
)
LOG_H = "shape * (log(weeks) - alpha - beta * treated)"

EXERCISES = [
    Function(
        "censored_rate_update",
        reference=survival.rate_posterior,
        cases=arms_and_prior,
        other_answers=[censored_rate_update__other],
        steps=[
            Step("the number of relapses", lambda weeks, relapsed, a, b: relapsed.sum()),
            Step("the total time at risk", lambda weeks, relapsed, a, b: weeks.sum()),
        ],
        hints=[
            "Multiply the prior by the likelihood of the two patients in the example, and collect "
            "the powers of λ and the terms in the exponent.",
            "Which patients bring a factor of λ? Which bring a factor of exp(−λt)?",
        ],
        explanation="Only a relapse adds to `a`, but every week watched adds to `b`. A censored "
        "patient is evidence too: so many weeks went by with no relapse.",
        mistakes=[
            Mistake(
                "censored_as_relapses",
                lambda weeks, relapsed, a, b: (a + len(weeks), b + weeks.sum()),
                "You counted every patient as a relapse. S(t) has no factor of λ in front. If you "
                "meant to pick out the relapses, `weeks[relapsed]` does not: use `relapsed == 1`.",
            ),
            Mistake(
                "flags_as_positions",
                lambda t, seen, a, b: (a + seen.sum(), b + t[seen].sum() + t[~seen].sum()),
                POSITIONS,
            ),
            Mistake(
                "censored_dropped",
                lambda weeks, relapsed, a, b: (a + relapsed.sum(), b + weeks @ relapsed),
                "The censored patients' weeks are missing. They too were at risk all that time.",
            ),
            Mistake(
                "flags_reversed",
                lambda weeks, relapsed, a, b: survival.rate_posterior(weeks, 1 - relapsed, a, b),
                "You counted the censored patients in `a`. In `relapsed`, 1 marks a relapse.",
            ),
            Mistake(
                "prior_left_out",
                lambda weeks, relapsed, a, b: (relapsed.sum(), weeks.sum()),
                "These are the data's two totals. The prior's `a` and `b` have to come in too.",
            ),
        ],
    ),
    Choice(
        "informative_censoring",
        hints=[
            "Using S(t) treats a censored patient like any other who is still in remission at t.",
            "For each reason, ask whether hearing it would change your forecast for that patient.",
        ],
        explanation="Those patients were close to a relapse, but the likelihood gives them an "
        "ordinary future. The cure is to model the blood counts too, or to keep watching them.",
        mistakes=[
            Mistake(
                "closing_date",
                "a",
                "The calendar knows nothing about any patient. This censors the long remissions, "
                "but S(t) allows for exactly that.",
            ),
            Mistake(
                "late_entry",
                "b",
                "A short watch gives little information, but no false information, so long as "
                "late patients are like early ones.",
            ),
            Mistake(
                "unrelated_loss",
                "d",
                "A parent's new job says nothing about when the relapse will come, so these "
                "patients are like those who stayed.",
            ),
        ],
    ),
    Function(
        "censored_log_likelihood",
        reference=survival.log_likelihood,
        cases=arms_and_weibull,
        other_answers=[censored_log_likelihood__other],
        steps=[Step("each patient's log likelihood", terms)],
        hints=[
            "A relapse contributes log f(t), and a censored time log S(t). Add them all up.",
            "The distribution has `logpdf` and `logsf`. Choose between them with `np.where`, or "
            "pick out patients with `weeks[relapsed == 1]`. Plain `weeks[relapsed]` would read "
            "the 0s and 1s as positions.",
        ],
        explanation="Each record contributes the probability of what was seen. A value known only "
        "to be *below* a limit would use the CDF, and one between two limits a difference of CDFs.",
        mistakes=[
            Mistake(
                "censored_as_relapses",
                lambda t, seen, k, s: terms(t, seen, k, s, "logpdf").sum(),
                "Every patient gets the density, as if all had relapsed. A censored time says "
                "only that the relapse came later.",
            ),
            Mistake(
                "censored_dropped",
                lambda t, seen, k, s: terms(t, seen, k, s) @ seen,
                "The censored patients add nothing to your sum. Each should add log S(t).",
            ),
            Mistake(
                "wrong_tail",
                lambda t, seen, k, s: terms(t, seen, k, s, "logcdf").sum(),
                "For the censored you used the probability of a relapse *before* t. They lasted "
                "longer than t.",
            ),
            Mistake(
                "flags_as_positions",
                lambda t, seen, k, s: picked(t[seen], t[~seen], k, s),
                POSITIONS,
            ),
            Mistake(
                "negated_flags_as_positions",
                lambda t, seen, k, s: picked(t[seen == 1], t[~seen], k, s),
                POSITIONS,
            ),
            Mistake(
                "relapse_flags_as_positions",
                lambda t, seen, k, s: picked(t[seen], t[seen == 0], k, s),
                POSITIONS,
            ),
            Mistake(
                "survival_for_all",
                lambda t, seen, k, s: picked(t[seen == 1], t, k, s),
                "A patient who relapsed gets both log f(t) and log S(t). The density already "
                "allows for lasting until t, so log S is for the censored alone.",
            ),
            Mistake(
                "survival_not_logged",
                lambda t, seen, k, s: terms(t, seen, k, s, "sf").sum(),
                "You added S(t) itself to log densities. Take its log too.",
            ),
            Mistake(
                "flags_reversed",
                lambda t, seen, k, s: terms(t, 1 - seen, k, s).sum(),
                "The two kinds of patient have changed places. In `relapsed`, 1 marks a relapse.",
            ),
        ],
    ),
    Sampler(
        "censored_draws",
        reference=survival.simulate,
        cases=designs,
        features=recorded,
        other_answers=[censored_draws__other],
        hints=[
            "First draw every patient's true time, as if you could watch for ever. Multiplying "
            "by `scale` gives it the right scale.",
            "The trial records whichever comes first, the relapse or the end of the watch, and "
            "which of the two it was. `np.minimum` compares two arrays item by item.",
        ],
        explanation="Simulate what happens, and then what gets recorded. Fake data that skipped "
        "the censoring would never test the part of a program that handles it.",
        mistakes=[
            Mistake(
                "times_not_cut",
                times_not_cut,
                "The flags are right, but your `weeks` are the true times. For a censored patient "
                "the trial knows only when the watch ended.",
            ),
            Mistake(
                "flags_reversed",
                flags_reversed,
                "Your flags mark the censored patients. `relapsed` is 1 when the relapse was seen.",
            ),
            Mistake(
                "scale_left_out",
                lambda shape, scale, follow_up, rng: survival.simulate(shape, 1, follow_up, rng),
                "Your times have a scale of 1 week. Stretch them by `scale`.",
            ),
            Mistake(
                "times_drawn_twice",
                lambda *case: (survival.simulate(*case)[0], survival.simulate(*case)[1]),
                "Each array looks right alone, but the flags do not belong to the times. Draw "
                "each true time once, and work out both from it.",
            ),
            Mistake(
                "all_flagged_as_relapses",
                lambda *case: (survival.simulate(*case)[0], np.ones(len(case[2]))),
                "Every patient is marked as a relapse. Compare the *true* time with the "
                "follow-up, before you cut it short.",
            ),
        ],
    ),
    Function(
        "calibration_ranks",
        reference=calibration.ranks,
        cases=runs,
        other_answers=[calibration_ranks__other],
        steps=[Step("which draws lie below their truth", lambda t, draws: draws < t[:, None])],
        hints=[
            "Compare row i of `draws` with `truths[i]`, and count. A loop over the runs will do.",
            "Without a loop, `truths[:, None]` is a column, which NumPy compares with every "
            "column of `draws`. Then add up along each row.",
        ],
        explanation="Every run has its own truth and its own posterior, but ranks put them all "
        "on one scale. With L draws there are L + 1 possible ranks, from 0 to L.",
        mistakes=[
            Mistake(
                "draws_above",
                lambda truths, draws: calibration.ranks(-truths, -draws),
                "You counted the draws *above* the truth, which would mirror the histogram.",
            ),
            Mistake(
                "shares_for_counts",
                lambda truths, draws: calibration.ranks(truths, draws) / draws.shape[1],
                "These are shares of the draws. A rank is their number.",
            ),
            Mistake(
                "counted_from_one",
                lambda truths, draws: calibration.ranks(truths, draws) + 1,
                "Each rank is one too high. A truth below all of its draws has rank 0.",
            ),
            Mistake(
                "wrong_axis",
                lambda truths, draws: np.sum(draws < truths[:, None], axis=0),
                "You added down the columns, which mixes the runs. Count along each row.",
            ),
        ],
    ),
    Choice(
        "sloping_ranks",
        hints=[
            "Take one run whose rank is 0. How many of its draws are below the truth?",
            "Sketch that run's posterior, and mark the truth beside it.",
        ],
        explanation="A low rank means that most draws exceed the truth, so the program "
        "overestimates. The opposite slope shows underestimates, and a hump in the middle shows "
        "posteriors that are too wide.",
        mistakes=[
            Mistake(
                "direction_reversed",
                "a",
                "A rank counts the draws below the truth. A posterior that lay below the truth "
                "would have many of those.",
            ),
            Mistake(
                "width_for_bias",
                "c",
                "A posterior that is too wide has the truth near its middle too often. That makes "
                "a hump, and favours neither end.",
            ),
            Mistake(
                "prior_blamed",
                "d",
                "The truths are drawn from the prior that the program uses, so a right program "
                "gives uniform ranks whatever that prior is.",
            ),
        ],
    ),
    StanProgram(
        "repaired_rewrite",
        cases=trials,
        quantities=["log_H"],
        weights={"priors": 0},
        other_answers=[
            {LOG_H: "shape * log(weeks ./ exp(alpha + beta * treated))"},
            {LOG_H: "shape * (log(weeks) - alpha) - shape * beta * treated"},
        ],
        hints=[
            "The ranks point at `beta`. Find the one line that uses it with the data.",
            "On paper, take the log of H = (t / s)^k and put in log s = α + βx. Then compare "
            "that with the program, term by term.",
        ],
        explanation="With the bracket misplaced, `beta` stood for kβ: the fall in the log *rate* "
        "of relapse, not the rise in log time. The two agree at k = 1, so a test with k near 1 "
        "could not tell. On the real trial the bug would have reported a factor of over 4.",
        mistakes=[
            Mistake(
                "bug_still_there",
                {LOG_H: "shape * (log(weeks) - alpha) - beta * treated"},
                "The bug is still there. Work out log H on paper, and see what multiplies β.",
            ),
            Mistake(
                "sign_changed",
                {LOG_H: "shape * (log(weeks) - alpha) + beta * treated"},
                "The sign was right: a larger β means a longer scale and a smaller H. Look at "
                "what multiplies β.",
            ),
            Mistake(
                "sign_lost_in_the_bracket",
                {LOG_H: "shape * (log(weeks) - alpha + beta * treated)"},
                "The shape now multiplies β, but with the wrong sign. All of log s = α + βx is "
                "subtracted from log t.",
            ),
            Mistake(
                "shape_on_time_alone",
                {LOG_H: "shape * log(weeks) - alpha - beta * treated"},
                "Now only t is raised to the power k. In H = (t / s)^k the scale is too.",
            ),
        ],
    ),
    Function(
        "median_gain_draws",
        reference=survival.median_gain,
        cases=posterior_draws,
        other_answers=[median_gain_draws__other],
        steps=[
            Step("the scale on placebo", lambda alpha, beta, k: np.exp(alpha)),
            Step("the scale on the drug", lambda alpha, beta, k: np.exp(alpha + beta)),
            Step("the median on placebo", lambda alpha, beta, k: survival.median(k, np.exp(alpha))),
        ],
        hints=[
            "Solve exp(−(t / s)^k) = 1/2 for t: take logs, and then the k-th root.",
            "The scale is exp(α) on placebo and exp(α + β) on the drug. Find both medians for "
            "every draw, and subtract.",
        ],
        explanation="Transform each draw, and summarise last. The parameters are correlated, so "
        "the ends of their separate intervals would not give an interval for the gain.",
        mistakes=[
            Mistake(
                "scale_for_median",
                lambda alpha, beta, k: np.exp(alpha + beta) - np.exp(alpha),
                "This is the difference of the scales. By the time t = s, 63% have relapsed, so "
                "the median comes sooner.",
            ),
            Mistake(
                "median_of_the_draws",
                lambda alpha, beta, k: np.median(np.exp(alpha + beta)) - np.median(np.exp(alpha)),
                "You took the median of the *draws*. The task wants the median remission of the "
                "*patients*: each draw describes two Weibulls, and each of those has a median.",
            ),
            Mistake(
                "exponential_median",
                lambda alpha, beta, k: survival.median_gain(alpha, beta, np.ones_like(k)),
                "s × log 2 is the median only when k = 1. The shape has to come in.",
            ),
            Mistake(
                "power_for_root",
                lambda alpha, beta, k: survival.median_gain(alpha, beta, 1 / k),
                "You raised log 2 to the power k. Undoing a k-th power takes the power 1 / k.",
            ),
            Mistake(
                "alpha_left_out_of_the_drug_arm",
                lambda alpha, beta, k: survival.median_gain(alpha, beta - alpha, k),
                "Your scale on the drug is exp(β), but that is only the factor by which the drug "
                "stretches the placebo's scale.",
            ),
        ],
    ),
    StanProgram(
        "censored_lognormal_program",
        cases=trials,
        other_answers=[censored_lognormal_program__other],
        hints=[
            "After the priors, loop over the patients with `for (i in 1:N) { ... }`. Each adds one "
            "term to `target`, as in your `censored_log_likelihood`.",
            "In the loop, work out that patient's `mu`, which is on the log scale and needs no "
            "`exp`. Then test `relapsed[i] == 1`.",
        ],
        explanation="`lognormal_lccdf` integrates out each relapse time that nobody saw. On the "
        "real trial this model gives a factor close to the Weibull's, so the report could add "
        "that to its checks. They part beyond the data: on the drug, about 7% of remissions "
        "last two years by this model, and about 3% by the Weibull.",
        mistakes=[
            Mistake(
                "censored_as_relapses",
                {"lognormal_lccdf": "lognormal_lpdf"},
                "Every patient gets the density, as if all had relapsed. The censored need log S.",
            ),
            Mistake(
                "censored_dropped",
                {SURVIVAL: ""},
                "The censored patients add nothing to `target`, so the model never hears of the "
                "longest remissions.",
            ),
            Mistake(
                "wrong_tail",
                {"lognormal_lccdf": "lognormal_lcdf"},
                "For the censored you used the probability of a relapse *before* that time. The "
                "upper tail is `lognormal_lccdf`, with a second c for complementary.",
            ),
            Mistake(
                "flags_reversed",
                {"relapsed[i] == 1": "relapsed[i] == 0"},
                "The two kinds of patient have changed places. In `relapsed`, 1 marks a relapse.",
            ),
            Mistake(
                "median_for_mu",
                {"alpha + beta * treated[i]": "exp(alpha + beta * treated[i])"},
                "Unlike the Weibull's scale, the log-normal's `mu` is a *log* of weeks. It needs "
                "no `exp`.",
            ),
        ],
    ),
    Challenge(
        "sceptical_doctor_prior",
        goal=remissions.SCEPTIC,
        hints=[
            "The first two conditions depend only on α, and the third only on β.",
            "α is a log of weeks. Bring its sd down to about 1, move its mean until the two tails "
            "balance, and then adjust the sd. Doubling is β = log 2, which is about 0.7.",
        ],
        explanation="She spoke of patients, and you turned that into parameters by looking at "
        "predictions. Now put her sd of β into the loop at the end of step 6. Even she comes to "
        "believe that the drug works, though by a factor of only about 2.3.",
        mistakes=[
            Mistake(
                "placebo_times_off",
                {"alpha_mean": 0, "alpha_sd": 10, "beta_sd": 0.4},
                "The drug's effect is as she says. Now watch the left-hand panel: the mean of α "
                "trades short remissions for long ones, and its sd adds to both tails.",
            ),
            Mistake(
                "effect_too_wide_or_narrow",
                {"alpha_mean": 2.8, "alpha_sd": 0.8, "beta_sd": 1},
                "The remissions on placebo are as she says. Now move the sd of β, until a "
                "twofold change is unlikely without being ruled out.",
            ),
        ],
    ),
    Function(
        "normal_at_peak",
        reference=approximation.from_grid,
        cases=peaks,
        compare=close(rtol=0.01),
        other_answers=[normal_at_peak__other, normal_at_peak__parabola],
        steps=[
            Step("the mode", lambda theta, log: with_sd(theta, log)[0]),
            Step("the second derivative", lambda theta, log: with_sd(theta, log, -2, -1)[1]),
        ],
        hints=[
            "`np.argmax` gives the peak's position. The formula needs the log density there and "
            "at its two neighbours.",
            "Set your second derivative equal to −1 / σ², and solve for σ.",
        ],
        explanation="A sharper peak means a smaller sd. The normalising constant only shifts the "
        "log density up or down, so the method needs no integral at all.",
        mistakes=[
            Mistake(
                "variance_for_sd",
                lambda theta, log: with_sd(theta, log, power=2),
                "The mean is right, but the second number is the variance. Return the sd.",
            ),
            Mistake(
                "not_inverted",
                lambda theta, log: with_sd(theta, log, power=-1),
                "Your second number is 1 / σ. More curvature should give a *smaller* sd.",
            ),
            Mistake(
                "step_left_out",
                lambda theta, log: with_sd(theta, log, factor=1 / (theta[1] - theta[0])),
                "Your sd is measured in grid steps. Divide the second difference by δ².",
            ),
            Mistake(
                "step_not_squared",
                lambda theta, log: with_sd(theta, log, factor=(theta[1] - theta[0]) ** -0.5),
                "You divided by the step once. A second derivative divides by it twice.",
            ),
            Mistake(
                "moments_of_the_density",
                moments,
                "These are the mean and the sd of the whole density. The approximation uses only "
                "the peak: where it is, and how sharply it curves.",
            ),
        ],
    ),
]
