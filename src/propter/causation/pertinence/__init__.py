"""Which cause is worth mentioning: measures, and the order that they give."""
