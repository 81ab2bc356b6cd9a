"""Every English sentence of an explanation. Each is rendered from an answer's findings."""
