"""From files of text or trees to frames of tokens, a piece at a time."""
