"""Finding a student's work, and rebuilding it on the released notebook."""
