"""What made a difference: the aspects of causation, over any world."""
