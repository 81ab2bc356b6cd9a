"""What caused it, and which cause is worth mentioning: `causes`, `check` and `rank`."""
