"""Listing, making, setting up and removing checkouts."""
