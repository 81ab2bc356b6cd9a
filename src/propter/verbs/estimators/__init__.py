"""From counts of forms to classes of event."""
