"""What comes with propter: its bundled files, and the schemas of their formats."""
