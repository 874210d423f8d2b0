"""Writing an estimate with as many digits as its uncertainty calls for."""

import math

from numpy.typing import ArrayLike

from course import draws

MOST_ZEROS = 8  # beyond this, a number is easier to read with an exponent


def with_interval(values: ArrayLike, mass: float = 0.9) -> str:
    """The median of some draws and their interval, such as "49.7 (90% interval 47.2 to 52.2)".

    The numbers stop at the second significant digit of the interval's width, whatever
    their own size. So 1.0035 keeps its last digits if it is known to within 0.001.
    """
    median, (low, high) = draws.median(values), draws.interval(values, mass)
    if low == high:
        return f"{median:g} ({100 * mass:g}% interval {low:g} to {high:g})"
    # A skewed interval can be far wider than its nearer end is from the median.
    width = 2 * min(gap for gap in (median - low, high - median) if gap > 0)
    decimals = 1 - math.floor(math.log10(width))
    middle, start, end = (_rounded(number, decimals) for number in (median, low, high))
    if low > 0 and round(low, decimals) == 0:  # a small ratio must not read as none at all
        start = f"{low:.1g}"
    return f"{middle} ({100 * mass:g}% interval {start} to {end})"


def _rounded(number: float, decimals: int) -> str:
    """To so many decimal places. With −2, that is to the nearest hundred."""
    number = round(number, decimals)
    if abs(decimals) <= MOST_ZEROS:
        return f"{number:z,.{max(decimals, 0)}f}"
    if number == 0:
        return "0"
    return f"{number:.{max(decimals + math.floor(math.log10(abs(number))), 0)}e}"
