"""Lesson 07: the Metropolis algorithm, and how to tell whether a chain can be trusted."""

import functools
import math
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

import course
from autograde.checker import (
    Case,
    Challenge,
    Choice,
    Function,
    Mistake,
    Sampler,
    Step,
    Value,
    close,
)
from course import data, draws, grid, mcmc, summary
from course.goals import proposals
from course.mcmc import LogDensity
from course.require import Array

LESSON = True


def log_density_pairs(rng: np.random.Generator) -> Iterator[Case]:
    """Downhill, uphill, downhill far below zero and above it, and out of the support."""
    for level, direction in ((-3, -1), (-8, 1), (-int(rng.integers(2000, 9000)), -1), (6, -1)):
        change = direction * round(rng.uniform(0.3, 2.5), 1)
        yield {"log_current": float(level), "log_proposed": level + change}
    yield {"log_current": -round(rng.uniform(1, 9), 1), "log_proposed": -math.inf}


def drifting_chains(rng: np.random.Generator) -> Iterator[Case]:
    for count, n, warmup in ((2, 6, 2), (4, 200, int(rng.integers(30, 60))), (5, 40, 3)):
        descent = np.linspace(rng.uniform(5, 9), 1, warmup)
        chains = rng.normal(rng.uniform(2, 4), 0.3, (count, n)) + np.pad(descent, (0, n - warmup))
        yield {"chains": chains.round(2), "warmup": warmup}


def rival_chains(rng: np.random.Generator) -> Iterator[Case]:
    for count, n, apart in ((2, 5, 2), (4, 200, 0.2), (3, 60, 6)):
        centres, sds = np.linspace(0, apart, count)[:, None], rng.uniform(0.3, 2, (count, 1))
        yield {"chains": rng.normal(5 + centres, sds, (count, n)).round(2)}


def rhat_with(chains: Array, within_ddof: int = 1, between_ddof: int = 1) -> float:
    within = chains.var(axis=1, ddof=within_ddof).mean()
    return rhat_from(within, chains.mean(axis=1).var(ddof=between_ddof), chains.shape[1])


def rhat_from(within: float, between: float, n: int) -> float:
    return math.sqrt((n - 1) / n + between / within)


def steps_for(error: float, sd: float = 0.04, steps: int = 8000, ess: int = 400) -> float:
    return (sd / error) ** 2 * steps / ess


def slope(theta: Any) -> Any:
    """The gradient of the handedness log density."""
    return 7 / theta - 52 / (1 - theta)


def leap(gradient: Callable[[Any], Any] = slope) -> tuple[float, float]:
    path, momentum = mcmc.leapfrog(gradient, np.array(0.2), np.array(-0.5), 0.04, 1)
    return float(path[-1]), float(momentum)


def leap_with(before: float, after: float) -> tuple[float, float]:
    """A step whose pushes, before and after the glide, are these shares of a whole one."""
    momentum = -0.5 + before * 0.04 * slope(0.2)
    position = 0.2 + 0.04 * momentum
    return position, momentum + after * 0.04 * slope(position)


MU = np.linspace(-100, 150, 1001)


@functools.cache
def darwin_density(
    log_pdf: Callable[[Array], ArrayLike] = lambda z: stats.t.logpdf(z, 4),
    scale: float = 25,
    prior_sd: float = 20,
) -> Array:
    y = data.load("darwin")["difference"].to_numpy()[:, None]
    logs = np.asarray(log_pdf((y - MU) / scale)).sum(axis=0) - (MU / prior_sd) ** 2 / 2
    return grid.normalize_log(logs, MU[1] - MU[0])


def darwin(mass: float = 0.9, **model: Any) -> tuple[float, float]:
    """The interval on a grid, which has no Monte Carlo error of its own."""
    return summary.interval(MU, darwin_density(**model), mass)


def bell(x: float) -> float:
    """the log of a normal density with mean 0 and sd 1, up to a constant"""
    return -x * x / 2 - 1


def cliff(x: float) -> float:
    """-2000 - x / 10 for positive x, and -inf otherwise"""
    return -2000 - x / 10 if x > 0 else -math.inf


def flat(x: float) -> float:
    """a constant, so that every proposal is accepted"""
    return -1.0


def handedness(theta: float) -> float:
    """The notebook's `log_posterior`, which an answer may call in place of its argument."""
    return 7 * math.log(theta) + 52 * math.log(1 - theta) if 0 < theta < 1 else -math.inf


def targets(rng: np.random.Generator) -> Iterator[Case]:
    for log_density, start, scale, steps in (
        (bell, rng.uniform(3.5, 4), rng.uniform(2.5, 3), 12),
        (cliff, rng.uniform(0.5, 1), rng.uniform(12, 16), 16),
        (flat, rng.uniform(-9, 9), rng.uniform(0.1, 0.3), 10),
    ):
        walk = {"start": round(start, 2), "scale": round(scale, 2), "steps": steps}
        yield {"log_density": log_density, **walk, "rng": rng.spawn(1)[0]}


def walk_features(chain: Array, case: Case) -> dict[str, ArrayLike]:
    """One value of each for a chain, except on the flat target, whose jumps are independent."""
    path = np.concatenate([case["start"], chain], axis=None)
    jumps = path[1:] - path[:-1]
    if case["log_density"] is flat:
        return {"the jumps": jumps}
    return {
        "the first position": path[1:2],
        "the last position": path[-1:],
        "the number of steps that stay put": np.count_nonzero(jumps == 0),
        "the distance between the highest and the lowest position": path.max() - path.min(),
    }


@dataclass(frozen=True)
class Faulty:
    """The Metropolis algorithm, with a field for each part that can be got wrong."""

    accepts: Callable[[float, float, float], bool | np.bool] = lambda u, old, new: (
        u < np.exp(new - old)
    )
    jump: Callable[[np.random.Generator, float], float] = lambda rng, scale: rng.normal(0, scale)
    records: Callable[[float, float], list[float]] = lambda current, proposed: [current]
    from_start: bool = False  # proposals are centred on the start
    against_start: bool = False  # and compared with it
    lists_start: bool = False
    until_full: bool = False  # runs until the chain has `steps` entries
    target: LogDensity | None = None  # used in place of the one given

    def __call__(
        self, log_p: LogDensity, start: float, scale: float, steps: int, rng: np.random.Generator
    ) -> list[float]:
        log_p = self.target or log_p
        current, chain = start, [start] * self.lists_start
        for _ in range(100 * steps if self.until_full else steps):
            proposed = (start if self.from_start else current) + self.jump(rng, scale)
            old = log_p(start if self.against_start else current)
            if self.accepts(rng.random(), old, log_p(proposed)):
                current = proposed
            chain += self.records(current, proposed)
            if self.until_full and len(chain) == steps:
                break
        return chain


def moves_only(current: float, proposed: float) -> list[float]:
    return [current] if current == proposed else []


DROPPED = (
    "Your chain records only the steps that move. A rejected step counts too: the chain stays "
    "where it is, and that position is recorded again."
)
START = "Your chain begins with `start`. Record only the position *after* each of the steps."
MIXED = (
    "Logs and plain numbers are mixed in your acceptance rule. Compare the uniform number with "
    "the ratio of the densities, or its log with the difference of their logs."
)

WALK_MISTAKES = [
    Mistake("rejections_dropped", Faulty(records=moves_only), DROPPED),
    Mistake("rejections_dropped", Faulty(records=moves_only, until_full=True), DROPPED),
    Mistake("start_included", Faulty(lists_start=True), START),
    Mistake("start_included", Faulty(lists_start=True, until_full=True), START),
    Mistake(
        "ratio_upside_down",
        Faulty(accepts=lambda u, old, new: u < np.exp(old - new)),
        "Your chain runs away from high density, so the ratio is upside down. The proposed "
        "point's density goes on top.",
    ),
    Mistake(
        "comparison_reversed",
        Faulty(accepts=lambda u, old, new: u > np.exp(new - old)),
        "Your chain moves when it should stay, and stays when it should move. Accept when the "
        "uniform number is *below* the acceptance probability.",
    ),
    Mistake("logs_and_densities_mixed", Faulty(accepts=lambda u, old, new: u < new - old), MIXED),
    Mistake("logs_and_densities_mixed", Faulty(accepts=lambda u, old, new: u < new / old), MIXED),
    Mistake(
        "always_moves",
        Faulty(accepts=lambda u, old, new: True),
        "Every proposal is accepted. Check that you do not compare the *log* of the uniform "
        "number, which is always negative, with a plain probability.",
    ),
    Mistake(
        "proposals_recorded",
        Faulty(records=lambda current, proposed: [proposed]),
        "You record each proposal, even a rejected one. Record where the chain *is*.",
    ),
    Mistake(
        "only_uphill",
        Faulty(accepts=lambda u, old, new: new > old),
        "Your chain only climbs, so it finds the peak and stays there. It must sometimes accept "
        "a move downhill.",
    ),
    Mistake(
        "underflow",
        Faulty(accepts=lambda u, old, new: u < np.exp(new) / np.exp(old)),
        "Where the log density is far below zero, you divide 0 by 0. Subtract the logs before "
        "you exponentiate.",
    ),
    Mistake(
        "density_not_updated",
        Faulty(against_start=True),
        "Every proposal is compared with the density at `start`. When the chain moves, its "
        "current log density changes too.",
    ),
    Mistake(
        "proposed_from_start",
        Faulty(from_start=True),
        "Every proposal is centred on `start`. Centre it on the current position.",
    ),
    *(
        Mistake(
            "target_ignored",
            Faulty(accepts=accepts, target=handedness),
            "Your chain does not respond to `log_density`. Check that you call that argument, and "
            "not the notebook's `log_posterior`.",
        )
        # Between impossible points the log ratio is NaN: one rule then stays, and one moves.
        for accepts in (
            lambda u, old, new: u < np.exp(new - old),
            lambda u, old, new: u < np.exp(min(0, new - old)),
        )
    ),
    Mistake(
        "scale_ignored",
        Faulty(jump=lambda rng, scale: rng.normal()),
        "Your jumps have sd 1, whatever `scale` is.",
    ),
    Mistake(
        "uniform_jumps",
        Faulty(jump=lambda rng, scale: rng.uniform(-scale, scale)),
        "Your jumps are uniform. That makes a valid sampler, but the task asks for normal ones.",
    ),
]


# Right answers as students might write them.
def acceptance_probability__other(old: float, new: float) -> Any:
    return 1 if new >= old else math.e ** (new - old)


def acceptance_probability__clipped(log_current: float, log_proposed: float) -> Any:
    return np.clip(np.exp(log_proposed - log_current), 0, 1)


def metropolis_chain__other(
    log_density: Any, start: Any, scale: float, steps: int, rng: np.random.Generator
) -> Any:
    thresholds = np.log(rng.uniform(size=steps))
    chain = np.full(steps + 1, start)
    for i, z in enumerate(rng.standard_normal(steps)):
        candidate = chain[i] + scale * z
        moves = thresholds[i] < log_density(candidate) - log_density(chain[i])
        chain[i + 1] = candidate if moves else chain[i]
    return chain[1:]


def metropolis_chain__generator(
    f: Any, x: Any, scale: float, steps: int, rng: np.random.Generator
) -> Any:
    for _ in range(steps):
        y = rng.normal(x, scale)
        if f(y) > f(x) or rng.exponential() > f(x) - f(y):
            x = y
        yield x


def mean_after_warmup__other(chains: Any, warmup: int) -> Any:
    return statistics.fmean(draw for chain in chains for draw in chain[warmup:])


def basic_rhat__other(chains: Any) -> Any:
    table = pd.DataFrame(chains.T)
    return (1 - 1 / len(table) + table.mean().var() / table.var().mean()) ** 0.5


def basic_rhat__numpy_defaults(chains: Any) -> Any:
    n = len(chains[0])
    w, b = np.mean([np.var(c) for c in chains]), np.var([np.mean(c) for c in chains])
    return np.sqrt(((n - 1) / n * w + b) / w)


def metropolis_steps_needed__other() -> Any:
    return 4 * 8000


def puck_after_one_leap__other() -> Any:
    """With the position from constant acceleration, and the momentum from the average push."""
    position = 0.2 - 0.5 * 0.04 + slope(0.2) * 0.04**2 / 2
    return [position, -0.5 + 0.04 * (slope(0.2) + slope(position)) / 2]


def puck_after_one_leap__typed() -> Any:
    return 0.156, -1.43


def darwin_interval__other() -> Any:
    """By importance sampling from the prior."""
    y = course.data.load("darwin")["difference"].to_numpy()
    mu = np.random.default_rng(1).normal(0, 20, 50_000)
    weights = stats.t.pdf(y[:, None], 4, mu, 25).prod(axis=0)
    return np.quantile(mu, [0.05, 0.95], weights=weights, method="inverted_cdf").round(1)


EXERCISES = [
    Function(
        "acceptance_probability",
        reference=mcmc.acceptance_probability,
        cases=log_density_pairs,
        other_answers=[acceptance_probability__other, acceptance_probability__clipped],
        steps=[
            Step(
                "the log of the ratio of the densities",
                lambda current, proposed: proposed - current,
            )
        ],
        hints=[
            "The log of a ratio is a difference of logs. Which of the two comes first?",
            "Subtract, then exponentiate. A probability cannot be above 1.",
        ],
        explanation="The difference of two logs is moderate even when both are far below zero. "
        "A proposal outside the support needs no special case, since exp(−∞) is 0.",
        mistakes=[
            Mistake(
                "ratio_upside_down",
                lambda current, proposed: min(1, np.exp(current - proposed)),
                "The ratio is upside down: this always accepts a move to *lower* density.",
            ),
            Mistake(
                "logs_divided",
                lambda current, proposed: min(1, proposed / current),
                "You divided the logs as if they were densities. Where densities are divided, "
                "their logs are subtracted.",
            ),
            Mistake(
                "logs_divided",
                lambda current, proposed: min(1, np.exp(proposed / current)),
                "You divided the logs. Where densities are divided, their logs are subtracted.",
            ),
            *(
                Mistake(
                    "log_ratio_returned",
                    lambda current, proposed, cap=cap: min(cap, proposed - current),
                    "This is the *log* of the ratio, which is negative for a move downhill. Turn "
                    "it back into a ratio.",
                )
                for cap in (1, 0)
            ),
            Mistake(
                "not_capped",
                lambda current, proposed: np.exp(proposed - current),
                "For a move uphill the ratio is above 1, and a probability cannot be. The cap is "
                "missing or misplaced: a ratio of 1 is a *log* ratio of 0.",
            ),
            *(
                Mistake(
                    "underflow",
                    lambda current, proposed, cap=cap: cap(1, np.exp(proposed) / np.exp(current)),
                    "With much data both densities underflow, and you divide 0 by 0. Combine the "
                    "logs *before* you exponentiate.",
                )
                for cap in (min, np.minimum)
            ),
        ],
    ),
    Sampler(
        "metropolis_chain",
        reference=mcmc.metropolis,
        cases=targets,
        features=walk_features,
        repeats=300,
        other_answers=[metropolis_chain__other, metropolis_chain__generator],
        hints=[
            "Keep a variable `current`. In each pass of the loop, propose "
            "`rng.normal(current, scale)`, decide, and record.",
            "`rng.random() < p` is true with probability `p`. Get `p` from the log densities of "
            "the current and the proposed point.",
            "Append `current` in every pass, after the `if` and outside it.",
        ],
        explanation="The chain records where it is after every step, moved or not. Those repeats "
        "are how it comes to spend more time where the density is high.",
        mistakes=WALK_MISTAKES,
    ),
    Function(
        "mean_after_warmup",
        reference=mcmc.mean_after_warmup,
        cases=drifting_chains,
        other_answers=[mean_after_warmup__other],
        steps=[
            Step("the table of draws after the warm-up", lambda chains, warmup: chains[:, warmup:])
        ],
        hints=[
            "Every chain has its own warm-up, and each chain is a row.",
            "Keep all the rows, and the columns from `warmup` onwards. Then average what is left.",
        ],
        explanation="The first draws of each chain say where it started, not where the posterior "
        "is. The rest come from one distribution, so they can be pooled.",
        mistakes=[
            Mistake(
                "warmup_kept",
                lambda chains, warmup: chains.mean(),
                "The warm-up is still in your mean, and drags it towards the starting points.",
            ),
            Mistake(
                "chains_dropped",
                lambda chains, warmup: chains[warmup:].mean(),
                "`chains[warmup:]` drops whole chains, since the first index is the row. The "
                "draws run along the second.",
            ),
            Mistake(
                "first_warmup_only",
                lambda chains, warmup: chains.ravel()[warmup:].mean(),
                "You joined the chains first, so only the first one lost its warm-up.",
            ),
            Mistake(
                "only_warmup_kept",
                lambda chains, warmup: chains[:, :warmup].mean(),
                "You kept the warm-up and dropped the rest.",
            ),
            Mistake(
                "chains_not_pooled",
                lambda chains, warmup: chains[:, warmup:].mean(axis=1),
                "This is a mean for each chain. Pool them into one number.",
            ),
        ],
    ),
    Function(
        "basic_rhat",
        reference=mcmc.basic_rhat,
        also=[
            functools.partial(rhat_with, within_ddof=within, between_ddof=between)
            for within, between in ((0, 0), (0, 1), (1, 0))
        ],
        cases=rival_chains,
        other_answers=[basic_rhat__other, basic_rhat__numpy_defaults],
        steps=[
            Step("the number of draws in each chain", lambda c: c.shape[1]),
            Step("the mean of each chain", lambda c: c.mean(axis=1)),
            Step("the variance within the chains", lambda c: c.var(axis=1, ddof=1).mean()),
            Step("the variance between the chains", lambda c: c.mean(axis=1).var(ddof=1)),
        ],
        hints=[
            "`chains.mean(axis=1)` has one number for each chain, and so has `chains.var(axis=1)`.",
            "W is a mean of variances, B is a variance of means, and n is `chains.shape[1]`.",
        ],
        explanation="If the chains cover the same ground, their means nearly agree, B is tiny "
        "beside W, and the ratio is close to 1.",
        mistakes=[
            Mistake(
                "root_left_out",
                lambda chains: rhat_with(chains) ** 2,
                "This is a ratio of variances. R-hat is a ratio of standard deviations.",
            ),
            Mistake(
                "wrong_axis",
                lambda chains: rhat_with(chains.T),
                "You treated each column as a chain. The chains are the rows.",
            ),
            Mistake(
                "wrong_axis",
                lambda c: rhat_from(c.var(0, ddof=1).mean(), c.mean(0).var(ddof=1), c.shape[1]),
                "You summarised each column. A chain is a row, so its draws run along axis 1.",
            ),
            Mistake(
                "chains_counted_for_draws",
                lambda c: rhat_from(c.var(1, ddof=1).mean(), c.mean(1).var(ddof=1), len(c)),
                "Your n is the number of chains. It should be the number of draws in each.",
            ),
            Mistake(
                "between_divided_by_n",
                lambda c: rhat_from(
                    c.var(1, ddof=1).mean(), c.mean(1).var(ddof=1) / c.shape[1], c.shape[1]
                ),
                "You divided B by n. Some books do, because their B is n times ours. Here it is "
                "just the variance of the chains' means.",
            ),
            Mistake(
                "sd_for_variance",
                lambda c: rhat_from(c.std(1, ddof=1).mean(), c.mean(1).std(ddof=1), c.shape[1]),
                "W and B are made of variances, and you used standard deviations.",
            ),
        ],
    ),
    Choice(
        "chains_that_agree",
        hints=[
            "R-hat sees only the draws. What can it know of a place that no chain has visited?",
            "Imagine a second peak far from the start, with a deep valley in between.",
        ],
        explanation="R-hat can reveal a failure but cannot prove success. Scattered starts give "
        "the chains a chance to disagree, and so make their agreement worth something.",
        mistakes=[
            Mistake(
                "rhat_taken_for_proof",
                "a",
                "Four chains that are all trapped on one peak agree perfectly with each other.",
            ),
            Mistake(
                "rhat_taken_for_fit",
                "b",
                "R-hat is about the sampler. A model that describes the data badly can be sampled "
                "perfectly well.",
            ),
            Mistake(
                "rhat_taken_for_independence",
                "c",
                "Each draw is still a small step from the last. Long chains can agree with each "
                "other however sticky they are.",
            ),
        ],
    ),
    Value(
        "metropolis_steps_needed",
        reference=lambda: steps_for(0.001),
        other_answers=[metropolis_steps_needed__other],
        steps=[
            Step("the effective sample size that is needed", lambda: steps_for(0.001, ess=8000))
        ],
        hints=[
            "First find the ESS that makes sd / √ESS equal to 0.001.",
            "How many draws does this sampler spend on each effective one?",
        ],
        explanation="You need an ESS of (0.04 / 0.001)² = 1,600, and each effective draw costs 20 "
        "real ones. Half the error takes four times the work.",
        mistakes=[
            Mistake(
                "draws_taken_as_independent",
                lambda: steps_for(0.001, ess=8000),
                "That many *independent* draws would do. This sampler's draws are worth less.",
            ),
            Mistake(
                "root_forgotten",
                lambda: 8000 * (0.04 / math.sqrt(400)) / 0.001,
                "The error must halve, but it falls only as the square root of the run's length.",
            ),
            Mistake(
                "extra_draws_only",
                lambda: steps_for(0.001) - 8000,
                "That is how many *more* you need. Give the total.",
            ),
        ],
    ),
    Challenge(
        "tuned_proposal",
        goal=proposals.TUNED,
        hints=[
            "A trace that wanders needs longer jumps. One with flat stretches needs shorter ones.",
            "The posterior's sd is 0.043. Try jumps somewhat larger than that.",
        ],
        explanation="For one roughly normal parameter, the best scale is about 2.4 posterior sds, "
        "at which 44% of proposals are accepted. Even then, only about one draw in five counts.",
        mistakes=[
            Mistake(
                "too_timid",
                {"scale": 0.005},
                "Most proposals are accepted, but only because they are too short to go far.",
            ),
            Mistake(
                "too_bold",
                {"scale": 2},
                "Most proposals land far outside the posterior, so the chain mostly stands still.",
            ),
        ],
    ),
    Value(
        "puck_after_one_leap",
        reference=leap,
        other_answers=[puck_after_one_leap__other, puck_after_one_leap__typed],
        steps=[
            Step("the gradient at the start", lambda: slope(0.2)),
            Step("the momentum after the first half push", lambda: leap_with(0.5, 0)[1]),
            Step("the position after the glide", lambda: leap()[0]),
            Step("the gradient at the new position", lambda: slope(leap()[0])),
        ],
        hints=[
            "The derivative of log θ is 1 / θ, and that of log(1 − θ) is −1 / (1 − θ). The peak "
            "is to the left of 0.2, so the gradient there must be negative.",
            "Fill in the lesson's table row by row. Each half push adds 0.02 times the gradient, "
            "and the second needs the gradient at the place where the glide ended.",
        ],
        explanation="The puck slides towards the peak at 0.12 and gathers speed, which will carry "
        "it up the other side. The second push is weaker than the first, because the bowl is "
        "less steep there.",
        mistakes=[
            Mistake(
                "gradient_not_updated",
                lambda: leap(lambda theta: slope(0.2)),
                "Both of your pushes use the gradient at the start. The second takes it at the "
                "new position.",
            ),
            Mistake(
                "second_push_left_out",
                lambda: leap_with(0.5, 0),
                "You stopped after the glide. A step ends with another half push.",
            ),
            Mistake(
                "whole_pushes",
                lambda: leap_with(1, 1),
                "Each of your pushes is a whole step long. They are *half* pushes.",
            ),
            Mistake(
                "old_momentum_in_glide",
                lambda: (0.18, -0.5 + 0.02 * (slope(0.2) + slope(0.18))),
                "You glided with the starting momentum. Use the one after the first half push.",
            ),
            Mistake(
                "pushed_away_from_peak",
                lambda: leap(lambda theta: -slope(theta)),
                "Your pushes point away from the peak. *Add* the gradient of the log density.",
            ),
            Mistake(
                "inner_derivative_left_out",
                lambda: leap(lambda theta: 7 / theta + 52 / (1 - theta)),
                "Check the sign of your gradient's second term: log(1 − θ) falls as θ rises.",
            ),
            Mistake(
                "too_few_digits",
                lambda: [float(f"{value:.2g}") for value in leap()],
                "These are right to two significant digits. The task asks for at least three.",
            ),
        ],
    ),
    Choice(
        "hmc_requirement",
        hints=[
            "What does the puck feel at each point of its path, that a random walk never uses?",
            "For which of these models is there no such thing as a slope?",
        ],
        explanation="A whole number cannot change by a little, so there is no gradient to follow. "
        "The way round is to sum such a parameter out of the likelihood, as lesson 9 does.",
        mistakes=[
            Mistake(
                "discrete_data",
                "b",
                "The data stay fixed, so they may be counts. The gradient is taken with respect "
                "to the *parameters*, and a rate is continuous.",
            ),
            Mistake(
                "evidence_needed",
                "c",
                "The evidence adds a constant to the log density, which changes neither its "
                "slope nor the acceptance rule.",
            ),
            Mistake(
                "many_parameters",
                "d",
                "Many correlated parameters are where HMC gains most over a random walk.",
            ),
        ],
    ),
    Value(
        "darwin_interval",
        reference=darwin,
        compare=close(rtol=0, atol=1.4),  # five standard errors at an ESS of 4,000
        other_answers=[darwin_interval__other],
        steps=[
            Step(
                "the sample of μ from its posterior",
                lambda: draws.from_grid(MU, darwin_density(), 4000, np.random.default_rng(1)),
                up_to="chance",
            )
        ],
        hints=[
            "The log posterior is one number: the log prior, plus the sum over the 15 plant pairs "
            "of `stats.t.logpdf(differences, 4, mu, 25)`.",
            "The posterior's sd is about 7, so try a scale near 18. Four chains of 6,000 steps "
            "are then enough.",
            "Drop the warm-up, check `course.draws.rhat` and `course.draws.ess`, then take the 5% "
            "and 95% quantiles.",
        ],
        explanation="Even under a sceptical prior, crossed plants are taller, by roughly 1.5 to "
        "4.5 inches. All that the sampler needed to know about the model was its log density.",
        mistakes=[
            Mistake(
                "prior_left_out",
                lambda: darwin(prior_sd=np.inf),
                "This is about what the likelihood alone gives. Is the log prior missing, or far "
                "too wide? SciPy's `scale` is the standard deviation, not the variance.",
            ),
            Mistake(
                "prior_for_each_pair",
                lambda: darwin(prior_sd=20 / math.sqrt(15)),
                "Your prior pulls far too hard, as when it is counted once for each pair. Sum the "
                "likelihood's terms first, then add the prior, with the task's sd.",
            ),
            Mistake(
                "normal_likelihood",
                lambda: darwin(log_pdf=stats.norm.logpdf),
                "This is what a normal likelihood gives: the two low values drag it down. Use the "
                "t distribution.",
            ),
            Mistake(
                "scale_left_out",
                lambda: darwin(scale=1),
                "This is as narrow as with SciPy's default scale of 1. Pass the task's scale.",
            ),
            Mistake(
                "tails_for_95",
                lambda: darwin(mass=0.95),
                "This is as wide as a 95% interval. A 90% interval leaves 5% on each side.",
            ),
            Mistake(
                "tails_for_80",
                lambda: darwin(mass=0.8),
                "This is as narrow as an 80% interval. The 10% left out is shared by two tails.",
            ),
        ],
    ),
]
