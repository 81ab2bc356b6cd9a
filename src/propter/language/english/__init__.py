"""English for things that happen: reading users' labels, and putting them in other forms."""
