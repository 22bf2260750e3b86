"""Receiving the calls of providers' hooks."""
