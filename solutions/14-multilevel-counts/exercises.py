"""Lesson 14: exposure, overdispersion, varying intercepts and slopes, and a new group."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import optimize, stats

import course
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
from course import counts, data
from course.goals import slopes
from course.require import Array

LESSON = True


def regressions(rng: np.random.Generator) -> Iterator[Case]:
    for rows, columns in ((3, 2), (5, 1), (8, 3)):
        yield {
            "alpha": round(rng.uniform(0.3, 1.5), 2),
            "beta": rng.uniform(0.2, 0.8, columns).round(2) * (-1) ** np.arange(columns),
            "X": rng.uniform(-1, 2, (rows, columns)).round(1),
            "exposure": rng.choice(np.arange(2.0, 13), rows, replace=False),
        }


def counts_and_means(rng: np.random.Generator) -> Iterator[Case]:
    for size in (4, 9, 30):
        mu = rng.uniform(3, 30, size).round(1)
        yield {"y": 1 + counts.overdispersed_draws(mu, 1.5, rng), "mu": mu}


def means_and_phi(rng: np.random.Generator) -> Iterator[Case]:
    for low, phi in ((3, rng.uniform(0.3, 0.5)), (20, rng.uniform(3, 5))):
        mu = rng.uniform(low, 5 * low, 10_000).round(1)
        yield {"mu": mu, "phi": round(phi, 2), "rng": rng.spawn(1)[0]}


def count_data(rng: np.random.Generator) -> Iterator[Case]:
    for case in list(regressions(rng))[::2]:
        y = 1 + counts.overdispersed_draws(counts.expected(**case), 1, rng)
        sizes = {"N": len(y), "K": len(case["beta"]), "alpha_mean": rng.choice([-0.5, 0.5, 2])}
        yield sizes | {"X": case["X"], "exposure": case["exposure"], "y": y}


def trials(rng: np.random.Generator) -> Iterator[Case]:
    """The rows are shuffled, so that only `patient` says whose they are."""
    for patients in (3, 6):
        patient, visit = np.divmod(rng.permutation(3 * patients), 3)
        exposure = np.where(visit, 2.0, 8.0)
        yield {
            "N": len(patient),
            "J": patients,
            "patient": patient + 1,
            "trial": np.sign(visit),
            "exposure": exposure,
            "y": counts.overdispersed_draws(4 * exposure, 3, rng),
            "drug": np.arange(patients) % 2,
        }


def populations(rng: np.random.Generator) -> Iterator[Case]:
    """Most of the spread comes from the intercepts, the slopes, both, the means, the counting."""
    size = 8000
    for tau_a, tau_b, mean_sd, weeks in (
        (0.6, 0.1, 0.1, 26),
        (0.1, 0.5, 0.1, 52),
        (0.4, 0.4, 0.05, 40),
        (0.1, 0.1, 0.6, 12),
        (0.1, 0.1, 0.05, 2),
    ):
        stretch = rng.choice([0.3, 1.7], size)  # the two sds are far from known
        yield {
            "a_mean": rng.normal(rng.uniform(1.2, 1.6), mean_sd, size),
            "b_mean": rng.normal(rng.uniform(-0.7, -0.4), mean_sd, size),
            "tau_a": tau_a * stretch * rng.uniform(0.9, 1.1, size),
            "tau_b": tau_b * stretch * rng.uniform(0.9, 1.1, size),
            "weeks": weeks,
            "rng": rng.spawn(1)[0],
        }


def patient_features(draws: Array, case: Case) -> dict[str, Array]:
    typical = case["weeks"] * np.exp(case["a_mean"] + case["b_mean"])
    sd = np.sqrt(case["tau_a"] ** 2 + case["tau_b"] ** 2 + 1 / typical)
    distance = np.log((np.abs(draws) + 0.5) / typical) / sd
    return {"the counts": draws, "the log count's distance from its draw's mean, in sds": distance}


def ship_design(*factors: str) -> tuple[Any, Any]:
    """The ships with some service, and a column for each level but the first of each factor."""
    import pandas as pd

    ships = data.load("ships").query("service > 0")
    return ships, pd.get_dummies(ships[list(factors)].astype(str), drop_first=True, dtype=float)


def ship_ratios(
    exposure: Any = lambda months: months, *, periods: bool = True, alpha_mean: float = -6
) -> Array:
    """At the posterior's mode, which is within 1% of the medians and has no Monte Carlo error."""
    ships, columns = ship_design("type", "year", *(["period"] if periods else []))
    X, y = columns.to_numpy(), ships["incidents"].to_numpy()
    offset = np.log(exposure(ships["service"].to_numpy()))

    def loss(theta: Array) -> float:
        log_mu = offset + theta[0] + X @ theta[1:]
        prior = ((theta[0] - alpha_mean) / 1.5) ** 2 + theta[1:] @ theta[1:]
        return float(np.sum(np.exp(log_mu) - y * log_mu) + prior / 2)

    start = np.r_[np.log(y.sum() / np.exp(offset).sum()), np.zeros(X.shape[1])]
    beta = dict(zip(columns, optimize.minimize(loss, start).x[1:], strict=True))
    return np.asarray(np.exp([beta["year_70"], beta["type_B"]]))


# Right answers as students might write them.
def expected_counts__other(alpha: Any, beta: Any, X: Any, exposure: Any) -> Any:
    return [np.exp(np.log(t) + alpha + sum(x * beta)) for x, t in zip(X, exposure, strict=True)]


def overdispersed_counts__other(mu: Any, phi: Any, rng: np.random.Generator) -> Any:
    return stats.nbinom(phi, phi / (phi + mu)).rvs(random_state=rng)


def new_patient_counts__other(
    a_mean: Any, b_mean: Any, tau_a: Any, tau_b: Any, weeks: Any, rng: np.random.Generator
) -> Any:
    return list(rng.poisson(weeks * rng.lognormal(a_mean + b_mean, np.hypot(tau_a, tau_b))))


def ship_rate_ratios__other() -> Any:
    ships, X = ship_design("year", "type", "period")
    given = {"X": X.to_numpy(), "exposure": ships["service"], "y": ships["incidents"]}
    fit = course.stan.quick_fit("counts_poisson", given | {"N": len(X), "K": 8, "alpha_mean": -6})
    return tuple(np.exp(np.median(fit["beta"][:, [1, 3]], axis=0)))


negative_binomial_program__other = """
data { int N; int K; matrix[N, K] X; vector[N] exposure; array[N] int y; real alpha_mean; }
parameters { real<lower=0> phi; vector[K] beta; real alpha; }
transformed parameters { vector[N] mu = exposure .* exp(alpha + X * beta); }
model {
  target += normal_lpdf(alpha | alpha_mean, 1.5) + std_normal_lpdf(beta);
  target += lognormal_lpdf(phi | 1, 1.5);
  for (i in 1:N) y[i] ~ neg_binomial_2(mu[i], phi);
}
generated quantities {
  array[N] int y_rep;
  for (i in 1:N) y_rep[i] = neg_binomial_2_rng(mu[i], phi);
}
"""

varying_slopes_program__other = """
data {
  int N; int J; array[N] int patient; vector[N] trial; vector[N] exposure; array[N] int y;
  vector[J] drug;
}
parameters {
  vector[J] b; vector[J] a; real<lower=0> tau_b; real<lower=0> tau_a; vector[3] beta; real alpha;
}
model {
  alpha ~ normal(1, 1.5);
  beta ~ std_normal();
  tau_a ~ std_normal();
  tau_b ~ normal(0, 0.5);
  for (j in 1:J) {
    a[j] ~ normal(alpha + beta[1] * drug[j], tau_a);
    b[j] ~ normal(beta[2] + beta[3] * drug[j], tau_b);
  }
  for (i in 1:N) y[i] ~ poisson(exposure[i] * exp(a[patient[i]] + b[patient[i]] * trial[i]));
}
"""

LIKELIHOOD = "y ~ neg_binomial_2_log(log_mu, phi);"
SLOPE_PRIOR = "b ~ normal(beta[2] + beta[3] * drug, tau_b);"
SLOPE_TERM = "b[patient] .* trial"

EXERCISES = [
    Function(
        "expected_counts",
        reference=counts.expected,
        cases=regressions,
        other_answers=[expected_counts__other],
        steps=[
            Step("each row's log rate", lambda alpha, beta, X, t: alpha + X @ beta),
            Step("each row's rate", lambda alpha, beta, X, t: np.exp(alpha + X @ beta)),
        ],
        hints=[
            "The linear model gives the log of a rate. Go from there to a rate, then to a count.",
            "`X @ beta` adds up coefficient times predictor for every row at once.",
        ],
        explanation="Twice the exposure gives twice the count, and each predictor multiplies the "
        "rate by a factor of its own. No choice of coefficients can make a mean negative.",
        mistakes=[
            Mistake(
                "exposure_left_out",
                lambda alpha, beta, X, t: np.exp(alpha + X @ beta),
                "These are rates, for one unit of exposure. A longer watch sees more events.",
            ),
            Mistake(
                "exposure_not_logged",
                lambda alpha, beta, X, t: np.exp(t + alpha + X @ beta),
                "You added the exposure itself to the log rate. On that scale it needs a log too.",
            ),
            Mistake(
                "divided_by_exposure",
                lambda alpha, beta, X, t: np.exp(alpha + X @ beta) / t,
                "Dividing by the exposure turns a count into a rate. Here you go the other way.",
            ),
            Mistake(
                "left_on_the_log_scale",
                lambda alpha, beta, X, t: np.log(t) + alpha + X @ beta,
                "This is log μ, as `poisson_log` would take it. Return μ itself.",
            ),
        ],
    ),
    Function(
        "count_dispersion",
        reference=counts.dispersion,
        cases=counts_and_means,
        other_answers=[lambda y, mu: stats.chisquare(y, mu, sum_check=False).statistic / len(y)],
        steps=[
            Step("each squared distance", lambda y, mu: (y - mu) ** 2),
            Step("each squared distance over its variance", lambda y, mu: (y - mu) ** 2 / mu),
        ],
        hints=[
            "Each count has its own mean. What is the variance of a Poisson count with that mean?",
            "Make one ratio for each count, and only then take the average.",
        ],
        explanation="If the model is right, each squared distance is on average its variance, so "
        "each ratio averages 1. A dispersion of 4 means counts that stray twice as far as allowed.",
        mistakes=[
            Mistake(
                "one_mean_for_all",
                lambda y, mu: y.var() / y.mean(),
                "This measures every count from the overall mean, so it takes differences that "
                "the predictors explain for overdispersion. Use each count's own `mu`.",
            ),
            Mistake(
                "averaged_before_dividing",
                lambda y, mu: np.mean((y - mu) ** 2) / mu.mean(),
                "You averaged and then divided, so the large counts dominate. Divide each squared "
                "distance by its own variance first.",
            ),
            Mistake(
                "mean_taken_for_sd",
                lambda y, mu: np.mean(((y - mu) / mu) ** 2),
                "You divided by μ². A Poisson count's *variance* is μ, and its sd is √μ.",
            ),
            Mistake(
                "variance_of_the_data",
                lambda y, mu: np.mean((y - mu) ** 2) / y.var(),
                "You divided by the variance of the data. Use the variance that the *model* gives "
                "each count, which for a Poisson count is its mean.",
            ),
            Mistake(
                "summed",
                lambda y, mu: np.sum((y - mu) ** 2 / mu),
                "This is the sum of the ratios, which grows with the data. Return their average.",
            ),
        ],
    ),
    Sampler(
        "overdispersed_counts",
        reference=counts.overdispersed_draws,
        cases=means_and_phi,
        features=lambda draws, case: {"the counts": draws, "count / mu": draws / case["mu"]},
        other_answers=[overdispersed_counts__other],
        hints=[
            "Follow the model in order: a multiplier for each count, then the count.",
            "`rng.gamma(shape, scale, size)` takes a scale, which is one over the rate. Without "
            "`size`, it gives a single number.",
        ],
        explanation="A negative binomial count is a Poisson count whose mean is itself uncertain. "
        "The multipliers have sd 1 / √φ, which no amount of counting averages away.",
        mistakes=[
            Mistake(
                "rate_for_scale",
                lambda mu, phi, rng: rng.poisson(mu * rng.gamma(phi, phi, len(mu))),
                "Your multipliers average φ², and should average 1. NumPy's gamma takes a scale, "
                "not a rate.",
            ),
            Mistake(
                "phi_upside_down",
                lambda mu, phi, rng: counts.overdispersed_draws(mu, 1 / phi, rng),
                "Your variance is μ + μ²φ. Here a large φ should mean *little* extra scatter.",
            ),
            Mistake(
                "plain_poisson",
                lambda mu, phi, rng: rng.poisson(mu),
                "These are plain Poisson counts. Each needs a random multiplier on its mean.",
            ),
            Mistake(
                "no_counting_noise",
                lambda mu, phi, rng: mu * rng.gamma(phi, 1 / phi, len(mu)),
                "These are not whole numbers. The multiplier belongs on the mean, and the Poisson "
                "draw comes last.",
            ),
        ],
    ),
    StanProgram(
        "negative_binomial_program",
        cases=count_data,
        quantities=["y_rep"],
        weights={"alpha": 0, "beta": 0},
        other_answers=[negative_binomial_program__other],
        hints=[
            "Start from the Poisson program. Its linear model and its offset stay as they are.",
            "`phi` needs a declaration with a bound, and a prior. Then two lines name the "
            "distribution of a count: the likelihood, and the one that draws `y_rep`.",
        ],
        explanation="One more parameter frees the variance from the mean. The multipliers are "
        "integrated out, so Stan samples only φ, however many rows there are.",
        mistakes=[
            Mistake(
                "offset_left_out",
                {"log(exposure) + ": ""},
                "The exposure is missing, so a long watch expects no more events than a short one.",
            ),
            Mistake(
                "offset_not_logged",
                {"log(exposure)": "exposure"},
                "The exposure is added to a *log* rate, so it needs a log too.",
            ),
            Mistake(
                "phi_without_prior",
                {"phi ~ lognormal(1, 1.5);": ""},
                "`phi` has no prior. The likelihood levels off at the Poisson's as φ grows, so "
                "with a flat prior the posterior has no finite area.",
            ),
            Mistake(
                "phi_upside_down",
                {"(log_mu, phi);\n}\ngen": "(log_mu, 1 / phi);\n}\ngen"},
                "Your likelihood has the variance μ + μ²φ. Stan takes φ itself.",
            ),
            Mistake(
                "still_poisson",
                {LIKELIHOOD: "y ~ poisson_log(log_mu);"},
                "The likelihood is still Poisson, so the data say nothing about `phi`.",
            ),
            Mistake(
                "poisson_replicates",
                {"neg_binomial_2_log_rng(log_mu, phi)": "poisson_log_rng(log_mu)"},
                "The fit is right, but `y_rep` is still Poisson. A predictive check would then "
                "reject a model that you did not fit.",
            ),
        ],
    ),
    StanProgram(
        "varying_slopes_program",
        cases=trials,
        weights={"alpha": 0, "beta": 0, "tau_a": 0, "a": 0},
        other_answers=[varying_slopes_program__other],
        hints=[
            "Treat `b` as the program treats `a`: one for each patient, a population with a mean "
            "and an sd, and a look-up for each row.",
            "`beta[2]` and `beta[3]` move out of the linear model, into the mean of `b`.",
            "A row's slope counts only in the trial, so multiply it by `trial`, using `.*`.",
        ],
        explanation="The counts inform each patient's slope, and the slopes inform β₃. The drug "
        "was given to patients, and it is now judged against how much patients differ.",
        mistakes=[
            Mistake(
                "slope_without_predictor",
                {SLOPE_TERM: "b[patient]"},
                "`b` is added to every row, baseline included, so it is a second intercept. A "
                "slope multiplies its predictor.",
            ),
            Mistake(
                "slopes_unused",
                {SLOPE_TERM: "(beta[2] + beta[3] * drug[patient]) .* trial"},
                "The counts still use one slope for each arm, so they never reach `b`.",
            ),
            Mistake(
                "mean_slope_counted_twice",
                {SLOPE_TERM: "(b[patient] + beta[2] + beta[3] * drug[patient]) .* trial"},
                "The arm's mean slope is counted twice: in the mean of `b`, and again in the "
                "linear model. `b` is the patient's whole slope.",
            ),
            Mistake(
                "slopes_as_departures",
                {
                    SLOPE_PRIOR: "b ~ normal(0, tau_b);",
                    SLOPE_TERM: "(b[patient] + beta[2] + beta[3] * drug[patient]) .* trial",
                },
                "This is the same model, but your `b` is a patient's *departure* from the arm's "
                "slope. The task's `b` is the whole slope: move the arm's into its mean.",
                credit=0.75,
            ),
            Mistake(
                "slopes_without_population",
                {SLOPE_PRIOR: ""},
                "`b` has no population, so the slopes are not pooled and the data never reach β₃.",
            ),
            Mistake(
                "one_spread_for_both",
                {"drug, tau_b)": "drug, tau_a)"},
                "The slopes have the intercepts' sd, `tau_a`. They need their own.",
            ),
            Mistake(
                "drug_left_out",
                {SLOPE_PRIOR: "b ~ normal(beta[2], tau_b);"},
                "Both arms' slopes have the same mean, so the model has no effect of the drug.",
            ),
        ],
    ),
    Choice(
        "sharper_trial",
        hints=[
            "Suppose that you knew all 59 slopes exactly. Would you then know β₃?",
            "β₃ is a difference between the means of 28 and of 31 slopes, each with sd about 0.5. "
            "Work out its standard error, and compare that with the posterior sd.",
        ],
        explanation="Even with every slope known, the sd would be 0.5 × √(1/28 + 1/31) = 0.13, "
        "against 0.15 now. The sample size that counts is the number of patients.",
        mistakes=[
            Mistake(
                "longer_follow_up",
                "a",
                "That measures each slope better, but most of the uncertainty comes from real "
                "differences between the slopes, which stay.",
            ),
            Mistake(
                "more_rows",
                "b",
                "That gives more rows, but the same seizures in the same time. For a Poisson "
                "rate, only the total count and the total exposure matter.",
            ),
            Mistake(
                "seizures_as_sample_size",
                "d",
                "That would be true if τ_b were 0. When slopes vary, another seizure from the "
                "same patient says less about the population than one from a new patient.",
            ),
        ],
    ),
    Sampler(
        "new_patient_counts",
        reference=counts.new_group_counts,
        cases=populations,
        features=patient_features,
        other_answers=[new_patient_counts__other],
        hints=[
            "Each posterior draw is one possible population. Draw one patient from each: an "
            "intercept and a slope.",
            "In the trial the predictor is 1, so the log rate is the intercept plus the slope. "
            "Turn that into an expected count, and draw the count.",
        ],
        explanation="The forecast has three layers: what the population is like, which of its "
        "members walks in, and how their weeks happen to go. Here the second is much the largest.",
        mistakes=[
            Mistake(
                "typical_patient",
                lambda a, b, tau_a, tau_b, t, rng: rng.poisson(t * np.exp(a + b)),
                "Every one of your patients is exactly typical. A new patient has an intercept "
                "and a slope of their own, drawn from the population.",
            ),
            Mistake(
                "slope_not_drawn",
                lambda a, b, tau_a, tau_b, t, rng: rng.poisson(t * rng.lognormal(a + b, tau_a)),
                "Your patients have their own intercepts, but all have the mean slope.",
            ),
            Mistake(
                "sds_added",
                lambda a, b, tau_a, tau_b, t, rng: rng.poisson(
                    t * rng.lognormal(a + b, tau_a + tau_b)
                ),
                "Your log rates have sd τ_a + τ_b. The intercept and the slope are independent, "
                "so it is their *variances* that add.",
            ),
            Mistake(
                "baseline_forecast",
                lambda a, b, tau_a, tau_b, t, rng: rng.poisson(t * rng.lognormal(a, tau_a)),
                "This is a count at baseline. In the trial, the patient's slope applies too.",
            ),
            Mistake(
                "no_counting_noise",
                lambda a, b, tau_a, tau_b, t, rng: t * rng.lognormal(a + b, np.hypot(tau_a, tau_b)),
                "These are expected counts, and not whole numbers. Draw a count from each.",
            ),
            Mistake(
                "exposure_left_out",
                lambda a, b, tau_a, tau_b, t, rng: counts.new_group_counts(
                    a, b, tau_a, tau_b, 1, rng
                ),
                "These are counts for one week. The exposure is `weeks`.",
            ),
        ],
    ),
    Challenge(
        "slope_spread_prior",
        goal=slopes.BELIEVABLE,
        hints=[
            "Doubling is 0.69 on the log scale. For about one patient in six to be that far out, "
            "the spread must be about 0.5. Start with a median somewhat below that.",
            "The sd of the log stretches both tails. Too little rules out a small spread, and too "
            "much makes tenfold changes common.",
        ],
        explanation="A spread on the log scale is a claim about factors. The vague prior that you "
        "started from expects one patient in three to be tenfold from the typical change.",
        mistakes=[
            Mistake(
                "too_sure",
                {"median": 0.5, "log_sd": 0.1},
                "This prior all but rules out that patients are much alike. Give it room below.",
            ),
            Mistake(
                "tail_too_long",
                {"median": 0.3, "log_sd": 1.3},
                "The long upper tail makes tenfold differences too common. Narrow the prior.",
            ),
            Mistake(
                "patients_too_alike",
                {"median": 0.1, "log_sd": 0.5},
                "This prior expects too few twofold differences. Move it towards larger spreads.",
            ),
        ],
    ),
    Choice(
        "slope_spread_meaning",
        hints=[
            "Read the line of the model that has τ_b in it. Whose slopes does it describe?",
            "Could τ_b be above 0 in a trial where both arms took the placebo?",
        ],
        explanation="A slope is all that changed for a patient, with the drug or without. A sign "
        "that the *response* varies would be a wider spread on progabide than on the placebo. The "
        "first plot hints at one, and a τ_b for each arm would let you ask.",
        mistakes=[
            Mistake(
                "change_taken_for_response",
                "b",
                "It may, but τ_b cannot show that. Patients on the placebo changed by different "
                "factors too, so τ_b could be large if the drug did the same for everyone.",
            ),
            Mistake(
                "slopes_taken_for_intercepts",
                "c",
                "They did, but that is τ_a. An intercept cancels out of a patient's change.",
            ),
            Mistake(
                "spread_taken_for_uncertainty",
                "d",
                "τ_b is how much patients differ, and would stay with a million of them. The "
                "uncertainty of the average effect is the posterior sd of β₃.",
            ),
        ],
    ),
    Value(
        "ship_rate_ratios",
        reference=ship_ratios,
        compare=close(rtol=0.03, atol=0),
        other_answers=[ship_rate_ratios__other, lambda: (2.18, 0.59)],
        steps=[Step("the two coefficients", lambda: np.log(ship_ratios()))],
        hints=[
            "Look at your table of indicators. If it has six columns, `year` and `period` are "
            "still numbers.",
            "The data need the same keys as `regression_data`. Which column says how long each "
            "row's ships were at risk?",
            "The columns of `fit['beta']` are in the order of those of `X`. Each is a *log* ratio.",
        ],
        explanation="For one type and period, the newer ships had over twice the rate. Type B had "
        "the most incidents by far, yet about 0.6 times the rate of type A: it also had by far the "
        "most service. Before you quote intervals for these, check the dispersion.",
        mistakes=[
            Mistake(
                "exposure_left_out",
                lambda: ship_ratios(np.ones_like),
                "These compare counts, and type B has many incidents because it has many months "
                "of service. Give the program that exposure.",
            ),
            Mistake(
                "exposure_logged_twice",
                lambda: ship_ratios(np.log),
                "You passed the log of the service. The program takes the log itself.",
            ),
            Mistake(
                "left_on_the_log_scale",
                lambda: np.log(ship_ratios()),
                "These are the coefficients. A rate ratio is the exponential of one.",
            ),
            Mistake(
                "period_left_out",
                lambda: ship_ratios(periods=False),
                "The period is missing. Newer ships served mostly in the later one, so its "
                "higher rate is being put down to them.",
            ),
            Mistake(
                "prior_of_the_seizures",
                lambda: ship_ratios(alpha_mean=1),
                "These are the ratios with `alpha_mean` still at 1, which expects three incidents "
                "a month. That pulls the intercept up, and the coefficients down to make up.",
            ),
            Mistake(
                "order_swapped",
                lambda: ship_ratios()[::-1],
                "Both ratios are right, but the year's should come first.",
                credit=0.75,
            ),
        ],
    ),
]
