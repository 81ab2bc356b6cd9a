"""Candidates, outcomes, worlds, findings and answers: what every other part speaks in."""
