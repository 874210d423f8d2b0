"""`nbgrader validate` takes a check that only records an answer for a test that has passed.

Neither its validator nor its words for success can be set in configuration, so we wrap the method.
"""

import functools
import textwrap
from typing import Any

from nbgrader.validator import Validator

NO_FAILURE = (
    "No check failed. That is not a mark: a choice in homework and a withheld answer are "
    "only recorded here, and are judged with your written answers after you hand in."
)
_nbgraders = Validator._print_num_failed


def correct_validate() -> None:
    Validator._print_num_failed = _print_num_failed


@functools.wraps(_nbgraders)
def _print_num_failed(validator: Any, num_failed: int) -> None:
    if num_failed:
        _nbgraders(validator, num_failed)
    else:
        print(textwrap.fill(NO_FAILURE, validator.width), file=validator.stream)
