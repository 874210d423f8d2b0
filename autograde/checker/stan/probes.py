"""A Stan program's behaviour at a fixed set of probes, and how two densities differ."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from autograde.checker.forms import show
from autograde.checker.observe import Case
from autograde.checker.stan.engines import Engine, Interpreted, Point
from autograde.checker.verdict import Verdict, failed
from course.require import Array

DRAWS = 2000


@dataclass(frozen=True, eq=False)
class Probes:
    """For each data set, a base point, then that point with each parameter moved, then others."""

    data: list[Case]
    points: list[list[Point]]
    extremes: list[tuple[str, Point]]  # on the first data set, with the parameter that is extreme
    quantities: Sequence[str]
    seed: int

    @property
    def parameters(self) -> list[str]:
        return list(self.points[0][0])


def make_probes(text: str, data: list[Case], quantities: Sequence[str], seed: int) -> Probes:
    rng = np.random.default_rng([seed, 1])
    points = []
    for one in data:
        base, *others = Interpreted(text, one).typical_points(4, rng)
        points.append([base, *(base | {name: others[0][name]} for name in base), *others])
    base = points[0][0]
    extremes = [
        (name, base | {name: v}) for name in base for v in _extremes(np.asarray(base[name]))
    ]
    return Probes(data, points, extremes, quantities, seed)


def _extremes(value: Array) -> Iterator[Array]:
    """Values that would break a lower bound, an upper bound, a simplex or an ordering."""
    yield from (*_mirrored(value), value + 1, value - 1e6, value + 1e6, value / 1000)


def _mirrored(value: Array) -> Iterator[Array]:
    yield value - value.max() - 0.5
    if value.size > 1:
        yield np.flip(value)


class Behaviour:
    """Each part is worked out when it is first asked for. Raises StanError if it cannot run."""

    def __init__(
        self,
        text: str,
        probes: Probes,
        stream: int,
        engine: type[Engine] = Interpreted,
        draws: int = DRAWS,
    ) -> None:
        self.draws = draws
        self.text, self.probes, self.seed = text, probes, (probes.seed + stream) % 2**31
        self.models = [engine(text, data) for data in probes.data]
        self.log_density = densities(self.models, probes)
        # Stan's reason, if the density is not finite at the first point.
        is_finite = np.isfinite(self.log_density[0][0])
        self.failure = "" if is_finite else self.models[0].failure(probes.points[0][0])

    @functools.cached_property
    def allowed(self) -> list[bool]:
        """Whether the declarations admit each extreme point."""
        return [self.models[0].log_density(point) is not None for _, point in self.probes.extremes]

    @functools.cached_property
    def quantities(self) -> list[Point]:
        """Draws at the base point of each data set."""
        pairs = zip(self.models, self.probes.points, strict=True)
        return [self._draws(model, points[0], self.draws) for model, points in pairs]

    @functools.cached_property
    def elsewhere(self) -> list[tuple[str, Point]]:
        """A draw with each parameter negative, and with its elements in reverse order."""
        return [
            (f"{name} = {show(point[name])}", self._draws(self.models[0], point, 1))
            for name, point in self.probes.extremes
            if self._is_mirrored(name, point[name])
        ]

    def _is_mirrored(self, name: str, value: Array) -> bool:
        base = np.asarray(self.probes.points[0][0][name])
        return any(np.array_equal(value, other) for other in _mirrored(base))

    def _draws(self, model: Engine, point: Point, count: int) -> Point:
        density = model.log_density(point)
        if not self.probes.quantities or density is None or not np.isfinite(density):
            return {}
        with contextlib.suppress(RuntimeError):  # the gradient is not finite here
            return model.generate(point, self.probes.quantities, count, self.seed)
        return {}


def densities(models: Sequence[Engine], probes: Probes) -> list[Array]:
    pairs = zip(models, probes.points, strict=True)
    return [np.array([m.log_density(p) for p in points], dtype=float) for m, points in pairs]


def differ(yours: list[Array], right: list[Array]) -> bool:
    """Whether two log densities differ by more than a constant for each data set."""
    for mine, theirs in zip(yours, right, strict=True):
        gap = (mine - theirs) - (mine - theirs)[0]
        moved = np.abs(gap) > 1e-7 + 1e-10 * np.abs(theirs)
        if (moved | (~np.isfinite(mine) & np.isfinite(theirs))).any():
            return True
    return False


def support_differences(yours: Behaviour, right: Behaviour) -> dict[str, Verdict]:
    """For each parameter whose declaration admits other values than it should."""
    found: dict[str, Verdict] = {}
    for (name, point), mine, theirs in zip(
        right.probes.extremes, yours.allowed, right.allowed, strict=True
    ):
        if mine == theirs or name in found:
            continue
        if mine:
            words = (
                f"Your declaration of `{name}` allows {{}}, and should not. Add the bound or "
                "constraint in the `parameters` block."
            )
            example = words.format(f"the value `{show(point[name])}`")
            found[name] = failed(words.format("impossible values"), example, "bound_missing")
        else:
            words = (
                f"Your declaration of `{name}` rules out {{}}. A bound or constraint is too tight."
            )
            example = words.format(f"`{name} = {show(point[name])}`")
            gist = words.format("values that the model allows")
            found[name] = failed(gist, example, "bound_too_tight")
    return found
