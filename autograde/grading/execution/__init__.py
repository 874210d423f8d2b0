"""Running a repaired notebook: the shell, its steps and outputs, and the sandbox."""
