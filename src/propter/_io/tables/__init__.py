"""Tables as people save them, read into rows of text that remember their place."""
