"""Formats that several providers share."""
