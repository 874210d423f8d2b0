"""How a term's assignments add up."""

from collections.abc import Collection

from traitlets import CUnicode, Dict, Float, Integer, List, Unicode
from traitlets.config import Configurable


class Term(Configurable):
    """Its settings, as in `c.Term.drop_lowest = 1`."""

    weights = Dict(Float(min=0), Unicode(), help="By assignment. By default, its points.").tag(
        config=True
    )
    drop_lowest = Integer(0, min=0, help="How many of each student's assignments.").tag(config=True)
    never_drop = List(Unicode(), help="Such as an exam.").tag(config=True)
    excused = Dict(List(Unicode()), help="Each student's excused assignments.").tag(config=True)
    groups = Dict(List(List(CUnicode())), help="By assignment, who shares a hand-in.").tag(
        config=True
    )


def total(
    shares: dict[str, float], weights: dict[str, float], drop: int, never_drop: Collection[str]
) -> float:
    """A percentage, from each assignment's share of its points. One assignment always stays."""
    lowest_first = sorted(shares.keys() - never_drop, key=lambda a: (shares[a], -weights[a], a))
    dropped = lowest_first[: min(drop, len(shares) - 1)]
    kept = [name for name in shares if name not in dropped]
    return 100 * sum(shares[a] * weights[a] for a in kept) / sum(weights[a] for a in kept)
