"""The course's plots. Each draws on `ax`, or on a new figure, and returns its axes."""

from course.plots import graphs
from course.plots.densities import curves, joint, shade
from course.plots.samples import areas, counts, histogram, trace
from course.plots.style import COLORS, LINES, PALETTE, use_style

__all__ = [
    "COLORS",
    "LINES",
    "PALETTE",
    "areas",
    "counts",
    "curves",
    "graphs",
    "histogram",
    "joint",
    "shade",
    "trace",
    "use_style",
]
