"""Holding stanli against CmdStan."""

import numpy as np
from pytest import approx

from autograde.checker.stan.engines import Compiled, Interpreted


def assert_same_log_density(text, data):
    """Up to a constant, since the two may drop different constant terms."""
    interpreted, compiled = Interpreted(text, data), Compiled(text, data)
    rng = np.random.default_rng(1)
    try:
        points = interpreted.typical_points(5, rng)
    except RuntimeError:  # a mistake whose density is nowhere finite
        points = [dict.fromkeys(interpreted.parameters, 0.5)]
    ours, theirs = (
        np.array([e.log_density(p) for p in points], float) for e in (interpreted, compiled)
    )
    assert np.isfinite(ours).tolist() == np.isfinite(theirs).tolist()
    ours, theirs = ours[np.isfinite(ours)], theirs[np.isfinite(theirs)]
    assert ours - ours[:1] == approx(theirs - theirs[:1], rel=1e-8, abs=1e-7)
