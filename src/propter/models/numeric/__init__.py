"""Models whose variables are numbers with distributions, and functions that stand for such."""
