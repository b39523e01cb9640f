"""A stored review in each of its formats."""
