"""Confined processes for student code.

The `zygote` is a warm process that holds no one's work. For each `box.Box` it forks a keeper,
which forks the child that runs the code, watches its memory, and ends it with all it started.
"""
