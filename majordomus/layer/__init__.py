"""Reading `.ai/`."""
