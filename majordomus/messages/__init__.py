"""What a session has been told, and what waits to be."""
