"""The person's own files, outside any repository: their agents' settings, and what we keep for them."""
