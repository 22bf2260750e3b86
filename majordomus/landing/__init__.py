"""`land`: bringing a done task to the local trunk, verified, and one at a time."""
