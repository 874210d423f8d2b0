"""A student's own check: run within bounds, with the answer cell's text to find the fault in."""
