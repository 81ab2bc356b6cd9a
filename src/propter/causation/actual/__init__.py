"""Actual causes: three definitions, as searches over a compiled model."""
