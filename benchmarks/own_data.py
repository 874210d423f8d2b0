"""A user's own data: a large table beside plain pandas, and a mixture beside the Stan program."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from course import draws, mixture, stan
from course.fit import Fit

MEGABYTES = 199
LAYOUTS: dict[str, tuple[str, Callable[[int, float, float], str]]] = {
    "two short columns": ("x,y", lambda i, x, y: f"{x:.1f},{y:.1f}"),
    "two long columns": ("x,y", lambda i, x, y: f"{x:.15g},{y:.15g}"),
    "names and dates": ("id,day,x,y", lambda i, x, y: f'"Roe, {i}",01/03/2026,{x:.1f},{y:.1f}'),
    "percentages": ("x,y", lambda i, x, y: f"{x:.1f},{y:.1f}%"),
    "thousands points": ("x;y", lambda i, x, y: f"{x:.0f},5;{y:.0f}.{i % 1000:03}"),
}
READERS = {
    "load_columns": "course.data.load_columns(path, 'x', 'y')",
    "pandas.read_csv": "pandas.read_csv(path, sep=separator)",
}
READ = """
import resource, sys, course, pandas
path, separator = sys.argv[1:]
{}
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def _tables(path: Path) -> Iterator[str]:
    for layout, (header, row) in LAYOUTS.items():
        pairs = np.random.default_rng(1).uniform(10, 99, (500_000, 2)).tolist()
        block = "".join(f"{row(i, x, y)}\n" for i, (x, y) in enumerate(pairs))
        with path.open("w") as file:
            file.write(f"{header}\n")
            while room := block[: block.rfind("\n", 0, MEGABYTES * 10**6 - file.tell()) + 1]:
                file.write(room)
        for reader, call in READERS.items():
            command = [sys.executable, "-c", READ.format(call), str(path), ",;"[";" in header]]
            began = time.perf_counter()
            kilobytes = int(subprocess.check_output(command))
            took = time.perf_counter() - began
            yield f"{MEGABYTES} MB, {layout}, {reader}: {took:.1f} s, {kilobytes / 1e6:.2f} GB"


def _timed(fitting: Callable[[], Fit]) -> str:
    began = time.perf_counter()
    fit = fitting()
    took = time.perf_counter() - began
    return f"{took:.2f} s (ESS {min(map(draws.ess, fit.columns().values())):.0f})"


def _mixtures() -> Iterator[str]:
    rng = np.random.default_rng(7)
    draws.ess(rng.normal(size=100))  # load the diagnostics, which both fits use
    for n, K in ((300, 2), (300, 4), (20_000, 2), (20_000, 4)):
        means = 5 + 1.5 * np.arange(K)
        y = rng.normal(rng.choice(means, n), 0.4)
        start = {"alpha": np.full(K, 1 / K), "mu": means, "sigma": 0.4}
        data = {"n": n, "K": K, "y": y}
        ours = _timed(partial(mixture.fit, y, K))
        theirs = _timed(partial(stan.quick_fit, "gaussian_mixture_fast", data, inits=start))
        yield f"n = {n}, K = {K}: mixture.fit {ours}, quick_fit started at the truth {theirs}"


def measure() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _tables(Path(folder, "large.csv"))
    yield from _mixtures()
