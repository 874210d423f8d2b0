"""What is wrong with an answer when no declared mistake matches it."""
