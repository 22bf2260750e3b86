"""Listing, making and removing checkouts."""
