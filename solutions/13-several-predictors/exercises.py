"""Lesson 13: linear regression, categories and interactions, and which predictors to adjust for."""

import functools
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
    Value,
    close,
)
from course import causal, data, linear
from course.goals import growth_lines
from course.require import Array

LESSON = True


def scaled_lines(rng: np.random.Generator) -> Iterator[Case]:
    for sign in (1, -1, 1):
        yield {
            "alpha": round(rng.uniform(0.2, 0.6), 1),
            "beta": sign * round(rng.uniform(0.3, 0.9), 1),
            "x_mean": int(rng.integers(10, 20)),
            "x_sd": int(rng.integers(2, 5)),
            "y_mean": int(rng.integers(30, 90)),
            "y_sd": int(rng.integers(5, 10)),
        }


def regressions(rng: np.random.Generator) -> Iterator[Case]:
    """Few rows, so that the prior matters, and predictors that are correlated."""
    for rows, predictors in ((5, 1), (8, 2), (20, 3)):
        columns = np.add(rng.normal(0.5, 1, rows), rng.normal(0, 1, (predictors, rows)))
        yield {
            "X": linear.design(*columns.round(1)),
            "y": rng.normal(1 + columns[0], 1).round(1),
            "sigma": round(rng.uniform(1.4, 2.5), 1),
            "prior_sd": round(rng.uniform(0.3, 0.7), 1),
        }


def children(rng: np.random.Generator) -> Iterator[Case]:
    for size in (12, 24):
        sex, age = rng.permutation(np.arange(size) % 2 + 1), rng.normal(0, 1, size).round(2)
        smoker = rng.permutation(np.arange(size) % 3 == 0).astype(float)
        y = rng.normal(0.6 * (sex - 1.3) + 0.4 * sex * age - 0.5 * smoker, 0.6).round(2)
        yield {"N": size, "sex": sex, "age": age, "smoker": smoker, "y": y}


def worlds(rng: np.random.Generator) -> Iterator[Case]:
    for n, effect in ((20_000, rng.uniform(-1.2, -0.8)), (15_000, rng.uniform(0.4, 0.7))):
        yield {"n": n, "effect": round(effect, 1), "rng": rng.spawn(1)[0]}


def cough_features(result: Any, case: Case) -> dict[str, Array]:
    smoking, fev, cough = result
    return {
        "smoking": smoking,
        "fev − effect × smoking": fev - case["effect"] * smoking,
        "cough − (smoking − fev)": cough - (smoking - fev),
        "fev": fev,
        "cough": cough,
    }


def wrong_cough(n: int, effect: float, rng: np.random.Generator, *, fault: str) -> Any:
    smoking, fev, _ = causal.simulate_cough(n, effect, rng)
    mean, sd = {
        "cough_from_mean_fev": (smoking - effect * smoking, 0.5),
        "arrow_from_fev_missing": (smoking, 0.5),
        "fev_added": (smoking + fev, 0.5),
        "cough_sd_of_one": (smoking - fev, 1),
        "variance_for_sd": (smoking - fev, 0.25),
    }[fault]
    return smoking, fev, rng.normal(mean, sd)


def birds(rng: np.random.Generator) -> Iterator[Case]:
    for size, kinds in ((12, 3), (20, 4)):
        species = rng.permutation(np.arange(size) % kinds + 1)
        length = rng.normal(rng.uniform(38, 50, kinds)[species - 1], 3).round(1)
        depth = rng.normal(rng.uniform(6, 11, kinds)[species - 1] + 0.2 * length, 1).round(1)
        bills = {"bill_length": length, "bill_depth": depth}
        yield {"N": size, "S": kinds, "species": species} | bills


def residual_sd(X: Array, y: Array) -> float:
    """With hundreds of rows, sigma may be treated as known to be this."""
    return float(np.std(y - X @ linear.least_squares(X, y), ddof=X.shape[1]))


@functools.cache
def lungs() -> tuple[Array, Array, Array, Array, float]:
    """Years, litres, the mean and covariance of (alpha[1], alpha[2], beta[1], beta[2]), sigma."""
    frame = data.load("lungs").query("age >= 9")
    years, litres = frame["age"].to_numpy(), frame["fev"].to_numpy()
    sexes = np.column_stack([frame["sex"] == "girl", frame["sex"] == "boy"])
    X = np.column_stack([sexes, sexes * stats.zscore(years)[:, None], frame["smoker"]])
    y = stats.zscore(litres)
    sigma = residual_sd(X, y)
    mean, covariance = linear.posterior_mean(X, y, sigma, 0.5), linear.covariance(X, sigma, 0.5)
    return years, litres, mean[:4], covariance[:4, :4], sigma


def sixteen() -> float:
    return float((16 - lungs()[0].mean()) / lungs()[0].std())


def interval_of(weights: list[float], mass: float = 0.9, noises: int = 0) -> Array:
    """That of a weighted sum of the intercepts and slopes, plus children's noise, in litres."""
    _, litres, mean, covariance, sigma = lungs()
    sd = np.sqrt(weights @ covariance @ weights + noises * sigma**2)
    return np.asarray(litres.std() * np.array(stats.norm.interval(mass, weights @ mean, sd)))


def sex_gap(age: float | None = None, mass: float = 0.9, noises: int = 0) -> Array:
    x = sixteen() if age is None else age
    return interval_of([-1, 1, -x, x], mass, noises)


def ends_subtracted(order: int) -> Array:
    return interval_of([0, 1, 0, sixteen()]) - interval_of([1, 0, sixteen(), 0])[::order]


def same_interval(got: Array, expected: Array, case: Case) -> bool:
    """The Monte Carlo error of a quantile grows with the width of the interval."""
    return close(rtol=0, atol=max(0.025, 0.06 * float(np.ptp(expected))))(got, expected, case)


def bill_slope(centred: bool = True, by_species: bool = True, power: int = 1) -> float:
    """`power` is that of the ratio of sds which converts the slope."""
    frame = data.load("penguins")
    length, depth = frame["bill_length_mm"].to_numpy(), frame["bill_depth_mm"].to_numpy()
    groups = [frame["species"] == name for name in frame["species"].unique()]
    x = (length - centred * length.mean()) / length.std(ddof=1)
    # Halving x gives its coefficient a prior half as wide as the intercepts'.
    X = np.column_stack([x / 2, *(groups if by_species else [np.ones(len(x))])])
    y = stats.zscore(depth, ddof=1)
    beta = linear.posterior_mean(X, y, residual_sd(X, y), 1)[0] / 2
    return float(beta * (depth.std() / length.std()) ** power)


# Right answers as students might write them.
def line_in_units__other(a: Any, b: Any, x_mean: Any, x_sd: Any, y_mean: Any, y_sd: Any) -> Any:
    at_0, at_1 = (y_mean + y_sd * (a + b * (x - x_mean) / x_sd) for x in (0, 1))
    return [at_0, at_1 - at_0]


def coefficient_means__other(X: Any, y: Any, sigma: Any, prior_sd: Any) -> Any:
    """The prior as one made-up observation for each coefficient."""
    rows = np.vstack([X / sigma, np.eye(X.shape[1]) / prior_sd])
    return list(np.linalg.pinv(rows) @ np.append(y / sigma, np.zeros(X.shape[1])))


def simulate_cough__other(n: Any, effect: Any, rng: np.random.Generator) -> Any:
    smoking, lung_noise, cough_noise = rng.standard_normal((3, n))
    fev = effect * smoking + lung_noise
    return np.array([smoking, fev, smoking - fev + cough_noise / 2])


growth_by_sex_program__other = """
data { int N; array[N] int sex; vector[N] age; vector[N] smoker; vector[N] y; }
parameters { real<lower=0> sigma; real delta; array[2] real alpha; array[2] real beta; }
model {
  target += normal_lpdf(alpha | 0, 0.5) + normal_lpdf(beta | 0, 0.5) - 2 * square(delta) - sigma;
  for (i in 1:N) y[i] ~ normal(alpha[sex[i]] + beta[sex[i]] * age[i] + delta * smoker[i], sigma);
}
"""

bill_depth_program__other = """
data { int N; int S; array[N] int species; vector[N] bill_length; vector[N] bill_depth; }
parameters { array[S] real alpha; real beta; real<lower=0> sigma; }
model {
  alpha ~ std_normal();
  beta ~ normal(0, 0.5);
  sigma ~ exponential(1);
  for (i in 1:N) {
    real mu = alpha[species[i]] + beta * (bill_length[i] - mean(bill_length)) / sd(bill_length);
    target += normal_lpdf((bill_depth[i] - mean(bill_depth)) / sd(bill_depth) | mu, sigma);
  }
}
"""

EXERCISES = [
    Function(
        "line_in_units",
        reference=linear.line_in_units,
        cases=scaled_lines,
        other_answers=[line_in_units__other],
        steps=[
            Step("the slope in the original units", lambda a, b, xm, xs, ym, ys: b * ys / xs),
            Step("the line's height at the mean of x", lambda a, b, xm, xs, ym, ys: ym + a * ys),
        ],
        hints=[
            "Start with the slope. If x rises by `x_sd`, by how many of its own units does y rise?",
            "Find the line's height at `x_mean`, in the units of y. Then follow the slope back "
            "from there to x = 0.",
        ],
        explanation="A slope needs only the two sds, since the means cancel in a difference. The "
        "intercept depends on the slope, which is why it is hard to give it a prior of its own.",
        mistakes=[
            Mistake(
                "sds_swapped",
                lambda a, b, xm, xs, ym, ys: (ym + a * ys - b * xs / ys * xm, b * xs / ys),
                "Your ratio of sds is upside down. A slope is in units of y for each unit of x.",
            ),
            Mistake(
                "intercept_at_the_mean",
                lambda a, b, xm, xs, ym, ys: (ym + a * ys, b * ys / xs),
                "The slope is right, but your intercept is the height at `x_mean`, where the "
                "*standardised* x is 0. Follow the line back to an original x of 0.",
            ),
            Mistake(
                "alpha_not_scaled",
                lambda a, b, xm, xs, ym, ys: (ym + a - b * ys / xs * xm, b * ys / xs),
                "The slope is right. But `alpha` counts sds of y, so it needs converting too.",
            ),
            Mistake(
                "alpha_left_out",
                lambda a, *rest: linear.line_in_units(0, *rest),
                "The slope is right, but your intercept ignores `alpha`. At `x_mean` the line is "
                "`alpha` sds of y above `y_mean`.",
            ),
            Mistake(
                "mean_not_added",
                lambda a, b, xm, xs, ym, ys: linear.line_in_units(a, b, xm, xs, 0, ys),
                "The slope is right, but your line still measures y from its mean. Add that back.",
            ),
            Mistake(
                "order_swapped",
                lambda *line: linear.line_in_units(*line)[::-1],
                "Both numbers are right. Return the intercept first.",
            ),
        ],
    ),
    Challenge(
        "growth_line_prior",
        goal=growth_lines.PLAUSIBLE,
        hints=[
            "At the average age only α matters, so settle the first condition with its sd.",
            "A standardised slope that rises lies between 0 and about 1. Centre β in that range, "
            "with an sd that leaves 0 about two sds away.",
        ],
        explanation="On standardised scales an sd of 10 is not cautious but absurd: most of its "
        "lines give a negative volume at some age. Plausible lines need sds below 1.",
        mistakes=[
            Mistake(
                "height_too_vague_or_sure",
                {"alpha_sd": 1, "beta_mean": 0.4, "beta_sd": 0.2},
                "The slope is fine. Now move the sd of α, which alone sets how far apart the "
                "lines are at the average age.",
            ),
            Mistake(
                "direction_ignored",
                {"alpha_sd": 0.5, "beta_mean": 0, "beta_sd": 0.5},
                "Too many of these lines say that lungs shrink as children grow. Move the prior "
                "on β away from negative values.",
            ),
            Mistake(
                "too_high_at_nineteen",
                {"alpha_sd": 0.4, "beta_mean": 1, "beta_sd": 0.4},
                "Too many lines end above 6 litres. Age 19 is over three sds above the average, "
                "so a little less slope makes a large difference there.",
            ),
            Mistake(
                "slope_too_sure",
                {"alpha_sd": 0.4, "beta_mean": 0.5, "beta_sd": 0.05},
                "Each line is believable, but they are nearly parallel. That claims to know the "
                "rate of growth already. Widen the prior on β.",
            ),
        ],
    ),
    Choice(
        "adjusted_coefficient_meaning",
        hints=[
            "Write down μ for a smoker and for a non-smoker. When is the difference exactly β₁?",
            "Find the 0.16 in the plot. Does that distance change from left to right?",
        ],
        explanation="A coefficient is a comparison between cases that are alike in the other "
        "predictors. To call it an effect takes assumptions that are not in the regression.",
        mistakes=[
            Mistake(
                "other_predictor_ignored",
                "a",
                "Over the whole study the smokers average 0.3 litres *more*. That is the "
                "comparison that the model without age makes.",
            ),
            Mistake(
                "comparison_for_effect",
                "b",
                "The data compare different children, and nobody's smoking was changed. Smokers "
                "may differ from the others in more than smoking and age.",
            ),
            Mistake(
                "shift_for_slope",
                "d",
                "That would make the two lines spread apart. In this model they are parallel.",
            ),
        ],
    ),
    StanProgram(
        "growth_by_sex_program",
        cases=children,
        other_answers=[growth_by_sex_program__other],
        hints=[
            "Declare four parameters, and give each a prior. One `~` statement covers a whole "
            "vector. Which parameter needs a bound?",
            "Child `i` has the intercept `alpha[sex[i]]`, and a slope that is picked out in the "
            "same way. All the children share `delta`.",
        ],
        explanation="Indexing the intercept gives each sex its own height, and indexing the slope "
        "is the interaction. The same line of code would serve for twenty categories.",
        mistakes=[
            Mistake(
                "one_slope",
                {"beta[sex] .* age": "beta[1] * age"},
                "Every child gets the girls' slope, so the lines are parallel and there is no "
                "interaction. Pick the slope by `sex` too.",
            ),
            Mistake(
                "one_intercept",
                {"alpha[sex]": "alpha[1]"},
                "Every child gets the girls' intercept, so the lines must cross at the average "
                "age. Pick the intercept by `sex` too.",
            ),
            Mistake(
                "smoking_left_out",
                {" + delta * smoker": ""},
                "`delta` is not in the likelihood, so its posterior would be its prior. Add the "
                "term for smoking to the mean.",
            ),
            Mistake(
                "indicator_left_out",
                {"delta * smoker": "delta"},
                "`delta` is added for every child, so it is just another intercept. It should "
                "apply only to the smokers.",
            ),
            Mistake(
                "bound_left_out",
                {"real<lower=0> sigma": "real sigma"},
                "`sigma` is a standard deviation, so declare it with a lower bound of 0.",
            ),
        ],
    ),
    Value(
        "sex_gap_at_sixteen",
        reference=sex_gap,
        compare=same_interval,
        other_answers=[lambda: (1.05, 1.44)],
        steps=[Step("the standardised age", sixteen)],
        hints=[
            "The model knows only standardised ages. Convert 16 with the mean and sd of `years`.",
            "For each draw, work out the boys' line at that age minus the girls' line. Convert "
            "these differences to litres, and take their quantiles last.",
        ],
        explanation="At 16 the gap is about 1.2 litres, while at the average age it is under 0.5. "
        "With an interaction, no single coefficient is the difference between the groups.",
        mistakes=[
            Mistake(
                "intercepts_only",
                lambda: sex_gap(age=0),
                "This is the gap at the average age, where the slopes drop out. By 16 the two "
                "lines have moved further apart.",
            ),
            Mistake(
                "age_not_standardised",
                lambda: sex_gap(age=16),
                "You put 16 into a line that takes *standardised* ages, so this is the gap 16 sds "
                "above the average age.",
            ),
            Mistake(
                "age_not_centred",
                lambda: sex_gap(age=16 / lungs()[0].std()),
                "You divided 16 by the sd of age without first subtracting the mean age.",
            ),
            Mistake(
                "children_for_means",
                lambda: sex_gap(noises=2),
                "This interval is for one boy minus one girl, each with their own noise. The gap "
                "between two *means* needs no `sigma`.",
            ),
            Mistake(
                "left_in_sds",
                lambda: sex_gap() / lungs()[1].std(),
                "This is the right contrast, in sds of FEV. Convert it to litres.",
            ),
            Mistake(
                "mean_added_to_a_difference",
                lambda: sex_gap() + lungs()[1].mean(),
                "You added the mean FEV to a difference. It is in both lines, so it cancels.",
            ),
            Mistake(
                "girls_minus_boys",
                lambda: -sex_gap()[::-1],
                "This is girls minus boys. The boys are Stan's 2, which is Python's column 1.",
            ),
            *(
                Mistake(
                    "ends_subtracted",
                    functools.partial(ends_subtracted, order),
                    "You subtracted the ends of two intervals, which does not give the interval "
                    "of a difference. Subtract for each draw, and take the quantiles last.",
                )
                for order in (1, -1)
            ),
            *(
                Mistake(
                    "wrong_tails",
                    functools.partial(sex_gap, mass=mass),
                    f"This is the {mass:.0%} interval. A 90% interval leaves 5% in each tail.",
                )
                for mass in (0.8, 0.95)
            ),
        ],
    ),
    Sampler(
        "simulate_cough",
        reference=causal.simulate_cough,
        cases=worlds,
        features=cough_features,
        other_answers=[simulate_cough__other],
        hints=[
            "Follow the arrows. Which variable has no cause, and which needs both of the others?",
            "The first draw needs the size `n`. After that, give `rng.normal` an array of means, "
            "and it draws once for each person.",
        ],
        explanation="A graph is a recipe: draw each variable from its causes. Cough is drawn "
        "last, so it cannot affect FEV, yet it holds a great deal of information about it.",
        mistakes=[
            Mistake(name, functools.partial(wrong_cough, fault=name), message)
            for name, message in {
                "cough_from_mean_fev": "Your cough depends on the FEV *expected* from a person's "
                "smoking. Use the FEV that you drew for them, noise and all.",
                "arrow_from_fev_missing": "Your cough depends on smoking alone, so it is not a "
                "collider. It needs the arrow from FEV too.",
                "fev_added": "In your world strong lungs cause coughs. Subtract the FEV.",
                "cough_sd_of_one": "The noise in your cough has sd 1. It should be 0.5.",
                "variance_for_sd": "The noise in your cough has sd 0.25. `rng.normal` takes the "
                "sd, so 0.5 needs no squaring.",
            }.items()
        ],
    ),
    Choice(
        "exercise_adjustment_set",
        hints=[
            "Take the three other variables in turn. Which way do its two arrows point?",
            "Only a path that starts with an arrow *into* exercise is a back door.",
        ],
        explanation="Age is a confounder, so it goes in. Weight is a mediator and the premium is a "
        "collider, so they stay out, although both would help to predict blood pressure.",
        mistakes=[
            Mistake(
                "back_door_open",
                "a",
                "One variable is a cause of both exercise and blood pressure. Left out, it ties "
                "them together whatever exercise does.",
            ),
            Mistake(
                "mediator_adjusted",
                "c",
                "Exercise works partly by changing weight. Comparing people of the same weight "
                "hides that part of the total effect.",
            ),
            Mistake(
                "collider_adjusted",
                "d",
                "The premium depends on both, but as their *effect*. Holding it fixed creates an "
                "association between exercise and blood pressure.",
            ),
            Mistake(
                "everything_adjusted",
                "e",
                "Two of these are affected by exercise. Adjusting for one hides part of the "
                "effect, and adjusting for the other creates a false association.",
            ),
        ],
    ),
    Choice(
        "model_for_each_job",
        hints=[
            "LOO scores predictions for a child who is observed, not one who is changed. Whose "
            "question is that?",
            "Follow every path of arrows from smoking to FEV. Which does adjusting for height cut?",
        ],
        explanation="For prediction, use whatever is known and helps. For a total effect, the "
        "graph chooses the predictors, even when the resulting model predicts much worse.",
        mistakes=[
            Mistake(
                "loo_chooses_causes",
                "a",
                "LOO answers the clinic's question. It would also prefer the model with cough, "
                "which had the wrong sign. Where does height lie in the graph?",
            ),
            Mistake(
                "graph_limits_prediction",
                "b",
                "That reason applies to estimating an effect. The clinic changes nothing and only "
                "predicts, so any clue that it can measure is fair to use.",
            ),
            Mistake(
                "chosen_by_result",
                "d",
                "An interval that excludes 0 does not show that it is for the right quantity. The "
                "model with cough was very sure, and wrong.",
            ),
        ],
    ),
    StanProgram(
        "bill_depth_program",
        cases=birds,
        also=[{"/ sd(bill_length)": "/ (sd(bill_length) * sqrt(1 - 1.0 / N))"}],  # as NumPy's
        other_answers=[bill_depth_program__other],
        hints=[
            "Is Gentoo three times Adelie? And what bill length does x = 0 stand for?",
            "`alpha` needs an element for each species, picked out by the index. Standardising "
            "takes two steps, and `x` has had only one.",
        ],
        explanation="A category's code is a label, so it picks a parameter and multiplies nothing. "
        "And Normal(0, 1) suits an intercept only at the middle of the data.",
        mistakes=[
            Mistake(
                "one_intercept",
                {"vector[S] alpha": "real alpha", "alpha[species]": "alpha * to_vector(species)"},
                "There is still only one `alpha`, so the species cannot each have their own "
                "intercept. A species' code should pick a parameter, and not multiply one.",
            ),
            Mistake(
                "not_centred",
                {"(bill_length - mean(bill_length))": "bill_length"},
                "The intercepts are repaired, but `x` is not centred. Each `alpha` is then the "
                "depth of a bill of length 0, and its prior drags the slope towards 0.",
            ),
            Mistake(
                "not_scaled",
                {" / sd(bill_length)": ""},
                "`x` is centred, but it is now in millimetres. The prior on `beta` is for a "
                "predictor whose sd is 1.",
            ),
            Mistake(
                "index_also_multiplied",
                {"alpha[species]": "alpha[species] .* to_vector(species)"},
                "Each species has its own `alpha`, but it is still multiplied by the code. The "
                "code should only pick the intercept.",
            ),
        ],
    ),
    Value(
        "bill_slope_within_species",
        reference=bill_slope,
        compare=close(rtol=0.015),
        other_answers=[lambda: 0.196],
        hints=[
            "`course.stan.quick_fit(bill_depth_program, bills)` gives draws of `beta`, in sds of "
            "depth for each sd of length.",
            "Convert the slope as you did in `line_in_units`, with the sds of the measurements.",
        ],
        explanation="Within a species, longer bills are deeper. The overall slope is negative "
        "because Gentoos have long, shallow bills. Such a reversal is called Simpson's paradox.",
        mistakes=[
            Mistake(
                "left_in_sds",
                lambda: bill_slope(power=0),
                "This is `beta` itself, in sds of depth for each sd of length. Convert it.",
            ),
            Mistake(
                "sds_swapped",
                lambda: bill_slope(power=-1),
                "Your ratio of sds is upside down. The outcome is the depth.",
            ),
            Mistake(
                "length_left_in_sds",
                lambda: bill_slope() * data.load("penguins")["bill_length_mm"].std(),
                "This is millimetres of depth for each *sd* of length. Convert the length too.",
            ),
            Mistake(
                "species_ignored",
                lambda: bill_slope(by_species=False),
                "This is the slope of one line through all three species.",
            ),
            Mistake(
                "not_centred",
                lambda: bill_slope(centred=False),
                "This is the slope when `x` is not centred: the intercepts' prior has dragged it "
                "down. Finish repairing the program first.",
            ),
        ],
    ),
    Function(
        "coefficient_means",
        reference=linear.posterior_mean,
        cases=regressions,
        shortcuts=[linear.covariance],
        other_answers=[coefficient_means__other],
        steps=[
            Step("the data's precision", lambda X, y, sigma, s: X.T @ X / sigma**2),
            Step(
                "the posterior's precision",
                lambda X, y, sigma, s: np.linalg.inv(linear.covariance(X, sigma, s)),
            ),
        ],
        hints=[
            "P has a row and a column for each coefficient, so the size of I is the number of "
            "*columns* of `X`.",
            "Build P from its two terms. Then solve for m, with `X.T @ y / sigma**2` on the right.",
        ],
        explanation="The prior adds the same precision however many rows there are, while XᵀX "
        "grows with them. So with plenty of data the posterior mean is close to least squares.",
        mistakes=[
            Mistake(
                "prior_left_out",
                lambda X, y, sigma, s: linear.least_squares(X, y),
                "This is least squares. Add the prior's precision to the data's.",
            ),
            Mistake(
                "prior_added_everywhere",
                lambda X, y, sigma, s: np.linalg.solve(X.T @ X + (sigma / s) ** 2, X.T @ y),
                "You added 1 / s² to every element of the matrix. The priors are independent, so "
                "it belongs on the diagonal alone: that is what I is for.",
            ),
            Mistake(
                "sds_not_squared",
                lambda X, y, sigma, s: linear.posterior_mean(X, y, sigma**0.5, s**0.5),
                "You divided by the sds. A precision is one over the *variance*.",
            ),
            Mistake(
                "sigma_left_off_the_right",
                lambda X, y, sigma, s: linear.covariance(X, sigma, s) @ X.T @ y,
                "Your result is σ² times too large. Xᵀy is divided by σ², just as XᵀX is.",
            ),
            Mistake(
                "inverted_by_element",
                lambda X, y, sigma, s: (
                    1 / np.linalg.inv(linear.covariance(X, sigma, s)) @ X.T @ y / sigma**2
                ),
                "`1 / P` and `P**-1` invert each element, which is not the inverse of a matrix. "
                "Use `np.linalg.solve`.",
            ),
        ],
    ),
]
