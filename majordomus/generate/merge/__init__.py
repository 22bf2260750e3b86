"""Merging what is wanted into what a file holds: a marked block, entries in JSON, or the whole file."""
