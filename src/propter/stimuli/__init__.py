"""Searching for scenes that have a wanted causal structure."""
