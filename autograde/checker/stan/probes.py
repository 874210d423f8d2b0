"""A Stan program's behaviour at a fixed set of probes, and how two behaviours differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograde.checker.distributions import distance, spread
from autograde.checker.forms import describe, show
from autograde.checker.observe import Case
from autograde.checker.stan.engines import Compiled, Interpreted, Point
from autograde.checker.verdict import Verdict, failed
from course.require import Array
from course.stan.source import StanError

DRAWS = 2000


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Behaviour:
    allowed: list[bool]  # whether the declarations admit each extreme point
    log_density: list[Array]  # at each data set's points
    quantities: list[Point]  # draws at the base point of each data set
    failure: str  # Stan's reason, if the density is not finite at the first point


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
    yield from (value - value.max() - 0.5, value + 1, value - 1e6, value + 1e6, value / 1000)
    if value.size > 1:
        yield np.flip(value)


def require_parameters(declared: Sequence[str], wanted: Sequence[str]) -> None:
    if set(declared) != set(wanted):
        raise StanError(
            f"The parameters block should declare {', '.join(wanted)}, "
            f"but declares {', '.join(sorted(declared)) or 'nothing'}."
        )


def behaviour(
    text: str, probes: Probes, engine: type[Interpreted | Compiled], stream: int
) -> Behaviour:
    models = [engine(text, data) for data in probes.data]
    require_parameters(models[0].parameters, probes.parameters)
    pairs = list(zip(models, probes.points, strict=True))
    densities = [np.array([m.log_density(p) for p in points], dtype=float) for m, points in pairs]
    draws = [
        model.generate(points[0], probes.quantities, DRAWS, (probes.seed + stream) % 2**31)
        for (model, points), density in zip(pairs, densities, strict=True)
        if probes.quantities and np.isfinite(density[0])
    ]
    allowed = [models[0].log_density(point) is not None for _, point in probes.extremes]
    failure = "" if np.isfinite(densities[0][0]) else models[0].failure(probes.points[0][0])
    return Behaviour(allowed, densities, draws, failure)


def difference(yours: Behaviour, right: Behaviour, probes: Probes) -> Verdict | None:
    """The first way in which they differ. Support comes first: it shifts the density too."""
    for (name, point), mine, theirs in zip(
        probes.extremes, yours.allowed, right.allowed, strict=True
    ):
        if mine and not theirs:
            words = (
                f"Your declaration of `{name}` allows {{}}, and should not. Add the bound or "
                "constraint in the `parameters` block."
            )
            return failed(
                words.format("impossible values"), words.format(f"the value `{show(point[name])}`")
            )
        if theirs and not mine:
            what = "ordinary values" if yours.failure else f"`{name} = {show(point[name])}`"
            words = "Your `parameters` block rules out {}. A bound or constraint is too tight."
            return failed(words.format("values that the model allows"), words.format(what))
    return _density_difference(yours, right, probes) or _quantity_difference(yours, right, probes)


def _density_difference(yours: Behaviour, right: Behaviour, probes: Probes) -> Verdict | None:
    moved = []
    for mine, theirs in zip(yours.log_density, right.log_density, strict=True):
        if (~np.isfinite(mine) & np.isfinite(theirs)).any():
            return failed(
                "Your model cannot be evaluated at ordinary parameter values. Look for a "
                "distribution given an argument out of range, such as a negative scale, for a "
                "variable used before it is assigned, and for a bound that is too tight."
            )
        gap = (mine - theirs) - (mine - theirs)[0]
        moved.append(np.abs(gap) > 1e-7 + 1e-10 * np.abs(theirs))
    if not np.any(moved):
        return None
    alone = np.any(moved, axis=0)[1 : 1 + len(probes.parameters)]
    names = [f"`{name}`" for name, off in zip(probes.parameters, alone, strict=True) if off]
    message = "Your log density differs from the model's by more than a constant."
    if 0 < len(names) < len(probes.parameters):
        return failed(
            f"{message} The difference depends only on {' and '.join(names)}, so look at the "
            "statements that involve no other parameter: a prior that is missing, doubled or "
            "given the wrong numbers, or a missing Jacobian."
        )
    return failed(f"{message} Compare the likelihood and each prior with the task, term by term.")


def _quantity_difference(yours: Behaviour, right: Behaviour, probes: Probes) -> Verdict | None:
    for mine, theirs in zip(yours.quantities, right.quantities, strict=False):
        for name in probes.quantities:
            if name not in mine or name not in theirs:
                if (name in mine) == (name in theirs):
                    continue
                return failed(f"The model is right, but the program does not define `{name}`.")
            if problem := _draws_difference(mine[name], theirs[name]):
                words = f"The model is right, but `{name}` "
                return failed(words + "is not.", words + problem)
    return None


def _draws_difference(mine: Any, theirs: Any) -> str | None:
    if mine.shape != theirs.shape:
        got, wanted = (describe(np.asarray(draws[0])) for draws in (mine, theirs))
        return f"holds {got}, and should hold {wanted}."
    if np.isnan(mine).any() and not np.isnan(theirs).any():
        return "is NaN: part of it is never assigned, or a function's argument is out of range."
    fixed, should_be_fixed = (np.allclose(d, d[0], 1e-7, 1e-9, True) for d in (mine, theirs))
    if fixed != should_be_fixed:
        if fixed:
            return "is the same every time for given parameters. It should be drawn with an `_rng`."
        return "is random, but should be a fixed function of the parameters and the data."
    if fixed:
        if np.allclose(mine[0], theirs[0], 1e-6, 1e-9, True):
            return None
        return (
            f"is `{show(np.asarray(mine[0]))}` where it should be `{show(np.asarray(theirs[0]))}`."
        )
    features = zip(
        *(_features(draws.reshape(len(draws), -1)) for draws in (mine, theirs)), strict=True
    )
    for (label, a), (_, b) in features:
        if distance(a, b) > 1:
            return f"has the wrong distribution: {label} has {spread(a)} (expected {spread(b)})."
    return None


def _features(draws: Array) -> Iterator[tuple[str, Array]]:
    yield "its first value" if draws.shape[1] > 1 else "it", draws[:, 0]
    if draws.shape[1] > 1:
        yield "its last value", draws[:, -1]
        yield "the average of its values", draws.mean(axis=1)
        yield "the spread of its values", draws.std(axis=1)
