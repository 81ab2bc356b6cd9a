"""Causal models: equations, action schemes and Bayesian networks. Nothing here knows of causes."""
