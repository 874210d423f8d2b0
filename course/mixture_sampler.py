"""MCMC for a normal mixture, in NumPy alone, at a cost that depends only on n and K.

Gibbs steps draw a label for each observation, and then the parameters given those labels (Gelman
et al., Bayesian Data Analysis, chapter 22). They creep where components overlap, so each is
followed by a Metropolis-Hastings jump with the labels summed out.

A point is a row of K − 1 log odds of the weights, the K means, and the log of each variance.
All chains move together, a row each.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from course import require
from course.require import Array

CHAINS = 4
TRIALS, TRIAL_STEPS = 6, 25  # for each chain, in the search for the highest peak
WARMUP = (100, 100, 200)  # the jumps are tuned after each of these stretches


@dataclass(frozen=True)
class Priors:
    alpha: float  # the Dirichlet's concentration
    mu: tuple[float, float]  # a normal's mean and sd
    variance: tuple[float, float]  # an inverse gamma's shape and scale

    def __post_init__(self) -> None:
        if (np.shape(self.alpha), np.shape(self.mu), np.shape(self.variance)) != ((), (2,), (2,)):
            raise ValueError(
                "The components share their priors: alpha_prior is one number, mu_prior is "
                "(mean, sd), and variance_prior is (shape, scale)."
            )
        require.positive("alpha_prior", self.alpha)
        require.positive("The sd in mu_prior", require.finite("mu_prior", self.mu)[1])
        require.positive("variance_prior", self.variance)

    def rescaled(self, centre: float, scale: float) -> "Priors":
        """The same beliefs, for the data (y − centre) / scale."""
        (mean, sd), (a, b) = self.mu, self.variance
        return Priors(self.alpha, ((mean - centre) / scale, sd / scale), (a, b / scale**2))

    def __str__(self) -> str:
        (mean, sd), (a, b) = self.mu, self.variance
        return (
            f"alpha ~ Dirichlet({self.alpha:g}), mu ~ Normal({mean:g}, {sd:g}), "
            f"sigma² ~ InvGamma({a:g}, {b:g})"
        )


@dataclass(frozen=True)
class Sampler:
    y: Array
    K: int
    shared_sigma: bool
    priors: Priors
    rng: np.random.Generator

    def run(self, draws: int) -> Array:
        """Points from the posterior, indexed [chain, draw, coordinate]."""
        chains = self.walk(self.best_starts(), WARMUP[0])
        for steps in (*WARMUP[1:], draws):
            chains = self.walk(chains[:, -1], steps, Proposal(np.concatenate(chains)))
        return chains

    def pack(self, weights: Array, mu: Array, variance: Array) -> Array:
        """Points from parameters, with the components in order of their means."""
        rows, order = np.arange(len(mu))[:, None], mu.argsort(axis=1)
        log_weights = np.log(weights[rows, order])
        log_variance = np.log(variance if self.shared_sigma else variance[rows, order])
        return np.hstack([log_weights[:, 1:] - log_weights[:, :1], mu[rows, order], log_variance])

    def unpack(self, points: Array) -> tuple[Array, Array, Array]:
        """alpha, mu and sigma², with the components on the last axis."""
        log_odds, mu = points[..., : self.K - 1], points[..., self.K - 1 : 2 * self.K - 1]
        alpha = softmax(np.concatenate([np.zeros_like(mu[..., :1]), log_odds], axis=-1), axis=-1)
        return alpha, mu, np.exp(points[..., 2 * self.K - 1 :])

    def evaluate(self, points: Array) -> tuple[Array, Array]:
        """Each point's log posterior, and its memberships, indexed [chain, k, observation]."""
        alpha, mu, variance = self.unpack(points)
        terms = (self.y - mu[..., None]) ** 2 * (-0.5 / variance[..., None])
        terms += np.log(alpha / np.sqrt(variance))[..., None]
        largest = terms.max(axis=1, keepdims=True)
        heights = np.exp(terms - largest)
        total = heights.sum(axis=1, keepdims=True)
        log_likelihood = (largest + np.log(total)).sum(axis=(1, 2))

        (mean, sd), (a, b) = self.priors.mu, self.priors.variance
        log_prior = (  # with the Jacobians of the log odds and the log variances
            (self.priors.alpha * np.log(alpha) - ((mu - mean) / sd) ** 2 / 2).sum(axis=1)
            - (a * np.log(variance) + b / variance).sum(axis=1)
        )
        in_order = (mu[:, :-1] <= mu[:, 1:]).all(axis=1)
        return np.where(in_order, log_prior + log_likelihood, -np.inf), heights / total

    def gibbs(self, points: Array, memberships: Array) -> Array:
        """Draw the labels, and then each parameter from its conjugate posterior."""
        (mean, sd), (a, b) = self.priors.mu, self.priors.variance
        left = self.rng.random((len(points), len(self.y)))
        labels = np.zeros(left.shape, dtype=int)
        for k in range(self.K - 1):
            left -= memberships[:, k]
            labels += left > 0
        member = (labels[:, None] == np.arange(self.K)[:, None]).astype(float)
        counts = member.sum(axis=2)
        weights = self.rng.gamma(self.priors.alpha + counts) + 1e-300  # never quite zero

        variance = np.exp(points[:, 2 * self.K - 1 :])
        precision = 1 / sd**2 + counts / variance
        centre = (mean / sd**2 + np.einsum("ckn,n->ck", member, self.y) / variance) / precision
        mu = centre + self.rng.normal(size=centre.shape) / np.sqrt(precision)

        squares = np.einsum("ckn,ckn->ck", member, (self.y - mu[..., None]) ** 2)
        if self.shared_sigma:
            counts, squares = counts.sum(axis=1)[:, None], squares.sum(axis=1)[:, None]
        variance = (b + squares / 2) / (self.rng.gamma(a + counts / 2) + 1e-100)
        return self.pack(weights, mu, variance)

    def walk(self, points: Array, steps: int, proposal: "Proposal | None" = None) -> Array:
        """Carry each chain on. Without a proposal, there are only Gibbs steps."""
        chains = np.empty((len(points), steps, points.shape[1]))
        for step in range(steps):
            height, memberships = self.evaluate(points)
            if proposal:
                offered = proposal.draw(len(points), self.rng)
                with np.errstate(all="ignore"):  # a wild offer scores NaN, and is turned down
                    new_height, new_memberships = self.evaluate(offered)
                log_ratio = new_height - height
                log_ratio += proposal.log_density(points) - proposal.log_density(offered)
                jumps = np.log(self.rng.random(len(points))) < log_ratio
                points = np.where(jumps[:, None], offered, points)
                memberships[jumps] = new_memberships[jumps]
            chains[:, step] = points = self.gibbs(points, memberships)
        return chains

    def best_starts(self) -> Array:
        """Where the best of many short trials end, since a chain can stick on a low peak."""
        starts = (np.vstack([self.spread_out() for _ in range(CHAINS)]) for _ in range(TRIALS))
        ends = [self.walk(points, TRIAL_STEPS)[:, -1] for points in starts]
        heights = np.concatenate([self.evaluate(points)[0] for points in ends])
        return np.concatenate(ends)[heights.argsort()[-CHAINS:]]

    def spread_out(self) -> Array:
        """A point whose means are observations, each likely to be far from the ones before."""
        mu, gaps = np.empty(self.K), np.ones(len(self.y))
        for k in range(self.K):
            mu[k] = self.rng.choice(self.y, p=gaps / gaps.sum())
            gaps = ((self.y - mu[: k + 1, None]) ** 2).min(axis=0)
        variance = np.full((1, 1 if self.shared_sigma else self.K), gaps.mean())
        return self.pack(np.ones((1, self.K)), mu[None], variance)


class Proposal:
    """A Student's t distribution with the centre and covariance of some points."""

    FREEDOM = 6

    def __init__(self, points: Array) -> None:
        self.centre = points.mean(axis=0)
        self.root = np.linalg.qr(points - self.centre, mode="r") / np.sqrt(len(points))
        self.inverse = np.linalg.inv(self.root)

    def draw(self, size: int, rng: np.random.Generator) -> Array:
        normal = rng.normal(size=(size, len(self.centre))) @ self.root
        stretch = np.sqrt(self.FREEDOM / rng.chisquare(self.FREEDOM, (size, 1)))
        return np.asarray(self.centre + normal * stretch)

    def log_density(self, points: Array) -> Array:
        """Up to a constant."""
        squares = (((points - self.centre) @ self.inverse) ** 2).sum(axis=1)
        return np.asarray(-(self.FREEDOM + len(self.centre)) / 2 * np.log1p(squares / self.FREEDOM))
