"""Guesses at what is wrong with an answer, each with the edit that would mend it."""
