"""JSON with comments, as agents' settings files have it."""
