"""The inbox, and what each session has been told once."""
