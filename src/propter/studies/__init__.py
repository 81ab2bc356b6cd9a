"""Studies: people's responses, fitting models to them, and the papers' replications."""
