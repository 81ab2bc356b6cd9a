"""The YAML and JSON files that people write: parsed with their lines, checked all at once."""
