"""Majordomus makes entering a repository enough for a coding agent."""

__version__ = "0.2.0"
