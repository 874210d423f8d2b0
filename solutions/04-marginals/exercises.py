"""Lesson 04: the gamma model on a grid of pairs, its marginals, and the mass that is cut off."""

import functools
import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, stats

import course
from autograde.checker import Case, Choice, Function, Mistake, Step, Value, close
from course import data, gamma, grid, joint
from course.grid_edges import GridWarning
from course.require import Array

LESSON = True


def gamma_samples(rng: np.random.Generator) -> Iterator[Case]:
    """The last sample is long enough for a product of densities to underflow."""
    for size, rates in ((3, (2.2, 3)), (12, (5, 9)), (2000, (0.1, 0.4))):
        shape, rate = round(rng.uniform(3.5, 6), 1), round(rng.uniform(*rates), 1)
        values = (rng.gamma(shape, 1 / rate, size) + 0.01).round(2)
        yield {"data": values, "shape": shape, "rate": rate}


def step(points: Array) -> float:
    return float(points[1] - points[0])


def tables(rng: np.random.Generator) -> Iterator[Case]:
    """Heights that vanish on all four edges, where sums and the trapezoid rule agree."""
    small = np.pad(rng.permutation(9)[:6].reshape(2, 3) + 1.0, 1)
    yield {"values": small, "alpha": np.arange(1, 5) * 0.5, "beta": np.arange(1, 6) * 4.0}
    for rows, columns in ((41, 61), (70, 33)):
        u, v = np.linspace(0, 1, rows)[:, None], np.linspace(0, 1, columns)
        ridge = np.exp(-((u - v) ** 2) * rng.uniform(20, 40)) * rng.uniform(100, 900)
        yield {
            "values": ridge * (u * v) ** 2 * (1 - u) ** 4 * (1 - v) ** 3,
            "alpha": 1 + np.arange(rows) * round(rng.uniform(0.02, 0.08), 2),
            "beta": 2 + np.arange(columns) * round(rng.uniform(0.2, 0.6), 2),
        }


def joint_densities(rng: np.random.Generator) -> Iterator[Case]:
    for case in tables(rng):
        yield {"joint": joint.normalize(**case), "alpha": case["alpha"], "beta": case["beta"]}


def peaked_densities(rng: np.random.Generator) -> Iterator[Case]:
    """In the first, neither marginal peaks at the joint mode, and no two totals tie."""
    table = np.pad([[8.0, 0, 0], [1, 4, 5], [0, 2, 5]], 1)
    alpha, beta = np.arange(1, 6) * 0.5, np.arange(1, 6) * float(rng.integers(2, 6))
    yield {"joint": joint.normalize(table, alpha, beta), "alpha": alpha, "beta": beta}
    yield from list(joint_densities(rng))[1:]


def twisted_densities(rng: np.random.Generator) -> Iterator[Case]:
    """The last has neither marginal's peak at the top of the slice through the other's."""
    yield from peaked_densities(rng)
    table = np.pad([[7.0, 0, 0], [1, 5, 3], [2, 0, 1], [0, 0, 0.5]], 1)
    alpha, beta = np.arange(1, 7) * 0.25, np.arange(1, 6) * float(rng.integers(2, 6))
    yield {"joint": joint.normalize(table, alpha, beta), "alpha": alpha, "beta": beta}


def modes_with_a_slice(p: Array, a: Array, b: Array, *, is_beta_sliced: bool) -> Any:
    row, column = p.sum(axis=1).argmax(), p.sum(axis=0).argmax()
    return (a[row], b[p[row].argmax()]) if is_beta_sliced else (a[p[:, column].argmax()], b[column])


def densities_and_limits(rng: np.random.Generator) -> Iterator[Case]:
    """Much of the mass is beyond each limit alone, and much beyond both."""
    for case in peaked_densities(rng):
        yield case | {
            f"{name}_limit": float(case[name][len(case[name]) * 2 // 5] + step(case[name]) / 2)
            for name in ("alpha", "beta")
        }


def mass_by(rule: Callable[..., Any]) -> Callable[..., float]:
    """`rule` says how often a cell counts, from a 1 or a 0 for being beyond each limit."""

    def mass(p: Array, alpha: Array, beta: Array, alpha_limit: float, beta_limit: float) -> float:
        counted = rule(1.0 * (alpha[:, None] > alpha_limit), 1.0 * (beta > beta_limit))
        return float(np.sum(p * counted) / p.sum())

    return mass


def peak_slice(table: Array) -> Array:
    return table[:, table.max(axis=0).argmax()]


def first_grid() -> tuple[Array, Array]:
    return grid.even(0.01, 14.91, 0.1), grid.even(0.01, 24.91, 0.1)


def log_priors(rate: float = 0.1) -> tuple[Array, Array]:
    """A column for alpha and a row for beta."""
    alpha, beta = first_grid()
    return gamma.log_density(alpha[:, None], 2, rate), gamma.log_density(beta, 2, rate)


@functools.cache
def first_fit() -> grid.Grid:
    with warnings.catch_warnings(action="ignore", category=GridWarning):  # too narrow on purpose
        return gamma.grid_posterior(gamma.WAITS, *first_grid())


def of_marginals(summary: Callable[[Array, Array], float]) -> list[float]:
    fit = first_fit()
    return [summary(points, fit.marginal(name)) for name, points in fit.axes.items()]


WIDE_ALPHA, WIDE_BETA = grid.even(0.01, 30.01, 0.1), grid.even(0.01, 60.01, 0.1)
OUTSIDE = (WIDE_ALPHA[:, None] > 15) | (WIDE_BETA > 25)


@functools.cache
def wide_density() -> Array:
    return gamma.grid_posterior(gamma.WAITS, WIDE_ALPHA, WIDE_BETA).density


def mass_where(region: Callable[[Array, Array], ArrayLike]) -> float:
    cells = np.asarray(region(WIDE_ALPHA[:, None], WIDE_BETA))
    return float((wide_density() * cells).sum() / wide_density().sum())


def mass_cut_off() -> float:
    return mass_where(lambda alpha, beta: OUTSIDE)


def marginal_tails_added() -> float:
    alpha, beta = np.linspace(0.01, 30.01, 301), np.linspace(0.01, 60.01, 601)
    wide = course.gamma.grid_posterior(course.gamma.WAITS, alpha, beta)
    tails = (alpha, wide.marginal("alpha"), 15), (beta, wide.marginal("beta"), 25)
    return sum(course.summary.probability(*tail) for tail in tails)


CORNER_TWICE = (
    "This is slightly too high, as when two tail probabilities are added, which counts the cells "
    "beyond *both* limits twice."
)
RATE_AS_SCALE = "You gave the rate as SciPy's `scale`. The scale is the reciprocal of the rate."
RATE_AS_LOC = (
    "After the shape, SciPy's next positional argument is `loc`, which shifts the distribution "
    "sideways. Pass the scale by name, as `scale=...`."
)
ONE_STEP = "You divided by one step. A cell of this grid is a rectangle, and its area takes both."
ONE_STEP_SQUARED = (
    "You squared one step, which is right only when the two grids share it. Here they differ."
)
WRONG_AXIS = (
    "You have one value for each β, so you added over α. The `axis` that you give to `sum` is the "
    "one that *disappears*."
)

LIKELIHOODS_ADDED = (
    "You added the densities of the observations. Independent densities multiply, which means "
    "that their *logs* add."
)
SLICE = (
    "This is one column of the table: it treats the other parameter as known. A marginal adds up "
    "all the columns."
)


MU_STEP, SIGMA_STEP = 0.5, 1


def maize_axes() -> tuple[Array, Array]:
    return grid.even(-40, 80, MU_STEP), grid.even(10, 120, SIGMA_STEP)


@functools.cache
def maize_logs(mu_priors: int = 1, sigma_priors: int = 1) -> Array:
    """The log of the joint density up to a constant, with each prior counted so many times."""
    y = data.load("darwin")["difference"].to_numpy()
    mu, sigma = np.ix_(*maize_axes())
    squares = len(y) * (y.var() + (y.mean() - mu) ** 2)
    log_likelihood = -len(y) * np.log(sigma) - squares / (2 * sigma**2)
    return np.asarray(log_likelihood - (mu_priors * mu**2 + sigma_priors * sigma**2) / (2 * 50**2))


def maize_posterior(mu_priors: int = 1, sigma_priors: int = 1) -> Array:
    logs = maize_logs(mu_priors, sigma_priors)
    return joint.normalize(np.exp(logs - logs.max()), *maize_axes())


def maize_likelihoods_added() -> Array:
    y = data.load("darwin")["difference"].to_numpy()[:, None, None]
    mu, sigma = np.ix_(*maize_axes())
    prior = stats.norm.pdf(mu, 0, 50) * stats.halfnorm.pdf(sigma, scale=50)
    return np.asarray(prior * stats.norm.pdf(y, mu, sigma).sum(axis=0))


def over_mu(table: Array) -> Array:
    return grid.normalize(table.sum(axis=1), MU_STEP)


def slice_at_peak(profile: Array) -> Array:
    return over_mu(maize_posterior()[:, [profile.argmax()]])


MAIZE_WRONG_AXIS = "This is the marginal of σ. Add along the other axis."

MAIZE_MISTAKES = [
    Mistake("slice_for_marginal", lambda: slice_at_peak(maize_posterior().max(axis=0)), SLICE),
    Mistake("slice_for_marginal", lambda: slice_at_peak(maize_posterior().sum(axis=0)), SLICE),
    Mistake(
        "maximum_for_sum",
        lambda: grid.normalize(maize_posterior().max(axis=1), MU_STEP),
        "You kept only the best σ for each μ. Every σ contributes to a marginal.",
    ),
    Mistake(
        "wrong_axis",
        lambda: grid.normalize(maize_posterior().sum(axis=0), MU_STEP),
        MAIZE_WRONG_AXIS,
    ),
    Mistake(
        "wrong_axis",
        lambda: grid.normalize(maize_posterior().sum(axis=0), SIGMA_STEP),
        MAIZE_WRONG_AXIS,
    ),
    Mistake(
        "prior_left_out",
        lambda: over_mu(maize_posterior(0, 0)),
        "This comes from the likelihood alone. Add both log priors.",
    ),
    Mistake(
        "mu_prior_left_out",
        lambda: over_mu(maize_posterior(mu_priors=0)),
        "The prior on μ is missing. Each parameter brings its own.",
    ),
    Mistake(
        "sigma_prior_left_out",
        lambda: over_mu(maize_posterior(sigma_priors=0)),
        "The prior on σ is missing. It counts even though σ is integrated out.",
    ),
    Mistake(
        "prior_for_each_pair",
        lambda: over_mu(maize_posterior(15, 15)),
        "You counted the priors once for every pair of plants. They enter once in all.",
    ),
    Mistake("likelihoods_added", lambda: over_mu(maize_likelihoods_added()), LIKELIHOODS_ADDED),
    Mistake(
        "step_left_out",
        lambda: over_mu(maize_posterior()) * MU_STEP,
        "Your values add up to 1, but a density has *area* 1. That takes the step of `mu`, which "
        "is not the step of `sigma`.",
    ),
]


# Right answers as students might write them.
ALPHA, BETA = np.arange(0.01, 15, 0.1), np.arange(0.01, 25, 0.1)


def gamma_log_likelihood__other(data: Any, shape: Any, rate: Any) -> Any:
    total = 0
    for x in data:
        total += shape * math.log(rate) - math.lgamma(shape) + (shape - 1) * math.log(x) - rate * x
    return total


def gamma_log_likelihood__rescaled(x: Any, a: Any, b: Any) -> Any:
    return np.sum(np.log(b * stats.gamma(a).pdf(b * x)))


def joint_log_prior__other() -> Any:
    return [[math.log(1e-4 * a * b) - 0.1 * (a + b) for b in BETA] for a in ALPHA]


def normalize_joint__other(values: Any, alpha: Any, beta: Any) -> Any:
    values /= np.trapezoid(np.trapezoid(values, beta), alpha)
    return values.tolist()


def marginal_alpha__other(joint: Any, alpha: Any, beta: Any) -> Any:
    return [np.trapezoid(row, beta) for row in joint]


def marginal_alpha__renormalised(joint: Any, alpha: Any, beta: Any) -> Any:
    heights = joint.mean(axis=1)
    return heights / heights.sum() / np.diff(alpha).mean()


def gamma_marginal_modes__other() -> Any:
    return [5.0, 10.7]


def marginal_modes__other(joint: Any, alpha: Any, beta: Any) -> Any:
    over_alpha, over_beta = np.trapezoid(joint, beta), np.trapezoid(joint.T, alpha)
    return [course.summary.mode(alpha, over_alpha), course.summary.mode(beta, over_beta)]


def mass_beyond_limits__other(joint: Any, alpha: Any, beta: Any, top_a: Any, top_b: Any) -> Any:
    return 1 - joint[alpha < top_a][:, beta < top_b].sum() / joint.sum()


def gamma_mass_cut_off__other() -> Any:
    alpha, beta = np.linspace(0.01, 30.01, 301), np.linspace(0.01, 60.01, 601)
    wide = course.gamma.grid_posterior(course.gamma.WAITS, alpha, beta)
    return 1 - wide.density[:150, :250].sum() * 0.01


def gamma_mass_cut_off__exact_limits() -> Any:
    def volume(top_alpha: Any, top_beta: Any) -> Any:
        alpha, beta = np.linspace(0.01, top_alpha, 201), np.linspace(0.01, top_beta, 201)
        a, b = np.ix_(alpha, beta)
        logs = course.gamma.log_likelihood(course.gamma.WAITS, a, b) - 0.1 * (a + b)
        return integrate.simpson(integrate.simpson(a * b * np.exp(logs), x=beta), x=alpha)

    return 1 - volume(15, 25) / volume(30, 60)


def rate_given_shape__other() -> Any:
    return 29, 4.36


def maize_marginal__other() -> Any:
    y = course.data.load("darwin")["difference"].to_numpy()
    return course.grid.posterior(
        lambda mu, sigma: stats.norm(0, 50).logpdf(mu) + stats.halfnorm(scale=50).logpdf(sigma),
        lambda mu, sigma: sum(stats.norm.logpdf(value, mu, sigma) for value in y),
        mu=np.linspace(-40, 80, 241),
        sigma=np.linspace(10, 120, 111),
    ).marginal("mu")


EXERCISES = [
    Function(
        "gamma_log_likelihood",
        reference=gamma.log_likelihood,
        cases=gamma_samples,
        other_answers=[gamma_log_likelihood__other, gamma_log_likelihood__rescaled],
        steps=[
            Step("the scale of the gamma distribution", lambda x, shape, rate: 1 / rate),
            Step("the log density of each value", gamma.log_density),
        ],
        hints=[
            "The density of independent values is a product, so its log is a sum of logs.",
            "`stats.gamma.logpdf(data, shape, scale=...)` gives the log density of every value. "
            "What is the scale, in terms of the rate?",
        ],
        explanation="Adding logs never forms the tiny product. SciPy's gamma takes `scale=1 / "
        "rate`, and the keyword matters: without it, that number is read as a shift.",
        mistakes=[
            Mistake(
                "rate_as_scale", lambda x, a, b: gamma.log_likelihood(x, a, 1 / b), RATE_AS_SCALE
            ),
            Mistake("rate_as_loc", lambda x, a, b: stats.gamma.logpdf(x, a, b).sum(), RATE_AS_LOC),
            Mistake(
                "rate_as_loc", lambda x, a, b: stats.gamma.logpdf(x, a, 1 / b).sum(), RATE_AS_LOC
            ),
            Mistake(
                "likelihoods_added",
                lambda *case: np.exp(gamma.log_density(*case)).sum(),
                LIKELIHOODS_ADDED,
            ),
            Mistake(
                "likelihoods_added",
                lambda *case: np.log(np.exp(gamma.log_density(*case)).sum()),
                LIKELIHOODS_ADDED,
            ),
            Mistake(
                "underflow",
                lambda *case: np.log(np.exp(gamma.log_density(*case)).prod()),
                "With this much data the product underflows to 0 before you take its log. Take "
                "the logs first.",
            ),
            Mistake(
                "not_logged",
                lambda *case: np.exp(gamma.log_likelihood(*case)),
                "This is the likelihood itself. Return its log, without ever forming the product.",
            ),
            Mistake(
                "gamma_function_left_out",
                lambda x, a, b: gamma.log_likelihood(x, a, b) + len(x) * math.lgamma(a),
                "Each density is divided by Γ(α), and you left that out. It changes with the "
                "shape, so it is no constant here. Its log is `scipy.special.gammaln(shape)`.",
            ),
            Mistake(
                "not_summed",
                gamma.log_density,
                "These are the log densities of the single values. Combine them into one number.",
            ),
        ],
    ),
    Value(
        "joint_log_prior",
        reference=lambda: np.add(*log_priors()),
        other_answers=[joint_log_prior__other],
        steps=[
            Step("the log prior of each shape", lambda: log_priors()[0]),
            Step("the log prior of each rate", lambda: log_priors()[1]),
        ],
        hints=[
            "Independent densities multiply, so their logs add.",
            "Find the log prior of each shape as a column, and of each rate as a row. Then let "
            "broadcasting make the table. Remember `scale=`.",
        ],
        explanation="A column plus a row is a table of every sum. Entry `[i, j]` is the log prior "
        "of `alpha[i]` plus that of `beta[j]`.",
        mistakes=[
            Mistake(
                "grid_transposed",
                lambda: np.add(*log_priors()).T,
                "Your table has a row for each β, and should have one for each α. If you used "
                '`np.meshgrid`, it needs `indexing="ij"`.',
            ),
            Mistake("rate_as_scale", lambda: np.add(*log_priors(rate=10)), RATE_AS_SCALE),
            *(
                Mistake(
                    "rate_as_loc",
                    lambda loc=loc: np.add.outer(
                        *(stats.gamma.logpdf(points, 2, loc) for points in first_grid())
                    ),
                    RATE_AS_LOC,
                )
                for loc in (0.1, 10)
            ),
            Mistake(
                "constants_dropped",
                lambda: np.add(*log_priors()) - 4 * np.log(0.1),
                "Every entry is too high by the same amount: you left out the factor in front of "
                "each gamma density. A posterior would not mind, but this task asks for it.",
            ),
            Mistake(
                "logs_multiplied",
                lambda: np.multiply(*log_priors()),
                "You multiplied the logs. It is the densities that multiply.",
            ),
            Mistake(
                "not_logged",
                lambda: np.exp(np.add(*log_priors())),
                "This is the joint prior density. The task asks for its log.",
            ),
        ],
    ),
    Function(
        "normalize_joint",
        reference=joint.normalize,
        cases=tables,
        compare=close(rtol=0.002),
        other_answers=[normalize_joint__other],
        steps=[
            Step("the area of one cell", lambda v, a, b: step(a) * step(b)),
            Step("the volume under the surface", lambda v, a, b: v.sum() * step(a) * step(b)),
        ],
        hints=[
            "Picture a box on each grid point, as high as the value. What is the area of its base?",
            "The steps are `alpha[1] - alpha[0]` and `beta[1] - beta[0]`. Divide by the total "
            "volume of the boxes.",
        ],
        explanation="Each parameter brings its own step. δ² was the special case of a square cell.",
        mistakes=[
            Mistake(
                "steps_left_out",
                lambda v, a, b: v / v.sum(),
                "Your values add up to 1, so they are the probabilities of the cells. A density "
                "is probability per unit of *area*.",
            ),
            Mistake("one_step_for_two", lambda v, a, b: v / v.sum() / step(a), ONE_STEP),
            Mistake("one_step_for_two", lambda v, a, b: v / v.sum() / step(b), ONE_STEP),
            Mistake("step_squared", lambda v, a, b: v / v.sum() / step(a) ** 2, ONE_STEP_SQUARED),
            Mistake("step_squared", lambda v, a, b: v / v.sum() / step(b) ** 2, ONE_STEP_SQUARED),
            Mistake(
                "step_assumed",
                lambda v, a, b: v / v.sum() / 0.1**2,
                "This uses the lesson's `delta` of 0.1. Take the steps from the grids you are "
                "given.",
            ),
            Mistake(
                "steps_on_top",
                lambda v, a, b: v / v.sum() * step(a) * step(b),
                "You multiplied by the steps where you should divide. Put the whole volume in "
                "brackets.",
            ),
        ],
    ),
    Function(
        "marginal_alpha",
        reference=grid.marginal_alpha,
        shortcuts=[grid.Grid.marginal],
        cases=joint_densities,
        compare=close(rtol=0.002),
        plot_against="alpha",
        other_answers=[marginal_alpha__other, marginal_alpha__renormalised],
        steps=[
            Step("the total over β for each α", lambda p, a, b: p.sum(axis=1)),
            Step("the step of the grid that is integrated out", lambda p, a, b: step(b)),
        ],
        hints=[
            "Row `i` holds the density at `alpha[i]` for every β. You need one number from it.",
            "An integral over β is a sum along the row, times a step. Whose step?",
        ],
        explanation="The step belongs to the parameter that is integrated out. If the joint has "
        "volume 1, the marginal has area 1 with no further normalising.",
        mistakes=[
            Mistake("wrong_axis", lambda p, a, b: p.sum(axis=0) * step(b), WRONG_AXIS),
            Mistake("wrong_axis", lambda p, a, b: p.sum(axis=0) * step(a), WRONG_AXIS),
            Mistake("wrong_axis", lambda p, a, b: p.sum(axis=0), WRONG_AXIS),
            Mistake(
                "step_left_out",
                lambda p, a, b: p.sum(axis=1),
                "You added along the right axis, but an integral is a sum *times a step*.",
            ),
            Mistake(
                "mean_for_integral",
                lambda p, a, b: p.mean(axis=1),
                "You averaged each row. An integral multiplies the row's sum by a step, instead of "
                "dividing it by the number of points.",
            ),
            Mistake(
                "wrong_step",
                lambda p, a, b: p.sum(axis=1) * step(a),
                "You used the step of α. Which parameter does the integral run over?",
            ),
            Mistake(
                "step_assumed",
                lambda p, a, b: p.sum(axis=1) * 0.1,
                "This uses the lesson's `delta` of 0.1. Take the step from a grid you are given.",
            ),
            Mistake(
                "probabilities_for_density",
                lambda p, a, b: p.sum(axis=1) / p.sum(),
                "Your values add up to 1, so they are the probabilities of the rows. A density "
                "over α has *area* 1.",
            ),
            Mistake("slice_for_marginal", lambda p, a, b: peak_slice(p), SLICE),
            Mistake(
                "slice_for_marginal", lambda p, a, b: grid.normalize(peak_slice(p), step(a)), SLICE
            ),
            Mistake(
                "maximum_for_sum",
                lambda p, a, b: p.max(axis=1),
                "You kept only the best β for each α. Every β contributes to a marginal.",
            ),
        ],
    ),
    Value(
        "gamma_marginal_modes",
        reference=lambda: of_marginals(lambda points, density: points[density.argmax()]),
        compare=close(atol=0.06),
        other_answers=[gamma_marginal_modes__other],
        steps=[
            Step(
                "the position of the peak of α's marginal",
                lambda: first_fit().marginal("alpha").argmax(),
            ),
            Step(
                "the position of the peak of β's marginal",
                lambda: first_fit().marginal("beta").argmax(),
            ),
        ],
        hints=[
            "The two marginals are `over_alpha` and `over_beta`.",
            "`argmax` gives the position of a peak. Look that position up in the matching grid.",
        ],
        explanation="Both lie above the joint mode. The joint mode looks only at the ridge's "
        "height, while a marginal counts its width too, and the ridge widens as it goes up.",
        mistakes=[
            Mistake(
                "joint_mode",
                lambda: list(first_fit().mode().values()),
                "That is the joint mode. Find the peak of each marginal separately.",
            ),
            Mistake(
                "index_for_mode",
                lambda: of_marginals(lambda points, density: float(density.argmax())),
                "These are positions in the arrays. Which values of α and β are at them?",
            ),
            Mistake(
                "height_for_mode",
                lambda: of_marginals(lambda points, density: density.max()),
                "These are the heights of the peaks. A mode is *where* the peak is.",
            ),
            Mistake(
                "mean_for_mode",
                lambda: of_marginals(lambda points, density: points @ density / density.sum()),
                "These are the means. Both marginals are skewed, so their peaks are elsewhere.",
            ),
        ],
    ),
    Function(
        "marginal_modes",
        reference=joint.marginal_modes,
        cases=twisted_densities,
        other_answers=[marginal_modes__other],
        steps=[
            Step("the marginal of α", lambda p, a, b: p.sum(axis=1), up_to="factor"),
            Step("the marginal of β", lambda p, a, b: p.sum(axis=0), up_to="factor"),
        ],
        hints=[
            "Adding along one axis leaves a value for each α, and along the other for each β.",
            "`argmax` gives a position in one of those. Which grid has the same length?",
        ],
        explanation="A position means something only in its own grid. The steps can be left out "
        "here, since scaling a curve does not move its peak.",
        mistakes=[
            Mistake(
                "one_grid_for_both",
                lambda p, a, b: (a[p.sum(axis=1).argmax()], a[p.sum(axis=0).argmax()]),
                "Both of your modes are values of α. Look up the peak of β's marginal in `beta`.",
            ),
            Mistake(
                "joint_mode",
                lambda p, a, b: (a[p.max(axis=1).argmax()], b[p.max(axis=0).argmax()]),
                "That is the joint mode, the highest single cell. A marginal adds up a whole row "
                "or column.",
            ),
            *(
                Mistake(
                    "slice_for_marginal",
                    functools.partial(modes_with_a_slice, is_beta_sliced=is_beta_sliced),
                    "One of your modes is the peak of a single row or column. That is a slice, "
                    "with the other parameter held fixed. A marginal adds up all of them.",
                )
                for is_beta_sliced in (True, False)
            ),
            Mistake(
                "index_for_mode",
                lambda p, a, b: (p.sum(axis=1).argmax(), p.sum(axis=0).argmax()),
                "These are positions in the arrays. Which values of α and β are at them?",
            ),
        ],
    ),
    Choice(
        "slice_equals_marginal",
        hints=[
            "Imagine sliding the slice up the heat map. Why does its peak move?",
            "If all slices are alike, does being told β teach you anything about α?",
        ],
        explanation="Independence means exactly that p(α | β, x) is the same for every β. The "
        "marginal is an average of the slices, so it is then the same too.",
        mistakes=[
            Mistake(
                "prior_independence",
                "a",
                "Our priors *are* independent. It was the likelihood that tied α to β.",
            ),
            Mistake(
                "taken_for_grid_error",
                "b",
                "A finer grid draws the same two curves more smoothly. They differ because they "
                "answer different questions.",
            ),
            Mistake(
                "single_peak",
                "c",
                "Our posterior has a single peak, yet its slice is far narrower than its marginal.",
            ),
        ],
    ),
    Value(
        "gamma_mass_cut_off",
        reference=mass_cut_off,
        compare=close(rtol=0.01),
        also=[gamma_mass_cut_off__exact_limits],
        other_answers=[gamma_mass_cut_off__other, lambda: 0.0095, lambda: 0.0093],
        steps=[
            Step("the table that marks the cells outside the first grid", lambda: 1.0 * OUTSIDE),
            Step("the total density of the cells outside", lambda: wide_density()[OUTSIDE].sum()),
        ],
        hints=[
            "Make a table of booleans, laid out like `wide.density`, that marks the cells outside.",
            "Compare `wide_alpha[:, None]` and `wide_beta` with their limits, and join the two "
            "with `|`. A cell's probability is its density times its area.",
        ],
        explanation="About 1% was missing, and normalising hid the loss. Almost all of it has "
        "β > 25, because the ridge leaves through the top of the first grid.",
        mistakes=[
            Mistake(
                "mass_kept",
                lambda: 1 - mass_cut_off(),
                "This is the probability inside the first grid. The task asks for the rest.",
            ),
            Mistake(
                "alpha_tail_only",
                lambda: mass_where(lambda alpha, beta: (alpha > 15) & (beta > 25)),
                "This counts only the cells beyond *both* limits, or only those with α > 15. A "
                "cell is lost if *either* parameter is beyond its limit.",
            ),
            Mistake(
                "corner_counted_twice",
                lambda: mass_where(lambda alpha, beta: 1.0 * (alpha > 15) + (beta > 25)),
                CORNER_TWICE,
            ),
            Mistake("corner_counted_twice", marginal_tails_added, CORNER_TWICE),
            Mistake(
                "one_step_for_two",
                lambda: mass_cut_off() / 0.1,
                "This is 10 times too large. The area of a cell takes the step of *both* grids.",
            ),
            Mistake(
                "steps_left_out",
                lambda: mass_cut_off() / 0.1**2,
                "This is 100 times too large. Multiply the densities by the area of a cell, and "
                "give a probability, not a percentage.",
            ),
            Mistake(
                "limits_a_step_early",
                lambda: mass_where(lambda alpha, beta: (alpha > 14.9) | (beta > 24.9)),
                "This is slightly too high, as when the first grid's last row and column are "
                "counted as outside it. The limits are 15 and 25.",
            ),
        ],
    ),
    Function(
        "mass_beyond_limits",
        reference=joint.mass_beyond,
        cases=densities_and_limits,
        other_answers=[mass_beyond_limits__other],
        steps=[
            Step(
                "the table that marks the cells beyond a limit",
                lambda p, a, b, top_a, top_b: (a[:, None] > top_a) | (b > top_b),
            ),
            Step("the area of one cell", lambda p, a, b, *limits: step(a) * step(b)),
        ],
        hints=[
            "Mark the cells as you did for `wide.density`. Is one limit enough to lose a cell?",
            "A cell's area is the step of `alpha` times the step of `beta`.",
        ],
        explanation="The two tails overlap in a corner, so their probabilities cannot just be "
        "added. Marking cells with `|` counts each of them once.",
        mistakes=[
            Mistake(
                "alpha_tail_only",
                mass_by(lambda a, b: a),
                "This is the probability that α is above its limit. The limit on β counts too.",
            ),
            Mistake(
                "beta_tail_only",
                mass_by(lambda a, b: b),
                "This is the probability that β is above its limit. The limit on α counts too.",
            ),
            Mistake(
                "corner_only",
                mass_by(np.minimum),
                "This counts only the cells beyond *both* limits. One is enough.",
            ),
            Mistake(
                "corner_counted_twice",
                mass_by(np.add),
                "You added the two tails, so the cells beyond *both* limits are counted twice.",
            ),
            Mistake(
                "taken_as_independent",
                lambda *case: (
                    1 - mass_by(lambda a, b: 1 - a)(*case) * mass_by(lambda a, b: 1 - b)(*case)
                ),
                "You multiplied two marginal probabilities, as if α and β were independent. They "
                "are not, so add up the cells of the joint density itself.",
            ),
            Mistake(
                "mass_kept",
                mass_by(lambda a, b: (1 - a) * (1 - b)),
                "This is the probability within both limits. The task asks for the rest.",
            ),
        ],
    ),
    Value(
        "rate_given_shape",
        reference=lambda: (2 + 3 * len(gamma.WAITS), 0.1 + sum(gamma.WAITS)),
        other_answers=[rate_given_shape__other],
        steps=[
            Step("the power of β in the likelihood", lambda: 3 * len(gamma.WAITS)),
            Step("the total of the waits", lambda: sum(gamma.WAITS)),
        ],
        hints=[
            "A Gamma(a, b) density is proportional to `beta**(a - 1) * exp(-b * beta)`.",
            "Multiply, collect the powers of β and the terms in the exponent, then read off the "
            "new a and b. Mind the − 1.",
        ],
        explanation="Each wait adds α to the prior's shape, and its own length to the prior's "
        "rate.",
        mistakes=[
            Mistake(
                "prior_left_out",
                lambda: (3 * len(gamma.WAITS), sum(gamma.WAITS)),
                "These come from the likelihood alone. Multiply by the prior.",
            ),
            Mistake(
                "power_for_shape",
                lambda: (1 + 3 * len(gamma.WAITS), 0.1 + sum(gamma.WAITS)),
                "Your first number is the power of β. A gamma's shape is not quite its power.",
            ),
            Mistake(
                "shape_forgotten",
                lambda: (2 + len(gamma.WAITS), 0.1 + sum(gamma.WAITS)),
                "That would be right for α = 1. Look again at the power of β in the likelihood.",
            ),
            Mistake(
                "prior_scale_for_rate",
                lambda: (2 + 3 * len(gamma.WAITS), 10 + sum(gamma.WAITS)),
                "You added the prior's scale, 10. Its density has the *rate* in the exponent.",
            ),
            Mistake(
                "scale_for_rate",
                lambda: (2 + 3 * len(gamma.WAITS), 1 / (0.1 + sum(gamma.WAITS))),
                "Your second number is the scale. The task asks for the rate.",
            ),
        ],
    ),
    Choice(
        "nuisance_prior",
        hints=[
            "What did the marginal of α do when you moved only the sliders of β?",
            "In ∫ p(β) p(x | α, β) dβ, can p(β) be taken outside the integral?",
        ],
        explanation="Each β favours different values of α, and the prior on β says which of them "
        "to listen to. A nuisance parameter's prior deserves as much care as any other.",
        mistakes=[
            Mistake(
                "prior_integrates_away",
                "b",
                "On its own it does. But here it is multiplied by a likelihood that also depends "
                "on β, and it is the product that we integrate.",
            ),
            Mistake(
                "prior_independence",
                "c",
                "The explorer's priors are independent. Move only those of β, and watch α.",
            ),
            Mistake(
                "taken_for_grid_error",
                "d",
                "The explorer's grid holds the whole posterior, and α still responds. The effect "
                "is in the model, not in the approximation.",
            ),
        ],
    ),
    Value(
        "maize_marginal",
        reference=lambda: over_mu(maize_posterior()),
        compare=close(rtol=0.005, atol=1e-5),
        other_answers=[maize_marginal__other],
        steps=[
            Step(
                "the table of log priors", lambda: maize_logs() - maize_logs(0, 0), up_to="constant"
            ),
            Step("the log of the unnormalised joint posterior", maize_logs, up_to="constant"),
            Step("the unnormalised joint posterior", maize_posterior, up_to="factor"),
            Step(
                "the total over σ for each μ", lambda: maize_posterior().sum(axis=1), up_to="factor"
            ),
        ],
        hints=[
            "Build a table with a row for each μ and a column for each σ. Start with the log "
            "priors, and add `stats.norm.logpdf(difference, mu[:, None], sigma)` for each pair.",
            "Subtract the maximum, exponentiate, add over σ and normalise. The two steps differ.",
        ],
        explanation="Pr(μ > 0) is 0.97, so crossed plants very probably do grow taller. Doubt "
        "about σ gives this marginal heavier tails than any normal curve.",
        mistakes=MAIZE_MISTAKES,
    ),
]
