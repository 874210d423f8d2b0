"""The targets of the lessons' slider challenges. Judging one imports no widget."""
