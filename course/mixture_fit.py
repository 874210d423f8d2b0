"""Fitting a normal mixture to data in any units. Call it as `course.mixture.fit`."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from course import require
from course.fit import Fit
from course.mixture_sampler import Priors, Sampler
from course.require import Array


@dataclass(frozen=True, repr=False)
class MixtureFit(Fit):
    priors: Priors = field(kw_only=True)

    def __repr__(self) -> str:
        return f"{super().__repr__()}\nPriors: {self.priors}"


def default_priors(y: Array) -> Priors:
    """Weak priors that move and stretch with the data.

    A mean may lie anywhere in the data's range. The prior on sigma² counts as one observation,
    whose distance from its mean is half the width of the tightest √m of the m different values.
    That is too little to widen a narrow component, yet it keeps one from shrinking onto a tie.
    """
    values = np.unique(y)
    run = math.isqrt(len(values))
    distance = np.min(values[run:] - values[:-run]) / 2
    return Priors(1, ((y.min() + y.max()) / 2, np.ptp(y)), (0.5, distance**2 / 2))


def fit(
    y: ArrayLike,
    K: int,
    *,
    seed: int = 1,
    shared_sigma: bool = True,
    alpha_prior: float | None = None,
    mu_prior: tuple[float, float] | None = None,
    variance_prior: tuple[float, float] | None = None,
    draws: int = 1000,
) -> MixtureFit:
    """Draws of `alpha`, `mu` and `sigma` for K components, in the units of y, by increasing mean.

    alpha ~ Dirichlet(alpha_prior), mu ~ Normal(*mu_prior), sigma² ~ InvGamma(*variance_prior).
    A prior that is not given follows the data; print the fit to see it. With `shared_sigma=False`,
    each component has its own sigma. There are four chains, each of `draws` draws.
    """
    y = np.sort(require.vector("y", y))
    require.positive("Each of K and draws", [K, draws])
    K, draws = require.whole("K", K), require.whole("draws", draws)
    if len(np.unique(y)) <= K:
        raise ValueError(f"K = {K} needs more than {K} different values, but y has {len(set(y))}.")
    default = default_priors(y)
    priors = Priors(
        default.alpha if alpha_prior is None else alpha_prior,
        default.mu if mu_prior is None else mu_prior,
        default.variance if variance_prior is None else variance_prior,
    )

    # The sampler works on standardised data, so the units cannot matter to it.
    centre, scale = y.mean(), y.std()
    rng = np.random.default_rng(seed)
    sampler = Sampler((y - centre) / scale, K, shared_sigma, priors.rescaled(centre, scale), rng)
    alpha, mu, variance = sampler.unpack(sampler.run(draws))
    sigma = scale * np.sqrt(variance[..., 0] if shared_sigma else variance)

    chains = {"alpha": alpha, "mu": centre + scale * mu, "sigma": sigma}
    result = MixtureFit(chains, divergent=np.zeros(alpha.shape[:2]), priors=priors)
    result.warn("The data may not hold K separate groups: try another K, or more draws.")
    return result
