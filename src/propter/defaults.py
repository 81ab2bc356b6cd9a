"""Defaults that the command line shows without loading the library."""

NOISE = 0.9
SAMPLES = 1000
SPEAKER = "paper"
EXAMPLE = "preemption"
