"""Carrying work between machines. Git is the transport, the store and the access control."""
