"""Who else holds a path."""
