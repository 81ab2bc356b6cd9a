"""Plumbing that any part may use: errors, arguments, formulas, progress and workers."""
