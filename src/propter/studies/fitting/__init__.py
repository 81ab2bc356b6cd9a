"""Fitting models to responses. All splits and bootstrap replicates are fitted as one batch."""
