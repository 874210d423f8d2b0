"""Stan, with nothing to install by hand.

`model` gives a real CmdStanModel, compiled once, and `prepare` compiles ahead of time.
`quick_fit` samples at once, with stanli.
"""

from course.fit import Fit, FitWarning
from course.stan.background import prepare
from course.stan.compiler import model
from course.stan.fits import columns, quick_fit
from course.stan.source import StanError, program

__all__ = ["Fit", "FitWarning", "StanError", "columns", "model", "prepare", "program", "quick_fit"]
