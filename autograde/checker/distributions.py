"""Whether two samples come from one distribution."""

import numpy as np

from autograde.checker.picture import overlay
from autograde.checker.verdict import Verdict, failed
from course.require import Array

# For each comparison. A check makes at most a few dozen, so it rejects a right answer less than
# once in a million times.
FALSE_REJECTION = 1e-8


def _cdf(sample: Array, at: Array) -> Array:
    return np.searchsorted(np.sort(sample), at, side="right") / len(sample)


def distance(a: Array, b: Array, false_rejection: float = FALSE_REJECTION) -> float:
    """The Kolmogorov-Smirnov statistic over its critical value: above 1, the samples differ.

    The critical value is the Dvoretzky-Kiefer-Wolfowitz bound, with the constant e that Wei and
    Dudley (2012) give for two samples. It holds for counts as well as continuous values.
    """
    if not (len(a) and len(b)):
        return np.inf
    both = np.concatenate([np.sort(a), np.sort(b)])
    order = np.argsort(both, kind="stable")  # which only has to merge the two
    pooled, lead = both[order], np.cumsum(np.where(order < len(a), 1 / len(a), -1 / len(b)))
    # Values that differ only by rounding are one value: look only where there is a real gap.
    is_gap = np.diff(pooled) > 1e-8 * np.abs(pooled[1:])
    critical = np.sqrt(np.log(np.e / false_rejection) / 2 * (1 / len(a) + 1 / len(b)))
    return float(np.abs(lead[:-1][is_gap]).max(initial=0) / critical)


def spread(sample: Array) -> str:
    return f"mean {np.mean(sample):.4g}, standard deviation {np.std(sample):.3g}"


def contrast(yours: Array, expected: Array) -> Verdict | None:
    """How the centre or the spread of a sample is off, where that is plain."""
    if not (len(yours) and (scale := np.std(expected))):
        return None
    shift, ratio = (np.mean(yours) - np.mean(expected)) / scale, np.std(yours) / scale
    centred = abs(shift) < 0.15
    centre = "too high" if shift > 0 else "too low"
    if centred:
        centre = "about right"
    if ratio < 1e-9:
        return failed(
            "These are all the same, as when nothing is drawn, or one draw serves for all."
        )
    if ratio < 0.9:
        why = ": a source of uncertainty is left out, or one draw is reused" if centred else ""
        return failed(f"Its centre is {centre}, and its spread is too small{why}.")
    if ratio > 1.1:
        return failed(f"Its centre is {centre}, and its spread is too large.")
    return None if centred else failed(f"Its spread is about right, and its centre is {centre}.")


def overlay_cdfs(yours: Array, expected: Array, label: str) -> str:
    low, high = np.quantile(np.concatenate([yours, expected]), [0.001, 0.999])
    at = np.linspace(low, high, 200)
    return overlay(at, _cdf(yours, at), _cdf(expected, at), label, "share below")
