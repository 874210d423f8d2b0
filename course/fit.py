"""Posterior draws in one form, whichever sampler made them, and whether to trust them."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from course import draws
from course.require import Array

if TYPE_CHECKING:
    from cmdstanpy import CmdStanMCMC

# The limits that Vehtari et al. (2021) advise.
RHAT_LIMIT = 1.01
ESS_PER_CHAIN = 100


class FitWarning(UserWarning):
    """The draws may not describe the posterior."""


@dataclass(frozen=True, repr=False)
class Fit:
    chains: dict[str, Array]  # each variable's draws, indexed [chain, draw, ...]
    divergent: Array  # 1 for each draw that diverged, indexed [chain, draw]
    parameters: tuple[str, ...] = ()  # the variables to diagnose, if not all of them

    def __getitem__(self, name: str) -> Array:
        """A variable's draws with the chains joined, indexed [draw, ...]."""
        if name not in self.chains:
            raise KeyError(f"This fit has no variable {name!r}, only {', '.join(self.chains)}.")
        return np.concatenate(self.chains[name])

    @property
    def divergences(self) -> int:
        return int(self.divergent.sum())

    def columns(self, *names: str) -> dict[str, Array]:
        """Draws indexed [chain, draw] for each element, such as "mu[1]", of the named variables."""
        columns = {}
        for name in names or self.chains:
            for index in np.ndindex(self[name].shape[1:]):
                label = f"{name}[{','.join(str(i + 1) for i in index)}]" if index else name
                columns[label] = self.chains[name][:, :, *index]
        return columns

    @cached_property
    def problems(self) -> list[str]:
        """Each reason to distrust the draws. A sound fit has none."""
        varying = {
            label: chains
            for label, chains in self.columns(*self.parameters).items()
            if np.isfinite(chains).all() and draws.can_diagnose(chains)
        }
        if not varying:
            return ["the chains never moved, or are too short to judge"]
        rhat, disputed = max((draws.rhat(chains), label) for label, chains in varying.items())
        ess, slowest = min((draws.ess(chains), label) for label, chains in varying.items())
        enough = ESS_PER_CHAIN * len(self.divergent)
        problems = []
        if rhat > RHAT_LIMIT:
            problems.append(f"R-hat of {disputed} is {rhat:.3f} (above {RHAT_LIMIT})")
        if ess < enough:
            problems.append(f"ESS of {slowest} is {int(ess)} (below {enough})")
        if self.divergences:
            problems.append(f"{self.divergences} of {self.divergent.size} draws diverged")
        return problems

    @property
    def _verdict(self) -> str:
        return f"Do not rely on this fit yet: {'; '.join(self.problems)}." if self.problems else ""

    def warn(self, advice: str) -> None:
        """Give a `FitWarning` if there are problems, each time, and with no file's path in it."""
        if self.problems:
            warnings.warn_explicit(f"{self._verdict} {advice}", FitWarning, "<fit>", 1)

    def __repr__(self) -> str:
        chains, length = self.divergent.shape
        size = f"{chains} chains of {length} draws, {self.divergences} divergences"
        return f"<Fit of {', '.join(self.chains)}: {size}>\n{self._verdict}".strip()

    @classmethod
    def from_cmdstan(cls, fit: "CmdStanMCMC") -> "Fit":
        variables = fit.stan_variables().items()
        chains = {name: np.array(np.split(values, fit.chains)) for name, values in variables}
        return cls(chains, fit.method_variables()["divergent__"].T)
