"""Studies that run in a browser."""
