"""From a world to its aspects, its ranked causes and their sentences."""
