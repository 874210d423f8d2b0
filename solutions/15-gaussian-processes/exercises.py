"""Lesson 15: kernels, the exact posterior of a curve, its hyperparameters, and forecasts."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import linalg, stats

from autograde.checker import (
    Case,
    Challenge,
    Choice,
    Function,
    Mistake,
    StanProgram,
    Step,
    Value,
    close,
)
from course import gaussian_process as gp
from course.goals import kernels
from course.require import Array

LESSON = True


def points(rng: np.random.Generator, size: int) -> Array:
    """Uneven, so that no matrix is its own mirror image, and never so close as to need jitter."""
    return np.cumsum(rng.uniform(1, 2.5, size)).round(1)


def settings(rng: np.random.Generator) -> Case:
    """Away from 1 and 2, where a missing square would not show."""
    return {
        "amplitude": round(rng.uniform(1.2, 1.8), 2),
        "length_scale": round(rng.uniform(2.2, 2.8), 2),
    }


def two_sets(rng: np.random.Generator) -> Iterator[Case]:
    for rows, columns in ((3, 3), (2, 4), (6, 5)):
        yield {"x1": points(rng, rows), "x2": points(rng, columns)} | settings(rng)


def noise_rows(rng: np.random.Generator) -> Iterator[Case]:
    for rows, size in ((3, 3), (2, 4), (7, 5)):
        x = points(rng, size)
        K = gp.squared_exponential(x, x, **settings(rng))
        yield {"z": rng.normal(size=(rows, size)).round(2), "K": K}


def observed_and_new(rng: np.random.Generator) -> Iterator[Case]:
    for size, new in ((3, 3), (4, 2), (6, 7)):
        x, x_new, chosen = points(rng, size), points(rng, new) - 0.45, settings(rng)
        yield {
            "K": gp.squared_exponential(x, x, **chosen),
            "K_cross": gp.squared_exponential(x_new, x, **chosen),
            "K_new": gp.squared_exponential(x_new, x_new, **chosen),
            "y": (np.sin(x / 2) + rng.normal(0.5, 0.3, size)).round(2),
            "sigma": round(rng.uniform(0.3, 0.7), 2),
        }


def observed(rng: np.random.Generator) -> Iterator[Case]:
    return ({key: case[key] for key in ("K", "y", "sigma")} for case in observed_and_new(rng))


def curve_sets(rng: np.random.Generator) -> Iterator[Case]:
    """Enough draws that every convention for a quantile gives nearly the same interval."""
    for step, first, last in ((1, 2, 7), (5, 1, 4), (2, 0, 6)):
        years = int(rng.integers(1900, 1990)) + step * np.arange(9)
        K = gp.squared_exponential(years, years, 0.3, 7 * step)
        curves = gp.draws(K, 4000, rng) + rng.uniform(0.05, 0.1) * np.arange(9)
        yield {"curves": curves, "years": years, "start": years[first], "end": years[last]}


def trending(rng: np.random.Generator) -> Iterator[Case]:
    for size in (5, 8):
        x = (6 * points(rng, size) - 20).round()
        sds = {"level_sd": rng.uniform(0.3, 0.6), "slope_sd": rng.uniform(0.02, 0.04)}
        y = 0.4 + 0.02 * x + 0.3 * np.sin(x / 12) + rng.normal(0, 0.1, size)
        yield {"N": size, "x": x, "y": y.round(2)} | {k: round(sd, 3) for k, sd in sds.items()}


def counts(rng: np.random.Generator) -> Iterator[Case]:
    for size in (4, 6):
        x = (0.7 * points(rng, size)).round(1)
        yield {"N": size, "x": x, "y": rng.poisson(np.exp(1.5 + np.sin(x)))}


def noisy(K: Array, sigma: float) -> Array:
    return K + sigma**2 * np.eye(len(K))


def weights(K: Array, K_cross: Array, sigma: float) -> Array:
    return np.asarray(K_cross @ np.linalg.inv(noisy(K, sigma)))


def ends(curves: Array, years: Array, start: int, end: int) -> Array:
    """The curves' values at the start, then at the end."""
    return curves.T[np.searchsorted(years, [start, end])]


def rates(curves: Array, years: Array, start: int, end: int) -> Array:
    before, after = ends(curves, years, start, end)
    return np.asarray((after - before) / (end - start))


def extremes_paired(curves: Array, years: Array, start: int, end: int, order: int) -> Array:
    before, after = np.quantile(ends(curves, years, start, end), [0.05, 0.95], axis=1).T
    return np.asarray((after - before[::order]) / (end - start))


# Right answers as students might write them.
def kernel_matrix__other(x1: Any, x2: Any, amplitude: float, scale: float) -> Any:
    return [[amplitude**2 * math.exp(-0.5 * ((a - b) / scale) ** 2) for b in x2] for a in x1]


def curve_posterior__other(K: Any, K_cross: Any, K_new: Any, y: Any, sigma: float) -> Any:
    factor = linalg.cho_factor(K + np.diag([sigma**2] * len(y)))
    mean = K_cross.dot(linalg.cho_solve(factor, y))
    return [mean, K_new - K_cross.dot(linalg.cho_solve(factor, K_cross.T))]


def rate_interval__other(curves: Any, years: Any, start: int, end: int) -> Any:
    first, last = list(years).index(start), list(years).index(end)
    ordered = sorted((curve[last] - curve[first]) / (end - start) for curve in curves)
    return ordered[int(0.05 * len(ordered))], ordered[int(0.95 * len(ordered))]


line_and_curve_program__other = """
data { int N; array[N] real x; vector[N] y; real level_sd; real slope_sd; }
parameters { real<lower=0> amplitude; real<lower=0> length_scale; real<lower=0> sigma; }
model {
  vector[N] v = slope_sd * to_vector(x);
  matrix[N, N] C = gp_exp_quad_cov(x, amplitude, length_scale) + v * v' + level_sd^2
                   + diag_matrix(rep_vector(sigma^2, N));
  amplitude ~ normal(0, 0.5);
  length_scale ~ lognormal(3, 0.5);
  sigma ~ normal(0, 0.2);
  y ~ multi_normal(rep_vector(0, N), C);
}
"""

count_curve_program__other = """
data { int N; array[N] real x; array[N] int y; }
parameters { vector[N] z; real mu; real<lower=0> length_scale; real<lower=0> amplitude; }
transformed parameters {
  matrix[N, N] K = gp_exp_quad_cov(x, amplitude, length_scale);
  for (i in 1:N) K[i, i] += 1e-6;
  vector[N] f = cholesky_decompose(K) * z;
}
model {
  target += normal_lpdf(mu | 1, 1) + normal_lpdf(z | 0, 1) + std_normal_lpdf(amplitude);
  length_scale ~ lognormal(0.5, 0.5);
  y ~ poisson(exp(mu + f));
}
"""

LINE = "square(level_sd) + square(slope_sd) * x[i] * x[j]"
# The faults planted in the program for counts, which a student may mend in any order.
FAULTS = {
    "arguments_swapped": (
        {"x, amplitude, length_scale": "x, length_scale, amplitude"},
        "Compare the order of the arguments of `gp_exp_quad_cov` with the lesson's first program.",
    ),
    "covariance_for_factor": (
        {"cholesky_decompose(K) * z": "K * z"},
        "Multiplying `z` by `K` is like multiplying by a variance where an sd belongs.",
    ),
    "z_without_prior": (
        {"z ~ std_normal();": ""},
        "One parameter has no prior, so nothing keeps the curve smooth.",
    ),
}


def faults_left() -> Iterator[Mistake]:
    """Each card points to one fault at most, so that the search is left to the student."""
    for number, words in enumerate(["One fault is", "Two faults are", "All three faults are"], 1):
        for names in itertools.combinations(FAULTS, number):
            edits = {old: new for name in names for old, new in FAULTS[name][0].items()}
            advice = FAULTS[names[0]][1] if number < 3 else "Follow how `f` is built, line by line."
            yield Mistake(
                "_and_".join(names), edits, f"{words} left. {advice}", credit=1 - number / 3
            )


EXERCISES = [
    Value(
        "second_given_first",
        reference=lambda: (0.9 * 0.5, 0.4 * math.sqrt(1 - 0.9**2)),
        compare=close(rtol=0, atol=0.001),
        other_answers=[lambda: [0.45, 0.174]],
        hints=[
            "Put the numbers into the formula for f₂. It is now a constant plus a multiple of z₂.",
            "z₂ has mean 0 and sd 1. So the constant is the mean, and the multiple is the sd.",
        ],
        explanation="The mean moves most of the way to what you saw, and the sd falls from 0.4 to "
        "0.174. The new sd does not depend on the value seen, only on how alike the two are.",
        mistakes=[
            Mistake(
                "variance_for_sd",
                lambda: (0.45, 0.4**2 * (1 - 0.9**2)),
                "The mean is right, but the second number is the variance. Give the sd.",
            ),
            Mistake(
                "sd_unchanged",
                lambda: (0.45, 0.4),
                "The mean is right, but 0.4 is the sd *before* you learnt f₁. One of the two "
                "terms of f₂ is no longer random.",
            ),
            Mistake(
                "amplitude_left_out",
                lambda: (0.45, math.sqrt(1 - 0.9**2)),
                "The mean is right, but the sd lacks its factor α.",
            ),
            Mistake(
                "root_left_out",
                lambda: (0.45, 0.4 * (1 - 0.9**2)),
                "The mean is right, but the sd needs the *square root* of 1 − ρ².",
            ),
            Mistake(
                "two_decimals",
                lambda: (0.45, 0.17),
                "The mean is right, and the sd is close. Give it to three decimals.",
            ),
            Mistake(
                "value_taken_for_z",
                lambda: (0.9 * 0.4 * 0.5, 0.4 * math.sqrt(1 - 0.9**2)),
                "The sd is right. The 0.5 is f₁ itself, not z₁, so it needs no factor α.",
            ),
        ],
    ),
    Function(
        "kernel_matrix",
        reference=gp.squared_exponential,
        cases=two_sets,
        other_answers=[kernel_matrix__other],
        steps=[
            Step("each pair's squared distance", lambda a, b, *_: np.subtract.outer(a, b) ** 2),
            Step("the correlations", lambda a, b, _, ell: gp.squared_exponential(a, b, 1, ell)),
        ],
        hints=[
            "First make the matrix of differences, with a row for each `x1` and a column for "
            "each `x2`. The rest of the formula applies to each entry.",
            "`x1[:, None]` is a column. Subtract the row `x2` from it, and NumPy forms every pair.",
        ],
        explanation="Each entry is a variance, α², times a correlation that fades with distance. "
        "Only the distance matters, so the prior is the same in every period.",
        mistakes=[
            Mistake(
                "amplitude_not_squared",
                lambda a, b, alpha, ell: gp.squared_exponential(a, b, alpha**0.5, ell),
                "The amplitude is an sd, and the matrix holds covariances. Square it.",
            ),
            Mistake(
                "length_scale_not_squared",
                lambda a, b, alpha, ell: gp.squared_exponential(a, b, alpha, ell**0.5),
                "The distance is squared, but the length scale is not. Their units must cancel.",
            ),
            Mistake(
                "half_left_out",
                lambda a, b, alpha, ell: gp.squared_exponential(a, b, alpha, ell / 2**0.5),
                "Your correlations fade too fast: the 2 in the denominator is missing.",
            ),
            Mistake(
                "length_scale_multiplies",
                lambda a, b, alpha, ell: gp.squared_exponential(a, b, alpha, 1 / ell),
                "Your exponent is multiplied by ℓ². `/ 2 * length_scale**2` divides by 2 alone: "
                "put brackets round the whole denominator.",
            ),
            Mistake(
                "transposed",
                lambda a, b, alpha, ell: gp.squared_exponential(b, a, alpha, ell),
                "The entries are right, but the rows should follow `x1` and the columns `x2`.",
            ),
        ],
    ),
    Function(
        "correlated_rows",
        reference=gp.correlate,
        cases=noise_rows,
        compare=close(rtol=0, atol=0.005),  # room for jitter
        other_answers=[lambda z, K: (linalg.cholesky(noisy(K, 0.001), lower=True) @ z.T).T],
        steps=[Step("the Cholesky factor", lambda z, K: np.linalg.cholesky(K))],
        hints=[
            "Find `L` once. Then work out what to do with a single row of `z`.",
            "One row becomes `L @ row`. Loop over the rows, or transpose `z` so that they are "
            "columns, multiply, and transpose back.",
        ],
        explanation="Each value is a weighted sum of its own z and those before it. Neighbours "
        "have nearly the same weights, and so nearly the same values.",
        mistakes=[
            Mistake(
                "factor_transposed",
                lambda z, K: z @ np.linalg.cholesky(K),
                "Each of your rows is Lᵀz, whose covariance is not K. `z @ L` does that, and so "
                "does the upper factor that SciPy's `cholesky` returns by default.",
            ),
            Mistake(
                "covariance_for_factor",
                lambda z, K: z @ K,
                "You multiplied by `K` itself, which is like scaling by a variance where an sd "
                "belongs. Use its Cholesky factor.",
            ),
            Mistake(
                "root_of_each_entry",
                lambda z, K: z @ np.sqrt(K),
                "`np.sqrt` takes the root of each entry, and that matrix times its transpose is "
                "not K. Use the Cholesky factor.",
            ),
            Mistake(
                "curves_in_columns",
                lambda z, K: gp.correlate(z, K).T,
                "The curves are right, but they are your columns. Return one in each row.",
            ),
        ],
    ),
    Challenge(
        "climate_belief_kernel",
        goal=kernels.BELIEF,
        hints=[
            "A single year's value is Normal(0, α), whatever the length scale. Settle α first.",
            "Now lengthen ℓ until the right-hand panel lies mostly between the dotted lines.",
        ],
        explanation="The belief about levels fixes α. When ℓ is long, a decade's change has an sd "
        "of about 10 α / ℓ, so the belief about change then fixes ℓ.",
        mistakes=[
            Mistake(
                "amplitude_off",
                {"amplitude": 1, "length_scale": 55},
                "The speed of change is right, but not how far the curves stray. The amplitude "
                "is an sd, and a 90% limit is 1.64 sds. Set it first, then the length scale again.",
            ),
            Mistake(
                "length_scale_off",
                {"amplitude": 0.6, "length_scale": 10},
                "The amplitude is right, so leave it. A longer length scale makes a decade's "
                "change smaller, and a shorter one makes it larger.",
            ),
        ],
    ),
    Function(
        "curve_posterior",
        reference=gp.posterior,
        cases=observed_and_new,
        other_answers=[curve_posterior__other],
        compare=close(rtol=1e-5, atol=1e-6),
        steps=[
            Step("the covariance of the observations", lambda K, c, n, y, s: noisy(K, s)),
            Step("the matrix of weights", lambda K, c, n, y, s: weights(K, c, s)),
            Step("the posterior mean", lambda *case: gp.posterior(*case)[0]),
        ],
        hints=[
            "Build the covariance of the observations first: `K`, with the noise variance added "
            "to its diagonal alone.",
            "Compute the weights W once, and use them for both results. Every product is `@`, "
            "because `*` multiplies entry by entry.",
        ],
        explanation="The mean is a weighted sum of the observations. The covariance is the prior's "
        "less what the data explain, and it depends on where you looked, not on what you saw.",
        mistakes=[
            Mistake(
                "sigma_not_squared",
                lambda K, c, n, y, s: gp.posterior(K, c, n, y, s**0.5),
                "You added σ to the diagonal. It holds variances, so add σ².",
            ),
            Mistake(
                "noise_everywhere",
                lambda K, c, n, y, s: gp.posterior(K + s**2, c, n, y, 0),
                "You added σ² to every entry, which says that all the years share one error. "
                "Add it to the diagonal alone.",
            ),
            Mistake(
                "noise_left_out",
                lambda K, c, n, y, s: gp.posterior(K, c, n, y, 0),
                "`sigma` has no effect on your result, so your curve goes through every point.",
            ),
            Mistake(
                "entries_inverted",
                lambda K, c, n, y, s: (c @ (1 / noisy(K, s)) @ y, n - c @ (1 / noisy(K, s)) @ c.T),
                "`1 / A` and `A ** -1` invert each entry. For the matrix, use `np.linalg.inv(A)`.",
            ),
            Mistake(
                "noise_in_the_result",
                lambda K, c, n, y, s: gp.posterior(K, c, noisy(n, s), y, s),
                "The mean is right, but this is the covariance of new *measurements*. The "
                "curve's own has no σ² added to it.",
            ),
            Mistake(
                "variances_only",
                lambda *case: (gp.posterior(*case)[0], np.diag(gp.posterior(*case)[1])),
                "These are the right variances, but return the whole covariance matrix.",
            ),
        ],
    ),
    Choice(
        "points_outside_the_band",
        hints=[
            "Which quantity's covariance did `curve_posterior` return?",
            "Suppose that you knew the curve exactly. How wide would the band be, and where "
            "would the points lie?",
        ],
        explanation="The curve is known better than any one year, because many years inform it. "
        "A band for measurements adds σ² to its variance, and should hold about 90% of them.",
        mistakes=[
            Mistake(
                "band_taken_for_predictive",
                "a",
                "However well the curve fitted, the points would scatter round the curve with "
                "sd σ. Does this band include that scatter?",
            ),
            Mistake(
                "amplitude_taken_for_noise",
                "c",
                "An amplitude of 0.4 already lets the curve reach any of these values. The band "
                "is narrow because the data have pinned the curve down.",
            ),
            Mistake(
                "more_data_widens",
                "d",
                "More data would make this band narrower, and leave *more* of the points outside.",
            ),
        ],
    ),
    Function(
        "kernel_log_likelihood",
        reference=gp.log_likelihood,
        cases=observed,
        other_answers=[lambda K, y, s: np.log(stats.multivariate_normal.pdf(y, cov=noisy(K, s)))],
        steps=[Step("the covariance of the observations", lambda K, y, s: noisy(K, s))],
        hints=[
            "`K` is the covariance of the curve. What is the covariance of curve plus noise?",
            "It is the matrix that you inverted for the posterior. Give it to SciPy with a mean "
            "of zeros, and ask for `logpdf` of `y`.",
        ],
        explanation="This is the likelihood averaged over every curve that the kernel allows. It "
        "is called the marginal likelihood, and is lesson 1's evidence for these hyperparameters.",
        mistakes=[
            Mistake(
                "years_independent",
                lambda K, y, s: gp.log_likelihood(np.diag(np.diag(K)), y, s),
                "You used only the diagonal of `K`, as if the years were independent. The length "
                "scale acts through the other entries.",
            ),
            Mistake(
                "sigma_not_squared",
                lambda K, y, s: gp.log_likelihood(K, y, s**0.5),
                "You added σ to the diagonal. A covariance matrix holds variances.",
            ),
            Mistake(
                "noise_left_out",
                lambda K, y, s: gp.log_likelihood(K, y, 0),
                "`K` is the covariance of the curve alone. The observations have noise too.",
            ),
            Mistake(
                "noise_everywhere",
                lambda K, y, s: gp.log_likelihood(K + s**2, y, 0),
                "You added σ² to every entry. Independent noise adds to the diagonal alone.",
            ),
            Mistake(
                "not_logged",
                lambda K, y, s: np.exp(gp.log_likelihood(K, y, s)),
                "This is the density. Return its log.",
            ),
        ],
    ),
    Function(
        "rate_interval",
        reference=gp.rate_interval,
        cases=curve_sets,
        compare=close(rtol=0, atol=lambda case: 0.04 * rates(**case).std()),
        also=[lambda *case: np.reshape(gp.rate_interval(*case), (2, 1))],  # from a column of rates
        other_answers=[rate_interval__other],
        steps=[Step("each curve's rate", rates)],
        hints=[
            "Each row is one possible curve, and has one rate. Find all the rates first.",
            "`curves[:, years == start]` picks a year's column. Subtract one column from the "
            "other, divide by the time between them, and take two quantiles.",
        ],
        explanation="A curve that is high in one year tends to be high in the other, and that "
        "cancels in the difference. Whole curves keep this correlation. A band does not.",
        mistakes=[
            *(
                Mistake(
                    "quantiles_subtracted",
                    functools.partial(extremes_paired, order=order),
                    "You took each year's interval and then subtracted, which ignores how the "
                    "two years move together. Subtract within each curve first.",
                )
                for order in (1, -1)
            ),
            Mistake(
                "rise_for_rate",
                lambda c, years, a, b: np.multiply(gp.rate_interval(c, years, a, b), b - a),
                "This is the interval for the whole rise. Divide by the time that it took.",
            ),
            Mistake(
                "columns_for_years",
                lambda c, x, a, b: np.multiply(gp.rate_interval(c, x, a, b), x[1] - x[0]),
                "You divided by the number of columns between the two years. The columns need "
                "not be one year apart.",
            ),
            Mistake(
                "tails_for_95",
                lambda *case: np.quantile(rates(*case), [0.025, 0.975]),
                "This interval holds 95%. One that holds 90% leaves out 5% on each side.",
            ),
        ],
    ),
    Value(
        "far_future_probability",
        reference=lambda: stats.norm.sf(0.5, 0, math.hypot(0.4, 0.1)),
        compare=close(rtol=0, atol=0.001),
        other_answers=[lambda: 0.113],
        steps=[Step("the sd of a measurement", lambda: math.hypot(0.4, 0.1))],
        hints=[
            "2300 is fifteen length scales from the data. What are the curve's mean and sd there?",
            "A measurement is the curve plus independent noise. Add their variances, and find a "
            "normal tail with `stats.norm.sf`.",
        ],
        explanation="The measurement is Normal(0, 0.412), exactly as before we saw any data. The "
        "model gives the same probability to the year 1600.",
        mistakes=[
            Mistake(
                "noise_left_out",
                lambda: stats.norm.sf(0.5, 0, 0.4),
                "This is the probability for the curve. A measurement has noise as well.",
            ),
            Mistake(
                "sds_added",
                lambda: stats.norm.sf(0.5, 0, 0.4 + 0.1),
                "You added the two sds. It is the variances of independent terms that add.",
            ),
            Mistake(
                "variance_for_sd",
                lambda: stats.norm.sf(0.5, 0, 0.4**2 + 0.1**2),
                "You used the variance, 0.17, where SciPy wants the sd. Take its square root.",
            ),
            Mistake(
                "two_decimals",
                lambda: 0.11,
                "This is close, but give three decimals. Two cannot show whether you included "
                "the noise.",
            ),
            Mistake(
                "wrong_tail",
                lambda: stats.norm.cdf(0.5, 0, math.hypot(0.4, 0.1)),
                "This is the probability of a measurement *below* 0.5.",
            ),
        ],
    ),
    StanProgram(
        "line_and_curve_program",
        cases=trending,
        weights={"likelihood": 4},
        also=[{"square(sigma)": f"square(sigma) + 1e-{n}"} for n in (6, 8, 9, 10)],  # jitter
        other_answers=[line_and_curve_program__other],
        hints=[
            "Start from the squared exponential's matrix, as in the first program. The line's "
            "kernel adds something to every entry, and the noise only to the diagonal.",
            "Inside `for (i in 1:N)` and `for (j in 1:N)`, add the line's covariance at `x[i]` "
            "and `x[j]` to `K[i, j]`. Then add the noise, and factorise last.",
        ],
        explanation="The line's kernel does not fade with distance, so the data inform it in any "
        "year. Its variance grows with x², which is why the band keeps widening.",
        mistakes=[
            Mistake(
                "line_left_out",
                {LINE: "0"},
                "This is the first model again. The line's kernel has to be added to the "
                "covariance before that is factorised.",
            ),
            Mistake(
                "level_left_out",
                {"square(level_sd) + ": ""},
                "The line's level is missing, which forces the line through 0 at x = 0.",
            ),
            Mistake(
                "sds_not_squared",
                {LINE: "level_sd + slope_sd * x[i] * x[j]"},
                "`level_sd` and `slope_sd` are sds, and a kernel needs their squares.",
            ),
            Mistake(
                "kernels_multiplied",
                {"K[i, j] +=": "K[i, j] *="},
                "You multiplied the two kernels. When curves add, their kernels *add*.",
            ),
            Mistake(
                "curve_overwritten",
                {"K[i, j] +=": "K[i, j] ="},
                "Your covariance has the line and the noise, but not the smooth curve. Add to "
                "each entry, and do not replace it.",
            ),
            Mistake(
                "sigma_not_squared",
                {"square(sigma)": "sigma"},
                "The kernel is right, but you added σ to the diagonal. It holds variances.",
            ),
            Mistake(
                "covariance_for_factor",
                {"cholesky_decompose(add_diag(K, square(sigma)))": "add_diag(K, square(sigma))"},
                "`multi_normal_cholesky` takes the Cholesky factor, and you gave it the "
                "covariance. Factorise it, or use `multi_normal`.",
            ),
        ],
    ),
    StanProgram(
        "count_curve_program",
        cases=counts,
        weights=dict.fromkeys(["mu", "amplitude", "length_scale"], 0.1),
        other_answers=[count_curve_program__other],
        hints=[
            "Follow the recipe for drawing a curve: fill the matrix, take standard normals, and "
            "give them the right covariance. Each step has one fault.",
            "Check the order of the kernel's arguments, what `z` is multiplied by, and whether "
            "every parameter has a prior.",
        ],
        explanation="With z standard normal, L z is MultiNormal(0, K), so `f` needs no prior of "
        "its own. Counts add no σ² to the diagonal, which is why this program needs the jitter.",
        mistakes=[
            *faults_left(),
            Mistake(
                "prior_on_f",
                {"z ~ std_normal();": "f ~ multi_normal(rep_vector(0, N), K);"},
                "`f` is computed from `z`, so a prior on `f` lacks a Jacobian. Give the prior to "
                "the parameter, `z`.",
            ),
            Mistake(
                "factor_transposed",
                {"cholesky_decompose(K) * z": "cholesky_decompose(K)' * z"},
                "Lᵀz does not have covariance K. Here `z` is a column, so `L` needs no transpose.",
            ),
        ],
    ),
]
