"""Tasks, and the paths that they claim."""
