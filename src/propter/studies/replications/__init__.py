"""The three papers' published figures, each beside propter's own."""
