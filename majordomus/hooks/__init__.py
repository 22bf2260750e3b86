"""The door for providers' hooks."""
