"""Sampling a Stan program, and reading the draws of either engine."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course.fit import Fit
from course.require import Array
from course.stan.compiler import model
from course.stan.source import NeedsCompiler, StanError, declared, interpret, text_of

if TYPE_CHECKING:
    from cmdstanpy import CmdStanMCMC


def columns(fit: "Fit | CmdStanMCMC", *names: str) -> dict[str, Array]:
    """Draws indexed [chain, draw] for each element, such as "mu[1]", of the named variables.

    This is what `course.draws.table`, `course.plots.areas` and `course.plots.trace` take.
    """
    return (fit if isinstance(fit, Fit) else Fit.from_cmdstan(fit)).columns(*names)


def quick_fit(
    source: str | Path,
    data: Mapping[str, Any],
    *,
    seed: int = 1,
    chains: int = 4,
    warmup: int = 1000,
    draws: int = 1000,
    adapt_delta: float = 0.8,
    inits: Mapping[str, Any] | None = None,
    warn: bool = True,
) -> Fit:
    """Sample with stanli, which needs no compiling. What it cannot run goes to CmdStan.

    Warns of a bad R-hat, a low ESS or divergences, unless `warn` is false.
    """
    text = text_of(source)
    try:
        interpreter = interpret(text, data)
    except NeedsCompiler:
        compiled = model(text).sample(
            data,
            seed=seed,
            chains=chains,
            iter_warmup=warmup,
            iter_sampling=draws,
            adapt_delta=adapt_delta,
            inits=inits,
            show_progress=False,
        )
        fit = Fit.from_cmdstan(compiled)
    else:
        options = {"seed": seed, "chains": chains, "warmup": warmup, "samples": draws}
        fit = _sample(interpreter, inits, delta=adapt_delta, **options)
    parameters = tuple(name for name in declared(text, "parameters") if name in fit.chains)
    fit = replace(fit, parameters=parameters)
    if warn:
        fit.warn("Look at the trace, and then change the model or run it for longer.")
    return fit


def _sample(interpreter: Any, inits: Mapping[str, Any] | None, **options: float) -> Fit:
    import stanli

    try:
        start = None if inits is None else interpreter.unconstrain(dict(inits))
        fit = interpreter.sample(inits=start, refresh=0, **options)
    except (RuntimeError, ValueError) as error:
        raise StanError(f"Sampling failed: {error}") from None
    divergent = fit.sampler_stats[:, :, stanli.SAMPLER_COLUMNS.index("divergent__")]
    return Fit({name: fit.draws(name) for name in fit.variables}, divergent)
