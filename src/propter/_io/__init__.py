"""Plumbing for users' files, and for the results that are written back."""
