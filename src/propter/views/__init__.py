"""Diagrams, video, plots and the report. Views draw what was computed, and compute nothing."""
