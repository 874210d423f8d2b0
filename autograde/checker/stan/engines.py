"""Evaluating a Stan program at chosen points: with stanli, or with CmdStan where it must be."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from course import stan
from course.require import Array
from course.stan.layout import without_comments
from course.stan.source import NeedsCompiler, StanError, interpret

Point = dict[str, Any]  # a value for each parameter
WRONG_SIZE = "The parameter {} has size {}, but should have size {}."


class Interpreted:
    def __init__(self, text: str, data: Mapping[str, Any]) -> None:
        self.text, self.model = text, interpret(text, data)

    @property
    def sizes(self) -> dict[str, int]:
        """How many numbers each parameter holds."""
        return dict(Counter(name.split("[")[0] for name in self.model.constrained_names))

    @property
    def parameters(self) -> list[str]:
        return list(self.sizes)

    def log_density(self, point: Point) -> float | None:
        """With Stan's own Jacobian. None outside the declared bounds, NaN if the model fails."""
        try:
            return float(self.model.log_prob_grad(self.model.unconstrain(point))[0])
        except RuntimeError:
            return np.nan
        except ValueError as error:
            if size := re.search(r"(\w+) needs (\d+) starting values, got (\d+)", str(error)):
                raise StanError(WRONG_SIZE.format(*size.groups())) from None
            return None

    def failure(self, point: Point) -> str:
        """Stan's reason why the density is not finite here. Only its sampler gives one."""
        try:
            self._stay_at(self.model.unconstrain(point), 1, 1)
        except ValueError as error:
            return re.sub(r"stanli init: |starting value for ", "", str(error))
        except RuntimeError as error:
            return str(error).partition("first error: ")[2]
        return ""

    def _stay_at(self, unconstrained: Array, draws: int, seed: int) -> Any:
        """Chains that cannot move, which leaves only the generated quantities random."""
        chains = 1 if draws % 2 else 2  # stanli runs them side by side
        still = {"warmup": 0, "adapt_engaged": False, "step_size": 1e-14, "max_depth": 1}
        return self.model.sample(
            chains=chains,
            inits=unconstrained,
            samples=draws // chains,
            seed=seed,
            refresh=0,
            **still,
        )

    def generate(self, point: Point, names: Sequence[str], draws: int, seed: int) -> Point:
        fit = self._stay_at(self.model.unconstrain(point), draws, seed)
        code = without_comments(self.text)
        for name in names:
            if name not in fit.variables and re.search(
                rf"generated\s+quantities.*\b{name}\b", code, re.S
            ):
                raise NeedsCompiler(f"stanli could not compute {name}")
        return {name: fit[name] for name in names if name in fit.variables}

    def typical_points(self, count: int, rng: np.random.Generator) -> list[Point]:
        """Points scattered around the posterior, where a right program cannot underflow."""
        seed = int(rng.integers(2**31))
        fit = self.model.sample(chains=1, warmup=40, samples=1, max_depth=5, seed=seed, refresh=0)
        centre = self.model.unconstrain({name: fit[name][0] for name in self.parameters})
        fits = [self._stay_at(rng.normal(centre, 0.3), 1, seed) for _ in range(count)]
        return [{name: fit[name][0] for name in self.parameters} for fit in fits]


class Compiled:
    def __init__(self, text: str, data: Mapping[str, Any]) -> None:
        self.model, self.data, self.said = stan.model(text), data, ""

    def log_density(self, point: Point) -> float | None:
        with _captured_log() as log:
            try:
                return float(self.model.log_prob(point, self.data, sig_figs=17)["lp__"].iloc[0])
            except RuntimeError:
                said = log[-1].partition("stderr:")[2].strip()
        if "processing stage=" in said:  # data or parameters of other names or sizes
            raise StanError(said)
        self.said = said.rpartition("Exception: ")[2]
        return None if "cannot unconstrain" in said else np.nan

    def failure(self, point: Point) -> str:
        self.said = ""
        self.log_density(point)
        return self.said

    def generate(self, point: Point, names: Sequence[str], draws: int, seed: int) -> Point:
        try:
            with _captured_log():
                fit = self.model.sample(
                    self.data,
                    chains=1,
                    iter_sampling=draws,
                    seed=seed,
                    sig_figs=17,
                    inits=point,
                    fixed_param=True,
                    show_progress=False,
                )
        except RuntimeError as error:
            raise StanError(str(error).rpartition("Exception: ")[2].splitlines()[0]) from None
        return {name: value for name, value in fit.stan_variables().items() if name in names}


Engine = Interpreted | Compiled


@contextmanager
def _captured_log() -> Iterator[list[str]]:
    """CmdStanPy gives the reason for a failure only in its log, and we cause some on purpose."""
    messages: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        messages.append(record.getMessage())
        return False

    logging.getLogger("cmdstanpy").addFilter(keep)
    try:
        yield messages
    finally:
        logging.getLogger("cmdstanpy").removeFilter(keep)
