"""Exact probabilities in large Boolean models, through binary decision diagrams."""
