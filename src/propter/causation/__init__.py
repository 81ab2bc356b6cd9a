"""Which things are actual causes, and which of them is worth mentioning."""
