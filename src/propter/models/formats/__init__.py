"""Bayesian network files, as the field's tools write them."""
